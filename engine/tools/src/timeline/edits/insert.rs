//! Finds where new steps go in the play's text, so that they happen once, at the playhead.

use ledger_core::syntax::Span;

use super::{end_of_line, line_around};
use crate::timeline::Timeline;
use crate::timeline::view::{Position, Splice, WriteMode};

const UNFINISHED: &str = "Steps can be added only to a play that runs to its end without errors";
const INSIDE_A_BLOCK: &str = "This step is inside a block. Go to the block's last step, or past it, to add an expect";
const WATCHED: &str = "An expect here would split an advance that a later expect is about. Go to its end to add one";

impl Timeline {
    /// Gives the edit that makes new steps happen at a position, or else says why there is none.
    pub(in crate::timeline) fn write(
        &self,
        at: Position,
        new: &[String],
        mode: WriteMode,
    ) -> Result<Splice, &'static str> {
        let (steps, text) = (&self.recording.steps, self.play_text());
        let (at, count) = (steps.within(at), new.len() as u32);
        let step = steps.get(at.step);
        let indent =
            self.script.body.lines.first().map_or("  ", |first| indent_of(line_around(text, first.span.start).1));
        let separator = format!("\n{indent}");
        let is_top_level = at.step > 0 && step.outer_start == step.span.start;
        let (replacements, last_new) = if mode == WriteMode::Replace && is_top_level {
            (vec![(step.span, new.join(&separator))], at.step - 1 + count)
        } else if let Some(ticks) = at.ticks.filter(|_| is_top_level) {
            let split = self.split(at.step, ticks).ok_or(UNFINISHED)?;
            if mode == WriteMode::Observe && !split.is_exact {
                return Err(WATCHED);
            }
            let last_new = at.step - 1 + split.before.len() as u32 + count;
            let lines = [&split.before, new, &[split.after]].concat();
            ([(step.span, lines.join(&separator))].into_iter().chain(split.later).collect(), last_new)
        } else {
            let last = self.last_step_with(at.step);
            if last == steps.count() && (self.recording.cut_short.is_some() || self.runner.report().stopped) {
                return Err(UNFINISHED);
            }
            let is_late = at.ticks.is_some() || (at.step + 1..=last).any(|skipped| !steps.get(skipped).is_expect);
            if mode == WriteMode::Observe && is_late {
                return Err(INSIDE_A_BLOCK);
            }
            let end = match last {
                0 => end_of_line(text, self.script.span.start),
                _ => end_of_block(text, steps.get(last).outer_start),
            };
            (
                vec![(Span { start: end, end, ..self.script.span }, format!("{separator}{}", new.join(&separator)))],
                last + count,
            )
        };
        self.splice(&replacements, Position::after(last_new)).ok_or(UNFINISHED)
    }

    /// Finds the last step that belongs with one: the end of any block that it is in, and the expects about it.
    fn last_step_with(&self, step: u32) -> u32 {
        let (steps, mut last) = (&self.recording.steps, step);
        while last < steps.count() {
            let (next, outer_start) = (steps.get(last + 1), steps.get(last).outer_start);
            if !(last > 0 && next.outer_start == outer_start || next.is_expect && next.outer_start == next.span.start) {
                break;
            }
            last += 1;
        }
        last
    }
}

/// Finds the end of a line or, if it heads a block, of the last line of that block and of its `else` branches.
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
