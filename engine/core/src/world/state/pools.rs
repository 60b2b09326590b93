//! Pools, and the list of the units whose pools must settle.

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
        if plan.feeds_bound || !plan.readers.is_empty() {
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
        if plan.feeds_bound {
            self.invalidate_bounds(unit);
        }
    }

    /// Has the unit's pools settle as the cause ends.
    pub(in crate::world) fn queue_settling(&mut self, unit: UnitRef) {
        let settling = &mut self.unit_mut(unit).settling;
        settling.needed = true;
        if !std::mem::replace(&mut settling.queued, true) {
            self.unsettled.push(unit);
        }
    }

    /// Has the unit's pools settle whenever any unit's maximum may have moved.
    pub(in crate::world) fn watch_maxima(&mut self, unit: UnitRef) {
        if !std::mem::replace(&mut self.unit_mut(unit).settling.watched, true) {
            self.watched.push(unit);
        }
    }

    #[inline(always)]
    pub(in crate::world) fn has_unsettled(&self) -> bool {
        !self.unsettled.is_empty()
    }

    /// Whether the maxima that read other units must settle again. That can be so with no unit queued, if a maximum moved on
    /// one that was yet to have its turn in the last round.
    pub(in crate::world) fn has_stale_watchers(&self) -> bool {
        self.watched_are_stale
    }

    /// Moves the units that must settle onto the end of a list, oldest first.
    pub(in crate::world) fn take_unsettled(&mut self, list: &mut Vec<UnitRef>) {
        if std::mem::take(&mut self.watched_are_stale) {
            let mut watched = std::mem::take(&mut self.watched);
            watched.retain(|&unit| self.exists(unit));
            watched.iter().for_each(|&unit| self.queue_settling(unit));
            self.watched = watched;
        }
        self.unsettled.sort_unstable();
        list.append(&mut self.unsettled);
    }

    /// Begins a unit's settling. A maximum that moves from here on queues it again.
    pub(in crate::world) fn begin_settling(&mut self, unit: UnitRef) {
        self.unit_mut(unit).settling.queued = false;
    }

    pub(in crate::world) fn end_settling(&mut self, unit: UnitRef) {
        let settling = &mut self.unit_mut(unit).settling;
        settling.needed = settling.queued;
    }
}
