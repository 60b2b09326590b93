//! Keeps a view supplied with the answer to its newest question, without queueing stale ones.

use ledger_tools::timeline::view::{Answer, Query};
use leptos::prelude::*;

use crate::state::App;

/// Asks `query` whenever it or the run changes, one request at a time.
pub fn latest(query: Signal<Option<Query>>) -> ReadSignal<Option<Answer>> {
    latest_with(query, Signal::stored(0))
}

/// Does as [`latest`], and also asks again whenever `revision` changes.
pub fn latest_with(query: Signal<Option<Query>>, revision: Signal<u32>) -> ReadSignal<Option<Answer>> {
    let app = App::get();
    let (answer, set_answer) = signal(None);
    // Counts the runs, since even one recorded again under the same id has forgotten what it was asked.
    let runs = Memo::new(move |count: Option<&u32>| app.run.with(|_| count.map_or(0, |count| count + 1)));
    // The run that owes an answer, and the last question put.
    let awaited = RwSignal::new(None);
    let asked = StoredValue::new(None);
    Effect::new(move || {
        let run = runs.get();
        if app.run.read().is_none() {
            return set_answer.set(None);
        }
        let Some(query) = query.get() else { return };
        let question = Some((run, revision.get(), query.clone()));
        if awaited.get() == Some(run) || asked.with_value(|asked| *asked == question) {
            return;
        }
        asked.set_value(question);
        awaited.update_untracked(|awaited| *awaited = Some(run));
        // The view may be gone by the time the answer comes.
        app.ask(query, move |reply| {
            set_answer.try_set(Some(reply));
            awaited.try_set(None);
        });
    });
    answer
}
