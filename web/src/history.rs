//! This module keeps what a reload needs: the page's entry in the browser's history, and the tab's place.
//!
//! The page only ever replaces its entry, so one Back leaves it. An entry holds a link in its fragment or, once that
//! has
//! been edited, a draft's id in its state: an address that is copied never claims to hold what it does not.

use ledger_tools::share::{self, Link, Project};
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::browser;
use crate::state::{App, fingerprint};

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

/// Notes where this tab is looking, in three lines: a hash of the files, the open rules file, and a link with no files.
pub fn remember_place(app: App) {
    let Project { files, play_file, moment } = app.project();
    let open = Project { files: Files::new(), play_file, moment };
    let note = format!("{}\n{}\n{}", share::recipe_hash(&files), app.rules_file.get_untracked(), share::encode(&open));
    if let Ok(Some(storage)) = window().session_storage() {
        let _ = storage.set_item(&place_key(), &note);
    }
}

/// Goes back to the noted place if the tab has been reloaded on the same files, and says whether it did.
pub fn restore_place(app: App) -> bool {
    let note = window().session_storage().ok().flatten().and_then(|storage| storage.get_item(&place_key()).ok()?);
    let note = note.filter(|_| is_return_visit()).unwrap_or_default();
    let [hash, rules_file, link] = note.split('\n').collect::<Vec<_>>()[..] else { return false };
    let Ok(Link::Project(Project { play_file, moment, .. })) = share::decode(link) else { return false };
    let is_same_project = hash.parse() == Ok(app.files.with_untracked(share::recipe_hash));
    if is_same_project {
        app.look_at(rules_file.to_owned(), play_file, moment);
    }
    is_same_project
}

/// The frames of one tab share its session storage, so each embedded link has a note of its own.
fn place_key() -> String {
    let fragment = window().location().hash().unwrap_or_default();
    format!("ledger.place.{}", if browser::is_embedded() { fingerprint(&fragment) } else { String::new() })
}

/// A link that is followed afresh opens at its own moment. A reload, or Back, returns to where the tab was.
fn is_return_visit() -> bool {
    let navigation = window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    let kind = browser::field(&navigation.unwrap_or_default(), "type").as_string();
    matches!(kind.as_deref(), Some("reload" | "back_forward"))
}
