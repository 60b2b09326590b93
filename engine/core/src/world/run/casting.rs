//! Running an ability's body, once it has been paid for or triggered, and its landing.

use super::{Run, abilities::retarget};
use crate::catalog::{AbilityId, EventKind, Operation, Refusal};
use crate::journal::{Mark, Outcome, Record, Updated};
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin};
use crate::world::state::{Aim, Running, UnitRef, Value};

/// One use of an ability.
#[derive(Clone, Copy)]
pub struct Cast {
    pub unit: UnitRef,
    pub ability: AbilityId,
    pub is_triggered: bool,
}

impl Run<'_> {
    /// Runs an ability's body with no test but whether the unit can, and nothing paid.
    pub fn trigger(&mut self, unit: UnitRef, ability: AbilityId, aim: Aim, origin: Origin) -> Outcome {
        let cast = Cast { unit, ability, is_triggered: true };
        let outcome = match self.state.unit(unit) {
            actor if actor.dead => Outcome::Refused(Refusal::Dead),
            actor if actor.running.is_some() && self.waits(cast) => Outcome::Refused(Refusal::Busy),
            _ => Outcome::Done,
        };
        let target = aim.units.first().map(|target| target.number);
        let mark = self.journal.open(origin, || Record::Triggered { unit: unit.number, ability, target, outcome });
        if outcome == Outcome::Done {
            self.become_busy(cast);
            self.cast(cast, aim, origin);
        }
        self.journal.close(mark);
        outcome
    }

    /// Makes the unit busy, if the cast has a `wait`.
    #[inline]
    pub(super) fn become_busy(&mut self, cast: Cast) {
        if self.waits(cast) {
            let age = self.state.take_age();
            *self.state.running_mut(cast.unit) =
                Some(Running { ability: cast.ability, age, interrupted: false, waiting: None });
            self.state
                .note_cast(cast.unit, Updated::CastStarted { ability: cast.ability, is_triggered: cast.is_triggered });
        }
    }

    /// Runs a body up to its first `wait`, or else through its `end`. One with no `land` line lands first.
    #[inline]
    pub(super) fn cast(&mut self, cast: Cast, mut aim: Aim, origin: Origin) {
        let (ability, plan) = (&self.catalog.abilities[cast.ability], self.catalog.plans.ability_plans[cast.ability]);
        let goes_on = plan.first_land.is_some() || self.land(cast, &mut aim, origin);
        if self.waits(cast) {
            return self.begin_waiting_body(cast, aim, goes_on);
        }
        if goes_on {
            let locals = self.scratch.locals.len();
            self.scratch.locals.extend((0..ability.body.locals.len()).map(|_| Value::UNSET));
            self.run_to_wait(cast, &mut aim, (locals, &mut None), 0);
            self.scratch.locals.truncate(locals);
        }
        self.run_bodies(&ability.end, Some(cast.ability), &Frame { aim: Some(&aim), ..Frame::of(cast.unit) });
    }

    /// Runs a body from a line on, given where its locals start and its latest outcome. If it comes to a `wait`, or to the
    /// end of one's block, it returns that line's index.
    #[inline]
    pub(super) fn run_to_wait(
        &mut self,
        cast: Cast,
        aim: &mut Aim,
        (locals, outcome): (usize, &mut Option<Outcome>),
        mut line: usize,
    ) -> Option<usize> {
        let (body, plan) = (&self.catalog.abilities[cast.ability].body, self.catalog.plans.ability_plans[cast.ability]);
        loop {
            let mut frame = Frame { aim: Some(aim), locals, outcome: *outcome, ..Frame::of(cast.unit) };
            let yielded = self.run_from_line(body, (Some(cast.ability), None), line, &mut frame);
            *outcome = frame.outcome;
            let index = yielded?;
            line = match &body.lines[index].operation {
                Operation::Land => {
                    let running = self.inner_body(Some(cast.ability), None);
                    self.inside(&running).land(cast, aim, Some(&body.lines[index].span)).then_some(())?;
                    *outcome = Some(Outcome::Done);
                    index + 1
                }
                Operation::Wait(wait) if cast.is_triggered && Some(index) < plan.first_land => wait.exit,
                _ => return Some(index),
            };
        }
    }

    #[inline(always)]
    fn waits(&self, cast: Cast) -> bool {
        let plan = &self.catalog.plans.ability_plans[cast.ability];
        if cast.is_triggered { plan.waits_if_triggered } else { plan.waits }
    }

    /// Raises `Land`, and says whether the body goes on.
    #[inline(always)]
    fn land(&mut self, cast: Cast, aim: &mut Aim, origin: Origin) -> bool {
        !self.catalog.plans.hears_land || self.raise_land(cast, aim, origin)
    }

    #[inline(never)]
    fn raise_land(&mut self, cast: Cast, aim: &mut Aim, origin: Origin) -> bool {
        let (point, target) = (aim.point, self.state.live(aim.units.first().copied()));
        let event = Event::of_ability(EventKind::Land, self.catalog, cast, (target, point.as_ref()), origin);
        let mark = if self.journal.shows_causes() { self.journal.open_event(origin) } else { Mark::UNRECORDED };
        let attempt = self.before(&event, event.listeners(self.state)).and_then(|()| self.after(&event));
        self.close_event(mark, &event, attempt);
        self.journal.forget_unless_a_rule_ran(mark);
        if event.target.get() != target {
            retarget(&self.catalog.abilities[cast.ability], aim, event.target.get());
        }
        attempt.is_ok()
    }
}
