//! Units that act by themselves.

use super::Run;
use crate::catalog::BehaviourId;
use crate::journal::{Cause, Outcome};
use crate::world::eval::Frame;
use crate::world::state::{UnitRef, Value};

impl Run<'_> {
    /// Gives each unit with a behaviour its turn in this tick, oldest first.
    #[inline(never)]
    pub(super) fn run_behaviours(&mut self) {
        let mut any_gone = false;
        self.scratch.take_activity();
        self.scratch.total_cost += self.state.actors.len() as u64 / 8;
        for index in 0..self.state.actors.len() {
            let unit = self.state.actors[index];
            if !self.state.exists(unit) {
                any_gone = true;
            } else if self.state.unit(unit).is_free()
                && !self.scratch.is_over_budget()
                && let Some(id) = self.catalog.archetypes[self.state.unit(unit).archetype].behaviour
            {
                let origin = Some(&self.catalog.behaviours[id].name.span);
                self.cause(origin, Cause::Behaviour(unit.number), |run| run.try_lines(unit, id));
            }
        }
        self.state.behaviours_are_idle = !self.scratch.take_activity();
        if any_gone {
            let mut actors = std::mem::take(&mut self.state.actors);
            actors.retain(|&unit| self.state.exists(unit));
            self.state.actors = actors;
        }
    }

    /// Tries a behaviour's lines in order, until one is `done`.
    #[inline(always)]
    fn try_lines(&mut self, unit: UnitRef, id: BehaviourId) {
        let mut frame = Frame { locals: self.scratch.locals.len(), ..Frame::of(unit) };
        let abilities = &self.catalog.plans.behaviour_abilities[id];
        for (line, ability) in self.catalog.behaviours[id].lines.iter().zip(abilities) {
            let origin = Some(&line.span);
            if !self.scratch.count_work(1) {
                break;
            }
            if !self.read(origin, |eval| eval.allows(line.when.as_ref(), &frame))
                || ability.is_some_and(|ability| self.state.unit(unit).recharging(ability).is_some())
            {
                continue;
            }
            let entries_before = self.journal.entries().len();
            self.scratch.locals.push(Value::UNSET);
            let outcome = self.perform(&line.action, &mut frame, origin);
            self.scratch.locals.truncate(frame.locals);
            self.scratch.note_outcome(outcome);
            if outcome == Outcome::Done {
                break;
            }
            self.journal.forget_bare_refusals(entries_before);
        }
    }
}
