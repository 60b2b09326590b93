//! This is what an editor knows of the language without the worker: colours and comments.

use std::cell::RefCell;

use ledger_core::syntax::{FileKind, highlight};
use wasm_bindgen::JsValue;

use super::codemirror::{EditorView, Line, Text, array, call, function, number};
use super::layer::Decorations;
use super::offsets::Offsets;
use crate::browser::object;

/// Only what is in view is coloured, and not even that if it is one enormous line.
const MAX_UNITS_COLOURED: u32 = 100_000;
const MAX_LINES_OF_CONTEXT: u32 = 200;
/// The head of a block that is longer than that is looked for this far back.
const MAX_UNITS_SEARCHED: u32 = 2_000_000;

pub fn extension(kind: FileKind) -> JsValue {
    let data = array([object(&[("commentTokens", object(&[("line", "#".into())]))])]);
    array([
        call("EditorView.decorations.of", &[colours(kind)]),
        call("EditorState.languageData.of", &[function(move |_: JsValue, _: JsValue| data.clone())]),
    ])
}

/// Gives a function that colours a view, and remembers its result. CodeMirror asks on every update, edit or not.
fn colours(kind: FileKind) -> JsValue {
    let last = RefCell::new(None);
    function(move |view: EditorView, _: JsValue| {
        let shown = (view.doc(), number(&view, "viewport.from"), number(&view, "viewport.to"));
        let mut last = last.borrow_mut();
        last.take_if(|(coloured, _)| *coloured != shown);
        last.get_or_insert_with(|| (shown.clone(), colour(&shown.0, shown.1, shown.2, kind))).1.clone()
    })
}

fn colour(doc: &Text, from: u32, to: u32, kind: FileKind) -> JsValue {
    // A word's colour depends on the block that it is in, so reading starts at that block's head.
    let mut line = doc.line_at(from);
    for _ in 0..MAX_LINES_OF_CONTEXT {
        if line.start() == 0 || is_head(&line.text()) {
            break;
        }
        line = doc.line_at(line.start() - 1);
    }
    let start = line.start();
    let stand_in = if is_head(&line.text()) { String::new() } else { distant_head(doc, start) };
    // A bracket carries a line on only if it closes, so reading goes on to the end of the block.
    let below = |line: &Line| (line.end() < doc.length()).then(|| doc.line_at(line.end() + 1));
    let rest = std::iter::successors(Some(doc.line_at(to)), below).skip(1).take(MAX_LINES_OF_CONTEXT as usize);
    let end = rest.take_while(|line| !is_head(&line.text())).last().map_or(to, |line| line.end());
    let text = format!("{stand_in}{}", doc.slice(start, end.min(start + MAX_UNITS_COLOURED)));
    let (offsets, skipped) = (Offsets::new(&text), stand_in.len() as u32);
    let mut decorations = Decorations::new(doc.clone());
    for token in highlight(&text, kind).into_iter().filter(|token| token.start >= skipped) {
        let position = |byte| start + offsets.units(byte) - skipped;
        decorations.mark(position(token.start), position(token.end), &format!("code-{}", token.class.name()));
    }
    decorations.finish()
}

fn is_head(line: &str) -> bool {
    line.starts_with(char::is_alphabetic)
}

/// Gives the nearest line at the margin above a position, to stand for all of its block up to there.
fn distant_head(doc: &Text, position: u32) -> String {
    let above = doc.slice(doc.line_at(position.saturating_sub(MAX_UNITS_SEARCHED)).start(), position);
    let head = above.lines().rfind(|line| is_head(line)).filter(|head| head.len() < MAX_UNITS_COLOURED as usize);
    head.map(|head| format!("{head}\n")).unwrap_or_default()
}
