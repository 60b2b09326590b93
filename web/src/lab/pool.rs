//! This module keeps the Lab's workers, and carries messages between them. They are its own, so the editors and the
//! timeline never wait for a trial.

use std::collections::VecDeque;

use ledger_tools::play::{Batch, Progress, TrialEnding};
use ledger_worker::lab::{LabReply, LabRequest, TrialResults};
use ledger_worker::protocol::{Job, Message};
use leptos::prelude::window;
use web_sys::{Event, Worker};

use crate::browser::worker_address;
use crate::messages;

/// At most this many workers run batches. Each holds a copy of the engine.
const MAX_RUNNERS: usize = 8;
/// The driver hands out this many batches for each runner, so that none waits for its next.
const BATCHES_PER_RUNNER: usize = 2;
pub const FAILED: &str = "The Lab’s workers stopped answering.";

/// A worker pool is one worker that holds the trial's driver, and others, its runners, that run the batches.
#[derive(Default)]
pub struct WorkerPool {
    workers: Vec<Worker>,
    /// These workers have loaded. The first holds the driver.
    ready: Vec<Worker>,
    /// These runners have no batch.
    idle: Vec<Worker>,
    /// This job's play is the trial under way.
    job: Option<Job>,
    /// The driver has handed out these batches, and no runner has taken them yet.
    batches: VecDeque<Batch>,
    pub progress: Progress,
}

impl WorkerPool {
    /// Starts a trial. `listen_to` must have each new worker's messages and errors passed to [`Self::receive`].
    pub fn start(&mut self, job: Job, listen_to: &dyn Fn(&Worker)) -> Result<(), &'static str> {
        self.stop();
        let runners = (window().navigator().hardware_concurrency() as usize).clamp(2, MAX_RUNNERS);
        while self.workers.len() < 1 + runners {
            let worker = Worker::new(&worker_address()).map_err(|_| FAILED)?;
            listen_to(&worker);
            self.workers.push(worker);
        }
        (self.job, self.progress) = (Some(job), Progress::default());
        (0..self.ready.len()).for_each(|index| self.send_trial(index));
        Ok(())
    }

    /// Ends the workers at once if a trial is under way. Workers at rest are kept for the next.
    pub fn stop(&mut self) {
        if self.job.is_some() {
            self.terminate();
        }
    }

    /// Takes a worker's message or error, and gives the end of the trial if this is it.
    pub fn receive(&mut self, worker: &Worker, event: &Event) -> Option<Result<TrialResults, &'static str>> {
        if !self.workers.contains(worker) {
            return None;
        }
        // A worker's first message says that it has loaded.
        if !self.ready.contains(worker) && event.type_() != "error" {
            self.idle.extend(self.ready.first().map(|_| worker.clone()));
            self.ready.push(worker.clone());
            self.send_trial(self.ready.len() - 1);
            self.send_batches();
            return None;
        }
        match messages::read(event) {
            Some(LabReply::Assigned { batches, progress }) => {
                self.batches.extend(batches);
                self.progress = progress;
            }
            Some(LabReply::Ran(result)) => {
                send(self.ready.first()?, LabRequest::Accept(result));
                self.idle.push(worker.clone());
            }
            Some(LabReply::Finished(results)) => {
                // After a stopped run, runners may still be busy with batches that are not needed.
                if results.report.ending == TrialEnding::Stopped {
                    self.terminate();
                }
                self.job = None;
                return Some(Ok(results));
            }
            None => {
                self.terminate();
                return Some(Err(FAILED));
            }
        }
        self.send_batches();
        None
    }

    fn terminate(&mut self) {
        std::mem::take(self).workers.iter().for_each(Worker::terminate);
    }

    /// Tells the worker at this place in `ready` of the trial under way, and of its part in it.
    fn send_trial(&self, index: usize) {
        let Some(job) = self.job.clone() else { return };
        let max_batches = (BATCHES_PER_RUNNER * (self.workers.len() - 1)) as u32;
        let request = if index == 0 { LabRequest::Drive { job, max_batches } } else { LabRequest::Prepare(job) };
        send(&self.ready[index], request);
    }

    fn send_batches(&mut self) {
        while let Some(worker) = self.idle.last()
            && let Some(batch) = self.batches.pop_front()
        {
            send(worker, LabRequest::Run(batch));
            self.idle.pop();
        }
    }
}

fn send(worker: &Worker, request: LabRequest) {
    messages::send(worker, &Message::Lab(request));
}
