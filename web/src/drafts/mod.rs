//! A draft is an edited project, kept as one entry in local storage. Only a tab that edits it changes its files.

mod format;

use std::collections::BTreeMap;

pub use format::Draft;
use js_sys::{Date, Math};
use leptos::prelude::*;

use crate::browser::{self, storage};
use crate::history;
use crate::state::App;

const KEY_PREFIX: &str = "ledger.draft.";

const STORAGE_OFF: &str = "This browser’s storage is off, so your edits will not survive a reload. Download the files or share a link to keep them.";
const STORAGE_FULL: &str =
    "This browser’s storage is full, so your edits are not being saved. Delete old drafts, or download the files.";

/// This is what a tab knows of the draft in its editors.
#[derive(Default)]
struct DraftTracker {
    /// There is no id until something is edited.
    id: Option<String>,
    /// This is the project as it was opened or last kept. With none, the project is kept whether it is edited or not.
    kept: Option<Draft>,
    /// This is what storage held under the id when this tab last read or wrote it.
    stored: Option<Draft>,
    edited_here: bool,
    /// These are the drafts that storage refused, so that they last at least as long as the tab.
    refused: BTreeMap<String, Draft>,
    asked_to_persist: bool,
}

pub fn provide() {
    provide_context(StoredValue::new(DraftTracker::default()));
}

fn key(id: &str) -> String {
    format!("{KEY_PREFIX}{id}")
}

fn read(id: &str) -> Option<Draft> {
    Draft::read(&storage()?.get_item(&key(id)).ok()??)
}

fn write(id: &str, draft: &Draft) -> Result<(), &'static str> {
    let json = draft.to_json().ok_or(STORAGE_FULL)?;
    storage().ok_or(STORAGE_OFF)?.set_item(&key(id), &json).map_err(|_| STORAGE_FULL)
}

/// Makes an id that no other tab will make.
pub fn new_id() -> String {
    format!("{:x}-{:x}", Date::now() as u64, (Math::random() * f64::from(u32::MAX)) as u32)
}

/// Says whether two drafts differ only in where they were being looked at.
fn same_content(one: &Draft, other: &Draft) -> bool {
    one.project.files == other.project.files && one.folder == other.folder
}

impl DraftTracker {
    /// Stores a draft under this tab's id, or under a new one if it has none.
    fn store(&mut self, draft: Draft) -> Result<(), &'static str> {
        let id = self.id.get_or_insert_with(|| {
            let id = new_id();
            history::point_at_draft(&id);
            id
        });
        let written = write(id, &draft);
        if written.is_ok() {
            self.refused.remove(id);
            self.stored = Some(draft.clone());
        } else {
            self.refused.insert(id.clone(), draft.clone());
        }
        self.kept = Some(draft);
        // Firefox puts the question to the user, which a page inside someone's article should not cause.
        if !browser::is_embedded() && !std::mem::replace(&mut self.asked_to_persist, true) {
            browser::ask_for_persistent_storage();
        }
        written
    }

    fn let_go_of_id(&mut self) {
        (self.id, self.stored) = (None, None);
    }
}

impl App {
    fn tracker(self) -> StoredValue<DraftTracker> {
        self.in_context(expect_context)
    }

    fn as_draft(self) -> Draft {
        let (folder, forms) = (self.folder.get_untracked(), self.forms.get_value());
        Draft { project: self.project(), saved: Date::now(), embedded: browser::is_embedded(), folder, forms }
    }

    fn track(self, id: Option<&str>, kept: Option<Draft>) {
        self.draft_deleted.set(false);
        self.tracker().update_value(|tracker| {
            (tracker.id, tracker.stored) = (id.map(str::to_owned), id.and_then(read));
            (tracker.kept, tracker.edited_here) = (kept, false);
        });
    }

    /// Says that the loaded files need no keeping until they are edited.
    pub fn start_unsaved(self) {
        self.track(None, Some(self.as_draft()));
    }

    /// Says that the loaded files are those of a draft.
    pub fn resume_draft(self, id: &str, draft: Draft) {
        self.track(Some(id), Some(draft));
    }

    /// Keeps the loaded files as a new draft at once.
    pub fn start_draft(self) {
        self.track(None, None);
        self.keep_draft();
    }

    /// Stores the files if they have been edited, and deals with whatever another tab has done to their draft.
    pub fn keep_draft(self) {
        let mut tracker = self.tracker().write_value();
        let mut draft = self.as_draft();
        let unedited_since = tracker.kept.as_ref().filter(|kept| same_content(kept, &draft)).map(|kept| kept.saved);
        let is_refused = tracker.id.as_ref().is_some_and(|id| tracker.refused.contains_key(id));
        let (is_deleted, is_overwritten) = match (&tracker.stored, tracker.id.as_deref().and_then(read)) {
            (Some(then), Some(now)) => (false, !same_content(then, &now)),
            (then, _) => (then.is_some(), false),
        };
        if let Some(saved) = unedited_since {
            if is_deleted && !is_refused {
                tracker.let_go_of_id();
                return self.draft_deleted.set(true);
            }
            // A tab that has only looked holds nothing of its own. One that has edited keeps its text, at its true age.
            if !(is_refused || is_overwritten && tracker.edited_here) {
                return;
            }
            draft.saved = saved;
        }
        if is_overwritten {
            tracker.let_go_of_id();
        }
        tracker.edited_here = true;
        self.storage_trouble.set(tracker.store(draft).err());
        self.draft_deleted.set(false);
    }

    /// Keeps the draft, and notes in it the moment on show, which does not make it any newer.
    pub fn keep_draft_and_moment(self) {
        self.keep_draft();
        let (Some(id), project) = (self.draft_id(), self.project()) else { return };
        let moved = read(&id).filter(|stored| stored.project.files == project.files && stored.project != project);
        if let Some(stored) = moved {
            // If storage refuses, the draft opens at its earlier moment.
            let _ = write(&id, &Draft { project, ..stored });
        }
    }

    pub fn draft(self, id: &str) -> Option<Draft> {
        self.tracker().with_value(|tracker| tracker.refused.get(id).cloned()).or_else(|| read(id))
    }

    /// Gives every draft with its id, newest first.
    pub fn drafts(self) -> Vec<(String, Draft)> {
        let mut ids: Vec<_> = self.tracker().with_value(|tracker| tracker.refused.keys().cloned().collect());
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

    pub fn has_refused_drafts(self) -> bool {
        self.tracker().with_value(|tracker| !tracker.refused.is_empty())
    }

    pub fn delete_draft(self, id: &str) {
        if let Some(storage) = storage() {
            let _ = storage.remove_item(&key(id));
        }
        self.tracker().write_value().refused.remove(id);
        if self.draft_id().as_deref() == Some(id) {
            self.tracker().write_value().let_go_of_id();
            self.storage_trouble.set(None);
            self.draft_deleted.set(true);
        }
        // There may be room now for what storage refused.
        self.keep_draft();
    }
}
