//! These tests cover includes, and several files checked together.

use super::{check, files, messages};
use crate::check::check_together;

fn together(list: &[(&str, &str)]) -> Vec<String> {
    let paths: Vec<_> = list.iter().map(|(path, _)| *path).collect();
    check_together(&paths, &files(list)).iter().flat_map(messages).collect()
}

#[test]
fn an_included_file_stands_where_its_include_does_and_is_read_once() {
    let list = [
        ("game/a.ledger", "stages A\ninclude \"lib/b.ledger\"\nstages D\ninclude \"./lib/../c.ledger\""),
        ("game/lib/b.ledger", "stages B\ninclude \"..\\c.ledger\"\ninclude \"../a.ledger\""),
        ("game/c.ledger", "stages C"),
    ];
    let catalog = check("./game/a.ledger", &files(&list)).catalog.unwrap();
    assert_eq!(catalog.stages.values().map(|stage| &*stage.text).collect::<String>(), "ABCD");
    let paths: Vec<_> = catalog.sources.iter().map(|(_, source)| source.path.as_str()).collect();
    assert_eq!(paths, ["./game/a.ledger", "./game/lib/b.ledger", "./game/c.ledger"]);
}

#[test]
fn a_file_that_cannot_be_read_is_one_error() {
    assert_eq!(messages(&check("a.play", &files(&[]))), ["a.play:1: cannot read `a.play`: no such file"]);
}

#[test]
fn an_empty_catalog_is_named_before_the_errors_that_it_causes() {
    let list = [("a.play", "catalog a.ledger\nplay \"p\"\n  make a B"), ("a.ledger", "\n")];
    assert_eq!(
        messages(&check("a.play", &files(&list))),
        ["a.play:1: `a.ledger` is empty", "a.play:3: unknown archetype `B`"]
    );
}

#[test]
fn a_play_is_checked_even_if_its_catalog_has_errors() {
    let compilation =
        check("a.play", &files(&[("a.play", "catalog a.ledger\nplay \"p\"\n  make a B"), ("a.ledger", "stat")]));
    assert_eq!(
        messages(&compilation),
        ["a.ledger:1: expected a name, but the line ends", "a.play:3: unknown archetype `B`"]
    );
    assert!(compilation.catalog.is_none() && compilation.plays.is_none());
}

#[test]
fn an_included_file_is_checked_as_part_of_what_includes_it_and_reported_once() {
    let found = together(&[
        ("part.ledger", "pool P max Most\nstat S = Absent"),
        ("one.ledger", "const Most = 1\ninclude \"part.ledger\""),
        ("two.ledger", "const Most = 2\ninclude \"part.ledger\""),
        ("one.play", "catalog one.ledger"),
    ]);
    assert_eq!(found, ["part.ledger:2: unknown name `Absent`"]);
}

#[test]
fn what_nothing_uses_is_warned_of_only_with_plays() {
    let rules =
        ("a.ledger", "stat Idle\nstat Read\npool Empty max 1\neffect Lost\neffect First\neffect Second\narchetype U");
    let first = ("1.play", "catalog a.ledger\nplay \"p\"\n  make u U\n  apply First to u\n  expect u.Read = 0");
    let second = ("2.play", "catalog a.ledger\nplay \"p\"\n  apply Second to none");
    assert_eq!(together(&[rules]), [""; 0]);
    assert_eq!(
        together(&[rules, first, second]),
        [
            "a.ledger:1: nothing uses the stat `Idle`",
            "a.ledger:3: nothing uses the pool `Empty`",
            "a.ledger:4: nothing uses the effect `Lost`"
        ]
    );
}

#[test]
fn a_use_by_any_catalog_counts_for_a_shared_file() {
    let found = together(&[
        ("shared.ledger", "effect Shared"),
        ("a.ledger", "include \"shared.ledger\""),
        ("b.ledger", "include \"shared.ledger\"\narchetype U\n  has Shared"),
        ("a.play", "catalog a.ledger"),
    ]);
    assert_eq!(found, [""; 0]);
}
