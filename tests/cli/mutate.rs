//! `ledger mutate`.

use serde_json::json;

use crate::project::{Project, in_repository};

fn project() -> Project {
    let rules = "table Moves(Name: key, Power) from \"moves.csv\"\nconst BONUS = 2\n";
    Project::empty()
        .with("game.ledger", rules)
        .with("moves.csv", "Name,Power\nJab,10\nKick,30\n")
        .with("game.play", "catalog game.ledger\nplay \"jab\"\n  expect Moves.Jab.Power + BONUS = 12\n")
}

#[test]
fn survivors_are_listed_by_place_and_fail_nothing() {
    let expected =
        "moves.csv:3: 30 moved to 33 in `Moves.Kick.Power`  (never reached)\n2 of 3 changes caught (66.6%)\n";
    assert_eq!(project().run("mutate .").exits(0).out, expected);
    let survivor = json!({
        "kind": "number", "file": "moves.csv", "line": 3, "within": "Moves.Kick.Power", "before": "30", "after": "33",
        "text": "30 moved to 33 in `Moves.Kick.Power`", "reached": false,
    });
    let expected = json!({
        "passed": true, "changes": 3, "caught": 2, "overran": 0, "skipped": 0, "share": 0.666666, "survivors": [survivor],
    });
    assert_eq!(project().run("mutate . --format json").json(), expected);
}

#[test]
fn at_least_takes_a_percentage_or_a_fraction() {
    project().run("mutate . --at-least 0.6").exits(0);
    project().run("mutate . --at-least 67%").exits(1).says("which is under 67%");
    project().run("mutate . --at-least 90").exits(2).says("a share is from 0% to 100%");
}

#[test]
fn a_change_is_caught_by_any_file_that_reads_it_and_by_trials_if_asked() {
    let trial = "catalog ../game.ledger\ntrial \"kick\" runs 2\n  expect Moves.Kick.Power = 30\n";
    let project = project().with("more/kick.play", trial);
    project.run("mutate .").says("2 of 3 changes caught");
    project.run("mutate . --trials --at-least 100%").exits(0).says("3 of 3 changes caught (100%)");
    project.run("mutate more").exits(2).says("--trials");
}

#[test]
fn rules_that_are_broken_or_fail_already_are_refused() {
    let failing = project().with("moves.csv", "Name,Power\nJab,11\n");
    failing.run("mutate .").exits(1).says("game.play:2: \"jab\" fails with nothing changed");
    let broken = project().with("game.ledger", "const BONUS =\n").run("mutate . --format json").exits(1);
    assert_eq!(broken.json()["diagnostics"][0]["file"], "game.ledger");
}

#[test]
fn the_result_is_the_same_for_any_number_of_threads() {
    let run = |threads: u32| in_repository(&format!("mutate content/slices/shooter --threads {threads}")).exits(0);
    assert_eq!(run(1).says("changes caught"), run(5));
}
