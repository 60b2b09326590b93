//! Shows the cause of a number: the step, each rule in order, the rules that did not run, and what followed.

use ledger_tools::timeline::view::{self, Answer, LogRow, Query, Subject, WhyKind, WhyRow};
use leptos::attr::custom::custom_attribute;
use leptos::html::Div;
use leptos::prelude::*;

use super::controls::{self, button, figure, icon_button, span};
use super::dom::bring_into_view;
use super::latest::latest;
use super::playhead::Playhead;
use super::selection::Selection;
use super::text::{direction, plural, time};
use crate::state::{App, Tab};

/// Deeper rows keep this indent, so that their text still has room.
const MAX_INDENT: u16 = 8;
/// During playback, the question is asked this often.
const PLAYBACK_PERIOD_MS: f64 = 300.0;

#[component]
pub fn Why() -> impl IntoView {
    let (app, playhead, selection) = (App::get(), Playhead::get(), Selection::get());
    let throttled = playhead.throttled_frame(PLAYBACK_PERIOD_MS);
    let position = move || if playhead.playing.get() { throttled.read().position } else { app.position.get() };
    let answer = latest(Signal::derive(move || {
        playhead.shown_run.track();
        (app.tab.get() == Tab::Why).then(|| Query::Why { at: position(), subject: selection.subject.get() })
    }));
    let why = Memo::new(move |_| match answer.get() {
        Some(Answer::Why(why)) => why,
        _ => view::Why::default(),
    });
    let (body, opened) = (NodeRef::<Div>::new(), RwSignal::default());
    Effect::new(move || why.with(|_| bring_into_view(body, ".asked")));
    let close = move || {
        (selection.subject.get() != Subject::Step).then(|| {
            icon_button(controls::CROSS, "Follow the playhead again", "small", move || {
                selection.subject.set(Subject::Step)
            })
        })
    };
    let content = move || {
        let (why, rate) = (why.read(), playhead.summary.read().rate);
        let mut history: Vec<_> = why.brought_forward.iter().map(brought_forward).collect();
        history.extend(why.history.iter().map(|row| change(row, why.entry == Some(row.entry), rate, selection)));
        let rows = tree(&why.rows, opened, app);
        let note = match why.rows_left_out {
            0 if why.rows.len() + why.history.len() > 1 => String::new(),
            0 => "Click any number to see what caused it, or a unit to see what becomes of it.".to_owned(),
            more => format!("{} not shown. The log has every event.", plural(more, "row")),
        };
        view! {
            <div class="history">{history}</div>
            <ul class="causes">{rows}</ul>
            <p class="note">{note}</p>
        }
    };
    view! {
        <div class="why">
            <div class="why-title">
                <p class="spacer" aria-live=move || if playhead.playing.get() { "off" } else { "polite" }>
                    {move || why.read().title.clone()}
                </p>
                {close}
            </div>
            <div class="why-body" node_ref=body>{content}</div>
        </div>
    }
}

fn brought_forward((label, balance): &(String, String)) -> AnyView {
    view! { <div class="entry opening">{span("when", "")}{span("sentence", label)}{figure("balance", balance)}</div> }
        .into_any()
}

fn change(row: &LogRow, chosen: bool, rate: u32, selection: Selection) -> AnyView {
    let (change, balance) = row.movement.clone().unwrap_or_default();
    // The title names the unit, so each row keeps its room for the attacker.
    let sentence = match &*selection.subject.read_untracked() {
        Subject::Readout(readout, _) => row.text.strip_prefix(&format!("{} ", readout.unit)),
        Subject::Step | Subject::Entry(_) => None,
    };
    let content = vec![
        span("when", time(row.tick, rate)),
        span("sentence", sentence.unwrap_or(&row.text)),
        figure(direction(&change), &change),
        figure("balance", &balance),
    ];
    let chosen_entry = Some(row.entry);
    let choose = move || {
        selection.subject.update(|subject| {
            if let Subject::Readout(_, entry) = subject {
                *entry = chosen_entry;
            }
        });
    };
    button(if chosen { "entry chosen" } else { "entry" }, "", content.into_any(), Box::new(choose))
}

/// One call in a tree: its formula's name, and how many calls of that formula come before it. It stays open while the
/// playhead moves.
type CallKey = (String, usize);

/// Makes the rows of a tree, less those beneath a formula that is not open.
fn tree(rows: &[WhyRow], opened: RwSignal<Vec<CallKey>>, app: App) -> Vec<AnyView> {
    let (mut shown, mut names, mut folded_below) = (Vec::new(), Vec::new(), u16::MAX);
    for (index, row) in rows.iter().enumerate() {
        let opens = row.kind == WhyKind::Formula && rows.get(index + 1).is_some_and(|next| next.depth > row.depth);
        let key = row.text.split(' ').next().filter(|_| opens).map(|name| {
            names.push(name);
            (name.to_owned(), names.iter().filter(|other| **other == name).count() - 1)
        });
        if row.depth > folded_below {
            continue;
        }
        let (is_open, place) = (key.as_ref().map(|key| opened.read().contains(key)), row.span);
        folded_below = if is_open == Some(false) { row.depth } else { u16::MAX };
        let click = move || match &key {
            Some(key) if is_open == Some(true) => opened.write().retain(|other| other != key),
            Some(key) => opened.write().push(key.clone()),
            None => place.into_iter().for_each(|at| app.reveal(at)),
        };
        shown.push(tree_row(row, is_open, Box::new(click)));
    }
    shown
}

fn tree_row(row: &WhyRow, is_open: Option<bool>, click: Box<dyn Fn()>) -> AnyView {
    let kind = match row.kind {
        WhyKind::Step => "step",
        WhyKind::Event => "event",
        WhyKind::Rule => "rule",
        WhyKind::Skipped => "skipped",
        WhyKind::Value | WhyKind::Formula => "read",
        WhyKind::Refusal => "refusal",
        WhyKind::Fault => "fault",
        WhyKind::Failure => "step fault",
    };
    let mut words: Vec<_> = row.stage.iter().map(|stage| span("chip stage", stage)).collect();
    words.push(span("what", &row.text));
    words.extend(row.amounts.iter().map(|(before, after)| span("amounts", format!("{before} → {after}"))));
    words.extend(row.remark.iter().map(|remark| span("reason", remark)));
    let line = row.place.rsplit('/').next().filter(|_| is_open.is_none()).unwrap_or_default();
    let class = format!("cause {kind}{}", if row.asked { " asked" } else { "" });
    view! {
        <li {..custom_attribute("aria-level", row.depth + 1)} style=format!("--depth:{}", row.depth.min(MAX_INDENT))>
            <button type="button" class=class aria-expanded=is_open.map(|is_open| is_open.to_string()) on:click=move |_| click()>
                <span class="words">{words}</span>
                {span("place", line)}
            </button>
        </li>
    }
    .into_any()
}
