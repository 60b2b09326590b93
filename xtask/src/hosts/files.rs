//! This module gathers files into a folder, and zips and unzips one.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::workspace;

/// Copies a file or a whole folder to a new path. `from` may be relative to the checkout.
pub fn copy(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Result<()> {
    let from = workspace::root().join(from);
    for entry in WalkDir::new(&from) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let destination: std::path::PathBuf = to.as_ref().iter().chain(entry.path().strip_prefix(&from)?).collect();
            fs::create_dir_all(destination.parent().context("a file has no folder")?)?;
            fs::copy(entry.path(), &destination).with_context(|| format!("cannot write {}", destination.display()))?;
        }
    }
    Ok(())
}

/// Copies files of the checkout into a folder, under their own names.
pub fn copy_into(folder: &Path, files: &[&str]) -> Result<()> {
    files.iter().try_for_each(|file| copy(file, folder.join(file.rsplit('/').next().unwrap_or(file))))
}

/// Adds the licences to a package's folder, and a page of the docs as its README.
pub fn add_notices(folder: &Path, page: &str) -> Result<()> {
    copy_into(folder, &["LICENSE-APACHE", "LICENSE-MIT"])?;
    // A link to another page of the docs would lead nowhere from here.
    let link = regex_lite::Regex::new(r"\[([^\]]+)\]\([^):]+\)")?;
    Ok(fs::write(folder.join("README.md"), &*link.replace_all(&super::page(page)?, "$1"))?)
}

pub fn zip(folder: &Path, archive: &Path) -> Result<()> {
    let mut writer = ZipWriter::new(File::create(archive)?);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            writer.start_file_from_path(entry.path().strip_prefix(folder)?, SimpleFileOptions::default())?;
            io::copy(&mut File::open(entry.path())?, &mut writer)?;
        }
    }
    writer.finish()?;
    Ok(())
}

pub fn unzip(archive: &Path, folder: &Path) -> Result<()> {
    Ok(ZipArchive::new(File::open(archive)?)?.extract(folder)?)
}
