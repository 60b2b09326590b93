//! These types hold one small change to the rules: how it reads, how it is made, and which tests could notice it.

use std::fmt;

use ledger_core::syntax::{Sources, Span};
use serde::{Deserialize, Serialize};

use super::PlayFile;

/// This is one change to the rules, as a report gives it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub file: String,
    pub line: u32,
    /// This is the range of bytes in that file of the number, the sign, the line or the first stage.
    pub bytes: [u32; 2],
    /// This is the line's text, or the cell's name.
    pub within: String,
    /// This and the next are empty for a line that is dropped. For a swap, they are the two stages.
    pub before: String,
    pub after: String,
}

/// This says what a change does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Number,
    Comparison,
    Line,
    Stages,
}

/// A patch is texts to stand in place of some spans of one file. The spans are in order, and do not overlap.
#[derive(Clone, Debug)]
pub struct Patch(pub Vec<(Span, String)>);

/// A candidate is a change that is ready to be tried.
pub struct Candidate {
    pub change: Change,
    /// This is where it is, among the sources of the play file that it was found through.
    pub span: Span,
    pub patch: Patch,
    pub noticed_by: NoticedBy,
}

/// This says which tests could notice a change.
#[derive(Clone, Copy)]
pub enum NoticedBy {
    /// These are those that reach the marked line or constant that it is in or, if there is none, all of them.
    ItsLine,
    /// These are those that read this cell.
    ItsCell(Span),
    AnyTest,
}

impl Change {
    pub(super) fn at(sources: &Sources, span: Span, kind: ChangeKind, within: String) -> Self {
        let (file, line) = (sources.path(span).to_owned(), sources.line(span));
        Self { kind, file, line, bytes: [span.start, span.end], within, before: String::new(), after: String::new() }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { within, before, after, .. } = self;
        match self.kind {
            ChangeKind::Number => write!(f, "{before} moved to {after} in `{within}`"),
            ChangeKind::Comparison => write!(f, "{before} turned to {after} in `{within}`"),
            ChangeKind::Line => write!(f, "`{within}` dropped"),
            ChangeKind::Stages => write!(f, "stages {before} and {after} swapped"),
        }
    }
}

impl Patch {
    pub fn apply(&self, text: &str) -> String {
        let mut patched = text.to_owned();
        for (span, new) in self.0.iter().rev() {
            let range = span.start as usize..span.end as usize;
            // A file that was edited between two reads may no longer have the span.
            if patched.get(range.clone()).is_some() {
                patched.replace_range(range, new);
            }
        }
        patched
    }
}

impl Candidate {
    /// Makes the candidate that puts another text in place of one span.
    pub fn replacing(sources: &Sources, span: Span, kind: ChangeKind, within: String, after: String) -> Self {
        let (before, patch) = (sources.text(span).to_owned(), Patch(vec![(span, after.clone())]));
        let change = Change { before, after, ..Change::at(sources, span, kind, within) };
        Self { change, span, patch, noticed_by: NoticedBy::ItsLine }
    }

    /// Gives what a test of this file must reach to notice it, unless any test may. `at` is its span there.
    pub fn must_reach(&self, file: &PlayFile, at: Span) -> Option<Span> {
        match self.noticed_by {
            NoticedBy::ItsLine => file.marked_around(at),
            NoticedBy::ItsCell(cell) => Some(Span { file: at.file, ..cell }),
            NoticedBy::AnyTest => None,
        }
    }
}
