//! This module knows a trial's combinations, and starts any one of its runs.

use std::sync::Arc;

use ledger_core::catalog::{Catalog, Line, Operation, Script, Step, Trial, Vary};
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::syntax::{Sources, Span};
use ledger_core::world::derive_seed;
use rustc_hash::FxHashSet;

use super::tally::Tally;
use super::{CombinationReport, MeasureReport, RunFailure, TrialEnding, TrialReport};
use crate::play::{Failure, Runner};

/// A trial plan is a compiled trial with all that its runs need. It never changes, so threads can share it.
#[derive(Clone, Debug)]
pub struct TrialPlan {
    pub(super) catalog: Arc<Catalog>,
    pub(super) trial: Arc<Trial>,
    /// These runners stand at the first line, with the journal off and with it on. Each run starts as a copy of one.
    starts: [Runner; 2],
    script: Arc<Script>,
    sources: Sources,
}

impl TrialPlan {
    /// Plans a trial, or gives `None` if the script is a play.
    pub fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: Sources) -> Option<Self> {
        let trial = Arc::new(script.trial.clone()?);
        let starts = [Level::Off, Level::Events].map(|level| {
            let mut runner = Runner::new(catalog.clone(), script.clone(), sources.clone(), level);
            runner.forget_history();
            runner
        });
        Some(Self { catalog, trial, starts, script, sources })
    }

    /// Plans the trial at this place among a file's plays and trials, if there is one and the file has no errors.
    pub fn of(compilation: &Compilation, index: usize) -> Option<Self> {
        let script = compilation.plays.as_ref()?.get(index)?.clone();
        Self::new(compilation.catalog.clone()?, script, compilation.sources.clone())
    }

    /// Gives the trial's own number of runs for each combination.
    pub fn runs(&self) -> u32 {
        self.trial.runs
    }

    /// Counts the combinations. They are numbered from 0, the last `vary` changing fastest.
    pub fn combinations(&self) -> usize {
        self.trial.varies.iter().fold(1, |count, vary| count.saturating_mul(vary.values.len()))
    }

    /// Gives each `vary` name with its value in one combination, as written.
    pub fn varied(&self, combination: usize) -> Vec<(String, String)> {
        self.choices(combination).map(|(vary, choice)| (vary.name.to_string(), vary.values[choice].0.clone())).collect()
    }

    /// Starts a run that is to be watched. Runs are numbered from 0.
    pub fn runner(&self, combination: usize, run: u32, level: Level) -> Runner {
        let runner = Runner::new(self.catalog.clone(), self.script.clone(), self.sources.clone(), level);
        self.start(runner, combination, run)
    }

    /// Makes one run, and reports on the measures that it recorded. Each one's mean is its value.
    pub fn measure_run(&self, combination: usize, run: u32) -> Vec<MeasureReport> {
        let mut tally = Tally::default();
        tally.add_run(self, combination, run, false);
        tally.measures(self).into_iter().filter(|measure| measure.count > 0).collect()
    }

    /// Starts a run whose failures need no explanation, which is faster.
    pub(super) fn runner_without_history(&self, combination: usize, run: u32, has_journal: bool) -> Runner {
        self.start(self.starts[usize::from(has_journal)].clone(), combination, run)
    }

    /// Counts the values that a run adds to what is kept. A trial with no measure counts as having one.
    pub(super) fn values_per_run(&self) -> u64 {
        self.trial.measures.len().max(1) as u64
    }

    /// Reports that the trial fails without running.
    pub(super) fn refusal(&self, message: String) -> CombinationReport {
        let failure = Failure { span: self.script.span, message, ..Failure::default() };
        let failures = vec![RunFailure { run: None, failure }];
        CombinationReport { varied: self.varied(0), failures, ..CombinationReport::default() }
    }

    /// Puts the reports of the combinations together.
    pub(super) fn report(&self, combinations: Vec<CombinationReport>, ending: TrialEnding) -> TrialReport {
        let written = |vary: &Vary| (vary.name.to_string(), vary.values.iter().map(|value| value.0.clone()).collect());
        let passed_lines = if ending == TrialEnding::Complete { self.passed_lines(&combinations) } else { Vec::new() };
        TrialReport { varies: self.trial.varies.iter().map(written).collect(), combinations, ending, passed_lines }
    }

    /// Lists the `expect` lines that failed nowhere. Only the first failure among the runs is kept, so if any run
    /// failed, none of the runs' lines is listed.
    fn passed_lines(&self, combinations: &[CombinationReport]) -> Vec<Span> {
        let is_expect =
            |line: &&Line| matches!(&line.operation, Operation::Step(step) if matches!(**step, Step::Expect { .. }));
        let runs_passed = combinations.iter().all(|report| report.failed_runs == 0);
        let of_runs = self.script.body.lines.iter().filter(is_expect).filter(|_| runs_passed).map(|line| line.span);
        let of_overall = combinations.iter().flat_map(|report| report.passed_overall.iter().copied());
        let failures = combinations.iter().flat_map(|report| &report.failures);
        let mut seen: FxHashSet<Span> = failures.map(|found| found.failure.span).collect();
        of_runs.chain(of_overall).filter(|&span| seen.insert(span)).collect()
    }

    /// Gives a fresh runner its seed and its `vary` values.
    fn start(&self, mut runner: Runner, combination: usize, run: u32) -> Runner {
        let varied = self.choices(combination).map(|(vary, choice)| vary.values[choice].1.clone());
        runner.start_run(derive_seed(self.trial.seed, run.into()), varied);
        runner
    }

    /// Gives each `vary` with the index of its value in one combination.
    fn choices(&self, combination: usize) -> impl Iterator<Item = (&Vary, usize)> {
        let mut stride = self.combinations();
        self.trial.varies.iter().map(move |vary| {
            stride = (stride / vary.values.len()).max(1);
            (vary, combination / stride % vary.values.len())
        })
    }
}
