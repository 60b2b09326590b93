//! Lets the user take over at the playhead: press abilities, pick targets, move, let time run. Playing writes the test.

mod aiming;
mod writer;

use std::time::Duration;

use ledger_tools::timeline::view::{AbilityView, Aim, DescribedKind, Frame, Splice, StepKind, UnitView};
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

use self::writer::{Act, Aiming};
pub use self::writer::{StepWriter, expectation};
use super::controls::{self, button, icon_button, select, span, text_button};
use super::playhead::Playhead;
use super::selection::Selection;
use super::text::{literal, plural, time};
use super::tooltip::{says_attribute, with_tooltip};
use crate::state::{App, Tab};

/// While time runs, the play is extended this often.
const RUN_PERIOD_MS: u64 = 100;

/// These are each arrow's key, icon, name and direction.
const ARROWS: [(&str, &str, &str, [i32; 2]); 4] = [
    ("ArrowLeft", controls::BACK, "Move left", [-1000, 0]),
    ("ArrowUp", controls::UP, "Move away", [0, 1000]),
    ("ArrowDown", controls::DOWN, "Move nearer", [0, -1000]),
    ("ArrowRight", controls::FORWARD, "Move right", [1000, 0]),
];

/// A function that writes a step's text on each side of its target, from the actor's name and any valid amount.
type StepTemplate = fn(&str, Option<&str>) -> Option<(String, String)>;

#[component]
pub fn Sandbox() -> impl IntoView {
    let (app, playhead, writer) = (App::get(), Playhead::get(), StepWriter::get());
    let actor = Memo::new(move |_| writer.actor());
    let (pane, amount) = (NodeRef::<Div>::new(), RwSignal::new("10".to_owned()));
    let selection = Selection::get();
    let running = run_time(app, playhead, writer);
    // Aiming swaps the buttons, which would otherwise drop the focus and the keys with it.
    let aiming = Memo::new(move |_| writer.is_aiming());
    Effect::new(move |was: Option<bool>| {
        if aiming.get() != was.unwrap_or(false) && app.tab.get_untracked() == Tab::Sandbox {
            pane.get_untracked().iter().for_each(|pane| drop(pane.focus()));
        }
        aiming.get()
    });
    let nudge = move |by| actor.read_untracked().iter().for_each(|actor| writer.act(Act::Nudge(actor.unit, by)));
    let key = move |event: KeyboardEvent| {
        let (key, target) = (event.key(), event_target::<web_sys::Element>(&event));
        let typing = target.matches("input, select").unwrap_or(false) && key != "Escape";
        if typing || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let index = key.parse::<usize>().ok().and_then(|digit| digit.checked_sub(1));
        match (key.as_str(), index, ARROWS.iter().find(|arrow| arrow.0 == key)) {
            ("Escape", ..) => writer.stop_aiming(),
            (".", ..) => writer.act(Act::Advance(1)),
            ("r" | "R", ..) => running.update(|running| *running = !*running),
            (_, Some(index), _) if aiming.get_untracked() => aiming::choose(writer, playhead, index),
            (_, Some(index), _) => {
                let actor = actor.get_untracked();
                actor
                    .iter()
                    .flat_map(|actor| Some((actor, actor.abilities.get(index)?)))
                    .for_each(|(actor, ability)| press(writer, actor, ability));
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
    let choose = move |index: usize| selection.select(untrack(|| playhead.label_of(players.read().get(index)?.0)));
    let abilities = move || {
        let (actor, rate) = (actor.get()?, playhead.summary.read().rate);
        let one = |(number, ability): (u32, &AbilityView)| {
            let wait = ability.timer.filter(|_| ability.charges == 0).map(|timer| time(timer.ticks_left, rate));
            let key = span("key", if number < 10 { number.to_string() } else { String::new() });
            let content = vec![key, span("", &ability.name), span("muted number", wait.unwrap_or_default())];
            let says =
                ability.is_described.then(|| says_attribute(DescribedKind::Ability, &ability.name, &actor.label, None));
            let (actor, ability) = (actor.clone(), ability.clone());
            let act = Box::new(move || press(writer, &actor, &ability));
            with_tooltip(button("button small", "", content.into_any(), act), says)
        };
        Some((1..).zip(&actor.abilities).map(one).collect::<Vec<_>>())
    };
    let aim = move |title: &'static str, aim, around: StepTemplate| {
        text_button(title, "", move || {
            let Some(name) = actor.get_untracked().and_then(|actor| actor.name) else { return };
            let Some(around) = around(&name, amount.with_untracked(|text| number(text)).as_deref()) else {
                return app.notify("The amount must be a number, such as 10 or 2.5");
            };
            writer.aiming.set(Some(Aiming {
                title: title.trim_end_matches('…').to_owned(),
                aim,
                around,
                targets: Vec::new(),
                described_for: None,
            }));
        })
    };
    let one_unit = Aim::Units { min: 1, max: 1 };
    let waits = move || {
        let rate = playhead.summary.read().rate;
        let mut lengths = vec![1, u64::from(rate / 4).max(1), u64::from(rate).max(5)];
        lengths.dedup();
        let one =
            |ticks| text_button(&format!("+{}", literal(ticks, rate)), "", move || writer.act(Act::Advance(ticks)));
        lengths.into_iter().map(one).collect::<Vec<_>>()
    };
    let run =
        move || text_button(if running.get() { "Stop" } else { "Run" }, "run", move || running.update(|on| *on = !*on));

    view! {
        <div class="sandbox" class:open=move || app.tab.get() == Tab::Sandbox role="group" aria-label="Sandbox" tabindex="0" node_ref=pane on:keydown=key>
            <p class="empty" hidden=move || actor.read().is_some()>
                {move || why_no_actor(&playhead.frame())}
            </p>
            {move || writer.trial_warning().map(|warning| span("sandbox-note", warning))}
            {move || writer.aiming.get().map(|aiming| aiming::panel(aiming, writer, playhead))}
            <div class="sandbox-rows" hidden=move || actor.read().is_none() || aiming.get()>
                {span("eyebrow", "Play as")}
                <div>{select("Play as", names, Box::new(choose))}{abilities}</div>
                {span("eyebrow", "Move")}
                <div>
                    {ARROWS.map(|(_, path, name, by)| icon_button(path, name, "small", move || nudge(by))).into_iter().collect::<Vec<_>>()}
                    {aim("Place…", Aim::Point, |name, _| Some((format!("place {name} at "), String::new())))}
                    {aim("Walk…", Aim::Point, |name, _| Some((format!("move {name} to "), " over 1s\nadvance 1s".to_owned())))}
                </div>
                <span class="eyebrow" hidden=move || playhead.summary.read().damage_pool.is_none()>"Amount"</span>
                <div hidden=move || playhead.summary.read().damage_pool.is_none()>
                    <input
                        class="field small"
                        inputmode="decimal"
                        aria-label="Amount"
                        aria-invalid=move || number(&amount.read()).is_none().to_string()
                        value="10"
                        on:input=move |event| amount.set(event_target_value(&event))
                    />
                    {aim("Deal…", one_unit, |name, amount| Some((format!("deal {} to ", amount?), format!(" from {name}"))))}
                    {aim("Heal…", one_unit, |name, amount| Some((format!("heal {} to ", amount?), format!(" from {name}"))))}
                </div>
                {span("eyebrow", "Time")}
                <div>{waits}{run}</div>
            </div>
            {repair_offer(writer)}
            <p class="sandbox-status" role="status" aria-busy=move || running.get().to_string() hidden=move || actor.read().is_none()>
                {move || status(writer, playhead)}
            </p>
        </div>
    }
}

/// Says why there is no unit to play as, and what to do about it.
fn why_no_actor(frame: &Frame) -> &'static str {
    if frame.units.iter().all(|unit| unit.token) {
        "There is no unit to play as yet. Move the playhead past a step that makes one."
    } else {
        "A step here can name none of these units, since each was made inside a block or by a rule. \
         To play as one, make it outside any block."
    }
}

/// Reads an amount as a play would write it: digits, with at most six more after a point.
fn number(text: &str) -> Option<String> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let fits = whole.len() <= 12 && fraction.len() <= 6 && whole.len() + fraction.len() > 0;
    (is_digits && fits).then(|| format!("{whole:0>1}.{fraction}").trim_end_matches('.').to_owned())
}

/// Names the later steps that the takeover has broken, and offers to update or drop them.
fn repair_offer(writer: StepWriter) -> AnyView {
    let offer = move || {
        let repairs = writer.repairs.get();
        let (first, count) = (repairs.broken.first()?.clone(), repairs.broken.len() as u32);
        let choice =
            |text, splice: Option<Splice>| splice.map(|splice| text_button(text, "", move || writer.repair(&splice)));
        Some(view! {
            <div class="sandbox-note repairs">
                <p class="spacer truncate" title=repairs.broken.join("\n")>
                    {span("", format!("This breaks {}:", plural(count, "later step")))}
                    {span("code truncate", if count > 1 { first + " …" } else { first })}
                </p>
                {choice("Update", repairs.update.clone())}
                {choice("Drop", repairs.drop.clone())}
            </div>
        })
    };
    view! { <div class="sandbox-offer" role="status">{offer}</div> }.into_any()
}

fn press(writer: StepWriter, actor: &UnitView, ability: &AbilityView) {
    let Some(name) = &actor.name else { return };
    let step = format!("act {name} {}", ability.name);
    if ability.aim == Aim::Nothing {
        return writer.act(Act::Steps(vec![step]));
    }
    let (around, described_for) = ((step + " at ", String::new()), ability.is_described.then(|| actor.label.clone()));
    writer.aiming.set(Some(Aiming {
        title: ability.name.clone(),
        aim: ability.aim,
        around,
        targets: Vec::new(),
        described_for,
    }));
}

/// Makes a switch that, while it is on, extends the play as fast as time passes.
fn run_time(app: App, playhead: Playhead, writer: StepWriter) -> RwSignal<bool> {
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
                writer.act(Act::Advance(ticks));
            }
        };
        if let Ok(timer) = set_interval_with_handle(extend, Duration::from_millis(RUN_PERIOD_MS)) {
            on_cleanup(move || timer.clear());
        }
    });
    running
}

fn status(writer: StepWriter, playhead: Playhead) -> Vec<AnyView> {
    let frame = playhead.frame();
    let (written @ 1.., Some(step)) = (writer.written.get(), &frame.step) else {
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
