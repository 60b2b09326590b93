//! This module holds what the page knows, as signals that every pane shares.
//!
//! Everything else in the page depends on it, so it depends on nothing else in the page.

mod change;
mod folder;
mod gesture;
mod run;

use std::sync::Arc;
use std::time::Duration;

pub use change::{Change, Direction, Snapshot};
pub use folder::{Folder, fingerprint};
pub use gesture::Gestures;
use ledger_core::syntax::Span;
use ledger_tools::ide::Location;
use ledger_tools::share::{Moment, Project};
use ledger_tools::timeline::view::{Frame, Position, Seek};
use ledger_worker::protocol::{Files, Sample, Verdict};
use leptos::prelude::*;
pub use run::{Overlay, OverlayMark, Problems, Run};

#[derive(Clone, Copy)]
pub struct App {
    /// This is the text as it stands in the editors.
    pub files: RwSignal<Files>,
    /// This counts the projects opened, so that each gets editors of its own.
    pub opened: RwSignal<u32>,
    pub gestures: Gestures,
    /// These are the changes that can be undone or redone as one, oldest first.
    pub changes: RwSignal<Vec<Change>>,
    /// This says whether a banner offers to undo the newest of them.
    pub offers_undo: RwSignal<bool>,
    /// This is the folder on disk that the files are saved back to.
    pub folder: RwSignal<Option<Folder>>,
    /// These say how each sheet that came from disk marked its encoding and ended its lines, by path.
    pub forms: StoredValue<Files>,
    pub is_saving: RwSignal<bool>,
    /// This says whether the files are kept nowhere, because their draft has been deleted.
    pub draft_deleted: RwSignal<bool>,
    /// These are the files in the two editors.
    pub rules_file: RwSignal<String>,
    pub play_file: RwSignal<String>,
    pub play: RwSignal<u32>,
    /// This is the run to show, if `play` is a trial.
    pub sample: StoredValue<Sample>,

    pub problems: RwSignal<Option<Arc<Problems>>>,
    /// This is the last good run.
    pub run: RwSignal<Option<Arc<Run>>>,
    /// This says how the plays of `run` went, once that is known.
    pub verdict: RwSignal<Option<Arc<Verdict>>>,
    /// These mark the lines that no test runs, and the numbers that the Lab has something to say of.
    pub unrun_lines: RwSignal<Option<Arc<Overlay>>>,
    pub number_marks: RwSignal<Option<Arc<Overlay>>>,
    /// This says whether `run` is of older text, because the present text cannot run.
    pub stale: RwSignal<bool>,
    /// This says whether a job has lasted long enough to be noticed.
    pub slow: RwSignal<bool>,
    pub position: RwSignal<Position>,
    pub frame: RwSignal<Option<Arc<Frame>>>,

    pub tab: RwSignal<Tab>,
    pub pane: RwSignal<Pane>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub dark: RwSignal<bool>,
    pub toast: RwSignal<Option<String>>,
    /// A notice stays until it is dismissed, or something else is opened.
    pub notice: RwSignal<Option<String>>,
    /// These two stay for as long as they are true.
    pub storage_trouble: RwSignal<Option<&'static str>>,
    pub engine_trouble: RwSignal<Option<&'static str>>,

    /// This carries out [`App::move_playhead`]. The view that owns the playhead sets it.
    pub on_move: StoredValue<Option<Callback<Move>>>,
    toast_timer: StoredValue<Option<TimeoutHandle>>,
    owner: StoredValue<Owner>,
}

/// A move is a request to put the playhead somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// The playhead moves within the run on show.
    Now(Seek),
    /// The playhead starts there in the next run, in place of keeping its place.
    InNextRun(Seek),
}

/// These are the tabs of the inspector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Why,
    Log,
    Meters,
    Pipeline,
    Sandbox,
    Lab,
}

/// This is the pane in view, where there is room for only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Rules,
    Play,
    Arena,
    Units,
    Inspect,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Gallery,
    Files,
    Share,
    Help,
    Rename(Location),
}

impl App {
    /// Makes the signals of an empty page the context of what is built next.
    pub fn provide() -> Self {
        let app = Self {
            files: RwSignal::default(),
            opened: RwSignal::default(),
            gestures: Gestures::default(),
            changes: RwSignal::default(),
            offers_undo: RwSignal::default(),
            folder: RwSignal::default(),
            forms: StoredValue::default(),
            is_saving: RwSignal::default(),
            draft_deleted: RwSignal::default(),
            rules_file: RwSignal::default(),
            play_file: RwSignal::default(),
            play: RwSignal::default(),
            sample: StoredValue::default(),
            problems: RwSignal::default(),
            run: RwSignal::default(),
            verdict: RwSignal::default(),
            unrun_lines: RwSignal::default(),
            number_marks: RwSignal::default(),
            stale: RwSignal::default(),
            slow: RwSignal::default(),
            position: RwSignal::default(),
            frame: RwSignal::default(),
            tab: RwSignal::new(Tab::Why),
            pane: RwSignal::new(Pane::Rules),
            dialog: RwSignal::default(),
            dark: RwSignal::default(),
            toast: RwSignal::default(),
            notice: RwSignal::default(),
            storage_trouble: RwSignal::default(),
            engine_trouble: RwSignal::default(),
            on_move: StoredValue::default(),
            toast_timer: StoredValue::default(),
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
        };
        provide_context(app);
        app
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Does some work in the page's context. What timers, CodeMirror and the worker call has none of its own.
    pub fn in_context<T>(self, work: impl FnOnce() -> T) -> T {
        self.owner.get_value().with(work)
    }

    pub fn project(self) -> Project {
        Project { files: self.files.get_untracked(), play_file: self.play_file.get_untracked(), moment: self.moment() }
    }

    /// Gives the moment on show. Until there is a frame, that is the moment that was opened.
    pub fn moment(self) -> Moment {
        let (position, Sample { combination, run }) = (self.position.get_untracked(), self.sample.get_value());
        let is_known = position != Position::START || self.frame.read_untracked().is_some();
        Moment { play: self.play.get_untracked(), position: is_known.then_some(position), combination, run }
    }

    /// Says where a span of the last good run is, such as `dodge.ledger:30`.
    pub fn place(self, span: Span) -> String {
        self.run.with_untracked(|run| run.as_ref().map(|run| run.place(span)).unwrap_or_default())
    }

    pub fn move_playhead(self, to: Move) {
        if let Some(on_move) = self.on_move.get_value() {
            on_move.run(to);
        }
    }

    pub fn show(self, tab: Tab) {
        self.tab.set(tab);
        self.pane.set(Pane::Inspect);
    }

    /// Says something briefly, to the eye and to a screen reader.
    pub fn notify(self, text: impl Into<String>) {
        self.toast.set(Some(text.into()));
        restart_timer(self.toast_timer, Duration::from_secs(4), move || self.toast.set(None));
    }
}

pub fn restart_timer(timer: StoredValue<Option<TimeoutHandle>>, delay: Duration, then: impl FnOnce() + 'static) {
    let when_due = move || {
        if !timer.is_disposed() {
            then();
        }
    };
    if let Some(Some(earlier)) =
        timer.try_update_value(|timer| std::mem::replace(timer, set_timeout_with_handle(when_due, delay).ok()))
    {
        earlier.clear();
    }
}
