//! This worker turns the bytes of a file into text. It stands apart from the engine's, because the tables of the
//! encodings are large and few visits need them.

use ledger_core::syntax::{FileText, decode};
use ledger_worker::channel::{bytes_of, handler, scope, send};
use ledger_worker::protocol::DecodedFile;
use wasm_bindgen::JsValue;

fn main() -> Result<(), JsValue> {
    scope().set_onmessage(Some(&handler(|event| send(&decode_file(&bytes_of(&event)?)))));
    send(&())
}

fn decode_file(bytes: &[u8]) -> Result<DecodedFile, String> {
    let FileText { text, assumed_encoding } = decode(bytes).map_err(|error| error.to_string())?;
    Ok(DecodedFile { text, warning: assumed_encoding.map(|assumed| assumed.to_string()) })
}
