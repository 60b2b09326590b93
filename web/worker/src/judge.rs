//! Runs every play of a file and then every trial, a slice at a time, for the marks and the status line.

use std::collections::{BTreeMap, VecDeque};

use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::syntax::Span;
use ledger_tools::play::{self, MAX_PLAY_COST, Runner, StepKind, Stop, Tally, Totals, TrialPlan, Until};

use crate::protocol::{Failure, Mark, Sample, Verdict};
use crate::trial_marks::TrialMarks;

/// Trials run again on every edit, so all of a file's together get this much work. Longer ones are for the Lab.
const TRIALS_COST: u64 = 2 * MAX_PLAY_COST;
/// What a run costs beyond its steps, so that a billion empty runs end too.
const RUN_COST: u64 = 50;

pub struct Judge {
    job: u32,
    compilation: Compilation,
    /// Places in the file of the plays and trials still to end.
    plays: VecDeque<usize>,
    trials: VecDeque<usize>,
    runner: Option<Runner>,
    trial: Option<Trial>,
    trials_cost: u64,
    totals: Totals,
    /// By the byte that each starts at.
    marks: BTreeMap<u32, Mark>,
}

struct Trial {
    plan: TrialPlan,
    combination: usize,
    run: u32,
    tally: Tally,
    marks: TrialMarks,
}

impl Judge {
    pub fn new(job: u32, compilation: Compilation) -> Self {
        let scripts = compilation.plays.as_deref().unwrap_or_default();
        let (plays, trials) = (0..scripts.len()).partition(|&index| scripts[index].trial.is_none());
        let (totals, marks) = Default::default();
        Self { job, compilation, plays, trials, runner: None, trial: None, trials_cost: 0, totals, marks }
    }

    /// Gives a verdict when the plays have ended, and again when the trials have.
    pub fn work(&mut self, work: u64) -> Option<Verdict> {
        let has_news = if self.plays.is_empty() {
            let until = self.trials_cost + work;
            while self.trials_cost < until && self.run_trial_once().is_some() {}
            !self.has_trials_to_run()
        } else {
            self.play(work).is_none() || self.plays.is_empty()
        };
        has_news.then(|| self.verdict())
    }

    fn has_trials_to_run(&self) -> bool {
        !self.trials.is_empty() && self.trials_cost <= TRIALS_COST
    }

    fn play(&mut self, work: u64) -> Option<()> {
        let index = *self.plays.front()?;
        let Compilation { catalog, plays, sources, .. } = &self.compilation;
        let (catalog, script) = (catalog.as_ref()?, plays.as_ref()?.get(index)?);
        let start = || Runner::new(catalog.clone(), script.clone(), sources.clone(), Level::Events);
        let mut runner = self.runner.take().unwrap_or_else(start);
        let until = runner.cost() + work;
        loop {
            let work = until.saturating_sub(runner.cost());
            let stop = runner.run(Until { work, step_end: true, tick: None }, &mut |_, _, _| {});
            if let Some(step) = runner.step().filter(|step| stop == Stop::StepEnded && step.kind == StepKind::Expect) {
                let mark = self.mark(step.span);
                if !step.passed && mark.failure.is_none() {
                    // The report explains only its first failures.
                    let unlisted =
                        play::Failure { step: step.number, message: "failed".to_owned(), ..Default::default() };
                    let listed = runner.report().failures.last().filter(|failure| failure.span == step.span);
                    mark.failure = Some(failure(index, listed.unwrap_or(&unlisted)));
                }
            }
            if stop == Stop::Finished {
                runner.report().failures.iter().for_each(|failure| self.fail(index, failure));
                self.totals.add_play(runner.report());
                self.plays.pop_front();
                return Some(());
            }
            if runner.cost() >= until {
                self.runner = Some(runner);
                return Some(());
            }
        }
    }

    fn run_trial_once(&mut self) -> Option<()> {
        let index = *self.trials.front().filter(|_| self.has_trials_to_run())?;
        let mut trial = self.trial.take().or_else(|| self.start_trial(index))?;
        let result = trial.plan.run(trial.combination, trial.run, false);
        let stopped = result.stopped;
        if let Some(failure) = result.failure.as_deref().filter(|_| stopped) {
            trial.marks.fail(Sample { combination: trial.combination as u32, run: trial.run }, failure);
        }
        self.trials_cost += result.cost + RUN_COST;
        trial.tally.add(trial.run, result);
        trial.run += 1;
        if !stopped && trial.run == trial.plan.runs() {
            let report = std::mem::take(&mut trial.tally).finish(&trial.plan, trial.combination);
            trial.marks.add(trial.combination as u32, &report);
            (trial.combination, trial.run) = (trial.combination + 1, 0);
        }
        if stopped || trial.combination == trial.plan.combinations() {
            self.end_trial(index, trial.marks, stopped)
        } else {
            self.trial = Some(trial);
            Some(())
        }
    }

    fn start_trial(&self, index: usize) -> Option<Trial> {
        let Compilation { catalog, plays, sources, .. } = &self.compilation;
        let plan = TrialPlan::new(catalog.clone()?, plays.as_ref()?.get(index)?.clone(), sources.clone())?;
        Some(Trial { plan, combination: 0, run: 0, tally: Tally::default(), marks: TrialMarks::new(index) })
    }

    fn end_trial(&mut self, index: usize, marks: TrialMarks, stopped: bool) -> Option<()> {
        self.trials.pop_front();
        let script = self.compilation.plays.as_ref()?.get(index)?;
        let marks = if stopped { marks.into_failures() } else { marks.finish(script, &self.compilation.sources) };
        self.totals.add_trial(marks.iter().all(|mark| mark.failure.is_none()));
        self.marks.extend(marks.into_iter().map(|mark| (mark.span.start, mark)));
        Some(())
    }

    fn mark(&mut self, span: Span) -> &mut Mark {
        self.marks.entry(span.start).or_insert(Mark { span, failure: None })
    }

    fn fail(&mut self, index: usize, failed: &play::Failure) {
        self.mark(failed.span).failure.get_or_insert_with(|| failure(index, failed));
    }

    fn verdict(&self) -> Verdict {
        let complete = !self.has_trials_to_run();
        let left_out = self.trials.iter().filter(|_| complete).map(|&index| index as u32).collect();
        let (job, totals, marks) = (self.job, self.totals, self.marks.values().cloned().collect());
        let mut verdict = Verdict { job, status: String::new(), marks, complete, totals, left_out };
        verdict.write_status();
        verdict
    }
}

pub fn failure(play: usize, failure: &play::Failure) -> Failure {
    let play::Failure { step, message, expected, actual, note, .. } = failure.clone();
    Failure { play: play as u32, sample: Sample::default(), step: step as u32, message, expected, actual, note }
}
