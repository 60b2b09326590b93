//! This module turns an opened file's bytes into text.
//!
//! The page itself reads only UTF-8. The tables of the other encodings would add much to its first load, so they are in
//! the worker.

use js_sys::Promise;
use ledger_core::syntax::decode_utf8;
use ledger_worker::protocol::{DecodedFile, Message, Question, Reply, Request, Response};
use wasm_bindgen_futures::JsFuture;
use web_sys::Worker;

use crate::browser::worker_address;
use crate::messages;

/// Gives a file's text, or the reason that it has none, worded to follow a colon.
pub async fn decode(bytes: Vec<u8>) -> Result<DecodedFile, String> {
    if let Some(text) = decode_utf8(&bytes) {
        return Ok(DecodedFile { text, warning: None });
    }
    // A worker of its own answers even while the page's worker is loading, busy or being replaced.
    if let Ok(worker) = Worker::new(&worker_address()) {
        let reply = ask(&worker, Question::Decode(bytes)).await;
        worker.terminate();
        if let Some(Reply::Response { response: Some(Response::Decoded(decoded)), .. }) = reply {
            return decoded;
        }
    }
    Err("it is not UTF-8 text, and the engine, which reads other encodings, is not answering".to_owned())
}

/// Waits for a new worker to say that it has loaded, and then asks it one question.
async fn ask(worker: &Worker, question: Question) -> Option<Reply> {
    next_message(worker).await?;
    messages::send(worker, &Message::Session(Request::Ask { ticket: 0, question }))?;
    next_message(worker).await
}

/// Gives the worker's next message, or `None` if it fails first.
async fn next_message(worker: &Worker) -> Option<Reply> {
    let event = Promise::new(&mut |resolve, reject| {
        worker.set_onmessage(Some(&resolve));
        worker.set_onerror(Some(&reject));
    });
    messages::read(&JsFuture::from(event).await.ok()?)
}
