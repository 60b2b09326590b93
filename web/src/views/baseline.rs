//! Tells the worker which run the lanes show as a ghost: the one from before a whole drag, or a burst of typing.

use ledger_worker::protocol::Question;
use leptos::prelude::*;

use super::selection::Selection;
use crate::state::App;

/// The choice of the run that is the ghost.
#[derive(Clone, Copy)]
pub struct Baseline {
    app: App,
    /// This changes whenever the choice does, so that the lanes ask again.
    pub changes: RwSignal<u32>,
}

impl Baseline {
    pub fn provide() {
        let (app, selection) = (App::get(), Selection::get());
        let baseline = Self { app, changes: RwSignal::new(0) };
        provide_context(baseline);
        Effect::new(move || {
            app.gestures.newest();
            baseline.set(app.run.get_untracked().map(|run| run.id));
        });
        Effect::new(move || selection.play_changes.with(|_| baseline.set(None)));
    }

    pub fn get() -> Self {
        expect_context()
    }

    /// Makes the run of a job the ghost, or has none.
    pub fn set(self, job: Option<u32>) {
        self.app.ask_worker(Question::Baseline(job), drop);
        *self.changes.write() += 1;
    }
}
