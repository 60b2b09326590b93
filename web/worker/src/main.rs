//! Connects a session to the page's messages, and works in slices so that a newer job can always get in.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Date;
use ledger_worker::channel::{self, encode, scope, send};
use ledger_worker::lab::LabWorker;
use ledger_worker::protocol::{Message, Reply};
use ledger_worker::study::{Study, StudyReply};
use ledger_worker::{Session, preview};

use wasm_bindgen::prelude::*;
use web_sys::{MessageChannel, MessageEvent};

/// How long a question can be kept waiting by a job.
const SLICE_MS: f64 = 8.0;
const HEARTBEAT_MS: f64 = 250.0;
const PROGRESS_MS: f64 = 50.0;

struct Worker {
    session: Session,
    lab: LabWorker,
    /// A message to itself goes to the back of the queue at once, where a timer would add 4 ms.
    alarm: MessageChannel,
    alarm_is_set: bool,
    last_heartbeat_ms: f64,
}

fn main() -> Result<(), JsValue> {
    console_error_panic_hook::set_once();
    let alarm = MessageChannel::new()?;
    let bell = alarm.port1();
    let worker = Worker {
        session: Session::default(),
        lab: LabWorker::default(),
        alarm,
        alarm_is_set: false,
        last_heartbeat_ms: 0.0,
    };
    let worker = Rc::new(RefCell::new(worker));
    bell.set_onmessage(Some(&handler(&worker, |worker, _| worker.work())));
    scope().set_onmessage(Some(&handler(&worker, Worker::receive)));
    send(&Reply::Ready)
}

/// Gives a handler of messages that shares the worker. After an error the page replaces the worker.
fn handler(
    worker: &Rc<RefCell<Worker>>,
    handle: fn(&mut Worker, MessageEvent) -> Result<(), JsValue>,
) -> js_sys::Function {
    let worker = worker.clone();
    channel::handler(move |event| handle(&mut worker.borrow_mut(), event))
}

impl Worker {
    fn receive(&mut self, event: MessageEvent) -> Result<(), JsValue> {
        let bytes = channel::bytes_of(&event)?;
        match postcard::from_bytes(&bytes).map_err(|_| "a message could not be read")? {
            Message::Session(request) => self.session.receive(request).iter().try_for_each(send)?,
            Message::Lab(request) => {
                let reply = self.lab.answer(request).map_err(|_| "the Lab's request could not be carried out")?;
                reply.iter().try_for_each(send)?;
            }
            Message::Study(study) => run_study(&study)?,
        }
        self.set_alarm()
    }

    fn work(&mut self) -> Result<(), JsValue> {
        self.alarm_is_set = false;
        let start_ms = Date::now();
        while self.session.is_busy() && (Date::now() - start_ms).abs() < SLICE_MS {
            if let Some(reply) = self.session.work() {
                send(&reply)?;
            }
        }
        if self.session.is_busy() && (start_ms - self.last_heartbeat_ms).abs() > HEARTBEAT_MS {
            self.last_heartbeat_ms = start_ms;
            send(&Reply::Working)?;
        }
        self.set_alarm()
    }

    fn set_alarm(&mut self) -> Result<(), JsValue> {
        if self.session.is_busy() && !std::mem::replace(&mut self.alarm_is_set, true) {
            self.alarm.port2().post_message(&JsValue::NULL)?;
        }
        Ok(())
    }
}

/// Runs a study to its end, and sends its progress on the way.
fn run_study(study: &Study) -> Result<(), JsValue> {
    let last_sent_ms = Cell::new(0.0);
    let finding = study.run(&|progress| {
        if (Date::now() - last_sent_ms.get()).abs() > PROGRESS_MS {
            last_sent_ms.set(Date::now());
            let _ = send(&StudyReply::Progress(progress));
        }
    });
    send(&StudyReply::Finished(finding))
}

/// Runs a recipe for `js/preview.ts`, and gives the encoded replies that make up its opening view.
#[wasm_bindgen(js_name = recordPreview)]
pub fn record_preview(name: &str, rules: String, plays: String) -> Result<Vec<u8>, JsValue> {
    encode(&preview::record(name, rules, plays).ok_or("the recipe that the playground opens on has errors")?)
}
