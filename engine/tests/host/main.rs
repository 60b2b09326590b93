//! The API that a game uses, from outside the crate.

mod allocations;
mod commands;
mod misuse;
mod patching;
mod reading;
mod refitting;
mod saves;
mod sheets;
mod values;

use ledger_engine::{Catalog, Event, NewUnit, Unit, World};

const RULES: &str = include_str!("rules.ledger");

/// A mage at the origin, and an enemy mage 5 away.
struct Duel {
    world: World,
    hero: Unit,
    foe: Unit,
}

impl Duel {
    fn new() -> Self {
        Self::under(&Catalog::compile(RULES).unwrap())
    }

    fn under(catalog: &Catalog) -> Self {
        let mut world = World::new(catalog, 7);
        let [hero, foe] = [0.0, 5.0].map(|x| {
            let team = world.make(catalog.archetype("Team").unwrap()).unwrap();
            let mage = NewUnit::new(catalog.archetype("Mage").unwrap()).link(catalog.link("team").unwrap(), team);
            world.make(mage.at([x, 0.0])).unwrap()
        });
        world.drain_events().for_each(drop);
        Self { world, hero, foe }
    }

    fn catalog(&self) -> Catalog {
        self.world.catalog().clone()
    }

    fn pool(&self, unit: Unit, name: &str) -> f64 {
        self.world.pool(unit, self.catalog().pool(name).unwrap()).unwrap()
    }

    fn stat(&self, unit: Unit, name: &str) -> f64 {
        self.world.stat(unit, self.catalog().stat(name).unwrap()).unwrap()
    }

    fn cast(&mut self, ability: &str) -> ledger_engine::Outcome {
        self.world.act(self.hero, self.catalog().ability(ability).unwrap(), self.foe).unwrap()
    }

    /// Drains the events, and gives those before the first update.
    fn happenings(&mut self) -> Vec<Event> {
        self.world
            .drain_events()
            .take_while(|event| !matches!(event, Event::CastEnded { .. } | Event::Reset { .. }))
            .collect()
    }

    fn advance(&mut self, ticks: u64) {
        self.world.advance(ticks).unwrap();
    }
}
