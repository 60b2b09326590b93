//! This module compiles a file through Godot's file system, and notices when what it read has changed.

use godot::classes::FileAccess;
use ledger_engine::{Catalog, CompileError};

/// These are the rules that one file and all that it names came to.
pub struct Rules {
    pub compiled: Result<Catalog, CompileError>,
    /// These are the files that were asked for, starting with the first, each with its bytes if it was there.
    files: Vec<(String, Option<Vec<u8>>)>,
}

impl Rules {
    pub fn compile(path: &str) -> Self {
        let mut files = Vec::new();
        let compiled = Catalog::compile_files(path, |path| {
            let bytes = read(path);
            files.push((path.to_owned(), bytes.clone()));
            bytes.ok_or("no such file")
        });
        Self { compiled, files }
    }

    /// Gives the path and the bytes of each file that was read.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().filter_map(|(path, bytes)| Some((path.as_str(), bytes.as_deref()?)))
    }

    /// Says whether a file has changed. It compares bytes, since Godot gives a file's time only to the second.
    pub fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, bytes)| read(path) != *bytes)
    }

    /// Shows the errors or else the warnings, each with its file and line.
    pub fn show_problems(&self) {
        match &self.compiled {
            Ok(catalog) => catalog.warnings().iter().for_each(crate::show_warning),
            Err(failure) => failure.errors.iter().for_each(crate::show_error),
        }
    }
}

fn read(path: &str) -> Option<Vec<u8>> {
    FileAccess::file_exists(path).then(|| FileAccess::get_file_as_bytes(path).to_vec())
}
