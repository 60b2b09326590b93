//! Any save is refused, or gives a world that runs on and can be saved and loaded again.
//!
//! An input is the name of one of the project's plays, whose catalog is used; a line break; and a save's body. The body
//! is given a right header and checksum, since anyone can compute those.
#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ledger_core::journal::Level;
use ledger_engine::{Ability, Catalog, World};
use ledger_fuzz::{Project, examples, play_briefly, sow};
use libfuzzer_sys::fuzz_target;
use xxhash_rust::xxh64::xxh64;

const HEADER_BYTES: usize = 14;
const CHECKSUM_BYTES: usize = 8;

type Rules = (Catalog, Vec<Ability>);

static CATALOGS: LazyLock<BTreeMap<Vec<u8>, Rules>> = LazyLock::new(|| {
    let compile = |(name, project): (String, Project)| {
        let (catalog, compiled) = (project.catalog()?, project.check().catalog?);
        let abilities = compiled.names.abilities.keys().map(|name| catalog.ability(name).unwrap()).collect();
        Some((name.into_bytes(), (catalog, abilities)))
    };
    examples().into_iter().filter_map(compile).collect()
});

fuzz_target!(init: sow("save", seeds), |bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let (Some((catalog, abilities)), Some(body)) = (parts.next().and_then(|name| CATALOGS.get(name)), parts.next())
    else {
        return;
    };
    World::load(catalog, body).ok();
    World::load(catalog, &seal(1, body)).map(|(mut world, _)| run_on(&mut world, abilities)).ok();
    let Ok((mut world, _)) = World::load(catalog, &seal(2, body)) else { return };
    World::load(catalog, &world.save()).unwrap();
    run_on(&mut world, abilities);
    World::load(catalog, &world.save()).unwrap();
});

fn run_on(world: &mut World, abilities: &[Ability]) {
    // It fails only at the end of time.
    world.advance(3).ok();
    let units: Vec<_> = world.units().take(3).collect();
    for (&unit, &other) in units.iter().zip(units.iter().rev()) {
        world.effects(unit).map(Iterator::count).ok();
        for &ability in abilities {
            world.cooldown(unit, ability).ok();
            world.act(unit, ability, other).ok();
            world.act(unit, ability, &units[..0]).ok();
        }
        world.deal(other, 30.0).ok();
    }
    world.advance(20).ok();
    units.first().map(|&unit| world.despawn(unit));
    world.advance(2).ok();
    world.drain_events().for_each(drop);
}

fn seal(version: u8, body: &[u8]) -> Vec<u8> {
    let mut save = [&b"LDGR"[..], &[version, 0], &(body.len() as u64).to_le_bytes()[..], body].concat();
    save.extend(xxh64(&save, 0).to_le_bytes());
    save
}

/// Worlds from the start, middle and end of each play.
fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (name, project) in examples() {
        for mut runner in Project::runners(&project.check(), Level::Off) {
            let mut saves = Vec::new();
            play_briefly(&mut runner, |_, save| saves.extend((saves.len() < 200).then(save)));
            for save in saves.iter().rev().step_by(saves.len() / 4 + 1) {
                let body = &save[HEADER_BYTES..save.len() - CHECKSUM_BYTES];
                assert_eq!(seal(2, body), *save, "this target writes another format than the engine");
                seeds.push([name.as_bytes(), b"\n", body].concat());
            }
        }
    }
    seeds
}
