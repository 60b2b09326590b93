use insta::assert_snapshot;

use crate::project::{GUARD, Project, Ran};

#[test]
fn clean_files_get_one_line() {
    assert_snapshot!(Project::guard().run("check ."), @r#"
    --- stdout
    ✓ 2 files, no errors
    --- exit 0
    "#);
}

#[test]
fn every_error_is_shown_once_with_its_line_and_a_suggestion() {
    let broken = GUARD.replace("into Barrier", "into Barier").replace("lasts 0.5s", "lasts 2");
    assert_snapshot!(Project::guard().with("guard.ledger", broken).run("check guard.ledger guard.play"), @r#"
    --- stderr
    error: unknown pool `Barier`
     --> guard.ledger:9:17
      |
    9 |     absorb into Barier
      |                 ^^^^^^
      |
      = help: did you mean `Barrier`?

    error: expected a duration, found a number
      --> guard.ledger:12:9
       |
    12 |   lasts 2
       |         ^
       |
       = help: did you mean `2s`?

    --- stdout
    ✗ 2 files, 2 errors
    --- exit 1
    "#);
}

#[test]
fn a_warning_does_not_fail() {
    let project = Project::guard().with("guard.ledger", GUARD.replace(" at Parry", ""));
    assert_snapshot!(project.run("check guard.ledger"), @r#"
    --- stderr
    warning: this rule has no stage, so it runs after every rule that has one
      --> guard.ledger:13:3
       |
    13 |   before Damage of holder
       |   ^^^^^^^^^^^^^^^^^^^^^^^
       |
       = help: give it one with `at`: `Parry` or `Soak`

    warning: this `prevent` can run after an `absorb` of the same event
      --> guard.ledger:14:5
       |
    14 |     prevent
       |     ^^^^^^^
       |
      ::: guard.ledger:9:5
       |
     9 |     absorb into Barrier
       |     ------------------- this runs first, and what it takes is not given back
       |
       = help: put the `prevent` at an earlier stage than the `absorb`

    --- stdout
    ✓ 1 file, no errors, 2 warnings
    --- exit 0
    "#);
}

#[test]
fn json_counts_columns_in_characters() {
    let project = Project::empty().with("a.ledger", "stat Vigour\nstat 体力 = holder.Vigor\n");
    assert_snapshot!(project.run("check a.ledger --format json"), @r#"
    --- stdout
    {
      "files": 1,
      "errors": 1,
      "warnings": 0,
      "diagnostics": [
        {
          "severity": "error",
          "message": "unknown stat, pool, link or field `Vigor`",
          "file": "a.ledger",
          "line": 2,
          "column": 18,
          "end_line": 2,
          "end_column": 23,
          "labels": [],
          "hints": [
            "did you mean `Vigour`?"
          ],
          "fix": {
            "title": "Change to `Vigour`",
            "edits": [
              {
                "text": "Vigour",
                "file": "a.ledger",
                "line": 2,
                "column": 18,
                "end_line": 2,
                "end_column": 23
              }
            ]
          }
        }
      ]
    }
    --- exit 1
    "#);
}

#[test]
fn an_included_file_is_checked_as_part_of_its_catalog() {
    let project = Project::empty()
        .with("a_part.ledger", "pool Health max MaxHealth\n")
        .with("whole.ledger", "stat MaxHealth\ninclude \"a_part.ledger\"\n");
    assert_eq!(project.run("check .").exits(0).last_line(), "✓ 2 files, no errors");
}

#[test]
fn an_error_far_along_a_line_keeps_its_column() {
    let project =
        Project::empty().with("a.ledger", format!("const A = if(true, \"{}\", Missing)\n", "体".repeat(5000)));
    assert!(project.run("check .").exits(1).says("a.ledger:1:5024").says(", Missing").err.len() < 1000);
}

#[test]
fn colour_needs_a_terminal_or_to_be_forced() {
    let project = Project::guard().with("guard.play", "catalog guard.ledger\nplay \"p\"\n  make k Night\n");
    let forced = Ran::from(project.command().args(["check", "."]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
    assert!(forced.err.contains('\x1b') && forced.out.contains('\x1b'));
    assert!(!project.run("check .").to_string().contains('\x1b'));
}

#[test]
fn a_wrong_call_exits_with_2() {
    let project = Project::guard().with("notes.play.txt", "").with("empty/notes.txt", "");
    project.run("").exits(2).says("Usage:");
    project.run("check").exits(2).says("<PATH>");
    project.run("chek .").exits(2).says("'check'");
    project.run("check . --format junit").exits(2).says("text, json");
    project.run("check gone.play").exits(2).says("cannot read gone.play: no such file");
    project.run("check notes.play.txt").exits(2).says("rename it to notes.play");
    project.run("check empty").exits(2).says("no .ledger or .play files in empty");
}
