//! Work that comes in any size, to show how cost grows with it.

use std::collections::BTreeMap;
use std::fmt::Write;

use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_engine::{Catalog, Unit, World};
use ledger_tools::play::Runner;

use crate::crowds::{chase, crowd};
use crate::workloads::{Recording, burns};
use crate::{Job, Result};

pub struct Growth {
    pub name: &'static str,
    /// The smaller size. The larger is ten times this.
    pub size: usize,
    /// Setting up is part of the job, so that its memory counts.
    pub job: fn(usize) -> Job<'static>,
}

pub const GROWTHS: [Growth; 11] = [
    Growth { name: "units, burning", size: 1000, job: |size| Box::new(move || burn(size)) },
    Growth {
        name: "units, picking the nearest enemy and an area",
        size: 1000,
        job: |size| Box::new(move || crowd(size, "Caster")),
    },
    Growth { name: "units, moving and colliding", size: 1000, job: |size| Box::new(move || crowd(size, "Roamer")) },
    Growth { name: "monsters, chasing one hero", size: 300, job: |size| Box::new(move || chase(size, 1)) },
    Growth {
        name: "units of two armies apart, chasing",
        size: 300,
        job: |size| Box::new(move || chase(size / 2, size / 2)),
    },
    Growth { name: "units, with auras by beats", size: 1000, job: |size| Box::new(move || crowd(size, "Bearer")) },
    Growth {
        name: "units, with auras by rules that hear allies",
        size: 1000,
        job: |size| Box::new(move || crowd(size, "Warden")),
    },
    Growth { name: "effects on each of 200 units", size: 10, job: |size| Box::new(move || effects(size)) },
    Growth { name: "steps of a play", size: 50_000, job: |size| Box::new(move || steps(size)) },
    Growth { name: "lines of a catalog", size: 5000, job: lines },
    Growth { name: "rows of a sheet, each made an effect", size: 1000, job: rows },
];

fn burn(units: usize) -> Result<Vec<f64>> {
    let input = (burns::WORKLOAD.input)(10_000 / units);
    (burns::WORKLOAD.ledger)(&input, Recording::Off)?()
}

fn effects(each: usize) -> Result<Vec<f64>> {
    let (mut world, _) = afflicted(200, each)?;
    world.advance(3600)?;
    Ok(vec![world.now() as f64])
}

/// A world in which each unit holds so many different effects, each timed, with a beat, a modifier and a rule.
pub fn afflicted(units: usize, each: usize) -> Result<(World, Vec<Unit>)> {
    let (catalog, mut made) = (afflictions(each)?, Vec::with_capacity(units));
    let mut world = quiet_world(&catalog);
    afflict(&mut world, &mut made, units, each)?;
    Ok((world, made))
}

pub fn afflictions(count: usize) -> Result<Catalog> {
    let mut text = String::from(
        "stat Speed = 6\nstat Power = 2\npool Health max 1000000\ndamage Health\narchetype Dummy\n  full Health\n",
    );
    for index in 0..count {
        write!(
            text,
            "effect Curse{index}\n  lasts 100s\n  Speed + 1\n  every 1s\n    deal holder.Power to holder from source\n"
        )?;
        text.push_str("  before Heal of holder\n    scale 90%\n");
    }
    Ok(Catalog::compile(&text)?)
}

pub fn afflict(world: &mut World, made: &mut Vec<Unit>, units: usize, each: usize) -> Result<()> {
    let catalog = world.catalog().clone();
    let curses = (0..each).map(|index| Ok(catalog.effect(&format!("Curse{index}"))?)).collect::<Result<Vec<_>>>()?;
    for _ in 0..units {
        let unit = world.make(catalog.archetype("Dummy")?)?;
        curses.iter().try_for_each(|&curse| world.apply(unit, curse).map(drop))?;
        made.push(unit);
    }
    Ok(())
}

pub fn quiet_world(catalog: &Catalog) -> World {
    let mut world = World::new(catalog, 0);
    world.set_recording(false);
    world
}

fn steps(count: usize) -> Result<Vec<f64>> {
    let play = format!(
        "catalog burns.ledger\nplay \"long\"\n  make d Dummy\n  repeat {}\n    apply Burning to d\n    advance 0.5s\n    heal 20 to d\n    expect d has Burning\n",
        count / 4
    );
    let files = BTreeMap::from([
        ("long.play".to_owned(), play),
        ("burns.ledger".to_owned(), include_str!("../scripts/burns.ledger").to_owned()),
    ]);
    let compiled = check("long.play", &files);
    let (catalog, plays) = compiled.catalog.zip(compiled.plays).ok_or("the play does not compile")?;
    let mut runner = Runner::new(catalog, plays[0].clone(), compiled.sources, Level::Events);
    let report = runner.run_to_end();
    if report.passed() { Ok(vec![report.steps as f64]) } else { Err("the play fails".into()) }
}

fn lines(count: usize) -> Job<'static> {
    let mut text = String::from("pool Health max 100\ndamage Health\n");
    for index in 0..count / 10 {
        text += &format!("stat Power{index} = 5 + holder.Health\neffect Buff{index}\n  lasts 3s\n  Power{index} + 1\n");
        text += &format!(
            "ability Spell{index}\n  cooldown 1s\n  apply Buff{index} to holder\n  deal holder.Power{index} to others within 3\n"
        );
        text += &format!("archetype Mage{index}\n  grants Spell{index}\n");
    }
    Box::new(move || Ok(vec![Catalog::compile(&text)?.rate().into()]))
}

fn rows(count: usize) -> Job<'static> {
    const RULES: &str =
        "stat Armour\ntags Body Charm\ntable Items(Name: key, Slot: tag, Armour, Text: text) from \"a.csv\"
effect each item in Items\n  says \"{item.Text}\"\n  tags item.Slot\n  Armour + item.Armour
  before Apply of holder having item.Slot\n    remove self\n";
    let row = |index: usize| format!("Item {index},{},{index},Worn and patched.\n", ["Body", "Charm"][index % 2]);
    let sheet = format!("Name,Slot,Armour,Text\n{}", (0..count).map(row).collect::<String>());
    Box::new(move || {
        let read = |path: &str| Ok::<_, String>(if path == "a.csv" { sheet.as_str() } else { RULES });
        Ok(vec![Catalog::compile_files("a.ledger", read)?.rate().into()])
    })
}
