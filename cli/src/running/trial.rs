//! A trial on all cores. Its result does not depend on how many there are.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use ledger_tools::play::{CombinationReport, Failure, RunFailure, RunResult, Tally, TrialPlan};
use rayon::prelude::*;

use super::Test;
use crate::output::printable;

/// Percentiles are exact, so every value of one combination is kept: its runs times its measures.
const MAX_VALUES: u64 = 10_000_000;
/// The runs whose results are held at once.
const BATCH: u32 = 16_384;
/// The runs that a thread takes at once: few, so that the threads finish together.
const SHARE: u32 = 16;

#[derive(Clone, Copy)]
pub struct TrialOptions {
    pub runs: u32,
    pub counts_damage: bool,
}

impl Test<'_> {
    /// A run that a limit stops is the trial's last, since each of the others would take as long.
    pub fn run_trial(self, plan: &TrialPlan, options: TrialOptions) -> Vec<CombinationReport> {
        if let Some(refusal) = self.refusal(plan, options.runs) {
            return vec![refusal];
        }
        let progress = ProgressBar::new(u64::from(options.runs) * plan.combinations() as u64);
        if let Ok(style) = ProgressStyle::with_template("{bar:24} {percent:>3}% {eta:>4} left  {wide_msg}") {
            progress.set_style(style);
        }
        progress.set_message(printable(&self.script.title));

        let mut reports = Vec::new();
        let mut is_stopped = false;
        while reports.len() < plan.combinations() && !is_stopped {
            let (combination, mut tally) = (reports.len(), Tally::default());
            let mut batch = Vec::new();
            for runs in ranges(0..options.runs, BATCH) {
                // The last batch is tallied while the next is run, so that no thread stands idle.
                let add_last = || batch.into_iter().flatten().for_each(|(run, result)| tally.add(run, result));
                ((batch, is_stopped), ()) =
                    rayon::join(|| run_batch(plan, combination, runs, options, &progress), add_last);
                if is_stopped {
                    break;
                }
            }
            batch.into_iter().flatten().for_each(|(run, result)| tally.add(run, result));
            reports.push(tally.finish(plan, combination));
        }
        progress.finish_and_clear();
        reports
    }

    fn refusal(self, plan: &TrialPlan, runs: u32) -> Option<CombinationReport> {
        let values = u64::from(runs) * self.script.trial.as_ref()?.measures.len().max(1) as u64;
        (values > MAX_VALUES).then(|| {
            let message = format!("its runs times its measures come to {values}, over the limit of {MAX_VALUES}");
            let failure = Failure { span: self.script.span, message, ..Failure::default() };
            CombinationReport {
                varied: plan.varied(0),
                runs: 0,
                measures: Vec::new(),
                damage: Vec::new(),
                failed_runs: 0,
                failures: vec![RunFailure { run: None, failure }],
            }
        })
    }
}

/// The results in order, up to the first run that is stopped; and whether there is one.
fn run_batch(
    plan: &TrialPlan,
    combination: usize,
    runs: Range<u32>,
    options: TrialOptions,
    progress: &ProgressBar,
) -> (Vec<Vec<(u32, RunResult)>>, bool) {
    let first_stopped = AtomicU32::new(u32::MAX);
    let run_share = |share: Range<u32>| {
        let wanted = share.take_while(|&run| run < first_stopped.load(Ordering::Relaxed));
        let results: Vec<_> = (wanted.map(|run| (run, plan.run(combination, run, options.counts_damage))))
            .inspect(|(run, result)| {
                if result.stopped {
                    first_stopped.fetch_min(*run, Ordering::Relaxed);
                }
            })
            .collect();
        progress.inc(results.len() as u64);
        results
    };
    // A short trial of long runs is shared out one run at a time.
    let shares: Vec<_> = ranges(runs, (options.runs / 512).clamp(1, SHARE)).collect();
    let mut results: Vec<_> = shares.into_par_iter().with_max_len(1).map(run_share).collect();
    let first_stopped = first_stopped.into_inner();
    if first_stopped != u32::MAX {
        results.iter_mut().for_each(|share| share.retain(|(run, _)| *run <= first_stopped));
    }
    (results, first_stopped != u32::MAX)
}

fn ranges(whole: Range<u32>, size: u32) -> impl Iterator<Item = Range<u32>> {
    whole.clone().step_by(size as usize).map(move |start| start..whole.end.min(start.saturating_add(size)))
}
