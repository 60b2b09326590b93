//! Drafts: each is one entry in local storage, written only by the tab that is editing it.

use std::collections::BTreeMap;

use js_sys::{Date, JSON, Math};
use ledger_tools::share::Project;
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;

use crate::browser::storage;
use crate::history;
use crate::state::App;

const KEY_PREFIX: &str = "ledger.draft.";
const VERSION: u32 = 1;

const STORAGE_OFF: &str = "This browser’s storage is off, so your edits will not survive a reload. Download the files or share a link to keep them.";
const STORAGE_FULL: &str =
    "This browser’s storage is full, so your edits are not being saved. Delete old drafts, or download the files.";

/// The stored form, as JSON. A change to it needs a new version, and a reader for this one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub version: u32,
    /// Milliseconds since 1970.
    pub saved: f64,
    pub files: Files,
    pub play_file: String,
    pub play: u32,
    pub step: u32,
}

impl Draft {
    /// `None` for what is damaged or from a newer release, which is then left as it is.
    pub fn read(json: &str) -> Option<Self> {
        serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok().filter(|draft: &Self| draft.version == VERSION)
    }

    fn write(project: Project) -> Option<String> {
        let Project { files, play_file, play, step } = project;
        let draft = Self { version: VERSION, saved: Date::now(), files, play_file, play, step };
        JSON::stringify(&draft.serialize(&Serializer::json_compatible()).ok()?).ok().map(String::from)
    }

    pub fn into_project(self) -> Project {
        Project { files: self.files, play_file: self.play_file, play: self.play, step: self.step }
    }
}

/// What this tab knows of the draft in its editors.
#[derive(Default)]
struct DraftTracker {
    /// `None` until something is edited.
    id: Option<String>,
    /// What this tab last read or wrote under that id. Anything else there is another tab's.
    stored: Option<String>,
    /// The files as they were opened or last kept.
    kept: Files,
    /// Drafts that storage refused, so that they last at least as long as the tab.
    unsaved: BTreeMap<String, String>,
}

fn key(id: &str) -> String {
    format!("{KEY_PREFIX}{id}")
}

fn stored(id: &str) -> Option<String> {
    storage()?.get_item(&key(id)).ok()?
}

pub fn provide() {
    provide_context(StoredValue::new(DraftTracker::default()));
}

impl App {
    fn tracker(self) -> StoredValue<DraftTracker> {
        self.in_context(expect_context)
    }

    /// Begins afresh on files that need no keeping until they are edited, or on the draft that holds them.
    pub fn start_draft(self, id: Option<&str>, files: &Files) {
        self.tracker().update_value(|tracker| {
            tracker.id = id.map(str::to_owned);
            tracker.stored = id.and_then(stored);
            tracker.kept = files.clone();
        });
    }

    /// Stores the files if they have changed, or if another tab has written over them.
    pub fn keep_draft(self) {
        let mut tracker = self.tracker().write_value();
        let taken = tracker.id.as_deref().and_then(stored).is_some_and(|json| tracker.stored.as_ref() != Some(&json));
        let refused = tracker.id.as_ref().is_some_and(|id| tracker.unsaved.contains_key(id));
        if !taken && !refused && self.files.with_untracked(|files| *files == tracker.kept) {
            return;
        }
        let project = self.project();
        tracker.kept = project.files.clone();
        let id = tracker.id.clone().filter(|_| !taken).unwrap_or_else(|| {
            let id = format!("{:x}-{:x}", Date::now() as u64, (Math::random() * f64::from(u32::MAX)) as u32);
            history::point_at_draft(&id);
            tracker.id = Some(id.clone());
            tracker.stored = None;
            id
        });
        let Some(json) = Draft::write(project) else { return };
        let trouble = match storage().map(|storage| storage.set_item(&key(&id), &json)) {
            Some(Ok(())) => None,
            Some(Err(_)) => Some(STORAGE_FULL),
            None => Some(STORAGE_OFF),
        };
        if trouble.is_some() {
            tracker.unsaved.insert(id, json);
        } else {
            tracker.unsaved.remove(&id);
            tracker.stored = Some(json);
        }
        self.storage_trouble.set(trouble);
    }

    pub fn draft(self, id: &str) -> Option<Draft> {
        Draft::read(&self.tracker().with_value(|tracker| tracker.unsaved.get(id).cloned()).or_else(|| stored(id))?)
    }

    /// Every draft with its id, newest first.
    pub fn drafts(self) -> Vec<(String, Draft)> {
        let mut ids: Vec<_> = self.tracker().with_value(|tracker| tracker.unsaved.keys().cloned().collect());
        if let Some(storage) = storage() {
            let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
            ids.extend(keys.filter_map(|key| key.strip_prefix(KEY_PREFIX).map(str::to_owned)));
        }
        let by_age = ids.into_iter().filter_map(|id| self.draft(&id).map(|draft| ((draft.saved as u64, id), draft)));
        let mut sorted = BTreeMap::new();
        sorted.extend(by_age);
        sorted.into_iter().rev().map(|((_, id), draft)| (id, draft)).collect()
    }

    pub fn draft_id(self) -> Option<String> {
        self.tracker().with_value(|tracker| tracker.id.clone())
    }

    pub fn has_unsaved_drafts(self) -> bool {
        self.tracker().with_value(|tracker| !tracker.unsaved.is_empty())
    }

    pub fn delete_draft(self, id: &str) {
        if let Some(storage) = storage() {
            let _ = storage.remove_item(&key(id));
        }
        self.tracker().update_value(|tracker| {
            tracker.unsaved.remove(id);
            tracker.id.take_if(|open| open == id);
        });
        // There may be room now for what storage refused.
        self.keep_draft();
    }
}
