//! Take over at the playhead: press abilities, pick targets, move, let time run. Playing writes the test.

mod aiming;
mod take;

use std::time::Duration;

use ledger_tools::timeline::view::{AbilityView, Aim, PAGE_UNITS, StepKind, UnitView};
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

pub use self::take::Take;
use self::take::{Act, Aiming};
use super::glyph::{self, button, icon_button, select, span, text_button};
use super::playhead::Playhead;
use super::text::{literal, plural, time};
use crate::state::{App, Tab};

/// While time runs, the play is extended this often.
const RUN_PERIOD_MS: u64 = 100;

/// Each arrow's key, icon, name and direction.
const ARROWS: [(&str, &str, &str, [i32; 2]); 4] = [
    ("ArrowLeft", glyph::BACK, "Move left", [-1000, 0]),
    ("ArrowUp", glyph::UP, "Move away", [0, 1000]),
    ("ArrowDown", glyph::DOWN, "Move nearer", [0, -1000]),
    ("ArrowRight", glyph::FORWARD, "Move right", [1000, 0]),
];

#[component]
pub fn Sandbox() -> impl IntoView {
    let (app, playhead, take) = (App::get(), Playhead::get(), Take::get());
    let actor = Memo::new(move |_| take.actor());
    let (pane, amount) = (NodeRef::<Div>::new(), RwSignal::new(10_u32));
    let running = run_time(app, playhead, take);
    // Aiming swaps the buttons, which would otherwise drop the focus and the keys with it.
    let aiming = Memo::new(move |_| take.is_aiming());
    Effect::new(move |was: Option<bool>| {
        if aiming.get() != was.unwrap_or(false) && app.tab.get_untracked() == Tab::Sandbox {
            pane.get_untracked().iter().for_each(|pane| drop(pane.focus()));
        }
        aiming.get()
    });
    Effect::new(move || {
        let (frame, actor) = (playhead.frame(), actor.get());
        let index = frame.units.iter().position(|unit| actor.as_ref().is_some_and(|actor| actor.unit == unit.unit));
        if let Some(index) = index.filter(|&index| !frame.units[index].detailed && app.tab.get() == Tab::Sandbox) {
            playhead.turn_to_page(index as u32 / PAGE_UNITS);
        }
    });
    let nudge = move |by| actor.read_untracked().iter().for_each(|actor| take.act(Act::Nudge(actor.unit, by)));
    let key = move |event: KeyboardEvent| {
        let (key, target) = (event.key(), event_target::<web_sys::Element>(&event));
        let typing = target.matches("input, select").unwrap_or(false) && key != "Escape";
        if typing || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let index = key.parse::<usize>().ok().and_then(|digit| digit.checked_sub(1));
        match (key.as_str(), index, ARROWS.iter().find(|arrow| arrow.0 == key)) {
            ("Escape", ..) => take.aiming.set(None),
            (".", ..) => take.act(Act::Advance(1)),
            ("r" | "R", ..) => running.update(|running| *running = !*running),
            (_, Some(index), _) if aiming.get_untracked() => aiming::choose(take, playhead, index),
            (_, Some(index), _) => {
                let actor = actor.get_untracked();
                actor
                    .iter()
                    .flat_map(|actor| Some((actor, actor.abilities.get(index)?)))
                    .for_each(|(actor, ability)| press(take, actor, ability));
            }
            (_, _, Some(arrow)) => nudge(arrow.3),
            _ => return,
        }
        event.prevent_default();
    };

    let players = Memo::new(move |_| aiming::candidates(&playhead.frame()));
    let names = Signal::derive(move || {
        let (players, actor) = (players.get(), actor.read().as_ref().map(|actor| actor.unit));
        let index = players.iter().position(|player| Some(player.0) == actor).unwrap_or(0);
        (players.into_iter().map(|player| player.1).collect(), index)
    });
    let choose = move |index: usize| take.chosen.set(players.read_untracked().get(index).map(|player| player.0));
    let abilities = move || {
        let (actor, rate) = (actor.get()?, playhead.summary.read().rate);
        let one = |(number, ability): (u32, &AbilityView)| {
            let wait = ability.timer.filter(|_| ability.charges == 0).map(|timer| time(timer.ticks_left, rate));
            let key = span("key", if number < 10 { number.to_string() } else { String::new() });
            let content = vec![key, span("", &ability.name), span("muted number", wait.unwrap_or_default())];
            let (actor, ability) = (actor.clone(), ability.clone());
            button("button small", "", content.into_any(), Box::new(move || press(take, &actor, &ability)))
        };
        Some((1..).zip(&actor.abilities).map(one).collect::<Vec<_>>())
    };
    let aim = move |title: &'static str, aim, around: fn(&str, u32) -> (String, String)| {
        text_button(title, "", move || {
            let Some(name) = actor.get_untracked().and_then(|actor| actor.name) else { return };
            let around = around(&name, amount.get_untracked());
            take.aiming.set(Some(Aiming {
                title: title.trim_end_matches('…').to_owned(),
                aim,
                around,
                targets: Vec::new(),
            }));
        })
    };
    let one_unit = Aim::Units { least: 1, most: 1 };
    let waits = move || {
        let rate = playhead.summary.read().rate;
        let mut lengths = vec![1, u64::from(rate / 4).max(1), u64::from(rate).max(5)];
        lengths.dedup();
        let one = |ticks| text_button(&format!("+{}", literal(ticks, rate)), "", move || take.act(Act::Advance(ticks)));
        lengths.into_iter().map(one).collect::<Vec<_>>()
    };
    let run =
        move || text_button(if running.get() { "Stop" } else { "Run" }, "run", move || running.update(|on| *on = !*on));

    view! {
        <div class="sandbox" class:open=move || app.tab.get() == Tab::Sandbox role="group" aria-label="Sandbox" tabindex="0" node_ref=pane on:keydown=key>
            <p class="empty" hidden=move || actor.read().is_some()>
                "There is no unit to play as yet. Move the playhead past a "<code>"make"</code>" step."
            </p>
            {move || take.aiming.get().map(|aiming| aiming::panel(aiming, take, playhead))}
            <div class="sandbox-rows" hidden=move || actor.read().is_none() || aiming.get()>
                {span("eyebrow", "Play as")}
                <div>{select("Play as", names, Box::new(choose))}{abilities}</div>
                {span("eyebrow", "Move")}
                <div>
                    {ARROWS.map(|(_, path, name, by)| icon_button(path, name, "small", move || nudge(by))).into_iter().collect::<Vec<_>>()}
                    {aim("Place…", Aim::Point, |name, _| (format!("place {name} at "), String::new()))}
                    {aim("Walk…", Aim::Point, |name, _| (format!("move {name} to "), " over 1s\nadvance 1s".to_owned()))}
                </div>
                <span class="eyebrow" hidden=move || playhead.summary.read().damage_pool.is_none()>"Amount"</span>
                <div hidden=move || playhead.summary.read().damage_pool.is_none()>
                    <input
                        class="field small"
                        inputmode="numeric"
                        aria-label="Amount"
                        prop:value=move || amount.get().to_string()
                        on:change=move |event| amount.update(|amount| *amount = event_target_value(&event).trim().parse().unwrap_or(*amount))
                    />
                    {aim("Deal…", one_unit, |name, amount| (format!("deal {amount} to "), format!(" from {name}")))}
                    {aim("Heal…", one_unit, |name, amount| (format!("heal {amount} to "), format!(" from {name}")))}
                </div>
                {span("eyebrow", "Time")}
                <div>{waits}{run}</div>
            </div>
            <p class="sandbox-status" role="status" aria-busy=move || running.get().to_string() hidden=move || actor.read().is_none()>
                {move || status(take, playhead)}
            </p>
        </div>
    }
}

fn press(take: Take, actor: &UnitView, ability: &AbilityView) {
    let Some(name) = &actor.name else { return };
    let step = format!("act {name} {}", ability.name);
    if ability.aim == Aim::Nothing {
        return take.act(Act::Steps(vec![step]));
    }
    let around = (step + " at ", String::new());
    take.aiming.set(Some(Aiming { title: ability.name.clone(), aim: ability.aim, around, targets: Vec::new() }));
}

/// A switch that, while it is on, extends the play as fast as time passes.
fn run_time(app: App, playhead: Playhead, take: Take) -> RwSignal<bool> {
    let running = RwSignal::new(false);
    Effect::new(move || {
        if app.tab.get() != Tab::Sandbox || app.stale.get() || playhead.playing.get() {
            running.set(false);
        }
    });
    Effect::new(move || {
        if !running.get() {
            return;
        }
        let periods = StoredValue::new(0);
        let extend = move || {
            let ticks_in = |periods| periods * RUN_PERIOD_MS * u64::from(playhead.summary.read_untracked().rate) / 1000;
            let before = periods.get_value();
            periods.set_value(before + 1);
            let ticks = ticks_in(before + 1) - ticks_in(before);
            if ticks > 0 {
                take.act(Act::Advance(ticks));
            }
        };
        if let Ok(timer) = set_interval_with_handle(extend, Duration::from_millis(RUN_PERIOD_MS)) {
            on_cleanup(move || timer.clear());
        }
    });
    running
}

fn status(take: Take, playhead: Playhead) -> Vec<AnyView> {
    let frame = playhead.frame();
    let (written @ 1.., Some(step)) = (take.written.get(), &frame.step) else {
        let hint = "What you do is written into the play at the playhead. Pin a readout to add its expect. \
                    Keys: 1 to 9, arrows, R, and . for a tick.";
        return vec![span("muted", hint)];
    };
    let mut parts = vec![span("code truncate", &step.text)];
    let class = if step.kind == StepKind::Failed { "chip bad" } else { "chip warn" };
    parts.extend(step.remark.iter().map(|remark| span(class, remark)));
    parts.push(span("muted tally", format!("{} written, as one undo in the play's editor.", plural(written, "step"))));
    parts
}
