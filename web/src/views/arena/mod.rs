//! Units where they stand, with numbers over their heads. The picture is a function of the frame and the pane's size.

mod camera;
mod figures;
mod overheads;
mod scene;

use ledger_tools::timeline::view::{OverheadKind, Subject};
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;

use self::scene::{Scene, Setting, Target};
use super::drawing::{pointer_in, size_of};
use super::glyph::span;
use super::inquiry::Inquiry;
use super::playhead::Playhead;
use super::sandbox::Take;
use super::text::pool_tone;
use crate::browser;

#[component]
pub fn Arena() -> impl IntoView {
    let (playhead, inquiry, take) = (Playhead::get(), Inquiry::get(), Take::get());
    let (stage, corner) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let (size, legend_size) = (size_of(stage), size_of(corner));
    let scene = Memo::new(move |_| {
        let frame = playhead.frame();
        let overshoot = if playhead.playing.get() { playhead.clock_ms.get() - frame.clock_ms as f64 } else { 0.0 };
        let setting = Setting {
            size: size.get(),
            legend: legend_size.get(),
            overshoot_ms: overshoot as u32,
            still: browser::reduced_motion(),
            actor: take.actor_in_play(),
        };
        Scene::new(&frame, &playhead.summary.read(), setting)
    });
    let click = move |event: MouseEvent| {
        let target = scene.read_untracked().target_at(pointer_in(stage, &event));
        match target {
            Target::Number(entry) => {
                playhead.playing.set(false);
                inquiry.open(Subject::Entry(entry));
            }
            Target::Unit(unit) => take.point_at_unit(unit),
            Target::Ground(point) => take.point_at_ground(point),
        }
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
    view! {
        <div class="arena" class:aiming=move || take.is_aiming() node_ref=stage>
            <svg role="img" aria-label=move || scene.read().description.clone() on:click=click>
                {move || scene.read().drawing.clone().into_view()}
            </svg>
            <div class="legend" node_ref=corner><ul aria-label="Legend">{legend}</ul></div>
        </div>
    }
}
