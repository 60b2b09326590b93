//! This module runs every play of one file and then every trial and search, a slice at a time.

use std::collections::{BTreeMap, VecDeque};

use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::syntax::{Sources, Span};
use ledger_tools::play::{
    self, MAX_PLAY_COST, Runner, SearchPlan, Searcher, StepKind, Stop, Totals, TrialDriver, TrialOptions, TrialPlan,
    Until,
};

use crate::marks;
use crate::protocol::{FileVerdict, Mark};

/// Trials and searches run again on every edit, so all of a file's together get this much work.
const MAX_TRIALS_COST: u64 = 2 * MAX_PLAY_COST;

/// A file tester holds the plays and trials of one file that are under way or still to run, and the results so far.
pub struct FileTester {
    compilation: Compilation,
    /// These are the places in the file of the plays, and of the trials and searches, that have not ended.
    plays: VecDeque<usize>,
    trials: VecDeque<usize>,
    runner: Option<Runner>,
    driver: Option<TrialDriver>,
    searcher: Option<Searcher>,
    trials_cost: u64,
    totals: Totals,
    /// Each mark is kept under the byte that it starts at.
    marks: BTreeMap<u32, Mark>,
}

/// This is how a file's plays and trials went, with the text that they were run on.
pub struct TestedFile {
    pub sources: Sources,
    pub verdict: FileVerdict,
    pub marks: Vec<Mark>,
}

impl FileTester {
    pub fn new(compilation: Compilation) -> Self {
        let scripts = compilation.plays.as_deref().unwrap_or_default();
        let (plays, trials) =
            (0..scripts.len()).partition(|&index| scripts[index].trial.is_none() && scripts[index].search.is_none());
        let (totals, marks) = Default::default();
        Self { compilation, plays, trials, runner: None, driver: None, searcher: None, trials_cost: 0, totals, marks }
    }

    pub fn path(&self) -> &str {
        &self.compilation.path
    }

    pub fn has_plays_to_run(&self) -> bool {
        !self.plays.is_empty()
    }

    pub fn is_finished(&self) -> bool {
        self.plays.is_empty() && (self.trials.is_empty() || self.trials_cost > MAX_TRIALS_COST)
    }

    /// Does about this much work on the first play or trial that has not ended.
    pub fn work(&mut self, work: u64) {
        if let Some(&index) = self.plays.front() {
            if self.run_play(index, work).is_none() {
                self.plays.pop_front();
            }
        } else if let Some(&index) = self.trials.front() {
            let goes_on = match SearchPlan::of(&self.compilation, index) {
                Some(plan) => self.run_search(plan, index, work),
                None => self.run_trial(index, work),
            };
            if goes_on.is_none() {
                self.trials.pop_front();
            }
        }
    }

    /// Gives the results so far. Any trial that has not ended is listed as left out.
    pub fn results(&self) -> TestedFile {
        let marks: Vec<_> = self.marks.values().cloned().collect();
        let verdict = FileVerdict {
            path: self.path().to_owned(),
            totals: self.totals,
            left_out: self.trials.iter().map(|&index| index as u32).collect(),
            first_failure: marks.iter().find_map(|mark| mark.failure.clone()),
        };
        TestedFile { sources: self.compilation.sources.clone(), verdict, marks }
    }

    /// Goes on with a play, and gives `None` once there is no more of it.
    fn run_play(&mut self, index: usize, work: u64) -> Option<()> {
        let Compilation { catalog, plays, sources, .. } = &self.compilation;
        let (catalog, script) = (catalog.as_ref()?, plays.as_ref()?.get(index)?);
        let start = || Runner::new(catalog.clone(), script.clone(), sources.clone(), Level::Events);
        let mut runner = self.runner.take().unwrap_or_else(start);
        let until = runner.cost() + work;
        while runner.cost() < until {
            let stop = runner.run(Until { work: until - runner.cost(), step_end: true, tick: None }, &mut |_, _, _| {});
            if let Some(step) = runner.step().filter(|step| stop == Stop::StepEnded && step.kind == StepKind::Expect) {
                let mark = self.mark(step.span);
                if !step.passed && mark.failure.is_none() {
                    // The report explains only its first failures.
                    let unlisted =
                        play::Failure { step: step.number, message: "failed".to_owned(), ..Default::default() };
                    let listed = runner.report().failures.last().filter(|failure| failure.span == step.span);
                    mark.failure = Some(marks::failure(index, listed.unwrap_or(&unlisted)));
                }
            }
            if stop == Stop::Finished {
                for failure in &runner.report().failures {
                    self.mark(failure.span).failure.get_or_insert_with(|| marks::failure(index, failure));
                }
                self.totals.add_play(runner.report());
                return None;
            }
        }
        self.runner = Some(runner);
        Some(())
    }

    /// Runs one batch of a trial, and gives `None` once there is no more of it.
    fn run_trial(&mut self, index: usize, work: u64) -> Option<()> {
        let options = TrialOptions { runs: None, counts_damage: false, max_batches: 1, batch_cost: work };
        let start = || Some(TrialDriver::new(TrialPlan::of(&self.compilation, index)?, options));
        let mut driver = self.driver.take().or_else(start)?;
        let cost_before = driver.progress().cost;
        driver.run_next_batch();
        self.trials_cost += driver.progress().cost - cost_before;
        if !driver.is_finished() {
            self.driver = Some(driver);
            return Some(());
        }
        let report = driver.finish();
        self.totals.add_trial(report.passed());
        self.marks.extend(marks::of_trial(index, &report).into_iter().map(|mark| (mark.span.start, mark)));
        None
    }

    /// Goes on with a search, and gives `None` once there is no more of it.
    fn run_search(&mut self, plan: SearchPlan, index: usize, work: u64) -> Option<()> {
        let mut searcher = self.searcher.take().unwrap_or_else(|| Searcher::new(plan));
        let work_before = searcher.progress().work;
        let report = searcher.run(work);
        self.trials_cost += searcher.progress().work - work_before;
        let Some(report) = report else {
            self.searcher = Some(searcher);
            return Some(());
        };
        self.totals.add_search(report.passed());
        let script = self.compilation.plays.as_ref()?.get(index)?;
        self.marks.extend(marks::of_search(index, script, &report).into_iter().map(|mark| (mark.span.start, mark)));
        None
    }

    fn mark(&mut self, span: Span) -> &mut Mark {
        self.marks.entry(span.start).or_insert(Mark { span, failure: None })
    }
}
