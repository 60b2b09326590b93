//! The Share dialog gives the link to what is on screen.

use ledger_tools::share;
use ledger_tools::timeline::view::{Position, time};
use leptos::prelude::*;
use web_sys::{FocusEvent, HtmlInputElement};

use crate::icon::{self, Icon};
use crate::state::App;
use crate::{browser, cookbook};

/// This is the longest message that Discord takes.
const MAX_CHAT_LENGTH: usize = 2000;

/// Gives a link to the files and the moment on show.
pub fn address(app: App) -> String {
    let project = app.project();
    let fragment = match cookbook::unedited(&project.files) {
        Some(recipe) if project.play_file == recipe.play_file() => share::recipe_link(recipe.name, &project),
        _ => share::encode(&project),
    };
    format!("{}#{fragment}", browser::page_address())
}

/// Gives a phrase such as `step 7, 0.5s in, of this trial’s run 57`.
fn moment_in_words(app: App) -> String {
    let (Position { step, ticks }, run) = (app.position.get_untracked(), app.run.get_untracked().unwrap_or_default());
    let passed = ticks.map(|ticks| format!(", {} in,", time(ticks, run.summary.rate.max(1)))).unwrap_or_default();
    match run.sample.as_str() {
        "" => format!("step {step}{passed} of this play"),
        sample => format!("step {step}{passed} of this trial’s {sample}"),
    }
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
    let is_long = link.len() > MAX_CHAT_LENGTH;
    let about = format!(
        "Opens these files at {}. Nothing is uploaded: it is all in the link’s {} characters.",
        moment_in_words(app),
        link.len()
    );
    view! {
        <div class="dialog-body stack">
            <p class="muted">{about}</p>
            <Copyable label="Link" text=link primary=true />
            {is_local.then(|| warning("This page’s address is one that only this machine can open. To share with others, host the site and make the link there."))}
            {is_long.then(|| warning("Some chats, Discord among them, refuse a message of over 2,000 characters. Send this link as a file there."))}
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
