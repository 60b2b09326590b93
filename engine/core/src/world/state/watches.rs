//! This module records which units read which others, so that a write to one reaches only those that depend on it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::UnitRef;

/// Watches are pairs of a watcher and a subject whose state it read when it last worked something out.
#[derive(Clone, Debug, Default)]
pub struct Watches {
    /// Each holds a subject's slot, and then its watcher's.
    by_subject: BTreeSet<(u32, u32)>,
    by_watcher: BTreeSet<(u32, u32)>,
}

impl Watches {
    pub fn add(&mut self, watcher: UnitRef, subject: UnitRef) {
        if watcher != subject && self.by_watcher.insert((watcher.slot, subject.slot)) {
            self.by_subject.insert((subject.slot, watcher.slot));
        }
    }

    /// Drops all that a unit watches, since it is about to read afresh or has despawned.
    #[inline]
    pub fn clear(&mut self, watcher: u32) {
        while let Some(&(_, subject)) = self.by_watcher.range(starting_with(watcher)).next() {
            self.by_watcher.remove(&(watcher, subject));
            self.by_subject.remove(&(subject, watcher));
        }
    }

    /// Gives the slot of one of a subject's watchers, and drops all that that unit watches.
    #[inline]
    pub fn take_watcher(&mut self, subject: UnitRef) -> Option<u32> {
        let &(_, watcher) = self.by_subject.range(starting_with(subject.slot)).next()?;
        self.clear(watcher);
        Some(watcher)
    }
}

fn starting_with(slot: u32) -> RangeInclusive<(u32, u32)> {
    (slot, 0)..=(slot, u32::MAX)
}
