//! What keys and clicks do in an editor.

use ledger_tools::timeline::view::{Position, Seek};
use ledger_worker::protocol::Problem;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, MouseEvent};

use super::Editor;
use super::codemirror::{array, call, export, function};
use super::offsets::{Carry, Offsets};
use crate::browser::{listen, object};
use crate::paths;
use crate::state::App;

type Command = fn(&Editor);

const KEYS: [(&str, Command); 9] = [
    ("F1", Editor::explain),
    ("F2", Editor::start_rename),
    ("F12", |editor| editor.go_to_definition(editor.cursor())),
    ("Shift-F12", Editor::go_to_next_use),
    ("Shift-Alt-f", Editor::format),
    ("Mod-Enter", |editor| editor.go_to_step(editor.cursor())),
    ("Mod-.", fix_line),
    ("F8", |editor| editor.app.next_trouble()),
    ("Mod-s", |editor| {
        editor.app.run_now();
        if editor.app.storage_trouble.get_untracked().is_none() {
            editor.app.notify("Your edits are kept in this browser as you type");
        }
    }),
];

pub fn keys(app: App, path: &str) -> JsValue {
    let own = KEYS.map(|(key, command)| {
        let path = path.to_owned();
        let run = function(move |_: JsValue, _: JsValue| app.editor(&path).inspect(command).is_some().into());
        object(&[("key", key.into()), ("run", run)])
    });
    let keymaps = [array(own), export("defaultKeymap"), export("historyKeymap"), export("searchKeymap")];
    array(keymaps.map(|keymap| call("keymap.of", &[keymap])))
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
        } else if within(".cm-scroller").is_some() && !editor.view.has_selection() {
            let point = object(&[("x", event.client_x().into()), ("y", event.client_y().into())]);
            let position = editor.view.position_at(&point, false);
            let byte = editor.with_text(Offsets::new).byte(position);
            if event.ctrl_key() || event.meta_key() { editor.go_to_definition(byte) } else { editor.go_to_step(byte) }
        }
    });
}

impl Editor {
    /// Moves the playhead to the step on the line that holds a byte, in whichever play that is.
    fn go_to_step(&self, byte: u32) {
        let Some(run) = self.app.run.get_untracked().filter(|run| run.job.play_file == self.path) else { return };
        let Some(then) = run.job.files.get(&self.path).filter(|_| paths::is_play(&self.path)) else { return };
        let byte = self.with_text(|now| Carry::new(now, then).near(byte));
        if let Some(play) = run.play_at(byte) {
            self.app.go_to(play, Seek::Line(byte));
        }
    }
}

fn fix_line(editor: &Editor) {
    let (offsets, line) = (editor.with_text(Offsets::new), editor.view.doc().line_at(editor.view.cursor()));
    let bytes = offsets.byte(line.start())..=offsets.byte(line.end());
    if !fix(editor, |_, problem| problem.path == editor.path && bytes.contains(&problem.range.start)) {
        editor.app.notify("There is no fix to offer on this line");
    }
}

/// Applies the fix of the first problem that is chosen and has one.
fn fix(editor: &Editor, chosen: impl Fn(usize, &Problem) -> bool) -> bool {
    let app = editor.app;
    let current = app.problems.get_untracked().filter(|problems| app.files.read_untracked() == problems.job.files);
    let Some(problems) = current else { return false };
    let mut candidates = problems.list.iter().enumerate().filter(|(index, problem)| chosen(*index, problem));
    let Some(fix) = candidates.find_map(|(_, problem)| problem.fix.as_ref()) else { return false };
    app.apply(&fix.edits);
    editor.view.focus();
    true
}

impl App {
    /// Goes to the next error or, if there is none, the next failure or warning.
    pub fn next_trouble(self) {
        let Some(problems) = self.problems.get_untracked() else { return };
        let errors: Vec<_> = problems.list.iter().filter(|problem| problem.is_error).collect();
        let verdict = self.verdict.get_untracked().unwrap_or_default();
        let failed: Vec<_> =
            verdict.marks.iter().filter_map(|mark| Some((mark.span, mark.failure.as_ref()?))).collect();
        if errors.is_empty() && !failed.is_empty() {
            let here = (self.play.get_untracked(), self.position.get_untracked().step);
            let later = failed.iter().find(|(_, failure)| (failure.play, failure.step) > here);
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
