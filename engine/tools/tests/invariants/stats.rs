//! The cache of stats never shows.

use ledger_core::catalog::StatId;
use ledger_core::journal::Level;
use ledger_core::world::{UnitRef, World};

use super::cases::{Case, Cases};
use super::for_all;
use super::trace::{Trace, watch};

/// Enough to take in the named units and some of any crowd.
const UNITS_READ: usize = 12;

#[test]
fn a_cached_stat_equals_a_fresh_computation() {
    for_all(Cases::ANY, |case| {
        watch(case.runner(Level::Off), |_, world| {
            // A save holds no cache. It is read in the other order, so that a cycle is entered somewhere else.
            let (fresh, _) = World::load(world.catalog.clone(), &world.save(), Level::Off).unwrap();
            let cached: Vec<_> = stats(world).map(|(unit, stat)| world.look(|eval| eval.stat(unit, stat))).collect();
            for ((unit, stat), cached) in stats(&fresh).collect::<Vec<_>>().into_iter().zip(cached).rev() {
                let name = &world.catalog.stats[stat].name;
                assert_eq!(cached, fresh.look(|eval| eval.stat(unit, stat)), "{name} of {unit:?}");
            }
        });
    });
}

#[test]
fn a_world_with_no_cache_runs_the_same() {
    for_all(Cases::ANY, |case| {
        let uncached = Trace::of(case.runner_under(Level::Events, |catalog| {
            catalog.plans.stat_plans.values_mut().for_each(|plan| plan.volatile = true);
        }));
        Trace::of(case.runner(Level::Events)).assert_same(&uncached, "with no stat cached");
    });
}

#[test]
fn a_fault_in_a_stat_names_its_own_line_whatever_is_cached() {
    let catalog = "stat Zero\nstat Innocent = 5\nstat Guilty = 1 / holder.Zero + holder.Innocent\narchetype Unit\n";
    for first in ["0", "u.Innocent"] {
        let play = format!("catalog case.ledger\nplay \"p\"\n  make u Unit\n  let a = {first}\n  let b = u.Guilty\n");
        let mut runner = Case { catalog: catalog.to_owned(), play }.runner(Level::Events);
        let fault = runner.run_to_end().failures[0].causes[0].span.unwrap();
        assert_eq!(runner.narrator().sources().line(fault), 3);
    }
}

/// Another thread may be filling the cache while a snapshot is taken, so a copy must hold none of it.
#[test]
fn a_copy_of_a_world_has_nothing_cached() {
    let catalog = "stat Input = 5\nstat Double = 2 * holder.Input\narchetype Unit\n".to_owned();
    let play = "catalog case.ledger\nplay \"p\"\n  make u Unit\n  expect u.Double = 10\n".to_owned();
    let runner = watch(Case { catalog, play }.runner(Level::Off), |_, _| {});
    let cached = |world: &World| stats(world).filter_map(|(unit, stat)| world.state.cached_stat(unit, stat)).count();
    assert_eq!((cached(runner.world()), cached(&runner.world().clone())), (2, 0));
}

#[test]
fn extra_reads_change_nothing() {
    for_all(Cases::ANY, |case| {
        let read = Trace::observed(case.runner(Level::Events), |world| {
            for unit in world.state.units_oldest_first().into_iter().take(UNITS_READ) {
                for stat in world.catalog.stats.ids() {
                    assert_eq!(world.stat_parts(unit, stat).value, world.look(|eval| eval.stat(unit, stat)));
                }
                for ability in world.granted_abilities(unit) {
                    world.ability_state(unit, ability);
                }
            }
        });
        Trace::of(case.runner(Level::Events)).assert_same(&read, "with everything read after every line and tick");
    });
}

fn stats(world: &World) -> impl Iterator<Item = (UnitRef, StatId)> {
    let units = world.state.units_oldest_first().into_iter().take(UNITS_READ);
    units.flat_map(|unit| world.catalog.stats.ids().map(move |stat| (unit, stat)))
}
