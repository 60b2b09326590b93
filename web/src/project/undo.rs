//! This module undoes and redoes the changes that reach past one editor: removals, and renames across files.

use ledger_worker::protocol::Files;
use leptos::prelude::*;

use crate::state::{App, Change, Direction, Snapshot};

/// Each change holds two copies of the project, so only this many are kept.
const MAX_CHANGES: usize = 40;

impl App {
    pub fn snapshot(self) -> Snapshot {
        let shown = [self.rules_file, self.play_file].map(|path| path.get_untracked());
        Snapshot { files: self.files.get_untracked(), shown }
    }

    /// Records all that has happened since `before` as one change. The label is a phrase, such as `Removed a.play`.
    pub fn record_change(self, label: String, before: Snapshot) {
        let change = Change { label, before, after: self.snapshot(), is_undone: false };
        self.changes.update(|changes| {
            changes.retain(|change| !change.is_undone);
            changes.drain(..(changes.len() + 1).saturating_sub(MAX_CHANGES));
            changes.push(change);
        });
        self.offers_undo.set(true);
    }

    /// Undoes or redoes the nearest change that is chosen and whose files are as it left them. It says whether it did.
    pub fn step_change(self, direction: Direction, is_chosen: impl Fn(&Change) -> bool) -> bool {
        let files = self.files.get_untracked();
        let mut changes = self.changes.write();
        let fits = |change: &&mut Change| change.can_step(direction, &files) && is_chosen(change);
        let found = match direction {
            Direction::Undo => changes.iter_mut().rfind(fits),
            Direction::Redo => changes.iter_mut().find(fits),
        };
        let Some(found) = found else { return false };
        found.is_undone = direction == Direction::Undo;
        let change = found.clone();
        drop(changes);

        let (from, to) = change.ends(direction);
        for path in change.paths() {
            self.set_file(path, &to.files, Some(direction));
        }
        for (shown, (from, to)) in [self.rules_file, self.play_file].iter().zip(from.shown.iter().zip(&to.shown)) {
            if from != to {
                shown.set(to.clone());
            }
        }
        self.show_files_that_exist();
        self.run_now();
        self.offers_undo.set(false);
        self.notify(format!("{}: {}", if direction == Direction::Undo { "Undone" } else { "Redone" }, change.label));
        true
    }

    /// Makes one file what it is in `wanted`, or removes it if it is not there.
    pub(super) fn set_file(self, path: &str, wanted: &Files, through_history: Option<Direction>) {
        let editor = self.editor(path).filter(|_| self.files.read_untracked().contains_key(path));
        match (wanted.get(path), editor) {
            (Some(text), Some(editor)) => editor.set_text(text, through_history),
            (Some(text), None) => drop(self.files.write().insert(path.to_owned(), text.clone())),
            (None, _) => drop(self.files.write().remove(path)),
        }
    }
}
