//! Saves of both slices that release 0.1 wrote in the middle of a fight.
//!
//! Each folder in `samples/` holds the slice's rules as they then were, the save, and `expected.txt`: what the world
//! that wrote the save held, and what it went on to do. None of these files may change.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use ledger_engine::{Catalog, Error, Event, Point, Unit, World};

/// A slice, with the stats and pools that are recorded for each of its units.
struct Slice {
    name: &'static str,
    stats: &'static [&'static str],
    pools: &'static [&'static str],
}

const ARPG: Slice = Slice {
    name: "arpg",
    stats: &["Level", "Experience", "WeaponDamage", "AttackSpeed", "MoveSpeed"],
    pools: &["Health", "Mana"],
};
const SHOOTER: Slice = Slice { name: "shooter", stats: &["Score", "Wave"], pools: &["Health", "Shield", "Ammo"] };

#[test]
fn a_save_of_the_action_rpg_opens_whole_and_runs_on() {
    ARPG.assert_runs_on();
}

#[test]
fn a_save_of_the_shooter_opens_whole_and_runs_on() {
    SHOOTER.assert_runs_on();
}

impl Slice {
    fn file(&self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release/samples").join(self.name).join(name)
    }

    fn catalog(&self) -> Catalog {
        Catalog::compile_files(&format!("{}.ledger", self.name), |path| fs::read(self.file(path))).unwrap()
    }

    fn assert_runs_on(&self) {
        let (catalog, expected) = (self.catalog(), fs::read_to_string(self.file("expected.txt")).unwrap());
        let (loaded, report) = World::load(&catalog, &fs::read(self.file("v1.save")).unwrap()).unwrap();
        assert_eq!(report.losses, [""; 0]);
        let (saved_again, _) = World::load(&catalog, &loaded.save()).unwrap();
        for world in [loaded, saved_again] {
            let actual = self.transcript(world).unwrap();
            for (index, (actual, expected)) in actual.lines().zip(expected.lines()).enumerate() {
                assert_eq!(actual, expected, "line {} of expected.txt", index + 1);
            }
            assert_eq!(actual.lines().count(), expected.lines().count());
        }
    }

    /// Describes the world now, half a second on and 20 seconds on, with every hit and heal in between.
    fn transcript(&self, mut world: World) -> Result<String, Box<dyn std::error::Error>> {
        let mut text = String::new();
        for ticks in [0, 30, 1170] {
            for _ in 0..ticks {
                world.advance(1)?;
                let now = world.now();
                for event in world.drain_events() {
                    match event {
                        Event::Damaged { unit, amount, .. } => {
                            writeln!(text, "{now}: #{} takes {amount}", unit.number())?
                        }
                        Event::Healed { unit, amount, .. } => {
                            writeln!(text, "{now}: #{} heals {amount}", unit.number())?
                        }
                        _ => {}
                    }
                }
            }
            for unit in world.units() {
                writeln!(text, "{}: #{} {}", world.now(), unit.number(), self.describe(&world, unit)?.join("\n  "))?;
            }
        }
        Ok(text)
    }

    /// Lists all that a game can read of a unit, leaving out zeroes and full charges.
    fn describe(&self, world: &World, unit: Unit) -> Result<Vec<String>, Error> {
        let (catalog, Point { x, y, z }) = (world.catalog(), world.position(unit)?);
        let (archetype, team) = (catalog.name(world.archetype(unit)?)?, world.link(unit, catalog.link("team")?)?);
        let mut lines = vec![format!("{archetype} of {team:?} at {x}, {y}, {z}")];
        lines.extend(world.is_dead(unit)?.then(|| "dead".to_owned()));
        let stats = self.stats.iter().map(|name| (name, world.stat(unit, catalog.stat(name).unwrap()).unwrap()));
        let pools = self.pools.iter().map(|name| (name, world.pool(unit, catalog.pool(name).unwrap()).unwrap()));
        let values =
            stats.chain(pools).filter(|(_, value)| *value != 0.0).map(|(name, value)| format!("{name} {value}"));
        lines.extend(Some(values.collect::<Vec<_>>().join(", ")).filter(|line| !line.is_empty()));
        if let Some(ability) = world.running_ability(unit)? {
            lines.push(format!("in the middle of {}", catalog.name(ability)?));
        }
        for held in world.effects(unit)? {
            let (name, stacks, gone) = (catalog.name(held.effect)?, held.stacks, held.ticks_gone);
            lines.push(format!("{stacks} {name} from {:?}, {gone} gone, {:?} left", held.source, held.ticks_left));
        }
        for ability in world.abilities(unit)? {
            let (name, cooldown) = (catalog.name(ability)?, world.cooldown(unit, ability)?);
            if cooldown.charges < cooldown.max_charges {
                lines.push(format!("{name} has {} charges, and one more in {}", cooldown.charges, cooldown.ticks_left));
            }
        }
        Ok(lines)
    }
}
