//! The header is the bar across the top.

use leptos::prelude::*;
use web_sys::Event;

use super::Status;
use crate::icon::{self, Icon};
use crate::state::{App, Dialog};
use crate::{browser, cookbook};

const PREFERS_DARK: &str = "(prefers-color-scheme: dark)";

#[component]
pub fn Header() -> impl IntoView {
    let app = App::get();
    let title = Memo::new(move |_| cookbook::title(&app.files.read(), &app.play_file.read()));
    let edited = Memo::new(move |_| app.folder.read().is_none() && cookbook::unedited(&app.files.read()).is_none());
    Effect::new(move || document().set_title(&format!("{} · Ledger playground", title.get())));
    let is_saved = Memo::new(move |_| app.folder.read().as_ref().map(|folder| folder.matches(&app.files.read())));
    let save_button = move |is_saved: bool| {
        view! {
            <button class="button save" class:quiet=is_saved title="Save to the folder (Ctrl+S)" on:click=move |_| app.save()>
                <Icon path=if is_saved { icon::CHECK } else { icon::DOWNLOAD } />
                <span class="wide-only">{if is_saved { "Saved" } else { "Save to folder" }}</span>
            </button>
        }
    };
    let open = move |dialog: Dialog| move |_| app.dialog.set(Some(dialog.clone()));
    let open_in_full = move |_| {
        let _ = window().open_with_url_and_target_and_features(&super::share::address(app), "_blank", "noopener");
    };
    view! {
        <header class="header">
            <h1 class="brand">
                <svg viewBox="0 0 24 24" aria-hidden="true">
                    <rect width="24" height="24" rx="6" />
                    <path d="M7 6.5v11h10.5M11.5 8h6M11.5 12.5H15" />
                </svg>
                <span class="wide-only">"Ledger"</span>
            </h1>
            <button class="button quiet project full-only" aria-haspopup="dialog" on:click=open(Dialog::Gallery)>
                <span class="wide-only crumb">"Cookbook"</span>
                <strong class="truncate">{move || title.get()}</strong>
                <span class="chip wide-only" hidden=move || !edited.get()>"Edited"</span>
                <Icon path=icon::CHEVRON />
            </button>
            <strong class="truncate embed-only">{move || title.get()}</strong>
            <span class="spacer"></span>
            <Status />
            <span class="spacer"></span>
            <nav class="header-actions full-only" aria-label="Playground">
                {move || is_saved.get().map(save_button)}
                <button class="button quiet roomy-only" aria-haspopup="dialog" on:click=open(Dialog::Files)>
                    <Icon path=icon::FOLDER />
                    "Files"
                </button>
                <a class="button quiet roomy-only" href="docs/index.html" target="_blank" rel="noopener">
                    <Icon path=icon::BOOK />
                    "Docs"
                </a>
                <button class="button quiet square" aria-label="Help" title="Help and keys" on:click=open(Dialog::Help)>
                    <Icon path=icon::HELP />
                </button>
                <ThemeSwitch />
                <button class="button primary share" aria-haspopup="dialog" on:click=open(Dialog::Share)>
                    <Icon path=icon::LINK />
                    <span class="wide-only">"Share"</span>
                </button>
            </nav>
            <button class="button embed-only" on:click=open_in_full>
                <span class="wide-only">"Open in the playground"</span>
                <Icon path=icon::OUTWARD />
            </button>
        </header>
    }
}

/// This switch follows the system's theme until it is pressed.
#[component]
fn ThemeSwitch() -> impl IntoView {
    let app = App::get();
    // The attribute is set first, so that whatever redraws on the signal reads the new colours.
    let apply = move |dark: bool| {
        if let Some(root) = document().document_element() {
            let _ = root.set_attribute("data-theme", if dark { "dark" } else { "light" });
        }
        app.dark.try_set(dark);
    };
    let follow = move || {
        apply(browser::preference("theme").map_or_else(|| browser::matches_media(PREFERS_DARK), |name| name == "dark"));
    };
    follow();
    if let Ok(Some(system)) = window().match_media(PREFERS_DARK) {
        browser::listen(&system, "change", move |_: Event| follow());
    }
    let switch = move |_| {
        let dark = !app.dark.get_untracked();
        browser::set_preference("theme", if dark { "dark" } else { "light" });
        apply(dark);
    };
    let label = move || if app.dark.get() { "Use the light theme" } else { "Use the dark theme" };
    view! {
        <button class="button quiet square" aria-label=label title=label on:click=switch>
            {move || view! { <Icon path=if app.dark.get() { icon::SUN } else { icon::MOON } /> }}
        </button>
    }
}
