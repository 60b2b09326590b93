//! These functions make worlds, move their time, and roll them back.

use std::sync::Arc;

use ledger_engine::{Snapshot, World};

use crate::catalog::{LedgerCatalog, rules_of};
use crate::handles::Registry;
use crate::names::Rules;
use crate::pointers::Out;
use crate::results::Arena;
use crate::status::{LedgerStatus, Result, call};

/// This is a handle to units, effects and time under one catalog. Calls on one world from several threads take turns.
pub type LedgerWorld = u64;
/// This is a handle to a world's state at one moment, for rollback.
pub type LedgerSnapshot = u64;

pub static WORLDS: Registry<Hosted> = Registry::new(2, "world");
static SNAPSHOTS: Registry<Snapshot> = Registry::new(3, "snapshot");

/// This is a world, with all that is kept for its caller.
pub struct Hosted {
    pub world: World,
    pub rules: Arc<Rules>,
    /// These are the rules that it ran before its reloads, oldest first, for the events that carry their names.
    pub earlier_rules: Vec<Arc<Rules>>,
    /// This counts those of them that only the events of the last drain need.
    pub drained_rules: usize,
    /// This holds the events of the last drain.
    pub events: Arena,
    /// This is about how many events the next drain will have.
    pub event_count: usize,
    /// This is where many values are read to, before they are copied out.
    pub values: Vec<f64>,
}

impl Hosted {
    pub fn new(world: World, rules: Arc<Rules>) -> Self {
        Self {
            world,
            rules,
            earlier_rules: Vec::new(),
            drained_rules: 0,
            events: Arena::default(),
            event_count: 0,
            values: Vec::new(),
        }
    }
}

/// Runs the body of a function on a world.
#[inline]
pub fn with_world(world: LedgerWorld, body: impl FnOnce(&mut World, &Rules) -> Result<()>) -> LedgerStatus {
    call(|| WORLDS.with(world, |hosted| body(&mut hosted.world, &hosted.rules)))
}

/// Runs the body of a function that has one result.
#[inline]
pub fn give<T: Copy>(
    world: LedgerWorld,
    result: Out<T>,
    body: impl FnOnce(&mut World, &Rules) -> Result<T>,
) -> LedgerStatus {
    with_world(world, |world, rules| body(world, rules).map(|value| result.set(value)))
}

/// Runs the body of a function that has no result, and fails only for its handle.
pub fn change(world: LedgerWorld, body: impl FnOnce(&mut World)) -> LedgerStatus {
    with_world(world, |world, _| {
        body(world);
        Ok(())
    })
}

/// Makes an empty world at tick 0, recording events.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_new(catalog: LedgerCatalog, seed: u64, world: Out<LedgerWorld>) -> LedgerStatus {
    call(|| {
        rules_of(catalog)
            .map(|rules| world.set_handle(|| WORLDS.add(Hosted::new(World::new(&rules.catalog, seed), rules))))
    })
}

/// Frees a world.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_free(world: LedgerWorld) -> LedgerStatus {
    call(|| WORLDS.remove(world))
}

/// Gives the ticks since the world began.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_now(world: LedgerWorld, tick: Out<u64>) -> LedgerStatus {
    give(world, tick, |world, _| Ok(world.now()))
}

/// Runs so many ticks. Those in which nothing is due cost nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_advance(world: LedgerWorld, ticks: u64) -> LedgerStatus {
    with_world(world, |world, _| Ok(world.advance(ticks)?))
}

/// Gives a hash of the state, to tell whether two worlds have drifted apart. Compare it within one release.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_checksum(world: LedgerWorld, checksum: Out<u64>) -> LedgerStatus {
    give(world, checksum, |world, _| Ok(world.checksum()))
}

/// Keeps the state as it is now.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_snapshot(world: LedgerWorld, snapshot: Out<LedgerSnapshot>) -> LedgerStatus {
    change(world, |world| snapshot.set_handle(|| SNAPSHOTS.add(world.snapshot())))
}

/// Goes back to a snapshot taken under this catalog. Events not yet drained are forgotten.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_restore(world: LedgerWorld, snapshot: LedgerSnapshot) -> LedgerStatus {
    with_world(world, |world, _| SNAPSHOTS.with(snapshot, |snapshot| Ok(world.restore(snapshot)?)))
}

/// Frees a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_snapshot_free(snapshot: LedgerSnapshot) -> LedgerStatus {
    call(|| SNAPSHOTS.remove(snapshot))
}
