//! `ledger lsp` offers the engine's editor services over the Language Server Protocol, on standard input and output.

mod convert;
mod diagnostics;
mod documents;
mod requests;
mod tokens;

use std::time::Duration;

use anyhow::{Context, Result};
use lsp_server::{Connection, ErrorCode, Message, Notification, RequestId, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as Notice,
};
use lsp_types::request::{RegisterCapability, Request as _, Shutdown};
use serde_json::{Value, json};

use self::diagnostics::Publisher;
use self::documents::Documents;
use self::requests::Formats;
use crate::exit::Verdict;

/// How long to wait for more, so that a burst of changes is checked once, at its end.
const QUIET_TIME: Duration = Duration::from_millis(30);

/// These are the arguments of `ledger lsp`.
#[derive(clap::Args)]
pub struct Arguments {
    /// Accepted because many editors pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: &Arguments) -> Result<Verdict> {
    let (connection, threads) = Connection::stdio();
    let verdict = serve(&connection);
    drop(connection);
    // After a failure the reading thread may still be waiting for input.
    let verdict = verdict?;
    threads.join().context("the editor sent something that is not the Language Server Protocol")?;
    Ok(verdict)
}

/// Answers one editor, from its `initialize` to its `exit`.
fn serve(connection: &Connection) -> Result<Verdict> {
    let (id, client) = connection.initialize_start().context("an editor must start the session with `initialize`")?;
    let server = json!({ "name": "ledger", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": server }))?;
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(watch_files().into())?;
    }

    let (mut documents, formats) = (Documents::new(folders(&client)), Formats::of(&client["capabilities"]));
    let (mut publisher, mut is_stale, mut waiting) = (Publisher::default(), false, None);
    while let Some(message) = waiting.take().or_else(|| connection.receiver.recv().ok()) {
        match message {
            Message::Request(request) if request.method == Shutdown::METHOD => {
                return shut_down(connection, request.id);
            }
            Message::Request(mut request) => {
                convert::repair_uris(&mut request.params);
                let response = requests::answer(&mut documents, &formats, request);
                waiting = connection.receiver.try_recv().ok();
                connection.sender.send(response.into())?;
            }
            Message::Notification(notification) if notification.method == Exit::METHOD => break,
            Message::Notification(notification) => {
                is_stale |= apply_notification(&mut documents, notification).is_some();
                waiting = connection.receiver.recv_timeout(QUIET_TIME).ok();
            }
            Message::Response(_) => {}
        }
        if is_stale && waiting.is_none() {
            is_stale = false;
            for notification in publisher.publish(&documents) {
                connection.sender.send(notification.into())?;
            }
        }
        if waiting.is_none() {
            documents.free_outdated();
        }
    }
    // The protocol asks for a failing status where no `shutdown` came first.
    Ok(Verdict::Failed)
}

/// Answers `shutdown`, and waits for `exit`. Until then, the protocol has notifications dropped and requests refused.
fn shut_down(connection: &Connection, id: RequestId) -> Result<Verdict> {
    connection.sender.send(Response::new_ok(id, ()).into())?;
    for message in &connection.receiver {
        match message {
            Message::Notification(notification) if notification.method == Exit::METHOD => break,
            Message::Request(request) => {
                let reason = "the server has been shut down".to_owned();
                connection
                    .sender
                    .send(Response::new_err(request.id, ErrorCode::InvalidRequest as i32, reason).into())?;
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    Ok(Verdict::Passed)
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentSymbolProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": tokens::TYPES, "tokenModifiers": [] }, "full": true },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

/// Builds the request that asks the editor to report changes on disk.
fn watch_files() -> lsp_server::Request {
    let watchers = json!({ "watchers": [{ "globPattern": "**/*.{ledger,play,csv,tsv}" }] });
    let registration = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": watchers });
    lsp_server::Request::new(0.into(), RegisterCapability::METHOD.into(), json!({ "registrations": [registration] }))
}

/// Gives the paths of the workspace's folders, from the parameters of `initialize`.
fn folders(client: &Value) -> Vec<String> {
    let listed = client["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    listed.chain([&client["rootUri"]]).filter_map(|uri| convert::path(uri.as_str()?)).collect()
}

/// Updates the documents. Gives `Some` if the notification may have changed any diagnostic.
fn apply_notification(documents: &mut Documents, notification: Notification) -> Option<()> {
    fn read<N: Notice>(params: Value) -> Option<N::Params> {
        serde_json::from_value(params).inspect_err(|error| eprintln!("ignored `{}`: {error}", N::METHOD)).ok()
    }
    let Notification { method, mut params } = notification;
    convert::repair_uris(&mut params);
    match method.as_str() {
        DidOpenTextDocument::METHOD => documents.open(read::<DidOpenTextDocument>(params)?.text_document),
        DidChangeTextDocument::METHOD => documents.change(read::<DidChangeTextDocument>(params)?),
        DidCloseTextDocument::METHOD => documents.close(&read::<DidCloseTextDocument>(params)?.text_document.uri),
        DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => documents.refresh_from_disk(),
        DidChangeWorkspaceFolders::METHOD => {
            documents.change_folders(&read::<DidChangeWorkspaceFolders>(params)?.event)
        }
        _ => return None,
    }
    Some(())
}
