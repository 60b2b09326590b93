//! The dialog that renames a name in every file.

use ledger_tools::ide::Location;
use ledger_worker::protocol::{Response, Service};
use leptos::prelude::*;
use web_sys::{FocusEvent, HtmlInputElement, SubmitEvent};

use crate::state::App;
use crate::views::text::plural;

#[component]
pub fn Rename(name: Location) -> impl IntoView {
    let app = App::get();
    let Location { path, start, end } = name;
    let written = |text: &String| text.get(start as usize..end as usize).map(str::to_owned);
    let old = app.files.read_untracked().get(&path).and_then(written).unwrap_or_default();
    let (new, refusal) = (StoredValue::new(old.clone()), RwSignal::new(None::<String>));
    let rename = move |event: SubmitEvent| {
        event.prevent_default();
        let Some(editor) = app.editor(&path) else { return };
        editor.assist(start, Service::Rename(new.read_value().trim().to_owned()), move |_, response| match response {
            Response::Edits(Ok(edits)) => {
                app.dialog.set(None);
                app.apply(&edits);
                app.notify(format!("Renamed in {}", plural(edits.len() as u32, "place")));
            }
            Response::Edits(Err(reason)) => drop(refusal.try_set(Some(reason))),
            _ => {}
        });
    };
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    view! {
        <div class="dialog-body stack">
            <form class="file-row" on:submit=rename>
                <input
                    class="field code spacer"
                    data-first=""
                    aria-label=format!("New name for {old}")
                    autocapitalize="off"
                    spellcheck="false"
                    prop:value=old.clone()
                    on:focus=select
                    on:input=move |event| new.set_value(event_target_value(&event))
                />
                <button class="button primary">"Rename"</button>
            </form>
            <p class="banner bad" role="alert" hidden=move || refusal.read().is_none()>{move || refusal.get()}</p>
        </div>
    }
}
