//! Pools, and the list of the units whose pools must settle.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::watches::Watches;
use super::{Aspect, State, UnitRef};
use crate::catalog::{Catalog, PoolId};
use crate::number::Number;

/// What one pool of one unit holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct PoolLevel {
    pub value: Number,
    /// The maximum when the pool last settled.
    pub max: Number,
}

impl PoolLevel {
    /// Says whether it is as a pool that was never opened.
    pub fn is_closed(self) -> bool {
        self.value == Number::ZERO && self.max == Number::ZERO
    }

    /// Gives how far a change would move the value.
    #[inline(always)]
    pub fn reach(self, min: Number, by: Number) -> Number {
        self.value.moved_within(min, self.max, by).0
    }
}

/// Whether a unit's pools may be out of line with their maxima.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settling {
    /// A maximum may have moved since the pools last settled.
    needed: bool,
    /// A maximum reads other units, so it can move with no write to this one.
    watched: bool,
    /// The unit is in the world's list of those to settle.
    queued: bool,
}

impl Settling {
    #[inline(always)]
    pub fn may_be_due(self) -> bool {
        self.needed | self.watched
    }

    pub(super) fn is_pending(self) -> bool {
        self.needed | self.queued
    }
}

/// These are the units whose pools must settle, and what decides which those are. The lists may hold units that have
/// since despawned.
#[derive(Clone, Debug, Default)]
pub struct Unsettled {
    next_round: Vec<UnitRef>,
    this_round: BinaryHeap<Reverse<UnitRef>>,
    /// This says whether any maximum may have moved since the round began.
    maxima_have_moved: bool,
    /// Every watched unit belongs to a round that follows such a move, though only those that it reaches are listed.
    /// In such a round, this holds the number of the unit whose turn it is.
    turn_among_watched: Option<u32>,
    /// These are the other units that each unit's maxima were worked out from.
    pub(super) watches: Watches,
}

impl State {
    /// Moves a pool within its bounds. Returns how far it moved, and its new value.
    #[inline(always)]
    pub(in crate::world) fn move_pool(
        &mut self,
        catalog: &Catalog,
        unit: UnitRef,
        pool: PoolId,
        by: Number,
    ) -> (Number, Number) {
        let (plan, level) = (&catalog.plans.pool_plans[pool], self.pools.get_mut(unit, pool));
        let (delta, value) = level.value.moved_within(plan.min, level.max, by);
        level.value = value;
        if plan.feeds.any() || !plan.readers.is_empty() {
            self.invalidate_pool_readers(catalog, unit, pool);
        }
        (delta, value)
    }

    /// Gives a pool its opening balance. Returns whether that changed its value.
    pub(in crate::world) fn open_pool(
        &mut self,
        catalog: &Catalog,
        unit: UnitRef,
        pool: PoolId,
        level: PoolLevel,
    ) -> bool {
        debug_assert!((catalog.pools[pool].min..=level.max).contains(&level.value));
        let has_moved = std::mem::replace(self.pools.get_mut(unit, pool), level).value != level.value;
        if has_moved {
            self.invalidate_pool_readers(catalog, unit, pool);
        }
        has_moved
    }

    /// Records the maximum that a pool is settling to. No expression reads it, so nothing goes stale.
    pub(in crate::world) fn set_pool_maximum(&mut self, unit: UnitRef, pool: PoolId, max: Number) {
        if std::mem::replace(&mut self.pools.get_mut(unit, pool).max, max) != max {
            self.note_change(unit, Aspect::Pool(pool));
        }
    }

    #[inline(never)]
    fn invalidate_pool_readers(&mut self, catalog: &Catalog, unit: UnitRef, pool: PoolId) {
        let plan = &catalog.plans.pool_plans[pool];
        self.invalidate_stats(catalog, unit, &plan.readers);
        self.invalidate_fed(unit, plan.feeds);
    }

    /// Notes that the maxima of a unit may have moved, and those of every unit that read it.
    #[inline(never)]
    pub(super) fn invalidate_maxima(&mut self, unit: UnitRef) {
        self.unsettled.maxima_have_moved = true;
        self.queue_settling(unit);
        while let Some(watcher) = self.unsettled.watches.take_watcher(unit) {
            self.units[watcher as usize].id.into_iter().for_each(|watcher| self.queue_settling(watcher));
        }
    }

    /// Has the unit's pools settle as the cause ends.
    pub(in crate::world) fn queue_settling(&mut self, unit: UnitRef) {
        let (settling, unsettled) = (&mut self.units[unit.index()].settling, &mut self.unsettled);
        settling.needed = true;
        if std::mem::replace(&mut settling.queued, true) {
            return;
        }
        if settling.watched {
            unsettled.watches.clear(unit.slot);
        }
        if settling.watched && unsettled.turn_among_watched.is_some_and(|turn| turn < unit.number.0.get()) {
            unsettled.this_round.push(Reverse(unit));
        } else {
            unsettled.next_round.push(unit);
        }
    }

    /// Has the unit's pools settle whenever a write to one of some others may have moved a maximum.
    pub(in crate::world) fn watch_maxima(&mut self, unit: UnitRef, read: &[UnitRef]) {
        self.unit_mut(unit).settling.watched = true;
        read.iter().for_each(|&subject| self.unsettled.watches.add(unit, subject));
    }

    #[inline(always)]
    pub(in crate::world) fn has_unsettled(&self) -> bool {
        !self.unsettled.next_round.is_empty()
    }

    /// Says whether a maximum may have moved since the last round began.
    pub(in crate::world) fn maxima_have_moved(&self) -> bool {
        self.unsettled.maxima_have_moved
    }

    /// Takes back what setting up the newest unit said of maxima, since nothing could depend on it yet.
    pub(in crate::world) fn finish_new_unit(&mut self, maxima_had_moved: bool) {
        self.unsettled.maxima_have_moved = maxima_had_moved;
    }

    pub(in crate::world) fn begin_settling_round(&mut self) {
        let unsettled = &mut self.unsettled;
        unsettled.turn_among_watched = std::mem::take(&mut unsettled.maxima_have_moved).then_some(0);
        unsettled.this_round.extend(unsettled.next_round.drain(..).map(Reverse));
    }

    /// Begins the settling of the oldest unit left in the round. A maximum that moves from here on queues it again.
    pub(in crate::world) fn begin_settling(&mut self) -> Option<UnitRef> {
        let unit = self.unsettled.this_round.pop().map(|Reverse(unit)| unit);
        self.unsettled.turn_among_watched = self.unsettled.turn_among_watched.and(unit).map(|unit| unit.number.0.get());
        self.unit_mut(unit?).settling.queued = false;
        unit
    }

    pub(in crate::world) fn end_settling(&mut self, unit: UnitRef) {
        let settling = &mut self.unit_mut(unit).settling;
        settling.needed = settling.queued;
    }
}
