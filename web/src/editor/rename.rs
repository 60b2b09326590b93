//! This dialog renames a name in every file.

use ledger_tools::ide::Location;
use ledger_worker::protocol::{Response, Service};
use leptos::prelude::*;
use web_sys::SubmitEvent;

use crate::state::App;
use crate::views::text::plural;

#[component]
pub fn Rename(name: Location) -> impl IntoView {
    let app = App::get();
    let Location { path, start, end } = name;
    let written = |text: &String| text.get(start as usize..end as usize).map(str::to_owned);
    let old = app.files.read_untracked().get(&path).and_then(written).unwrap_or_default();
    let (new, refusal) = (StoredValue::new(old.clone()), RwSignal::new(None::<String>));
    let old_name = StoredValue::new(old.clone());
    let rename = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(editor) = app.editor(&path) else { return };
        let name = new.read_value().trim().to_owned();
        let label = format!("Renamed {} to {name}", old_name.read_value());
        editor.assist(start, Service::Rename(name), move |_, response| match response {
            // The dialog may have been cancelled while the worker was answering.
            Response::Edits(Ok(edits)) if !new.is_disposed() => {
                app.dialog.set(None);
                let before = app.snapshot();
                app.apply(&edits);
                app.record_change(format!("{label} in {}", plural(edits.len() as u32, "place")), before);
            }
            Response::Edits(Err(reason)) => drop(refusal.try_set(Some(reason))),
            _ => {}
        });
    };
    view! {
        <div class="dialog-body stack">
            <form class="file-row" on:submit=rename>
                <input
                    class="field code spacer"
                    data-first=""
                    aria-label=format!("New name for {old}")
                    autocapitalize="off"
                    spellcheck="false"
                    value=old.clone()
                    on:input=move |event| new.set_value(event_target_value(&event))
                />
                <button class="button primary">"Rename"</button>
            </form>
            <p class="banner bad" role="alert" hidden=move || refusal.read().is_none()>{move || refusal.get()}</p>
        </div>
    }
}
