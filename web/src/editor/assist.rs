//! These are the editor services that are commands: definition, uses, rename, format and explain.

use ledger_tools::ide::Location;
use ledger_worker::protocol::{Question, Response, Service};
use leptos::prelude::*;

use super::{Editor, live};
use crate::state::Dialog;

impl Editor {
    /// Asks the worker for a service. `then` is dropped if the text changes first, since the offsets would be wrong.
    pub(super) fn assist(&self, offset: u32, service: Service, then: impl FnOnce(&Self, Response) + 'static) {
        let (editor, files) = (self.clone(), self.app.files.get_untracked());
        let question = Question::Assist { files: files.clone(), path: self.path.clone(), offset, service };
        self.app.ask_worker(question, move |response| {
            if editor.app.files.read_untracked() == files {
                then(&editor, response);
            }
        });
    }

    /// Asks the worker for places, and tells the user if there are none.
    fn find(&self, offset: u32, service: Service, then: impl FnOnce(&Self, &[Location]) + 'static) {
        self.assist(offset, service, |editor, response| match response {
            Response::Places(places) if !places.is_empty() => then(editor, &places),
            _ => editor.app.notify("There is no declared name at the cursor"),
        });
    }

    fn visit(&self, place: &Location) {
        if let Some(editor) = self.app.editor(&place.path) {
            editor.select(place.start..place.end);
        }
    }

    pub(super) fn go_to_definition(&self, offset: u32) {
        self.find(offset, Service::Definition, |editor, places| editor.visit(&places[0]));
    }

    pub(super) fn go_to_next_use(&self) {
        let cursor = self.cursor();
        self.find(cursor, Service::References, move |editor, places| {
            let is_here = |place: &Location| place.path == editor.path && (place.start..=place.end).contains(&cursor);
            let next = places.iter().position(is_here).map_or(0, |index| (index + 1) % places.len());
            editor.visit(&places[next]);
            editor.app.notify(format!("{} of {}, in {}", next + 1, places.len(), places[next].path));
        });
    }

    pub(super) fn start_rename(&self) {
        self.find(self.cursor(), Service::Renamable, |editor, places| {
            editor.app.dialog.set(Some(Dialog::Rename(places[0].clone())));
        });
    }

    pub(super) fn format(&self) {
        self.assist(0, Service::Format, |editor, response| match response {
            Response::Edits(Ok(edits)) if edits.is_empty() => editor.app.notify("Already formatted"),
            Response::Edits(Ok(edits)) => editor.app.apply(&edits),
            Response::Edits(Err(reason)) => editor.app.notify(format!("Not formatted: {reason}")),
            _ => {}
        });
    }

    /// Says what hovering shows, for the keyboard and for a screen reader.
    pub(super) fn explain(&self) {
        self.assist(self.cursor(), Service::Hover, |editor, response| {
            let Response::Hover(Some(hover)) = response else {
                return editor.app.notify("There is nothing to explain at the cursor");
            };
            let values = live::values(editor.app, &hover).into_iter().map(|(who, value)| format!("\n{who}: {value}"));
            let help = format!("{}\n{}", hover.code, hover.text.replace('`', ""));
            editor.app.notify(format!("{}{}", help.trim_end(), values.collect::<String>()));
        });
    }
}
