//! This module runs the Lab's studies one at a time, on a worker of their own, and keeps what each found.

use std::rc::Rc;
use std::sync::Arc;

use ledger_tools::balance::Refusal;
use ledger_worker::protocol::Message;
use ledger_worker::study::{Finding, Study, StudyProgress, StudyReply};
use web_sys::{Event, Worker};

use super::pool::FAILED;
use crate::browser::worker_address;
use crate::messages;
use crate::state::Run;

/// A topic says which study it is. A test is given by its place in its file and by its title, so that an edit which moves
/// it never shows it another's results.
#[derive(Clone, PartialEq, Eq)]
pub enum Topic {
    Search(u32, String),
    Weights(u32, String),
    Changes,
    Untested,
}

/// This is what a study found, with the run of the text that it is about.
pub struct Studied {
    pub run: Arc<Run>,
    pub finding: Result<Finding, Refusal>,
}

/// These are the study under way, and the latest findings on each topic.
#[derive(Default)]
pub struct Studies {
    worker: Option<Worker>,
    has_loaded: bool,
    /// This waits for the worker to load.
    unsent: Option<Study>,
    pub running: Option<(Topic, Arc<Run>)>,
    pub progress: StudyProgress,
    findings: Vec<(Topic, Rc<Studied>)>,
}

impl Studies {
    pub fn found(&self, topic: &Topic) -> Option<&Rc<Studied>> {
        self.findings.iter().find(|(own, _)| own == topic).map(|(_, studied)| studied)
    }

    /// Keeps only the findings whose topics are chosen.
    pub fn retain(&mut self, is_kept: impl Fn(&Topic) -> bool) {
        self.findings.retain(|(topic, _)| is_kept(topic));
    }

    /// Starts a study. `listen_to` must have a new worker's messages and errors passed to [`Self::receive`].
    pub fn start(
        &mut self,
        about: (Topic, Arc<Run>),
        study: Study,
        listen_to: &dyn Fn(&Worker),
    ) -> Result<(), &'static str> {
        self.stop();
        if self.worker.is_none() {
            self.worker = Some(Worker::new(&worker_address()).inspect(listen_to).map_err(|_| FAILED)?);
        }
        (self.running, self.unsent, self.progress) = (Some(about), Some(study), StudyProgress::default());
        self.send();
        Ok(())
    }

    /// Ends the worker at once if a study is under way. One at rest is kept for the next.
    pub fn stop(&mut self) {
        if self.running.take().is_some() {
            self.worker.take().iter().for_each(Worker::terminate);
            self.has_loaded = false;
        }
    }

    /// Takes a worker's message or error, and says how the study ended if this is its end.
    pub fn receive(&mut self, worker: &Worker, event: &Event) -> Option<Result<(), &'static str>> {
        if self.worker.as_ref() != Some(worker) {
            return None;
        }
        // A worker's first message says that it has loaded.
        if !self.has_loaded && event.type_() != "error" {
            self.has_loaded = true;
            self.send();
            return None;
        }
        match messages::read(event) {
            Some(StudyReply::Progress(progress)) => {
                self.progress = progress;
                None
            }
            Some(StudyReply::Finished(finding)) => {
                let (topic, run) = self.running.take()?;
                self.retain(|other| *other != topic);
                self.findings.push((topic, Rc::new(Studied { run, finding })));
                Some(Ok(()))
            }
            None => {
                self.stop();
                Some(Err(FAILED))
            }
        }
    }

    fn send(&mut self) {
        if let Some(worker) = self.worker.as_ref().filter(|_| self.has_loaded)
            && let Some(study) = self.unsent.take()
        {
            messages::send(worker, &Message::Study(study));
        }
    }
}
