//! This module packs the files of one compilation as a link into the playground.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ledger_core::check::{Compilation, check};
use ledger_core::syntax::FileKind;
use ledger_tools::share::{self, Project};

/// Where `cargo xtask serve` puts the playground.
pub const LOCAL_PLAYGROUND: &str = "http://127.0.0.1:8137/";

/// Collects a compilation's files. A link holds no `..`, so their paths start at the deepest folder that holds them
/// all.
pub fn of(compilation: &Compilation) -> Result<Project> {
    let root = absolute(&compilation.path)?;
    let sources = compilation.sources.iter().map(|(_, source)| Ok((absolute(&source.path)?, &source.text)));
    let sources: Vec<(PathBuf, &String)> = sources.collect::<Result<_>>()?;
    let holds_all = |folder: &&Path| sources.iter().all(|(path, _)| path.starts_with(folder));
    let folder = root.ancestors().skip(1).find(holds_all).context("its files are on different drives")?;
    let relative = |path: &Path| {
        let parts: Vec<_> = path.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy()).collect();
        parts.join("/")
    };

    let files: BTreeMap<_, _> = sources.iter().map(|(path, text)| (relative(path), (*text).clone())).collect();
    let root = relative(&root);
    ensure!(
        check(&root, &files).sources.iter().count() == sources.len(),
        "one of its `catalog`, `include` or `from` paths means something only on this machine; make it relative"
    );
    let play_file = if FileKind::of(&root) == Some(FileKind::Play) { root } else { String::new() };
    Ok(Project { files, play_file, ..Project::default() })
}

/// Writes a project's link, or fails if the link could not be opened.
pub fn link(project: &Project, base: &str) -> Result<String> {
    let fragment = share::encode(project);
    share::decode(&fragment)?;
    Ok(format!("{}#{fragment}", base.split('#').next().unwrap_or(base)))
}

/// Makes a path absolute, with `..` worked out by name, as the playground will.
pub fn absolute(path: impl AsRef<Path>) -> Result<PathBuf> {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            _ => clean.push(part),
        }
    }
    Ok(clean)
}
