//! Units that act by themselves.

use super::Run;
use crate::catalog::{BehaviourId, BehaviourLine, PlainChoice};
use crate::journal::{Cause, Outcome};
use crate::world::eval::{Frame, Own};
use crate::world::state::{UnitRef, Value};

impl Run<'_> {
    #[inline(never)]
    pub(super) fn run_behaviours(&mut self, most_cost: u64) {
        let mut any_gone = false;
        self.scratch.stirred = false;
        self.scratch.total_cost += self.state.actors.len() as u64 / 8;
        for index in 0..self.state.actors.len() {
            let unit = self.state.actors[index];
            if !self.state.exists(unit) {
                any_gone = true;
            } else if self.state.unit(unit).is_free()
                && self.scratch.total_cost <= most_cost
                && let Some(behaviour) = self.catalog.archetypes[self.state.unit(unit).archetype].behaviour
            {
                self.behave(unit, behaviour);
            }
        }
        self.state.actors_are_stuck = !self.scratch.stirred;
        if any_gone {
            let mut actors = std::mem::take(&mut self.state.actors);
            actors.retain(|&unit| self.state.exists(unit));
            self.state.actors = actors;
        }
    }

    #[inline(always)]
    fn behave(&mut self, unit: UnitRef, id: BehaviourId) {
        let (behaviour, choices) = (&self.catalog.behaviours[id], &self.catalog.plain.behaviours[id]);
        // On most turns every line comes to nothing, which needs no cause.
        let first =
            (0..choices.len()).find(|&index| !self.comes_to_nothing(unit, &behaviour.lines[index], &choices[index]));
        let Some(first) = first else {
            self.scratch.total_cost += 1 + choices.len() as u64;
            return;
        };
        self.cause(Some(&behaviour.name.span), Cause::Behaviour(unit.number), |run| {
            run.scratch.spend(first as u64);
            run.try_lines(unit, &behaviour.lines[first..], &choices[first..]);
        });
    }

    #[inline(always)]
    fn comes_to_nothing(&self, unit: UnitRef, line: &BehaviourLine, choice: &PlainChoice) -> bool {
        let allows = match (&line.when, &choice.when) {
            (None, _) => Some(true),
            (_, when) => when.as_ref().and_then(|when| when.holds(&Own::new(self.catalog, self.state, unit))),
        };
        allows.is_some_and(|allows| !allows || self.is_surely_refused(unit, choice))
    }

    /// Picking targets is most of the cost of a line, so it is skipped for an ability with no charge.
    #[inline(always)]
    fn is_surely_refused(&self, unit: UnitRef, choice: &PlainChoice) -> bool {
        choice.acts.is_some_and(|ability| self.state.unit(unit).recharging(ability).is_some())
    }

    #[inline(never)]
    fn try_lines(&mut self, unit: UnitRef, lines: &[BehaviourLine], choices: &[PlainChoice]) {
        let frame = Frame { locals: self.scratch.locals.len(), ..Frame::of(unit) };
        self.scratch.locals.push(Value::UNSET);
        for (line, choice) in lines.iter().zip(choices) {
            let origin = Some(&line.span);
            if !self.scratch.spend(1) {
                break;
            }
            if self.read(origin, |eval| eval.allows(line.when.as_ref(), &frame))
                && !self.is_surely_refused(unit, choice)
            {
                let entries_before = self.journal.entries().len();
                let outcome = self.perform(&line.action, &frame, origin);
                self.scratch.stirred |= !matches!(outcome, Outcome::Refused(_));
                if outcome == Outcome::Done {
                    break;
                }
                self.journal.forget_bare_refusals(entries_before);
            }
        }
        self.scratch.locals.truncate(frame.locals);
    }
}
