//! Steps whose lines stand elsewhere in the file, in a `setup` or an action, and lines that a bracket carries over.

use std::collections::BTreeMap;

use ledger_core::check::check;

use super::writing::spliced;
use super::{RULES, inside, play_text, record_text};
use crate::timeline::Timeline;
use crate::timeline::source::{lines_under, place_for_test_like, play_for};
use crate::timeline::view::{LogFilter, LogFormat, Position, Seek, WriteMode};

/// The steps of its first play are: 1 to 3 in the setup, 4 to 7 in two calls of `Wound`, 8 and 9 in the loop, and 10.
const FILE: &str = "catalog a.ledger
setup
    make h Hero
    advance 1s
    make d Dummy at 10
play \"one\"
  do Wound(d, 90)
  do Wound(d, 80)
  while d.Health > 60
    deal 10 to d
  expect d.Health = 60
action Wound(who: unit, left)
  deal 10 to who
  expect who.Health = left
action Unused
  save
play \"two\"
  save
setup
  make h Hero
play \"three\"
  save
";

fn offset(text: &str) -> u32 {
    FILE.find(text).unwrap() as u32
}

/// Writes `heal 1 to d`, checks that the playhead lands on it, and gives the new text.
fn write(text: &str, at: Position, mode: WriteMode) -> String {
    let splice = record_text(text).write(at, &["heal 1 to d".to_owned()], mode).unwrap();
    let text = spliced(text, &splice);
    assert_eq!(record_text(&text).at(splice.then).step.unwrap().text, "heal 1 to d", "{text}");
    text
}

#[test]
fn a_new_step_goes_into_the_play_and_never_into_what_it_shares() {
    let after = |line: &str| FILE.replacen(line, &format!("{line}\n  heal 1 to d"), 1);
    for mode in [WriteMode::Insert, WriteMode::Replace] {
        for at in [Position::START, Position::after(1), inside(2, 30), Position::after(3)] {
            assert_eq!(write(FILE, at, mode), after("\"one\""));
        }
        assert_eq!(write(FILE, Position::after(4), mode), after("do Wound(d, 90)"));
        assert_eq!(write(FILE, Position::after(7), mode), after("do Wound(d, 80)"));
        assert_eq!(write(FILE, Position::after(8), mode), after("expect d.Health = 60"));
    }
}

#[test]
fn a_pin_is_refused_where_it_would_see_a_later_world() {
    let timeline = record_text(FILE);
    let refusal = |step| timeline.write(Position::after(step), &[], WriteMode::Observe).err();
    let refused: Vec<_> = (1..=10).filter(|&step| refusal(step).is_some()).collect();
    assert_eq!(refused, [1, 2, 8]);
    assert!(refusal(1).unwrap().contains("setup"));
}

#[test]
fn a_broken_line_of_an_action_is_listed_but_left_as_it_is() {
    let splice = record_text(FILE).write(Position::after(3), &["deal 1 to d".to_owned()], WriteMode::Insert).unwrap();
    let text = spliced(FILE, &splice);
    let repairs = record_text(&text).repairs(splice.then, splice.failing);
    assert_eq!(repairs.broken, ["expect who.Health = left", "expect who.Health = left", "expect d.Health = 60"]);
    assert_eq!(spliced(&text, &repairs.update.unwrap()), text.replace("= 60", "= 59"));
    assert_eq!(spliced(&text, &repairs.drop.unwrap()), text.replace("\n  expect d.Health = 60", ""));
}

#[test]
fn a_click_finds_the_step_wherever_its_line_stands() {
    let timeline = record_text(FILE);
    let click = |from, text| timeline.seek(Position::after(from), Seek::Line(offset(text))).step;
    assert_eq!(
        ["setup", "advance", "\"one\"", "(d, 90)", "(d, 80)", "while"].map(|text| click(10, text)),
        [1, 2, 0, 4, 6, 8]
    );
    assert_eq!([0, 4, 6].map(|from| click(from, "deal 10 to who")), [4, 6, 4]);
    assert_eq!(click(9, "Unused"), 9);
}

#[test]
fn a_search_has_a_place_among_the_tests() {
    let text = "search \"s\"\n  moves up to 1\n    advance 1s\nplay \"p\"\n  advance 2s\n";
    assert_eq!(["1s", "2s"].map(|step| play_for(text, text.find(step).unwrap() as u32, 0)), [Some(0), Some(1)]);
}

#[test]
fn a_shared_line_keeps_the_play_on_show_if_that_runs_it() {
    let plays = |text| [0, 1, 2].map(|current| play_for(FILE, offset(text), current).unwrap());
    assert_eq!(plays("advance"), [0, 1, 0]);
    assert_eq!(plays("deal 10 to who"), [0, 1, 2]);
    assert_eq!(plays("setup\n  make"), [2; 3]);
    assert_eq!(plays("\"two\""), [1; 3]);
    assert_eq!(play_for(FILE, 0, 0), None);
    let places = ["play \"one", "play \"three"].map(|head| place_for_test_like(FILE, offset(head)));
    assert_eq!(places, [offset("\naction Wound"), FILE.len() as u32]);
}

#[test]
fn a_line_that_a_bracket_carries_over_is_one_step() {
    let steps = "deal max( # the greater;   1,;   2; ) to d; advance (1s + # until dawn;   1s; ) until now = 9s; expect (d.Health;   = 98)";
    let text = play_text(steps);
    let timeline = record_text(&text);
    assert_eq!(timeline.at(Position::after(3)).step.unwrap().text, "deal max(1, 2) to d");
    assert_eq!(timeline.seek(Position::START, Seek::Line(text.find(") to d").unwrap() as u32)).step, 3);
    assert_eq!(lines_under(&text[text.find("play").unwrap()..]).len(), 5);

    let edited = write(&text, Position::after(3), WriteMode::Insert);
    assert_eq!(edited, text.replace(") to d", ") to d\n  heal 1 to d"));
    let repairs = record_text(&edited).repairs(Position::after(4), Vec::new());
    assert_eq!(spliced(&edited, &repairs.update.unwrap()), edited.replace("98", "99"));
    assert!(spliced(&edited, &repairs.drop.unwrap()).ends_with("until now = 9s\n"));
    let halves = "advance 0.5s until now = 9s\n  heal 1 to d\n  advance 1.5s until now = 9s\n  expect";
    assert!(write(&text, inside(4, 30), WriteMode::Insert).contains(halves));
}

#[test]
fn a_run_of_a_trial_has_its_setup_and_its_own_names_and_members() {
    let text = "catalog a.ledger\nsetup\n  make d Dummy\ntrial \"t\" runs 2\n  vary gift over Burning, Dashing\n  vary harm over [\n    3, 4\n  ]\n  apply gift to d\n  deal harm to d\n";
    let files = BTreeMap::from([("a.ledger".to_owned(), RULES.to_owned()), ("a.play".to_owned(), text.to_owned())]);
    let compilation = check("a.play", &files);
    let exported = |combination| {
        let timeline = Timeline::of_run(&compilation, 0, combination, 1);
        let mut timeline = timeline.unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
        while !timeline.work(5000) {}
        let (log, _) = timeline.export(LogFilter::default(), LogFormat::Text, 0);
        log.lines().map(|line| line.trim_start_matches([' ', '0', 's'])).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(exported(1), "d is made from Dummy; d gets Burning for 2s; d takes 4 damage");
    assert_eq!(
        exported(2),
        "d is made from Dummy; d gets Dashing for 0.25s; 3 damage to d: refused Prevented by Dashing"
    );
    assert_eq!(write(text, Position::after(1), WriteMode::Insert), text.replace("  ]\n", "  ]\n  heal 1 to d\n"));
}
