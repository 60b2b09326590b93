//! This module waits for a change to the files that a run read.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use ledger_core::check::Files;
use ledger_core::syntax::{FileKind, FileText};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::disk::Disk;

/// Editors save in several steps. This long without a change means that they are done.
const QUIET_TIME: Duration = Duration::from_millis(60);

/// A `WatchedDisk` is the file system, with a watch put on each file just before it is read, so that no change is missed.
///
/// The system's watch on a folder ends when the folder is deleted, so each run gets a new one of these.
pub struct WatchedDisk {
    /// Relative paths start from this folder.
    base: PathBuf,
    watches: RefCell<Watches>,
    events: Receiver<notify::Result<Event>>,
}

/// `Watches` records what is being watched. Its paths are absolute, with no symbolic links.
struct Watches {
    watcher: RecommendedWatcher,
    /// These are the files and folders that the run asked for, whether or not they exist.
    targets: BTreeSet<PathBuf>,
    /// These folders are watched at every depth.
    trees: Vec<PathBuf>,
    /// These folders are watched without their subfolders.
    folders: BTreeSet<PathBuf>,
    first_error: Option<Error>,
}

impl WatchedDisk {
    pub fn new(base: &Path) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).context("cannot watch files")?;
        let watches = Watches {
            watcher,
            targets: BTreeSet::new(),
            trees: Vec::new(),
            folders: BTreeSet::new(),
            first_error: None,
        };
        Ok(Self { base: base.to_owned(), watches: RefCell::new(watches), events })
    }

    /// Watches a file, or a folder at every depth. A path that does not exist is watched for its return.
    pub fn watch(&self, path: &Path) {
        let (path, mut watches) = (self.base.join(path), self.watches.borrow_mut());
        let mut found = nearest_folder(&path);
        while let Some((folder, target)) = found {
            let added = watches.add(&folder, target);
            // A checkout may have made or deleted a folder before the watch was in place.
            found = nearest_folder(&path).filter(|(now, _)| *now != folder);
            if let (Err(error), None) = (added, &found) {
                watches.first_error.get_or_insert(error);
            }
        }
    }

    /// Blocks until something has changed, and the changes have stopped.
    pub fn wait(self) -> Result<()> {
        let mut watches = self.watches.into_inner();
        watches.first_error.take().map_or(Ok(()), Err)?;
        let mut changes = self.events.iter().flatten().filter(|event| watches.is_change(event));
        changes.next().context("the file watcher stopped")?;
        let mut last_change = Instant::now();
        while let Ok(event) = self.events.recv_timeout(QUIET_TIME.saturating_sub(last_change.elapsed())) {
            if event.is_ok_and(|event| watches.is_change(&event)) {
                last_change = Instant::now();
            }
        }
        Ok(())
    }
}

impl Files for WatchedDisk {
    fn read(&self, path: &str) -> Result<FileText, String> {
        self.watch(Path::new(path));
        Disk.read(path)
    }

    fn identity(&self, path: &str) -> String {
        Disk.identity(path)
    }
}

impl Watches {
    /// A file is watched through its folder, because editors save by putting a new file in its place.
    fn add(&mut self, folder: &Path, target: PathBuf) -> Result<()> {
        let is_tree = folder == target;
        self.targets.insert(target);
        if self.trees.iter().any(|tree| folder.starts_with(tree)) || !is_tree && self.folders.contains(folder) {
            return Ok(());
        }
        let mode = if is_tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        self.watcher.watch(folder, mode).with_context(|| format!("cannot watch {}", folder.display()))?;
        self.folders.insert(folder.to_owned());
        self.trees.extend(is_tree.then(|| folder.to_owned()));
        Ok(())
    }

    /// A run reads its files, and its output may be going to a file beside them. Neither is a change.
    fn is_change(&self, event: &Event) -> bool {
        let matters = |path: &PathBuf| {
            let holds_a_target = || self.targets.iter().any(|target| target.starts_with(path));
            FileKind::of(&path.to_string_lossy()).is_some() || path.is_dir() || holds_a_target()
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(matters)
    }
}

/// Finds the deepest folder on a path that exists. Gives its real path, and the whole path as it continues from there.
fn nearest_folder(path: &Path) -> Option<(PathBuf, PathBuf)> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    path.ancestors().filter(|folder| folder.is_dir()).find_map(|folder| {
        let real = fs::canonicalize(folder).ok()?;
        let target = real.join(path.strip_prefix(folder).ok()?);
        Some((real, target))
    })
}
