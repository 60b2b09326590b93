//! This module keeps a play file with all that it reads, so that it can be compiled again with no file read twice.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use ledger_core::catalog::{PointKind, Trace, TracePoint};
use ledger_core::check::{Compilation, Files, analyse, check, check_traced};
use ledger_core::syntax::{FileId, FileKind, FileText, Source, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{self, CellGrid};
use super::changes::Patch;

/// This is a play file that has no errors, compiled both as it ships and with markers.
pub struct PlayFile {
    pub compilation: Compilation,
    /// What these tests reach as they run is given by [`Coverage::add_test`](super::Coverage::add_test).
    pub traced: Compilation,
    pub(super) trace: Arc<Trace>,
    pub(super) grids: Vec<CellGrid>,
    identities: Identities,
    /// These are the lines and the constants that have a marker.
    marked: BTreeSet<Span>,
}

/// These say which of a compilation's sources a path names.
struct Identities {
    of_paths: FxHashMap<String, String>,
    of_sources: Vec<String>,
    sources: FxHashMap<String, FileId>,
}

/// These are the lines, constants and cells that a test reached.
pub(super) type Reach = FxHashSet<Span>;

impl PlayFile {
    /// Reads and compiles a play file. If it has errors, this gives the compilation that lists them.
    pub fn read(path: &str, files: &dyn Files) -> Result<Self, Box<Compilation>> {
        let recorder = Recorder { files, identities: RefCell::default() };
        let analysis = analyse(&[path], &recorder, None).swap_remove(0);
        let grids = analysis.environment().map(cells::grids).unwrap_or_default();
        let (compilation, of_sources) = (analysis.compilation, analysis.identities);
        if compilation.has_errors() {
            return Err(Box::new(compilation));
        }
        let sources = of_sources.iter().cloned().zip((0..).map(FileId)).collect();
        let identities = Identities { of_paths: recorder.identities.into_inner(), of_sources, sources };
        let (traced, trace) =
            check_traced(path, &Snapshot { compilation: &compilation, identities: &identities, patched: None });
        if traced.has_errors() {
            return Err(Box::new(traced));
        }
        let marked = trace.points().into_iter().filter_map(line_or_value).collect();
        Ok(Self { compilation, traced, trace, grids, identities, marked })
    }

    /// Gives a key that is the same for a file in every play file that reads it.
    pub(super) fn identity(&self, file: FileId) -> &str {
        &self.identities.of_sources[file.0 as usize]
    }

    pub(super) fn file_of(&self, identity: &str) -> Option<FileId> {
        self.identities.sources.get(identity).copied()
    }

    /// Gives its `.ledger` files.
    pub(super) fn rules(&self) -> impl Iterator<Item = (FileId, &Source)> {
        self.compilation.sources.iter().filter(|(_, source)| FileKind::of(&source.path) == Some(FileKind::Ledger))
    }

    pub(super) fn rate(&self) -> u32 {
        self.compilation.catalog.as_ref().map_or(1, |catalog| catalog.rate)
    }

    /// Gives what the traced tests have reached since it was last asked.
    pub(super) fn take_reach(&self) -> Reach {
        self.trace.take_reached().into_iter().filter_map(line_or_value).collect()
    }

    /// Finds the marked line or constant in which a span starts.
    pub(super) fn marked_around(&self, span: Span) -> Option<Span> {
        let before = self.marked.range(..=Span { end: u32::MAX, ..span }).next_back()?;
        (before.file == span.file && span.start < before.end).then_some(*before)
    }

    /// Compiles it with a patch made to one of its files.
    pub(super) fn patched(&self, file: FileId, patch: &Patch) -> Compilation {
        let (compilation, identities) = (&self.compilation, &self.identities);
        check(&compilation.path, &Snapshot { compilation, identities, patched: Some((file, patch)) })
    }
}

fn line_or_value(point: TracePoint) -> Option<Span> {
    matches!(point.kind, PointKind::Line | PointKind::Value).then_some(point.span)
}

/// A recorder reads from other files, and remembers which file each path was.
struct Recorder<'a> {
    files: &'a dyn Files,
    identities: RefCell<FxHashMap<String, String>>,
}

impl Files for Recorder<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        self.files.read(path)
    }

    fn identity(&self, path: &str) -> String {
        self.identities.borrow_mut().entry(path.to_owned()).or_insert_with(|| self.files.identity(path)).clone()
    }
}

/// A snapshot gives the files as a compilation read them, one of them perhaps with a patch.
struct Snapshot<'a> {
    compilation: &'a Compilation,
    identities: &'a Identities,
    patched: Option<(FileId, &'a Patch)>,
}

impl Files for Snapshot<'_> {
    fn read(&self, path: &str) -> Result<FileText, String> {
        let file = self.identities.sources.get(&self.identity(path));
        let found = file.and_then(|&file| Some((file, self.compilation.sources.get(file)?)));
        let (file, source) = found.ok_or("no such file")?;
        Ok(FileText::from(match self.patched {
            Some((patched, patch)) if patched == file => patch.apply(&source.text),
            _ => source.text.clone(),
        }))
    }

    fn identity(&self, path: &str) -> String {
        self.identities.of_paths.get(path).map_or(path, String::as_str).to_owned()
    }
}
