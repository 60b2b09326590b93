//! This module sets up worlds of many units, with events on, in which a careless engine would look at every pair.

use ledger_engine::{Catalog, NewUnit, Unit, World};

use crate::{Job, Result};

/// A cliff is work that should take hardly longer with something added far from it.
pub struct Cliff {
    pub name: &'static str,
    /// This sets it up with the addition, or without.
    pub set_up: fn(bool) -> Result<Job<'static>>,
}

pub const CLIFFS: [Cliff; 2] = [
    Cliff { name: "1,000 movers, with one distant body of radius 50 against 0.5", set_up: distant_body },
    Cliff { name: "One buff on a pet's owner, among 3,000 pairs against 300", set_up: owners_buff },
];

/// An arena is a world with two teams.
struct Arena {
    world: World,
    teams: [Unit; 2],
}

impl Arena {
    fn new() -> Result<Self> {
        let catalog = Catalog::compile(include_str!("../scripts/crowds.ledger"))?;
        let (mut world, team) = (World::new(&catalog, 0), catalog.archetype("Team")?);
        Ok(Self { teams: [world.make(team)?, world.make(team)?], world })
    }

    /// Makes units 3 apart on a square that starts at `left`, each on the side that `side` gives for its index.
    fn fill(&mut self, archetype: &str, count: usize, left: f64, side: fn(usize) -> usize) -> Result<Vec<Unit>> {
        let (archetype, link) = (self.world.catalog().archetype(archetype)?, self.world.catalog().link("team")?);
        let width = count.isqrt();
        let make = |index: usize| {
            let at = [left + 3.0 * (index % width) as f64, 3.0 * (index / width) as f64];
            Ok(self.world.make(NewUnit::new(archetype).at(at).link(link, self.teams[side(index)]))?)
        };
        (0..count).map(make).collect()
    }

    /// Plays 4 s, and gives the count of events.
    fn play(mut self) -> Result<Vec<f64>> {
        let mut events = 0;
        for _ in 0..240 {
            self.world.advance(1)?;
            events += self.world.drain_events().count();
        }
        Ok(vec![events as f64])
    }
}

/// Plays two teams that stand mixed.
pub fn crowd(count: usize, archetype: &str) -> Result<Vec<f64>> {
    let mut arena = Arena::new()?;
    arena.fill(archetype, count, 0.0, |index| index % 2)?;
    arena.play()
}

/// Plays two teams that start apart, in which each unit chases the nearest enemy.
pub fn chase(monsters: usize, heroes: usize) -> Result<Vec<f64>> {
    let mut arena = Arena::new()?;
    arena.fill("Hunter", monsters, 0.0, |_| 0)?;
    arena.fill("Hunter", heroes, 3.0 * monsters.isqrt() as f64 + 50.0, |_| 1)?;
    arena.play()
}

fn distant_body(is_wide: bool) -> Result<Job<'static>> {
    let mut arena = Arena::new()?;
    arena.fill("Roamer", 1000, 0.0, |index| index % 2)?;
    let (stone, size) = (arena.fill("Stone", 1, 1000.0, |_| 0)?[0], arena.world.catalog().stat("Size")?);
    arena.world.set_base(stone, size, if is_wide { 50.0 } else { 0.5 })?;
    Ok(Box::new(|| arena.play()))
}

fn owners_buff(has_many: bool) -> Result<Job<'static>> {
    let mut arena = Arena::new()?;
    let owners = arena.fill("Creature", if has_many { 3000 } else { 300 }, 0.0, |_| 0)?;
    let (catalog, mut world) = (arena.world.catalog().clone(), arena.world);
    for &owner in &owners {
        world.make(NewUnit::new(catalog.archetype("Pet")?).link(catalog.link("owner")?, owner))?;
    }
    let buff = catalog.effect("Inspired")?;
    world.drain_events().count();
    Ok(Box::new(move || {
        for &owner in owners.iter().cycle().take(30_000) {
            world.apply(owner, buff)?;
            world.remove(owner, buff)?;
            world.drain_events().count();
        }
        Ok(Vec::new())
    }))
}
