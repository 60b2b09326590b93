//! This module holds what the Lab knows, and decides when it runs a trial.

use std::rc::Rc;
use std::sync::Arc;

use ledger_worker::lab::TrialResults;
use ledger_worker::protocol::{Job, PlayHead, Verdict};
use leptos::prelude::*;
use web_sys::Worker;

use super::Action;
use super::pool::WorkerPool;
use crate::state::{App, Run, Tab};

/// This is all that the Lab knows, and what it has been asked to show.
#[derive(Default)]
pub struct State {
    pub pool: WorkerPool,
    /// There is something new to draw.
    pub changed: bool,
    /// This counts the projects opened, up to the one that all this is about.
    project: u32,
    /// This is the first good run of the newest text that could run.
    pub run: Arc<Run>,
    /// That text is still what the editors hold.
    pub is_current: bool,
    /// The tab has been in view since the last edit. Until then, nothing runs.
    was_seen: bool,
    /// These are in the order of the file. Each keeps its last outcome in view until it has a new one.
    pub trials: Vec<Trial>,
    /// These pinned trials are no longer in the file. One that is cut and pasted elsewhere finds its pin here.
    removed: Vec<Trial>,
    pub running: Option<usize>,
    /// This says why nothing runs until the next edit, or until it is asked for.
    pub paused: Option<&'static str>,
    pub shown: usize,
    pub measure: usize,
    pub combination: usize,
}

/// This is one trial of the open file, with its latest results and any that are pinned.
#[derive(Default)]
pub struct Trial {
    /// This is its place among the file's plays and trials.
    pub play: u32,
    pub head: PlayHead,
    pub outcome: Option<Rc<Outcome>>,
    pub pinned: Option<Rc<Outcome>>,
}

/// An outcome is a trial's results, with the run of the text that they were found for.
pub struct Outcome {
    pub run: Arc<Run>,
    pub results: TrialResults,
}

impl State {
    pub fn shown_outcome(&self) -> Option<Rc<Outcome>> {
        self.trials.get(self.shown)?.outcome.clone()
    }

    pub fn shown_play(&self) -> Option<u32> {
        Some(self.trials.get(self.shown)?.play)
    }

    /// Gives a trial's outcome, if it is of the text in the editors.
    pub fn current_outcome(&self, trial: usize) -> Option<&Outcome> {
        let outcome = self.trials.get(trial)?.outcome.as_deref();
        outcome.filter(|outcome| self.is_current && Arc::ptr_eq(&outcome.run, &self.run))
    }

    /// Does an action that changes only the Lab. `choice` is the option chosen, if the control is a `select`.
    pub fn act(&mut self, action: Action, choice: usize) {
        self.changed = true;
        match action {
            Action::ShowTrial => (self.shown, self.measure, self.combination) = (choice, 0, 0),
            Action::ShowMeasure(measure) => self.measure = measure,
            Action::ShowCombination(combination) => self.combination = combination,
            Action::Cancel => self.paused = Some("Cancelled"),
            Action::Run => self.paused = None,
            Action::TogglePin => {
                if let Some(trial) = self.trials.get_mut(self.shown) {
                    trial.pinned = trial.outcome.clone().filter(|_| trial.pinned.is_none());
                }
            }
            Action::Open(..) | Action::OpenNumbered(_) | Action::Reveal(_) | Action::AddTrial | Action::OpenExample => {
            }
        }
    }

    pub fn finish_trial(&mut self, trial: usize, ending: Result<TrialResults, &'static str>) {
        self.changed = true;
        match ending {
            Ok(results) => {
                if let Some(trial) = self.trials.get_mut(trial) {
                    trial.outcome = Some(Rc::new(Outcome { run: self.run.clone(), results }));
                }
            }
            Err(why) => self.paused = Some(why),
        }
    }

    /// Catches up with the editors, and puts the workers on the shown trial, or else on the first still to run.
    pub fn follow(&mut self, app: App, listen_to: &dyn Fn(&Worker)) {
        self.follow_text(app);
        self.was_seen |= app.tab.get_untracked() == Tab::Lab;
        let mut order = [self.shown].into_iter().chain(0..self.trials.len());
        let wanted = order.find(|&trial| trial < self.trials.len() && self.current_outcome(trial).is_none());
        let wanted = wanted.filter(|_| self.is_current && self.was_seen && self.paused.is_none());
        if wanted != self.running {
            self.pool.stop();
            if let Some(index) = wanted {
                let job = Job { play: self.trials[index].play, ..Job::clone(&self.run.job) };
                self.paused = self.pool.start(job, listen_to).err();
            }
            (self.running, self.changed) = (wanted.filter(|_| self.paused.is_none()), true);
        }
        if let Some(verdict) = app.verdict.get_untracked().and_then(|verdict| self.completed(app, &verdict)) {
            app.verdict.set(Some(Arc::new(verdict)));
        }
    }

    /// Notes whether the editors hold the text that the Lab knows, and switches to theirs once it has run.
    fn follow_text(&mut self, app: App) {
        let project = app.opened.get_untracked();
        if project != self.project {
            self.pool.stop();
            *self = Self { pool: std::mem::take(&mut self.pool), changed: true, project, ..Self::default() };
        }
        let is_in_editors = |run: &Run| {
            app.play_file.read_untracked() == run.job.play_file && app.files.read_untracked() == run.job.files
        };
        // Choosing another play, or another of a trial's runs, makes a new run of the same text.
        let mut is_current = is_in_editors(&self.run);
        if !is_current && let Some(run) = app.run.get_untracked().filter(|run| is_in_editors(run)) {
            self.switch_to(run);
            is_current = true;
        }
        self.changed |= std::mem::replace(&mut self.is_current, is_current) != is_current;
    }

    /// Takes the trials of a new text. Each keeps the results and the pin of the earlier trial that it is.
    fn switch_to(&mut self, run: Arc<Run>) {
        self.pool.stop();
        if run.job.play_file != self.run.job.play_file {
            (self.trials, self.removed) = Default::default();
        }
        let in_file = self.trials.len();
        let mut earlier: Vec<_> = self.trials.drain(..).chain(self.removed.drain(..)).map(Some).collect();
        let heads: Vec<_> = (0..).zip(&run.plays).filter(|(_, head)| head.trial.is_some()).collect();
        let old_titles: Vec<_> = earlier.iter().flatten().map(|trial| trial.head.title.as_str()).collect();
        let new_titles: Vec<_> = heads.iter().map(|(_, head)| head.title.as_str()).collect();
        let origins = match_titles(&old_titles, in_file, &new_titles);
        for (&(play, head), origin) in heads.iter().zip(&origins) {
            let same = origin.and_then(|index| earlier[index].take()).unwrap_or_default();
            self.trials.push(Trial { play, head: head.clone(), ..same });
        }
        self.removed = earlier.into_iter().flatten().filter(|trial| trial.pinned.is_some()).collect();
        let shown = origins.iter().position(|&origin| origin == Some(self.shown));
        self.shown = shown.unwrap_or(self.shown.min(self.trials.len().saturating_sub(1)));
        (self.run, self.running, self.paused, self.was_seen, self.changed) = (run, None, None, false, true);
    }

    /// Fills in the verdict's trials that were too long to try on every edit and have now been run here, if any have.
    fn completed(&self, app: App, verdict: &Verdict) -> Option<Verdict> {
        let tested = app.run.get_untracked().filter(|run| run.id == verdict.job && verdict.complete)?;
        let path = &self.run.job.play_file;
        let left_out = &verdict.file(path)?.left_out;
        if left_out.is_empty() || tested.job.play_file != *path || tested.job.files != self.run.job.files {
            return None;
        }
        let mut completed = None;
        for (index, trial) in self.trials.iter().enumerate().filter(|(_, trial)| left_out.contains(&trial.play)) {
            if let Some(outcome) = self.current_outcome(index) {
                completed.get_or_insert_with(|| verdict.clone()).add_trial(path, trial.play, &outcome.results.marks);
            }
        }
        completed
    }
}

/// Finds, for each new title, the index of the old trial that it is. Only the first `in_file` old ones were in the file.
///
/// A trial is known by its title. If exactly one title has gone and one has come in its place, that title is being edited.
fn match_titles(old: &[&str], in_file: usize, new: &[&str]) -> Vec<Option<usize>> {
    let mut unclaimed: Vec<_> = (0..old.len()).collect();
    let claim = |title: &&str| unclaimed.iter().position(|&index| old[index] == *title).map(|at| unclaimed.remove(at));
    let mut origins: Vec<_> = new.iter().map(claim).collect();
    unclaimed.retain(|&index| index < in_file);
    if let [gone] = unclaimed[..]
        && new.len() == in_file
    {
        origins[gone].get_or_insert(gone);
    }
    origins
}
