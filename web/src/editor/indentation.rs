//! This module makes indentation follow the blocks as they are typed.

use std::cell::Cell;

use js_sys::RegExp;
use ledger_tools::ide::indent::{self, LEVEL, depth};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::KeyboardEvent;

use super::codemirror::{EditorState, EditorView, Line, Text, array, call, function};
use crate::browser::{field, object};

/// This many lines above are read to indent one.
const MAX_LINES_READ: usize = 500;

pub fn extension() -> JsValue {
    let moves_out = RegExp::new(&indent::moving_pattern(), "");
    let data = array([object(&[("indentOnInput", moves_out.into())])]);
    array([
        call("indentService.of", &[function(indentation)]),
        call("indentOnInput", &[]),
        call("EditorState.languageData.of", &[function(move |_: JsValue, _: JsValue| data.clone())]),
        call("keymap.of", &[array([object(&[("key", "Tab".into()), ("run", function(indent_empty_line))])])]),
        typed_indentation(),
    ])
}

/// A space straight after Enter takes the place of the indentation that Enter gave, so text can be typed as printed.
fn typed_indentation() -> JsValue {
    let is_after_enter = Cell::new(false);
    let on_key = function(move |event: KeyboardEvent, view: EditorView| {
        if is_after_enter.replace(event.key() == "Enter") && event.key() == " " {
            let (line, cursor) = (view.doc().line_at(view.cursor()), view.cursor());
            if depth(&line.text()) == cursor - line.start() && !view.has_selection() {
                let changes = object(&[("from", line.start().into()), ("to", cursor.into())]);
                view.dispatch(&object(&[("changes", changes), ("userEvent", "input.type".into())]));
            }
        }
        JsValue::UNDEFINED
    });
    call("EditorView.domEventObservers", &[object(&[("keydown", on_key)])])
}

/// Gives the lines above one, nearest first.
fn lines_above(doc: &Text, line: Line) -> impl Iterator<Item = String> {
    let above = |line: &Line| line.start().checked_sub(1).map(|end| doc.line_at(end));
    std::iter::successors(Some(line), above).skip(1).take(MAX_LINES_READ).map(|line| line.text())
}

/// Gives a line's indentation. With `null`, as in a file that is indented with tabs, CodeMirror keeps what is there.
fn indentation(context: JsValue, position: JsValue) -> JsValue {
    let doc = field(&context, "state").unchecked_into::<EditorState>().doc();
    let position = position.as_f64().unwrap_or_default() as u32;
    let line = doc.line_at(position);
    let columns = if field(&context, "simulatedBreak").as_f64().is_some() {
        let (ended, rest) = (doc.slice(line.start(), position), doc.slice(position, line.end()));
        indent::of_new_line(&std::iter::once(ended).chain(lines_above(&doc, line)).collect::<Vec<_>>(), &rest)
    } else {
        let text = line.text();
        indent::of_line(&text, &lines_above(&doc, line).collect::<Vec<_>>())
    };
    columns.map_or(JsValue::NULL, JsValue::from)
}

/// Indents on Tab, to at most one level past the line above. After that Tab leaves the editor, so it is never trapped.
fn indent_empty_line(view: EditorView, _: JsValue) -> JsValue {
    let doc = view.doc();
    let line = doc.line_at(view.cursor());
    let (text, end) = (line.text(), line.end());
    let indents = !view.has_selection()
        && depth(&text) as usize == text.len()
        && lines_above(&doc, line)
            .find(|above| indent::is_code(above))
            .is_some_and(|above| depth(&text) <= depth(&above));
    if indents {
        let changes = object(&[("from", end.into()), ("insert", " ".repeat(LEVEL as usize).into())]);
        view.dispatch(&object(&[("changes", changes), ("selection", object(&[("anchor", (end + LEVEL).into())]))]));
    }
    indents.into()
}
