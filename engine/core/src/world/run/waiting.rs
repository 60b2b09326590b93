//! Abilities that wait: suspending their bodies, and going on with them.

use super::Run;
use super::casting::Cast;
use crate::catalog::{AbilityId, Body, Operation, Wait};
use crate::journal::{Cause, Outcome, Updated};
use crate::syntax::Span;
use crate::world::eval::Frame;
use crate::world::state::{Aim, Aspect, UnitRef, Value, Waiting, whole_ticks};

impl Run<'_> {
    /// Begins a body that waits. If it is not to go on, as when its landing was prevented, it ends at once.
    pub(super) fn begin_waiting_body(&mut self, Cast { unit, ability, is_triggered }: Cast, aim: Aim, goes_on: bool) {
        let mut waiting = self.scratch.spare_waits.pop().unwrap_or_default();
        waiting.locals.clear();
        waiting.locals.resize(self.catalog.abilities[ability].body.locals.len(), Value::UNSET);
        (waiting.aim, waiting.done, waiting.is_triggered) = (aim, false, is_triggered);
        if goes_on {
            self.run_until_wait(unit, ability, waiting, false);
        } else {
            self.end_waiting_body(unit, ability, waiting);
        }
    }

    /// Gives a waiting body its turn in this tick, if the timer is still the one that it wants.
    pub(super) fn wake(&mut self, slot: u32, age: u64) {
        let (now, Some(id)) = (self.state.now, self.state.units[slot as usize].id) else { return };
        let Some(running) = self.state.running_mut(id).as_mut().filter(|running| running.age == age) else { return };
        let is_due = |waiting: &mut Box<Waiting>| waiting.wake_tick == now && waiting.paused_tick.is_none();
        let Some(waiting) = running.waiting.take_if(is_due) else { return };
        let ability = running.ability;
        let span = &self.catalog.abilities[ability].body.lines[waiting.line].span;
        self.cause(Some(span), Cause::Resume(id.number, ability), |run| run.run_until_wait(id, ability, waiting, true));
    }

    /// Runs a waiting body until it waits again or ends.
    fn run_until_wait(&mut self, unit: UnitRef, ability: AbilityId, mut waiting: Box<Waiting>, resuming: bool) {
        let body = &self.catalog.abilities[ability].body;
        let cast = Cast { unit, ability, is_triggered: waiting.is_triggered };
        let Waiting { line, locals, aim, done, ends_tick, length, .. } = &mut *waiting;
        let (start, mut outcome) = (self.scratch.locals.len(), done.then_some(Outcome::Done));
        let frame = Frame { locals: start, ..Frame::of(unit) };
        self.scratch.locals.append(locals);
        let mut next =
            if resuming { self.after_a_tick(body, *line, &Frame { aim: Some(aim), outcome, ..frame }) } else { 0 };
        let suspends = loop {
            let Some(index) = self.run_to_wait(cast, aim, (start, &mut outcome), next) else { break false };
            let frame = Frame { aim: Some(aim), outcome, ..frame };
            let interrupted = self.state.unit(unit).running.as_ref().is_none_or(|running| running.interrupted);
            if let Some((wait, span)) = wait_at(body, index) {
                if interrupted {
                    break false;
                }
                let ticks =
                    wait.duration.as_ref().map(|duration| whole_ticks(self.number(duration, &frame, Some(span))));
                if ticks != Some(0) && self.read(Some(span), |eval| eval.allows(wait.condition.as_ref(), &frame)) {
                    (*line, *ends_tick, *length) = (index, ticks.map(|ticks| self.state.now + ticks), ticks);
                    self.state.note_change(unit, Aspect::Cast);
                    break !self.scratch.is_cut();
                }
                next = wait.exit;
            } else if ends_tick.is_some_and(|ends| ends <= self.state.now) {
                next = index + 1;
            } else {
                break !interrupted && !self.scratch.is_cut();
            }
        };
        *done = outcome == Some(Outcome::Done);
        locals.extend(self.scratch.locals.drain(start..));
        if suspends {
            self.state.suspend(self.catalog, unit, waiting);
        } else {
            self.end_waiting_body(unit, ability, waiting);
        }
    }

    /// Where a body goes from its `wait` on a later tick: out of it if its condition is false, or else into its block.
    fn after_a_tick(&mut self, body: &Body, line: usize, frame: &Frame) -> usize {
        match wait_at(body, line) {
            Some((wait, span)) if !self.read(Some(span), |eval| eval.allows(wait.condition.as_ref(), frame)) => {
                wait.exit
            }
            _ => line + 1,
        }
    }

    pub(in crate::world) fn end_waiting_body(&mut self, unit: UnitRef, ability: AbilityId, waiting: Box<Waiting>) {
        let is_interrupted = self.state.running_mut(unit).take().is_some_and(|running| running.interrupted);
        self.state.note_cast(unit, Updated::CastEnded { ability, is_interrupted });
        self.run_bodies(
            &self.catalog.abilities[ability].end,
            Some(ability),
            &Frame { aim: Some(&waiting.aim), ..Frame::of(unit) },
        );
        if self.scratch.spare_waits.len() < MAX_SPARE_WAITS {
            self.scratch.spare_waits.push(waiting);
        }
    }
}

/// How many finished waits are kept, so that the next casts allocate nothing.
const MAX_SPARE_WAITS: usize = 64;

fn wait_at(body: &Body, line: usize) -> Option<(&Wait, &Span)> {
    match &body.lines[line].operation {
        Operation::Wait(wait) => Some((wait, &body.lines[line].span)),
        _ => None,
    }
}
