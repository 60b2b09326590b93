//! Messages above the panes, and the toast below them.

use leptos::prelude::*;

use crate::browser;
use crate::icon::{self, Icon};
use crate::state::App;

#[component]
pub fn Banners() -> impl IntoView {
    let app = App::get();
    let is_new = RwSignal::new(browser::preference("welcomed").is_none() && !browser::is_embedded());
    let dismiss_welcome = move |_| {
        browser::set_preference("welcomed", "yes");
        is_new.set(false);
    };
    let trouble = |text: &'static str| view! { <p class="banner bad"><Icon path=icon::ALERT />{text}</p> };
    view! {
        <div role="alert">
            {move || app.storage_trouble.get().map(trouble)}
            {move || app.engine_trouble.get().map(trouble)}
            <div class="banner warn" hidden=move || app.notice.read().is_none()>
                <Icon path=icon::ALERT />
                <p class="spacer">{move || app.notice.get()}</p>
                <button class="button quiet small" on:click=move |_| app.notice.set(None)>"Dismiss"</button>
            </div>
        </div>
        <div class="banner welcome" hidden=move || !is_new.get()>
            <p class="spacer">
                <strong>"Rules define a mechanic; a play tests it. "</strong>
                "Change any number and it runs again. Drag the timeline, and click a number to see why it moved."
            </p>
            <button class="button quiet small" on:click=dismiss_welcome>"Got it"</button>
        </div>
        <Toast hidden=Signal::derive(move || app.dialog.read().is_some()) />
    }
}

/// An open dialog shuts out the rest of the page, so it has a toast of its own.
#[component]
pub fn Toast(hidden: Signal<bool>) -> impl IntoView {
    let app = App::get();
    let text = move || app.toast.get().filter(|_| !hidden.get());
    view! { <div aria-live="polite">{move || text().map(|text| view! { <p class="toast">{text}</p> })}</div> }
}
