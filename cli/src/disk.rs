//! This module reads and writes the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ledger_core::check::Files;
use ledger_core::syntax::{FileText, MAX_FILE_BYTES, decode};

/// `Disk` is the file system, as the checker sees it.
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Result<FileText, String> {
        let bytes = read_bytes(Path::new(path)).map_err(|error| cause(&error))?;
        decode(&bytes).map_err(|error| error.to_string())
    }

    fn identity(&self, path: &str) -> String {
        fs::canonicalize(path).map_or_else(|_| path.to_owned(), |real| real.to_string_lossy().into_owned())
    }
}

/// Reads no more than it takes to know that a file is too large.
pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let facts = fs::metadata(path)?;
    // Opening a pipe or a device could wait for ever.
    if !facts.is_file() {
        return Err(io::Error::other(if facts.is_dir() { "it is a folder" } else { "it is not an ordinary file" }));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Words an error so that the commonest causes read the same on every system.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file".to_owned(),
        io::ErrorKind::PermissionDenied => "permission denied".to_owned(),
        _ => error.to_string(),
    }
}

/// Swaps a file's text in one step, so that a full disk or a crash leaves the old text.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let real = fs::canonicalize(path)?;
    let permissions = fs::metadata(&real)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().set_permissions(permissions)?;
    draft.persist(&real)?;
    Ok(())
}

/// Writes all of the files or none of them, and never over one that exists.
pub fn create_all(files: &[(PathBuf, String)]) -> Result<()> {
    for (path, _) in files {
        ensure!(path.symlink_metadata().is_err(), "{} already exists; nothing was written", path.display());
    }
    let mut created = Vec::new();
    for (path, text) in files {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| {
            let mut file = File::create_new(path)?;
            created.push(path);
            file.write_all(text.as_bytes())
        });
        if written.is_err() {
            created.iter().for_each(|path| drop(fs::remove_file(path)));
        }
        written.with_context(|| format!("cannot write {}, so no file was written", path.display()))?;
    }
    Ok(())
}
