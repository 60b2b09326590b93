//! This module says how a project stands against the folder on disk that it was opened from.

use std::collections::BTreeMap;

use ledger_worker::protocol::Files;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

/// A folder is stored with its draft, so a change to these fields is a change to the drafts' format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    /// The browser's handle to the folder is kept under this id.
    pub id: String,
    pub name: String,
    /// This holds the [`fingerprint`] of each file as this draft last read or wrote it, by path.
    pub seen: BTreeMap<String, String>,
}

/// Gives a hash of a text whose lines end in `\n`, in hexadecimal.
pub fn fingerprint(text: &str) -> String {
    format!("{:016x}", xxh64(text.as_bytes(), 0))
}

impl Folder {
    /// Gives the paths of the files that have been edited or added since they were last read or written.
    pub fn unsaved<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = &'a String> {
        files.iter().filter(|&(path, text)| self.seen.get(path) != Some(&fingerprint(text))).map(|(path, _)| path)
    }

    /// Gives the paths of the folder's files that the project no longer has.
    pub fn removed<'a>(&'a self, files: &'a Files) -> impl Iterator<Item = &'a String> {
        self.seen.keys().filter(|&path| !files.contains_key(path))
    }

    pub fn matches(&self, files: &Files) -> bool {
        self.unsaved(files).chain(self.removed(files)).next().is_none()
    }
}
