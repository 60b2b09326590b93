//! This module turns the paths on a command line into the files that they stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use ledger_core::syntax::FileKind;
use ledger_core::syntax::sheet::is_sheet;

use crate::disk;
use crate::exit::WrongCall;

/// Finds every `.ledger` and `.play` file that is named or under a named folder, each once.
pub fn sources(given: &[PathBuf]) -> Result<Vec<String>> {
    let found = Search::over(given, |_, file| Ok(file))?;
    require_some(found, ".ledger or .play", given)
}

/// Finds every `.play` file in the same way. A named `.ledger` stands for the `.play` beside it.
pub fn plays(given: &[PathBuf]) -> Result<Vec<String>> {
    let mut found = Search::over(given, |kind, file| match kind {
        FileKind::Play => Ok(file),
        FileKind::Ledger => play_beside(&file).ok_or_else(|| {
            anyhow!(WrongCall(format!("{file} holds rules, not plays, and no .play file beside it has its name")))
        }),
    })?;
    found.retain(|file| FileKind::of(file) == Some(FileKind::Play));
    require_some(found, ".play", given)
}

/// Checks that a path names one `.ledger` or `.play` file, and gives its kind and its path as text.
pub fn file(given: &Path) -> Result<(FileKind, String)> {
    let path = text(&existing(given)?)?;
    match FileKind::of(&path) {
        _ if Path::new(&path).is_dir() => bail!(WrongCall(format!("{path} is a folder; name a file in it"))),
        Some(kind) => Ok((kind, path)),
        None if is_sheet(&path) => {
            bail!(WrongCall(format!(
                "{path} is not a .ledger or .play file; for a sheet, name the catalog that reads it"
            )))
        }
        None => bail!(WrongCall(format!("{path} is not a .ledger or .play file{}", ending_hint(&path)))),
    }
}

pub fn play_beside(ledger: &str) -> Option<String> {
    let play = Path::new(ledger).with_extension("play");
    play.is_file().then(|| play.to_string_lossy().into_owned())
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Gives the path as it is or, if only that exists, with each `\` as a `/`.
pub fn existing(given: &Path) -> Result<PathBuf> {
    let Err(error) = fs::metadata(given) else { return Ok(given.to_owned()) };
    let forward = PathBuf::from(given.to_string_lossy().replace('\\', "/"));
    if forward.exists() {
        return Ok(forward);
    }
    bail!(WrongCall(format!("cannot read {}: {}", given.display(), disk::cause(&error))))
}

/// Suggests a new name for a file such as `dodge.play.txt`, which editors that hide endings save.
fn ending_hint(path: &str) -> String {
    let meant = path.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| FileKind::of(stem).is_some());
    meant.map(|stem| format!("; rename it to {stem}")).unwrap_or_default()
}

fn require_some(found: Vec<String>, kind: &str, given: &[PathBuf]) -> Result<Vec<String>> {
    if found.is_empty() {
        let places: Vec<_> = given.iter().map(|path| path.to_string_lossy()).collect();
        bail!(WrongCall(format!("no {kind} files in {}", places.join(", "))));
    }
    Ok(found)
}

fn text(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).with_context(|| format!("the name of {} is not UTF-8; rename it", path.display()))
}

/// A `Search` collects the source files under some paths.
#[derive(Default)]
struct Search {
    /// Real paths, so that links can neither loop nor repeat a file.
    seen: HashSet<PathBuf>,
    found: Vec<String>,
}

impl Search {
    /// Searches the paths. `named_file` gives the file to use for a path that is not a folder.
    fn over(given: &[PathBuf], named_file: impl Fn(FileKind, String) -> Result<String>) -> Result<Vec<String>> {
        let mut search = Self::default();
        for path in given {
            let path = existing(path)?;
            if path.is_dir() {
                search.folder(&path)?;
            } else {
                let (kind, path) = file(&path)?;
                search.add(named_file(kind, path)?);
            }
        }
        Ok(search.found)
    }

    fn folder(&mut self, folder: &Path) -> Result<()> {
        if !self.is_new(folder) {
            return Ok(());
        }
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut entries: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
        // Links last, so that a file is found under its own name where it has one here.
        entries.sort_by_cached_key(|path| (path.is_symlink(), path.clone()));
        for path in entries.iter().filter(|path| !is_skipped(path)) {
            if path.is_dir() {
                self.folder(path)?;
            } else if FileKind::of(&path.to_string_lossy()).is_some() {
                self.add(text(path.strip_prefix(".").unwrap_or(path))?);
            }
        }
        Ok(())
    }

    fn add(&mut self, file: String) {
        if self.is_new(Path::new(&file)) {
            self.found.push(file);
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
    }
}

/// Tells whether a search skips a path: it skips hidden names, and what package managers and builds write.
pub fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || name == "node_modules" || path.join("CACHEDIR.TAG").exists()
}
