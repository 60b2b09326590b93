//! The flags, exit codes, JSON and CSV of release 0.1, on which users' scripts depend.
//!
//! A later release may add a flag, a key or a column. One that removes or retypes any fails here.

use serde_json::{Value, json};

use crate::project::{GUARD, Project};

const FAILING_PLAY: &str = r#"catalog guard.ledger

play "wrong"
  make k Knight
  deal 40 to k
  expect k.Health = 1 from design: a note
"#;

const TRIAL: &str = r#"catalog guard.ledger

trial "blows" runs 20
  vary sides over 6
  make k Knight
  make rival Knight
  deal 40 + roll(1, sides) to k from rival
  advance 1s
  measure left = k.Health
  measure time = now
  measure alive = not k is dead
"#;

fn project() -> Project {
    Project::guard()
        .with("wrong.play", FAILING_PLAY)
        .with("trial.play", TRIAL)
        .with("failing.play", format!("{TRIAL}  expect k.Health = 0 from design: a note\n"))
        .with("typo.ledger", "stat Power\nstat Might = holder.Powr\nstat Power\n")
        .with("typo.play", "catalog typo.ledger\n\ntrial \"none\" runs 1\n  measure one = 1\n")
}

/// Whether a value has a shape. In a shape, `"<number>"` and `"<string>"` stand for any value of that type, an object
/// lists the keys that must be there, and each item of an array must be matched by some item of the value.
fn fits(value: &Value, shape: &Value) -> bool {
    match (value, shape) {
        (Value::Object(value), Value::Object(shape)) => {
            shape.iter().all(|(key, shape)| value.get(key).is_some_and(|value| fits(value, shape)))
        }
        (Value::Array(items), Value::Array(shapes)) => {
            shapes.iter().all(|shape| items.iter().any(|item| fits(item, shape)))
        }
        (Value::Number(_), _) if shape == NUMBER => true,
        (Value::String(_), _) if shape == STRING => true,
        // A count that became `1.0` would break a typed reader; a measure may be written either way.
        (Value::Number(value), Value::Number(shape)) if shape.is_f64() => value.as_f64() == shape.as_f64(),
        _ => value == shape,
    }
}

const NUMBER: &str = "<number>";
const STRING: &str = "<string>";

#[track_caller]
fn assert_prints(line: &str, code: i32, shape: Value) {
    let value = project().run(&format!("{line} --format json")).exits(code).json();
    assert!(fits(&value, &shape), "`{line}` printed {value:#}\nwhich does not fit {shape:#}");
}

/// Joins the keys of two objects.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn location(file: &str, line: u32, column: u32, end_column: u32) -> Value {
    json!({ "file": file, "line": line, "column": column, "end_line": line, "end_column": end_column })
}

fn diagnostics() -> Value {
    let (typo, text) = (location("typo.ledger", 2, 21, 25), json!({ "text": STRING }));
    let fix = json!({ "title": STRING, "edits": [with(typo.clone(), json!({ "text": "Power" }))] });
    let labels = [with(location("typo.ledger", 1, 6, 11), text)];
    json!([
        with(typo, json!({ "severity": "error", "message": STRING, "labels": [], "hints": [STRING], "fix": fix })),
        with(location("typo.ledger", 3, 6, 11), json!({ "labels": labels, "fix": null })),
    ])
}

fn remark() -> Value {
    json!({ "tick": 0, "depth": 0, "text": STRING, "file": STRING, "line": NUMBER })
}

fn failure(file: &str, line: u32) -> Value {
    let details = json!({
        "message": STRING, "step": NUMBER, "expected": STRING, "actual": STRING, "note": STRING, "causes": [remark()],
    });
    with(location(file, line, 3, 42), details)
}

fn trial_failure() -> Value {
    with(failure("failing.play", 12), json!({ "vary": { "sides": "6" }, "run": 0 }))
}

#[test]
fn a_shape_allows_new_keys_and_nothing_else() {
    let shape = json!({ "a": NUMBER, "b": [{ "c": 1 }], "d": null });
    assert!(fits(&json!({ "a": 2, "b": [{ "c": 1, "new": 0 }], "d": null, "new": 0 }), &shape));
    assert!(!fits(&json!({ "a": "2", "b": [{ "c": 1 }], "d": null }), &shape));
    assert!(!fits(&json!({ "a": 2, "b": [{ "c": 1.0 }], "d": null }), &shape));
    assert!(!fits(&json!({ "a": 2, "b": [], "d": null }), &shape));
    assert!(!fits(&json!({ "a": 2, "b": [{ "c": 1 }] }), &shape));
}

#[test]
fn the_json_of_check() {
    assert_prints(
        "check typo.ledger",
        1,
        json!({ "files": 1, "errors": 2, "warnings": 0, "diagnostics": diagnostics() }),
    );
    let warned = Project::empty().with("blink.ledger", "effect Blink\n  lasts 10ms\n");
    let report = warned.run("check . --format json").exits(0).json();
    assert!(
        fits(&report, &json!({ "errors": 0, "warnings": 1, "diagnostics": [{ "severity": "warning" }] })),
        "{report}"
    );
}

#[test]
fn the_json_of_play() {
    let play = json!({
        "kind": "play", "title": "wrong", "file": "wrong.play", "line": 3, "steps": 3, "passed": false,
        "failures": [failure("wrong.play", 6)], "log": [remark()], "log_left_out": 0,
    });
    let trial = json!({
        "kind": "trial", "title": "blows", "file": "failing.play", "line": 3, "runs": 20, "passed": false,
        "failures": [trial_failure()],
    });
    let shape = json!({
        "passed": false, "plays": 1, "steps": 3, "trials": 1, "failing": 2, "files_with_errors": 1,
        "results": [play, trial], "diagnostics": diagnostics(),
    });
    assert_prints("play wrong.play failing.play typo.play --log", 1, shape);
    assert_prints("play guard.ledger --filter PARRY", 0, json!({ "passed": true, "plays": 1, "failing": 0 }));
}

#[test]
fn the_json_of_sim() {
    let percentiles =
        json!({ "1": NUMBER, "5": NUMBER, "25": NUMBER, "50": NUMBER, "75": NUMBER, "95": NUMBER, "99": NUMBER });
    let left = json!({
        "name": "left", "unit": "number", "count": 20, "mean": NUMBER, "interval": [NUMBER], "deviation": NUMBER,
        "lowest": 84.0, "highest": 89.0, "percentiles": percentiles,
        "histogram": [{ "from": NUMBER, "below": NUMBER, "count": NUMBER }],
        "lowest_run": NUMBER, "median_run": NUMBER, "highest_run": NUMBER,
    });
    let combination = json!({
        "vary": { "sides": "6" }, "runs": 20, "failed_runs": 0, "failures": [],
        "measures": [left, { "unit": "seconds", "mean": 1.0, "interval": [1.0] }, { "unit": "share", "mean": 1.0 }],
        "damage": [{ "source": "rival", "by": "deal", "mean": NUMBER }],
    });
    let trial =
        json!({ "title": "blows", "file": "trial.play", "line": 3, "passed": true, "combinations": [combination] });
    assert_prints("sim trial.play --threads 2 --filter blows", 0, json!({ "passed": true, "trials": [trial] }));

    let failed =
        json!({ "passed": false, "combinations": [{ "runs": 5, "failed_runs": 5, "failures": [trial_failure()] }] });
    assert_prints("sim failing.play --runs 5", 1, json!({ "passed": false, "trials": [failed] }));
    assert_prints("sim typo.play", 1, json!({ "diagnostics": diagnostics() }));
}

#[test]
fn the_json_of_a_replayed_run() {
    let replay = json!({
        "title": "blows", "file": "failing.play", "line": 3, "vary": { "sides": "6" }, "log": [remark()], "log_left_out": 0,
        "measures": [{ "name": "time", "unit": "seconds", "value": 1.0 }], "failures": [failure("failing.play", 12)],
    });
    assert_prints("sim failing.play --run 3", 1, json!({ "run": 3, "passed": false, "replays": [replay] }));
}

#[test]
fn the_json_of_pipeline() {
    let rules = "\neffect Watchful\n  blocks Heal of holder\n  after Damage of holder\n    cue \"a\"\n  \
                 before Death of holder\n    cue \"b\"\n  after Death of holder\n    cue \"c\"\n\n\
                 archetype Squire\n  base MaxHealth 50\n  full Health Barrier\n";
    let project = Project::empty().with("guard.ledger", format!("{GUARD}{rules}"));
    let shape = json!({
        "pool": "Health",
        "rules": [
            {
                "phase": "before", "stage": "Soak", "effect": "Barred", "event": "Damage", "head": STRING, "does": STRING,
                "held_by": ["Knight"], "applied_by": [], "file": "guard.ledger", "line": 8,
            },
            { "effect": "Parrying", "applied_by": ["Parry"] },
            { "phase": "blocks", "stage": null }, { "phase": "after" }, { "phase": "before_death" }, { "phase": "after_death" },
        ],
        "missing_layers": [
            { "archetype": "Squire", "pool": "Barrier", "lacks": "Barred", "held_by": "Knight", "file": "guard.ledger", "line": NUMBER },
        ],
    });
    let listing = project.run("pipeline guard.ledger Health --format json").exits(0).json();
    assert!(fits(&listing, &shape), "{listing:#}");
    assert_prints("pipeline typo.ledger Health", 1, json!({ "diagnostics": diagnostics() }));
}

#[test]
fn the_columns_of_csv() {
    let table = project().run("sim trial.play --format csv").exits(0).out;
    let columns = "file,trial,vary_sides,kind,name,unit,count,mean,mean_low,mean_high,deviation,lowest,\
                   p1,p5,p25,p50,p75,p95,p99,highest,from,below,source";
    assert!(table.starts_with(columns), "{table}");
    for row in ["measure,time,seconds,20,1,1,1,0,1,1,1,1,1,1,1,1,1,,,", "damage,deal,,,", "bucket,left,number,"] {
        assert!(table.contains(&format!("\ntrial.play,blows,6,{row}")), "no `{row}` in\n{table}");
    }
}

#[test]
fn commands_flags_and_exit_codes() {
    let project = project().with("untidy/a.ledger", "stat   Power\n");
    for (line, code) in [
        ("--version", 0),
        ("new recipes/duel", 0),
        ("check recipes guard.play --format text", 0),
        ("check typo.ledger", 1),
        ("check absent.ledger", 2),
        ("check . --no-such-flag", 2),
        ("play recipes --log --format text", 0),
        ("play recipes --format junit", 0),
        ("play wrong.play --format junit", 1),
        ("play recipes --filter absent", 2),
        ("play --watch --help", 0),
        ("sim trial.play --format text", 0),
        ("sim failing.play --format csv", 1),
        ("sim guard.play", 2),
        ("pipeline guard.ledger Health --format text", 0),
        ("pipeline guard.ledger Absent", 2),
        ("fmt untidy --check", 1),
        ("fmt untidy", 0),
        ("fmt untidy --check", 0),
        ("cookbook recipes --out site --base ../", 0),
        ("lsp --stdio --help", 0),
    ] {
        let ran = project.run(line);
        assert_eq!(ran.code, code, "`{line}`\n{ran}");
    }
    let link = project.run("link guard.play --base https://example.org/").exits(0).out;
    project.run(&format!("unlink {link} copy")).exits(0);
    assert_eq!(project.read("copy/guard.ledger"), GUARD);
}
