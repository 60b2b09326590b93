//! Shows units where they stand, with numbers over their heads, and lets the user zoom, pan, select and follow.

use ledger_arena::text::pool_tone;
use ledger_arena::{Rect, Scene, SceneOptions, Target, Viewport};
use ledger_tools::timeline::view::{OverheadKind, Subject};
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::controls::{self, icon_button, span, toggle_button};
use super::dom::{capture_pointer, drawing_view, pointer_in, size_of};
use super::playhead::Playhead;
use super::readouts::fate;
use super::sandbox::StepWriter;
use super::selection::Selection;
use crate::browser;

/// A press that moves further than this is a drag, and not a click.
const CLICK_SLACK: i32 = 4;
const ZOOM_STEP: f64 = 1.5;
const PAN_STEP: i32 = 48;

/// A press of the pointer that has not been released.
#[derive(Clone, Copy)]
struct Press {
    last: (i32, i32),
    is_drag: bool,
}

#[component]
pub fn Arena() -> impl IntoView {
    let (playhead, selection, writer) = (Playhead::get(), Selection::get(), StepWriter::get());
    let [stage, left_corner, right_corner] = [(); 3].map(|()| NodeRef::<Div>::new());
    let [size, left_size, right_size] = [stage, left_corner, right_corner].map(size_of);
    let (viewport, follows) = (RwSignal::new(Viewport::default()), RwSignal::new(false));
    let fit = move || {
        viewport.set(Viewport::default());
        follows.set(false);
    };
    Effect::new(move || selection.play_changes.with(|_| fit()));
    // The camera stays where a followed unit was last seen.
    Effect::new(move || {
        let frame = playhead.frame();
        let followed = frame.units.iter().find(|unit| follows.get() && selection.is_selected(&unit.label));
        if let Some(unit) = followed {
            viewport.update(|viewport| viewport.centre = Some((unit.at[0].into(), unit.at[1].into())));
        }
    });
    let scene = Memo::new(move |_| {
        let (frame, size, left, right) = (playhead.frame(), size.get(), left_size.get(), right_size.get());
        let overshoot = if playhead.playing.get() { playhead.clock_ms.get() - frame.clock_ms as f64 } else { 0.0 };
        let options = SceneOptions {
            size,
            covered: [
                Rect { left: 0, top: 0, right: left.0, bottom: left.1 },
                Rect { left: size.0 - right.0, top: 0, right: size.0, bottom: right.1 },
            ],
            viewport: viewport.get(),
            overshoot_ms: overshoot as u32,
            still: browser::reduced_motion(),
            highlighted: writer.actor_in_play().or(frame.selected.as_ref().map(|selected| selected.unit)),
        };
        Scene::new(&frame, &playhead.summary.read(), &options)
    });

    // Where no one ever leaves one spot, the units are drawn in rows and there is no floor to move over.
    let has_floor = Memo::new(move |_| playhead.summary.with(|summary| summary.bounds[0] != summary.bounds[1]));
    let camera = move || untrack(|| has_floor.get().then(|| scene.read().camera));
    let zoom = move |factor: f64, around: Option<(i32, i32)>| {
        let around = around.filter(|_| !follows.get_untracked());
        camera().into_iter().for_each(|camera| viewport.set(camera.zoomed(factor, around)));
    };
    let pan = move |by| {
        follows.set(false);
        camera().into_iter().for_each(|camera| viewport.set(camera.panned(by)));
    };
    let follow = move || {
        follows.set(!follows.get_untracked() && has_floor.get_untracked());
        if follows.get_untracked() && viewport.get_untracked().zoom < 2.0 {
            viewport.update(|viewport| viewport.zoom = 2.0);
        }
    };
    let click = move |pointer| {
        let target = scene.read_untracked().target_at(pointer);
        match (target, untrack(|| writer.is_aiming())) {
            (Target::Number(entry), _) => {
                playhead.playing.set(false);
                selection.explain(Subject::Entry(entry));
            }
            (Target::Unit(unit), true) => writer.aim_at_unit(unit),
            (Target::Ground(point), true) => writer.aim_at_ground(point),
            (Target::Unit(unit), false) => selection.select(untrack(|| playhead.label_of(unit))),
            (Target::Ground(_), false) if selection.units.read_untracked().unit.is_some() => selection.select(None),
            (Target::Ground(_), false) => {}
        }
    };

    let pressed = StoredValue::new(None);
    let press = move |event: PointerEvent| {
        if event.button() == 0 {
            capture_pointer(&event, "svg");
            pressed.set_value(Some(Press { last: pointer_in(stage, &event), is_drag: false }));
        }
    };
    let drag = move |event: PointerEvent| {
        let (Some(Press { last, is_drag }), now) = (pressed.get_value(), pointer_in(stage, &event)) else { return };
        let by = (now.0 - last.0, now.1 - last.1);
        if is_drag || by.0.abs().max(by.1.abs()) > CLICK_SLACK {
            pressed.set_value(Some(Press { last: now, is_drag: true }));
            pan(by);
        }
    };
    let release = move |_| {
        let press = pressed.write_value().take();
        press.into_iter().filter(|press| !press.is_drag).for_each(|press| click(press.last));
    };
    let wheel = move |event: WheelEvent| {
        // In a blog post, the plain wheel belongs to the post.
        if has_floor.get_untracked() && (event.ctrl_key() || event.meta_key() || !browser::is_embedded()) {
            event.prevent_default();
            let turn = event.delta_y().clamp(-100.0, 100.0) / 800.0;
            zoom((1.0 - turn) / (1.0 + turn), Some(pointer_in(stage, &event)));
        }
    };
    let key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "+" | "=" => zoom(ZOOM_STEP, None),
            "-" => zoom(1.0 / ZOOM_STEP, None),
            "0" => fit(),
            "f" | "F" => follow(),
            "ArrowLeft" => pan((PAN_STEP, 0)),
            "ArrowRight" => pan((-PAN_STEP, 0)),
            "ArrowUp" => pan((0, PAN_STEP)),
            "ArrowDown" => pan((0, -PAN_STEP)),
            "Escape" if untrack(|| writer.is_aiming()) => writer.stop_aiming(),
            "Escape" => selection.select(None),
            _ => return,
        }
        event.prevent_default();
    };

    let legend = move || {
        let summary = playhead.summary.read();
        let key = |kind: &OverheadKind| match *kind {
            OverheadKind::Damage => Some(("damage", "", "damage".to_owned())),
            OverheadKind::Healing => Some(("healing", "+", "healing".to_owned())),
            OverheadKind::Pool(pool) => {
                Some((pool_tone(&summary, pool), "", summary.pools.get(pool as usize)?.clone()))
            }
            _ => None,
        };
        let item = |(tone, sample, name): (&str, &str, String)| view! { <li>{span(tone, sample)}{name}</li> };
        summary.overhead_kinds.iter().filter_map(key).map(item).collect_view()
    };
    let selected = Memo::new(move |_| selection.units.read().unit.clone().zip(playhead.frame().selected.clone()));
    let selection_bar = move || {
        let (label, selected) = selected.get()?;
        let follow =
            has_floor.get().then(|| toggle_button(controls::FOLLOW, "Follow this unit (F)", follows.get(), follow));
        let close = icon_button(controls::CROSS, "Select no unit (Escape)", "small", move || selection.select(None));
        Some(view! { <div class="selection-bar">{fate(&label, &selected)}{follow}{close}</div> })
    };
    view! {
        <div
            class="arena"
            class:aiming=move || writer.is_aiming()
            class:has-floor=has_floor
            role="group"
            aria-label="Arena view"
            aria-description="Plus and minus zoom, arrows pan, 0 shows everything, and F follows the selected unit."
            tabindex="0"
            node_ref=stage
            on:keydown=key
            on:wheel=wheel
        >
            <svg
                role="img"
                aria-label=move || scene.read().description.clone()
                on:pointerdown=press
                on:pointermove=drag
                on:pointerup=release
                on:pointercancel=move |_| pressed.set_value(None)
            >
                {move || drawing_view(scene.read().drawing.clone())}
            </svg>
            <div class="arena-top">
                <div role="status" node_ref=left_corner>{selection_bar}</div>
                <div class="legend" node_ref=right_corner>
                    <ul aria-label="Legend">{legend}</ul>
                    <span class="camera" hidden=move || !has_floor.get()>
                        {icon_button(controls::MINUS, "Zoom the arena out (-)", "small", move || zoom(1.0 / ZOOM_STEP, None))}
                        {icon_button(controls::PLUS, "Zoom the arena in (+)", "small", move || zoom(ZOOM_STEP, None))}
                        {icon_button(controls::FIT, "Show the whole arena (0)", "small", fit)}
                    </span>
                </div>
            </div>
        </div>
    }
}
