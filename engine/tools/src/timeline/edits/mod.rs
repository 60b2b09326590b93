//! The edits that the Sandbox makes to a play's text.

mod insert;
mod repair;
mod split;

use ledger_core::catalog::{Expectation, Line, Operation, Step};
use ledger_core::syntax::Span;

use super::Timeline;
use super::source::{end_of_block, end_of_line, line_around};
use super::view::{Position, Splice};

/// A range of the play's file, and the text that takes its place.
type Replacement = (Span, String);

impl Timeline {
    fn play_text(&self) -> &str {
        self.narrator().sources().get(self.script.span.file).map_or("", |source| &source.text)
    }

    fn text_of(&self, span: Span) -> &str {
        self.narrator().sources().text(span)
    }

    /// Finds the index of a step's line in the play's body, unless that line is one that other tests may run too: of a
    /// `setup`, or of an action.
    fn own_line(&self, step: u32) -> Option<usize> {
        let (span, head) = (self.recording.steps.get(step).span, self.script.span);
        let is_own = (head.end..end_of_block(self.play_text(), head.start)).contains(&span.start);
        self.script.body.lines.iter().position(|line| is_own && line.span == span)
    }

    fn is_in_setup(&self, step: u32) -> bool {
        step > 0 && self.recording.steps.get(step).outer_start < self.script.span.start
    }

    /// Joins replacements, which are in order and do not overlap, into one edit.
    fn splice(&self, replacements: &[Replacement], then: Position) -> Option<Splice> {
        let span = Span { end: replacements.last()?.0.end, ..replacements.first()?.0 };
        let (mut text, mut copied) = (String::new(), span.start);
        for (replaced, new) in replacements {
            text += self.play_text().get(copied as usize..replaced.start as usize)?;
            text += new;
            copied = replaced.end;
        }
        let failing = self.failing_lines().into_iter().map(|step| self.recording.steps.get(step).text_hash).collect();
        Some(Splice { span, text, then, failing })
    }

    /// Gives the replacement that removes a line, with its comment and the line break before it.
    fn removal(&self, line: Span) -> Replacement {
        let before = &self.play_text()[..line_around(self.play_text(), line.start).0];
        let before = before.strip_suffix('\n').unwrap_or(before);
        let start = before.strip_suffix('\r').unwrap_or(before).len() as u32;
        (Span { start, end: end_of_line(self.play_text(), line.end), ..line }, String::new())
    }
}

/// Gives what a line does, if it is one that only a play may hold.
fn step_of(line: &Line) -> Option<&Step> {
    if let Operation::Step(step) = &line.operation { Some(step) } else { None }
}

fn expectation_of(line: &Line) -> Option<&Expectation> {
    if let Step::Expect { expectation, .. } = step_of(line)? { Some(expectation) } else { None }
}

/// Writes an `expect event` with an exact count.
fn expect_events(count: u64, pattern: &str) -> String {
    if count == 0 { format!("expect no event {pattern}") } else { format!("expect {count} event {pattern}") }
}
