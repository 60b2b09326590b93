//! 1,000 units with 8 modifiers each and stats derived three deep. Each write is followed by reads of that unit and
//! those after it.

use ledger_engine::Catalog;

use super::{Input, Recording, Workload, draw, draw_units, with_events};
use crate::{Job, Result};

const UNITS: usize = 1000;
/// What stands for a tick when events are drained.
const WRITES_A_TICK: usize = 100;

pub const ONE_READ: Workload = Workload {
    name: "stats, 1 read",
    input: |part| input(1_000_000 / part, 1),
    ledger,
    rust: Some(rust),
    lua: include_str!("../../scripts/stats.lua"),
    rhai: Some(include_str!("../../scripts/stats.rhai")),
    tolerance: 0.0,
};

pub const HUNDRED_READS: Workload =
    Workload { name: "stats, 100 reads", input: |part| input(200_000 / part, 100), ..ONE_READ };

fn input(writes: usize, reads: u32) -> Input {
    Input::from([
        ("units", vec![UNITS as u32]),
        ("reads", vec![reads]),
        ("targets", draw_units(1, writes, UNITS)),
        ("levels", draw(2, writes, &[2, 4, 8, 12, 20, 30, 44, 60])),
    ])
}

fn writes(input: &Input) -> impl Iterator<Item = (usize, f64)> {
    input["targets"].iter().zip(&input["levels"]).map(|(&target, &level)| (target as usize, level.into()))
}

fn next(unit: usize) -> usize {
    if unit + 1 < UNITS { unit + 1 } else { 0 }
}

fn ledger(input: &Input, recording: Recording) -> Result<Job<'_>> {
    let catalog = Catalog::compile(include_str!("../../scripts/stats.ledger"))?;
    let (hero, level, damage) = (catalog.archetype("Hero")?, catalog.stat("Level")?, catalog.stat("Damage")?);
    let mut world = recording.world(&catalog);
    let units = (0..UNITS).map(|_| Ok(world.make(hero)?)).collect::<Result<Vec<_>>>()?;
    recording.drain(&mut world);
    let reads = input["reads"][0];
    Ok(Box::new(move || {
        let (mut total, mut events) = (0.0, 0);
        for (index, (mut target, value)) in writes(input).enumerate() {
            world.set_base(units[target], level, value)?;
            for _ in 0..reads {
                total += world.stat(units[target], damage)?;
                target = next(target);
            }
            if index % WRITES_A_TICK == 0 {
                events += recording.drain(&mut world);
            }
        }
        with_events([Ok(total)], events)
    }))
}

fn rust(input: &Input) -> Job<'_> {
    let damage = |level: f64| {
        let strength = (10.0 + 2.0 * level + 6.0) * 1.5;
        let attack = (5.0 + strength / 2.0 + 12.0) * 1.25 * 2.0;
        (3.0 * attack + 4.0) * 1.5 * 0.75
    };
    let reads = input["reads"][0];
    Box::new(move || {
        let (mut damages, mut total) = (vec![damage(0.0); UNITS], 0.0);
        for (mut target, level) in writes(input) {
            damages[target] = damage(level);
            for _ in 0..reads {
                total += damages[target];
                target = next(target);
            }
        }
        Ok(vec![total])
    })
}
