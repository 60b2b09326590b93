use insta::assert_snapshot;
use serde_json::json;

use crate::project::{GUARD, GUARD_PLAY, Project, Ran};

fn failing() -> Project {
    Project::guard().with("guard.play", GUARD_PLAY.replace("= 87.5", "= 57.5"))
}

#[test]
fn passing_plays_end_with_the_status_line() {
    assert_snapshot!(Project::guard().run("play guard.play"), @r#"
    --- stdout
    guard.play
      ✓ the barrier goes first (3 steps)
      ✓ a parry spares the barrier (5 steps)
    ✓ 2 plays, 8 steps, all passing
    --- exit 0
    "#);
}

#[test]
fn a_failure_shows_its_line_values_note_and_causes() {
    assert_snapshot!(failing().run("play guard.play"), @r#"
    --- stdout
    guard.play
      ✗ the barrier goes first (3 steps)

    failed: expected k.Health = 57.5, found k.Health = 87.5
     --> guard.play:6:3
      |
    6 |   expect k.Health = 57.5 from rules: 100 - (42.5 - 30)
      |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = expected: k.Health = 57.5
      = actual: k.Health = 87.5
      = note: from rules: 100 - (42.5 - 30)
      = why: 0.00s  make k Knight  (guard.play:4)
             0.00s    k is made from Knight  (guard.play:4)
             0.00s      k.Health opens at 100  (guard.play:4)
             0.00s  deal 42.5 to k  (guard.play:5)
             0.00s    k takes 12.5 damage (of 42.5; 30 absorbed)  (guard.play:5)
             0.00s      k's Barred at Soak takes it from 42.5 to 12.5  (guard.ledger:8)
             0.00s      k.Health 100 → 87.5 (-12.5)  (guard.play:5)

      ✓ a parry spares the barrier (5 steps)
    ✗ 2 plays, 8 steps, 1 failing
    --- exit 1
    "#);
}

#[test]
fn a_failure_brings_out_the_warnings_that_may_explain_it() {
    let project = Project::guard().with("guard.ledger", GUARD.replace(" at Parry", ""));
    project.run("play guard.play").exits(1).says("k.Barrier = 30").says("warning:");
}

#[test]
fn a_broken_file_does_not_stop_the_others() {
    let project = Project::guard().with("a.play", GUARD_PLAY.replace("act k Parry", "act k Pary"));
    let ran = project.run("play .").exits(1).says("a.play:10");
    assert_eq!(ran.last_line(), "✗ 2 plays, 8 steps, 1 file with errors");
}

#[test]
fn a_catalog_stands_for_the_plays_beside_it() {
    let project = Project::guard().with("alone.ledger", GUARD);
    assert_eq!(project.run("play guard.ledger guard.play"), project.run("play guard.play"));
    project.run("play alone.ledger").exits(2).says("holds rules, not plays");
}

#[test]
fn a_filter_picks_by_title_or_file_name_in_any_case() {
    let project = failing();
    assert_eq!(project.run("play . --filter PARRY").exits(0).last_line(), "✓ 1 play, 5 steps, all passing");
    project.run("play . --filter guard").exits(1).says("2 plays");
    project.run("play . --filter dodge").exits(2).says("`dodge`");
}

#[test]
fn a_file_with_no_plays_does_not_pass() {
    Project::guard().with("guard.play", "catalog guard.ledger\n").run("play .").exits(2).says("no plays");
}

#[test]
fn the_log_gives_every_number_its_cause() {
    assert_snapshot!(Project::guard().run("play guard.play --log"), @r#"
    --- stdout
    guard.play
      ✓ the barrier goes first (3 steps)
        0.00s  make k Knight                                          (guard.play:4)
                 k is made from Knight                                (guard.play:4)
                   k.Health opens at 100                              (guard.play:4)
                   k.Barrier opens at 30                              (guard.play:4)
               deal 42.5 to k                                         (guard.play:5)
                 k takes 12.5 damage (of 42.5; 30 absorbed)           (guard.play:5)
                   k's Barred at Soak takes it from 42.5 to 12.5      (guard.ledger:8)
                     k loses 30 Barrier                               (guard.ledger:9)
                       k.Barrier 30 → 0 (-30)                         (guard.ledger:9)
                   k.Health 100 → 87.5 (-12.5)                        (guard.play:5)
      ✓ a parry spares the barrier (5 steps)
        0.00s  make k Knight                                          (guard.play:9)
                 k is made from Knight                                (guard.play:9)
                   k.Health opens at 100                              (guard.play:9)
                   k.Barrier opens at 30                              (guard.play:9)
               act k Parry                                            (guard.play:10)
                 k uses Parry                                         (guard.play:10)
                   k gets Parrying for 0.5s from k                    (guard.ledger:17)
               deal 10 to k                                           (guard.play:11)
                 10 damage to k: refused Prevented                    (guard.play:11)
                   k's Parrying at Parry prevents it                  (guard.ledger:13)
    ✓ 2 plays, 8 steps, all passing
    --- exit 0
    "#);
}

#[test]
fn json_holds_the_same_facts() {
    assert_snapshot!(failing().run("play guard.play --filter first --format json"), @r#"
    --- stdout
    {
      "passed": false,
      "plays": 1,
      "steps": 3,
      "trials": 0,
      "searches": 0,
      "failing": 1,
      "files_with_errors": 0,
      "results": [
        {
          "title": "the barrier goes first",
          "file": "guard.play",
          "line": 3,
          "kind": "play",
          "steps": 3,
          "passed": false,
          "failures": [
            {
              "message": "expected k.Health = 57.5, found k.Health = 87.5",
              "file": "guard.play",
              "line": 6,
              "column": 3,
              "end_line": 6,
              "end_column": 55,
              "step": 3,
              "expected": "k.Health = 57.5",
              "actual": "k.Health = 87.5",
              "note": "from rules: 100 - (42.5 - 30)",
              "causes": [
                {
                  "tick": 0,
                  "depth": 0,
                  "text": "make k Knight",
                  "file": "guard.play",
                  "line": 4
                },
                {
                  "tick": 0,
                  "depth": 1,
                  "text": "k is made from Knight",
                  "file": "guard.play",
                  "line": 4
                },
                {
                  "tick": 0,
                  "depth": 2,
                  "text": "k.Health opens at 100",
                  "file": "guard.play",
                  "line": 4
                },
                {
                  "tick": 0,
                  "depth": 0,
                  "text": "deal 42.5 to k",
                  "file": "guard.play",
                  "line": 5
                },
                {
                  "tick": 0,
                  "depth": 1,
                  "text": "k takes 12.5 damage (of 42.5; 30 absorbed)",
                  "file": "guard.play",
                  "line": 5
                },
                {
                  "tick": 0,
                  "depth": 2,
                  "text": "k's Barred at Soak takes it from 42.5 to 12.5",
                  "file": "guard.ledger",
                  "line": 8
                },
                {
                  "tick": 0,
                  "depth": 2,
                  "text": "k.Health 100 → 87.5 (-12.5)",
                  "file": "guard.play",
                  "line": 5
                }
              ]
            }
          ]
        }
      ],
      "diagnostics": []
    }
    --- exit 1
    "#);
}

#[test]
fn json_holds_the_log_when_asked() {
    let result = &Project::guard().run("play . --log --format json").exits(0).json()["results"][0];
    let last = result["log"].as_array().unwrap().last().unwrap();
    assert_eq!(
        *last,
        json!({ "tick": 0, "depth": 2, "text": "k.Health 100 → 87.5 (-12.5)", "file": "guard.play", "line": 5 })
    );
}

#[test]
fn junit_is_well_formed_whatever_the_titles() {
    let project = failing().with("broken.play", "catalog gone.ledger\n");
    project.write("guard.play", project.read("guard.play").replace("goes first", "<goes> & \x1b ]]>"));
    let ran = project.run("play broken.play guard.play --format junit").exits(1);
    let document = roxmltree::Document::parse(&ran.out).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));

    let totals = ["tests", "failures", "errors"].map(|name| document.root_element().attribute(name).unwrap());
    assert_eq!(totals, ["3", "1", "1"]);
    let titles: Vec<_> = named("testcase").map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(titles, ["check", "the barrier <goes> & \u{fffd} ]]>", "a parry spares the barrier"]);
    assert!(named("failure").next().unwrap().text().unwrap().contains("guard.play:6"));
    assert!(named("error").next().unwrap().text().unwrap().contains("no such file"));
}

#[test]
fn junit_gives_plays_with_one_title_different_names() {
    let plays = ["same", "same", "same (2)", "same"].map(|title| format!("play \"{title}\"\n  make k Knight\n"));
    let text = format!("catalog guard.ledger\n{}", plays.concat());
    let ran =
        Project::guard().with("a.play", &text).with("b.play", &text).run("play a.play b.play --format junit").exits(0);
    let document = roxmltree::Document::parse(&ran.out).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: Vec<_> = cases.map(|case| case.attribute("name").unwrap()).collect();
    assert_eq!(names, ["same", "same (2)", "same (2) (2)", "same (3)"].repeat(2));
}

#[test]
fn a_title_cannot_steer_the_terminal() {
    let project = Project::guard().with("guard.play", GUARD_PLAY.replace("goes", "\x1b[2J"));
    let ran = Ran::from(project.command().args(["play", "."]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    assert!(!ran.to_string().contains("\x1b[2J"));
}
