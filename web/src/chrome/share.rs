//! The link to what is on screen.

use ledger_tools::share;
use leptos::prelude::*;
use web_sys::{FocusEvent, HtmlInputElement};

use crate::icon::{self, Icon};
use crate::state::App;
use crate::{browser, cookbook};

/// The longest message that Discord takes.
const CHAT_LIMIT: usize = 2000;

/// A link to the files, the chosen play and the step.
pub fn address(app: App) -> String {
    let project = app.project();
    let fragment = match cookbook::unedited(&project.files) {
        Some(recipe) if project.play_file == recipe.play_file() => share::recipe_link(recipe.name, &project),
        _ => share::encode(&project),
    };
    format!("{}#{fragment}", browser::page_address())
}

fn is_this_machine(host: &str) -> bool {
    let is_loopback_address = host.starts_with("127.") && host.split('.').all(|part| part.parse::<u8>().is_ok());
    is_loopback_address || host.ends_with(".localhost") || matches!(host, "" | "localhost" | "[::1]" | "0.0.0.0")
}

#[component]
pub fn Share() -> impl IntoView {
    let app = App::get();
    let link = address(app);
    if let Err(error) = share::decode(&link) {
        let text = format!("These files cannot be shared as a link ({error}). Download them instead.");
        return view! { <div class="dialog-body"><p class="banner bad">{text}</p></div> }.into_any();
    }
    let embedded = link.replacen('#', "?embed#", 1);
    let frame = format!(r#"<iframe src="{embedded}" title="Ledger playground" width="100%" height="560"></iframe>"#);
    let is_local = is_this_machine(&window().location().hostname().unwrap_or_default());
    let warning = |text| view! { <p class="banner warn"><Icon path=icon::ALERT />{text}</p> };
    let is_long = link.len() > CHAT_LIMIT;
    let is_other_run = app.sample.get_value() != Default::default();
    let about = format!(
        "Opens these files at step {} of this play. Nothing is uploaded: it is all in the link’s {} characters.",
        app.position.get_untracked().step,
        link.len()
    );
    view! {
        <div class="dialog-body stack">
            <p class="muted">{about}</p>
            <Copyable label="Link" text=link primary=true />
            {is_local.then(|| warning("This page’s address is one that only this machine can open. To share with others, host the site and make the link there."))}
            {is_long.then(|| warning("Some chats, Discord among them, refuse a message of over 2,000 characters. Send this link as a file there."))}
            {is_other_run.then(|| warning("A link opens a trial at its first run. Say which run you mean, and they can open it in the Lab."))}
            <Copyable label="Embed code" text=frame primary=false />
        </div>
    }
    .into_any()
}

#[component]
fn Copyable(label: &'static str, text: String, primary: bool) -> impl IntoView {
    let copied = text.clone();
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    view! {
        <div class="copyable">
            <label>
                <span class="eyebrow">{label}</span>
                <input
                    class="field code"
                    readonly
                    value=text
                    on:focus=select
                />
            </label>
            <button
                class="button"
                class:primary=primary
                data-first=primary.then_some("")
                aria-label=format!("Copy {}", label.to_lowercase())
                on:click=move |_| browser::copy(&copied)
            >
                "Copy"
            </button>
        </div>
    }
}
