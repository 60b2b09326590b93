//! This module gives completion and hover. CodeMirror waits on a promise while the worker is asked.

use js_sys::{Function, Promise};
use ledger_tools::ide::{Completion, Completions, Hover};
use ledger_worker::protocol::{Response, Service};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::codemirror::{array, call, export, function, number};
use super::element::{add, add_prose, element};
use super::offsets::Offsets;
use super::{Editor, live};
use crate::browser::{field, object};
use crate::state::App;

pub fn extension(app: App, path: &str) -> JsValue {
    let (own, same) = (path.to_owned(), path.to_owned());
    let source = function(move |context: JsValue, _: JsValue| {
        let completing = still_open(app, &own, &field(&context, "view")).and_then(|editor| complete(&editor, &context));
        completing.unwrap_or(JsValue::NULL)
    });
    let tooltip = function(move |view: JsValue, position: JsValue| {
        let position = position.as_f64().unwrap_or_default() as u32;
        still_open(app, &same, &view).map_or(JsValue::NULL, |editor| promise(&editor, position, Service::Hover, hover))
    });
    // Tab is taken only while the list is open.
    let accept = object(&[("key", "Tab".into()), ("run", export("acceptCompletion"))]);
    array([
        call("autocompletion", &[object(&[("override", array([source])), ("icons", false.into())])]),
        call("hoverTooltip", &[tooltip, object(&[("hideOnChange", true.into())])]),
        call("keymap.of", &[array([accept])]),
    ])
}

/// Gives a view's editor, if it still has one. CodeMirror's timers outlive a view, and its path may have been reused.
fn still_open(app: App, path: &str, view: &JsValue) -> Option<Editor> {
    app.editor(path).filter(|editor| *editor.view == *view)
}

/// This resolves a promise with `null` if nothing else has, so that CodeMirror never waits on a dropped answer.
struct Resolver(Function);

impl Drop for Resolver {
    fn drop(&mut self) {
        let _ = self.0.call1(&JsValue::NULL, &JsValue::NULL);
    }
}

fn promise(
    editor: &Editor,
    position: u32,
    service: Service,
    convert: impl FnOnce(&Editor, Response) -> Option<JsValue> + 'static,
) -> JsValue {
    let mut resolver = None;
    let promise = Promise::new(&mut |resolve, _| resolver = Some(Resolver(resolve)));
    editor.assist(editor.with_text(Offsets::new).byte(position), service, move |editor, response| {
        if let (Some(resolver), Some(value)) = (&resolver, convert(editor, response)) {
            let _ = resolver.0.call1(&JsValue::NULL, &value);
        }
    });
    promise.into()
}

/// Gives the completions at the cursor.
///
/// Unasked, the list opens only on a word or after a dot, and closes once the word is whole: Enter must end a line.
fn complete(editor: &Editor, context: &JsValue) -> Option<JsValue> {
    let (position, asked) = (number(context, "pos"), field(context, "explicit").is_truthy());
    let doc = editor.view.doc();
    let before = doc.slice(doc.line_at(position).start(), position);
    let word = before.rsplit(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '.')).next().unwrap_or_default();
    if !asked && !word.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        return None;
    }
    Some(promise(editor, position, Service::Complete, move |editor, response| {
        let Response::Completions(Completions { start, end, mut items }) = response else { return None };
        let offsets = editor.with_text(Offsets::new);
        let typed = doc.slice(offsets.units(start), position);
        if !asked && items.iter().any(|item| item.label == typed) {
            return None;
        }
        let typed = typed.to_ascii_lowercase();
        items.retain(|item| item.label.to_ascii_lowercase().starts_with(&typed));
        Some(object(&[
            ("from", offsets.units(start).into()),
            ("to", offsets.units(end).into()),
            ("options", array(items.into_iter().take(200).map(option))),
            // The engine has put the likeliest first.
            ("filter", false.into()),
        ]))
    }))
}

fn option(Completion { label, detail, help, .. }: Completion) -> JsValue {
    let info = if help.is_empty() { JsValue::UNDEFINED } else { help.replace('`', "").into() };
    object(&[("label", label.into()), ("detail", detail.into()), ("info", info)])
}

fn hover(editor: &Editor, response: Response) -> Option<JsValue> {
    let Response::Hover(Some(hover)) = response else { return None };
    let offsets = editor.with_text(Offsets::new);
    let shown = object(&[("dom", hover_card(editor.app, &hover)?.into())]);
    Some(object(&[
        ("pos", offsets.units(hover.start).into()),
        ("end", offsets.units(hover.end).into()),
        ("above", true.into()),
        ("create", function(move |_: JsValue, _: JsValue| shown.clone())),
    ]))
}

fn hover_card(app: App, hover: &Hover) -> Option<Element> {
    let card = element("div", "hover", "")?;
    add(&card, "pre", "", &hover.code)?;
    if !hover.text.is_empty() {
        add_prose(&card, "muted", &hover.text)?;
    }
    let values = live::values(app, hover);
    if !values.is_empty() {
        let when = if app.stale.get_untracked() { " of the last good run" } else { "" };
        add(&card, "p", "eyebrow", &format!("At step {}{when}", app.position.get_untracked().step))?;
        let list = add(&card, "dl", "number", "")?;
        for (label, value) in values {
            add(&list, "dt", "muted", &label)?;
            add(&list, "dd", "", &value)?;
        }
    }
    Some(card)
}
