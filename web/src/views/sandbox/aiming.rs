//! Offers a step's targets as buttons, for those who would rather not click in the arena.

use ledger_tools::timeline::view::{Aim, DescribedKind, Frame};
use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::writer::{Aiming, StepWriter};
use crate::views::controls::{span, text_button};
use crate::views::playhead::Playhead;
use crate::views::text::plural;
use crate::views::tooltip::{says_attribute, with_tooltip};

/// Lists the units that a step can name.
pub fn candidates(frame: &Frame) -> Vec<(u32, String)> {
    frame.units.iter().filter(|unit| !unit.token).filter_map(|unit| Some((unit.unit, unit.name.clone()?))).collect()
}

pub fn choose(writer: StepWriter, playhead: Playhead, index: usize) {
    if let Some((unit, _)) = candidates(&untrack(|| playhead.frame())).get(index) {
        writer.aim_at_unit(*unit);
    }
}

pub fn panel(aiming: Aiming, writer: StepWriter, playhead: Playhead) -> AnyView {
    let (wanted, enough) = match aiming.aim {
        Aim::Units { min, max } if min < max => {
            (format!("up to {}", plural(max, "target")), aiming.targets.len() as u32 >= min)
        }
        Aim::Units { max: 1, .. } => ("a target".to_owned(), false),
        Aim::Units { max, .. } => (plural(max, "target"), false),
        _ => ("a point or a unit".to_owned(), false),
    };
    let target = |(number, (unit, name)): (u32, (u32, String))| {
        let pressed = aiming.targets.contains(&name).to_string();
        let says = aiming.described_for.as_ref().map(|actor| {
            says_attribute(DescribedKind::Ability, &aiming.title, actor, playhead.label_of(unit).as_deref())
        });
        let button = view! {
            <button type="button" class="button small" aria-pressed=pressed on:click=move |_| writer.aim_at_unit(unit)>
                {span("key", if number < 10 { number.to_string() } else { String::new() })}
                {span("code", name)}
            </button>
        };
        with_tooltip(button.into_any(), says)
    };
    view! {
        <div class="aim">
            <p role="status">{span("aim-title", &aiming.title)}{format!(": pick {wanted}, here or in the arena.")}</p>
            <div>{(1..).zip(candidates(&playhead.frame())).map(target).collect_view()}</div>
            <div>
                {(aiming.aim == Aim::Point).then(|| point_form(writer))}
                {enough.then(|| text_button("Go", "primary", move || writer.finish_aiming()))}
                {text_button("Cancel", "quiet", move || writer.stop_aiming())}
            </div>
        </div>
    }
    .into_any()
}

fn point_form(writer: StepWriter) -> AnyView {
    let fields = [NodeRef::<Input>::new(), NodeRef::<Input>::new()];
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let [x, y] = fields.map(|field| field.get_untracked().map_or(0.0, |field| field.value_as_number() * 1000.0));
        writer.aim_at_ground([x.round() as i32, y.round() as i32, 0]);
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
