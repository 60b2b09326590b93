//! Everything in the page depends on `web/src/state/`, so that module must depend on nothing else in the page.

use std::fs;
use std::path::{Path, PathBuf};

/// Gives every Rust file under a folder, with its text.
fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true => sources(&path),
        false => vec![(path.clone(), fs::read_to_string(path).unwrap())],
    };
    paths.flat_map(read).collect()
}

/// Gives the name that follows each `prefix` in a text, and the rest of the text after it.
fn names_after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let end = |rest: &str| rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    text.split(prefix).skip(1).map(move |rest| rest.split_at(end(rest)))
}

fn state() -> Vec<(PathBuf, String)> {
    let files = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../web/src/state"));
    assert!(!files.is_empty());
    files
}

#[test]
fn the_state_imports_nothing_else_of_the_page() {
    for (path, text) in state() {
        for (module, _) in names_after(&text, "crate::") {
            assert_eq!(module, "state", "{} imports from the rest of the page", path.display());
        }
        let way_out = if path.ends_with("state/mod.rs") { "super::" } else { "super::super::" };
        assert!(!text.contains(way_out), "{} imports from the rest of the page", path.display());
    }
}

/// Other modules add methods to `App`, and calling one of those takes no import.
#[test]
fn the_state_calls_only_its_own_methods() {
    let files = state();
    let own: Vec<_> = files.iter().flat_map(|(_, text)| names_after(text, "fn ")).map(|(name, _)| name).collect();
    for (path, text) in &files {
        let uses = ["self.", "app."].into_iter().flat_map(|receiver| names_after(text, receiver));
        for (method, _) in uses.filter(|(_, rest)| rest.starts_with('(')) {
            assert!(own.contains(&method), "{} calls `{method}`, which another module defines", path.display());
        }
    }
}
