//! This module makes indentation follow the blocks as they are typed.

use std::cell::Cell;

use js_sys::RegExp;
use ledger_core::syntax::keywords::{self, DECLARATIONS, EFFECT, Keyword, PLAY_FILE};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::KeyboardEvent;

use super::codemirror::{EditorState, EditorView, Line, Text, array, call, function};
use crate::browser::{field, object};

const LEVEL: u32 = 2;
/// These words are taken to stand at the margin only after a blank line, since they can also start an indented one.
const AMBIGUOUS_WORDS: [&str; 3] = ["tags", "damage", "rate"];

fn margin_words() -> impl Iterator<Item = &'static str> {
    DECLARATIONS.keywords.iter().chain(PLAY_FILE.keywords).map(Keyword::word)
}

/// Lists the words that head a block directly in an effect. Those that stand alone may be the start of a longer name.
fn rule_words() -> impl Iterator<Item = &'static str> {
    EFFECT.keywords.iter().filter(|keyword| keyword.heads_block && keyword.form.contains(' ')).map(Keyword::word)
}

pub fn extension() -> JsValue {
    let words: Vec<_> = margin_words().chain(rule_words()).collect();
    let moves_out = RegExp::new(&format!(r"^\s+({}) $", words.join("|")), "");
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

fn starts_with(text: &str, words: impl IntoIterator<Item = &'static str>) -> bool {
    words.into_iter().any(|word| text.split_whitespace().next() == Some(word))
}

fn depth(text: &str) -> u32 {
    (text.len() - text.trim_start_matches(' ').len()) as u32
}

/// Gives the lines above that hold code, nearest first.
fn code_above(doc: &Text, line: Line) -> impl Iterator<Item = String> {
    let above = |line: &Line| line.start().checked_sub(1).map(|end| doc.line_at(end));
    let lines = std::iter::successors(Some(line), above).skip(1).map(|line| line.text());
    lines.filter(|text| !text.trim().is_empty() && !text.trim_start().starts_with('#'))
}

/// Gives a line's indentation. With `null`, as in a file that is indented with tabs, CodeMirror keeps what is there.
fn indentation(context: JsValue, position: JsValue) -> JsValue {
    let doc = field(&context, "state").unchecked_into::<EditorState>().doc();
    let position = position.as_f64().unwrap_or_default() as u32;
    let line = doc.line_at(position);
    let columns = if field(&context, "simulatedBreak").as_f64().is_some() {
        let ended = doc.slice(line.start(), position);
        let is_head = starts_with(&ended, keywords::all().filter(|keyword| keyword.heads_block).map(Keyword::word));
        (is_head && !ended.starts_with('\t')).then(|| depth(&ended) + LEVEL)
    } else if starts_with(&line.text(), AMBIGUOUS_WORDS) {
        doc.line_at(line.start().saturating_sub(1)).text().trim().is_empty().then_some(0)
    } else if starts_with(&line.text(), margin_words()) {
        Some(0)
    } else if starts_with(&line.text(), rule_words()) {
        code_above(&doc, line).map(|text| depth(&text)).take_while(|&depth| depth > 0).min()
    } else {
        None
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
        && code_above(&doc, line).next().is_some_and(|above| depth(&text) <= depth(&above));
    if indents {
        let changes = object(&[("from", end.into()), ("insert", " ".repeat(LEVEL as usize).into())]);
        view.dispatch(&object(&[("changes", changes), ("selection", object(&[("anchor", (end + LEVEL).into())]))]));
    }
    indents.into()
}
