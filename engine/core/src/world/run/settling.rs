//! Brings pools into line with maxima that have moved.

use super::Run;
use crate::catalog::{NumberExpr, PoolId};
use crate::journal::Fault;
use crate::world::event::Sender;
use crate::world::limits::MAX_SETTLING_ROUNDS;
use crate::world::state::UnitRef;

/// Maxima that read each other's pools may never come to rest. Once the cause is cut short, they get this many rounds;
/// and then as many again without `keeps ratio`, in which pools can only fall.
const ROUNDS_AFTER_CUT: u32 = 64;

impl Run<'_> {
    #[inline]
    pub(super) fn settle_if_needed(&mut self, unit: UnitRef, pool: PoolId) {
        if self.state.unit(unit).settling.may_be_due() {
            self.settle(unit, pool);
        }
    }

    /// Ends a cause. Settling raises events, whose rules may move maxima again, so it goes in rounds.
    pub(super) fn settle_all(&mut self) {
        let (mut rounds, mut rounds_after_cut) = (0, 0);
        while !self.state.unsettled.is_empty() || self.state.watched_are_stale {
            if std::mem::take(&mut self.state.watched_are_stale) {
                self.queue_watched();
            }
            let start = self.scratch.units.len();
            self.scratch.units.append(&mut self.state.unsettled);
            self.scratch.units[start..].sort_unstable();
            rounds += 1;
            if rounds > MAX_SETTLING_ROUNDS {
                self.scratch.cut_short(Fault::TooMuchWork);
            }
            rounds_after_cut += u32::from(self.scratch.cut);
            for index in start..self.scratch.units.len() {
                let unit = self.scratch.units[index];
                self.state.unit_mut(unit).settling.queued = false;
                self.scratch.exert(16);
                if rounds_after_cut <= ROUNDS_AFTER_CUT {
                    self.catalog.pools.ids().for_each(|pool| self.settle(unit, pool));
                } else if rounds_after_cut <= 2 * ROUNDS_AFTER_CUT {
                    self.catalog.pools.ids().for_each(|pool| self.settle_without_ratio(unit, pool));
                }
                let settling = &mut self.state.unit_mut(unit).settling;
                settling.needed = settling.queued;
            }
            self.scratch.units.truncate(start);
        }
    }

    fn queue_watched(&mut self) {
        let mut watched = std::mem::take(&mut self.state.watched);
        watched.retain(|&unit| self.state.exists(unit));
        watched.iter().for_each(|&unit| self.state.queue_settling(unit));
        self.state.watched = watched;
    }

    #[inline(never)]
    fn settle(&mut self, unit: UnitRef, pool: PoolId) {
        if !self.state.exists(unit) {
            return;
        }
        let settled = self.eval().settled(unit, pool);
        self.watch_if_uncached(unit, pool);
        let level = self.state.pools.get_mut(unit, pool);
        level.max = settled.max;
        let by = settled.value.saturating_sub(level.value);
        self.change(unit, pool, by, Sender::default());
    }

    #[cold]
    fn settle_without_ratio(&mut self, unit: UnitRef, pool: PoolId) {
        if self.state.exists(unit) {
            // A pool is scaled only when its maximum differs from the one that it last settled to.
            self.state.pools.get_mut(unit, pool).max = self.eval().maximum(unit, pool);
            self.settle(unit, pool);
        }
    }

    /// A maximum that was just read and is not in the cache may depend on other units.
    pub(super) fn watch_if_uncached(&mut self, unit: UnitRef, pool: PoolId) {
        if let NumberExpr::Stat(_, stat) = self.catalog.pools[pool].max
            && self.state.stats.get(unit, stat).get().is_none()
            && !std::mem::replace(&mut self.state.unit_mut(unit).settling.watched, true)
        {
            self.state.watched.push(unit);
        }
    }
}
