//! The client sends jobs and questions to the worker, and replaces a worker that has failed.

mod preview;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ledger_tools::timeline::view::{Answer, Query};
use ledger_worker::protocol::{Checked, Job, Message, Question, Recorded, Reply, Request, Response, Verdict};
use leptos::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

use crate::browser::{field, listen};
use crate::messages;
use crate::state::{App, Overlay, Problems, Run, restart_timer};

/// Typing must pause for this long before it is run.
const DEBOUNCE: Duration = Duration::from_millis(150);
/// Coverage is asked for once a verdict has stood this long, so that a stream of edits never waits for it.
const COVERAGE_DELAY: Duration = Duration::from_millis(400);
const WATCH_PERIOD: Duration = Duration::from_millis(250);
/// Periods are counted, rather than time, so that a laptop's sleep is not taken for silence.
const MAX_SILENT_PERIODS: u32 = 24;

const FAILED: &str =
    "The engine is not answering. You can still edit, share and download; the next edit tries it again.";
const OUTDATED: &str =
    "The playground has been updated since this tab was opened. Reload the page; your edits are kept.";
/// These words are in the error with which `js/worker-loader.ts` refuses a page of another build.
const OTHER_RELEASE: &str = "another release";

#[derive(Default)]
struct Client {
    /// This says whether the site's worker is now of another build than this page.
    is_outdated: bool,
    address: Option<String>,
    worker: Option<Worker>,
    ready: bool,
    /// This is the newest job, and `unfinished` says whether the worker still owes replies to it.
    job: Arc<Job>,
    unfinished: bool,
    /// This says whether the newest job has had its errors or its first verdict.
    is_shown: bool,
    /// This says whether another job starts as soon as that is so.
    is_run_wanted: bool,
    /// This says whether a worker has already failed on this job.
    retried: bool,
    /// This says whether the worker no longer holds the run on screen. If the text cannot run, that run is recorded
    /// again.
    run_lost: bool,
    /// This is what the views are told until the first worker is ready.
    preview: Vec<Answer>,
    last_ticket: u32,
    waiting: BTreeMap<u32, Box<dyn FnOnce(Response)>>,
    busy_periods: u32,
    silent_periods: u32,
}

/// This is the timer that runs the files once typing pauses.
#[derive(Clone, Copy, Default)]
struct EditTimer(StoredValue<Option<TimeoutHandle>>);

pub fn provide() {
    provide_context(StoredValue::new_local(Client::default()));
    provide_context(EditTimer::default());
}

/// Gives the page a worker, which starts with the first job.
pub fn connect(app: App, address: String) {
    app.client().update_value(|client| client.address = Some(address));
    if let Ok(watchdog) = set_interval_with_handle(move || watch(app), WATCH_PERIOD) {
        on_cleanup(move || watchdog.clear());
    }
}

impl App {
    fn client(self) -> StoredValue<Client, LocalStorage> {
        self.in_context(expect_context)
    }

    fn edit_timer(self) -> StoredValue<Option<TimeoutHandle>> {
        self.in_context(expect_context::<EditTimer>).0
    }

    /// Runs the files once typing pauses, and calls `prepare` just before.
    pub fn run_soon(self, prepare: impl FnOnce() + 'static) {
        // A reload takes the address before the page hears of it, so the address must name the draft by then.
        if self.draft_id().is_none() {
            self.keep_draft();
        }
        restart_timer(self.edit_timer(), DEBOUNCE, move || {
            prepare();
            self.run_now();
        });
    }

    /// Runs the files as soon as the job in hand has been shown, so that a stream of edits cannot cancel every run.
    pub fn run_when_free(self) {
        if self.client().with_value(|client| client.is_shown) {
            self.run_now();
        } else {
            self.client().write_value().is_run_wanted = true;
        }
    }

    /// Stores the draft, then cancels the job in hand for one of the present text.
    pub fn run_now(self) {
        if let Some(timer) = self.edit_timer().get_value() {
            timer.clear();
        }
        self.keep_draft();
        mark("ledger:job");
        let project = self.project();
        self.client().update_value(|client| {
            let id = client.job.id + 1;
            client.job = Arc::new(Job {
                id,
                files: project.files,
                play_file: project.play_file,
                play: project.moment.play,
                sample: self.sample.get_value(),
            });
            client.retried = false;
            (client.is_shown, client.is_run_wanted) = (false, false);
            client.busy_periods = 0;
            client.submit(self);
        });
    }

    /// Asks the last good run's timeline. `then` is dropped if that run is replaced first.
    pub fn ask(self, query: Query, then: impl FnOnce(Answer) + 'static) {
        self.ask_of_run(Question::View(query), |response| {
            if let Response::View(answer) = response {
                then(answer);
            }
        });
    }

    pub fn ask_of_run(self, question: Question, then: impl FnOnce(Response) + 'static) {
        let run_id = move || self.run.with_untracked(|run| run.as_ref().map(|run| run.id));
        let Some(asked_of) = run_id() else { return };
        self.ask_worker(question, move |response| {
            if run_id() == Some(asked_of) {
                then(response);
            }
        });
    }

    /// Asks the worker a question. `then` is dropped if there is no answer, or no worker to give one.
    pub fn ask_worker(self, question: Question, then: impl FnOnce(Response) + 'static) {
        self.client().update_value(|client| {
            if client.ready {
                client.last_ticket += 1;
                client.waiting.insert(client.last_ticket, Box::new(then));
                client.send(Request::Ask { ticket: client.last_ticket, question });
            } else if let Some(answer) = preview::answer(&client.preview, &question) {
                queue_microtask(move || self.in_context(|| then(Response::View(answer))));
            }
        });
    }
}

impl Client {
    fn submit(&mut self, app: App) {
        self.unfinished = true;
        if self.ready {
            self.send(Request::Run(Job::clone(&self.job)));
        } else if let (None, Some(address)) = (&self.worker, &self.address) {
            self.worker = spawn(app, address);
            if self.worker.is_none() {
                self.give_up(app);
            }
        }
    }

    fn give_up(&mut self, app: App) {
        self.unfinished = false;
        app.engine_trouble.set(Some(if self.is_outdated { OUTDATED } else { FAILED }));
        app.stale.set(true);
    }

    /// Sends a message. One that is lost goes unanswered, which the watchdog sees.
    fn send(&self, request: Request) {
        if let Some(worker) = &self.worker {
            messages::send(worker, &Message::Session(request));
        }
    }
}

fn spawn(app: App, address: &str) -> Option<Worker> {
    let worker = Worker::new(address).ok()?;
    let (this, client) = (worker.clone(), app.client());
    let is_current = move || client.try_with_value(|client| client.worker.as_ref() == Some(&this)) == Some(true);
    let was_current = is_current.clone();
    listen(&worker, "message", move |event: MessageEvent| {
        if is_current() {
            match messages::read(&event) {
                Some(reply) => receive(app, reply),
                None => replace_worker(app),
            }
        }
    });
    listen(&worker, "error", move |event: Event| {
        event.prevent_default();
        if was_current() {
            let message = field(&event, "message").as_string().unwrap_or_default();
            app.client().write_value().is_outdated = message.contains(OTHER_RELEASE);
            replace_worker(app);
        }
    });
    Some(worker)
}

fn receive(app: App, reply: Reply) {
    app.client().write_value().silent_periods = 0;
    let shown_job = match &reply {
        Reply::Checked(checked) if !checked.runs => Some(checked.job),
        Reply::Tested(verdict) => Some(verdict.job),
        _ => None,
    };
    match reply {
        Reply::Ready => app.client().update_value(|client| {
            client.ready = true;
            client.preview.clear();
            client.submit(app);
        }),
        Reply::Working => {}
        Reply::Checked(checked) => take_problems(app, checked),
        Reply::Recorded(recorded) => take_run(app, recorded),
        Reply::Tested(verdict) => take_verdict(app, verdict),
        Reply::Covered(covered) => {
            if let Some(job) = newest_job(app, covered.job) {
                app.unrun_lines.set(Some(Arc::new(Overlay::of_unrun(job, &covered))));
            }
        }
        Reply::Response { ticket, response } => {
            let then = app.client().write_value().waiting.remove(&ticket);
            if let (Some(then), Some(response)) = (then, response) {
                app.in_context(|| then(response));
            }
        }
    }
    if shown_job.and_then(|id| newest_job(app, id)).is_some() {
        app.client().write_value().is_shown = true;
        if app.client().with_value(|client| client.is_run_wanted) {
            // The views draw this verdict first, while it is still of the newest job.
            request_animation_frame(move || app.run_when_free());
        }
    }
}

fn newest_job(app: App, id: u32) -> Option<Arc<Job>> {
    app.client().with_value(|client| (client.job.id == id).then(|| client.job.clone()))
}

fn take_problems(app: App, checked: Checked) {
    let Some(job) = newest_job(app, checked.job) else { return };
    app.problems.set(Some(Arc::new(Problems { job, list: checked.problems, runs: checked.runs })));
    app.engine_trouble.set(None);
    if checked.runs {
        return;
    }
    app.stale.set(true);
    finish(app);
    app.client().with_value(|client| {
        if let Some(run) = app.run.get_untracked().filter(|_| client.run_lost) {
            client.send(Request::Run(Job::clone(&run.job)));
        }
    });
}

/// Shows a run. That of a superseded job is not shown, but it has pushed the one on screen out of the worker.
fn take_run(app: App, recorded: Recorded) {
    let newest = newest_job(app, recorded.job);
    let is_newest = newest.is_some();
    let restored = || app.run.get_untracked().filter(|run| run.id == recorded.job).map(|run| run.job.clone());
    let job = newest.or_else(restored);
    app.client().write_value().run_lost = job.is_none();
    let Some(job) = job else { return };
    if is_newest {
        app.play.set(recorded.play);
        app.stale.set(false);
    }
    app.run.set(Some(Arc::new(Run::new(job, recorded))));
}

fn take_verdict(app: App, verdict: Verdict) {
    if app.run.with_untracked(|run| run.as_ref().is_some_and(|run| run.id == verdict.job)) {
        mark("ledger:verdict");
        if verdict.complete && newest_job(app, verdict.job).is_some() {
            finish(app);
            let id = verdict.job;
            set_timeout(move || ask_for_coverage(app, id), COVERAGE_DELAY);
        }
        app.verdict.set(Some(Arc::new(verdict)));
    } else if newest_job(app, verdict.job).is_some() {
        // The open file cannot run, so it keeps the marks of its last good run. The other files have been tested.
        let Verdict { job, marks, .. } = Verdict::clone(&app.verdict.get_untracked().unwrap_or_default());
        app.verdict.set(Some(Arc::new(Verdict { job, marks, ..verdict })));
    }
}

/// Asks which lines a job's tests miss, unless it has been replaced or that is known for its text.
fn ask_for_coverage(app: App, id: u32) {
    let Some(known) = app.unrun_lines.try_get_untracked() else { return };
    if let Some(job) = newest_job(app, id).filter(|job| known.is_none_or(|known| known.job.files != job.files)) {
        app.client().with_value(|client| client.send(Request::Cover(Job::clone(&job))));
    }
}

fn finish(app: App) {
    app.client().write_value().unfinished = false;
    app.slow.set(false);
}

fn watch(app: App) {
    let (slow, stuck) = {
        let mut client = app.client().write_value();
        let owes_a_reply = client.ready && (client.unfinished || !client.waiting.is_empty());
        client.silent_periods = if owes_a_reply { client.silent_periods + 1 } else { 0 };
        client.busy_periods = if client.unfinished { client.busy_periods + 1 } else { 0 };
        (client.busy_periods > 1, client.silent_periods > MAX_SILENT_PERIODS)
    };
    if app.slow.get_untracked() != slow {
        app.slow.set(slow);
    }
    if stuck {
        replace_worker(app);
    }
}

/// Tries the job once more on a new worker. Text that brings down two is left alone until it is edited.
fn replace_worker(app: App) {
    let mut client = app.client().write_value();
    if let Some(worker) = client.worker.take() {
        worker.terminate();
    }
    client.ready = false;
    client.run_lost = true;
    client.silent_periods = 0;
    let unanswered = std::mem::take(&mut client.waiting);
    if std::mem::replace(&mut client.retried, true) {
        client.give_up(app);
    } else {
        client.submit(app);
    }
    drop(client);
    drop(unanswered);
}

/// Marks a time for the browser's profiler, and for `cargo xtask bench web`.
fn mark(name: &str) {
    if let Some(performance) = window().performance() {
        performance.clear_marks_with_mark_name(name);
        let _ = performance.mark(name);
    }
}
