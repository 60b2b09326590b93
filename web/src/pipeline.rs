//! The Pipeline tab lists every rule that a change to a pool can meet, in running order.

use ledger_tools::listing::{self, LineKind};
use ledger_worker::protocol::{Question, Response};
use leptos::prelude::*;

use crate::state::App;

/// This stands for the listing's last line when its check has found nothing.
const NOTHING_MISSING: &str =
    "No shield is left unused: no archetype fills a pool but lacks the effect that absorbs hits into it.";

#[component]
pub fn Pipeline() -> impl IntoView {
    let app = App::get();
    let pools = Memo::new(move |_| app.run.get().map(|run| run.pools.clone()).unwrap_or_default());
    let chosen = RwSignal::new(String::new());
    let pool = Memo::new(move |_| {
        let pools = pools.read();
        pools.iter().find(|&pool| chosen.read() == *pool).or(pools.first()).cloned()
    });
    let lines = RwSignal::new(Vec::new());
    Effect::new(move || {
        app.run.track();
        match pool.get() {
            None => lines.set(Vec::new()),
            Some(pool) => app.ask_of_run(Question::Pipeline(pool), move |response| {
                if let Response::Pipeline(listing) = response {
                    lines.try_set(listing);
                }
            }),
        }
    });
    let option = move |name: String| {
        let own = Some(name.clone());
        view! { <option value=name.clone() prop:selected=move || pool.read() == own>{name.clone()}</option> }
    };
    view! {
        <p class="empty" hidden=move || pool.read().is_some()>
            "Once the rules declare a pool and run, this lists every rule that a change to it can meet."
        </p>
        <label class="toolbar" hidden=move || pool.read().is_none()>
            <span class="muted">"Pool"</span>
            <select class="field small" on:change=move |event| chosen.set(event_target_value(&event))>
                {move || pools.get().into_iter().map(option).collect_view()}
            </select>
        </label>
        <div class="pipeline" role="group" aria-label="Listing" tabindex="0" hidden=move || pool.read().is_none()>
            {move || lines.get().into_iter().map(|line| view! { <Line line /> }).collect_view()}
        </div>
    }
}

#[component]
fn Line(line: listing::ListingLine) -> impl IntoView {
    let app = App::get();
    let class = match line.kind {
        LineKind::Title => "listing-line listing-title",
        LineKind::Stage => "listing-line listing-stage",
        LineKind::Rule => "listing-line listing-rule",
        LineKind::Detail => "listing-line listing-detail",
        LineKind::Check if line.span.is_some() => "listing-line listing-warning",
        LineKind::Check => "listing-line listing-check",
    };
    match line.span {
        Some(span) => {
            let fired = move || app.frame.read().as_ref().is_some_and(|frame| frame.fired.contains(&span));
            view! { <button class=class class:fired=fired on:click=move |_| app.reveal(span)>{line.text}</button> }
                .into_any()
        }
        None if line.kind == LineKind::Check => view! { <p class=class>{NOTHING_MISSING}</p> }.into_any(),
        None => view! { <p class=class>{line.text}</p> }.into_any(),
    }
}
