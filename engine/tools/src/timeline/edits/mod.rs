//! The edits that the Sandbox makes to a play's text.

mod insert;
mod repair;
mod split;

use ledger_core::catalog::{Expectation, Line, Operation, Step};
use ledger_core::syntax::Span;

use super::Timeline;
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

    /// Finds the index of a step's line in the play's body.
    fn line_index(&self, step: u32) -> Option<usize> {
        let span = self.recording.steps.get(step).span;
        self.script.body.lines.iter().position(|line| line.span == span)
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
        (Span { start, end: end_of_line(self.play_text(), line.start), ..line }, String::new())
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

/// Gives the line that holds a byte, and where it starts.
fn line_around(text: &str, offset: u32) -> (usize, &str) {
    let start = text[..offset as usize].rfind('\n').map_or(0, |at| at + 1);
    (start, text[start..].lines().next().unwrap_or_default())
}

fn end_of_line(text: &str, offset: u32) -> u32 {
    let (start, line) = line_around(text, offset);
    (start + line.len()) as u32
}
