//! Adding, renaming, removing, opening and downloading files.

use leptos::prelude::*;
use web_sys::{Event, HtmlInputElement, SubmitEvent};

use super::import::import;
use crate::icon::{self, Icon};
use crate::state::App;
use crate::{browser, paths};

#[component]
pub fn Files() -> impl IntoView {
    let app = App::get();
    let refusal = RwSignal::new(None::<String>);
    let removed = RwSignal::new(Vec::<(String, String)>::new());
    let names = Memo::new(move |_| app.files.with(|files| files.keys().cloned().collect::<Vec<_>>()));
    let (new_name, picker) = (NodeRef::<leptos::html::Input>::new(), NodeRef::<leptos::html::Input>::new());
    let add = move |event: SubmitEvent| {
        event.prevent_default();
        let name = new_name.get_untracked().map(|input| input.value()).unwrap_or_default();
        match app.add_file(name.trim(), None) {
            Ok(()) => app.dialog.set(None),
            Err(reason) => refusal.set(Some(reason)),
        }
    };
    let restore = move |_| {
        if let Some((path, text)) = removed.with_untracked(|removed| removed.last().cloned()) {
            refusal.set(app.add_file(&path, Some(text)).inspect(|()| drop(removed.write().pop())).err());
        }
    };
    let picked = move |event: Event| import(app, event_target::<HtmlInputElement>(&event).files());
    let download_all = move |_| names.get_untracked().iter().for_each(|path| download(app, path));
    view! {
        <div class="dialog-body stack">
            <ul class="file-list">
                {move || names.get().into_iter().map(|path| view! { <Row path refusal removed /> }).collect_view()}
            </ul>
            <form class="file-row" on:submit=add>
                <input
                    class="field code spacer"
                    data-first=""
                    aria-label="Name of a new file"
                    placeholder="common.ledger"
                    autocapitalize="off"
                    spellcheck="false"
                    required
                    node_ref=new_name
                />
                <button class="button"><Icon path=icon::PLUS />"Add file"</button>
            </form>
            <p class="banner bad" role="alert" hidden=move || refusal.read().is_none()>{move || refusal.get()}</p>
            <p class="banner" hidden=move || removed.read().is_empty()>
                <span class="spacer">{move || removed.read().last().map(|(path, _)| format!("Removed {path}."))}</span>
                <button class="button small" on:click=restore>"Undo"</button>
            </p>
        </div>
        <div class="dialog-foot">
            <input type="file" multiple hidden node_ref=picker on:change=picked />
            <button class="button" on:click=move |_| picker.get_untracked().iter().for_each(|picker| picker.click())>
                <Icon path=icon::UPLOAD />
                "Open from disk"
            </button>
            <span class="muted spacer"><span class="wide-only">"or drop files on the page"</span></span>
            <button class="button" on:click=download_all><Icon path=icon::DOWNLOAD />"Download all"</button>
        </div>
    }
}

#[component]
fn Row(path: String, refusal: RwSignal<Option<String>>, removed: RwSignal<Vec<(String, String)>>) -> impl IntoView {
    let app = App::get();
    let own = StoredValue::new(path.clone());
    let rename = move |event: Event| {
        if let Some(path) = own.try_get_value() {
            refusal.set(app.rename_file(&path, event_target_value(&event).trim()).err());
        }
    };
    let remove = move |_| removed.write().extend(app.remove_file(&own.get_value()));
    view! {
        <li class="file-row">
            <input
                class="field code spacer"
                aria-label=format!("Rename {path}")
                autocapitalize="off"
                spellcheck="false"
                prop:value=path.clone()
                on:change=rename
            />
            <button
                class="button quiet square"
                aria-label=format!("Download {path}")
                title="Download"
                on:click=move |_| download(app, &own.get_value())
            >
                <Icon path=icon::DOWNLOAD />
            </button>
            <button class="button quiet square" aria-label=format!("Remove {path}") title="Remove" on:click=remove>
                <Icon path=icon::TRASH />
            </button>
        </li>
    }
}

fn download(app: App, path: &str) {
    if let Some(text) = app.files.read_untracked().get(path) {
        browser::download(paths::file_name(path), text);
    }
}
