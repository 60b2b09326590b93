//! Holds what the user has singled out, which every view shares: a unit, a question for Why, and a range of time.
//!
//! Units and their readouts are held by name, so an edit that renumbers them changes nothing.

use ledger_tools::timeline::view::{Readout, ReadoutKind, Subject, UnitSelection};
use leptos::prelude::*;

use crate::state::{App, Tab};

/// The signals of what is singled out.
#[derive(Clone, Copy)]
pub struct Selection {
    app: App,
    pub units: RwSignal<UnitSelection>,
    /// What the Why tab explains.
    pub subject: RwSignal<Subject>,
    /// The stretch of the axis that the meters add up, or `None` for the whole play.
    pub range: RwSignal<Option<(u64, u64)>>,
    /// A count that rises whenever another project, play or run of a trial is put on show.
    pub play_changes: Memo<u32>,
}

impl Selection {
    pub fn provide() {
        let app = App::get();
        let shown = Memo::new(move |last: Option<&(u32, String, u32, String)>| match &*app.run.read() {
            Some(run) => (app.opened.get(), run.job.play_file.clone(), run.play, run.sample.clone()),
            None => last.cloned().unwrap_or_default(),
        });
        let play_changes = Memo::new(move |count: Option<&u32>| shown.with(|_| count.map_or(0, |count| count + 1)));
        let (units, subject, range) = Default::default();
        let selection = Self { app, units, subject, range, play_changes };
        provide_context(selection);
        Effect::new(move |last: Option<u32>| {
            if last.is_some_and(|last| last != play_changes.get()) {
                units.update(|units| units.unit = None);
                subject.set(Subject::Step);
                range.set(None);
            }
            play_changes.get()
        });
    }

    pub fn get() -> Self {
        expect_context()
    }

    pub fn is_selected(self, label: &str) -> bool {
        self.units.read().unit.as_deref() == Some(label)
    }

    /// Selects a unit, or none, and has Why say what became of it.
    pub fn select(self, unit: Option<String>) {
        let death = |unit| Subject::Readout(Readout { unit, kind: ReadoutKind::Death, name: String::new() }, None);
        self.subject.set(unit.clone().map_or(Subject::Step, death));
        self.units.update(|units| units.unit = unit);
    }

    /// Selects a unit, or lets it go if it is selected.
    pub fn toggle(self, label: &str) {
        self.select((!untrack(|| self.is_selected(label))).then(|| label.to_owned()));
    }

    /// Opens Why on a subject.
    pub fn explain(self, subject: Subject) {
        self.subject.set(subject);
        self.app.show(Tab::Why);
    }

    /// Forgets any one line of the log that Why was asked about. A question about a readout follows the playhead.
    pub fn release_entry(self) {
        match self.subject.get_untracked() {
            Subject::Entry(_) => self.subject.set(Subject::Step),
            Subject::Readout(readout, Some(_)) => self.subject.set(Subject::Readout(readout, None)),
            Subject::Step | Subject::Readout(_, None) => {}
        }
    }

    /// Moves the start or the end of the range to a point of the axis. The other end gives way if it must.
    pub fn bound_range(self, is_start: bool, axis: u64, axis_length: u64) {
        let (from, to) = self.range.get_untracked().unwrap_or((0, axis_length));
        self.range.set(Some(match is_start {
            true => (axis, if to < axis { axis_length } else { to }),
            false => (if from > axis { 0 } else { from }, axis),
        }));
    }
}
