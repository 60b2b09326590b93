//! This module holds what the commands that change the rules share: reading play files, trying changes on all threads,
//! and writing a change.

use ledger_core::check::Compilation;
use ledger_tools::balance::{Change, ChangeKind, PlayFile};
use rayon::prelude::*;
use serde::Serialize;

use crate::diagnostics;
use crate::disk::Disk;
use crate::output::printable;
use crate::running::search::progress_bar;

/// This is a change to the rules in JSON.
#[derive(Serialize)]
pub struct ChangeJson<'a> {
    kind: ChangeKind,
    file: &'a str,
    line: u32,
    within: &'a str,
    before: &'a str,
    after: &'a str,
    text: String,
}

/// Reads play files. If any has errors, this gives the compilations that list them.
pub fn read_play_files(paths: &[String]) -> Result<Vec<PlayFile>, Vec<Compilation>> {
    let (mut files, mut broken) = (Vec::new(), Vec::new());
    for read in paths.par_iter().map(|path| PlayFile::read(path, &Disk)).collect::<Vec<_>>() {
        match read {
            Ok(file) => files.push(file),
            Err(compilation) => broken.push(*compilation),
        }
    }
    if !broken.is_empty() {
        return Err(broken);
    }
    diagnostics::show_encoding_warnings(files.iter().map(|file| &file.compilation));
    Ok(files)
}

/// Does a job for each item on all threads, under a progress bar, and gives the results in order.
pub fn map_with_progress<T: Send, U: Send>(items: Vec<T>, title: &str, job: impl Fn(T) -> U + Sync) -> Vec<U> {
    let progress = progress_bar(items.len() as u64, printable(title));
    let results = items.into_par_iter().with_max_len(1).map(&job).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}

/// Writes a change after its `FILE:LINE`.
pub fn placed(change: &Change) -> String {
    printable(&format!("{}:{}: {change}", change.file, change.line))
}

impl<'a> From<&'a Change> for ChangeJson<'a> {
    fn from(change: &'a Change) -> Self {
        let Change { kind, file, line, within, before, after, .. } = change;
        Self { kind: *kind, file, line: *line, within, before, after, text: change.to_string() }
    }
}
