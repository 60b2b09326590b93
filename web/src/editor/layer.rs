//! A layer holds decorations that the page sets from outside, and that move with edits until it sets them again.

use js_sys::Array;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

use super::codemirror::{
    Decoration, DecorationSet, EditorView, StateEffect, StateEffectType, Text, Transaction, WidgetType, array, call,
    export, function,
};
use crate::browser::{field, object};

#[derive(Clone)]
pub struct Layer {
    replace: StateEffectType,
    pub extension: JsValue,
}

impl Layer {
    pub fn define() -> Self {
        let replace = StateEffect::define();
        let kind = replace.clone();
        let update = function(move |set: DecorationSet, transaction: Transaction| {
            let replacement = transaction.effects().into_iter().find(|effect| effect.is(&kind));
            replacement.map_or_else(|| moved(set, &transaction).into(), |effect| effect.value())
        });
        let create = function(|_: JsValue, _: JsValue| export("Decoration.none"));
        let provide = function(|field: JsValue, _: JsValue| call("EditorView.decorations.from", &[field]));
        let spec = object(&[("create", create), ("update", update), ("provide", provide)]);
        Self { replace, extension: call("StateField.define", &[spec]) }
    }

    pub fn show(&self, view: &EditorView, decorations: Decorations) {
        let effect = self.replace.of(&decorations.finish());
        view.dispatch(&object(&[("effects", array([effect.into()]))]));
    }
}

/// Drops any block that the edit has left where [`Decorations::below`] would not put one.
fn moved(set: DecorationSet, transaction: &Transaction) -> DecorationSet {
    if !transaction.doc_changed() {
        return set;
    }
    let doc = transaction.new_doc();
    let keep = Closure::<dyn Fn(u32, u32, JsValue) -> bool>::new(move |at, _, decoration: JsValue| {
        match field(&field(&decoration, "spec"), "side").as_f64() {
            None => true,
            Some(side) if side < 0.0 => doc.line_at(at).start() == at,
            Some(_) => at == doc.length(),
        }
    });
    set.map(&transaction.changes()).update(&object(&[("filter", keep.as_ref().clone())]))
}

/// This builds a set of decorations for one document.
pub struct Decorations {
    doc: Text,
    ranges: Array,
}

impl Decorations {
    pub fn new(doc: Text) -> Self {
        Self { doc, ranges: Array::new() }
    }

    /// Gives text a class. An empty range is left out.
    pub fn mark(&mut self, from: u32, to: u32, class: &str) {
        if from < to {
            self.ranges.push(&Decoration::mark(&object(&[("class", class.into())])).range(from, to));
        }
    }

    /// Does likewise, with a sentence to show on hover.
    pub fn titled_mark(&mut self, from: u32, to: u32, class: &str, title: &str) {
        let spec = object(&[("class", class.into()), ("attributes", object(&[("title", title.into())]))]);
        if from < to {
            self.ranges.push(&Decoration::mark(&spec).range(from, to));
        }
    }

    /// Gives a class to the line that holds a position.
    pub fn line(&mut self, position: u32, class: &str) {
        let start = self.doc.line_at(position).start();
        self.ranges.push(&Decoration::line(&object(&[("class", class.into())])).range(start, start));
    }

    /// Shows an element under the line that holds a position.
    pub fn below(&mut self, position: u32, element: &Element) {
        let widget = WidgetType::new();
        let copy = field(element, "cloneNode").unchecked_into::<js_sys::Function>().bind1(element, &JsValue::TRUE);
        let _ = js_sys::Reflect::set(&widget, &"toDOM".into(), &copy);
        // With a block between a line and its line break, CodeMirror drops the break when that line is typed on. So the
        // block goes before the next line, if there is one.
        let end = self.doc.line_at(position).end();
        let (at, side) = if end < self.doc.length() { (end + 1, -1) } else { (end, 1) };
        let spec = object(&[("widget", widget.into()), ("block", true.into()), ("side", side.into())]);
        self.ranges.push(&Decoration::widget(&spec).range(at, at));
    }

    pub fn finish(self) -> JsValue {
        Decoration::set(&self.ranges, true).into()
    }
}
