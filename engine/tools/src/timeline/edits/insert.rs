//! Finds where new steps go in the play's text, so that they happen once, at the playhead.

use ledger_core::syntax::Span;

use crate::timeline::Timeline;
use crate::timeline::source::{code_lines, end_of_block, end_of_line, first_word, indent_of};
use crate::timeline::view::{Position, Splice, WriteMode};

const UNFINISHED: &str = "Steps can be added only to a play that runs to its end without errors";
const INSIDE_A_BLOCK: &str =
    "This step is inside a block or an action. Go to its last step, or past it, to add an expect";
const INSIDE_THE_SETUP: &str =
    "This step is in the setup, which other tests share. Go to its last step, or past it, to add an expect";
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
        let first_line = code_lines(text, end_of_line(text, self.script.span.end)).next();
        let indent = first_line.map(|(_, line)| indent_of(line)).filter(|indent| !indent.is_empty()).unwrap_or("  ");
        let separator = format!("\n{indent}");
        let is_top_level = at.step > 0 && step.outer_start == step.span.start && !self.is_in_setup(at.step);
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
                return Err(if self.is_in_setup(at.step.max(1)) { INSIDE_THE_SETUP } else { INSIDE_A_BLOCK });
            }
            let end = match last == 0 || self.is_in_setup(last) {
                true => self.end_of_head(),
                false => end_of_block(text, steps.get(last).outer_start),
            };
            (
                vec![(Span { start: end, end, ..self.script.span }, format!("{separator}{}", new.join(&separator)))],
                last + count,
            )
        };
        self.splice(&replacements, Position::after(last_new)).ok_or(UNFINISHED)
    }

    /// Finds the end of the play's title, or of the `vary` lines that follow it.
    fn end_of_head(&self) -> u32 {
        let text = self.play_text();
        let mut end = end_of_line(text, self.script.span.end);
        while let Some((start, _)) = code_lines(text, end).next().filter(|(_, line)| first_word(line) == "vary") {
            end = end_of_block(text, start);
        }
        end
    }

    /// Finds the last step that belongs with one: the end of the setup, block or action that it is in, and the expects about it.
    fn last_step_with(&self, step: u32) -> u32 {
        let (steps, mut last) = (&self.recording.steps, step);
        while last < steps.count() {
            let (next, outer_start) = (steps.get(last + 1), steps.get(last).outer_start);
            let is_inside = self.is_in_setup(last + 1) || (last > 0 && next.outer_start == outer_start);
            if !(is_inside || next.is_expect && next.outer_start == next.span.start) {
                break;
            }
            last += 1;
        }
        last
    }
}
