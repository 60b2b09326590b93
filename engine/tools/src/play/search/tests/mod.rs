//! These tests run searches through their plans, and run each play that is found as a file of its own.

mod brute_force;
mod endings;
mod limits;
mod writing;

use std::collections::BTreeMap;

use ledger_core::check::{Compilation, check};
use ledger_core::journal::Level;
use ledger_core::syntax::FileKind;

use super::{FoundPlay, SearchPlan, SearchReport};
use crate::ide;
use crate::play::{Failure, Runner};

const RULES: &str = "\
rate 10
pool Health max 100
pool Coins max 99 whole
pool Keys max 9 whole
damage Health
field Mark
tags Fire Ice

table Blows(Name: key, Harm)
  Light Tap | 1
  Big Hit   | 30

table Steps(Size)
  2
  5

ability Beg
  add Coins 1

ability Buy
  cost Coins 3
  add Keys 1

ability Gamble
  add Coins roll(1, 6)

ability Hex
  target 1 others
  cooldown 5s
  apply Hexed to target

ability Summon
  make imp Person at 2

ability Broken
  requires 1 / holder.Coins > 5

effect Hexed
  lasts 0.7s

effect Fuse
  lasts 0.3s
  expire
    set Mark 1 / holder.Coins

archetype Person
  full Health
  grants Beg Buy Gamble Hex Summon Broken
";

/// Every search below starts with these.
const SETUP: &str = "setup\n  make hero Person\n  make foe Person at 1\n";

#[track_caller]
fn compile(rules: &str, play: &str) -> Compilation {
    let files = [("a.ledger", rules), ("a.play", play)].map(|(path, text)| (path.to_owned(), text.to_owned()));
    let compilation = check("a.play", &BTreeMap::from(files));
    assert!(!compilation.has_errors(), "{play}\n{:?}", compilation.diagnostics);
    compilation
}

#[track_caller]
fn plan(text: &str) -> SearchPlan {
    SearchPlan::of(&compile(RULES, &format!("catalog a.ledger\n{SETUP}{text}")), 0).unwrap()
}

/// Runs a search, and sees that its play does by itself what the report says: alone, and below the search.
#[track_caller]
fn search(text: &str) -> SearchReport {
    let report = plan(text).run();
    if let Some(play) = report.play() {
        assert_does_as_reported(RULES, &report, play);
        let together = compile(RULES, &format!("catalog a.ledger\n{SETUP}{text}\n{}", play.text));
        assert_eq!(play.search_end as usize, format!("catalog a.ledger\n{SETUP}{text}").trim_end().len());
        assert_eq!(failures_of_last(together).is_empty(), report.passed());
    }
    report
}

#[track_caller]
fn assert_does_as_reported(rules: &str, report: &SearchReport, play: &FoundPlay) {
    let file = play.file("a.ledger");
    assert_eq!(ide::format(&file, FileKind::Play).as_ref(), Ok(&file));
    // The left side of a comparison is quoted from the line, where a value may have taken a name's place.
    let found = |failure: &Failure| failure.message.rsplit(['=', ',']).next().unwrap().to_owned();
    let failures = failures_of_last(compile(rules, &file));
    assert_eq!(failures.first().map(found), report.failure().map(found), "{file}");
}

fn failures_of_last(compilation: Compilation) -> Vec<Failure> {
    let Compilation { catalog, plays, sources, .. } = compilation;
    Runner::new(catalog.unwrap(), plays.unwrap().pop().unwrap(), sources, Level::Events).run_to_end().failures.clone()
}

#[track_caller]
fn moves(report: &SearchReport) -> String {
    report.play().unwrap_or_else(|| panic!("{report:?}")).moves.join("; ")
}
