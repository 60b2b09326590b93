//! Where new steps go in the play's text, so that they happen once, at the playhead.

use ledger_core::catalog::{NumberExpr, Operation, Step};
use ledger_core::syntax::Span;
use ledger_core::world::{duration_of, whole_ticks};

use super::Timeline;
use super::tree::after_word;
use super::view::{Position, Splice};

impl Timeline {
    /// `None` past the end of a run that was cut short, where no step could be seen to happen.
    pub(super) fn write(&self, at: Position, new: &[String], replace: bool) -> Option<Splice> {
        let steps = &self.recording.steps;
        let (at, file) = (steps.within(at), self.script.span.file);
        let text = self.narrator().sources().get(file)?.text.as_str();
        let step = steps.get(at.step);
        let indent = match self.script.body.lines.first() {
            Some(first) => indent_of(line_around(text, first.span.start).1),
            None => "  ",
        };
        let separator = format!("\n{indent}");
        let (added, count) = (new.join(&separator), new.len() as u32);
        let is_top_level = at.step > 0 && step.outer_start == step.span.start;
        if replace && is_top_level {
            return Some(Splice {
                span: step.span,
                text: added,
                then: Position::after(at.step - 1 + count),
                is_late: false,
            });
        }
        if let Some(ticks) = at.ticks.filter(|_| is_top_level) {
            let text = [self.advance(ticks), added, self.rest_of_advance(at.step, ticks)?].join(&separator);
            return Some(Splice { span: step.span, text, then: Position::after(at.step + count), is_late: false });
        }

        // After any block that the step is in, and after the expects that are about it.
        let mut last = at.step;
        while last < steps.count() {
            let (next, outer_start) = (steps.get(last + 1), steps.get(last).outer_start);
            if !(last > 0 && next.outer_start == outer_start || next.is_expect && next.outer_start == next.span.start) {
                break;
            }
            last += 1;
        }
        if last == steps.count() && (self.recording.cut_short.is_some() || self.runner.report().stopped) {
            return None;
        }
        let end = match last {
            0 => end_of_line(text, self.script.span.start),
            _ => end_of_block(text, steps.get(last).outer_start),
        };
        let is_late = at.ticks.is_some() || (at.step + 1..=last).any(|skipped| !steps.get(skipped).is_expect);
        let span = Span { file, start: end, end };
        Some(Splice { span, text: separator + &added, then: Position::after(last + count), is_late })
    }

    fn advance(&self, ticks: u64) -> String {
        format!("advance {}", self.narrator().duration(duration_of(ticks)))
    }

    fn rest_of_advance(&self, number: u32, passed: u64) -> Option<String> {
        let step = self.recording.steps.get(number);
        let Some((head, until)) = after_word(self.narrator().sources().text(step.span), "until") else {
            return Some(self.advance(self.constant_ticks(step.span).unwrap_or(step.ticks) - passed));
        };
        Some(match self.constant_ticks(step.span) {
            Some(ticks) => format!("{} until {until}", self.advance(ticks - passed)),
            None => format!("{head} - {passed}t until {until}"),
        })
    }

    fn constant_ticks(&self, advance: Span) -> Option<u64> {
        match &self.script.body.lines.iter().find(|line| line.span == advance)?.operation {
            Operation::Step(step) if let Step::Advance { duration: NumberExpr::Constant(ticks), .. } = **step => {
                Some(whole_ticks(ticks))
            }
            _ => None,
        }
    }
}

/// The line that holds a byte, and where it starts.
fn line_around(text: &str, offset: u32) -> (usize, &str) {
    let start = text[..offset as usize].rfind('\n').map_or(0, |at| at + 1);
    (start, text[start..].lines().next().unwrap_or_default())
}

fn end_of_line(text: &str, offset: u32) -> u32 {
    let (start, line) = line_around(text, offset);
    (start + line.len()) as u32
}

/// The end of a line or, if it heads a block, of the last line of that block and of its `else` branches.
fn end_of_block(text: &str, head: u32) -> u32 {
    let depth = indent_of(line_around(text, head).1).len();
    let mut end = end_of_line(text, head);
    let mut start = end as usize;
    for line in text[start..].split_inclusive('\n') {
        let (content, own_depth) = (line.trim(), indent_of(line).len());
        if !content.is_empty() && !content.starts_with('#') {
            let is_else = own_depth == depth && content.split([' ', '\t', '#']).next() == Some("else");
            if own_depth <= depth && !is_else {
                break;
            }
            end = end_of_line(text, start as u32);
        }
        start += line.len();
    }
    end
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
