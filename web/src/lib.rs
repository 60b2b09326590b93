//! This is the Ledger playground's page. The engine runs in the worker, and none of it is linked here but the
//! tokenizer, the link codec and the message types.

pub mod browser;
pub mod chrome;
pub mod client;
pub mod cookbook;
pub mod decoding;
mod disk;
pub mod drafts;
pub mod editor;
mod history;
pub mod icon;
pub mod lab;
pub mod layout;
mod messages;
pub mod navigation;
pub mod paths;
pub mod pipeline;
mod project;
mod script;
pub mod state;
pub mod views;

use leptos::prelude::*;

/// Makes an empty page with no worker the context of what is built next.
pub fn provide() -> state::App {
    let app = state::App::provide();
    client::provide();
    drafts::provide();
    editor::provide();
    views::provide();
    app
}

pub fn start() {
    if let Some(splash) = document().get_element_by_id("splash") {
        splash.remove();
    }
    mount_to_body(|| {
        let app = provide();
        client::connect(app, browser::worker_address());
        navigation::follow(app);
        editor::listen_to_page_keys(app);
        browser::work_offline(app);
        layout::Layout()
    });
}
