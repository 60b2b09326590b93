//! Remembered stat values, and what makes them stale.
//!
//! Only a value that came from its own unit's state, with no fault, is kept. So a write to one unit never has to reach
//! another's row.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Rows, State, UnitRef};
use crate::catalog::{Catalog, Id, StatId};
use crate::number::Number;

/// No [`Number`] has this value.
const STALE: i64 = i64::MIN;

/// Atomic so that a read through `&World` can fill it. Racing readers write the same value.
#[derive(Debug)]
pub struct CachedStat(AtomicI64);

impl CachedStat {
    #[inline]
    pub fn get(&self) -> Option<Number> {
        let value = self.0.load(Relaxed);
        (value != STALE).then(|| Number::from_millionths(value))
    }

    #[inline]
    pub fn set(&self, value: Number) {
        self.0.store(value.millionths(), Relaxed);
    }
}

impl Default for CachedStat {
    fn default() -> Self {
        Self(AtomicI64::new(STALE))
    }
}

impl Clone for CachedStat {
    fn clone(&self) -> Self {
        Self(AtomicI64::new(self.0.load(Relaxed)))
    }
}

impl Rows<StatId, CachedStat> {
    #[inline(always)]
    pub fn forget(&self, catalog: &Catalog, unit: UnitRef, stats: &[StatId]) {
        if !stats.is_empty() {
            forget(catalog, self.row(unit), stats);
        }
    }
}

impl State {
    /// Makes these stats stale, and all that read them.
    #[inline(always)]
    pub fn forget_stats(&mut self, catalog: &Catalog, unit: UnitRef, stats: &[StatId]) {
        self.stats.forget(catalog, unit, stats);
    }

    /// To be called when a unit's tags or links have changed, or it has died, revived or despawned.
    #[inline]
    pub fn state_changed(&mut self, catalog: &Catalog, unit: UnitRef) {
        self.forget_stats(catalog, unit, &catalog.plans.state_readers);
        if catalog.plans.bounds_read_state {
            self.bounds_changed(unit);
        }
    }

    /// To be called after a write that a maximum or a radius may read.
    pub fn bounds_changed(&mut self, unit: UnitRef) {
        self.queue_settling(unit);
        self.watched_are_stale = true;
        self.widest_radius = None;
    }

    pub fn queue_settling(&mut self, unit: UnitRef) {
        let settling = &mut self.unit_mut(unit).settling;
        settling.needed = true;
        if !std::mem::replace(&mut settling.queued, true) {
            self.unsettled.push(unit);
        }
    }
}

/// A stat that is already stale has no fresh reader, so the walk stops there. That also bounds its depth, since only
/// stats within the nesting limit are kept.
fn forget<'a>(catalog: &'a Catalog, row: &[CachedStat], mut stats: &'a [StatId]) {
    while let [stat, rest @ ..] = stats {
        let was_fresh = row[stat.index()].get().is_some();
        row[stat.index()].0.store(STALE, Relaxed);
        let readers = if was_fresh { &catalog.plans.stat_plans[*stat].readers[..] } else { &[] };
        if !rest.is_empty() && !readers.is_empty() {
            forget(catalog, row, readers);
        }
        stats = if rest.is_empty() { readers } else { rest };
    }
}
