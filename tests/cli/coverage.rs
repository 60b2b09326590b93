//! `ledger play --coverage`.

use serde_json::json;

use crate::project::Project;

const RULES: &str = "\
pool Health max 100
damage Health
effect Thorns
  after Damage of holder when event.amount > 0
    deal 1 to holder
effect Mending
  before Heal of holder when holder.Health < 50
    scale 2
archetype Knight
  full Health
  has Thorns
";

fn project() -> Project {
    let play = "catalog rules.ledger\nplay \"thorns\"\n  make k Knight\n  deal 5 to k\n  expect k.Health = 94\n";
    Project::empty().with("rules.ledger", RULES).with("a.play", play)
}

#[test]
fn what_was_missed_is_listed_and_does_not_fail_the_run() {
    let listed = "\
rules.ledger:4: never false: event.amount > 0
rules.ledger:4: skipped as still running: after Damage of holder when event.amount > 0
rules.ledger:7: never ran: before Heal of holder when holder.Health < 50
rules.ledger:8: never ran: scale 2
coverage: 2 of 4 lines ran; 0 of 2 conditions came out both ways
";
    project().run("play . --coverage").exits(0).says(listed);
    assert!(!project().run("play .").out.contains("coverage"));
}

#[test]
fn play_files_that_share_rules_add_up() {
    let trial = "catalog ../rules.ledger\ntrial \"mend\" runs 50\n  make k Knight\n  apply Mending to k\n  \
                 deal roll(1, 90) to k\n  heal 1 to k\n";
    let report = project().with("more/b.play", trial).run("play . --coverage --format json").exits(0).json();
    let [file] = &report["coverage"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(file["lines"][1], json!({ "line": 5, "text": "deal 1 to holder", "tests": 2 }));
    assert_eq!(file["conditions"][1], json!({ "line": 7, "text": "holder.Health < 50", "true_in": 1, "false_in": 1 }));
}

#[test]
fn lcov_has_lines_and_branches() {
    let project = project();
    let ran = project.run("play . --lcov out.info --format junit").exits(0);
    assert!(roxmltree::Document::parse(&ran.out).is_ok() && ran.err.contains("2 of 4 lines ran"), "{ran}");
    let expected = "TN: SF:rules.ledger BRDA:4,0,0,1 BRDA:4,0,1,0 BRDA:7,1,0,- BRDA:7,1,1,- BRF:4 BRH:1 \
                    DA:4,1 DA:5,1 DA:7,0 DA:8,0 LF:4 LH:2 end_of_record ";
    assert_eq!(project.read("out.info"), expected.replace(' ', "\n"));
}

#[test]
fn lcov_never_replaces_a_source_and_says_if_it_cannot_write() {
    let project = project();
    project.run("play --lcov rules.ledger a.play").exits(2).says("--lcov would write over rules.ledger");
    assert_eq!(project.read("rules.ledger"), RULES);
    project.run("play . --lcov missing/out.info").exits(1).says("cannot write missing/out.info").says("all passing");
}
