//! Sends messages to a worker, and reads its replies.
//!
//! They travel as postcard bytes. Building JavaScript objects of them, field by field, takes far more code.

use js_sys::Uint8Array;
use ledger_worker::protocol::Message;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Worker;

use crate::browser::field;

/// Sends a message, or gives `None` if it cannot be sent.
pub fn send(worker: &Worker, message: &Message) -> Option<()> {
    worker.post_message(&Uint8Array::from(&postcard::to_allocvec(message).ok()?[..])).ok()
}

/// Reads the reply that a worker's event carries. An error event carries none.
pub fn read<T: DeserializeOwned>(event: &JsValue) -> Option<T> {
    postcard::from_bytes(&field(event, "data").dyn_into::<Uint8Array>().ok()?.to_vec()).ok()
}
