use ledger_core::number::{Confidence, Number};

use super::{against, game};
use crate::balance::{ON_ONE_THREAD, PlayFile, Refusal, WeighAll, WeightsReport};

fn weighed(file: &PlayFile) -> Result<WeightsReport, Refusal> {
    let weighing = WeighAll::new(file, 0, ON_ONE_THREAD, &|driver| driver)?;
    Ok(weighing.report((0..weighing.count()).map(|number| weighing.weigh(number)).collect()))
}

/// Gives each number of a combination's first measure, as `WITHIN: CHANGE`, in order of rank.
fn ranked(report: &WeightsReport, combination: usize) -> Vec<String> {
    let weights = report.combinations[combination].measures[0].weights.iter();
    weights
        .map(|it| format!("{}: {}", report.numbers[it.number as usize].within, it.difference.unwrap().mean))
        .collect()
}

#[test]
fn only_the_numbers_that_are_reached_are_weighed_and_the_largest_comes_first() {
    let report = weighed(&game("trial \"t\" runs 2\n  act a Kick at b\n  measure left = b.Health\n")).unwrap();
    assert_eq!(ranked(&report, 0), ["target 1 others: 40", "base MaxHealth 100: 10", "Moves.Kick.Power: -4"]);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&report).unwrap()), Ok(report));
}

#[test]
fn what_the_trial_varies_or_solves_for_keeps_its_value() {
    let trial = "trial \"t\" runs 1\n  solve BASE from 0 to 30 by 1 for mean(left) = 50\n  act a Strike at b\n  \
                 measure left = b.Health\n";
    let report = weighed(&game(trial)).unwrap();
    assert_eq!(report.combinations[0].varied, [("BASE".to_owned(), "25".to_owned())]);
    assert!(ranked(&report, 0).contains(&"const BLOW = BASE * 2: -25".to_owned()), "{report:?}");
    assert!(report.numbers.iter().all(|number| number.line != 1));
}

#[test]
fn intervals_are_widened_for_the_count_of_numbers() {
    let trial = "trial \"t\" runs 20\n  measure x = random(0, 1) * A + B * 0\n";
    let width = |rules: &str| {
        let report = weighed(&against(rules, trial)).unwrap();
        let [low, high] = report.combinations[0].measures[0].weights[0].difference.unwrap().interval.unwrap();
        high.saturating_sub(low)
    };
    let found = width("const A = 100\nconst B = 1 + 1 + 1 + 1\n").over(width("const A = 100\nconst B = A\n")).unwrap();
    let five = Confidence::new(Number::from_millionths(990_000), 1);
    let expected = five.student(19).over(Confidence::NINETY_FIVE.student(19)).unwrap();
    assert!(found.saturating_sub(expected).abs() < Number::from_millionths(100), "{found} is not {expected}");
}

#[test]
fn a_number_that_cannot_move_is_left_out_and_too_many_are_refused() {
    let report = weighed(&against("const R = 10\nrate R\n", "trial \"t\" runs 1\n  measure x = 1s\n")).unwrap();
    assert_eq!(report.left_out[0].reason, "it changes the rate, or what an `each` declares");
    let rules = format!("const ALL = [{}]\n", ["1"; 1001].join(", "));
    let refusal = weighed(&against(&rules, "trial \"t\" runs 1\n  measure x = ALL[1]\n")).unwrap_err();
    assert!(refusal.0.starts_with("it reaches more than the limit of 1000 numbers"), "{refusal}");
}
