//! This module adds up what tests reach of the rules, by file and line.

use std::collections::BTreeMap;

use ledger_core::catalog::{PointKind, TracePoint};
use ledger_core::syntax::{FileKind, Sources, Span};
use serde::{Deserialize, Serialize};

use super::PlayFile;
use super::outline::quoted;

/// This is what the tests so far have reached. Rules that several play files read count once.
#[derive(Default)]
pub struct Coverage {
    /// These are kept by identity.
    files: BTreeMap<String, FilePoints>,
}

/// These are the points of one file, each by the bytes that it spans.
#[derive(Default)]
struct FilePoints {
    path: String,
    lines: BTreeMap<[u32; 2], LineCoverage>,
    conditions: BTreeMap<[u32; 2], ConditionCoverage>,
    still_running: BTreeMap<[u32; 2], LineCoverage>,
}

/// This is the coverage of every `.ledger` file that the tests read, in order of path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageReport {
    pub files: Vec<FileCoverage>,
}

/// This is the coverage of one file. Each list is in the order of its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileCoverage {
    pub file: String,
    /// These are the lines that can run, or that have a value to work out.
    pub lines: Vec<LineCoverage>,
    pub conditions: Vec<ConditionCoverage>,
    /// These are the rules that were skipped because they had not finished.
    pub still_running: Vec<LineCoverage>,
}

/// This is a line, and how many tests ran it or skipped it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCoverage {
    pub line: u32,
    pub text: String,
    pub tests: u32,
}

/// This is a whole condition, and in how many tests it came out each way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConditionCoverage {
    pub line: u32,
    pub text: String,
    pub true_in: u32,
    pub false_in: u32,
}

impl Coverage {
    /// Adds the rules that a play file reads, as yet with nothing reached.
    pub fn add_file(&mut self, file: &PlayFile) {
        file.trace.points().into_iter().for_each(|point| self.count(file, point, 0));
    }

    /// Adds one test, which has just been run from the file's traced compilation.
    pub fn add_test(&mut self, file: &PlayFile) {
        file.trace.take_reached().into_iter().for_each(|point| self.count(file, point, 1));
    }

    /// Forgets what has been run from the file's traced compilation since the last test was added.
    pub fn discard_test(&mut self, file: &PlayFile) {
        file.trace.take_reached();
    }

    pub fn report(self) -> CoverageReport {
        let report = |points: FilePoints| {
            let mut lines: Vec<_> = points.lines.into_values().collect();
            lines.dedup_by_key(|line| line.line);
            let (conditions, still_running) = (points.conditions.into_values(), points.still_running.into_values());
            let (conditions, still_running) = (conditions.collect(), still_running.collect());
            FileCoverage { file: points.path, lines, conditions, still_running }
        };
        let mut files: Vec<_> = self.files.into_values().map(report).collect();
        files.sort_by(|a, b| a.file.cmp(&b.file));
        CoverageReport { files }
    }

    fn count(&mut self, file: &PlayFile, TracePoint { span, kind }: TracePoint, tests: u32) {
        let sources = &file.compilation.sources;
        if kind == PointKind::Value || FileKind::of(sources.path(span)) != Some(FileKind::Ledger) {
            return;
        }
        let new_file = || FilePoints { path: sources.path(span).to_owned(), ..FilePoints::default() };
        let points = self.files.entry(file.identity(span.file).to_owned()).or_insert_with(new_file);
        let bytes = [span.start, span.end];
        let new_line = || LineCoverage { line: sources.line(span), text: line_text(sources, span), tests: 0 };
        let new_condition = || ConditionCoverage {
            line: sources.line(span),
            text: quoted(sources.text(span)),
            true_in: 0,
            false_in: 0,
        };
        match kind {
            PointKind::Line => points.lines.entry(bytes).or_insert_with(new_line).tests += tests,
            PointKind::StillRunning => points.still_running.entry(bytes).or_insert_with(new_line).tests += tests,
            PointKind::True => points.conditions.entry(bytes).or_insert_with(new_condition).true_in += tests,
            PointKind::False => points.conditions.entry(bytes).or_insert_with(new_condition).false_in += tests,
            PointKind::Value => {}
        }
    }
}

/// Quotes from the start of a span's line to the span's end.
fn line_text(sources: &Sources, span: Span) -> String {
    let start = sources.get(span.file).and_then(|source| source.line_start(sources.line(span)));
    quoted(sources.text(Span { start: start.unwrap_or(span.start), ..span }))
}

impl CoverageReport {
    /// Counts the lines that ran, and all the lines.
    pub fn lines_run(&self) -> [usize; 2] {
        let lines = self.files.iter().flat_map(|file| &file.lines);
        [lines.clone().filter(|line| line.tests > 0).count(), lines.count()]
    }

    /// Counts the conditions that came out both ways, and all the conditions.
    pub fn conditions_both_ways(&self) -> [usize; 2] {
        let conditions = self.files.iter().flat_map(|file| &file.conditions);
        [conditions.clone().filter(|it| it.true_in > 0 && it.false_in > 0).count(), conditions.count()]
    }
}
