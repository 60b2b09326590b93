//! This module binds CodeMirror's classes, from the global `CM` that `js/codemirror.ts` defines. Positions count UTF-16
//! units.

use js_sys::{Array, Function, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement, MouseEvent};

use crate::browser::{field, object};

#[wasm_bindgen(js_namespace = CM)]
extern "C" {
    #[derive(Clone)]
    pub type EditorView;
    #[wasm_bindgen(constructor)]
    pub fn new(config: &JsValue) -> EditorView;
    #[wasm_bindgen(static_method_of = EditorView, js_name = scrollIntoView)]
    pub fn scroll_into_view(position: u32, options: &JsValue) -> JsValue;

    pub type Decoration;
    #[wasm_bindgen(static_method_of = Decoration)]
    pub fn mark(spec: &JsValue) -> Decoration;
    #[wasm_bindgen(static_method_of = Decoration)]
    pub fn line(spec: &JsValue) -> Decoration;
    #[wasm_bindgen(static_method_of = Decoration)]
    pub fn widget(spec: &JsValue) -> Decoration;
    #[wasm_bindgen(static_method_of = Decoration)]
    pub fn set(ranges: &Array, sort: bool) -> DecorationSet;

    pub type WidgetType;
    #[wasm_bindgen(constructor)]
    pub fn new() -> WidgetType;

    #[derive(Clone)]
    pub type StateEffect;
    #[wasm_bindgen(static_method_of = StateEffect)]
    pub fn define() -> StateEffectType;
}

#[wasm_bindgen]
extern "C" {
    pub type EditorState;
    #[wasm_bindgen(method, getter)]
    pub fn doc(this: &EditorState) -> Text;

    #[derive(Clone, PartialEq)]
    pub type Text;
    #[wasm_bindgen(method, js_name = toString)]
    pub fn text(this: &Text) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn length(this: &Text) -> u32;
    #[wasm_bindgen(method, js_name = sliceString)]
    pub fn slice(this: &Text, from: u32, to: u32) -> String;
    #[wasm_bindgen(method, js_name = lineAt)]
    pub fn line_at(this: &Text, position: u32) -> Line;

    pub type Line;
    #[wasm_bindgen(method, getter, js_name = from)]
    pub fn start(this: &Line) -> u32;
    #[wasm_bindgen(method, getter, js_name = to)]
    pub fn end(this: &Line) -> u32;
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Line) -> String;

    #[derive(Clone)]
    pub type DecorationSet;
    #[wasm_bindgen(method)]
    pub fn map(this: &DecorationSet, changes: &JsValue) -> DecorationSet;
    #[wasm_bindgen(method)]
    pub fn update(this: &DecorationSet, spec: &JsValue) -> DecorationSet;

    #[derive(Clone)]
    pub type StateEffectType;
    #[wasm_bindgen(method)]
    pub fn of(this: &StateEffectType, value: &JsValue) -> StateEffect;

    pub type Transaction;
    #[wasm_bindgen(method, getter)]
    pub fn effects(this: &Transaction) -> Vec<StateEffect>;
    #[wasm_bindgen(method, getter)]
    pub fn changes(this: &Transaction) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = docChanged)]
    pub fn doc_changed(this: &Transaction) -> bool;
    #[wasm_bindgen(method, getter, js_name = newDoc)]
    pub fn new_doc(this: &Transaction) -> Text;
    #[wasm_bindgen(method, js_name = isUserEvent)]
    pub fn is_user_event(this: &Transaction, kind: &str) -> bool;

    pub type ViewUpdate;
    #[wasm_bindgen(method, getter, js_name = docChanged)]
    pub fn doc_changed(this: &ViewUpdate) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn state(this: &ViewUpdate) -> EditorState;
    #[wasm_bindgen(method, getter, js_name = startState)]
    pub fn start_state(this: &ViewUpdate) -> EditorState;
    #[wasm_bindgen(method, getter)]
    pub fn transactions(this: &ViewUpdate) -> Vec<Transaction>;

    #[wasm_bindgen(method, getter)]
    pub fn state(this: &EditorView) -> EditorState;
    #[wasm_bindgen(method, getter)]
    pub fn dom(this: &EditorView) -> HtmlElement;
    #[wasm_bindgen(method, getter, js_name = hasFocus)]
    pub fn has_focus(this: &EditorView) -> bool;
    #[wasm_bindgen(method)]
    pub fn dispatch(this: &EditorView, transaction: &JsValue);
    #[wasm_bindgen(method)]
    pub fn focus(this: &EditorView);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &EditorView);
    #[wasm_bindgen(method, js_name = posAtCoords)]
    fn position_at(this: &EditorView, point: &JsValue, precise: bool) -> u32;
    #[wasm_bindgen(method, js_name = posAtDOM)]
    pub fn position_of(this: &EditorView, element: &Element) -> u32;

    #[wasm_bindgen(method)]
    pub fn range(this: &Decoration, from: u32, to: u32) -> JsValue;

    #[wasm_bindgen(method)]
    pub fn is(this: &StateEffect, kind: &StateEffectType) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &StateEffect) -> JsValue;
}

impl EditorView {
    pub fn doc(&self) -> Text {
        self.state().doc()
    }

    pub fn cursor(&self) -> u32 {
        number(&self.state(), "selection.main.head")
    }

    pub fn position_under(&self, event: &MouseEvent) -> u32 {
        self.position_at(&object(&[("x", event.client_x().into()), ("y", event.client_y().into())]), false)
    }

    pub fn has_selection(&self) -> bool {
        self.cursor() != number(&self.state(), "selection.main.anchor")
    }
}

/// Gives an export of the bundle, or a part of one, such as `EditorView.lineWrapping`.
pub fn export(path: &str) -> JsValue {
    descend(&field(&js_sys::global(), "CM"), path)
}

/// Calls an export, or a method of one: `keymap.of`.
pub fn call(path: &str, arguments: &[JsValue]) -> JsValue {
    let owner = path.rsplit_once('.').map(|(owner, _)| export(owner)).unwrap_or_default();
    let function: Function = export(path).unchecked_into();
    Reflect::apply(&function, &owner, &arguments.iter().collect())
        .unwrap_or_else(|error| wasm_bindgen::throw_val(error))
}

pub fn number(value: &JsValue, path: &str) -> u32 {
    descend(value, path).as_f64().unwrap_or_default() as u32
}

fn descend(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, name| field(&value, name))
}

pub fn array(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    items.into_iter().collect::<Array>().into()
}

/// Makes a JavaScript function of up to two arguments, which the garbage collector owns.
pub fn function<A: JsCast, B: JsCast>(body: impl Fn(A, B) -> JsValue + 'static) -> JsValue {
    let untyped = move |first: JsValue, second: JsValue| body(first.unchecked_into(), second.unchecked_into());
    Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(untyped).into_js_value()
}
