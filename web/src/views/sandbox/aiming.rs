//! Choosing a step's targets, for those who would rather not click in the arena.

use ledger_tools::timeline::view::{Aim, Frame};
use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::take::{Aiming, Take};
use crate::views::glyph::{span, text_button};
use crate::views::playhead::Playhead;
use crate::views::text::plural;

/// The units that a step can name.
pub fn candidates(frame: &Frame) -> Vec<(u32, String)> {
    frame.units.iter().filter(|unit| !unit.token).filter_map(|unit| Some((unit.unit, unit.name.clone()?))).collect()
}

pub fn choose(take: Take, playhead: Playhead, index: usize) {
    if let Some((unit, _)) = candidates(&untrack(|| playhead.frame())).get(index) {
        take.point_at_unit(*unit);
    }
}

pub fn panel(aiming: Aiming, take: Take, playhead: Playhead) -> AnyView {
    let (wanted, enough) = match aiming.aim {
        Aim::Units { least, most } if least < most => {
            (format!("up to {}", plural(most, "target")), aiming.targets.len() as u32 >= least)
        }
        Aim::Units { most: 1, .. } => ("a target".to_owned(), false),
        Aim::Units { most, .. } => (plural(most, "target"), false),
        _ => ("a point or a unit".to_owned(), false),
    };
    let target = |(number, (unit, name)): (u32, (u32, String))| {
        let pressed = aiming.targets.contains(&name).to_string();
        view! {
            <button type="button" class="button small" aria-pressed=pressed on:click=move |_| take.point_at_unit(unit)>
                {span("key", if number < 10 { number.to_string() } else { String::new() })}
                {span("code", name)}
            </button>
        }
    };
    view! {
        <div class="aim">
            <p role="status">{span("aim-title", &aiming.title)}{format!(": pick {wanted}, here or in the arena.")}</p>
            <div>{(1..).zip(candidates(&playhead.frame())).map(target).collect_view()}</div>
            <div>
                {(aiming.aim == Aim::Point).then(|| point_form(take))}
                {enough.then(|| text_button("Go", "primary", move || take.finish_aiming()))}
                {text_button("Cancel", "quiet", move || take.aiming.set(None))}
            </div>
        </div>
    }
    .into_any()
}

fn point_form(take: Take) -> AnyView {
    let fields = [NodeRef::<Input>::new(), NodeRef::<Input>::new()];
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let [x, y] = fields.map(|field| field.get_untracked().map_or(0.0, |field| field.value_as_number() * 1000.0));
        take.point_at_ground([x.round() as i32, y.round() as i32, 0]);
    };
    let field = |name: &'static str, field: NodeRef<Input>| {
        view! { <label>{name}<input class="field small" type="number" step="any" placeholder="0" node_ref=field /></label> }
    };
    view! {
        <form on:submit=submit>
            {field("x", fields[0])}{field("y", fields[1])}<button class="button small primary">"Go"</button>
        </form>
    }
    .into_any()
}
