//! 1,000 units; 1,000,000 hits that may crit, through a ward, armour, a shield, lifesteal and thorns.

use ledger_engine::{Amount, Catalog, Event, NewUnit, Unit, World};

use super::{Input, Recording, Workload, draw, draw_units, with_events};
use crate::{Job, Result};

pub const RULES: &str = include_str!("../../scripts/hits.ledger");
const UNITS: usize = 1000;
/// What stands for a tick when events are drained.
const HITS_A_TICK: usize = 100;

pub const WORKLOAD: Workload = Workload {
    name: "hits",
    input,
    ledger,
    rust: Some(rust),
    lua: include_str!("../../scripts/hits.lua"),
    rhai: Some(include_str!("../../scripts/hits.rhai")),
    tolerance: 0.0,
};

fn input(part: usize) -> Input {
    let hits = 1_000_000 / part;
    let targets = draw_units(3, hits, UNITS);
    let others = draw_units(4, hits, UNITS - 1);
    let sources = targets.iter().zip(others).map(|(target, other)| (target + other + 1) % UNITS as u32).collect();
    let mut input = Input::from([
        ("wards", draw(1, UNITS, &[0, 0, 2, 8])),
        ("armors", draw(2, UNITS, &[0, 100, 300])),
        ("targets", targets),
        ("sources", sources),
        ("amounts", draw(5, hits, &[8, 16, 24, 32, 40, 48, 56, 64])),
    ]);
    input.insert("crits", crits(&input).expect("the rules of hits compile"));
    input
}

/// Finds which hits Ledger's dice make critical. The other contenders read this list in place of rolling.
fn crits(input: &Input) -> Result<Vec<u32>> {
    let (mut world, units) = fighters(&RULES.replace("has Warded", "has"), input, Recording::Drained)?;
    let crit = world.catalog().tag("Crit")?;
    let is_crit = |event: Event| matches!(event, Event::Damaged { tags, .. } if tags.contains(crit));
    hits(input)
        .map(|(target, source, amount)| {
            world.deal(units[target], Amount::new(amount).source(units[source]))?;
            Ok(world.drain_events().any(is_crit).into())
        })
        .collect()
}

pub fn fighters(rules: &str, input: &Input, recording: Recording) -> Result<(World, Vec<Unit>)> {
    let catalog = Catalog::compile(rules)?;
    let (fighter, ward, armor) = (catalog.archetype("Fighter")?, catalog.stat("Ward")?, catalog.stat("Armor")?);
    let mut world = recording.world(&catalog);
    let mut units = Vec::new();
    for (&own_ward, &own_armor) in input["wards"].iter().zip(&input["armors"]) {
        units.push(world.make(NewUnit::new(fighter).base(ward, own_ward.into()).base(armor, own_armor.into()))?);
    }
    recording.drain(&mut world);
    Ok((world, units))
}

pub fn hit_all(world: &mut World, units: &[Unit], input: &Input, recording: Recording) -> Result<usize> {
    let mut events = 0;
    for (index, (target, source, amount)) in hits(input).enumerate() {
        world.deal(units[target], Amount::new(amount).source(units[source]))?;
        if index % HITS_A_TICK == 0 {
            events += recording.drain(world);
        }
    }
    Ok(events + recording.drain(world))
}

fn ledger(input: &Input, recording: Recording) -> Result<Job<'_>> {
    let (mut world, units) = fighters(RULES, input, recording)?;
    let pools = [world.catalog().pool("Health")?, world.catalog().pool("Shield")?];
    Ok(Box::new(move || {
        let events = hit_all(&mut world, &units, input, recording)?;
        with_events(units.iter().flat_map(|&unit| pools.map(|pool| Ok(world.pool(unit, pool)?))), events)
    }))
}

fn hits(input: &Input) -> impl Iterator<Item = (usize, usize, f64)> {
    let hits = input["targets"].iter().zip(&input["sources"]).zip(&input["amounts"]);
    hits.map(|((&target, &source), &amount)| (target as usize, source as usize, amount.into()))
}

struct Fighter {
    ward: f64,
    armor: f64,
    health: f64,
    shield: f64,
}

fn rust(input: &Input) -> Job<'_> {
    let fighter =
        |(&ward, &armor): (&u32, &u32)| Fighter { ward: ward.into(), armor: armor.into(), health: 1e6, shield: 8000.0 };
    let mut units: Vec<Fighter> = input["wards"].iter().zip(&input["armors"]).map(fighter).collect();
    Box::new(move || {
        for ((target, source, amount), &crit) in hits(input).zip(&input["crits"]) {
            if strike(&mut units, target, source, amount * f64::from(1 + crit)) {
                strike(&mut units, source, target, 0.5 * amount);
            }
        }
        Ok(units.iter().flat_map(|unit| [unit.health, unit.shield]).collect())
    })
}

/// Returns whether it got past the ward.
fn strike(units: &mut [Fighter], target: usize, source: usize, amount: f64) -> bool {
    let unit = &mut units[target];
    if amount <= unit.ward {
        return false;
    }
    let amount = amount * (100.0 / (100.0 + unit.armor));
    let absorbed = amount.min(unit.shield);
    let applied = (amount - absorbed).min(unit.health);
    unit.shield -= absorbed;
    unit.health -= applied;
    units[source].health = (units[source].health + 0.25 * applied).min(1e6);
    true
}
