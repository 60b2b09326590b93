//! This program times a game's frame from Rust. Each folder of `hosts/` does the same from another language.
//!
//! It prints the microseconds that a warm frame takes, and then the world's checksum.

use std::hint::black_box;
use std::time::Instant;

use ledger_engine::{NewUnit, Reading, World};

const UNITS: usize = 200;
const FRAMES: usize = 6000;
/// Frames are timed in batches of this many, and the fastest batch counts.
const BATCH: usize = 200;

fn main() -> ledger_bench::Result<()> {
    let catalog = ledger_bench::workloads::arpg::catalog()?;
    let mut world = World::new(&catalog, 1);
    let teams = [world.make(catalog.archetype("Team")?)?, world.make(catalog.archetype("Team")?)?];
    let mut units = Vec::new();
    for index in 0..UNITS {
        let new = NewUnit::new(catalog.archetype(["Warrior", "Skeleton"][index % 2])?);
        units.push(
            world.make(new.link(catalog.link("team")?, teams[index % 2]).base(catalog.stat("Vitality")?, 10_000.0))?,
        );
    }
    let mut readings = vec![Reading::Pool(catalog.pool("Health")?), Reading::Pool(catalog.pool("Mana")?)];
    for name in ["MaxHealth", "Armour", "MoveSpeed"] {
        readings.push(Reading::Stat(catalog.stat(name)?));
    }
    let (mut events, mut values, mut start) = (Vec::new(), Vec::new(), Instant::now());
    let mut best = f64::INFINITY;
    for frame in 1..=FRAMES {
        for (index, &unit) in units.iter().enumerate() {
            let sway = ((frame + index) % 16) as f64 / 64.0;
            world.place(unit, [1.5 * (index % 20) as f64 + sway, 1.5 * (index / 20) as f64])?;
        }
        world.advance(1)?;
        world.drain_events_into(&mut events);
        world.read_many(&units, &readings, &mut values)?;
        black_box((&events, &values));
        if frame % BATCH == 0 {
            best = best.min(start.elapsed().as_secs_f64());
            start = Instant::now();
        }
    }
    println!("{} {:016x}", best * 1e6 / BATCH as f64, world.checksum());
    Ok(())
}
