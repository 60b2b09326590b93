//! This module turns an opened file's bytes into text.
//!
//! The page itself reads only UTF-8. The tables of the other encodings would add much to its first load, so they are in
//! a worker that is started when a file needs it.

use js_sys::{Promise, Uint8Array};
use ledger_core::syntax::decode_utf8;
use ledger_worker::protocol::DecodedFile;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Worker, WorkerOptions};

use crate::browser::worker_address;
use crate::messages;

/// Gives a file's text, or the reason that it has none, worded to follow a colon.
pub async fn decode(bytes: Vec<u8>) -> Result<DecodedFile, String> {
    if let Some(text) = decode_utf8(&bytes) {
        return Ok(DecodedFile { text, warning: None });
    }
    let options = WorkerOptions::new();
    options.set_name("decoder");
    if let Ok(worker) = Worker::new_with_options(&worker_address(), &options) {
        let reply = ask(&worker, &bytes).await;
        worker.terminate();
        if let Some(decoded) = reply {
            return decoded;
        }
    }
    Err("it is not UTF-8 text, and the code that reads other encodings could not be loaded".to_owned())
}

/// Waits for a new worker to say that it has loaded, and then has it decode some bytes.
async fn ask(worker: &Worker, bytes: &[u8]) -> Option<Result<DecodedFile, String>> {
    next_message::<()>(worker).await?;
    worker.post_message(&Uint8Array::from(bytes)).ok()?;
    next_message(worker).await
}

/// Gives the worker's next message, or `None` if it fails first.
async fn next_message<T: DeserializeOwned>(worker: &Worker) -> Option<T> {
    let event = Promise::new(&mut |resolve, reject| {
        worker.set_onmessage(Some(&resolve));
        worker.set_onerror(Some(&reject));
    });
    messages::read(&JsFuture::from(event).await.ok()?)
}
