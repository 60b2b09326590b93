//! Waiting for a file to change.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Context, Result};
use ledger_core::syntax::FileKind;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Editors save in several steps. This much quiet means that they are done.
const QUIET: Duration = Duration::from_millis(60);

pub struct Watch {
    watcher: RecommendedWatcher,
    changes: Receiver<()>,
    trees: HashSet<PathBuf>,
}

impl Watch {
    pub fn new() -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| matters(&event)) {
                // No receiver means that the program is ending.
                let _ = sender.send(());
            }
        });
        Ok(Self { watcher: watcher.context("cannot watch files")?, changes, trees: HashSet::new() })
    }

    /// A file is watched through its folder, because editors save by putting a new file in its place.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if self.trees.iter().any(|tree| path.starts_with(tree)) {
            return Ok(());
        }
        let Some(folder) = path.ancestors().find(|folder| folder.is_dir()) else { return Ok(()) };
        let is_tree = folder == path;
        let mode = if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        self.watcher.watch(folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
        self.trees.extend(is_tree.then_some(path));
        Ok(())
    }

    pub fn wait(&self) -> Result<()> {
        self.changes.recv().context("the file watcher stopped")?;
        while self.changes.recv_timeout(QUIET).is_ok() {}
        Ok(())
    }
}

/// A run reads its files, and its output may be going to a file beside them. Neither is a change.
fn matters(event: &Event) -> bool {
    let is_source = |path: &PathBuf| FileKind::of(&path.to_string_lossy()).is_some() || path.is_dir();
    !event.kind.is_access() && event.paths.iter().any(is_source)
}
