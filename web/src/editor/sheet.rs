//! This module lays the grid of `js/sheet.ts` over a sheet's editor, and tells it of the sheet's problems.
//!
//! The editor keeps the text, the selection and the undo history, so the rest of the page treats a sheet as any file.

use js_sys::Function;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::KeyboardEvent;

use super::Editor;
use super::annotations::problem_remark;
use super::codemirror::{array, function};
use super::commands::take_grid_key;
use super::offsets::Offsets;
use crate::browser::object;
use crate::script::SHEET;

/// Fetches the grid when the sheet first comes into view. If that fails, the sheet stays as text.
pub fn show_as_grid(editor: &Editor) {
    let (app, path) = (editor.app, editor.path.clone());
    let was_shown = Memo::new(move |was_shown| was_shown == Some(&true) || *app.rules_file.read() == path);
    let mark = RwSignal::new_local(None::<Function>);
    let editor = editor.clone();
    Effect::new(move || match &*mark.read() {
        Some(mark) => drop(problems(&editor).map(|problems| mark.call1(&JsValue::NULL, &problems))),
        None if was_shown.get() => spawn_local(mount(editor.clone(), mark)),
        None => {}
    });
}

async fn mount(editor: Editor, mark: RwSignal<Option<Function>, LocalStorage>) {
    let (app, view, path) = (editor.app, editor.view.clone(), editor.path.as_str().into());
    let on_key = function(move |event: KeyboardEvent, _: JsValue| take_grid_key(&editor, &event).into());
    match SHEET.call("mount", &[view.into(), path, on_key]).await {
        Ok(function) => drop(mark.try_set(Some(function.unchecked_into()))),
        Err(reason) => app.notify(format!("The sheet is shown as text: {reason}.")),
    }
}

/// Gives the sheet's problems, unless they are of older text.
fn problems(editor: &Editor) -> Option<JsValue> {
    let problems = editor.app.problems.get().filter(|problems| editor.holds_text_of(&problems.job))?;
    let offsets = editor.with_text(Offsets::new);
    let own = problems.list.iter().enumerate().filter(|(_, problem)| problem.path == editor.path);
    Some(array(own.filter_map(|(index, problem)| {
        let remark = problem_remark(problem, index, if problem.is_error { "error" } else { "warning" })?;
        let [from, to] = [problem.range.start, problem.range.end].map(|byte| offsets.units(byte).into());
        Some(object(&[("from", from), ("to", to), ("isError", problem.is_error.into()), ("remark", remark.into())]))
    })))
}
