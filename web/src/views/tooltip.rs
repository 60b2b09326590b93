//! Shows the `says` line of the ability, effect or archetype that has the pointer or the focus.
//!
//! An element asks for one through its `data-says` attribute, so that the cards need no listeners of their own.

use ledger_tools::timeline::view::{Answer, Described, DescribedKind, Query};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::latest::latest;
use super::playhead::Playhead;

const KINDS: [DescribedKind; 3] = [DescribedKind::Ability, DescribedKind::Effect, DescribedKind::Archetype];
/// During playback, the text is worked out this often.
const PLAYBACK_PERIOD_MS: f64 = 300.0;

/// Gives the value of `data-says` for a declaration, as a unit sees it. Units go by their labels.
pub fn says_attribute(kind: DescribedKind, name: &str, unit: &str, target: Option<&str>) -> String {
    format!("{}|{name}|{unit}|{}", kind as usize, target.unwrap_or_default())
}

/// Wraps a control so that it has a tooltip, if there is an attribute for one.
pub fn with_tooltip(control: AnyView, says: Option<String>) -> AnyView {
    view! { <span class="has-tooltip" data-says=says>{control}</span> }.into_any()
}

fn described_by(element: &Element) -> Option<Described> {
    let attribute = element.get_attribute("data-says").filter(|_| element.is_connected())?;
    let [kind, name, unit, target] = attribute.split('|').collect::<Vec<_>>().try_into().ok()?;
    let (kind, target) = (*KINDS.get(kind.parse::<usize>().ok()?)?, (!target.is_empty()).then(|| target.to_owned()));
    Some(Described { unit: unit.to_owned(), kind, name: name.to_owned(), target })
}

#[component]
pub fn Tooltip() -> impl IntoView {
    let (frame, anchor) = (Playhead::get().throttled_frame(PLAYBACK_PERIOD_MS), RwSignal::new_local(None::<Element>));
    let move_to = move |new: Option<Element>| {
        if *anchor.read_untracked() != new {
            anchor.set(new);
        }
    };
    let follow = move |event: &web_sys::Event| {
        let element = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        move_to(element.and_then(|element| element.closest("[data-says]").ok()?));
    };
    let pointer = StoredValue::new((0, 0));
    let place = |event: &web_sys::PointerEvent| (event.client_x(), event.client_y());
    let has_focus = |anchor: &Element| anchor.matches(":focus-within").unwrap_or(false);
    let listeners = [
        window_event_listener(ev::pointermove, move |event| pointer.set_value(place(&event))),
        window_event_listener(ev::pointerover, move |event| {
            // Focusing can scroll something under a pointer that is at rest, which must not take the tooltip away.
            if place(&event) != pointer.get_value() || !anchor.read_untracked().as_ref().is_some_and(has_focus) {
                follow(&event);
            }
        }),
        window_event_listener(ev::focusin, move |event| follow(&event)),
        window_event_listener(ev::wheel, move |_| move_to(None)),
        window_event_listener(ev::keydown, move |event| {
            if event.key() == "Escape" {
                move_to(None);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    // A screen reader hears the tooltip as the description of the control that has the focus.
    Effect::new(move |last: Option<Option<Element>>| {
        last.flatten().iter().for_each(|control| _ = control.remove_attribute("aria-describedby"));
        let control = anchor.get().map(|anchor| anchor.query_selector("button").ok().flatten().unwrap_or(anchor));
        control.inspect(|control| _ = control.set_attribute("aria-describedby", "tooltip"))
    });
    let question = move || {
        let described = anchor.read().as_ref().and_then(described_by)?;
        Some((frame.read().position, described))
    };
    let answer = latest(Signal::derive(move || question().map(|(at, described)| Query::Says { at, described })));
    move || {
        let Some(Answer::Says(Some((described, text)))) = answer.get() else { return None };
        question().filter(|(_, asked)| *asked == described && !text.is_empty())?;
        let edges = anchor.read().as_ref()?.get_bounding_client_rect();
        let style = format!("--left:{}px;--top:{}px;--bottom:{}px", edges.left(), edges.top(), edges.bottom());
        let is_above = edges.top() > window().inner_height().ok()?.as_f64()? / 3.0;
        Some(view! { <p id="tooltip" role="tooltip" class:above=is_above style=style>{text}</p> })
    }
}
