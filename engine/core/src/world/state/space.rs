//! Where units are, how they move, and which bodies touch.

use super::{Aspect, State, Unit, UnitRef};
use crate::number::{Facing, Number, Point};

/// A `move` that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub from: Point,
    pub to: Point,
    pub height: Number,
    pub steps_made: u64,
    pub steps: u64,
    pub since_tick: u64,
}

/// A body that this one has touched without a break since one met the other. Both units hold the pair.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub other: UnitRef,
    /// Whether this unit met it, and was not halted there.
    pub met: bool,
}

impl State {
    #[inline]
    pub(in crate::world) fn set_position(&mut self, id: UnitRef, to: Point) {
        let from = std::mem::replace(&mut self.unit_mut(id).position, to);
        if from != to {
            self.note_change(id, Aspect::Step);
        }
        if let Some(grid) = &mut self.grid {
            grid.relocate(id.slot, Some(from), Some(to));
        }
    }

    pub(in crate::world) fn set_home(&mut self, id: UnitRef, home: Point) {
        self.unit_mut(id).home = home;
    }

    #[inline]
    pub(in crate::world) fn set_facing(&mut self, id: UnitRef, facing: Facing) {
        if std::mem::replace(&mut self.unit_mut(id).facing, facing) != facing {
            self.note_change(id, Aspect::Step);
        }
    }

    pub(in crate::world) fn set_motion(&mut self, id: UnitRef, motion: Motion) {
        self.note_change(id, Aspect::Motion);
        let unit = self.unit_mut(id);
        unit.motion = Some(Box::new(motion));
        if !std::mem::replace(&mut unit.listed_as_mover, true) {
            self.movers.push(id);
        }
    }

    /// Counts one more step of the unit's motion, and gives the motion.
    pub(in crate::world) fn count_step(&mut self, id: UnitRef) -> Option<Motion> {
        let motion = self.unit_mut(id).motion.as_mut()?;
        motion.steps_made += 1;
        Some(**motion)
    }

    /// Ends the unit's motion or chase, and drops the rest of any step that it is making.
    pub(in crate::world) fn end_motion(&mut self, id: UnitRef) {
        self.finish_motion(id);
        let unit = self.unit_mut(id);
        (unit.chasing, unit.motions_ended) = (false, unit.motions_ended.wrapping_add(1));
    }

    /// Ends a motion that has made its last step.
    pub(in crate::world) fn finish_motion(&mut self, id: UnitRef) {
        if self.unit_mut(id).motion.take().is_some() {
            self.note_change(id, Aspect::Motion);
        }
    }

    /// Ends the unit's motion by a `halt`, after which it can meet the same body again.
    pub(in crate::world) fn halt(&mut self, id: UnitRef) {
        let unit = self.unit_mut(id);
        unit.halts = unit.halts.wrapping_add(1);
        self.end_motion(id);
    }

    pub(in crate::world) fn set_chasing(&mut self, id: UnitRef, chasing: bool) {
        self.unit_mut(id).chasing = chasing;
    }

    /// Leaves only the units in motion among the movers, oldest first.
    pub(in crate::world) fn tidy_movers(&mut self) {
        self.movers.retain(|&id| {
            let unit = &mut self.units[id.index()];
            if unit.id == Some(id) {
                unit.listed_as_mover = unit.motion.is_some();
            }
            unit.id == Some(id) && unit.listed_as_mover
        });
        self.movers.sort();
    }

    /// Records that two bodies touch, and that the first has met the second.
    pub(in crate::world) fn meet(&mut self, unit: UnitRef, other: UnitRef) {
        let contacts = &mut self.unit_mut(unit).contacts;
        if let Some(contact) = contacts.iter_mut().find(|contact| contact.other == other) {
            contact.met = true;
        } else {
            contacts.push(Contact { other, met: true });
            self.unit_mut(other).contacts.push(Contact { other: unit, met: false });
        }
    }

    /// Lets a unit meet again a body that it still touches.
    pub(in crate::world) fn forget_meeting(&mut self, unit: UnitRef, other: UnitRef) {
        let contacts = self.unit_mut(unit).contacts.iter_mut();
        contacts.filter(|contact| contact.other == other).for_each(|contact| contact.met = false);
    }

    /// Ends one of a unit's contacts, on both sides.
    pub(in crate::world) fn end_contact(&mut self, unit: UnitRef, index: usize) {
        let Contact { other, .. } = self.unit_mut(unit).contacts.remove(index);
        if self.exists(other) {
            self.unit_mut(other).contacts.retain(|contact| contact.other != unit);
        }
    }

    /// Whether there are so many units that the grid is quicker than looking at them all.
    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.slots_in_use() > self.max_units_without_grid
    }

    /// Visits, in no set order, every unit within `range` of the line from `a` to `b`, and perhaps others.
    /// Returns whether that was every unit there is.
    #[inline]
    pub fn near(&self, a: Point, b: Point, range: Option<Number>, mut visit: impl FnMut(UnitRef, &Unit)) -> bool {
        let mut visit = |unit: &Unit| {
            if let Some(id) = unit.id {
                visit(id, unit);
            }
        };
        if let Some((grid, range)) = self.grid.as_ref().zip(range)
            && self.is_crowded()
            && grid.search(a, b, range, |slot| visit(&self.units[slot as usize]))
        {
            return false;
        }
        self.units.iter().for_each(visit);
        true
    }
}
