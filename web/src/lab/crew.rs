//! The Lab's workers. They are its own, so the editors and the timeline never wait for a trial.

use js_sys::Uint8Array;
use ledger_worker::lab::{Findings, News, Order};
use ledger_worker::protocol::Job;
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use web_sys::{Event, Worker};

use super::Schedule;
use crate::browser::{field, worker_address};

/// Each holds a copy of the engine.
const MOST_WORKERS: usize = 8;
const FAILED: &str = "The Lab’s workers stopped answering.";

#[derive(Default)]
pub struct Crew {
    workers: Vec<Worker>,
    /// Those that have loaded. The first tallies for all.
    ready: Vec<Worker>,
    idle: Vec<Worker>,
    /// The order that opens the trial in hand.
    opening: Option<Order>,
    pub schedule: Schedule,
}

impl Crew {
    /// `hear` must have each new worker's messages and errors passed to [`Self::receive`].
    pub fn start(&mut self, job: Job, schedule: Schedule, hear: &dyn Fn(&Worker)) -> Result<(), &'static str> {
        self.stop();
        let cores = window().navigator().hardware_concurrency() as usize;
        while self.workers.len() < cores.clamp(2, MOST_WORKERS) {
            let worker = Worker::new(&worker_address()).map_err(|_| FAILED)?;
            hear(&worker);
            self.workers.push(worker);
        }
        let opening = Order::Open(job);
        self.ready.iter().for_each(|worker| send(worker, &opening));
        (self.opening, self.schedule) = (Some(opening), schedule);
        self.deal();
        Ok(())
    }

    /// Workers with a trial in hand are ended at once, whatever they are doing. Those at rest are kept for the next.
    pub fn stop(&mut self) {
        if self.opening.is_some() {
            self.dismiss();
        }
    }

    pub fn dismiss(&mut self) {
        std::mem::take(self).workers.iter().for_each(Worker::terminate);
    }

    /// Gives the end of the trial, if this is it.
    pub fn receive(&mut self, worker: &Worker, event: &Event) -> Option<Result<Findings, &'static str>> {
        if !self.workers.contains(worker) {
            return None;
        }
        let news = match field(event, "data").dyn_into::<Uint8Array>() {
            Ok(bytes) => postcard::from_bytes(&bytes.to_vec()).ok(),
            Err(_) if event.type_() == "error" => None,
            // Its only other message says that it has loaded.
            Err(_) => {
                self.opening.iter().for_each(|opening| send(worker, opening));
                self.ready.push(worker.clone());
                return self.rest(worker);
            }
        };
        let ending = match news {
            Some(News::Ran { count, batch, left }) => {
                send(self.ready.first()?, &Order::Tally(batch));
                self.schedule.ran(count, left);
                return self.rest(worker);
            }
            Some(News::Found(findings)) => {
                self.opening = None;
                return Some(Ok(findings));
            }
            Some(News::Stopped(findings)) => Ok(findings),
            None => Err(FAILED),
        };
        self.dismiss();
        Some(ending)
    }

    fn rest<T>(&mut self, worker: &Worker) -> Option<T> {
        self.idle.push(worker.clone());
        self.deal();
        None
    }

    fn deal(&mut self) {
        while let Some(worker) = self.idle.last()
            && let Some(share) = self.schedule.take()
        {
            send(worker, &Order::Run(share));
            self.idle.pop();
        }
    }
}

fn send(worker: &Worker, order: &Order) {
    if let Ok(bytes) = postcard::to_allocvec(order) {
        let _ = worker.post_message(&Uint8Array::from(&bytes[..]));
    }
}
