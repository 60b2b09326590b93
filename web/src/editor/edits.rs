//! This module changes and shows text from outside an editor.

use std::ops::Range;

use ledger_core::syntax::Span;
use ledger_worker::protocol::Edit;
use leptos::prelude::*;

use super::Editor;
use super::codemirror::{EditorView, array, call};
use super::offsets::{OffsetMap, Offsets};
use crate::browser::object;
use crate::state::{App, Direction};

/// CodeMirror's history always joins this kind of event to the one before.
pub(super) const JOINED_EVENT: &str = "input.type.compose";

/// This says how an edit stands in the undo history.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undo {
    Alone,
    WithPrevious,
}

impl Editor {
    /// Replaces ranges of bytes, all measured in the present text, as one edit.
    pub fn replace<'a>(&self, edits: impl IntoIterator<Item = (Range<u32>, &'a str)>, undo: Undo) {
        let offsets = self.with_text(Offsets::new);
        let changes = array(edits.into_iter().map(|(range, text)| {
            let (from, to) = (offsets.units(range.start), offsets.units(range.end.max(range.start)));
            object(&[("from", from.into()), ("to", to.into()), ("insert", text.into())])
        }));
        let history = match undo {
            Undo::Alone => ("annotations", call("isolateHistory.of", &["full".into()])),
            Undo::WithPrevious => ("userEvent", JOINED_EVENT.into()),
        };
        self.view.dispatch(&object(&[("changes", changes), history]));
    }

    /// Makes the file's text this. If that undoes or redoes an edit, the editor's own history moves with it.
    pub fn set_text(&self, text: &str, through_history: Option<Direction>) {
        if let Some(direction) = through_history {
            call(if direction == Direction::Undo { "undo" } else { "redo" }, &[self.view.clone().into()]);
        }
        if let Some(edit) = self.with_text(|now| OffsetMap::new(now, text).edit().map(|(old, new)| (old, &text[new]))) {
            self.replace([edit], Undo::Alone);
        }
    }

    /// Gives the byte that the cursor is at.
    pub fn cursor(&self) -> u32 {
        self.with_text(Offsets::new).byte(self.view.cursor())
    }

    /// Brings the editor into view, and selects a range of bytes in it.
    pub fn select(&self, range: Range<u32>) {
        self.app.show_file(&self.path);
        let view = self.view.clone();
        let offsets = self.with_text(Offsets::new);
        let (anchor, head) = (offsets.units(range.end), offsets.units(range.start));
        view.dispatch(&object(&[("selection", object(&[("anchor", anchor.into()), ("head", head.into())]))]));
        // A hidden editor can neither scroll nor take the focus.
        request_animation_frame(move || {
            let scroll = EditorView::scroll_into_view(view.cursor(), &object(&[("y", "center".into())]));
            view.dispatch(&object(&[("effects", scroll)]));
            // On a phone, focus would raise the keyboard over the very line that was asked for.
            if !crate::browser::matches_media("(pointer: coarse)") {
                view.focus();
            }
        });
    }
}

impl App {
    /// Shows and selects a span of the last good run.
    pub fn reveal(self, span: Span) {
        if let Some(run) = self.run.get_untracked()
            && let Some(source) = run.sources.get(span.file)
        {
            self.reveal_in(&source.path, &source.text, span.start..span.end);
        }
    }

    /// Shows and selects what was a range of a file when its text was `then`.
    pub fn reveal_in(self, path: &str, then: &str, range: Range<u32>) {
        let Some(editor) = self.editor(path) else { return };
        editor.select(editor.with_text(|now| {
            let map = OffsetMap::new(then, now);
            let start = map.near(range.start);
            start..map.exact(range.end).filter(|&end| end >= start).unwrap_or(start)
        }));
    }

    /// Replaces a span of the last good run and runs the result. It gives false if its file has been edited since.
    pub fn splice(self, span: Span, text: &str, joins: bool) -> bool {
        let Some(run) = self.run.get_untracked().filter(|_| !self.stale.get_untracked()) else { return false };
        let unedited = run
            .sources
            .get(span.file)
            .and_then(|source| self.editor(&source.path).filter(|editor| editor.with_text(|now| now == source.text)));
        let Some(editor) = unedited else { return false };
        editor.replace([(span.start..span.end, text)], if joins { Undo::WithPrevious } else { Undo::Alone });
        self.run_now();
        true
    }

    /// Makes edits that are measured in the present text, as one undo step in each file, and runs the result.
    pub fn apply(self, edits: &[Edit]) {
        let paths: Vec<_> = self.editors().with_value(|editors| editors.keys().cloned().collect());
        for path in paths.iter().filter(|&path| edits.iter().any(|edit| edit.path == *path)) {
            let own = edits.iter().filter(|edit| edit.path == *path);
            if let Some(editor) = self.editor(path) {
                editor.replace(own.map(|edit| (edit.range.clone(), edit.text.as_str())), Undo::Alone);
            }
        }
        self.run_now();
    }
}
