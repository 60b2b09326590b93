use super::{against, game, in_repository};
use crate::balance::{Baseline, Fate, Mutation, PlayFile};

fn mutation(file: PlayFile, with_trials: bool) -> Mutation {
    Mutation::new(vec![Baseline::new(file, with_trials).unwrap()]).unwrap()
}

/// Gives each mutant, as `LINE: CHANGE`, with its fate.
fn fates(mutation: &Mutation) -> Vec<(String, Fate)> {
    let fate = |mutant| {
        let change = mutation.is_caught_by_any_test(mutant).1;
        (format!("{}: {change}", change.line), mutation.try_mutant(mutant))
    };
    (0..mutation.count()).map(fate).collect()
}

#[track_caller]
fn assert_fates(mutation: &Mutation, expected: &[(&str, Fate)]) {
    let fates = fates(mutation);
    for &(change, fate) in expected {
        assert!(fates.contains(&(change.to_owned(), fate)), "no `{change}` that is {fate:?} in {fates:#?}");
    }
}

#[test]
fn each_kind_of_change_is_tried_on_the_plays_that_reach_it() {
    let plays = "play \"strike\"\n  apply Plated to b\n  act a Strike at b\n  expect b.Health = 64\n\
                 play \"jab\"\n  act a Jab at b\n  expect b.Health = 98.75\n";
    let mutation = mutation(game(plays), false);
    let expected = [
        ("1: 10 moved to 11 in `const BASE = 10`", Fate::Failed),
        ("3: 7 moved to 8 in `const UNUSED = 7`", Fate::Unreached),
        ("7: stages Boost and Soak swapped", Fate::Failed),
        ("18: < turned to >= in `if target.Health < 30`", Fate::Failed),
        ("18: 30 moved to 33 in `if target.Health < 30`", Fate::Survived),
        ("19: `deal 1000 to target` dropped", Fate::Unreached),
        ("21: `deal BLOW to target` dropped", Fate::Failed),
        ("31: `before Damage of holder at Soak` dropped", Fate::Failed),
        ("2: 1,25 moved to 1.375 in `Moves.Jab.Power`", Fate::Failed),
        ("3: 40 moved to 44 in `Moves.Kick.Power`", Fate::Unreached),
    ];
    assert_fates(&mutation, &expected);
    let is_wrong = |change: &str| ["cue", "says", "= turned"].iter().any(|word| change.contains(word));
    assert_eq!(fates(&mutation).into_iter().find(|(change, _)| is_wrong(change)), None);
}

#[test]
fn a_mutant_that_goes_on_and_on_is_caught_by_its_work_and_a_broken_one_is_skipped() {
    let rules = "stat Size\narchetype Thing\n  base Size 1\naction count_up\n  let n = 0\n  repeat if(n > 0, 5000, 1)\n    add n 1\n";
    let rules = format!("{rules}ability Go\n  do count_up\n");
    let mutation = mutation(against(&rules, "play \"go\"\n  make t Thing\n  trigger t Go\n"), false);
    let turned = "6: > turned to <= in `repeat if(n > 0, 5000, 1)`";
    assert_fates(&mutation, &[(turned, Fate::Overran), ("5: `let n = 0` dropped", Fate::DoesNotCompile)]);
}

#[test]
fn trials_run_only_if_they_are_asked_for() {
    let tests = "play \"idle\"\n  advance 1s\ntrial \"kick\" runs 2\n  act a Kick at b\n  measure left = b.Health\n  \
                 overall\n    expect mean(left) = 60\n";
    for (with_trials, fate) in [(false, Fate::Unreached), (true, Fate::Failed)] {
        assert_fates(&mutation(game(tests), with_trials), &[("3: 40 moved to 44 in `Moves.Kick.Power`", fate)]);
    }
}

#[test]
fn cells_of_lists_and_matrices_are_moved_one_by_one() {
    let rules = "table Ranks(Name: key, Harm: list of number)\n  Jab | 10 / 20\n\
                 matrix Bonus(number, number) = 1\n  of | 1 | 2\n  1 | 50% | 3\n";
    let play = "play \"read\"\n  expect Ranks.Jab.Harm[2] * Bonus(1, 1) = 10\n";
    let expected = [
        ("2: 10 moved to 11 in `Ranks.Jab.Harm`", Fate::Survived),
        ("2: 20 moved to 22 in `Ranks.Jab.Harm`", Fate::Failed),
        ("5: 50% moved to 55% in `Bonus(1, 1)`", Fate::Failed),
        ("5: 3 moved to 4 in `Bonus(1, 2)`", Fate::Unreached),
    ];
    assert_fates(&mutation(against(rules, play), false), &expected);
}

#[test]
fn leaving_out_the_plays_that_do_not_reach_a_change_loses_no_catch() {
    let baselines = in_repository("content/cookbook").into_iter().map(|file| Baseline::new(file, false).unwrap());
    let mutation = Mutation::new(baselines.collect()).unwrap();
    let is_missed = |&mutant: &usize| matches!(mutation.try_mutant(mutant), Fate::Survived | Fate::Unreached);
    let missed: Vec<_> = (0..mutation.count()).filter(is_missed).map(|it| mutation.is_caught_by_any_test(it)).collect();
    assert!(!missed.is_empty());
    assert_eq!(missed.into_iter().find(|&(is_caught, _)| is_caught), None);
}

#[test]
fn a_failing_play_and_too_many_changes_are_refused() {
    let refusal = Baseline::new(game("play \"wrong\"\n  expect a.Health = 1\n"), false).err().unwrap();
    assert_eq!(refusal.0, "game.play:5: \"wrong\" fails with nothing changed; mend it first");
    let stages: String = (0..500).map(|index| format!(" S{index}")).collect();
    let baseline = Baseline::new(against(&format!("stages{stages}\n"), ""), false).unwrap();
    assert!(Mutation::new(vec![baseline]).err().unwrap().0.contains("more than the limit of 100000 changes"));
}
