//! This module writes the plays that searches found, each as a file of its own.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ledger_core::check::{Files, beside, relative};

use super::Searched;
use crate::disk::{self, Disk};
use crate::project::absolute;
use crate::running::Test;

/// A file's name has at most this many bytes before its number and its ending.
const MAX_STEM_BYTES: usize = 120;

/// Writes each play under a name that no other file has, unless a file of its name already holds that very text.
pub fn write_all(results: &mut [Searched], folder: &Path) -> Result<()> {
    let mut taken = HashSet::new();
    for result in results {
        let Some(play) = result.report.play() else { continue };
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let (text, stem) = (play.file(&catalog_from(folder, result.test.catalog_path())?), stem(result.test));
        let is_new = |path: &Path| path.symlink_metadata().is_err();
        let is_same = |path: &Path| disk::read_bytes(path).is_ok_and(|bytes| bytes == text.as_bytes());
        let names = std::iter::once(format!("{stem}.play")).chain((2..u32::MAX).map(|n| format!("{stem}-{n}.play")));
        let path = (names.map(|name| folder.join(name)))
            .find(|path| !taken.contains(path) && (is_new(path) || is_same(path)))
            .context("every name for the play is taken")?;
        if is_new(&path) {
            disk::create_all(&[(path.clone(), text)])?;
        }
        taken.insert(path.clone());
        result.written = Some(path);
    }
    Ok(())
}

/// Names a file for a search's own file and title, in letters and digits that every system allows.
fn stem(test: Test) -> String {
    let file = Path::new(&test.compilation.path).file_stem().unwrap_or_default().to_string_lossy();
    let text = format!("{file} {}", test.script.title).to_lowercase();
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = if words.is_empty() { "found".to_owned() } else { words.join("-") };
    joined[..joined.floor_char_boundary(MAX_STEM_BYTES)].trim_end_matches('-').to_owned()
}

/// Gives the path by which a file in this folder names the catalog. It is relative, unless that would lead elsewhere: through
/// a symbolic link, or from another drive.
fn catalog_from(folder: &Path, catalog: &str) -> Result<String> {
    let text = |path: PathBuf| path.to_string_lossy().into_owned();
    let (as_given, real) = (absolute(folder)?, fs::canonicalize(folder)?);
    let files = [folder.to_owned(), as_given, real].map(|folder| text(folder.join("found.play")));
    let whole = text(absolute(catalog)?);
    let named = relative(&files[1], &whole);
    let leads_there = |file: &String| Disk.identity(&beside(file, &named)) == Disk.identity(catalog);
    Ok(if files.iter().all(leads_there) { named } else { whole })
}
