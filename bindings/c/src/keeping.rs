//! These functions save, load and reload worlds, carry units between them, and make captures.

use ledger_engine::{LoadReport, Loss, Unit, World};
use strum::FromRepr;

use crate::catalog::{LedgerCatalog, rules_of};
use crate::pointers::{In, Out, Text};
use crate::results::{give_items, with_arena};
use crate::status::{LedgerStatus, call};
use crate::values::{self, LedgerUnit};
use crate::world::{Hosted, LedgerWorld, WORLDS, change, give, with_world};

/// A world that is reloaded again and again, and never drained, keeps this many of its earlier catalogs. The events from
/// those before them have 0 for each name.
const MAX_EARLIER_RULES: usize = 64;

/// This is a way in which saved state did not fit.
#[derive(Clone, Copy, Default, FromRepr)]
#[repr(u32)]
pub enum LedgerLossReason {
    /// The name is no longer declared, or no longer has that type.
    #[default]
    Gone = 0,
    /// An `every` block of the effect is gone or rewritten.
    Rhythms = 1,
    /// The effect allows fewer stacks.
    Stacks = 2,
    /// The effect allows fewer instances, so some were merged.
    Merged = 3,
    /// The effect no longer persists, so the dead lost it.
    OnTheDead = 4,
    /// The effect now has a `lasts` line, so untimed instances were given a time.
    Untimed = 5,
    /// The ability has fewer charges to return.
    SpentCharges = 6,
    /// The pool now takes damage, so it was emptied on the dead.
    PoolOfTheDead = 7,
    /// The pool has a higher `min`, so it was raised.
    BelowMinimum = 8,
    /// The ability could not go on from its `wait`.
    Interrupted = 9,
    /// The unit was in the middle of the ability when it was carried to another world.
    CarriedAway = 10,
    /// The link led to a unit that was not carried over.
    LeftBehind = 11,
}

/// This is one thing that a load dropped or changed.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerLoss {
    /// This is why it could not be kept.
    pub reason: LedgerLossReason,
    /// This counts the units, instances, stacks or charges that it touched.
    pub count: u64,
    /// This is the word for what `name` names, such as `effect`.
    pub kind: Text,
    /// This is its name in the save.
    pub name: Text,
    /// This says all of that for people.
    pub message: Text,
}

/// This is a unit that was carried to another world.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerCarried {
    /// This is its number in the save.
    pub before: LedgerUnit,
    /// This is its number now.
    pub after: LedgerUnit,
}

/// This is what came of a load.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerLoadReport {
    /// These are what it could not keep.
    pub losses: In<LedgerLoss>,
    /// This counts them.
    pub loss_count: usize,
    /// These are the units that `ledger_load_units` added, oldest first.
    pub carried: In<LedgerCarried>,
    /// This counts them.
    pub carried_count: usize,
}

impl LedgerLoadReport {
    fn new(report: &LoadReport, carried: &[(Unit, Unit)]) -> Self {
        with_arena(|arena| {
            let loss = |loss: &Loss| LedgerLoss {
                reason: LedgerLossReason::from_repr(loss.reason as u32).unwrap_or_default(),
                count: loss.count,
                kind: arena.text(loss.kind),
                name: arena.text(&loss.name),
                message: arena.text(&loss.to_string()),
            };
            let (losses, loss_count) = arena.items(report.details.iter().map(loss));
            let pair =
                |(before, after): &(Unit, Unit)| LedgerCarried { before: before.number(), after: after.number() };
            let (carried, carried_count) = arena.items(carried.iter().map(pair));
            Self { losses, loss_count, carried, carried_count }
        })
    }
}

/// Gives the state as bytes that every later release loads, under this catalog or an edited one.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_save(world: LedgerWorld, bytes: Out<In<u8>>, byte_count: Out<usize>) -> LedgerStatus {
    change(world, |world| give_items(bytes, byte_count, |arena| arena.items(world.save())))
}

/// Makes a world from a save, recording events.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_world_load(
    catalog: LedgerCatalog,
    bytes: In<u8>,
    byte_count: usize,
    world: Out<LedgerWorld>,
    report: Out<LedgerLoadReport>,
) -> LedgerStatus {
    call(|| {
        let rules = rules_of(catalog)?;
        let (loaded, losses) = World::load(&rules.catalog, bytes.items(byte_count)?)?;
        world.set_handle(|| WORLDS.add(Hosted::new(loaded, rules)));
        report.set(LedgerLoadReport::new(&losses, &[]));
        Ok(())
    })
}

/// Goes on under edited rules. Units keep their numbers; look names up again in the new catalog.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_reload(
    world: LedgerWorld,
    catalog: LedgerCatalog,
    report: Out<LedgerLoadReport>,
) -> LedgerStatus {
    call(|| {
        let rules = rules_of(catalog)?;
        WORLDS.with(world, |hosted| {
            report.set(LedgerLoadReport::new(&hosted.world.reload(&rules.catalog)?, &[]));
            hosted.earlier_rules.push(std::mem::replace(&mut hosted.rules, rules));
            if hosted.earlier_rules.len() - hosted.drained_rules > MAX_EARLIER_RULES {
                hosted.earlier_rules.remove(hosted.drained_rules);
            }
            Ok(())
        })
    })
}

/// Gives a save that holds only these units, with their effects, values and cooldowns.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_save_units(
    world: LedgerWorld,
    units: In<LedgerUnit>,
    unit_count: usize,
    bytes: Out<In<u8>>,
    byte_count: Out<usize>,
) -> LedgerStatus {
    with_world(world, |world, _| {
        let save = world.save_units(&values::units(units.items(unit_count)?)?)?;
        give_items(bytes, byte_count, |arena| arena.items(save));
        Ok(())
    })
}

/// Adds every unit of a save to the world. What names any other unit becomes `none`, and a cast is interrupted.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_load_units(
    world: LedgerWorld,
    bytes: In<u8>,
    byte_count: usize,
    report: Out<LedgerLoadReport>,
) -> LedgerStatus {
    give(world, report, |world, _| {
        let (carried, losses) = world.load_units(bytes.items(byte_count)?)?;
        Ok(LedgerLoadReport::new(&losses, &carried))
    })
}

/// Keeps the commands of the last so many ticks, for a capture. 0 keeps none.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_capture(world: LedgerWorld, ticks: u64) -> LedgerStatus {
    change(world, |world| world.set_capture(ticks))
}

/// Gives what has been kept as the text of a `.play` file, to be saved beside the catalog's first file.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_capture_play(world: LedgerWorld, play: Out<Text>) -> LedgerStatus {
    give(world, play, |world, _| Ok(with_arena(|arena| arena.text(&world.capture_play()))))
}

/// Gives a link that opens the capture, with the rules, in the playground at this address.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_capture_link(world: LedgerWorld, playground: Text, link: Out<Text>) -> LedgerStatus {
    give(world, link, |world, _| {
        let made = world.capture_link(playground.read()?)?;
        Ok(with_arena(|arena| arena.text(&made)))
    })
}
