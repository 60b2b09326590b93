//! `ledger search`, and searches under `ledger play`.

use insta::assert_snapshot;
use serde_json::json;

use crate::project::Project;

const SEARCHES: &str = r#"catalog ../guard.ledger

setup
  make k Knight

search "the barrier holds"
  moves up to 4
    for blow in [10, 20]
      deal blow to k
  expect k.Health = 100

search "a parry ends"
  moves up to 2
    act k Parry
    advance random(1s, 1s)
  seek highest k remaining Parrying
"#;

fn project() -> Project {
    Project::guard().with("tests/holes.play", SEARCHES)
}

#[test]
fn play_counts_searches_apart_and_shows_the_play_that_fails() {
    let ran = project().run("play .").exits(1).says("    play \"found: the barrier holds\"\n      deal 20 to k\n");
    assert_eq!(ran.last_line(), "✗ 2 plays, 8 steps, 2 searches, 1 failing");
    assert_eq!(project().run("play . --filter ends").exits(0).last_line(), "✓ 1 search, all passing");

    let report = project().run("play . --format json").json();
    assert_eq!((&report["searches"], &report["failing"]), (&json!(2), &json!(1)));
    let result = &report["results"][2];
    assert_eq!((&result["kind"], &result["moves"]), (&json!("search"), &json!(["deal 20 to k", "deal 20 to k"])));
    assert_eq!(result["failures"][0]["line"], 10);

    let junit = project().run("play . --format junit").out;
    let document = roxmltree::Document::parse(&junit).unwrap();
    assert_eq!(["tests", "failures"].map(|name| document.root_element().attribute(name)), [Some("4"), Some("1")]);
    assert!(junit.contains("it fails after 2 moves"), "{junit}");
}

#[test]
fn search_prints_each_report_with_its_play() {
    assert_snapshot!(project().run("search ."), @r#"
    --- stdout
    tests/holes.play
      ✗ the barrier holds (6 moves tried, 4 states)
        it fails after 2 moves

        play "found: the barrier holds"
          deal 20 to k
          deal 20 to k
          expect k.Health = 100

    failed: expected k.Health = 100, found k.Health = 90
      --> tests/holes.play:10:3
       |
    10 |   expect k.Health = 100
       |   ^^^^^^^^^^^^^^^^^^^^^
       |
       = expected: k.Health = 100
       = actual: k.Health = 90
       = why: 0.00s  make k Knight  (holes.play:4)
              0.00s    k is made from Knight  (holes.play:4)
              0.00s      k.Health opens at 100  (holes.play:4)
              0.00s  deal blow to k  (holes.play:9)
              0.00s    k takes 0 damage (of 20; 20 absorbed)  (holes.play:9)
              0.00s      k's Barred at Soak takes it from 20 to 0  (guard.ledger:8)
              0.00s      k.Health 100 → 100 (0)  (holes.play:9)
              0.00s  deal blow to k  (holes.play:9)
              0.00s    k takes 10 damage (of 20; 10 absorbed)  (holes.play:9)
              0.00s      k's Barred at Soak takes it from 20 to 10  (guard.ledger:8)
              0.00s      k.Health 100 → 90 (-10)  (holes.play:9)

      ✓ a parry ends (6 moves tried, 5 states)
        every sequence of up to 2 moves was tried
        highest k remaining Parrying found: 0.5s, in 1 move
        a move drew, so this holds for this seed only (seed 0)

        play "best: a parry ends"
          act k Parry
          expect k remaining Parrying = 0.5s

    `--out DIR` writes each play as a file
    ✗ 2 searches, 1 failing
    --- exit 1
    "#);
}

#[test]
fn json_holds_the_same_facts_on_any_number_of_threads() {
    let [alone, together] = [1, 4].map(|threads| project().run(&format!("search . --format json --threads {threads}")));
    assert_eq!(alone, together);
    let report = alone.exits(1).json();
    let (failed, passed) = (&report["searches"][0], &report["searches"][1]);
    assert_eq!((&failed["ending"], &passed["ending"]), (&json!("failed"), &json!("exhausted")));
    assert_eq!((&failed["drew"], &passed["drew"]), (&json!(false), &json!(true)));
    let best = json!({ "seek": "highest", "expression": "k remaining Parrying", "unit": "seconds", "value": 0.5 });
    assert_eq!(passed["best"], best);
    project()
        .with("tests/kept.play", failed["play"].as_str().unwrap())
        .run("play tests/kept.play")
        .exits(1)
        .says("= 90");
}

#[test]
fn the_files_that_it_writes_run_from_where_they_are() {
    let project = project();
    project.run("search tests --out out/deep").exits(1).says("written to out/deep/holes-the-barrier-holds.play");
    assert!(project.read("out/deep/holes-the-barrier-holds.play").starts_with("catalog ../../guard.ledger\n"));
    project
        .run("play out/deep/holes-the-barrier-holds.play")
        .exits(1)
        .says("expected k.Health = 100, found k.Health = 90");
    project.run("play out/deep/holes-a-parry-ends.play").exits(0);
    project.run("fmt --check out").exits(0);
}

#[cfg(unix)]
#[test]
fn a_folder_behind_a_symbolic_link_works_by_either_path() {
    let project = project().with("far/away/note.txt", "");
    std::os::unix::fs::symlink(project.path("far/away"), project.path("near")).unwrap();
    project.run("search tests --filter ends --out near").exits(0);
    project.run("play near").exits(0);
    project.run("play far").exits(0);
}

#[test]
fn it_replaces_no_file_and_repeats_none() {
    let project = project().with("out/holes-the-barrier-holds.play", "mine");
    for _ in 0..2 {
        project.run("search tests --out out").says("written to out/holes-the-barrier-holds-2.play");
    }
    assert_eq!(project.read("out/holes-the-barrier-holds.play"), "mine");
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 3);
}

#[test]
fn a_title_cannot_lead_out_of_the_folder() {
    let project = project().with("tests/holes.play", SEARCHES.replace("the barrier holds", &"../é".repeat(200)));
    let report = project.run("search tests --out out --format json").json();
    let written = report["searches"][0]["written"].as_str().unwrap();
    assert!(written.starts_with("out/holes-é-é") && written.len() < 140, "{written}");
    project.run(&format!("play {written}")).exits(1).says("= 90");
}

#[test]
fn a_wrong_call_or_a_broken_file_runs_nothing() {
    Project::guard().run("search .").exits(2).says("no searches");
    project().run("search . --out guard.play").exits(2).says("guard.play is not a folder");
    project()
        .with("bad.play", "catalog guard.ledger\nsearch \"s\"\n  make k Knight\n")
        .run("search .")
        .exits(1)
        .says("no `moves`");
}
