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

impl Unit {
    /// Says whether it has met a body that it still touches.
    #[inline]
    pub fn has_met(&self, other: UnitRef) -> bool {
        self.find_contact(other).is_ok_and(|index| self.contacts[index].met)
    }

    #[inline]
    fn find_contact(&self, other: UnitRef) -> Result<usize, usize> {
        self.contacts.binary_search_by_key(&other, |contact| contact.other)
    }
}

impl State {
    #[inline]
    pub(in crate::world) fn set_position(&mut self, id: UnitRef, to: Point) {
        let from = std::mem::replace(&mut self.unit_mut(id).position, to);
        if from != to {
            self.note_change(id, Aspect::Step);
            self.index_move(id, from);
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
        let own = self.unit_mut(unit);
        match own.find_contact(other) {
            Ok(index) => own.contacts[index].met = true,
            Err(index) => {
                own.contacts.insert(index, Contact { other, met: true });
                let others = self.unit_mut(other);
                let (Ok(index) | Err(index)) = others.find_contact(unit);
                others.contacts.insert(index, Contact { other: unit, met: false });
            }
        }
    }

    /// Lets a unit meet again a body that it still touches.
    pub(in crate::world) fn forget_meeting(&mut self, unit: UnitRef, other: UnitRef) {
        let unit = self.unit_mut(unit);
        if let Ok(index) = unit.find_contact(other) {
            unit.contacts[index].met = false;
        }
    }

    /// Ends one of a unit's contacts, on both sides.
    pub(in crate::world) fn end_contact(&mut self, unit: UnitRef, index: usize) {
        let Contact { other, .. } = self.unit_mut(unit).contacts.remove(index);
        if self.exists(other)
            && let Ok(index) = self.unit(other).find_contact(unit)
        {
            self.unit_mut(other).contacts.remove(index);
        }
    }
}
