//! 10,000 fights of 60 s between behaviours, set-up included.

use ledger_engine::{Catalog, NewUnit};

use super::{Input, Recording, Workload, draw, with_events};
use crate::{Job, Result};

const TICKS: u64 = 3600;

pub const WORKLOAD: Workload = Workload {
    name: "duels",
    input: |part| {
        Input::from([
            ("powers", draw(1, 20_000 / part, &[8, 16, 24, 32])),
            ("armors", draw(2, 20_000 / part, &[0, 100, 300])),
        ])
    },
    ledger,
    rust: Some(rust),
    lua: include_str!("../../scripts/duels.lua"),
    rhai: Some(include_str!("../../scripts/duels.rhai")),
    tolerance: 0.0,
};

/// Each fight's powers and armours.
fn fights(input: &Input) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
    let pairs = |name: &str| input[name].chunks(2).map(|pair| [f64::from(pair[0]), f64::from(pair[1])]);
    pairs("powers").zip(pairs("armors"))
}

fn ledger(input: &Input, recording: Recording) -> Result<Job<'_>> {
    let catalog = Catalog::compile(include_str!("../../scripts/duels.ledger"))?;
    let (side, duelist, team) = (catalog.archetype("Team")?, catalog.archetype("Duelist")?, catalog.link("team")?);
    let (power, armor, pools) =
        (catalog.stat("Power")?, catalog.stat("Armor")?, [catalog.pool("Health")?, catalog.pool("Mana")?]);
    Ok(Box::new(move || {
        let (mut state, mut events) = (Vec::new(), 0);
        for (powers, armors) in fights(input) {
            let mut world = recording.world(&catalog);
            let mut enter = |index: usize| {
                let new = NewUnit::new(duelist).at([2.0 * index as f64, 0.0]).link(team, world.make(side)?);
                world.make(new.base(power, powers[index]).base(armor, armors[index]))
            };
            let units = [enter(0)?, enter(1)?];
            // Both ways go a tick at a time, as a game would, so that only the events differ.
            for _ in 0..TICKS {
                world.advance(1)?;
                events += recording.drain(&mut world);
            }
            for (unit, pool) in units.into_iter().flat_map(|unit| pools.map(|pool| (unit, pool))) {
                state.push(world.pool(unit, pool)?);
            }
        }
        with_events(state.into_iter().map(Ok), events)
    }))
}

/// Each tick is when that thing is next due.
#[derive(Clone, Copy, Default)]
struct Duelist {
    health: f64,
    mana: f64,
    mend_tick: u64,
    fireball_tick: u64,
    strike_tick: u64,
    cast_tick: u64,
    burn_tick: u64,
    burn_end_tick: u64,
}

fn rust(input: &Input) -> Job<'_> {
    Box::new(|| Ok(fights(input).flat_map(|(powers, armors)| fight(powers, armors)).collect()))
}

fn fight(powers: [f64; 2], armors: [f64; 2]) -> [f64; 4] {
    let taken = armors.map(|armor| 100.0 / (100.0 + armor));
    let mut units = [Duelist { health: 4000.0, mana: 100.0, ..Duelist::default() }; 2];
    for now in 1..=TICKS {
        for (own, other) in [(0, 1), (1, 0)] {
            if now % 60 == 0 {
                units[own].mana = (units[own].mana + 6.0).min(100.0);
            }
            if units[own].burn_tick == now && now <= units[own].burn_end_tick {
                units[own].health -= 3.0 * taken[own];
                units[own].burn_tick += 30;
            }
            if units[own].cast_tick == now {
                units[other].health -= 2.0 * powers[own] * taken[other];
                (units[other].burn_tick, units[other].burn_end_tick) = (now + 30, now + 120);
            }
        }
        for (own, other) in [(0, 1), (1, 0)] {
            let unit = &mut units[own];
            if unit.cast_tick > now {
            } else if unit.health < 3000.0 && unit.mend_tick <= now {
                (unit.health, unit.mend_tick) = (unit.health + 64.0, now + 480);
            } else if unit.fireball_tick <= now && unit.mana >= 30.0 {
                (unit.mana, unit.fireball_tick, unit.cast_tick) = (unit.mana - 30.0, now + 240, now + 30);
            } else if unit.strike_tick <= now {
                unit.strike_tick = now + 60;
                units[other].health -= powers[own] * taken[other];
            }
        }
    }
    [units[0].health, units[0].mana, units[1].health, units[1].mana]
}
