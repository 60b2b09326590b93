//! `ledger sim --weigh-all`.

use crate::project::Project;

const TRIAL: &str = "\
catalog game.ledger
trial \"blows\" runs 400
  vary blows over 1, 3
  measure harm = blows * (FLAT + roll(1, SIDES)) + IDLE * 0
";

fn project() -> Project {
    let rules = "const FLAT = 50\nconst SIDES = 6\nconst IDLE = 1\nconst UNREAD = 9\n";
    Project::empty().with("game.ledger", rules).with("game.play", TRIAL)
}

#[test]
fn numbers_are_ranked_for_each_combination() {
    let report = project().run("sim . --weigh-all --format json").exits(0).json();
    assert_eq!(report["trials"][0]["numbers"], 3);
    let weights = &report["trials"][0]["combinations"][1]["measures"][0]["weights"];
    assert_eq!([0, 1, 2].map(|rank| weights[rank]["line"].as_u64().unwrap()), [1, 2, 3]);
    assert_eq!((weights[0]["change"].as_f64(), weights[0]["pairs"].as_u64()), (Some(15.0), Some(400)));
    // One more side adds a half to each of three blows.
    let [low, high] = [0, 1].map(|end| weights[1]["interval"][end].as_f64().unwrap());
    assert!(1.0 < low && low < 1.5 && 1.5 < high && high < 2.0, "{report}");
    assert_eq!([0, 2].map(|rank| weights[rank]["unclear"].as_bool().unwrap()), [false, true]);
}

#[test]
fn the_text_is_the_same_for_any_number_of_threads() {
    let run = |threads: u32| project().run(&format!("sim . --weigh-all --runs 30 --threads {threads}")).exits(0);
    let ran =
        run(1).says("30 runs for each of 3 numbers").says("harm with blows = 3").says("1 number made no difference");
    assert_eq!(ran.says("game.ledger:1: 50 moved to 55 in `const FLAT = 50`"), run(4));
}

#[test]
fn wrong_calls_limits_and_failed_runs_are_reported() {
    project().run("sim . --weigh-all --format csv").exits(2).says("no CSV form");
    project().run("sim . --weigh-all --run 0").exits(2);
    project().run("sim . --weigh-all --runs 20000000").exits(1).says("game.play:2: cannot weigh").says("the limit");
    let failing = project().with("game.play", format!("{TRIAL}  expect blows = 1\n"));
    failing.run("sim . --weigh-all").exits(1).says("400 of 400 runs failed with blows = 3");
}
