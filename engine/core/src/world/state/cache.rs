//! Remembered stat values, and what makes them stale.
//!
//! Only a value that came from its own unit's state, with no fault, is kept. So a write to one unit never has to reach
//! another's row.

use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;

use super::{State, UnitRef};
use crate::catalog::{Catalog, Feeds, Id, StatId};
use crate::number::Number;

/// The mark of a stat that is not cached. No [`Number`] has this value.
const STALE: i64 = i64::MIN;

/// One stat of one unit, if it is known. It is atomic so that a read through `&World` can fill it; racing readers write
/// the same value.
#[derive(Debug)]
pub(super) struct CachedStat(AtomicI64);

impl CachedStat {
    #[inline]
    fn get(&self) -> Option<Number> {
        let value = self.0.load(Relaxed);
        (value != STALE).then(|| Number::from_millionths(value))
    }
}

impl Default for CachedStat {
    fn default() -> Self {
        Self(AtomicI64::new(STALE))
    }
}

/// A copy is always stale. Another thread may be filling the cache while it is copied, and a copy that held a stat but
/// not that stat's input would never learn that the input had changed.
impl Clone for CachedStat {
    #[inline]
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl State {
    #[inline(always)]
    pub fn cached_stat(&self, unit: UnitRef, stat: StatId) -> Option<Number> {
        self.stats.get(unit, stat).get()
    }

    /// Keeps a value that came from the unit's own state alone.
    #[inline(always)]
    pub(in crate::world) fn cache_stat(&self, unit: UnitRef, stat: StatId, value: Number) {
        self.stats.get(unit, stat).0.store(value.millionths(), Relaxed);
    }

    /// Makes these stats stale, and all that read them.
    #[inline(always)]
    pub(super) fn invalidate_stats(&mut self, catalog: &Catalog, unit: UnitRef, stats: &[StatId]) {
        if !stats.is_empty() {
            invalidate(catalog, self.stats.row(unit), stats);
        }
    }

    /// Invalidates what reads a unit's tags, its links, or whether it is dead or gone.
    #[inline]
    pub(super) fn invalidate_state_readers(&mut self, catalog: &Catalog, unit: UnitRef) {
        self.invalidate_stats(catalog, unit, &catalog.plans.state_readers);
        self.invalidate_fed(unit, catalog.plans.state_feeds);
    }

    /// Notes that the maxima or the reaches that read something of a unit may have moved.
    #[inline(always)]
    pub(super) fn invalidate_fed(&mut self, unit: UnitRef, feeds: Feeds) {
        if feeds.bound {
            self.invalidate_maxima(unit);
        }
        if feeds.reach {
            self.invalidate_reach(unit);
        }
    }
}

/// Walks from these stats to their readers. A stat that is already stale has no fresh reader, so the walk stops there.
/// That also bounds its depth, since only stats within the nesting limit are kept.
fn invalidate<'a>(catalog: &'a Catalog, row: &[CachedStat], mut stats: &'a [StatId]) {
    while let [stat, rest @ ..] = stats {
        let was_fresh = row[stat.index()].get().is_some();
        row[stat.index()].0.store(STALE, Relaxed);
        let readers = if was_fresh { &catalog.plans.stat_plans[*stat].readers[..] } else { &[] };
        if !rest.is_empty() && !readers.is_empty() {
            invalidate(catalog, row, readers);
        }
        stats = if rest.is_empty() { readers } else { rest };
    }
}
