//! Shows the strip along the bottom: transport buttons, the slider, and the lanes on the same axis.

mod chart;
mod transport;
mod zoom;

use ledger_tools::timeline::view::{Answer, Frame, LanesWindow, Position, Query, Seek, StepKind};
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;

use self::chart::{Chart, LANE_HEIGHT};
use self::transport::transport;
use self::zoom::Zoom;
use super::baseline::Baseline;
use super::dom::{capture_pointer, drawing_view, pointer_in, size_of};
use super::latest::latest_with;
use super::playhead::Playhead;
use super::selection::Selection;
use super::text::{plural, time};
use crate::state::{App, Tab};

/// Below this width the lanes start closed.
const NARROW: f64 = 860.0;
/// This many lanes are kept beyond each edge, so that scrolling meets no gap.
const SPARE_LANES: i32 = 3;
/// A range must be dragged this many pixels, or it is a click.
const MIN_RANGE_WIDTH: i32 = 4;

/// What a press on the axis does as the pointer moves.
#[derive(Clone, Copy)]
enum Drag {
    Scrub,
    /// It marks a range for the meters, from this pixel and this point of the axis.
    Range(i32, u64),
}

#[component]
pub fn Scrubber() -> impl IntoView {
    let (app, playhead, selection) = (App::get(), Playhead::get(), Selection::get());
    let zoom = Zoom::new(playhead);
    let roomy = |size: Result<wasm_bindgen::JsValue, _>, least| size.ok().and_then(|size| size.as_f64()) > Some(least);
    let lanes_open = RwSignal::new(roomy(window().inner_width(), NARROW) && roomy(window().inner_height(), 600.0));
    let (axis, scroller) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let (axis_size, scroller_size) = (size_of(axis), size_of(scroller));
    let scrolled = RwSignal::new(0);
    let chart = Memo::new(move |_| Chart::new(axis_size.get().0, lanes_open.get(), &playhead.summary.read()));

    let query = Signal::derive(move || {
        let ((from, to), columns, selection) = (zoom.window.get(), chart.get().columns as u16, selection.units.get());
        let first_lane = (scrolled.get() / LANE_HEIGHT - SPARE_LANES).max(0) as u32;
        let lane_count = (scroller_size.get().1 / LANE_HEIGHT + 2 * SPARE_LANES + 1) as u32;
        Some(Query::Lanes(LanesWindow { from, to, columns, first_lane, lane_count, selection }))
    });
    let answer = latest_with(query, Baseline::get().changes.into());
    let lanes = Memo::new(move |_| match answer.get() {
        Some(Answer::Lanes(lanes)) => lanes,
        _ => Default::default(),
    });
    let has_ghosts = Memo::new(move |_| lanes.read().ghosts_end.is_some());
    let selected_lanes = Memo::new(move |_| lanes.read().selected.filter(|_| scroller_size.get().1 > 0));
    Effect::new(move || {
        let (Some((first, end)), Some(scroller)) = (selected_lanes.get(), scroller.get_untracked()) else { return };
        let lowest = end as i32 * LANE_HEIGHT - scroller.client_height();
        scroller.set_scroll_top(scroller.scroll_top().max(lowest).min(first as i32 * LANE_HEIGHT));
    });

    let axis_at =
        move |event: &web_sys::MouseEvent| zoom.axis_at(chart.get_untracked().fraction_at(pointer_in(axis, event).0));
    let dragging = StoredValue::new(None);
    let press = move |event: PointerEvent, on_lanes: bool| {
        if event.button() == 0 && pointer_in(axis, &event).0 >= chart.get_untracked().gutter {
            let is_range = event.shift_key() || (on_lanes && app.tab.get_untracked() == Tab::Meters);
            dragging.set_value(Some(if is_range {
                Drag::Range(event.client_x(), axis_at(&event))
            } else {
                Drag::Scrub
            }));
            capture_pointer(&event, "svg");
            playhead.seek(Seek::Axis(axis_at(&event)));
        }
    };
    let drag = move |event: PointerEvent| match dragging.get_value().filter(|_| event.buttons() == 1) {
        Some(Drag::Scrub) => playhead.seek(Seek::Axis(axis_at(&event))),
        Some(Drag::Range(x, start)) if (event.client_x() - x).abs() >= MIN_RANGE_WIDTH => {
            selection.range.set(Some((start.min(axis_at(&event)), start.max(axis_at(&event)))));
            if app.tab.get_untracked() != Tab::Meters {
                app.tab.set(Tab::Meters);
            }
        }
        Some(Drag::Range(..)) | None => {}
    };
    let select_unit = move |event: web_sys::MouseEvent| {
        let (x, y) = pointer_in(scroller, &event);
        let label = lanes.with_untracked(|lanes| {
            let index = (y + scrolled.get_untracked()) / LANE_HEIGHT - lanes.window.first_lane as i32;
            lanes.lanes.get(index as usize).map(|lane| lane.unit_label.clone())
        });
        label.iter().filter(|_| x < chart.get_untracked().gutter).for_each(|label| selection.toggle(label));
    };
    let wheel = move |event: WheelEvent| {
        let sideways = if event.shift_key() { event.delta_x() + event.delta_y() } else { event.delta_x() };
        if event.ctrl_key() || event.meta_key() {
            zoom.scale(1.0 + event.delta_y().clamp(-30.0, 30.0) / 100.0, axis_at(&event));
        } else if event.shift_key() || sideways.abs() > event.delta_y().abs() {
            zoom.pan(sideways / f64::from(chart.get_untracked().columns));
        } else if let Some(lanes) =
            scroller.get_untracked().filter(|lanes| lanes.scroll_height() > lanes.client_height())
        {
            // A notch is taller than the usual four lanes, and would skip one.
            let reach = f64::from((lanes.client_height() / LANE_HEIGHT - 1).max(1) * LANE_HEIGHT);
            lanes.set_scroll_top(lanes.scroll_top() + event.delta_y().clamp(-reach, reach).round() as i32);
        } else {
            return;
        }
        event.prevent_default();
    };
    let range = move || {
        let ends =
            selection.range.get().map(|(from, to)| [from, to].map(|end| chart.get().x_at(zoom.fraction_of(end))));
        ends.map_or("display:none".to_owned(), |[from, to]| format!("left:{from}px;width:{}px", to - from))
    };
    let needle = move || {
        let fraction = zoom.fraction_of(playhead.frame().axis);
        let shown = if (0.0..=1.0).contains(&fraction) { "block" } else { "none" };
        format!("display:{shown};left:{}px", chart.get().x_at(fraction))
    };
    // A screen reader would otherwise read out every frame of playback.
    let announced = Memo::new(move |last: Option<&(u32, String)>| match last {
        Some(last) if playhead.playing.get() => last.clone(),
        _ => {
            playhead.playing.track();
            let (frame, summary) = (playhead.frame(), playhead.summary.get());
            (frame.position.step, announcement(&frame, summary.steps, summary.rate))
        }
    });

    view! {
        <div class="scrubber" tabindex="-1" on:keydown=move |event| key(playhead, zoom, &event)>
            {transport(playhead, zoom, lanes_open, has_ghosts)}
            <div
                class="axis"
                node_ref=axis
                on:pointermove=drag
                on:pointerup=move |_| dragging.set_value(None)
                on:pointercancel=move |_| dragging.set_value(None)
                on:wheel=wheel
            >
                <div
                    class="track"
                    role="slider"
                    tabindex="0"
                    aria-label="Step"
                    aria-description="Arrows move by step, and by tick with Shift. Space plays."
                    aria-valuemin="0"
                    aria-valuemax=move || playhead.summary.read().steps
                    aria-valuenow=move || announced.read().0
                    aria-valuetext=move || announced.get().1
                >
                    <svg aria-hidden="true" on:pointerdown=move |event| press(event, false)>
                        {move || drawing_view(chart.get().steps(&lanes.read(), playhead.summary.read().rate))}
                    </svg>
                </div>
                <div
                    class="lanes"
                    role="group"
                    tabindex="0"
                    aria-label="Lanes"
                    hidden=move || !lanes_open.get()
                    node_ref=scroller
                    on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top())
                >
                    <svg
                        role="img"
                        aria-label=move || chart::description(&lanes.read())
                        height=move || lanes.read().total.max(1) as i32 * LANE_HEIGHT
                        on:pointerdown=move |event| press(event, true)
                        on:click=select_unit
                    >
                        {move || drawing_view(chart.get().lanes(&lanes.read(), &playhead.summary.read()))}
                    </svg>
                </div>
                <div class="time-range" style=range></div>
                <div class="needle" style=needle></div>
            </div>
        </div>
    }
}

/// Acts on a key pressed anywhere in the strip, unless the control that has the focus has its own use for it.
fn key(playhead: Playhead, zoom: Zoom, event: &KeyboardEvent) {
    let users = match event.key().as_str() {
        "ArrowLeft" | "ArrowRight" => ":not(*)",
        "ArrowUp" | "ArrowDown" | "PageUp" | "PageDown" => "select, .lanes",
        " " => "select, button",
        _ => "select",
    };
    let is_taken = event_target::<web_sys::Element>(event).matches(users).unwrap_or(false);
    if is_taken || event.ctrl_key() || event.meta_key() || event.alt_key() {
        return;
    }
    let by = if event.shift_key() { Seek::Ticks } else { Seek::Steps };
    match event.key().as_str() {
        "ArrowLeft" | "ArrowDown" => playhead.seek(by(-1)),
        "ArrowRight" | "ArrowUp" => playhead.seek(by(1)),
        "PageDown" => playhead.seek(by(-10)),
        "PageUp" => playhead.seek(by(10)),
        "Home" => playhead.seek(Seek::To(Position::START)),
        "End" => playhead.seek(Seek::To(Position::END)),
        "e" | "E" => playhead.seek(if event.shift_key() { Seek::PreviousEvent } else { Seek::NextEvent }),
        "f" | "F" => playhead.seek(Seek::NextFailure),
        " " => playhead.toggle_playback(),
        "+" | "=" => zoom.step(0.5),
        "-" => zoom.step(2.0),
        "0" => zoom.fit(),
        "i" | "I" => playhead.bound_range(true),
        "o" | "O" => playhead.bound_range(false),
        _ => return,
    }
    event.prevent_default();
}

fn announcement(frame: &Frame, steps: u32, rate: u32) -> String {
    let Some(step) = &frame.step else { return format!("Before the first of {}", plural(steps, "step")) };
    let mut text = format!("Step {} of {steps}: {}", frame.position.step, step.text);
    if let Some(ticks) = frame.position.ticks {
        text += &format!(", {} in, tick {}", time(ticks, rate), frame.tick);
    }
    text += match step.kind {
        StepKind::Passed => ", passed",
        StepKind::Failed => ", failed",
        _ => "",
    };
    step.remark.iter().fold(text, |text, remark| text + ", " + remark)
}
