//! This module holds what the Lab knows, and decides when it runs a trial or a study.

use std::rc::Rc;
use std::sync::Arc;

use ledger_worker::lab::TrialResults;
use ledger_worker::protocol::{Files, Job, Mark, PlayHead, Verdict};
use ledger_worker::study::{Finding, Study};
use leptos::prelude::*;
use web_sys::Worker;

use super::Action;
use super::pool::WorkerPool;
use super::studies::{Studied, Studies, Topic};
use crate::state::{App, Run, Tab};

/// This is all that the Lab knows, and what it has been asked to show.
#[derive(Default)]
pub struct State {
    pub pool: WorkerPool,
    pub studies: Studies,
    pub view: View,
    /// These are all the files as they were when Pin was pressed.
    pub pin: Option<Files>,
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

/// A view is one of the Lab's questions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    /// This shows the chosen trial or search.
    #[default]
    Results,
    Weights,
    Changes,
    Untested,
}

/// This is one trial or search of the open file, with its latest results and any that are pinned.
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

    /// Gives the study that the view shows, if it shows one.
    pub fn topic(&self) -> Option<Topic> {
        let test = self.trials.get(self.shown);
        match self.view {
            View::Results => test.filter(|it| it.head.is_search).map(Trial::topic),
            View::Weights => test.filter(|it| !it.head.is_search).map(Trial::topic),
            View::Changes => self.pin.as_ref().filter(|&pin| *pin != self.run.job.files).map(|_| Topic::Changes),
            View::Untested => Some(Topic::Untested),
        }
    }

    /// Gives the latest findings of that study, which may be of earlier text.
    pub fn shown_study(&self) -> Option<Rc<Studied>> {
        self.studies.found(&self.topic()?).cloned()
    }

    /// Gives a study's findings, if they are of the text in the editors.
    pub fn current_study(&self, topic: &Topic) -> Option<&Studied> {
        let studied = self.studies.found(topic).map(Rc::as_ref);
        studied.filter(|studied| self.is_current && Arc::ptr_eq(&studied.run, &self.run))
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
            Action::ShowView(view) => (self.view, self.paused) = (view, None),
            Action::ChooseCombination => self.combination = choice,
            Action::TogglePin => self.toggle_pin(),
            Action::Open(..)
            | Action::OpenNumbered(_)
            | Action::Reveal(_)
            | Action::RevealLine(_)
            | Action::WriteSolved(_)
            | Action::OpenFound
            | Action::AddTrial
            | Action::OpenExample => {}
        }
    }

    /// Pins the project as it is, or drops the pin. A trial that has yet to run on that text is pinned once it has.
    fn toggle_pin(&mut self) {
        self.pin = self.pin.is_none().then(|| self.run.job.files.clone());
        self.removed.clear();
        self.studies.retain(|topic| *topic != Topic::Changes);
        for index in 0..self.trials.len() {
            let is_pinned = self.pin.is_some() && self.current_outcome(index).is_some();
            self.trials[index].pinned = self.trials[index].outcome.clone().filter(|_| is_pinned);
        }
    }

    pub fn finish_trial(&mut self, trial: usize, ending: Result<TrialResults, &'static str>) {
        self.changed = true;
        match ending {
            Ok(results) => {
                if let Some(trial) = self.trials.get_mut(trial) {
                    trial.outcome = Some(Rc::new(Outcome { run: self.run.clone(), results }));
                    if self.pin.as_ref() == Some(&self.run.job.files) {
                        trial.pinned = trial.outcome.clone();
                    }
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
        let is_trial = |index: usize| self.trials.get(index).is_some_and(|it| !it.head.is_search);
        let wanted = order.find(|&index| is_trial(index) && self.current_outcome(index).is_none());
        let wanted = wanted.filter(|_| self.may_run());
        if wanted != self.running {
            self.pool.stop();
            if let Some(index) = wanted {
                let job = Job { play: self.trials[index].play, ..Job::clone(&self.run.job) };
                self.paused = self.pool.start(job, listen_to).err();
            }
            (self.running, self.changed) = (wanted.filter(|_| self.paused.is_none()), true);
        }
        self.follow_topic(listen_to);
        if let Some(verdict) = app.verdict.get_untracked().and_then(|verdict| self.completed(app, &verdict)) {
            app.verdict.set(Some(Arc::new(verdict)));
        }
    }

    fn may_run(&self) -> bool {
        self.is_current && self.was_seen && self.paused.is_none()
    }

    /// Runs the study that is shown, unless its findings are current. No other is worth its time.
    fn follow_topic(&mut self, listen_to: &dyn Fn(&Worker)) {
        let wanted = self.topic().filter(|topic| self.may_run() && self.current_study(topic).is_none());
        if wanted.as_ref() == self.studies.running.as_ref().map(|(topic, _)| topic) {
            return;
        }
        self.studies.stop();
        self.changed = true;
        let Some(topic) = wanted else { return };
        let job = Job::clone(&self.run.job);
        let study = match topic {
            Topic::Search(play, _) => Study::Search(Job { play, ..job }),
            Topic::Weights(play, _) => Study::WeighAll(Job { play, ..job }),
            Topic::Changes => Study::Diff { old: self.pin.clone().unwrap_or_default(), new: job.files },
            Topic::Untested => Study::Mutate(job.files),
        };
        self.paused = self.studies.start((topic, self.run.clone()), study, listen_to).err();
    }

    /// Notes whether the editors hold the text that the Lab knows, and switches to theirs once it has run.
    fn follow_text(&mut self, app: App) {
        let project = app.opened.get_untracked();
        if project != self.project {
            self.pool.stop();
            self.studies.stop();
            self.studies.retain(|_| false);
            let (pool, studies) = (std::mem::take(&mut self.pool), std::mem::take(&mut self.studies));
            *self = Self { pool, studies, changed: true, project, ..Self::default() };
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
        self.studies.stop();
        let is_same_file = run.job.play_file == self.run.job.play_file;
        self.studies.retain(|topic| match topic {
            Topic::Search(play, title) | Topic::Weights(play, title) => {
                is_same_file && run.plays.get(*play as usize).is_some_and(|head| head.title == *title)
            }
            Topic::Changes | Topic::Untested => true,
        });
        if !is_same_file {
            (self.trials, self.removed) = Default::default();
        }
        let in_file = self.trials.len();
        let mut earlier: Vec<_> = self.trials.drain(..).chain(self.removed.drain(..)).map(Some).collect();
        let heads: Vec<_> = (0..).zip(&run.plays).filter(|(_, head)| head.trial.is_some() || head.is_search).collect();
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
            if let Some(marks) = self.current_marks(index) {
                completed.get_or_insert_with(|| verdict.clone()).fill_in(path, trial.play, trial.head.is_search, marks);
            }
        }
        completed
    }

    /// Gives the editor's marks for a trial or a search, if it has been run on the text in the editors.
    pub fn current_marks(&self, index: usize) -> Option<&[Mark]> {
        match self.current_study(&self.trials.get(index)?.topic()).map(|studied| &studied.finding) {
            Some(Ok(Finding::Search(_, marks))) => Some(marks),
            _ => Some(&self.current_outcome(index)?.results.marks),
        }
    }
}

impl Trial {
    /// Gives the study that is about it: the search itself, or the weights of a trial.
    fn topic(&self) -> Topic {
        (if self.head.is_search { Topic::Search } else { Topic::Weights })(self.play, self.head.title.clone())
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
