//! These tests give every command a file that is not Unicode.

use insta::assert_snapshot;

use crate::project::{GUARD, GUARD_PLAY, Project};

/// This is a comment that says `シールド`.
const SHIFT_JIS: &[u8] = b"# \x83\x56\x81\x5b\x83\x8b\x83\x68\n";

fn project() -> Project {
    let trial = "catalog guard.ledger\n\ntrial \"one\" runs 2\n  measure one = 1\n";
    let rules = [SHIFT_JIS, GUARD.as_bytes()].concat();
    Project::guard().with("guard.ledger", rules).with("trial.play", trial)
}

#[test]
fn the_warning_shows_the_text_as_it_was_read() {
    assert_snapshot!(project().run("check guard.ledger"), @r"
    --- stderr
    warning: the file is not Unicode, and was read as Shift_JIS, which may be wrong; save it as UTF-8
     --> guard.ledger:1:3
      |
    1 | # シールド
      |   ^^

    --- stdout
    ✓ 1 file, no errors, 1 warning
    --- exit 0
    ");
}

#[test]
fn every_command_warns_once_and_succeeds() {
    for line in [
        "check .",
        "play .",
        "play . --format junit",
        "play guard.play --format json",
        "sim .",
        "sim . --format csv",
        "pipeline guard.ledger Health",
        "fmt",
        "link guard.play",
        "cookbook . --out site",
    ] {
        let ran = project().run(line).exits(0);
        assert_eq!(ran.to_string().matches("read as Shift_JIS").count(), 1, "`{line}`\n{ran}");
    }
}

#[test]
fn a_play_is_warned_of_too_even_on_a_line_with_an_error() {
    let play = [GUARD_PLAY.as_bytes(), b"  expect \xa7\xe9 (\n"].concat();
    Project::guard().with("guard.play", play).run("play .").exits(1).says("read as windows-1252");
}

#[test]
fn fmt_leaves_the_bytes_alone() {
    let (polish, turkish, russian) = (b"# Obra\xbfenia\n", b"# Sa\xf0l\xfdk\n", b"# \xd9\xe8\xf2\n");
    for comment in [SHIFT_JIS, polish, turkish, russian] {
        let untidy = [comment, b"stat   Power\n"].concat();
        let project = Project::empty().with("a.ledger", &untidy);
        for line in ["fmt", "fmt --check"] {
            project.run(line).exits(1).says("a.ledger:1").says("1 left alone until saved as UTF-8");
        }
        assert_eq!(std::fs::read(project.path("a.ledger")).unwrap(), untidy);
    }
}
