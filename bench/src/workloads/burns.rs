//! 10,000 units; a stacking burn applied again each second, staggered; 3,600 ticks.

use ledger_engine::{Application, Catalog, Unit, World};

use super::{Input, Recording, Workload, draw_units, with_events};
use crate::{Job, Result};

pub const TICKS: usize = 3600;

pub const WORKLOAD: Workload = Workload {
    name: "burns",
    input: |part| Input::from([("sources", draw_units(1, 10_000 / part, 10_000 / part))]),
    ledger,
    rust: Some(rust),
    lua: include_str!("../../scripts/burns.lua"),
    rhai: Some(include_str!("../../scripts/burns.rhai")),
    tolerance: 0.0,
};

pub fn dummies(input: &Input, recording: Recording) -> Result<(World, Vec<Unit>)> {
    let catalog = Catalog::compile(include_str!("../../scripts/burns.ledger"))?;
    let (dummy, mut world) = (catalog.archetype("Dummy")?, recording.world(&catalog));
    let units = input["sources"].iter().map(|_| Ok(world.make(dummy)?)).collect::<Result<_>>()?;
    recording.drain(&mut world);
    Ok((world, units))
}

pub fn burn_all(world: &mut World, units: &[Unit], input: &Input, recording: Recording) -> Result<usize> {
    let mut events = 0;
    let (burning, sources) = (world.catalog().effect("Burning")?, &input["sources"]);
    for now in 0..TICKS {
        for index in (now % 60..units.len()).step_by(60) {
            world.apply(units[index], Application::new(burning).source(units[sources[index] as usize]))?;
        }
        world.advance(1)?;
        events += recording.drain(world);
    }
    Ok(events)
}

fn ledger(input: &Input, recording: Recording) -> Result<Job<'_>> {
    let (mut world, units) = dummies(input, recording)?;
    let health = world.catalog().pool("Health")?;
    Ok(Box::new(move || {
        let events = burn_all(&mut world, &units, input, recording)?;
        with_events(units.iter().map(|&unit| Ok(world.pool(unit, health)?)), events)
    }))
}

fn rust(input: &Input) -> Job<'_> {
    let count = input["sources"].len();
    Box::new(move || {
        let (mut health, mut stacks) = (vec![1e5; count], vec![0_u8; count]);
        for now in 0..TICKS {
            (now % 60..count).step_by(60).for_each(|unit| stacks[unit] = (stacks[unit] + 1).min(5));
            for unit in ((now + 1) % 30..count).step_by(30) {
                health[unit] -= 3.0 * f64::from(stacks[unit]);
            }
        }
        Ok(health)
    })
}
