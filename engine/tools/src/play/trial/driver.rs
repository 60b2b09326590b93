//! This module is the one place that decides which runs of a trial are made, and when the trial ends.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::tally::Tally;
use super::{CombinationReport, TrialEnding, TrialPlan, TrialReport};

/// This many values, runs times measures, may be kept for one combination. Exact percentiles need every one.
pub(super) const MAX_VALUES: u64 = 10_000_000;
/// Batches are handed out at most this many values ahead of the first run still awaited, which bounds what is held.
const MAX_VALUES_AHEAD: u64 = 1_000_000;
/// A run costs this much beyond its steps, so that even empty runs use up a budget.
const RUN_COST: u64 = 50;

/// These are the choices of whoever runs a trial. Only `runs` and `counts_damage` can change its report.
#[derive(Clone, Copy, Debug)]
pub struct TrialOptions {
    /// This replaces the trial's own number of runs for each combination.
    pub runs: Option<u32>,
    /// Damage is added up by source. That needs the journal, so it takes longer.
    pub counts_damage: bool,
    /// At most this many batches are out at once.
    pub max_batches: usize,
    /// A batch is sized to cost about this much, as a runner counts cost.
    pub batch_cost: u64,
}

/// A batch is some consecutive runs of one combination, to be given to [`TrialPlan::run_batch`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    combination: u32,
    runs: Range<u32>,
    counts_damage: bool,
    /// No further run is started past this cost. The driver hands out the rest again, in smaller batches.
    max_cost: u64,
}

/// This is what came of a batch, or of its first runs, to be given to [`TrialDriver::accept`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BatchResult {
    batch: Batch,
    tally: Tally,
    cost: u64,
}

/// This says how far a trial has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// This many runs have come back, over all combinations.
    pub done: u64,
    pub total: u64,
    /// Those runs cost this much.
    pub cost: u64,
}

/// A trial driver is a state machine that hands out a trial's runs in batches, and adds up their results.
///
/// Results may come back in any order. They are added in the order of their runs, so the report is always the one that
/// a single thread would give. Here a run's *index* counts through all combinations: `combination * runs + run`.
#[derive(Debug)]
pub struct TrialDriver {
    plan: TrialPlan,
    options: TrialOptions,
    runs: u64,
    /// These ranges of indexes, each kept as its start and end, have not been handed out.
    unassigned: BTreeMap<u64, u64>,
    batches_out: usize,
    batch_size: u64,
    /// These results came back before an earlier run did. Each is kept under its first index.
    early: BTreeMap<u64, Tally>,
    /// Every run below this index has been added to `tally` or to `reports`.
    added: u64,
    /// No run from this index on is needed. It moves down when a run is stopped.
    end: u64,
    tally: Tally,
    reports: Vec<CombinationReport>,
    ending: Option<TrialEnding>,
    progress: Progress,
}

impl TrialDriver {
    /// Starts a trial. One that is too large is finished at once.
    pub fn new(plan: TrialPlan, options: TrialOptions) -> Self {
        let runs = u64::from(options.runs.unwrap_or(plan.runs()).max(1));
        let total = runs * plan.combinations() as u64;
        let values = runs * plan.values_per_run();
        let refusal = (values > MAX_VALUES).then(|| {
            plan.refusal(format!("its runs times its measures come to {values}, over the limit of {MAX_VALUES}"))
        });
        Self {
            plan,
            options,
            runs,
            unassigned: BTreeMap::from([(0, total)]),
            batches_out: 0,
            batch_size: 1,
            early: BTreeMap::new(),
            added: 0,
            end: total,
            tally: Tally::default(),
            ending: refusal.is_some().then_some(TrialEnding::TooLarge),
            reports: refusal.into_iter().collect(),
            progress: Progress { done: 0, total, cost: 0 },
        }
    }

    pub fn plan(&self) -> &TrialPlan {
        &self.plan
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// Says whether the report is known. Batches that are still out can then be abandoned.
    pub fn is_finished(&self) -> bool {
        self.ending.is_some()
    }

    /// Hands out the next batch. If there is none, either the trial is finished or a batch that is out must come back.
    pub fn next_batch(&mut self) -> Option<Batch> {
        let (&start, &range_end) = self.unassigned.first_key_value()?;
        let horizon = self.added + (MAX_VALUES_AHEAD / self.plan.values_per_run()).max(1);
        if self.is_finished() || self.batches_out >= self.options.max_batches.max(1) || start >= self.end.min(horizon) {
            return None;
        }
        let (combination, first_run) = (start / self.runs, start % self.runs);
        let count = self.batch_size.min(self.runs - first_run).min(range_end.min(self.end).min(horizon) - start);
        self.unassigned.remove(&start);
        self.leave_unassigned(start + count..range_end);
        self.batches_out += 1;
        Some(Batch {
            combination: combination as u32,
            runs: first_run as u32..(first_run + count) as u32,
            counts_damage: self.options.counts_damage,
            max_cost: self.options.batch_cost.saturating_mul(2),
        })
    }

    /// Takes the result of a batch that this driver handed out.
    pub fn accept(&mut self, BatchResult { batch, tally, cost }: BatchResult) {
        if self.is_finished() {
            return;
        }
        let start = u64::from(batch.combination) * self.runs + u64::from(batch.runs.start);
        let count = u64::from(tally.runs());
        self.batches_out = self.batches_out.saturating_sub(1);
        self.progress.done += count;
        self.progress.cost += cost;
        self.batch_size = (self.options.batch_cost.saturating_mul(count) / cost.max(1)).max(1);
        self.leave_unassigned(start + count..start + batch.runs.len() as u64);
        // A run that a limit stops is the trial's last, since each of the others would take as long.
        if tally.is_stopped() {
            self.end = self.end.min(start + count);
        }
        self.early.insert(start, tally);
        while !self.is_finished()
            && let Some(next) = self.early.remove(&self.added)
        {
            self.add(next);
        }
    }

    /// Runs one batch on this thread, and says whether there was one.
    pub fn run_next_batch(&mut self) -> bool {
        self.next_batch().map(|batch| self.accept(self.plan.run_batch(batch))).is_some()
    }

    /// Gives the report, after making on this thread any runs that are left. No needed batch may still be out.
    pub fn finish(mut self) -> TrialReport {
        while self.run_next_batch() {}
        debug_assert!(self.is_finished(), "a batch never came back");
        self.plan.report(self.reports, self.ending.unwrap_or(TrialEnding::Stopped))
    }

    fn leave_unassigned(&mut self, indexes: Range<u64>) {
        if !indexes.is_empty() {
            self.unassigned.insert(indexes.start, indexes.end);
        }
    }

    /// Adds the runs that are next in order, and reports on their combination if they are its last.
    fn add(&mut self, next: Tally) {
        self.added += u64::from(next.runs());
        self.tally.append(next);
        let is_stopped = self.tally.is_stopped();
        if is_stopped || u64::from(self.tally.runs()) == self.runs {
            self.reports.push(std::mem::take(&mut self.tally).finish(&self.plan, self.reports.len()));
        }
        if self.added == self.end {
            self.ending = Some(if is_stopped { TrialEnding::Stopped } else { TrialEnding::Complete });
        }
    }
}

impl TrialPlan {
    /// Makes a batch's runs in order: at least one, and none after one that a limit stops.
    pub fn run_batch(&self, batch: Batch) -> BatchResult {
        let (mut tally, mut cost) = (Tally::default(), 0);
        for run in batch.runs.clone() {
            cost += RUN_COST + tally.add_run(self, batch.combination as usize, run, batch.counts_damage);
            if tally.is_stopped() || cost > batch.max_cost {
                break;
            }
        }
        BatchResult { batch, tally, cost }
    }
}
