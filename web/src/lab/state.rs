//! What the Lab knows, and when it runs a trial.

use std::rc::Rc;
use std::sync::Arc;

use ledger_worker::lab::Findings;
use ledger_worker::protocol::{Job, PlayHead, Verdict};
use leptos::prelude::*;
use web_sys::Worker;

use super::crew::Crew;
use super::{Action, Schedule};
use crate::state::{App, Run, Tab};

#[derive(Default)]
pub struct State {
    pub crew: Crew,
    /// Whether there is something new to draw.
    pub changed: bool,
    /// Which of the projects opened all this is about.
    project: u32,
    /// The first good run of the newest text that could run.
    pub run: Arc<Run>,
    /// Whether that text is still what the editors hold.
    pub is_current: bool,
    /// Whether the tab has been in view since the last edit. Until then, nothing runs.
    is_awake: bool,
    /// In the order of the file. Each keeps its last outcome in view until it has a new one.
    pub trials: Vec<Trial>,
    pub running: Option<usize>,
    /// Why nothing runs until the next edit, or until it is asked for.
    pub halted: Option<&'static str>,
    pub shown: usize,
    pub measure: usize,
    pub combination: usize,
}

#[derive(Default)]
pub struct Trial {
    pub play: u32,
    pub head: PlayHead,
    pub outcome: Option<Rc<Outcome>>,
    pub pinned: Option<Rc<Outcome>>,
}

pub struct Outcome {
    /// The text that it was found for.
    pub run: Arc<Run>,
    pub findings: Findings,
    /// Why it was not started.
    pub refusal: Option<String>,
}

impl State {
    pub fn shown_outcome(&self) -> Option<Rc<Outcome>> {
        self.trials.get(self.shown)?.outcome.clone()
    }

    pub fn shown_play(&self) -> Option<u32> {
        Some(self.trials.get(self.shown)?.play)
    }

    /// A trial's outcome, if it is of the text in the editors.
    pub fn current_outcome(&self, trial: usize) -> Option<&Outcome> {
        let outcome = self.trials.get(trial)?.outcome.as_deref();
        outcome.filter(|outcome| self.is_current && Arc::ptr_eq(&outcome.run, &self.run))
    }

    pub fn act(&mut self, action: Action, choice: usize) {
        self.changed = true;
        match action {
            Action::ShowTrial => (self.shown, self.measure, self.combination) = (choice, 0, 0),
            Action::ShowMeasure(measure) => self.measure = measure,
            Action::ShowCombination(combination) => self.combination = combination,
            Action::Cancel => self.halted = Some("Cancelled"),
            Action::Run => self.halted = None,
            Action::TogglePin => {
                if let Some(trial) = self.trials.get_mut(self.shown) {
                    trial.pinned = trial.outcome.clone().filter(|_| trial.pinned.is_none());
                }
            }
            _ => {}
        }
    }

    pub fn conclude(&mut self, trial: usize, ending: Result<Findings, &'static str>) {
        self.changed = true;
        match ending {
            Ok(findings) => self.record(trial, findings, None),
            Err(why) => self.halted = Some(why),
        }
    }

    /// Catches up with the editors, and puts the workers on the shown trial, or else on the first still to run.
    pub fn follow(&mut self, app: App, hear: &dyn Fn(&Worker)) {
        self.follow_text(app);
        self.is_awake |= app.tab.get_untracked() == Tab::Lab;
        loop {
            let mut order = [self.shown].into_iter().chain(0..self.trials.len());
            let wanted = order.find(|&trial| trial < self.trials.len() && self.current_outcome(trial).is_none());
            let wanted = wanted.filter(|_| self.is_current && self.is_awake && self.halted.is_none());
            if wanted == self.running {
                break;
            }
            self.crew.stop();
            (self.running, self.changed) = (wanted, true);
            let Some(index) = wanted else { break };
            let trial = &self.trials[index];
            let job = Job { play: trial.play, ..Job::clone(&self.run.job) };
            match Schedule::new(trial.head.trial.unwrap_or_default()) {
                Ok(schedule) => self.halted = self.crew.start(job, schedule, hear).err(),
                Err(refusal) => self.record(index, Findings::default(), Some(refusal)),
            }
        }
        if let Some(verdict) = app.verdict.get_untracked().and_then(|verdict| self.completed(app, &verdict)) {
            app.verdict.set(Some(Arc::new(verdict)));
        }
    }

    fn follow_text(&mut self, app: App) {
        let project = app.opened.get_untracked();
        if project != self.project {
            self.crew.stop();
            *self = Self { crew: std::mem::take(&mut self.crew), changed: true, project, ..Self::default() };
        }
        let is_in_editors = |run: &Run| {
            app.play_file.read_untracked() == run.job.play_file && app.files.read_untracked() == run.job.files
        };
        // Choosing another play, or another of a trial's runs, makes a new run of the same text.
        let mut is_current = is_in_editors(&self.run);
        if !is_current && let Some(run) = app.run.get_untracked().filter(|run| is_in_editors(run)) {
            self.take_up(run);
            is_current = true;
        }
        self.changed |= std::mem::replace(&mut self.is_current, is_current) != is_current;
    }

    fn take_up(&mut self, run: Arc<Run>) {
        self.crew.stop();
        let mut earlier = std::mem::take(&mut self.trials);
        if run.job.play_file != self.run.job.play_file {
            earlier.clear();
        }
        let heads = || (0..).zip(&run.plays).filter(|(_, head)| head.trial.is_some());
        let is_same_set = heads().count() == earlier.len();
        for (play, head) in heads() {
            // With as many trials as before, one whose title is being edited is still the same trial.
            let same = match is_same_set {
                true => earlier.get_mut(self.trials.len()),
                false => earlier.iter_mut().find(|trial| trial.head.title == head.title),
            };
            self.trials.push(Trial { play, head: head.clone(), ..same.map(std::mem::take).unwrap_or_default() });
        }
        self.shown = self.shown.min(self.trials.len().saturating_sub(1));
        (self.run, self.running, self.halted, self.is_awake, self.changed) = (run, None, None, false, true);
    }

    fn record(&mut self, trial: usize, findings: Findings, refusal: Option<String>) {
        if let Some(trial) = self.trials.get_mut(trial) {
            trial.outcome = Some(Rc::new(Outcome { run: self.run.clone(), findings, refusal }));
        }
    }

    /// The verdict with those trials filled in that were too long to try on every edit, and have now been run here.
    fn completed(&self, app: App, verdict: &Verdict) -> Option<Verdict> {
        let judged = app.run.get_untracked().filter(|run| run.id == verdict.job && !verdict.left_out.is_empty())?;
        if judged.job.play_file != self.run.job.play_file || judged.job.files != self.run.job.files {
            return None;
        }
        let mut completed = None;
        for (index, trial) in self.trials.iter().enumerate() {
            if let Some(outcome) = self.current_outcome(index).filter(|outcome| outcome.refusal.is_none())
                && verdict.left_out.contains(&trial.play)
            {
                completed.get_or_insert_with(|| verdict.clone()).add_trial(trial.play, &outcome.findings.marks);
            }
        }
        completed
    }
}
