//! The views' icons, on a 16 by 16 grid, and the button that holds one.

use leptos::prelude::*;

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
pub const COPY: &str = "M6 6h7.5v7.5H6zM3.5 10h-1V2.5H10v1";

pub fn glyph(path: &'static str) -> AnyView {
    view! { <Icon path /> }.into_any()
}

/// A button that shows only an icon. `class` is added to its usual ones.
pub fn icon_button(path: &'static str, label: &str, class: &str, act: impl Fn() + 'static) -> AnyView {
    button(&format!("button quiet square {class}"), label, glyph(path), Box::new(act))
}

/// Not generic, so that every such button shares one copy of the code.
pub fn button(class: &str, label: &str, content: AnyView, act: Box<dyn Fn()>) -> AnyView {
    let label = (!label.is_empty()).then(|| label.to_owned());
    view! {
        <button type="button" class=class.to_owned() aria-label=label.clone() title=label on:click=move |_| act()>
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

/// A list to choose from. `choices` gives the texts and the index of the chosen one.
pub fn select(label: &'static str, choices: Signal<(Vec<String>, usize)>, choose: Box<dyn Fn(usize)>) -> AnyView {
    let options = move || {
        let (texts, chosen) = choices.get();
        let option = |(index, text)| view! { <option prop:selected=index == chosen>{text}</option> };
        texts.into_iter().enumerate().map(option).collect_view()
    };
    let change = move |event| choose(event_target::<web_sys::HtmlSelectElement>(&event).selected_index() as usize);
    view! { <select class="field small" aria-label=label title=label on:change=change>{options}</select> }.into_any()
}
