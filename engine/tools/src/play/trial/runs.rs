//! This module adds up the runs of one setting, and reports on them.

use std::collections::BTreeMap;

use ledger_core::catalog::{Id, MeasureId, Sample, Table};
use ledger_core::journal::Level;
use ledger_core::number::{Confidence, Number};
use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::damage::{DamageTotals, HitCounter};
use super::driver::MAX_VALUES;
use super::overall::{self, OverallResult};
use super::plan::Prepared;
use super::summary::{Scale, summarise};
use super::{CombinationReport, Difference, MeasureReport, RunFailure, TrialPlan, series};
use crate::play::runner::MAX_SERIES_VALUES;
use crate::play::{Failure, Stop, Until};

/// This says what is kept of each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    counts_damage: bool,
    /// Each run has an equal share of the room for series, so that which run passes it does not depend on the others.
    pub max_series_values: u32,
}

/// This is the sum of some consecutive runs of one setting.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Runs {
    count: u32,
    /// For each measure, this holds each value with its run, in the order of the runs.
    samples: Vec<Vec<(Number, u32)>>,
    /// For each run that recorded a series, this holds each value with the index of its measure and its tick.
    series: Vec<Vec<(u32, u64, Number)>>,
    damage: DamageTotals,
    unmet_runs: u32,
    unmet_lines: BTreeMap<Span, u32>,
    failed_runs: u32,
    first_failure: Option<(u32, Failure)>,
    /// A limit stopped the last run, with this failure.
    stop: Option<(u32, Failure)>,
}

impl Recording {
    pub fn new(runs: u64, counts_damage: bool) -> Self {
        Self { counts_damage, max_series_values: (MAX_VALUES / runs).min(MAX_SERIES_VALUES.into()) as u32 }
    }
}

impl Runs {
    /// Stands for so many runs of a setting that does not compile.
    pub fn skipped(count: u32) -> Self {
        Self { count, ..Self::default() }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    pub fn failed_runs(&self) -> u32 {
        self.failed_runs
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Gives a measure's values, each with its run, in the order of the runs.
    pub fn values(&self, measure: MeasureId) -> &[(Number, u32)] {
        self.samples.get(measure.index()).map_or(&[], Vec::as_slice)
    }

    /// Makes the next run, adds it, and gives its cost.
    pub fn add_run(&mut self, prepared: &Prepared, run: u32, recording: Recording) -> u64 {
        let mut runner = prepared.runner_without_history(run, recording.counts_damage);
        runner.recorded.max_series_values = recording.max_series_values;
        if recording.counts_damage {
            let mut hits = HitCounter::default();
            runner.run(Until::END, &mut |entries, _, world| hits.record(entries, world));
            self.damage.add_run(hits, runner.narrator());
        } else {
            runner.run_to_end();
        }
        self.count += 1;
        let recorded = &runner.recorded;
        self.samples.resize(recorded.last_values.len(), Vec::new());
        for (sample, value) in self.samples.iter_mut().zip(recorded.last_values.values()) {
            sample.extend(value.map(|value| (value, run)));
        }
        if !recorded.series_values.is_empty() {
            self.series.push(recorded.series_values.iter().map(|&(id, tick, value)| (id.0, tick, value)).collect());
        }
        self.unmet_runs += u32::from(!recorded.unmet.is_empty());
        recorded.unmet.iter().for_each(|&line| *self.unmet_lines.entry(line).or_default() += 1);
        let report = runner.report();
        if let Some(first) = report.failures.first() {
            self.failed_runs += 1;
            self.first_failure.get_or_insert_with(|| (run, first.clone()));
            self.stop = report.failures.last().filter(|_| report.stopped).map(|stop| (run, stop.clone()));
        }
        runner.cost()
    }

    /// Adds the runs that come directly after these.
    pub fn append(&mut self, later: Self) {
        self.count += later.count;
        self.samples.resize(later.samples.len(), Vec::new());
        self.samples.iter_mut().zip(later.samples).for_each(|(sample, more)| sample.extend(more));
        self.series.extend(later.series);
        self.damage.append(later.damage);
        self.unmet_runs += later.unmet_runs;
        later.unmet_lines.into_iter().for_each(|(line, runs)| *self.unmet_lines.entry(line).or_default() += runs);
        self.failed_runs += later.failed_runs;
        self.first_failure = self.first_failure.take().or(later.first_failure);
        self.stop = later.stop;
    }

    /// Works out the statistics of each measure.
    pub fn measures(&self, plan: &TrialPlan) -> Vec<MeasureReport> {
        let (measures, rate) = (&plan.trial.measures, plan.catalog().rate);
        let report = |id: MeasureId| {
            let mut report = summarise(&measures[id], self.values(id), rate);
            if measures[id].is_series {
                let scale = Scale::new(measures[id].value_type, rate);
                report.series = series::summarise(&self.series, id.0, (scale, rate), plan.combinations());
            }
            report
        };
        measures.ids().map(report).collect()
    }

    /// Gives what raising a name did to each measure, in that measure's own terms, in which a duration is ticks.
    pub fn differences(&self, raised: &Self, plan: &TrialPlan) -> Vec<Option<Difference>> {
        let of = |id| Difference::between(self.values(id), raised.values(id), &Confidence::NINETY_FIVE);
        plan.trial.measures.ids().map(of).collect()
    }

    /// Gives what `overall` can read, given the differences that each `weigh` made.
    pub fn samples(&self, plan: &TrialPlan, weighed: &[Vec<Option<Difference>>]) -> Table<MeasureId, Sample> {
        let sample = |id: MeasureId| {
            let mut sorted: Vec<_> = self.values(id).iter().map(|(value, _)| *value).collect();
            sorted.sort_unstable();
            Sample { sorted, changes: weighed.iter().map(|all| Some(all[id.index()]?.mean)).collect() }
        };
        plan.trial.measures.ids().map(sample).collect()
    }

    /// Gives the first failure among the runs, explained, and then the limit that stopped one.
    pub fn failures(&self, prepared: &Prepared) -> Vec<RunFailure> {
        let setting = prepared.setting.number(&prepared.plan.trial);
        let first = self.first_failure.clone().filter(|first| Some(first) != self.stop.as_ref());
        let first = first.map(|(run, failure)| (run, explain_first_failure(prepared, run).unwrap_or(failure)));
        let all = first.into_iter().chain(self.stop.clone());
        all.map(|(run, failure)| RunFailure { setting, run: Some(run), failure }).collect()
    }

    /// Reports on the runs, and on `overall` if it is given the differences that each `weigh` made.
    pub fn report(&self, prepared: &Prepared, weighed: Option<&[Vec<Option<Difference>>]>) -> CombinationReport {
        let (plan, setting) = (prepared.plan, prepared.setting.number(&prepared.plan.trial));
        let weighed = weighed.filter(|_| !plan.trial.overall.lines.is_empty());
        let overall = weighed.map_or_else(OverallResult::default, |it| overall::run(prepared, self.samples(plan, it)));
        let mut failures = self.failures(prepared);
        failures.extend(overall.failures.into_iter().map(|failure| RunFailure { setting, run: None, failure }));
        CombinationReport {
            varied: prepared.setting.varied(&plan.trial),
            setting,
            solve: None,
            runs: self.count,
            measures: self.measures(plan),
            damage: self.damage.shares(plan.catalog(), self.count),
            unmet_runs: self.unmet_runs,
            unmet_lines: self.unmet_lines.iter().map(|(&line, &runs)| (line, runs)).collect(),
            failed_runs: self.failed_runs,
            failures,
            passed_overall: overall.passed,
        }
    }
}

/// Plays a run again with its journal, as far as its first failure, so that the failure has names and causes.
fn explain_first_failure(prepared: &Prepared, run: u32) -> Option<Failure> {
    let mut runner = prepared.runner(run, Level::Events);
    let one_step = Until { step_end: true, ..Until::END };
    while runner.report().passed() && runner.run(one_step, &mut |_, _, _| {}) != Stop::Finished {}
    runner.report().failures.first().cloned()
}
