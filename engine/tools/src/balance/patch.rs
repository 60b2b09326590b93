//! This module says what a patch does to the tests: which of them now fail, and how each measure moved.

use ledger_core::check::{Compilation, Files, check, relative};
use ledger_core::journal::Level;
use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::RulesChange;
use super::measures::{MeasureDifference, TrialComparison, check_in_place, compare_trial};
use crate::play::{CombinationReport, Runner, SearchPlan, TrialDriver, TrialOptions, TrialPlan, counted};

/// This is all that a patch does. Its paths start at the folders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PatchReport {
    pub changes: Vec<RulesChange>,
    pub failing: Vec<TestProblem>,
    /// This many more tests fail in both folders.
    pub already_failing: usize,
    /// The largest relative change comes first.
    pub measures: Vec<(TestName, MeasureDifference)>,
    pub not_compared: Vec<TestProblem>,
}

/// This says which test it is. A play file that has errors has no title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestName {
    pub title: Option<String>,
    pub file: String,
    pub line: u32,
}

/// This is a test, with why it fails or could not be compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestProblem {
    pub test: TestName,
    pub message: String,
}

/// A comparison holds a project before a patch and after it, and how to run their trials.
pub struct Comparison<'a> {
    pub old_files: &'a dyn Files,
    /// These are the folders that the old paths and the new start with. Each is empty if there is none.
    pub folders: [&'a str; 2],
    /// Its `runs` changes what is compared, but not whether a trial passes.
    pub options: TrialOptions,
    /// This is a [`Drive`](super::Drive) that is also told the trial's title.
    pub drive: &'a dyn Fn(TrialDriver, &str) -> TrialDriver,
}

/// This is what came of one test.
struct Outcome {
    first_failure: Option<String>,
    /// Only a trial has these.
    combinations: Vec<CombinationReport>,
}

impl Comparison<'_> {
    /// Runs the tests of one of the new version's play files, and adds what came of them to a report.
    pub fn add_file(&self, compilation: &Compilation, report: &mut PatchReport) {
        let (old_files, [old_folder, new_folder], sources) = (self.old_files, self.folders, &compilation.sources);
        let inside = |path: &str| relative(&format!("{new_folder}/"), path);
        let slash = if old_folder.is_empty() { "" } else { "/" };
        let old_path = format!("{old_folder}{slash}{}", inside(&compilation.path));
        let named = |title: Option<&String>, span: Span| TestName {
            title: title.cloned(),
            file: inside(sources.path(span)),
            line: sources.line(span),
        };
        let as_it_was = old_files.read(&old_path).is_ok().then(|| check(&old_path, old_files));
        if let Some(error) = compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            let problem = TestProblem { test: named(None, error.span), message: error.message.clone() };
            return report.add_failure(problem, as_it_was.is_some_and(|old| old.has_errors()));
        }
        let text = sources.iter().last().map_or("", |(_, source)| &source.text);
        let under_old_rules = check_in_place(&old_path, text, old_files);
        for (index, script) in compilation.plays.iter().flatten().enumerate() {
            let (outcome, test) = (self.run(compilation, index), named(Some(&script.title), script.span));
            if let Some(message) = outcome.first_failure {
                let earlier = namesakes(compilation, &script.title).take_while(|&other| other < index).count();
                let fails =
                    |old: &Compilation| self.run(old, namesakes(old, &script.title).nth(earlier)?).first_failure;
                let failed_before = as_it_was.as_ref().and_then(fails).is_some();
                report.add_failure(TestProblem { test: test.clone(), message }, failed_before);
            }
            if let Some(new) = TrialPlan::of(compilation, index) {
                let TrialComparison { measures, problem } =
                    self.compare(&new, &outcome.combinations, (&under_old_rules, index), &script.title);
                report.measures.extend(measures.into_iter().map(|measure| (test.clone(), measure)));
                report.not_compared.extend(problem.map(|message| TestProblem { test, message }));
            }
        }
        report.measures.sort_by_key(|(_, measure)| measure.rank());
    }

    /// Runs the test at this place in a file.
    fn run(&self, compilation: &Compilation, index: usize) -> Outcome {
        let (mut first_failure, mut combinations) = (None, Vec::new());
        let script = compilation.plays.as_ref().and_then(|plays| plays.get(index));
        if let Some((catalog, script)) = compilation.catalog.as_ref().zip(script) {
            if let Some(plan) = SearchPlan::of(compilation, index) {
                first_failure = plan.run().failure().cloned();
            } else if let Some(plan) = TrialPlan::of(compilation, index) {
                let driver = TrialDriver::new(plan, TrialOptions { runs: None, ..self.options });
                combinations = (self.drive)(driver, &script.title).finish().combinations;
                first_failure = combinations.iter().flat_map(|it| &it.failures).map(|it| it.failure.clone()).next();
            } else {
                let mut runner =
                    Runner::new(catalog.clone(), script.clone(), compilation.sources.clone(), Level::Events);
                first_failure = runner.run_to_end().failures.first().cloned();
            }
        }
        Outcome { first_failure: first_failure.map(|failure| failure.message), combinations }
    }

    /// Compares a trial with the same under the old rules. A `solve` keeps the value that it has now.
    fn compare(
        &self,
        new: &TrialPlan,
        combinations: &[CombinationReport],
        (under_old_rules, index): (&Compilation, usize),
        title: &str,
    ) -> TrialComparison {
        let Some(old) = TrialPlan::of(under_old_rules, index) else {
            let error = under_old_rules.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
            let problem = error.map(|it| format!("its file does not compile under the old rules: {}", it.message));
            return TrialComparison { measures: Vec::new(), problem };
        };
        let settings: Vec<_> = combinations.iter().filter(|it| it.runs > 0).map(|it| it.setting as usize).collect();
        let mut comparison = compare_trial([&old, new], &settings, self.options, &|driver| (self.drive)(driver, title));
        if settings.len() < new.combinations() {
            let problem = || "some of its combinations make no runs under the new rules".to_owned();
            comparison.problem.get_or_insert_with(problem);
        }
        comparison
    }
}

/// Gives the places in a file of the tests that have a title.
fn namesakes(compilation: &Compilation, title: &str) -> impl Iterator<Item = usize> {
    let scripts = compilation.plays.iter().flatten().enumerate();
    scripts.filter(move |(_, script)| script.title == title).map(|(index, _)| index)
}

impl PatchReport {
    /// Counts the changes, the failures and the measures that moved, in one line.
    pub fn summary(&self) -> String {
        let counted = |count: usize, noun: &str| counted(count as u64, noun);
        let moved = self.measures.iter().filter(|(_, measure)| !measure.is_unclear()).count();
        let mut summary = format!(
            "{} to the rules, {} now failing, {moved} of {} clearly moved",
            counted(self.changes.len(), "change"),
            counted(self.failing.len(), "test"),
            counted(self.measures.len(), "measure"),
        );
        if self.already_failing > 0 {
            summary += &format!("; {} failed before too", counted(self.already_failing, "other test"));
        }
        summary
    }

    fn add_failure(&mut self, problem: TestProblem, failed_before: bool) {
        if failed_before { self.already_failing += 1 } else { self.failing.push(problem) }
    }
}
