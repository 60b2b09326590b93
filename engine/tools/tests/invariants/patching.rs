//! A save loads under any edit of its catalog.

use ledger_core::journal::Level;
use ledger_core::world::{LoadError, World};

use super::books::assert_within_bounds;
use super::cases::Cases;
use super::for_all;
use super::trace::watch;

const TICKS_RUN_ON: u64 = 8;
const MAX_COST: u64 = 20_000;

/// Any two generated catalogs declare the same names, so each is a thorough edit of the other.
#[test]
fn a_save_loads_under_an_edited_catalog_and_runs_on() {
    for_all((Cases::ANY, Cases::ANY), |(case, edited)| {
        let save = watch(case.runner(Level::Off), |_, _| {}).world().save();
        let catalog = edited.compile().catalog.unwrap();
        let mut world = match World::load(catalog.clone(), &save, Level::Events) {
            Err(LoadError::RateChanged { .. }) => return,
            loaded => loaded.unwrap().0,
        };
        for _ in 0..TICKS_RUN_ON {
            assert_within_bounds(&world);
            let (reloaded, report) = World::load(catalog.clone(), &world.save(), Level::Off).unwrap();
            assert_eq!((reloaded.checksum(), report.losses), (world.checksum(), vec![]));
            world.run().run_next_tick(0, MAX_COST);
            if world.scratch.total_cost > MAX_COST {
                break;
            }
        }
    });
}
