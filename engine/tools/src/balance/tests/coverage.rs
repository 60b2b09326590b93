use ledger_core::check::Compilation;
use ledger_core::journal::{Entry, Level};

use super::{against, game, in_repository};
use crate::balance::{Coverage, FileCoverage, ON_ONE_THREAD, PlayFile};
use crate::play::{Report, Runner, TrialDriver, TrialPlan, Until};

fn play(compilation: &Compilation, index: usize) -> (Report, Vec<Entry>) {
    let (catalog, script) = (compilation.catalog.clone().unwrap(), compilation.plays.as_ref().unwrap()[index].clone());
    let (mut runner, mut journal) = (Runner::new(catalog, script, compilation.sources.clone(), Level::Events), vec![]);
    runner.run(Until::END, &mut |entries, _, _| journal.extend_from_slice(entries));
    (runner.report().clone(), journal)
}

fn covered(file: &PlayFile) -> FileCoverage {
    let mut coverage = Coverage::default();
    coverage.add_file(file);
    for index in 0..file.traced.plays.as_ref().unwrap().len() {
        match TrialPlan::of(&file.traced, index) {
            Some(plan) => assert!(TrialDriver::new(plan, ON_ONE_THREAD).finish().passed()),
            None => assert_eq!(play(&file.traced, index).0.failures, []),
        }
        coverage.add_test(file);
    }
    coverage.report().files.remove(0)
}

fn counts(file: &FileCoverage) -> Vec<(u32, u32)> {
    file.lines.iter().map(|line| (line.line, line.tests)).collect()
}

#[test]
fn lines_and_conditions_are_counted_by_the_test() {
    let file = covered(&game(
        "play \"twice\"\n  act a Strike at b\n  act a Strike at b\n\
         play \"thorns\"\n  apply Thorns to b\n  act a Strike at b\n",
    ));
    let run = [(17, 2), (18, 2), (21, 2), (22, 2), (25, 1), (26, 1), (35, 2)];
    let mut all = [&run[..], &[9, 13, 14, 19, 29, 30, 31, 32].map(|line| (line, 0))].concat();
    all.sort_unstable();
    assert_eq!(counts(&file), all);
    let conditions: Vec<_> = file.conditions.iter().map(|it| (&*it.text, it.true_in, it.false_in)).collect();
    assert_eq!(conditions, [("target.Health < 30", 0, 2), ("event.amount > 0", 1, 0)]);
    assert_eq!(file.still_running.iter().map(|rule| (rule.line, rule.tests)).collect::<Vec<_>>(), [(25, 1)]);
}

#[test]
fn a_trial_counts_once_even_where_it_compiles_the_rules_again() {
    let file = covered(&game("trial \"big\" runs 3\n  vary BASE over 1, 40\n  repeat 2\n    act a Strike at b\n"));
    assert!(counts(&file).contains(&(19, 1)), "{file:?}");
    assert_eq!((file.conditions[0].true_in, file.conditions[0].false_in), (1, 1));
}

#[test]
fn a_formula_that_is_worked_out_early_has_run_only_if_its_reader_has() {
    let rules = "formula twice(x) = x * 2\nformula thrice(x) = x * 3\nstat A = twice(1)\nstat B = thrice(1)\n\
                 archetype Thing\n  base A twice(2)\n";
    let file = covered(&against(rules, "play \"a\"\n  make t Thing\n  expect t.A = 4\n"));
    assert_eq!(counts(&file), [(1, 1), (2, 0), (3, 0), (4, 0), (6, 1)]);
}

#[test]
fn markers_change_nothing_that_happens_in_any_play() {
    let mut plays = 0;
    for file in in_repository("content").into_iter().chain(in_repository("tests/contract")) {
        for (index, script) in file.compilation.plays.iter().flatten().enumerate() {
            if script.trial.is_none() && script.search.is_none() {
                assert!(play(&file.compilation, index) == play(&file.traced, index), "`{}` differs", script.title);
                plays += 1;
            }
        }
    }
    assert!(plays > 100);
}

#[test]
fn an_ordinary_catalog_has_no_marker() {
    let file = game("");
    let has_marker = |compilation: &Compilation| format!("{:?}", compilation.catalog).contains("Marker");
    assert!(has_marker(&file.traced) && !has_marker(&file.compilation));
}
