//! Banners are the messages above the panes, and the toast is the one below them.

use leptos::prelude::*;

use crate::browser;
use crate::icon::{self, Icon};
use crate::state::{App, Direction};

#[component]
pub fn Banners() -> impl IntoView {
    let app = App::get();
    let is_new = RwSignal::new(browser::preference("welcomed").is_none() && !browser::is_embedded());
    let dismiss_welcome = move |_| {
        browser::set_preference("welcomed", "yes");
        is_new.set(false);
    };
    let trouble = |text: &'static str| view! { <p class="banner bad"><Icon path=icon::ALERT />{text}</p> };
    let deleted = move || {
        view! {
            <div class="banner bad">
                <Icon path=icon::ALERT />
                <p class="spacer">"This draft was deleted, so these files will be gone when you leave them."</p>
                <button class="button small" on:click=move |_| app.start_draft()>"Keep them"</button>
            </div>
        }
    };
    let in_dialog = Signal::derive(move || app.dialog.read().is_some());
    view! {
        <div role="alert">
            {move || app.storage_trouble.get().map(trouble)}
            {move || app.engine_trouble.get().map(trouble)}
            {move || app.draft_deleted.get().then(deleted)}
            <div class="banner warn" hidden=move || app.notice.read().is_none()>
                <Icon path=icon::ALERT />
                <p class="spacer">{move || app.notice.get()}</p>
                <button class="button quiet small" on:click=move |_| app.notice.set(None)>"Dismiss"</button>
            </div>
        </div>
        <div class="banner welcome" hidden=move || !is_new.get()>
            <p class="spacer">
                <strong>"Rules define a mechanic; a play tests it. "</strong>
                "Drag any number in the text and the run follows. Drag the timeline, and click a readout to see why it moved."
            </p>
            <button class="button quiet small" on:click=dismiss_welcome>"Got it"</button>
        </div>
        <UndoOffer hidden=in_dialog />
        <Toast hidden=in_dialog />
    }
}

/// This offers to undo the newest removal or rename, until it is dismissed or its files are edited.
#[component]
pub fn UndoOffer(hidden: Signal<bool>) -> impl IntoView {
    let app = App::get();
    let label = Memo::new(move |_| {
        let changes = (app.offers_undo.get() && !hidden.get()).then(|| app.changes.read())?;
        let newest = changes.last().filter(|change| change.can_step(Direction::Undo, &app.files.read()));
        newest.map(|change| format!("{}.", change.label))
    });
    let offer = move |label| {
        view! {
            <div class="banner undo-offer">
                <p class="spacer truncate">{label}</p>
                <button class="button small" on:click=move |_| _ = app.step_change(Direction::Undo, |_| true)>"Undo"</button>
                <button class="button quiet square small" aria-label="Keep the change" on:click=move |_| app.offers_undo.set(false)>
                    <Icon path=icon::CROSS />
                </button>
            </div>
        }
    };
    view! { <div aria-live="polite">{move || label.get().map(offer)}</div> }
}

/// The toast is a brief message. An open dialog shuts out the rest of the page, so it has a toast of its own.
#[component]
pub fn Toast(hidden: Signal<bool>) -> impl IntoView {
    let app = App::get();
    let text = move || app.toast.get().filter(|_| !hidden.get());
    view! { <div aria-live="polite">{move || text().map(|text| view! { <p class="toast">{text}</p> })}</div> }
}
