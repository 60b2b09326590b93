//! This module says what keys and clicks do in an editor.

use ledger_tools::timeline::view::{Position, Seek};
use ledger_worker::protocol::Problem;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::Editor;
use super::codemirror::{array, call, export, function};
use super::offsets::{OffsetMap, Offsets};
use crate::browser::{listen, object};
use crate::paths;
use crate::state::{App, Change, Direction};

type Command = fn(&Editor);

const KEYS: [(&str, Command); 7] = [
    ("F1", Editor::explain),
    ("F2", Editor::start_rename),
    ("F12", |editor| editor.go_to_definition(editor.cursor())),
    ("Shift-F12", Editor::go_to_next_use),
    ("Mod-Enter", |editor| editor.go_to_step(editor.cursor())),
    ("Mod-.", fix_line),
    ("F8", |editor| editor.app.next_trouble()),
];

pub fn keys(app: App, path: &str) -> JsValue {
    let own = KEYS.map(|(key, command)| {
        let path = path.to_owned();
        let run = function(move |_: JsValue, _: JsValue| app.editor(&path).inspect(command).is_some().into());
        object(&[("key", key.into()), ("run", run)])
    });
    let own_path = path.to_owned();
    let on_key = function(move |event: KeyboardEvent, _: JsValue| {
        app.editor(&own_path)
            .is_some_and(|editor| format_on_key(&editor, &event) || step_change_on_key(app, Some(&editor.path), &event))
            .into()
    });
    let before_bindings = call("EditorView.domEventHandlers", &[object(&[("keydown", on_key)])]);
    let keymaps = [array(own), export("defaultKeymap"), export("historyKeymap"), export("searchKeymap")];
    array([call("Prec.high", &[before_bindings]), array(keymaps.map(|keymap| call("keymap.of", &[keymap])))])
}

/// Does what a key in a sheet's grid asks of the page, and says whether it asked anything.
pub(super) fn take_grid_key(editor: &Editor, event: &KeyboardEvent) -> bool {
    match event.key().as_str() {
        "F8" => editor.app.next_trouble(),
        "." if event.ctrl_key() || event.meta_key() => fix_line(editor),
        _ => return step_change_on_key(editor.app, Some(&editor.path), event),
    }
    true
}

/// Formats on Shift+Alt+F. On a Mac that types `Ï`, which CodeMirror's key names never match, so the key's code is
/// used.
fn format_on_key(editor: &Editor, event: &KeyboardEvent) -> bool {
    let is_f = event.key_code() == u32::from(b'F') || event.key() == "Ï";
    let is_format = is_f && event.shift_key() && event.alt_key() && !event.ctrl_key() && !event.meta_key();
    if is_format {
        editor.format();
    }
    is_format
}

/// Takes an undo or a redo for the whole project, unless the editor that has the focus has later edits of its own.
fn step_change_on_key(app: App, path: Option<&str>, event: &KeyboardEvent) -> bool {
    let direction = match event.key_code() as u8 {
        _ if event.alt_key() || !(event.ctrl_key() || event.meta_key()) => return false,
        b'Z' if !event.shift_key() => Direction::Undo,
        b'Z' | b'Y' => Direction::Redo,
        _ => return false,
    };
    let files = app.files.get_untracked();
    let is_next = |change: &Change| path.is_none_or(|path| change.finds_unedited(direction, &files, path));
    if app.step_change(direction, is_next) {
        return true;
    }
    let is_split =
        |change: &Change| !change.is_undone && path.is_some_and(|path| change.touches(path)) && is_next(change);
    if direction == Direction::Undo && app.changes.read_untracked().iter().any(is_split) {
        app.notify("Undone in this file only, since another that was renamed with it has been edited");
    }
    false
}

/// Listens for the keys that work anywhere on the page: Ctrl+S, and undo and redo outside any text.
pub fn listen_to_page_keys(app: App) {
    listen(&window(), "keydown", move |event: KeyboardEvent| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let is_in_text = target.is_some_and(|target| matches!(target.closest("input, .cm-editor"), Ok(Some(_))));
        if event.key_code() == u32::from(b'S') && (event.ctrl_key() || event.meta_key()) && !event.alt_key() {
            event.prevent_default();
            app.save();
        } else if !is_in_text && step_change_on_key(app, None, &event) {
            event.prevent_default();
        }
    });
}

pub fn listen_to_pointer(editor: &Editor) {
    let (app, path) = (editor.app, editor.path.clone());
    listen(&editor.view.dom(), "click", move |event: MouseEvent| {
        let (Some(editor), Some(target)) = (app.editor(&path), event.target()) else { return };
        let within = |selector| target.dyn_ref::<Element>().and_then(|target| target.closest(selector).ok()?);
        if let Some(index) =
            within("[data-fix]").and_then(|button| button.get_attribute("data-fix")?.parse::<usize>().ok())
        {
            fix(&editor, |at, _| at == index);
        } else if within(".cm-scroller").is_some() && !editor.view.has_selection() && !app.gestures.is_dragging() {
            let byte = editor.with_text(Offsets::new).byte(editor.view.position_under(&event));
            if event.ctrl_key() || event.meta_key() { editor.go_to_definition(byte) } else { editor.go_to_step(byte) }
        }
    });
}

impl Editor {
    /// Moves the playhead to the step on the line that holds a byte, in whichever play that is.
    fn go_to_step(&self, byte: u32) {
        let Some(run) = self.app.run.get_untracked().filter(|run| run.job.play_file == self.path) else { return };
        let Some(then) = run.job.files.get(&self.path).filter(|_| paths::is_play(&self.path)) else { return };
        let byte = self.with_text(|now| OffsetMap::new(now, then).near(byte));
        if let Some(play) = run.play_at(byte) {
            self.app.go_to(play, Seek::Line(byte));
        }
    }
}

fn fix_line(editor: &Editor) {
    let (offsets, line) = (editor.with_text(Offsets::new), editor.view.doc().line_at(editor.view.cursor()));
    let bytes = offsets.byte(line.start())..=offsets.byte(line.end());
    fix(editor, |_, problem| problem.path == editor.path && bytes.contains(&problem.range.start));
}

/// Applies the fix of the first problem that is chosen and has one, or says why it cannot.
fn fix(editor: &Editor, chosen: impl Fn(usize, &Problem) -> bool) {
    let app = editor.app;
    let current = app.problems.get_untracked().filter(|problems| app.files.read_untracked() == problems.job.files);
    let Some(problems) = current else { return app.notify("The last edit is still being checked; try again") };
    let mut candidates = problems.list.iter().enumerate().filter(|(index, problem)| chosen(*index, problem));
    let Some(fix) = candidates.find_map(|(_, problem)| problem.fix.as_ref()) else {
        return app.notify("There is no fix to offer on this line");
    };
    app.apply(&fix.edits);
    editor.view.focus();
}

impl App {
    /// Goes to the next error or, if there is none, the next failure or warning.
    pub fn next_trouble(self) {
        let Some(problems) = self.problems.get_untracked() else { return };
        let errors: Vec<_> = problems.list.iter().filter(|problem| problem.is_error).collect();
        let verdict = self.verdict.get_untracked().unwrap_or_default();
        let failed: Vec<_> =
            verdict.marks.iter().filter_map(|mark| Some((mark.span, mark.failure.as_ref()?))).collect();
        let here = (self.play.get_untracked(), self.position.get_untracked().step);
        let later = failed.iter().find(|(_, failure)| (failure.play, failure.step) > here);
        if errors.is_empty() && later.is_none() && self.open_next_failing_file() {
            return;
        }
        if errors.is_empty() && !failed.is_empty() {
            let (span, failure) = later.unwrap_or(&failed[0]);
            let seek = Seek::To(Position::after(failure.step));
            if failure.sample == self.sample.get_value() {
                self.go_to(failure.play, seek);
            } else {
                self.choose_run(failure.play, failure.sample, seek);
            }
            self.reveal(*span);
            return self.notify(&failure.message);
        }
        let list = if errors.is_empty() { problems.list.iter().collect() } else { errors };
        let is_under_cursor = |problem: &&Problem| {
            self.editor(&problem.path).is_some_and(|editor| editor.cursor() == problem.range.start)
        };
        let next = list.iter().take(100).rposition(is_under_cursor).and_then(|index| list.get(index + 1));
        if let Some(problem) = next.or(list.first()) {
            let then = problems.job.files.get(&problem.path).map_or("", String::as_str);
            self.reveal_in(&problem.path, then, problem.range.clone());
            self.notify(&problem.message);
        }
    }
}
