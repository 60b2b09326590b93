//! This module writes the page's entry in the browser's history.
//!
//! The page only ever replaces its entry, so one Back leaves it. An entry holds a link in its fragment or, once that has
//! been edited, a draft's id in its state: an address that is copied never claims to hold what it does not.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

use crate::browser;

/// Makes a reload open this draft.
pub fn point_at_draft(id: &str) {
    replace_entry(&id.into(), None);
}

pub fn replace_entry(state: &JsValue, fragment: Option<&str>) {
    let query = window().location().search().unwrap_or_default();
    let fragment = fragment.map(|fragment| format!("#{fragment}")).unwrap_or_default();
    let address = format!("{}{query}{fragment}", browser::page_address());
    if let Ok(history) = window().history() {
        let _ = history.replace_state_with_url(state, "", Some(&address));
    }
}
