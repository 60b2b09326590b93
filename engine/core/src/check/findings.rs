//! This module keeps what checking finds out along the way: diagnostics, and for an editor, what each name refers to.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::SymbolKind;
use super::lower::Context;
use crate::catalog::{EffectId, EventId, TableId, Type};
use crate::syntax::spelling::closest;
use crate::syntax::tree::Name;
use crate::syntax::{Diagnostic, FileId, MAX_ERRORS, Span};

/// This many names in all are compared for "did you mean". Many unknown names among many known would take for ever.
const MAX_COMPARISONS: usize = 500_000;
/// Inheritance, `each` and calls may copy this many tokens, with each `wait` counting the names that it carries.
const MAX_COPIES: u64 = 4_000_000;
/// Working out all the constants may take this much work.
const MAX_CONSTANT_WORK: u64 = 10_000_000;

/// A reference is a name in the text, be it a use or the declaration itself.
#[derive(Clone, Copy, Debug)]
pub struct Reference {
    pub span: Span,
    pub declaration: Span,
    pub kind: SymbolKind,
    /// This is the type of a `let` or a measure.
    pub value_type: Option<Type>,
}

/// A probe records what is in reach at the cursor.
#[derive(Clone, Debug)]
pub struct Probe {
    pub context: Context,
    pub variables: Vec<(Arc<str>, Option<Type>)>,
    pub measures: Vec<Arc<str>>,
    /// This is what stands before the dot, if the cursor follows one.
    pub receiver: Option<Receiver>,
    /// This is the type that is wanted of a value at the cursor, if one is.
    pub wanted: Option<Type>,
    /// This is the effect being applied, or the one whose `let` a `total` reads.
    pub applied: Option<EffectId>,
    /// This is the event being raised.
    pub raised: Option<EventId>,
}

/// A receiver is the sort of thing that stands before a dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    Instance,
    Event,
    Unit,
    Point,
    Table(TableId),
    Row(TableId),
}

/// These are the diagnostics and the references found in a catalog or a play file.
#[derive(Default)]
pub struct Findings {
    diagnostics: Vec<Diagnostic>,
    /// These have been reported. An inherited line is checked once for each child, and reported once.
    reported: FxHashSet<(Span, String)>,
    reported_spans: FxHashSet<Span>,
    /// These are the places that the parser reported, each with its index among the diagnostics.
    syntax_spans: FxHashMap<Span, usize>,
    /// This says whether lines are being checked for one row of many, so that a place is reported only for the first.
    pub is_for_a_row: bool,
    /// This counts every error that was found, be it shown or not.
    pub mistakes: usize,
    /// These lines, in order, did not parse. Nothing more is reported on them, since what the parser made of them is a
    /// guess.
    broken_lines: Vec<Span>,
    errors: usize,
    warnings: usize,
    comparisons: usize,
    copies: u64,
    constant_work: u64,
    pub references: Vec<Reference>,
    /// These are the places of the references that have been through [`Findings::drop_repeated_references`].
    referred: FxHashSet<Span>,
    /// These are the `let` names that `total` reads, to be checked once every effect's are known.
    pub totals: Vec<(EffectId, Name)>,
    /// This lists each path, and the file that it names.
    pub links: Vec<(Span, FileId)>,
    /// This is the cursor's line, up to the cursor.
    watched: Option<Span>,
    pub probe: Option<Probe>,
}

impl Findings {
    pub fn add_syntax(&mut self, diagnostics: Vec<Diagnostic>, broken_lines: Vec<Span>) {
        let first = self.diagnostics.len();
        diagnostics.into_iter().for_each(|diagnostic| self.keep(diagnostic));
        self.syntax_spans.extend(self.diagnostics.iter().map(|diagnostic| diagnostic.span).zip(0..).skip(first));
        self.broken_lines.extend(broken_lines);
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let span = diagnostic.span;
        self.mistakes += usize::from(diagnostic.is_error());
        let is_new_place = self.reported_spans.insert(span);
        if self.is_for_a_row && !is_new_place && (self.has_errors() || !diagnostic.is_error()) {
            return;
        }
        let starting_before =
            self.broken_lines.partition_point(|line| (line.file, line.start) <= (span.file, span.start));
        let line = self.broken_lines[..starting_before].last();
        if line.is_some_and(|line| line.file == span.file && line.touches(span.start)) {
            return;
        }
        // One mistake gets one message, though the parser and the checker may both see it.
        match self.syntax_spans.get(&span).map(|&index| &mut self.diagnostics[index]) {
            Some(earlier) if earlier.is_error() => {}
            Some(earlier) if diagnostic.is_error() && self.errors < MAX_ERRORS => {
                (*earlier, self.errors) = (diagnostic, self.errors + 1);
            }
            _ => self.keep(diagnostic),
        }
    }

    fn keep(&mut self, diagnostic: Diagnostic) {
        let (count, what) =
            if diagnostic.is_error() { (&mut self.errors, "errors") } else { (&mut self.warnings, "warnings") };
        if *count > MAX_ERRORS || !self.reported.insert((diagnostic.span, diagnostic.message.clone())) {
            return;
        }
        *count += 1;
        self.diagnostics.push(if *count > MAX_ERRORS {
            let last =
                Diagnostic::error(diagnostic.span, format!("more than {MAX_ERRORS} {what}: the rest are not shown"));
            Diagnostic { severity: diagnostic.severity, ..last }
        } else {
            diagnostic
        });
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn closest<'a>(&mut self, word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        closest(word, &self.compared(candidates))
    }

    /// Gives the candidates for a suggestion, or none once too many have been gone through.
    pub fn compared<'a>(&mut self, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let candidates = if self.comparisons > MAX_COMPARISONS { Vec::new() } else { candidates.collect() };
        self.comparisons += candidates.len();
        candidates
    }

    /// Says whether so much more may be copied. Reports the first time that it may not.
    pub fn may_copy(&mut self, amount: u64, span: Span) -> bool {
        let was_within = self.copies <= MAX_COPIES;
        self.copies += amount;
        if was_within && self.copies > MAX_COPIES {
            let message = format!("the catalog grows past the limit of {MAX_COPIES} copied words and symbols");
            self.keep(
                Diagnostic::error(span, message)
                    .hint("each heir copies its parent's lines, each call those of its formula or action, and each `wait` the names in scope"),
            );
        }
        self.copies <= MAX_COPIES
    }

    /// Counts the work of evaluating a constant, and says whether more may be done. Reports the first time that it may not.
    pub fn may_evaluate(&mut self, work: u64, span: Span) -> bool {
        self.constant_work += work;
        if self.constant_work > MAX_CONSTANT_WORK && work > 0 {
            let message =
                format!("working out the constants takes more than the limit of {MAX_CONSTANT_WORK} units of work");
            self.keep(Diagnostic::error(span, message));
        }
        self.constant_work <= MAX_CONSTANT_WORK
    }

    /// Drops those of the references from `start` on that were made before, as by the same line for another row.
    pub fn drop_repeated_references(&mut self, start: usize) {
        self.references.extract_if(start.., |reference| !self.referred.insert(reference.span)).for_each(drop);
    }

    pub fn watch(&mut self, line: Span) {
        self.watched = Some(line);
    }

    pub fn is_in_watched_file(&self, span: Span) -> bool {
        self.watched.is_some_and(|line| line.file == span.file)
    }

    pub fn is_watched(&self, span: Span) -> bool {
        self.watched.is_some_and(|line| line.file == span.file && line.touches(span.start))
    }
}
