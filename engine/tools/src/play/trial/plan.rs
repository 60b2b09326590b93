//! This module knows a trial's settings, and starts any one of its runs.

use std::sync::Arc;

use ledger_core::catalog::{Catalog, Line, MeasureId, Operation, Sample, Script, Step, Table, Trial, Value, Vary};
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::syntax::{Diagnostic, Span};
use ledger_core::world::derive_seed;
use rustc_hash::FxHashSet;

use super::runs::{Recording, Runs};
use super::settings::{self, Setting};
use super::variants::{Variant, Variants};
use super::{CombinationReport, MeasureReport, RunFailure, TrialEnding, TrialReport};
use crate::play::{Failure, Remark, Runner};

/// A trial plan is a compiled trial with all that its runs need. Threads can share it, and it is cheap to clone.
#[derive(Clone, Debug)]
pub struct TrialPlan {
    pub(super) trial: Arc<Trial>,
    variants: Arc<Variants>,
}

/// This is a setting whose catalog has been compiled, so that its runs can start.
pub(super) struct Prepared<'a> {
    pub plan: &'a TrialPlan,
    pub setting: Setting,
    pub variant: Arc<Variant>,
    own_values: Vec<Value>,
}

impl TrialPlan {
    /// Plans one of a file's scripts, or gives `None` if it is no trial.
    pub fn new(compilation: &Compilation, script: &Arc<Script>) -> Option<Self> {
        let (trial, catalog) = (Arc::new(script.trial.clone()?), compilation.catalog.clone()?);
        let variants =
            Variants::new(catalog, script.clone(), compilation.sources.clone(), compilation.recompiler.clone());
        Some(Self { trial, variants: Arc::new(variants) })
    }

    /// Plans the trial at this place among a file's plays and trials, if there is one and the file has no errors.
    pub fn of(compilation: &Compilation, index: usize) -> Option<Self> {
        Self::new(compilation, compilation.plays.as_ref()?.get(index)?)
    }

    /// Gives the trial's own number of runs for each setting.
    pub fn runs(&self) -> u32 {
        self.trial.runs
    }

    /// Counts the combinations. They are numbered from 0, the last `vary` changing fastest. Unless the trial has a
    /// `solve`, each number is also that of the combination's setting with nothing raised.
    pub fn combinations(&self) -> usize {
        settings::counts(&self.trial).0 as usize
    }

    /// Counts the settings. A report gives the numbers of those that it tells of.
    pub fn settings(&self) -> usize {
        let (combinations, steps) = settings::counts(&self.trial);
        combinations as usize * steps as usize * (self.trial.weighs.len() + 1)
    }

    pub fn solves(&self) -> bool {
        self.trial.solve.is_some()
    }

    /// Gives a setting, and then the same with each `weigh` name raised.
    pub fn with_each_raised(&self, setting: usize) -> impl Iterator<Item = usize> {
        let (setting, raised) = (self.setting(setting), (0..self.trial.weighs.len() as u32).map(Some));
        [None].into_iter().chain(raised).map(move |raised| Setting { raised, ..setting }.number(&self.trial) as usize)
    }

    /// Gives each name that a setting varies, solves for or raises, with its value as it could be written.
    pub fn varied(&self, setting: usize) -> Vec<(String, String)> {
        self.setting(setting).described(&self.trial)
    }

    /// Starts a run that is to be watched, unless its catalog does not compile. Runs are numbered from 0.
    pub fn runner(&self, setting: usize, run: u32, level: Level) -> Result<Runner, Box<Failure>> {
        Ok(self.prepare(self.setting(setting), &mut 0)?.runner(run, level))
    }

    /// Makes one run, and reports on the measures that it recorded. Each one's mean is its value.
    pub fn measure_run(&self, setting: usize, run: u32) -> Vec<MeasureReport> {
        let Ok(prepared) = self.prepare(self.setting(setting), &mut 0) else { return Vec::new() };
        let mut runs = Runs::default();
        runs.add_run(&prepared, run, Recording::new(1, false));
        runs.measures(self).into_iter().filter(|measure| measure.count > 0).collect()
    }

    pub(super) fn setting(&self, number: usize) -> Setting {
        Setting::numbered(&self.trial, number as u32)
    }

    /// Gives the catalog as it is written. Its rate and its names are those of every variant.
    pub(super) fn catalog(&self) -> &Catalog {
        &self.variants.as_written.catalog
    }

    pub(super) fn text(&self, span: Span) -> &str {
        self.variants.sources.text(span)
    }

    /// Compiles the catalog for a setting, if that is needed, and adds what it took to a cost.
    pub(super) fn prepare(&self, setting: Setting, cost: &mut u64) -> Result<Prepared<'_>, Box<Failure>> {
        let (own_values, overrides) = setting.values(&self.trial);
        let sites: Vec<_> = overrides.iter().map(|it| Some(it.site)).collect();
        let variant = self.variants.get(overrides, cost).map_err(|Diagnostic { message, span, .. }| {
            let input = self.trial.inputs.iter().find(|input| sites.contains(&input.site));
            Failure {
                span: input.map_or(span, |input| input.span),
                message: format!("the rules do not compile with this value: {message}"),
                causes: vec![Remark { tick: 0, depth: 0, text: self.text(span).to_owned(), span: Some(span) }],
                ..Failure::default()
            }
        })?;
        Ok(Prepared { plan: self, setting, variant, own_values })
    }

    /// Counts the values that a run adds to what is kept, its series aside. A trial with no measure counts as having one.
    pub(super) fn values_per_run(&self) -> u64 {
        self.trial.measures.len().max(1) as u64
    }

    /// Reports that a combination fails without a run.
    pub(super) fn refusal(&self, setting: Setting, failure: Failure) -> CombinationReport {
        let number = setting.number(&self.trial);
        CombinationReport {
            varied: setting.varied(&self.trial),
            setting: number,
            measures: Runs::default().measures(self),
            failures: vec![RunFailure { setting: number, run: None, failure }],
            ..CombinationReport::default()
        }
    }

    /// Gives a failure of the trial as a whole.
    pub(super) fn failure(&self, message: String) -> Failure {
        Failure { span: self.variants.as_written.script.span, message, ..Failure::default() }
    }

    /// Puts the reports of the combinations together.
    pub(super) fn report(&self, combinations: Vec<CombinationReport>, ending: TrialEnding) -> TrialReport {
        let written = |vary: &Vary| {
            (self.trial.inputs[vary.input].name.to_string(), vary.values.iter().map(|value| value.0.clone()).collect())
        };
        let passed_lines = if ending == TrialEnding::Complete { self.passed_lines(&combinations) } else { Vec::new() };
        TrialReport { varies: self.trial.varies.iter().map(written).collect(), combinations, ending, passed_lines }
    }

    /// Lists the `expect` lines that failed nowhere. Only the first failure among the runs is kept, so if any run
    /// failed, none of the runs' lines is listed; nor is it if none was made.
    fn passed_lines(&self, combinations: &[CombinationReport]) -> Vec<Span> {
        let is_expect =
            |line: &&Line| matches!(&line.operation, Operation::Step(step) if matches!(**step, Step::Expect { .. }));
        let failures = || combinations.iter().flat_map(|report| &report.failures);
        let runs_passed = failures().all(|found| found.run.is_none()) && combinations.iter().any(|it| it.runs > 0);
        let lines = &self.variants.as_written.script.body.lines;
        let of_runs = lines.iter().filter(is_expect).filter(|_| runs_passed).map(|line| line.span);
        let of_overall = combinations.iter().flat_map(|report| report.passed_overall.iter().copied());
        let mut seen: FxHashSet<Span> = failures().map(|found| found.failure.span).collect();
        of_runs.chain(of_overall).filter(|&span| seen.insert(span)).collect()
    }
}

impl Prepared<'_> {
    /// Gives the trial as it is compiled for this setting. It has no `vary` lines unless it is the plan's own.
    pub fn trial(&self) -> &Trial {
        self.variant.script.trial.as_ref().unwrap_or(&self.plan.trial)
    }

    /// Gives the value that a name has in this setting.
    pub fn value(&self, input: usize) -> Option<&Value> {
        let inputs = &self.trial().inputs;
        match inputs[input].site {
            Some(_) => inputs[input].value.as_ref(),
            None => self.own_values.get(inputs[..input].iter().filter(|other| other.site.is_none()).count()),
        }
    }

    pub fn runner(&self, run: u32, level: Level) -> Runner {
        let Variant { catalog, script, .. } = &*self.variant;
        self.start(Runner::new(catalog.clone(), script.clone(), self.plan.variants.sources.clone(), level), run)
    }

    /// Starts a run whose failures need no explanation, which is faster.
    pub fn runner_without_history(&self, run: u32, has_journal: bool) -> Runner {
        self.start(self.variant.starts[usize::from(has_journal)].clone(), run)
    }

    /// Starts the `overall` block.
    pub fn overall_runner(&self, samples: Arc<Table<MeasureId, Sample>>) -> Runner {
        let mut runner = self.runner(0, Level::Off);
        runner.start_overall(samples);
        runner
    }

    /// Gives a fresh runner its seed and the values of the trial's own names.
    fn start(&self, mut runner: Runner, run: u32) -> Runner {
        runner.start_run(derive_seed(self.plan.trial.seed, run.into()), self.own_values.iter().cloned());
        runner
    }
}
