use insta::assert_snapshot;
use serde_json::json;

use crate::project::{GUARD, Project};

const DICE: &str = r#"catalog guard.ledger

trial "a die against the barrier" runs 600
  vary bonus over 0, 27
  make k Knight
  make foe Knight
  deal roll(1, 6) + bonus to k from foe
  measure lost = 100 - k.Health
  overall
    expect highest(lost) = max(0, 6 + bonus - 30)
"#;

fn with_trial(text: &str) -> Project {
    Project::empty().with("guard.ledger", GUARD).with("dice.play", text)
}

#[test]
fn the_report_has_statistics_a_histogram_and_damage_by_source() {
    assert_snapshot!(with_trial(DICE).run("sim dice.play"), @r#"
    --- stdout
    a die against the barrier (dice.play, 600 runs for each of 2 combinations)

      lost        mean  95% interval  p5  p25  p50  p75  p95  histogram
      bonus = 0      0        0 to 0   0    0    0    0    0  0 █ 0
      bonus = 27  0.99   0.9 to 1.08   0    0    0    2    3  0 █▃▃▃ 3

      damage      a run   share  source
      bonus = 0    3.44  100.0%  foe: deal
      bonus = 27  30.44  100.0%  foe: deal

    ✓ 1 trial, all passing
    --- exit 0
    "#);
}

#[test]
fn json_has_the_known_odds() {
    let report = with_trial(DICE).run("sim . --runs 6000 --format json").exits(0).json();
    let combination = &report["trials"][0]["combinations"][1];
    assert_eq!((&combination["vary"], &combination["runs"]), (&json!({ "bonus": "27" }), &json!(6000)));

    // Faces 4, 5 and 6 get 1, 2 and 3 past the barrier: a mean of 1, with a deviation of 1.155.
    let lost = &combination["measures"][0];
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!((number(&lost["mean"]) - 1.0).abs() < 0.06, "{lost}");
    assert!((number(&lost["interval"][1]) - number(&lost["mean"]) - 1.96 * 1.155 / 6000_f64.sqrt()).abs() < 0.002);
    assert_eq!([&lost["percentiles"]["25"], &lost["percentiles"]["75"], &lost["highest"]], [0.0, 2.0, 3.0]);
    assert_eq!(
        lost["histogram"].as_array().unwrap().iter().map(|bucket| number(&bucket["count"])).sum::<f64>(),
        6000.0
    );
    assert!((number(&combination["damage"][0]["mean"]) - 30.5).abs() < 0.1);
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let project = with_trial(&DICE.replace("  overall", "  expect k.Health > 97\n  overall"));
    let run = |threads| project.run(&format!("sim . --runs 17000 --format json --threads {threads}")).exits(1);
    let alone = run(1);
    assert!(alone.json()["trials"][0]["combinations"][1]["failed_runs"].as_u64().unwrap() > 2000);
    assert_eq!(run(2), alone);
    assert_eq!(run(7), alone);
}

#[test]
fn a_run_replays_to_the_value_that_it_had() {
    let project = with_trial(DICE);
    let report = project.run("sim . --format json").json();
    let run = &report["trials"][0]["combinations"][1]["measures"][0]["highest_run"];
    project.run(&format!("sim . --run {run}")).exits(0).says("k.Health 100 → 97").says("measured lost = 3");
    let replay = &project.run(&format!("sim . --run {run} --format json")).json()["replays"][1];
    assert_eq!(replay["measures"], json!([{ "name": "lost", "unit": "number", "value": 3.0 }]));
}

#[test]
fn a_failed_run_says_how_to_replay_it() {
    let project = with_trial(&DICE.replace("  overall", "  expect k.Health > 97\n  overall"));
    let ran = project.run("play .").exits(1).says("bonus = 27, run ");
    assert_eq!(ran.last_line(), "✗ 1 trial, 1 failing");
    let command = ran.out.split('`').find_map(|part| part.strip_prefix("ledger ")).unwrap();
    project.run(&format!("{command} .")).exits(1).says("k.Health > 97");
}

#[test]
fn overall_binds_only_at_the_trials_own_number_of_runs() {
    let project = with_trial(&DICE.replace("highest", "lowest"));
    project.run("sim .").exits(1).says("bonus = 27");
    project.run("sim . --runs 50").exits(0).says("lowest(lost)").says("another number of runs");
}

#[test]
fn csv_is_one_table() {
    let play = "catalog guard.ledger\ntrial \"fixed\" runs 2\n  vary hit over -1, 40\n  make k Knight\n  \
                deal hit to k from k\n  measure left = k.Health\n";
    assert_snapshot!(with_trial(play).run("sim dice.play --format csv"), @r#"
    --- stdout
    file,trial,vary_hit,kind,name,unit,count,mean,mean_low,mean_high,deviation,lowest,p1,p5,p25,p50,p75,p95,p99,highest,from,below,source,side,ability,time,input,value,value_low,value_high,step
    dice.play,fixed,-1,measure,left,number,2,100,100,100,0,100,100,100,100,100,100,100,100,100,,,,,,,,,,,
    dice.play,fixed,-1,damage,deal,,,0,,,,,,,,,,,,,,,k,,,,,,,,
    dice.play,fixed,-1,bucket,left,number,2,,,,,,,,,,,,,,100,101,,,,,,,,,
    dice.play,fixed,40,measure,left,number,2,90,90,90,0,90,90,90,90,90,90,90,90,90,,,,,,,,,,,
    dice.play,fixed,40,damage,deal,,,40,,,,,,,,,,,,,,,k,,,,,,,,
    dice.play,fixed,40,bucket,left,number,2,,,,,,,,,,,,,,90,91,,,,,,,,,
    --- exit 0
    "#);
}

#[test]
fn csv_text_stays_text_in_a_spreadsheet() {
    let misread =
        "=1+1| @a, b|-2 armour|3/4|1e3|TRUE|Mar 3|3-MAR|Sept2|March 2030|3. März|3月4日|4 pm|2030-01-02T03:04";
    let guarded = misread.split('|').map(|title| (title, format!("'{title}")));
    for (title, cell) in
        guarded.chain(["盾", "March", "wave 3", "march of 3", "3t"].map(|title| (title, title.to_owned())))
    {
        let table = with_trial(&DICE.replace("a die against the barrier", title)).run("sim . --format csv").out;
        assert_eq!(table.starts_with('\u{feff}'), !title.is_ascii());
        let first = csv::Reader::from_reader(table.as_bytes()).into_records().next().unwrap().unwrap();
        assert_eq!(&first[1], cell);
    }
}

#[test]
fn a_measure_that_no_run_took_has_no_statistics() {
    let project = with_trial("catalog guard.ledger\ntrial \"t\" runs 3\n  if chance(0)\n    measure never = 1\n");
    project.run("sim .").exits(0).says("no run measured it");
    let measure = &project.run("sim . --format json").json()["trials"][0]["combinations"][0]["measures"][0];
    assert_eq!(*measure, json!({ "name": "never", "unit": "number", "count": 0 }));
}

#[test]
fn an_expect_of_such_a_measure_fails() {
    let trial = "trial \"t\" runs 3\n  if chance(0)\n    measure ttk = now\n  overall\n    expect mean(ttk) < 12s\n";
    let project = with_trial(&format!("catalog guard.ledger\n{trial}"));
    for command in ["play .", "sim ."] {
        project.run(command).exits(1).says("no run recorded `ttk`").says("dice.play:6");
    }
}

#[test]
fn a_trial_is_stopped_at_the_same_run_on_any_number_of_threads() {
    let runaway = "  if chance(1%)\n    advance 1t\n    advance 9000000000000t\n  overall";
    let project = with_trial(&DICE.replace("  overall", runaway));
    let run = |threads| project.run(&format!("sim . --format json --threads {threads}")).exits(1);
    let alone = run(1).says("the play was stopped");
    assert_eq!(alone.json()["trials"][0]["combinations"].as_array().unwrap().len(), 1);
    assert_eq!(run(2), alone);
    assert_eq!(run(16), alone);
}

#[test]
fn wrong_calls_and_errors_run_nothing() {
    let project = with_trial(DICE);
    for flags in ["--runs 0", "--threads 0", "--run 1 --format csv", "--filter coin"] {
        project.run(&format!("sim . {flags}")).exits(2);
    }
    Project::guard().run("sim .").exits(2).says("no trials");
    assert_eq!(project.with("z.play", "play\n").run("sim .").exits(1).says("z.play:1").out, "");
}

const QUESTIONS: &str = r#"catalog guard.ledger

trial "a blow that gets through" runs 200
  solve bonus from 0 to 60 by 1 for mean(lost) = 10
  weigh bonus by 2
  weigh delay = 1s by 1s
  make k Knight
  make foe Knight
  measure lost = 100 - k.Health every 1s
  advance delay
  deal roll(1, 20) + bonus to k from foe
  advance 2s until k.Health < 85
  advance 1s
"#;

#[test]
fn a_solve_its_weights_and_a_series_each_have_a_table() {
    assert_snapshot!(with_trial(QUESTIONS).run("sim dice.play"), @r#"
    --- stdout
    a blow that gets through (dice.play, 200 runs)

      solved  bonus  mean(lost)   95% interval
                 30       10.05  9.23 to 10.86  10 is in the interval at 30 only

      lost         mean   95% interval  p5  p25  p50  p75  p95  histogram
      bonus = 30  10.05  9.23 to 10.86   2    5    9   16   19  1 ▃█▇▄▆▇▅▆▆▅▄▄▅▂▅▅▅█▄▅ 20

      lost over time  at   mean   95% interval  p5 to p95
      bonus = 30      0s      0         0 to 0  0 to 0
                      1s      0         0 to 0  0 to 0
                      2s  10.05  9.23 to 10.86  2 to 19
                      3s  10.05  9.23 to 10.86  2 to 19
                      4s  10.05  9.23 to 10.86  2 to 19

      weights on lost  change  95% interval  pairs  raised
      bonus = 30           +2        2 to 2    200  bonus from 30 by 2
                            0        0 to 0    200  delay from 1s by 1s

      damage      a run   share  source
      bonus = 30  40.05  100.0%  foe: deal

    note: with bonus = 30, 149 of 200 runs reached the end of `advance 2s until k.Health < 85` with its condition still false (line 12)

    ✓ 1 trial, all passing
    --- exit 0
    "#);
}

#[test]
fn json_and_csv_have_the_same_answers_on_any_number_of_threads() {
    let project = with_trial(QUESTIONS);
    let ran = project.run("sim . --format json --threads 1").exits(0);
    assert_eq!(project.run("sim . --format json --threads 5"), ran);
    let combination = &ran.json()["trials"][0]["combinations"][0];
    let (solve, lost) = (&combination["solve"], &combination["measures"][0]);
    // The barrier holds 30, and the die gives 10.5.
    let taken = solve["taken"]["value"].as_f64().unwrap();
    assert!((29.0..=30.0).contains(&taken) && solve["taken"]["statistic"] == lost["mean"], "{solve}");
    assert_eq!([&lost["weights"][0]["name"], &lost["weights"][1]["name"]], ["bonus", "delay"]);
    assert_eq!(
        lost["series"][0],
        json!({ "tick": 0, "seconds": 0.0, "count": 200, "mean": 0.0, "interval": [0.0, 0.0], "band": [0.0, 0.0] })
    );

    let table = project.run("sim . --format csv").exits(0).out;
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let cells = |kind: &str, column: &str| -> Vec<f64> {
        rows.iter().filter(|row| row["kind"] == kind).map(|row| row[column].parse().unwrap()).collect()
    };
    let each = |list: &serde_json::Value, field: &str| -> Vec<f64> {
        list.as_array().unwrap().iter().map(|item| item[field].as_f64().unwrap()).collect()
    };
    assert_eq!(cells("solved", "value"), [taken]);
    assert_eq!(cells("tried", "mean"), each(&solve["steps"], "statistic"));
    assert_eq!(cells("weight", "mean"), each(&lost["weights"], "change"));
    assert_eq!(cells("series", "time"), each(&lost["series"], "seconds"));
    assert_eq!(cells("unmet", "count"), [combination["unmet_runs"].as_f64().unwrap()]);
}

#[test]
fn a_replay_is_of_the_value_solved_for_and_of_each_raised_name() {
    let project = with_trial(QUESTIONS);
    let report = project.run("sim . --format json").json();
    let taken = report["trials"][0]["combinations"][0]["solve"]["taken"]["text"].as_str().unwrap();
    let replays = project.run("sim . --run 4 --format json").exits(0).json();
    let varied: Vec<_> = replays["replays"].as_array().unwrap().iter().map(|replay| replay["vary"].clone()).collect();
    let raised = [json!({ "bonus": format!("{taken} + 2") }), json!({ "bonus": taken, "delay": "1s + 1s" })];
    assert_eq!(varied, [&[json!({ "bonus": taken })], &raised[..]].concat());
}

#[test]
fn ends_that_do_not_enclose_the_value_fail_every_command() {
    let project = with_trial(&QUESTIONS.replace("to 60", "to 5"));
    for command in ["play .", "sim .", "sim . --runs 7", "sim . --run 0"] {
        project.run(command).exits(1).says("mean(lost) is 0 at bonus = 0, and 0 at bonus = 5").says("dice.play:4");
    }
}

#[test]
fn a_value_that_does_not_compile_shows_the_line_of_the_rules() {
    let play = "catalog a.ledger\ntrial \"t\" runs 2\n  vary Parts over 0, 4\n  measure each = Portion\n";
    let project =
        Project::empty().with("a.ledger", "const Parts = 2\nconst Portion = 100 / Parts\n").with("a.play", play);
    project.run("sim .").exits(1).says("no run was made").says("25 to 25").says("100 / Parts  (a.ledger:2)");
    project.run("sim . --run 1").exits(1).says("divides by zero").says("measured each = 25");
}

#[test]
fn one_run_prints_no_interval() {
    let project = with_trial(QUESTIONS);
    let text = project.run("sim . --runs 1").exits(0).says("weights on lost").out;
    assert!(!text.contains("interval"), "{text}");
    let table = project.run("sim . --runs 1 --format csv").out;
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let column = reader.headers().unwrap().iter().position(|name| name == "mean_low").unwrap();
    assert!(reader.records().all(|row| row.unwrap()[column].is_empty()));
}
