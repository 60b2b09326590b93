//! This workload is 100 fights of 30 s from the ARPG slice, with 12 heroes against 28 monsters, set-up included.
//!
//! Its script has floats and dice of its own, so the two agree only on average.

use ledger_engine::{Catalog, NewUnit};

use super::{Input, Recording, Workload, draw, with_events};
use crate::{Job, Result};

const TICKS: u64 = 1800;
/// These are the archetypes of a fight, each with its count and its side.
const RANKS: [(&str, usize, usize); 5] =
    [("Warrior", 8, 0), ("Sorceress", 4, 0), ("Skeleton", 20, 1), ("Acolyte", 4, 1), ("Ogre", 4, 1)];
const UNITS: usize = 40;

pub const WORKLOAD: Workload = Workload {
    name: "ARPG fight",
    input: |part| Input::from([("places", draw(1, 2 * UNITS * (100 / part).max(1), &Vec::from_iter(0..1000)))]),
    ledger,
    rust: None,
    lua: include_str!("../../scripts/arpg.lua"),
    rhai: None,
    tolerance: 0.05,
};

pub fn catalog() -> Result<Catalog> {
    macro_rules! files {
        ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../content/slices/arpg/", $name)))),*] };
    }
    let files = files!("arpg.ledger" "ailments.ledger" "character.ledger" "combat.ledger" "heroes.ledger" "items.csv"
        "items.ledger" "loot.ledger" "monsters.ledger");
    let read = |path: &str| files.iter().find(|file| file.0 == path).map(|file| file.1).ok_or("no such file");
    Ok(Catalog::compile_files("arpg.ledger", read)?)
}

/// The final state is the health that each side has lost, over all the fights.
fn ledger(input: &Input, recording: Recording) -> Result<Job<'_>> {
    let catalog = catalog()?;
    let (team, health) = (catalog.link("team")?, catalog.pool("Health")?);
    Ok(Box::new(move || {
        let (mut lost, mut events) = ([0.0; 2], 0);
        for (seed, places) in (0..).zip(input["places"].chunks(2 * UNITS)) {
            let mut world = recording.world(&catalog);
            world.reseed(seed);
            let teams = [world.make(catalog.archetype("Team")?)?, world.make(catalog.archetype("Team")?)?];
            let ranks = RANKS.iter().flat_map(|&(name, count, side)| std::iter::repeat_n((name, side), count));
            let mut units = Vec::new();
            for ((name, side), place) in ranks.zip(places.chunks(2)) {
                let at = [14.0 * side as f64 + f64::from(place[0]) / 100.0, f64::from(place[1]) / 50.0];
                units.push((world.make(NewUnit::new(catalog.archetype(name)?).at(at).link(team, teams[side]))?, side));
            }
            for _ in 0..TICKS {
                world.advance(1)?;
                events += recording.drain(&mut world);
            }
            for (unit, side) in units {
                lost[side] += world.pool_max(unit, health)? - world.pool(unit, health)?;
            }
        }
        with_events(lost.map(Ok), events)
    }))
}
