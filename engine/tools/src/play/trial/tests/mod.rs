//! These tests hold a trial's report to be the same however its runs are shared out, and check when a trial ends.

mod intervals;
mod reports;

use std::collections::BTreeMap;

use ledger_core::check::{Compilation, check};
use ledger_core::journal::Level;
use proptest::prelude::*;

use super::driver::MAX_VALUES;
use super::*;

const RULES: &str =
    "const Parts = 2\nconst Portion = 100 / Parts\npool Health max 100\ndamage Health\narchetype Hero\n  full Health\n";
const ALONE: TrialOptions = TrialOptions { runs: None, counts_damage: true, max_batches: 1, batch_cost: 0 };

/// Its runs differ in length, some fail, and some record no `low`.
const UNEVEN: &str = "runs 40
  vary blows over 1, 30, 3
  make h Hero
  make foe Hero
  repeat roll(1, blows)
    deal random(0, 6) to h from foe
  measure left = h.Health
  if h.Health < 95
    measure low = h.Health
  expect h.Health > 40
  overall
    expect mean(low) > 80";

/// In its second combination, about one run in ten reaches the limit on time, and more fail before that.
const RUNAWAY: &str = "runs 40
  vary odds over 0, 10%, 100%
  let draw = random(0, 1)
  measure drawn = draw
  expect draw < 1 - 5 * odds
  if draw < odds
    advance 1t
    advance 9000000000000t
  overall
    expect mean(drawn) > 0.2";

/// It solves for a constant, weighs two names and records a series. Its second combination finds no crossing.
const SEARCHING: &str = "runs 9
  vary goal over 60, 500, 80
  solve Parts from 1 to 20 by 1 for mean(left) = goal
  weigh Portion by 1
  weigh delay = 1s by 1s
  make h Hero
  measure left = h.Health every 1s
  repeat roll(1, 3)
    deal random(0, Portion) to h from h
    advance delay until h is dead";

/// In its second combination, some runs of the third step that it tries reach the limit on time.
const STOPS_SOLVING: &str = "runs 12
  vary risk over 0, 40%, 0
  solve x from 0 to 16 by 1 for mean(m) = 5
  weigh y = 0 by 1
  measure m = x + y
  if x = 8 and chance(risk)
    advance 1t
    advance 9000000000000t";

fn compile(trial: &str) -> (Compilation, TrialPlan) {
    compile_with(RULES, trial)
}

fn compile_with(rules: &str, trial: &str) -> (Compilation, TrialPlan) {
    let play = format!("catalog a.ledger\ntrial \"t\" {trial}\n");
    let files = BTreeMap::from([("a.ledger".to_owned(), rules.to_owned()), ("a.play".to_owned(), play)]);
    let compilation = check("a.play", &files);
    let plan = TrialPlan::of(&compilation, 0).unwrap_or_else(|| panic!("{:?}", compilation.diagnostics));
    (compilation, plan)
}

fn run(trial: &str) -> TrialReport {
    TrialDriver::new(compile(trial).1, ALONE).finish()
}

/// Each failure of a trial in which no run records `never`, as its line and its message; then the lines that passed.
fn overall(lines: &str) -> (Vec<String>, Vec<String>) {
    let block: String = lines.lines().map(|line| format!("\n    {line}")).collect();
    let (compilation, plan) =
        compile(&format!("runs 3\n  measure one = 1\n  if chance(0)\n    measure never = 1\n  overall{block}"));
    let report = TrialDriver::new(plan, ALONE).finish();
    let text = |span| compilation.sources.text(span).to_owned();
    let failures = report.combinations[0].failures.iter();
    let failures = failures.map(|found| format!("{}: {}", text(found.failure.span), found.failure.message));
    (failures.collect(), report.passed_lines.iter().copied().map(text).collect())
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(192))]

    #[test]
    fn any_batching_and_order_of_arrival_give_the_report_of_one_thread(
        trial in prop::sample::select(&[UNEVEN, RUNAWAY, SEARCHING, STOPS_SOLVING][..]),
        max_batches in 1..12_usize,
        batch_cost in 0..3000_u64,
        arrivals in prop::collection::vec(any::<prop::sample::Index>(), 1..40),
    ) {
        let plan = compile(trial).1;
        let mut driver = TrialDriver::new(plan.clone(), TrialOptions { max_batches, batch_cost, ..ALONE });
        let (mut out, mut arrivals) = (Vec::new(), arrivals.iter().cycle());
        while !driver.is_finished() {
            out.extend(std::iter::from_fn(|| driver.next_batch()));
            prop_assert!((1..=max_batches).contains(&out.len()));
            let result = plan.run_batch(out.swap_remove(arrivals.next().unwrap().index(out.len())));
            driver.accept(postcard::from_bytes(&postcard::to_allocvec(&result).unwrap()).unwrap());
        }
        prop_assert_eq!(driver.next_batch(), None);
        out.into_iter().for_each(|late| driver.accept(plan.run_batch(late)));
        let report = postcard::to_allocvec(&driver.finish()).unwrap();
        prop_assert_eq!(postcard::from_bytes::<TrialReport>(&report).unwrap(), run(trial));
    }
}

#[test]
fn every_run_is_counted_once() {
    let (plan, report) = (compile(UNEVEN).1, run(UNEVEN));
    assert_eq!((report.ending, report.combinations.len()), (TrialEnding::Complete, 3));
    let long = &report.combinations[1];
    let left: Vec<_> = (0..40).map(|run| plan.measure_run(1, run)[0].mean.millionths()).collect();
    let failed: Vec<_> = (0..40).filter(|&run| left[run as usize] <= 40_000_000).collect();
    assert_eq!((long.runs, long.failed_runs, long.failures[0].run), (40, failed.len() as u32, Some(failed[0])));
    assert_eq!(long.measures[0].mean.millionths(), (left.iter().sum::<i64>() + 20) / 40);
    assert_eq!(long.measures[1].count as usize, left.iter().filter(|&&left| left < 95_000_000).count());
    assert!((long.damage[0].mean.millionths() + long.measures[0].mean.millionths() - 100_000_000).abs() <= 1);
    assert!(!long.failures[0].failure.causes.is_empty());
}

#[test]
fn the_first_run_that_a_limit_stops_is_the_last_and_says_so() {
    let (plan, report) = (compile(RUNAWAY).1, run(RUNAWAY));
    let stopped = (0..40).find(|&run| plan.measure_run(1, run)[0].mean.millionths() < 100_000).unwrap();
    assert_eq!((report.ending, report.passed_lines.len()), (TrialEnding::Stopped, 0));
    let [whole, cut] = &report.combinations[..] else { panic!("{report:?}") };
    assert_eq!((whole.runs, whole.passed(), cut.runs), (40, true, stopped + 1));
    let [earlier, stop] = &cut.failures[..] else { panic!("{cut:?}") };
    assert!(earlier.run < Some(stopped) && earlier.failure.message.starts_with("expected draw"));
    assert!(stop.run == Some(stopped) && stop.failure.message.starts_with("the play was stopped"));
}

#[test]
fn a_trial_is_refused_just_past_the_limit_on_values() {
    let plan = compile("runs 1\n  vary v over 1, 2\n  measure a = 1\n  measure b = 2").1;
    let start = |runs| TrialDriver::new(plan.clone(), TrialOptions { runs: Some(runs as u32), ..ALONE });
    assert!(start(MAX_VALUES / 2).next_batch().is_some());
    let mut refused = start(MAX_VALUES / 2 + 1);
    assert_eq!(refused.next_batch(), None);
    let report = refused.finish();
    assert_eq!((report.ending, report.passed(), report.combinations[0].runs), (TrialEnding::TooLarge, false, 0));
}

#[test]
fn a_batch_that_is_late_holds_back_those_far_after_it() {
    let measures: String = (0..1000).map(|index| format!("\n  measure m{index} = 1")).collect();
    let options = TrialOptions { max_batches: 2, batch_cost: 50_000, ..ALONE };
    let mut driver = TrialDriver::new(compile(&format!("runs 5000{measures}")).1, options);
    let late = driver.next_batch().unwrap();
    while driver.run_next_batch() {}
    assert_eq!(driver.progress().done, 999);
    driver.accept(driver.plan().run_batch(late));
    assert!(driver.next_batch().is_some());
}

#[test]
fn every_statistic_of_an_unrecorded_measure_fails_wherever_it_stands() {
    for statistic in ["mean", "lowest", "highest", "median", "deviation"]
        .map(|name| format!("{name}(never)"))
        .into_iter()
        .chain(["percentile(never, 90%)".to_owned()])
    {
        for form in [
            "S < 12",
            "0 = S",
            "not S > 12",
            "S < 12 or mean(one) = 1",
            "mean(one) = 2 or S < 12",
            "mean(one) = 1 and not (S > 1 and S < 5)",
            "S = 0 +- 1",
            "0 = S +- 1",
            "mean(one) = 1 +- S",
            "if(S > 1, 2, 1) = 1",
            "min(1 / S, 0) = 0",
            "percentile(one, S) = 1",
        ] {
            let line = format!("expect {}", form.replace('S', &statistic));
            let failure = format!("{line}: no run recorded `never`, so it has no statistics");
            assert_eq!(overall(&line), (vec![failure], vec![]));
        }
    }
}

#[test]
fn a_statistic_that_the_line_does_not_need_fails_nothing() {
    for condition in [
        "mean(one) = 1 or mean(never) < 12",
        "not (mean(one) = 2 and mean(never) < 12)",
        "if(mean(one) = 1, 5, mean(never)) = 5",
        "pick(mean(one), 5, mean(never)) = 5",
    ] {
        let line = format!("expect {condition}");
        assert_eq!(overall(&line), (vec![], vec![line.clone()]));
    }
}

#[test]
fn a_let_passes_an_unrecorded_measure_on_to_the_lines_that_read_it() {
    let (failures, passed) = overall(
        "let m = mean(never)\nlet is_small = 1 / m < 5\nlet unread = m\nlet fine = mean(one)\n\
         expect is_small\nexpect fine = 1\nexpect m = 0",
    );
    let why = "no run recorded `never`, so it has no statistics";
    assert_eq!(failures, [format!("expect is_small: {why}"), format!("expect m = 0: {why}")]);
    assert_eq!(passed, ["expect fine = 1"]);
}

#[test]
fn an_if_on_an_unrecorded_measure_fails_and_takes_no_branch() {
    let failure = ["if mean(never) > 5: no run recorded `never`, so this `if` cannot choose what to expect"];
    for branches in ["", "\nelse\n  expect 1 = 2", "\nelse if mean(one) = 1\n  expect 1 = 2\nelse\n  expect 1 = 3"] {
        let (failures, passed) = overall(&format!("if mean(never) > 5\n  expect 1 = 1{branches}\nexpect 2 = 2"));
        assert_eq!(failures, failure);
        assert_eq!(passed, ["expect 2 = 2"]);
    }
}

#[test]
fn an_expect_that_is_not_reached_neither_passes_nor_fails() {
    let (failures, passed) = overall("if mean(one) = 2\n  expect mean(never) = 1\nelse\n  expect mean(one) = 1");
    assert_eq!((failures, passed), (vec![], vec!["expect mean(one) = 1".to_owned()]));
}

#[test]
fn only_the_combinations_that_never_recorded_it_fail() {
    let report = run(
        "runs 2\n  vary v over 0, 1\n  if v = 1\n    measure m = 0\n  overall\n    expect mean(m) = 0 from design: x",
    );
    assert_eq!(report.combinations.iter().map(CombinationReport::passed).collect::<Vec<_>>(), [false, true]);
    assert_eq!(report.combinations[0].failures[0].failure.note.as_deref(), Some("from design: x"));
    assert_eq!(report.passed_lines, []);
}
