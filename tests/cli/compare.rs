//! `ledger compare`, on captures and saves that games have made.

use ledger_engine::{Catalog, World};

use crate::project::Project;

const RULES: &str = "pool Health max 100\ndamage Health\narchetype Wolf\n  full Health\n";

/// Plays a game in which the wolf takes a hit at tick 30, and writes its capture and its save.
fn add_peer(project: &Project, name: &str, rules: &str, (hit, kept_ticks, last_tick): (f64, u64, u64)) {
    let catalog = Catalog::compile(rules).unwrap();
    let mut world = World::new(&catalog, 1);
    world.set_capture(kept_ticks);
    let wolf = world.make(catalog.archetype("Wolf").unwrap()).unwrap();
    for tick in 1..=last_tick {
        world.advance(1).unwrap();
        if tick == 30 {
            world.place(wolf, [1.0, 0.0]).unwrap();
            world.deal(wolf, hit).unwrap();
        }
    }
    project.write(&format!("{name}.play"), world.capture_play());
    project.write(&format!("{name}.save"), world.save());
}

fn peers(second: (f64, u64, u64)) -> Project {
    let project = Project::empty().with("catalog.ledger", RULES);
    add_peer(&project, "a", RULES, (10.0, 100, 60));
    add_peer(&project, "b", RULES, second);
    project
}

#[test]
fn two_captures_part_at_a_tick_a_command_and_a_value() {
    let expected = "✗ they first differ at tick 30, and are the same from tick 10 to 29\n  \
        the first command that differs\n    a.play:12: deal 10 to wolf_1\n    b.play:12: deal 11 to wolf_1\n  \
        Health of Wolf #1\n    a.play: 90 of 100\n    b.play: 89 of 100\n";
    assert_eq!(peers((11.0, 40, 55)).run("compare a.play b.play").exits(1).out, expected);
}

#[test]
fn peers_that_agree_pass_over_the_ticks_that_both_have() {
    let project = peers((10.0, 40, 55));
    assert_eq!(project.run("compare a.play b.play").exits(0).says("the same from tick 10 to 55").err, "");
    project.run("compare b.save a.play").exits(0).says("the same at tick 55");
    project.run("compare a.save a.save").exits(0).says("the same at tick 60");
    project.run("compare a.save b.play").exits(1).says("no tick in common");
    project.run("compare a.save b.save").exits(1).says("the tick\n    a.save: 60\n    b.save: 55");
}

#[test]
fn a_difference_from_before_the_captures_is_said_to_be_that() {
    let project = peers((11.0, 8, 60));
    project.run("compare a.play b.play").exits(1).says("already differ at tick 52").says("Health of Wolf #1");
    project.run("compare a.save b.save").exits(1).says("the saves differ\n  Health of Wolf #1");
}

#[test]
fn other_rules_and_bad_files_are_named() {
    let project = peers((10.0, 100, 60)).with("notes.txt", "hello");
    add_peer(&project, "c", &RULES.replace("100", "90"), (10.0, 100, 60));
    project
        .run("compare a.play c.play")
        .exits(1)
        .says("ran different rules")
        .says("c.play was captured under other rules");
    project.run("compare a.play notes.txt").exits(1).says("notes.txt is no .play file");
    project.run("compare a.play gone.save").exits(2).says("gone.save");
}
