//! 1,000 units; 1,000,000 hits through a ward, armour, a shield, lifesteal and thorns.

use ledger_engine::{Amount, Catalog, NewUnit, Unit, World};

use super::{Input, Recording, Workload, draw, draw_units};
use crate::{Job, Result};

pub const RULES: &str = include_str!("../../scripts/hits.ledger");
const UNITS: usize = 1000;
/// What stands for a tick when events are drained.
const HITS_A_TICK: usize = 100;

pub const WORKLOAD: Workload = Workload {
    name: "hits",
    input,
    ledger: |input, recording| ledger(RULES, input, recording),
    rust,
    lua: include_str!("../../scripts/hits.lua"),
    rhai: include_str!("../../scripts/hits.rhai"),
};

fn input(part: usize) -> Input {
    let hits = 1_000_000 / part;
    let targets = draw_units(3, hits, UNITS);
    let others = draw_units(4, hits, UNITS - 1);
    let sources = targets.iter().zip(others).map(|(target, other)| (target + other + 1) % UNITS as u32).collect();
    Input::from([
        ("wards", draw(1, UNITS, &[0, 0, 2, 8])),
        ("armors", draw(2, UNITS, &[0, 100, 300])),
        ("targets", targets),
        ("sources", sources),
        ("amounts", draw(5, hits, &[8, 16, 24, 32, 40, 48, 56, 64])),
    ])
}

pub fn fighters(rules: &str, input: &Input, recording: Recording) -> Result<(World, Vec<Unit>)> {
    let catalog = Catalog::compile(rules)?;
    let (fighter, ward, armor) = (catalog.archetype("Fighter")?, catalog.stat("Ward")?, catalog.stat("Armor")?);
    let mut world = recording.world(&catalog);
    let mut units = Vec::new();
    for (&own_ward, &own_armor) in input["wards"].iter().zip(&input["armors"]) {
        units.push(world.make(NewUnit::new(fighter).base(ward, own_ward.into()).base(armor, own_armor.into()))?);
    }
    Ok((world, units))
}

pub fn hit_all(world: &mut World, units: &[Unit], input: &Input, recording: Recording) -> Result<()> {
    for (index, (target, source, amount)) in hits(input).enumerate() {
        world.deal(units[target], Amount::new(amount).source(units[source]))?;
        if index % HITS_A_TICK == 0 {
            recording.drain(world);
        }
    }
    Ok(())
}

/// Edits of the rules that are heavier than one line of arithmetic: a name, the text to replace, and its replacement.
pub const VARIANTS: [(&str, &str, &str); 3] = [
    (
        "a sixth rule, which rolls",
        "effect Lifesteal\n",
        "effect Lifesteal\n  before Damage by holder at Ward when chance(10%)\n    scale 2\n",
    ),
    ("a roll in the ward's `when`", "event.amount <= holder.Ward", "event.amount <= holder.Ward and chance(50%)"),
    (
        "armour in two lines",
        "    scale 100 / (100 + holder.Armor)",
        "    let share = 100 / (100 + holder.Armor)\n    scale share",
    ),
];

/// Sets up the same hits under one of the [`VARIANTS`].
pub fn variant<'a>((_, old, new): (&str, &str, &str), input: &'a Input) -> Result<Job<'a>> {
    if !RULES.contains(old) {
        return Err(format!("the rules of hits no longer hold `{old}`").into());
    }
    ledger(&RULES.replace(old, new), input, Recording::Off)
}

fn ledger<'a>(rules: &str, input: &'a Input, recording: Recording) -> Result<Job<'a>> {
    let (mut world, units) = fighters(rules, input, recording)?;
    let pools = [world.catalog().pool("Health")?, world.catalog().pool("Shield")?];
    Ok(Box::new(move || {
        hit_all(&mut world, &units, input, recording)?;
        units.iter().flat_map(|&unit| pools.map(|pool| Ok(world.pool(unit, pool)?))).collect()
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
        for (target, source, amount) in hits(input) {
            if strike(&mut units, target, source, amount) {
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
