//! Finds the later steps that a takeover has broken, and the edits that would update or drop them.

use ledger_core::catalog::{Action, Comparison, Condition, Expectation, Line, NumberExpr, Operation, Relation, Step};
use ledger_core::syntax::Span;
use rustc_hash::FxHashSet;

use super::{Replacement, expect_events, step_of};
use crate::play::Runner;
use crate::timeline::Timeline;
use crate::timeline::source::one_line;
use crate::timeline::view::{Position, Repairs};

/// One repair mends at most this many lines, since each costs a replay. The offer then comes again for the rest.
const MAX_REPAIRS: usize = 100;

impl Timeline {
    /// Gives the first failing step of each line that fails. An action's line counts once for each line of the play
    /// that leads to it.
    pub(super) fn failing_lines(&self) -> Vec<u32> {
        let (steps, mut seen) = (&self.recording.steps, FxHashSet::default());
        steps.failures().filter(|&step| seen.insert((steps.get(step).span, steps.get(step).outer_start))).collect()
    }

    /// Finds the lines after a position that fail, less those that failed already.
    pub(in crate::timeline) fn repairs(&self, after: Position, mut failed_before: Vec<u32>) -> Repairs {
        let (steps, lines) = (&self.recording.steps, &self.script.body.lines);
        let mut is_new = |step: u32| {
            let known = failed_before.iter().position(|&hash| hash == steps.get(step).text_hash);
            known.map(|index| failed_before.swap_remove(index)).is_none()
        };
        let mut failing = self.failing_lines();
        failing.retain(|&step| is_new(step) && step > after.step);
        // Other tests may depend on an action's lines, so those are listed but never mended.
        let mut broken: Vec<_> = failing.iter().filter_map(|&step| Some((self.own_line(step)?, step))).collect();
        broken.sort_unstable();
        let mended = || broken.iter().take(MAX_REPAIRS);
        let updates: Vec<_> =
            mended().filter_map(|&(index, step)| self.update(&lines[index], step)).flatten().collect();
        let is_broken = |index: usize| broken.iter().any(|broken| broken.0 == index);
        // A block must keep a line.
        let has_neighbour = |index: usize| {
            let stays =
                |other: usize| lines.get(other).is_some_and(|line| line.depth == lines[index].depth && is_plain(line));
            [index.wrapping_sub(1), index + 1].into_iter().any(|other| stays(other) && !is_broken(other))
        };
        let can_go = |index: usize| can_be_dropped(&lines[index]) && (lines[index].depth == 0 || has_neighbour(index));
        let removals: Vec<_> =
            mended().filter(|broken| can_go(broken.0)).map(|broken| self.removal(lines[broken.0].span)).collect();
        Repairs {
            broken: failing.iter().map(|&step| one_line(self.text_of(steps.get(step).span))).collect(),
            update: self.splice(&updates, after),
            drop: self.splice(&removals, after),
        }
    }

    /// Makes a top-level `expect` say what now happens. Its note goes, since that explained the old value.
    fn update(&self, line: &Line, step: u32) -> Option<Vec<Replacement>> {
        let steps = &self.recording.steps;
        let Step::Expect { expectation, note } = step_of(line).filter(|_| line.depth == 0)? else { return None };
        let mut runner = self.checkpoints.replay(steps.moment(Position::after(step)));
        let whole_line = |text: String| Some(vec![(line.span, text)]);
        let mut replacements = match expectation {
            Expectation::Done | Expectation::Already | Expectation::Refused { .. } => {
                let outcome = (1..step).rev().find_map(|earlier| steps.get(earlier).outcome)?;
                return whole_line(format!("expect {outcome}"));
            }
            Expectation::Events(pattern) => {
                return whole_line(expect_events(runner.count_events(pattern), self.text_of(pattern.span)));
            }
            Expectation::Holds(condition) => self.update_condition(condition, &mut runner),
            Expectation::Near { comparison, .. } => Vec::from_iter(self.update_equation(comparison, &mut runner)),
            Expectation::Fault => Vec::new(),
        };
        let claim = note.as_ref().and_then(|note| self.text_of(line.span).strip_suffix(note.as_str()));
        let note_start = claim.map(|claim| line.span.start + claim.trim_end().len() as u32);
        replacements.first()?;
        replacements.extend(note_start.map(|start| (Span { start, ..line.span }, String::new())));
        Some(replacements)
    }

    /// Updates each equation that a condition joins with `and`.
    fn update_condition(&self, condition: &Condition, runner: &mut Runner) -> Vec<Replacement> {
        if let Condition::And(pair) = condition {
            pair.iter().flat_map(|part| self.update_condition(part, runner)).collect()
        } else if let Condition::Compare(comparison) = condition {
            Vec::from_iter(self.update_equation(comparison, runner))
        } else {
            Vec::new()
        }
    }

    /// Puts the value found in place of the value expected, which is on the right unless only the left is constant.
    fn update_equation(&self, comparison: &Comparison, runner: &mut Runner) -> Option<Replacement> {
        let is_constant = comparison.sides.each_ref().map(|side| matches!(side, NumberExpr::Constant(_)));
        let expected = usize::from(is_constant != [true, false]);
        let values = comparison.sides.each_ref().map(|side| runner.evaluate(side));
        let found = values[1 - expected];
        let text = if comparison.is_duration { self.narrator().duration(found) } else { found.to_string() };
        (comparison.relation == Relation::Equal && values[0] != values[1]).then_some((comparison.spans[expected], text))
    }
}

/// Says whether a line is a step, and not a part of a block's machinery.
fn is_plain(line: &Line) -> bool {
    matches!(line.operation, Operation::Action(_) | Operation::Step(_) | Operation::Let(..))
}

/// Says whether a line is a step that gives no name for later lines to use.
fn can_be_dropped(line: &Line) -> bool {
    let gives_a_name = matches!(line.operation, Operation::Action(Action::Make(_)) | Operation::Let(..))
        || matches!(step_of(line), Some(Step::Measure(..)));
    is_plain(line) && !gives_a_name
}
