//! What the Why tab is explaining.

use ledger_tools::timeline::view::Subject;
use leptos::prelude::*;

use crate::state::{App, Tab};

#[derive(Clone, Copy)]
pub struct Inquiry {
    app: App,
    pub subject: RwSignal<Subject>,
}

impl Inquiry {
    pub fn provide() {
        provide_context(Self { app: App::get(), subject: RwSignal::default() });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn open(self, subject: Subject) {
        self.subject.set(subject);
        self.app.show(Tab::Why);
    }

    /// A question about a pool or a stat follows the playhead; one about a single entry does not outlive a move.
    pub fn release_entry(self) {
        match self.subject.get_untracked() {
            Subject::Entry(_) => self.subject.set(Subject::Step),
            Subject::Pool { unit, pool, entry: Some(_) } => self.subject.set(Subject::Pool { unit, pool, entry: None }),
            _ => {}
        }
    }
}
