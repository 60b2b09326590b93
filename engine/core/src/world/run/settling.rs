//! Brings pools into line with maxima that have moved.

use super::Run;
use crate::catalog::{NumberExpr, PoolId};
use crate::journal::Fault;
use crate::number::Number;
use crate::world::Eval;
use crate::world::event::Sender;
use crate::world::limits::MAX_SETTLING_ROUNDS;
use crate::world::state::UnitRef;

/// Maxima that read each other's pools may never come to rest. Once the cause is cut short, they get this many rounds;
/// and then as many again without `keeps ratio`, in which pools can only fall.
const ROUNDS_AFTER_CUT: u32 = 64;

impl Run<'_> {
    /// Settles a pool that is about to change.
    #[inline(always)]
    pub(super) fn settle_if_needed(&mut self, unit: UnitRef, pool: PoolId) {
        if self.state.unit(unit).settling.may_be_due() {
            self.settle_until_still(unit, pool);
        }
    }

    /// Settles one pool for as long as that moves it, since the rules that hear a move may move its maximum again.
    #[inline(never)]
    fn settle_until_still(&mut self, unit: UnitRef, pool: PoolId) {
        for _ in 0..MAX_SETTLING_ROUNDS {
            // No rule runs after a cut, so a settling that begins then is the last.
            let is_last = self.scratch.is_cut();
            if !self.settle(unit, pool) || is_last {
                return;
            }
        }
        self.scratch.cut_short(Fault::TooMuchWork);
        self.settle(unit, pool);
    }

    /// Ends a cause. Settling raises events, whose rules may move maxima again, so it goes in rounds.
    #[inline(never)]
    pub(super) fn settle_all(&mut self) {
        let (mut rounds, mut rounds_after_cut) = (0, 0);
        while self.state.has_unsettled() || self.state.maxima_have_moved() {
            self.state.begin_settling_round();
            rounds += 1;
            if rounds > MAX_SETTLING_ROUNDS {
                self.scratch.cut_short(Fault::TooMuchWork);
            }
            rounds_after_cut += u32::from(self.scratch.is_cut());
            while let Some(unit) = self.state.begin_settling() {
                self.scratch.count_effort(16);
                if rounds_after_cut <= ROUNDS_AFTER_CUT {
                    self.catalog.pools.ids().for_each(|pool| _ = self.settle(unit, pool));
                } else if rounds_after_cut <= 2 * ROUNDS_AFTER_CUT {
                    self.catalog.pools.ids().for_each(|pool| self.settle_without_ratio(unit, pool));
                }
                self.state.end_settling(unit);
            }
        }
    }

    /// Brings a pool into line with its maximum, once. Returns whether that moved it.
    #[inline(never)]
    fn settle(&mut self, unit: UnitRef, pool: PoolId) -> bool {
        if !self.state.exists(unit) {
            return false;
        }
        let settled = self.watching(unit, pool, |eval| eval.settled(unit, pool));
        self.state.set_pool_maximum(unit, pool, settled.max);
        let by = settled.value.saturating_sub(self.state.pools.get(unit, pool).value);
        self.change(unit, pool, by, Sender::default());
        by != Number::ZERO
    }

    #[cold]
    fn settle_without_ratio(&mut self, unit: UnitRef, pool: PoolId) {
        if self.state.exists(unit) {
            // A pool is scaled only when its maximum differs from the one that it last settled to.
            let max = self.eval().maximum(unit, pool);
            self.state.set_pool_maximum(unit, pool, max);
            self.settle(unit, pool);
        }
    }

    /// Reads a pool's maximum. If that does not end up in the cache, it may depend on other units, so those are watched.
    pub(super) fn watching<T>(&mut self, unit: UnitRef, pool: PoolId, read: impl FnOnce(&mut Eval) -> T) -> T {
        let result = self.eval().noting_units(read);
        if let NumberExpr::Stat(_, stat) = self.catalog.pools[pool].max
            && self.state.cached_stat(unit, stat).is_none()
        {
            self.state.watch_maxima(unit, &self.scratch.units_read);
            self.scratch.count_effort(8 * self.scratch.units_read.len());
        }
        result
    }
}
