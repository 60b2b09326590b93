//! This module says how the checker gets text, since the engine does no I/O of its own, and how files name each other.

use std::collections::BTreeMap;

use super::ParseCache;
use crate::syntax::FileText;

/// A `Files` gives the checker the text of each file that it asks for.
pub trait Files {
    /// Gives a file's text, or the reason that it cannot be read, such as `no such file`.
    fn read(&self, path: &str) -> Result<FileText, String>;

    /// Gives a key that is the same for any two paths to one file, so that the file is read once.
    fn identity(&self, path: &str) -> String {
        normalise(path)
    }

    /// Gives a place to keep parses between checks, if the same files will be checked again.
    fn parse_cache(&self) -> Option<&ParseCache> {
        None
    }
}

/// Texts by path.
impl Files for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        let by_identity = || {
            let wanted = normalise(path);
            self.iter().find(|(key, _)| normalise(key) == wanted).map(|(_, text)| text)
        };
        self.get(path).or_else(by_identity).cloned().map(FileText::from).ok_or_else(|| "no such file".to_owned())
    }
}

/// Gives the path of a file that another names. It starts as the other's does, so that paths print as given.
pub fn beside(from: &str, named: &str) -> String {
    let named = normalise(named);
    if named.starts_with('/') || named.as_bytes().get(1) == Some(&b':') {
        return named;
    }
    let mut folder = folder_of(from);
    let mut rest = named.as_str();
    while let Some(above) = rest.strip_prefix("../") {
        let without_slash = &folder[..folder.len().saturating_sub(1)];
        let parent = folder_of(without_slash);
        if matches!(&without_slash[parent.len()..], "" | "." | "..") {
            break;
        }
        (folder, rest) = (parent, above);
    }
    format!("{folder}{rest}")
}

/// Gives the name by which one file refers to another. It is the inverse of [`beside`].
pub fn relative(from: &str, to: &str) -> String {
    let (folder, to) = (normalise(folder_of(from)), normalise(to));
    let parts = |path| str::split(path, '/').filter(|part| !part.is_empty());
    let shared = parts(&folder).zip(parts(&to)).take_while(|(a, b)| a == b).count();
    parts(&folder).skip(shared).map(|_| "..").chain(parts(&to).skip(shared)).collect::<Vec<_>>().join("/")
}

/// Gives a path's folder, with its last slash.
fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

/// Works out `.` and `..` by name, and writes every separator as `/`.
fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_relative_to_the_file_that_names_it() {
        assert_eq!(beside("a.play", "a.ledger"), "a.ledger");
        assert_eq!(beside("./game/a.play", ".\\rules\\a.ledger"), "./game/rules/a.ledger");
        assert_eq!(beside("game\\plays\\a.play", "../a.ledger"), "game\\a.ledger");
        assert_eq!(beside("../a.play", "../../a.ledger"), "../../../a.ledger");
        assert_eq!(beside("game/a.play", "/rules/a.ledger"), "/rules/a.ledger");
    }
}
