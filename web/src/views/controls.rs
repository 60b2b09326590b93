//! Holds the small controls that the views share, and their icons on a 16 by 16 grid.

use ledger_tools::timeline::view::rounded;
use leptos::prelude::*;

use super::playhead::Playhead;
use super::selection::Selection;
use super::text::signed;
use crate::icon::Icon;
pub use crate::icon::{CHEVRON as DOWN, CROSS, PLUS};

pub const START: &str = "M4 3.5v9M12 3.5 6.5 8l5.5 4.5z";
pub const END: &str = "M12 3.5v9M4 3.5 9.5 8 4 12.5z";
pub const BACK: &str = "M10 3.5 5.5 8l4.5 4.5";
pub const FORWARD: &str = "M6 3.5 10.5 8 6 12.5";
pub const UP: &str = "m4.5 9.5 3.5-3.5 3.5 3.5";
pub const TICK_BACK: &str = "M7.5 5 4.5 8l3 3M11 8h.5";
pub const TICK_FORWARD: &str = "m8.5 5 3 3-3 3M4.5 8H5";
pub const PLAY: &str = "M5 3v10l8-5z";
pub const PAUSE: &str = "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z";
pub const EVENT: &str = "M9 2 3.5 9H8l-1 5 5.5-7H8z";
pub const MINUS: &str = "M3 8h10";
pub const FIT: &str = "M2.5 4v8m11-8v8M5 8h6M6.5 6.5 5 8l1.5 1.5m3-3L11 8 9.5 9.5";
pub const LANES: &str = "M2.5 4h7M6 8h7.5M4 12h5";
pub const PIN: &str = "M5.5 2.5h5M6.5 2.5v4L4.5 9.5h7l-2-3v-4M8 9.5V14";
pub const FOLLOW: &str = "M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5";
pub const COPY: &str = "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1";

pub fn icon(path: &'static str) -> AnyView {
    view! { <Icon path /> }.into_any()
}

/// Makes a button that shows only an icon. `class` is added to its usual ones.
pub fn icon_button(path: &'static str, label: &str, class: &str, act: impl Fn() + 'static) -> AnyView {
    button(&format!("button quiet square {class}"), label, icon(path), Box::new(act))
}

/// Makes a small button that shows only an icon, and is on or off.
pub fn toggle_button(path: &'static str, label: &str, is_on: bool, act: impl Fn() + 'static) -> AnyView {
    pressable("button quiet square small", label, Some(is_on), icon(path), Box::new(act))
}

/// Makes a button. It is not generic, so that every button shares one copy of the code.
pub fn button(class: &str, label: &str, content: AnyView, act: Box<dyn Fn()>) -> AnyView {
    pressable(class, label, None, content, act)
}

/// Makes a button that may say whether it is pressed.
pub fn pressable(class: &str, label: &str, is_pressed: Option<bool>, content: AnyView, act: Box<dyn Fn()>) -> AnyView {
    let pressed = is_pressed.map(|is_pressed| is_pressed.to_string());
    let label = (!label.is_empty()).then(|| label.to_owned());
    view! {
        <button
            type="button"
            class=class.to_owned()
            aria-label=label.clone()
            aria-pressed=pressed
            title=label
            on:click=move |_| act()
        >
            {content}
        </button>
    }
    .into_any()
}

pub fn text_button(text: &str, class: &str, act: impl Fn() + 'static) -> AnyView {
    button(&format!("button small {class}"), "", text.to_owned().into_any(), Box::new(act))
}

pub fn span(class: &str, text: impl Into<String>) -> AnyView {
    fn build(class: String, text: String) -> AnyView {
        view! { <span class=class>{text}</span> }.into_any()
    }
    build(class.to_owned(), text.into())
}

/// Shows a number to two decimals, with the exact one on hover if that differs.
pub fn figure(class: &str, exact: &str) -> AnyView {
    let brief = rounded(exact);
    let title = (brief != exact).then(|| exact.to_owned());
    view! { <span class=class.to_owned() title=title>{signed(&brief)}</span> }.into_any()
}

/// Makes a list to choose from. `choices` gives the texts and the index of the chosen one.
pub fn select(label: &'static str, choices: Signal<(Vec<String>, usize)>, choose: Box<dyn Fn(usize)>) -> AnyView {
    let options = move || {
        let (texts, chosen) = choices.get();
        let option = |(index, text)| view! { <option prop:selected=index == chosen>{text}</option> };
        texts.into_iter().enumerate().map(option).collect_view()
    };
    let change = move |event| choose(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize);
    view! { <select class="field small" aria-label=label title=label on:change=change>{options}</select> }.into_any()
}

/// Makes the list that shows and changes the selected unit. A unit that it has no room for is still selected elsewhere.
pub fn unit_select(label: &'static str) -> AnyView {
    let (playhead, selection) = (Playhead::get(), Selection::get());
    let labels = Memo::new(move |_| {
        let mut labels: Vec<_> = playhead.summary.read().units.iter().map(|unit| unit.label.clone()).collect();
        labels.extend(selection.units.get().unit.filter(|selected| !labels.contains(selected)));
        labels
    });
    let choices = Signal::derive(move || {
        let (mut texts, left_out) = (labels.get(), playhead.summary.read().units_left_out);
        let chosen = texts.iter().position(|label| selection.is_selected(label)).map_or(0, |index| index + 1);
        texts.insert(0, "All units".to_owned());
        texts.extend((left_out > 0).then(|| format!("{left_out} more: select those by their cards")));
        (texts, chosen)
    });
    let choose = move |index: usize| {
        selection.select(labels.with_untracked(|labels| labels.get(index.wrapping_sub(1)).cloned()))
    };
    select(label, choices, Box::new(choose))
}

/// Makes the button that shows short-lived units or folds them away, in a run that has any.
pub fn fold_button() -> AnyView {
    let (playhead, selection) = (Playhead::get(), Selection::get());
    let button = move || {
        let (count, is_shown) = (playhead.summary.read().short_lived, selection.units.read().shows_short_lived);
        let text = format!("{} {count} short-lived", if is_shown { "Hide" } else { "Show" });
        (count > 0)
            .then(|| text_button(&text, "quiet fold", move || selection.units.write().shows_short_lived = !is_shown))
    };
    button.into_any()
}
