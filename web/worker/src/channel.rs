//! This module is a worker's end of its line to the page. Messages travel as postcard bytes.

use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

pub fn bytes_of(event: &MessageEvent) -> Result<Vec<u8>, JsValue> {
    Ok(event.data().dyn_into::<Uint8Array>()?.to_vec())
}

pub fn send(reply: &impl Serialize) -> Result<(), JsValue> {
    scope().post_message(&Uint8Array::from(&encode(reply)?[..]))
}

pub fn encode(reply: &impl Serialize) -> Result<Vec<u8>, JsValue> {
    postcard::to_allocvec(reply).map_err(|_| "a reply could not be written".into())
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Wraps a handler of messages for JavaScript. An error is thrown, and so reaches the page.
pub fn handler(handle: impl Fn(MessageEvent) -> Result<(), JsValue> + 'static) -> js_sys::Function {
    Closure::<dyn Fn(MessageEvent) -> Result<(), JsValue>>::new(handle).into_js_value().unchecked_into()
}
