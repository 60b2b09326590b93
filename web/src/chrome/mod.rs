//! The chrome is what surrounds the panes: the header, the banners and the dialogs.

mod banners;
mod dialog;
mod files;
mod gallery;
mod header;
mod help;
mod share;
mod status;

pub use banners::Banners;
pub use dialog::Dialogs;
pub use gallery::Gallery;
pub use header::Header;
pub use status::{Status, failure_count};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

/// Handles the arrow keys, Home and End, for a `tablist` whose children are its tabs.
pub fn step_through_tabs(event: KeyboardEvent) {
    let Some(tab) = event.target().and_then(|target| target.dyn_into::<Element>().ok()) else { return };
    let Some(list) = tab.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(|| list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or_else(|| list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        let _ = next.focus();
        next.click();
    }
}
