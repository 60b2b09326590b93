//! The controls that arrange the panes: a divider to drag, and a button to maximise.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::prelude::*;
use web_sys::Element;

use super::arrangement::{Arrangement, DIVIDERS};
use crate::icon;
use crate::views::toggle_button;

/// An arrow key moves a divider by this many thousandths.
const KEY_STEP: i32 = 25;

/// Makes the handle of the divider that sets a property.
pub fn divider(arrangement: Arrangement, property: &'static str) -> AnyView {
    let index = DIVIDERS.iter().position(|divider| divider.property == property).unwrap_or(0);
    let divider = &DIVIDERS[index];
    // The lanes lie below their divider, so they grow as it goes up.
    let sign = if property == "lanes" { -1 } else { 1 };
    let place = move || arrangement.places.get()[index];
    let along = move |event: &PointerEvent| if divider.is_vertical { event.client_x() } else { event.client_y() };
    // A drag remembers where the pointer and the divider began, and the length of the room that is divided.
    let start = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        let handle = event_target::<Element>(&event);
        let Some(room) = (if sign < 0 { document().document_element() } else { handle.parent_element() }) else {
            return;
        };
        let length = if divider.is_vertical { room.client_width() } else { room.client_height() };
        _ = handle.set_pointer_capture(event.pointer_id());
        start.set_value((event.button() == 0).then(|| (along(&event), untrack(place), length.max(1))));
    };
    let drag = move |event: PointerEvent| {
        if let Some((from, place, length)) = start.get_value() {
            arrangement.move_divider(index, place + sign * (along(&event) - from) * 1000 / length);
        }
    };
    let key = move |event: KeyboardEvent| {
        let to = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => untrack(place) - sign * KEY_STEP,
            "ArrowRight" | "ArrowDown" => untrack(place) + sign * KEY_STEP,
            "Home" => divider.min,
            "End" => divider.max,
            "Enter" => divider.usual,
            _ => return,
        };
        event.prevent_default();
        arrangement.move_divider(index, to);
    };
    view! {
        <div
            class=format!("divider divider-{property}")
            role="separator"
            tabindex="0"
            aria-label=divider.label
            aria-orientation=if divider.is_vertical { "vertical" } else { "horizontal" }
            aria-valuemin=divider.min / 10
            aria-valuemax=divider.max / 10
            aria-valuenow=move || place() / 10
            on:pointerdown=press
            on:pointermove=drag
            on:lostpointercapture=move |_| start.set_value(None)
            on:dblclick=move |_| arrangement.move_divider(index, divider.usual)
            on:keydown=key
        ></div>
    }
    .into_any()
}

/// Makes the button in a pane's corner that gives it the whole page, or gives that back.
pub fn maximise_button(arrangement: Arrangement, pane: &'static str, title: &'static str) -> AnyView {
    let button = move || {
        let is_maximised = arrangement.maximised.get() == Some(pane);
        let toggle = move || arrangement.maximise((!is_maximised).then_some(pane));
        let path = if is_maximised { icon::RESTORE } else { icon::MAXIMISE };
        toggle_button(path, &format!("Maximise the {}", title.to_lowercase()), is_maximised, toggle)
    };
    view! { <div class="maximise">{button}</div> }.into_any()
}
