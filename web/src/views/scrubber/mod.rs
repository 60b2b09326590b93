//! The strip along the bottom: transport buttons, the slider, and the lanes on the same axis.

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
use super::drawing::{pointer_in, size_of};
use super::latest::latest;
use super::playhead::Playhead;
use super::text::{plural, time};

/// Below this width the lanes start closed.
const NARROW: f64 = 860.0;

#[component]
pub fn Scrubber() -> impl IntoView {
    let playhead = Playhead::get();
    let zoom = Zoom::new(playhead);
    let roomy = |size: Result<wasm_bindgen::JsValue, _>, least| size.ok().and_then(|size| size.as_f64()) > Some(least);
    let lanes_open = RwSignal::new(roomy(window().inner_width(), NARROW) && roomy(window().inner_height(), 600.0));
    let (axis, scroller) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let (axis_size, scroller_size) = (size_of(axis), size_of(scroller));
    let scrolled = RwSignal::new(0);
    let chart = Memo::new(move |_| Chart::new(axis_size.get().0, lanes_open.get()));

    let answer = latest(Signal::derive(move || {
        let (from, to) = zoom.window.get();
        let first_lane = (scrolled.get() / LANE_HEIGHT) as u32;
        let lane_count = (scroller_size.get().1 / LANE_HEIGHT + 3) as u32;
        Some(Query::Lanes(LanesWindow { from, to, columns: chart.get().columns as u16, first_lane, lane_count }))
    }));
    let lanes = Memo::new(move |_| match answer.get() {
        Some(Answer::Lanes(lanes)) => lanes,
        _ => Default::default(),
    });

    let axis_at =
        move |event: &web_sys::MouseEvent| zoom.axis_at(chart.get_untracked().fraction_at(pointer_in(axis, event).0));
    let dragging = StoredValue::new(false);
    let press = move |event: PointerEvent| {
        if event.button() == 0 && pointer_in(axis, &event).0 >= chart.get_untracked().gutter {
            dragging.set_value(true);
            _ = event_target::<web_sys::Element>(&event).closest("svg").map(|picture| {
                picture.map(|picture| picture.set_pointer_capture(event.pointer_id()));
            });
            playhead.seek(Seek::Axis(axis_at(&event)));
        }
    };
    let drag = move |event: PointerEvent| {
        if dragging.get_value() && event.buttons() == 1 {
            playhead.seek(Seek::Axis(axis_at(&event)));
        }
    };
    let wheel = move |event: WheelEvent| {
        let sideways = if event.shift_key() { event.delta_x() + event.delta_y() } else { event.delta_x() };
        if event.ctrl_key() || event.meta_key() {
            zoom.scale(1.0 + event.delta_y().clamp(-30.0, 30.0) / 100.0, axis_at(&event));
        } else if event.shift_key() || sideways.abs() > event.delta_y().abs() {
            zoom.pan(sideways / f64::from(chart.get_untracked().columns));
        } else {
            return;
        }
        event.prevent_default();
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
        <div class="scrubber">
            {transport(playhead, zoom, lanes_open)}
            <div
                class="axis"
                node_ref=axis
                on:pointermove=drag
                on:pointerup=move |_| dragging.set_value(false)
                on:pointercancel=move |_| dragging.set_value(false)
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
                    on:keydown=move |event| key(playhead, zoom, &event)
                >
                    <svg aria-hidden="true" on:pointerdown=press>
                        {move || chart.get().steps(&lanes.read(), playhead.summary.read().rate).into_view()}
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
                        on:pointerdown=press
                    >
                        {move || chart.get().lanes(&lanes.read(), &playhead.summary.read()).into_view()}
                    </svg>
                </div>
                <div class="needle" style=needle></div>
            </div>
        </div>
    }
}

fn key(playhead: Playhead, zoom: Zoom, event: &KeyboardEvent) {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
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
