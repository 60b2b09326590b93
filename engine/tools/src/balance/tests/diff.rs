use ledger_core::number::Number;

use super::{MOVES, RULES, against, files};
use crate::balance::measures::compare_trial;
use crate::balance::{ON_ONE_THREAD, Rules};
use crate::play::TrialPlan;

/// Says how the game differs after some replacements in its rules and its sheet.
fn changes(replacements: &[(&str, &str)]) -> Vec<String> {
    let edited = |text: &str| replacements.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    let (rules, moves) = (edited(RULES), edited(MOVES));
    let files =
        files(&[("a/g.ledger", RULES), ("a/moves.csv", MOVES), ("b/g.ledger", &rules), ("b/moves.csv", &moves)]);
    let read = |folder: &str| Rules::read(folder, &[&format!("{folder}/g.ledger")], &files).unwrap();
    let changes = read("a").changes_to(&read("b")).into_iter();
    changes.map(|it| format!("{}:{}: {}", it.file, it.line, it.words(|text| format!("<{text}>")))).collect()
}

#[test]
fn comments_layout_and_spelling_of_cells_are_no_change() {
    let none: [&str; 0] = [];
    assert_eq!(changes(&[("BASE * 2", "BASE*2 # twice"), ("effect Thorns", "\n# Ouch\neffect Thorns")]), none);
    assert_eq!(changes(&[("1,25", "125%")]), none);
}

#[test]
fn declarations_and_their_lines_are_told_in_words() {
    let replacements = [
        ("BASE = 10", "BASE = 12"),
        ("const UNUSED = 7", "stat Luck"),
        ("deal 1000", "deal 500"),
        ("  cue \"swing\" with size = 3", "  cooldown 1s"),
    ];
    let expected = [
        "g.ledger:1: <const BASE = 10> is now <const BASE = 12>",
        "g.ledger:3: <const UNUSED = 7> is gone",
        "g.ledger:3: <stat Luck> is new",
        "g.ledger:19: in <ability Strike>, <deal 1000 to target> is now <deal 500 to target>",
        "g.ledger:22: <ability Strike> loses <cue \"swing\" with size = 3>",
        "g.ledger:22: <ability Strike> gains <cooldown 1s>",
    ];
    assert_eq!(changes(&replacements), expected);
}

#[test]
fn a_change_of_order_is_told() {
    let swapped = [("  base MaxHealth 100\n  full Health", "  full Health\n  base MaxHealth 100")];
    assert_eq!(changes(&swapped), ["g.ledger:36: the lines of <archetype Fighter> are in another order"]);
}

#[test]
fn cells_are_matched_by_row_and_column() {
    let expected = [
        "moves.csv:2: <table Moves> gains the row <Bite>",
        "moves.csv:4: <Moves.Kick.Power> was <40>, and is now <45>",
    ];
    assert_eq!(changes(&[("Jab;", "Bite;3\nJab;"), ("Kick;40", "Kick;45")]), expected);
}

#[test]
fn combinations_are_paired_by_their_values_and_ranked_by_relative_change() {
    let trial = "trial \"t\" runs 50\n  vary foe over Foes\n  measure hit = foe.Harm + random(0, 1)\n";
    let plan = |rows: &str| {
        TrialPlan::of(&against(&format!("table Foes(Name: key, Harm)\n{rows}"), trial).compilation, 0).unwrap()
    };
    let old = plan("  Bat | 10\n  Orc | 100\n  Rat | 1\n");
    let new = plan("  Ant | 1\n  Rat | 1\n  Orc | 110\n  Bat | 15\n");
    let mut comparison = compare_trial([&old, &new], &[0, 1, 2, 3], ON_ONE_THREAD, &|driver| driver);
    comparison.measures.sort_by_key(|measure| measure.rank());
    let found = comparison.measures.iter().map(|it| (it.difference.unwrap().interval.unwrap(), it.is_unclear()));
    let expected = [(5, false), (10, false), (0, true)].map(|(by, is_unclear)| ([Number::whole(by); 2], is_unclear));
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(comparison.problem.as_deref(), Some("the old rules lack some of its combinations"));
}
