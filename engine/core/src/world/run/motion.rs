//! Motions, chases, and the bodies that they meet.

use smallvec::SmallVec;

use super::Run;
use crate::catalog::{EventKind, Refusal};
use crate::journal::{Cause, Outcome, Record};
use crate::number::{Facing, Number, Point, Share};
use crate::world::cost::STEP_COST;
use crate::world::event::{Event, Origin};
use crate::world::state::{Area, Aspect, Contact, Motion, UnitRef, whole_ticks};

/// A search for the bodies that a step may meet looks this much further. It covers the slack with which bodies touch, and
/// the rounding of the point where they do.
const MARGIN: Number = Number::from_millionths(1000);

impl Run<'_> {
    pub fn place(&mut self, unit: UnitRef, at: Point, origin: Origin) -> Outcome {
        self.state.end_motion(unit);
        if self.state.unit(unit).position != at {
            self.state.note_change(unit, Aspect::Jump);
        }
        self.relocate(unit, at);
        self.note(origin, || Record::Placed { unit: unit.number, at });
        Outcome::Done
    }

    pub fn start_motion(
        &mut self,
        id: UnitRef,
        to: Point,
        duration: Number,
        height: Number,
        origin: Origin,
    ) -> Outcome {
        self.state.end_motion(id);
        let (steps, since_tick) = (whole_ticks(duration).max(1), self.state.now);
        let from = self.state.unit(id).position;
        self.state.set_motion(id, Motion { from, to, height, steps_made: 0, steps, since_tick });
        self.note(origin, || Record::MotionStarted { unit: id.number, to, ticks: steps });
        Outcome::Done
    }

    pub fn halt(&mut self, id: UnitRef, origin: Origin) -> Outcome {
        let unit = self.state.unit(id);
        if unit.motion.is_none() && !unit.chasing {
            return Outcome::Already;
        }
        self.state.halt(id);
        self.note(origin, || Record::Halted(id.number));
        Outcome::Done
    }

    /// Turns a unit. The outcome is `already` if there is no way to turn it, as toward where it stands.
    pub fn turn(&mut self, unit: UnitRef, facing: Option<Facing>, origin: Origin) -> Outcome {
        let Some(facing) = facing else { return Outcome::Already };
        self.state.set_facing(unit, facing);
        self.note(origin, || Record::Turned { unit: unit.number, degrees: facing.degrees() });
        Outcome::Done
    }

    pub(super) fn chase(&mut self, unit: UnitRef, toward: Point, speed: Number, origin: Origin) -> Outcome {
        if self.state.unit(unit).dead {
            return Outcome::Refused(Refusal::Dead);
        }
        let (from, rate) = (self.state.unit(unit).position, self.catalog.rate);
        let length = speed.over(Number::whole(rate.into())).unwrap_or_default();
        let arrives = from.is_within(length, toward);
        let to = if arrives { toward } else { from.toward(toward, length).0 };
        if let Some(facing) = Facing::toward(from, toward) {
            self.state.set_facing(unit, facing);
        }
        self.state.set_chasing(unit, true);
        self.step(unit, to, origin, || if arrives { from.speed_to(to, 1, rate) } else { speed.abs() });
        self.state.set_chasing(unit, false);
        Outcome::Done
    }

    pub(super) fn run_motions(&mut self) {
        self.state.tidy_movers();
        for index in 0..self.state.movers.len() {
            let id = self.state.movers[index];
            let unit = self.state.unit(id);
            let is_due = unit.motion.as_ref().is_some_and(|motion| motion.since_tick < self.state.now);
            if is_due && unit.pauses == 0 && self.state.exists(id) && !self.scratch.is_over_budget() {
                let archetype = &self.catalog.archetypes[unit.archetype];
                self.cause(None, Cause::Motion(id.number), |run| {
                    run.journal.fault_span = Some(archetype.name.span);
                    run.step_motion(id);
                });
            }
        }
    }

    fn step_motion(&mut self, id: UnitRef) {
        let Some(Motion { from, to, height, steps_made, steps, .. }) = self.state.count_step(id) else { return };
        let (here, rate) = (self.state.unit(id).position, self.catalog.rate);
        let next = from.along(to, height, steps_made, steps);
        // Along a line, the speed comes from the whole motion, so that the rounding of each step does not show.
        let speed =
            || if height == Number::ZERO { from.speed_to(to, steps, rate) } else { here.speed_to(next, 1, rate) };
        if self.step(id, next, None, speed) && steps_made == steps {
            self.state.finish_motion(id);
        }
    }

    /// Sweeps a unit to a point, meeting the bodies on the way. Returns false if the rest of the step was dropped.
    fn step(&mut self, unit: UnitRef, to: Point, origin: Origin, speed: impl Fn() -> Number) -> bool {
        self.scratch.count_cost(STEP_COST);
        let (from, motions_ended) = (self.state.unit(unit).position, self.state.unit(unit).motions_ended);
        for (_, other, share) in self.bodies_on_the_way(unit, to) {
            let at = from.part_way(to, share);
            // An earlier collision's rules may have killed or moved it.
            if self.unless_dead(other).is_err() || !self.would_touch(unit, at, other) {
                continue;
            }
            self.relocate(unit, at);
            self.state.meet(unit, other);
            let halts = self.state.unit(unit).halts;
            let event =
                Event::new(EventKind::Collide, None, Some(unit), self.sender(Some(other), &[], origin), speed());
            self.journalled(&event, |run| run.after(&event));
            if self.state.unit(unit).halts != halts {
                self.state.forget_meeting(unit, other);
            }
            if self.state.unit(unit).motions_ended != motions_ended {
                return false;
            }
        }
        self.relocate(unit, to);
        true
    }

    /// The living bodies that a step would meet, nearest first and then oldest first.
    fn bodies_on_the_way(&mut self, unit: UnitRef, to: Point) -> SmallVec<[(i128, UnitRef, Share); 2]> {
        let mut met = SmallVec::new();
        let Some(radius) = self.eval().radius(unit).filter(|_| !self.state.unit(unit).dead) else { return met };
        self.end_broken_contacts(unit);
        let mut eval = self.eval();
        let (state, mover) = (eval.state, eval.state.unit(unit));
        let (from, range) = (mover.position, radius.saturating_add(MARGIN));
        let way = Area::at(from).joined(Area::at(to));
        let mut sweeps = 0;
        let looked_at = state.search(
            |node| {
                node.has_living
                    & (node.reach.body >= Number::ZERO)
                    & node.is_near(way, node.reach.body.saturating_add(range))
            },
            #[inline(always)]
            |id, other| {
                if id != unit
                    && !other.dead
                    && let Some(other_radius) = eval.radius(id)
                    && from.box_reaches(to, other_radius.saturating_add(range), other.position)
                    && !mover.has_met(id)
                {
                    sweeps += 1;
                    met.extend(
                        from.sweep(to, other.position, radius.saturating_add(other_radius))
                            .map(|share| (share.rank(), id, share)),
                    );
                }
            },
        );
        self.scratch.count_effort(2 * looked_at + 8 * sweeps + 16 * met.len());
        met.sort_unstable_by_key(|&(rank, id, _)| (rank, id));
        met
    }

    fn would_touch(&mut self, unit: UnitRef, at: Point, other: UnitRef) -> bool {
        let radii = self.eval().radius(unit).zip(self.eval().radius(other));
        radii.is_some_and(|(own, others)| at.touches(own.saturating_add(others), self.state.unit(other).position))
    }

    #[inline]
    fn relocate(&mut self, unit: UnitRef, to: Point) {
        self.state.set_position(unit, to);
        self.end_broken_contacts(unit);
    }

    #[inline]
    fn end_broken_contacts(&mut self, unit: UnitRef) {
        self.scratch.count_effort(4 * self.state.unit(unit).contacts.len());
        for index in (0..self.state.unit(unit).contacts.len()).rev() {
            let Contact { other, .. } = self.state.unit(unit).contacts[index];
            if !self.state.exists(other) || !self.would_touch(unit, self.state.unit(unit).position, other) {
                self.state.end_contact(unit, index);
            }
        }
    }
}
