//! Programs and saves of release 0.1, which every later release must still compile, load and run.
//!
//! A change that needs one of these tests edited breaks somebody's game. New features get tests elsewhere.

mod calls;
mod events;
mod saves;
mod traits;

use ledger_engine::{Catalog, NewUnit, Unit, World};

const RULES: &str = include_str!("rules.ledger");

/// Makes a world with two heroes, 4 apart, and no events waiting.
fn two_heroes() -> (Catalog, World, Unit, Unit) {
    let catalog = Catalog::compile(RULES).unwrap();
    let mut world = World::new(&catalog, 1_u64);
    let hero = NewUnit::new(catalog.archetype("Hero").unwrap());
    let [a, b] = [0.0, 4.0].map(|x| world.make(hero.clone().at([x, 0.0])).unwrap());
    world.drain_events().for_each(drop);
    (catalog, world, a, b)
}
