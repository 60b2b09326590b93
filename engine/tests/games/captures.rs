//! Playing a capture reaches the world that it was taken from.

use std::collections::{BTreeMap, BTreeSet};

use ledger_core::check::check;
use ledger_core::journal::Level;
use ledger_core::world::facts_of_save;
use ledger_engine::{Catalog, World};
use ledger_tools::play::Runner;
use ledger_tools::share::{self, Link};
use ledger_tools::timeline::Timeline;

use crate::random_game::RandomGame;
use crate::{catalogs, ticks_for};

/// Plays a world's link as the playground would, and asserts that it ends in that world. Gives the play's text.
fn assert_replays(world: &World) -> String {
    let link = world.capture_link("https://example.test/ledger/#old").unwrap();
    assert!(link.starts_with("https://example.test/ledger/#v1."));
    let Ok(Link::Project(project)) = share::decode(&link) else { panic!("the link does not open") };
    let (compilation, text) = (check(&project.play_file, &project.files), &project.files[&project.play_file]);
    assert_eq!(*text, world.capture_play());
    let errors = compilation.diagnostics.iter().filter(|found| found.is_error());
    let errors: Vec<_> =
        errors.map(|it| (&it.message, text.lines().nth(compilation.sources.line(it.span) as usize - 1))).collect();
    assert!(errors.is_empty(), "{:?}: {errors:#?}", world.catalog());
    let (catalog, script) = (compilation.catalog.clone().unwrap(), compilation.plays.as_ref().unwrap()[0].clone());
    let mut runner = Runner::new(catalog, script, compilation.sources.clone(), Level::Events);
    let failures = &runner.run_to_end().failures;
    assert!(failures.iter().all(|failure| failure.message.starts_with("fault")), "{failures:?}");
    let saves = [world.save(), runner.world().save()];
    if saves[0] != saves[1] {
        let [game, replay] =
            saves.map(|save| facts_of_save(&save).unwrap().into_iter().map(|it| (it.subject, it.value)));
        panic!("{text}\n{:?} went another way: {:?}", world.catalog(), game.zip(replay).find(|(a, b)| a != b));
    }

    let mut timeline = Timeline::new(&compilation, 0).unwrap();
    while !timeline.work(u32::MAX) {}
    let summary = timeline.summary();
    assert!(summary.cut_short.is_some() || u64::from(summary.steps) == runner.report().steps);
    text.clone()
}

/// Gives the ticks that a capture covers.
fn ticks_in(play: &str) -> u64 {
    play.lines().filter_map(|line| line.strip_prefix("  advance ")?.strip_suffix('t')?.parse::<u64>().ok()).sum()
}

fn soldiers() -> World {
    let catalog =
        Catalog::compile("field Name: text\npool Health max 900\ndamage Health\narchetype Soldier\n  full Health")
            .unwrap();
    let mut world = World::new(&catalog, 3);
    world.set_capture(100);
    (0..3).for_each(|_| _ = world.make(catalog.archetype("Soldier").unwrap()));
    world
}

#[test]
fn for_every_command_on_every_slice_and_recipe() {
    let mut verbs = BTreeSet::new();
    for (path, catalog) in catalogs() {
        let mut game = RandomGame::new(&catalog, 5);
        game.world.set_capture(160);
        for tick in 1..=ticks_for(&path) {
            game.tick();
            if tick % 200 == 0 {
                let play = assert_replays(&game.world);
                assert!((160..=200).contains(&ticks_in(&play)), "{path:?} kept {} ticks", ticks_in(&play));
                verbs.extend(
                    play.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split(' ').next()?.to_owned())),
                );
            }
        }
    }
    let all = "act add advance apply cue deal despawn do extend face halt heal interrupt let load make move place raise \
               recharge remove revive rolls seed set take trigger";
    assert_eq!(verbs.into_iter().collect::<Vec<_>>().join(" "), all);
}

#[test]
fn through_rollbacks_to_either_timeline() {
    let (_, catalog) = catalogs().swap_remove(3);
    let mut game = RandomGame::new(&catalog, 8);
    let before_capturing = game.world.snapshot();
    game.world.set_capture(120);
    let mut snapshots = Vec::new();
    for round in 0..6 {
        (0..50).for_each(|_| game.tick());
        snapshots.push(game.world.snapshot());
        (0..20).for_each(|_| game.tick());
        game.world.restore(&snapshots[round * 2 % snapshots.len()]).unwrap();
        (0..9).for_each(|_| game.tick());
        assert!(ticks_in(&assert_replays(&game.world)) >= 59);
    }
    game.world.restore(&before_capturing).unwrap();
    game.tick();
    assert_eq!(ticks_in(&assert_replays(&game.world)), 1);
}

#[test]
fn a_capture_reads_as_a_designer_would_write_it() {
    let mut world = soldiers();
    let [first, second] = [1, 2].map(|number| ledger_engine::Unit::from_number(number).unwrap());
    world.advance(500).unwrap();
    world.deal(first, ledger_engine::Amount::new(2.5).source(second)).unwrap();
    (0..3).for_each(|_| world.advance(1).unwrap());
    let play = assert_replays(&world);
    let (head, lines) = play.split_once("  let soldier_1 = unit(1)\n").unwrap();
    assert!(head.contains("catalog \"catalog.ledger\"\n\nplay \"ticks 400 to 503 of a game\"\n  load \""), "{head}");
    let expected = "  let soldier_2 = unit(2)\n  let soldier_3 = unit(3)\n  advance 100t\n  \
                    deal 2.5 to soldier_1 from soldier_2\n  advance 3t\n";
    assert_eq!(lines, expected);
}

#[test]
fn what_no_line_can_say_starts_it_afresh() {
    let say = |world: &mut World| {
        let field = world.catalog().field("Name").unwrap();
        world.set_field(world.units().next().unwrap(), field, "the \"Kid\"\n").unwrap();
    };
    let reload = |world: &mut World| _ = world.reload(&world.catalog().clone()).unwrap();
    let carry_in = |world: &mut World| _ = world.load_units(&world.save()).unwrap();
    for interruption in [say, reload, carry_in, |world: &mut World| world.reseed(u64::MAX)] {
        let mut world = soldiers();
        world.advance(40).unwrap();
        interruption(&mut world);
        assert_eq!(ticks_in(&assert_replays(&world)), 0);
        world.advance(7).unwrap();
        assert_eq!(ticks_in(&assert_replays(&world)), 7);
    }
}

#[test]
fn a_flood_of_commands_keeps_within_its_bound() {
    let mut world = soldiers();
    let unit = world.units().next().unwrap();
    (0..300_000).for_each(|step| _ = world.place(unit, [f64::from(step) / 7.0, 1.0 / 3.0]));
    assert!((4 << 20..(5 << 20) + (128 << 10)).contains(&world.capture_play().replace("  place", "place").len()));
}

#[test]
fn a_link_holds_files_that_lie_above_the_first() {
    let files = BTreeMap::from([
        ("res://game/rules/root.ledger", "include \"../shared/base.ledger\"\narchetype Stone"),
        ("res://game/shared/base.ledger", "stat Weight"),
    ]);
    let catalog = Catalog::compile_files("res://game/rules/root.ledger", |path| files.get(path).ok_or(path.to_owned()));
    assert_replays(&World::new(&catalog.unwrap(), 0));
}
