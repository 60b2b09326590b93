//! This module is the one place that hands out a trial's runs, and that says when the trial ends.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::runs::{Recording, Runs};
use super::settings::Setting;
use super::{Samples, TrialEnding, TrialPlan, TrialReport};

/// This many values, runs times measures, may be kept for one setting, and as many again for its series. Exact
/// percentiles need every one.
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

/// A batch is some consecutive runs of one setting, to be given to [`TrialPlan::run_batch`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// This is the index of its first run.
    start: u64,
    setting: u32,
    runs: Range<u32>,
    recording: Recording,
    /// No further run is started past this cost. The driver hands out the rest again, in smaller batches.
    max_cost: u64,
}

/// This is what came of a batch, or of its first runs, to be given to [`TrialDriver::accept`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BatchResult {
    batch: Batch,
    runs: Runs,
    cost: u64,
    /// Compiling the catalog for it cost this much besides.
    compile_cost: u64,
}

/// This says how far a trial has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// This many runs have come back, over all settings.
    pub done: u64,
    /// While a `solve` is under way this is a guess, which may move either way.
    pub total: u64,
    /// Those runs cost this much.
    pub cost: u64,
}

/// A trial driver is a state machine that hands out a trial's runs in batches, and adds up their results.
///
/// Results may come back in any order. They are added in the order of their runs, so the report is always the one that
/// a single thread would give. Here a run's *index* counts through all the settings of all the rounds.
#[derive(Debug)]
pub struct TrialDriver {
    plan: TrialPlan,
    options: TrialOptions,
    runs: u64,
    /// Batches are handed out at most this many runs ahead of the first one still awaited.
    lead: u64,
    agenda: Agenda,
    /// These are the settings of the round under way.
    round: Vec<Setting>,
    rounds: u32,
    /// This is the index of the round's first run.
    round_start: u64,
    /// These ranges of indexes, each kept as its start and end, have not been handed out.
    unassigned: BTreeMap<u64, u64>,
    batches_out: usize,
    batch_size: u64,
    /// These results came back before an earlier run did. Each is kept under its first index.
    early: BTreeMap<u64, Runs>,
    /// Every run below this index has been added to `current` or to the agenda.
    added: u64,
    /// No run of the round from this index on is needed. It moves down when a run is stopped.
    end: u64,
    current: Runs,
    ending: Option<TrialEnding>,
    progress: Progress,
}

impl TrialDriver {
    /// Starts a trial. One that is too large is finished at once.
    pub fn new(plan: TrialPlan, options: TrialOptions) -> Self {
        Self::start(Agenda::new(&plan), 1, plan, options)
    }

    /// Starts to run only these settings, and keeps each run's values for [`TrialDriver::finish_sampling`]. Nothing is
    /// solved or weighed, and `overall` is not tested. Two plans of one trial have the same seeds, so their runs pair up.
    pub fn sampling(plan: TrialPlan, options: TrialOptions, settings: &[usize]) -> Self {
        let agenda = Agenda::sampling(&plan, settings.iter().map(|&number| plan.setting(number)).collect());
        Self::start(agenda, settings.len() as u64, plan, options)
    }

    /// Starts the first round, unless the values of so many settings are more than may be kept.
    fn start(agenda: Agenda, settings_kept: u64, plan: TrialPlan, options: TrialOptions) -> Self {
        let runs = u64::from(options.runs.unwrap_or(plan.runs()).max(1));
        let values = (runs * plan.values_per_run()).saturating_mul(settings_kept);
        let mut lead = (MAX_VALUES_AHEAD / plan.values_per_run()).max(1);
        if plan.trial.measures.values().any(|measure| measure.is_series) {
            lead = lead.min(MAX_VALUES / u64::from(Recording::new(runs, false).max_series_values.max(1)));
        }
        let mut driver = Self {
            plan,
            options,
            runs,
            lead,
            agenda,
            round: Vec::new(),
            rounds: 0,
            round_start: 0,
            unassigned: BTreeMap::new(),
            batches_out: 0,
            batch_size: 1,
            early: BTreeMap::new(),
            added: 0,
            end: 0,
            current: Runs::default(),
            ending: None,
            progress: Progress::default(),
        };
        if values > MAX_VALUES {
            let message = format!("its runs times its measures come to {values}, over the limit of {MAX_VALUES}");
            driver.agenda.refuse(&driver.plan, message);
            driver.ending = Some(TrialEnding::TooLarge);
        } else {
            driver.begin_round();
        }
        driver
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
        let end = self.end.min(self.added + self.lead);
        if self.is_finished() || self.batches_out >= self.options.max_batches.max(1) || start >= end {
            return None;
        }
        let (setting, first_run) = (self.setting_at(start), start % self.runs);
        let count = self.batch_size.min(self.runs - first_run).min(range_end.min(end) - start);
        self.unassigned.remove(&start);
        self.leave_unassigned(start + count..range_end);
        self.batches_out += 1;
        Some(Batch {
            start,
            setting: setting.number(&self.plan.trial),
            runs: first_run as u32..(first_run + count) as u32,
            recording: Recording::new(self.runs, self.options.counts_damage && self.agenda.shows_damage(setting)),
            max_cost: self.options.batch_cost.saturating_mul(2),
        })
    }

    /// Takes the result of a batch that this driver handed out.
    pub fn accept(&mut self, BatchResult { batch, runs, cost, compile_cost }: BatchResult) {
        let (start, count) = (batch.start, u64::from(runs.count()));
        self.batches_out = self.batches_out.saturating_sub(1);
        // A batch may outlive its round, if a stopped run cut that short.
        if self.is_finished() || start < self.round_start {
            return;
        }
        self.progress.done += count;
        self.progress.cost += cost + compile_cost;
        self.batch_size = (self.options.batch_cost.saturating_mul(count) / cost.max(1)).max(1);
        self.leave_unassigned(start + count..start + batch.runs.len() as u64);
        // A run that a limit stops is the round's last, since each of the others would take as long.
        if runs.is_stopped() {
            self.end = self.end.min(start + count);
        }
        self.early.insert(start, runs);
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
        let ending = self.run_the_rest();
        self.plan.report(self.agenda.into_reports(), ending)
    }

    /// Does likewise for [`TrialDriver::sampling`], and gives the values of each setting in order. If a limit was reached,
    /// the last one says so, and those after it are left out.
    pub fn finish_sampling(mut self) -> Vec<Samples> {
        self.run_the_rest();
        self.agenda.samples
    }

    fn run_the_rest(&mut self) -> TrialEnding {
        while self.run_next_batch() {}
        debug_assert!(self.is_finished(), "a batch never came back");
        self.ending.unwrap_or(TrialEnding::Stopped)
    }

    fn setting_at(&self, index: u64) -> Setting {
        self.round[((index - self.round_start) / self.runs) as usize]
    }

    fn leave_unassigned(&mut self, indexes: Range<u64>) {
        if !indexes.is_empty() {
            self.unassigned.insert(indexes.start, indexes.end);
        }
    }

    /// Adds the runs that are next in order, and gives their setting to the agenda if they are its last.
    fn add(&mut self, next: Runs) {
        let setting = self.setting_at(self.added);
        self.added += u64::from(next.count());
        self.current.append(next);
        if self.current.is_stopped() || u64::from(self.current.count()) == self.runs {
            self.agenda.add(&self.plan, setting, std::mem::take(&mut self.current));
        }
        if self.added == self.end {
            self.begin_round();
        }
    }

    /// Begins the agenda's next round, or ends the trial if there is none.
    fn begin_round(&mut self) {
        self.round_start += self.round.len() as u64 * self.runs;
        (self.round, self.rounds) = (self.agenda.next_round(&self.plan), self.rounds + 1);
        (self.added, self.end) = (self.round_start, self.round_start + self.round.len() as u64 * self.runs);
        self.early.clear();
        self.unassigned.clear();
        self.leave_unassigned(self.added..self.end);
        let settings_left = self.round.len() as u64 + self.agenda.settings_to_come(&self.plan, self.rounds);
        self.progress.total = self.progress.done + settings_left * self.runs;
        if self.round.is_empty() {
            self.ending = Some(if self.agenda.is_stopped { TrialEnding::Stopped } else { TrialEnding::Complete });
        }
    }
}

impl TrialPlan {
    /// Makes a batch's runs in order: at least one, and none after one that a limit stops.
    pub fn run_batch(&self, batch: Batch) -> BatchResult {
        let (mut runs, mut cost, mut compile_cost) = (Runs::default(), 0, 0);
        let Ok(prepared) = self.prepare(self.setting(batch.setting as usize), &mut compile_cost) else {
            return BatchResult { runs: Runs::skipped(batch.runs.len() as u32), batch, cost, compile_cost };
        };
        for run in batch.runs.clone() {
            cost += RUN_COST + runs.add_run(&prepared, run, batch.recording);
            if runs.is_stopped() || cost > batch.max_cost {
                break;
            }
        }
        BatchResult { batch, runs, cost, compile_cost }
    }
}
