//! This module carries a trial's batches to every thread, and shows its progress.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};
use ledger_tools::play::{BatchResult, TrialDriver, TrialOptions, TrialPlan, TrialReport};
use rayon::ScopeFifo;

use super::Test;
use crate::output::printable;

/// A batch costs about this much: a millisecond or two, so that the threads finish together and seldom wait to report.
const BATCH_COST: u64 = 20_000;

/// This is what the threads of one trial share.
struct SharedTrial {
    plan: TrialPlan,
    driver: Mutex<TrialDriver>,
    progress: ProgressBar,
}

impl Test<'_> {
    /// Runs the trial on all threads. `runs` replaces its own number of runs.
    pub fn run_trial(self, plan: &TrialPlan, runs: Option<u32>, counts_damage: bool) -> TrialReport {
        drive(TrialDriver::new(plan.clone(), options(runs, counts_damage)), &self.script.title).finish()
    }
}

/// Gives the options that suit [`drive`].
pub fn options(runs: Option<u32>, counts_damage: bool) -> TrialOptions {
    TrialOptions { runs, counts_damage, max_batches: rayon::current_num_threads(), batch_cost: BATCH_COST }
}

/// Makes all of a driver's runs on all threads, under a progress bar with this title, and gives it back to be finished.
pub fn drive(driver: TrialDriver, title: &str) -> TrialDriver {
    let progress = ProgressBar::new(driver.progress().total);
    if let Ok(style) = ProgressStyle::with_template("{bar:24} {percent:>3}% {eta:>4} left  {wide_msg}") {
        progress.set_style(style);
    }
    progress.set_message(printable(title));

    let trial = SharedTrial { plan: driver.plan().clone(), driver: Mutex::new(driver), progress };
    rayon::scope_fifo(|scope| trial.exchange(None, scope));
    trial.progress.finish_and_clear();
    trial.driver.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl SharedTrial {
    /// Gives the driver a result, if there is one, and starts every batch that it then hands out.
    fn exchange<'scope>(&'scope self, result: Option<BatchResult>, scope: &ScopeFifo<'scope>) {
        let mut driver = self.driver.lock().unwrap_or_else(PoisonError::into_inner);
        result.into_iter().for_each(|result| driver.accept(result));
        if self.progress.length() != Some(driver.progress().total) {
            self.progress.set_length(driver.progress().total);
        }
        self.progress.set_position(driver.progress().done);
        while let Some(batch) = driver.next_batch() {
            scope.spawn_fifo(|scope| self.exchange(Some(self.plan.run_batch(batch)), scope));
        }
    }
}
