//! These tests hold intervals to their promise: over many seeds, a 95% interval holds the true value about 95% of the time.

use ledger_core::number::{Confidence, Number};

use super::*;

/// The count of intervals that hold then has a standard error of 7, if each holds 95% of the time.
const SEEDS: usize = 1000;
const ABOUT_95_PERCENT: std::ops::RangeInclusive<usize> = 925..=975;
const QUICK: TrialOptions = TrialOptions { counts_damage: false, batch_cost: 100_000, ..ALONE };

fn holds(interval: [Number; 2], millionths: i64) -> bool {
    (interval[0]..=interval[1]).contains(&Number::from_millionths(millionths))
}

/// Runs a trial on each seed, and counts the reports that pass a test.
fn count(runs: u32, lines: &str, test: impl Fn(&CombinationReport) -> bool) -> usize {
    let report = |seed| TrialDriver::new(compile(&format!("runs {runs} seed {seed}\n  {lines}")).1, QUICK).finish();
    (0..SEEDS).map(report).filter(|report| test(&report.combinations[0])).count()
}

#[test]
fn of_a_mean() {
    for runs in [3, 10, 60] {
        let held = count(runs, "measure sum = roll(4, 20)", |report| holds(report.measures[0].interval, 42_000_000));
        assert!(ABOUT_95_PERCENT.contains(&held), "{held} with {runs} runs");
    }
}

#[test]
fn of_a_share() {
    // Counts are whole, so the binomial's own odds of holding are 94.4% and 95.6% here, and swing by 2% elsewhere.
    for (runs, percent) in [(40, 30), (200, 90)] {
        let lines = format!("measure won = chance({percent}%)");
        let held = count(runs, &lines, |report| holds(report.measures[0].interval, percent * 10_000));
        assert!(ABOUT_95_PERCENT.contains(&held), "{held} at {percent}%");
    }
}

#[test]
fn of_a_paired_difference() {
    // The large roll cancels, and each point of `might` adds 3d6, which is 10.5 on average.
    let of_numbers = "weigh might = 2 by 1\n  measure harm = roll(1, 1000) + might * roll(3, 6)";
    let of_shares = "weigh odds = 40% by 30%\n  measure won = chance(odds)";
    for (runs, lines, change) in [(8, of_numbers, 10_500_000), (100, of_shares, 300_000)] {
        let interval = |report: &CombinationReport| report.measures[0].weights[0].difference?.interval;
        let held = count(runs, lines, |report| holds(interval(report).unwrap(), change));
        assert!(ABOUT_95_PERCENT.contains(&held), "{held} for {lines}");
    }
}

#[test]
fn of_a_solved_median() {
    let lines = "solve x from -1 to 1 by 2 for median(m) = 0.5\n  measure m = random(0, 1) + x";
    let held = count(100, lines, |report| holds(report.solve.as_ref().unwrap().points[1].interval.unwrap(), 1_500_000));
    assert!(ABOUT_95_PERCENT.contains(&held), "{held}");
}

#[test]
fn of_the_change_between_two_catalogs_at_any_confidence() {
    let samples = |rules: &str, seed: usize| {
        let plan = compile_with(rules, &format!("runs 6 seed {seed}\n  measure time = roll(3, 6) * Delay")).1;
        TrialDriver::sampling(plan, QUICK, &[0]).finish_sampling().remove(0)
    };
    let pair = |seed| [samples("rate 10\nconst Delay = 1s", seed), samples("rate 30\nconst Delay = 3s", seed)];
    let pairs: Vec<_> = (0..SEEDS).map(pair).collect();
    for (percent, expected) in [(95, ABOUT_95_PERCENT), (50, 450..=550), (99, 980..=998)] {
        let confidence = Confidence::new(Number::from_millionths(percent * 10_000), 1);
        let interval = |[old, new]: &[Samples; 2]| old.changes_to(new, &confidence)[0].difference?.interval;
        let held = pairs.iter().filter(|pair| holds(interval(pair).unwrap(), 21_000_000)).count();
        assert!(expected.contains(&held), "{held} at {percent}%");
    }
}

#[test]
fn sampling_says_which_settings_were_cut_short() {
    let plan = compile("runs 3\n  vary Parts over 0, 1, 2, 3\n  measure m = 1\n  if Parts = 2\n    advance 1t\n    advance 9000000000000t").1;
    let samples = TrialDriver::sampling(plan, QUICK, &[0, 1, 2, 3]).finish_sampling();
    let found: Vec<_> = samples.iter().map(|samples| (samples.runs, samples.cut_short.is_some())).collect();
    assert_eq!(found, [(0, true), (3, false), (1, true)]);
    assert_eq!(samples[0].changes_to(&samples[1], &Confidence::NINETY_FIVE)[0].difference, None);
}
