//! Works out where each move of the playhead ends.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::Timeline;
use super::overheads::kind_of;
use super::record::LogLine;
use super::source::{declarations, end_of_block, line_around};
use super::view::{Anchor, LogKind, Position, Seek};

/// What it is worth for a step's text to match, from two before an anchor's step to two after.
const CONTEXT_WEIGHTS: [u32; 5] = [1, 2, 3, 2, 1];

impl Timeline {
    pub(super) fn seek(&self, from: Position, seek: Seek) -> Position {
        let (steps, lines) = (&self.recording.steps, &self.recording.lines);
        let from = steps.within(from);
        let now = steps.moment(from);
        let position = |line: &LogLine| steps.position(line.moment());
        let found = match seek {
            Seek::To(position) => Some(position),
            Seek::Anchor(anchor) => Some(self.find_again(anchor)),
            Seek::Axis(axis) => Some(steps.at_axis(axis)),
            Seek::Clock(clock_ms) => Some(steps.at_clock(clock_ms)),
            Seek::Line(offset) => self.step_on_line(offset, from.step).map(Position::after),
            Seek::Steps(0) => None,
            // From inside an `advance`, its own end is the first step forward.
            Seek::Steps(by) => {
                Some(Position::after(from.step.saturating_add_signed(by - i32::from(by > 0 && from.ticks.is_some()))))
            }
            Seek::Ticks(by) => Some((0..by.unsigned_abs().min(1 << 16)).fold(from, |at, _| self.tick_on(at, by > 0))),
            Seek::NextEvent => lines.get(self.recording.lines_by(now)).map(position),
            Seek::PreviousEvent => lines[..lines.partition_point(|line| line.moment() < now)].last().map(position),
            Seek::NextFailure => {
                let mut failures = steps.failures();
                failures.clone().find(|&step| step > from.step).or(failures.next()).map(Position::after)
            }
            Seek::Opening => {
                let shown = || lines.iter().filter(|line| kind_of(line, &self.catalog).is_some());
                let is_hit = |line: &&LogLine| line.kind() == LogKind::Damage || line.stopped_by.is_some();
                let first_shown = lines.iter().find(is_hit).or(shown().next()).map(position);
                steps.failures().next().map(Position::after).or(first_shown).or(Some(Position::END))
            }
        };
        steps.within(found.unwrap_or(from))
    }

    pub(super) fn anchor(&self, position: Position) -> Anchor {
        Anchor { position, context: self.context(position.step) }
    }

    fn context(&self, step: u32) -> [u32; 5] {
        let steps = &self.recording.steps;
        let hash = |by| {
            step.checked_add_signed(by).filter(|&near| near <= steps.count()).map(|near| steps.get(near).text_hash)
        };
        [-2, -1, 0, 1, 2].map(|by| hash(by).unwrap_or(0))
    }

    /// Finds the step whose surroundings are most like the anchor's, and among those the nearest to where it was.
    fn find_again(&self, Anchor { position, context }: Anchor) -> Position {
        let likeness = |step: u32| -> u32 {
            let pairs = self.context(step).into_iter().zip(context).zip(CONTEXT_WEIGHTS);
            pairs.filter(|((now, then), _)| now == then).map(|(_, weight)| weight).sum()
        };
        let best = (1..=self.recording.steps.count())
            .max_by_key(|&step| (likeness(step), Reverse(step.abs_diff(position.step))))
            .filter(|&step| position.step > 0 && likeness(step) >= CONTEXT_WEIGHTS[2]);
        Position { step: best.unwrap_or(position.step), ..position }
    }

    fn tick_on(&self, from: Position, forward: bool) -> Position {
        let steps = &self.recording.steps;
        let passed = from.ticks.unwrap_or(steps.get(from.step).ticks);
        steps.within(match from.ticks {
            _ if !forward => Position { ticks: Some(passed.saturating_sub(1)), ..from },
            Some(_) => Position { ticks: Some(passed + 1), ..from },
            None => Position { step: from.step + 1, ticks: Some(1) },
        })
    }

    /// Finds the step on a line. For a line that is no step it is the next one, and for the title it is step 0.
    fn step_on_line(&self, offset: u32, after: u32) -> Option<u32> {
        let (text, lines) = (&self.narrator().sources().get(self.script.span.file)?.text, &self.script.body.lines);
        let line_start = line_around(text, offset).0 as u32;
        let head = declarations(text).map(|(start, _)| start).take_while(|&start| start <= line_start).last()?;
        if head == self.script.span.start && line_start <= self.script.span.end {
            return Some(0);
        }
        // The lines of a setup or an action stand elsewhere in the file, so only those of this declaration are looked at.
        let rest = line_start..=end_of_block(text, head);
        let later = lines.iter().enumerate().filter(|(_, line)| rest.contains(&line.span.end));
        let (first, _) = later.min_by_key(|(_, line)| line.span.start)?;
        let steps = self.recording.steps.numbered();
        let ran: FxHashSet<_> = steps.clone().map(|(_, step)| (step.span, step.outer_start)).collect();
        let outer_starts = lines.iter().scan(0, |outer, line| {
            *outer = if line.depth == 0 { line.span.start } else { *outer };
            Some((line.span, *outer))
        });
        let (span, outer_start) = match ran.iter().find(|(span, _)| *span == lines[first].span) {
            Some(&(span, _)) => (span, None),
            None => {
                outer_starts.skip(first).find(|line| ran.contains(line)).map(|(span, outer)| (span, Some(outer)))?
            }
        };
        let turns =
            steps.filter(|(_, step)| step.span == span && outer_start.is_none_or(|outer| outer == step.outer_start));
        let mut turns = turns.map(|(number, _)| number);
        turns.clone().find(|&turn| turn > after).or(turns.next())
    }
}
