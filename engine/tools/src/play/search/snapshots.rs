//! This module keeps a bounded number of worlds. Any other state is reached again by replaying its moves.

use std::collections::BTreeMap;

use crate::play::Runner;

/// Each of the two stores below holds about this much at most.
pub const MAX_BYTES: usize = 16 << 20;
/// The trail has this many places.
const TRAIL_PLACES: usize = 256;

/// A snapshot is a state's runner, with about how many bytes it holds.
pub struct Snapshot {
    pub runner: Box<Runner>,
    pub bytes: usize,
}

/// These are the snapshots of the waiting states whose turns come soonest, by their keys in the queue.
pub struct Soonest<K> {
    snapshots: BTreeMap<K, Snapshot>,
    room: usize,
}

impl<K: Ord> Soonest<K> {
    pub fn new(max_bytes: usize) -> Self {
        Self { snapshots: BTreeMap::new(), room: max_bytes }
    }

    /// Keeps a snapshot if there is room, or if dropping later ones makes room.
    pub fn offer(&mut self, key: K, snapshot: Snapshot) {
        while self.room < snapshot.bytes {
            let Some(last) = self.snapshots.last_entry().filter(|last| *last.key() > key) else { return };
            self.room += last.remove().bytes;
        }
        self.room -= snapshot.bytes;
        self.snapshots.insert(key, snapshot);
    }

    pub fn take(&mut self, key: &K) -> Option<Snapshot> {
        self.snapshots.remove(key).inspect(|snapshot| self.room += snapshot.bytes)
    }
}

/// The trail has the snapshot of the state that was last visited at each depth. States that take their turns together
/// mostly share all but their last few moves, so a replay seldom starts far back.
pub struct Trail {
    /// Each is after the number of its state.
    places: Vec<Option<(u32, Snapshot)>>,
    room: usize,
}

impl Trail {
    pub fn new(max_bytes: usize) -> Self {
        Self { places: std::iter::repeat_with(|| None).take(TRAIL_PLACES).collect(), room: max_bytes }
    }

    pub fn get(&self, state: u32, depth: u32) -> Option<&Runner> {
        let (kept, snapshot) = self.places[depth as usize % TRAIL_PLACES].as_ref()?;
        (*kept == state).then_some(&snapshot.runner)
    }

    pub fn offer(&mut self, state: u32, depth: u32, snapshot: Snapshot) {
        let place = &mut self.places[depth as usize % TRAIL_PLACES];
        self.room += place.take().map_or(0, |(_, old)| old.bytes);
        if let Some(room) = self.room.checked_sub(snapshot.bytes) {
            (self.room, *place) = (room, Some((state, snapshot)));
        }
    }
}
