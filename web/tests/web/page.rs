//! A component on a page of its own, with no worker.

use std::any::Any;

use js_sys::Promise;
use ledger_tools::share::Project;
use ledger_web::browser;
use ledger_web::state::App;
use ledger_worker::protocol::Files;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement};

pub struct Page {
    pub app: App,
    root: Element,
    _mounted: Box<dyn Any>,
}

pub fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

impl Page {
    pub async fn with<V: IntoView + 'static>(opened: &[(&str, &str)], component: impl FnOnce() -> V + 'static) -> Self {
        load_codemirror().await;
        browser::storage().unwrap().clear().unwrap();
        let root = document().create_element("div").unwrap();
        document().body().unwrap().append_child(&root).unwrap();
        let project = Project { files: files(opened), ..Project::default() };
        let (sender, receiver) = std::sync::mpsc::channel();
        let mounted = mount_to(root.clone().unchecked_into(), move || {
            let app = ledger_web::provide();
            app.load(project);
            app.start_unsaved();
            sender.send(app).unwrap();
            component()
        });
        settle().await;
        Self { app: receiver.try_recv().unwrap(), root, _mounted: Box::new(mounted) }
    }

    pub async fn texts(&self, selector: &str) -> Vec<String> {
        settle().await;
        let found = self.root.query_selector_all(selector).unwrap();
        (0..found.length()).map(|index| found.get(index).unwrap().text_content().unwrap()).collect()
    }

    pub async fn find(&self, selector: &str) -> HtmlElement {
        settle().await;
        self.root.query_selector(selector).unwrap().expect(selector).unchecked_into()
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.root.remove();
    }
}

/// Lets effects run.
pub async fn settle() {
    let timer = Promise::new(&mut |resolve, _| drop(window().set_timeout_with_callback(&resolve)));
    JsFuture::from(timer).await.unwrap();
}

/// The test runner serves the crate's folder.
async fn load_codemirror() {
    if !browser::field(&window(), "CM").is_undefined() {
        return;
    }
    let script: HtmlElement = document().create_element("script").unwrap().unchecked_into();
    script.set_attribute("src", "/bundle/codemirror.js").unwrap();
    let loaded = Promise::new(&mut |resolve, reject| {
        script.set_onload(Some(&resolve));
        script.set_onerror(Some(&reject));
    });
    document().body().unwrap().append_child(&script).unwrap();
    JsFuture::from(loaded).await.expect("no bundle: run `npm ci && npm run build` in web/");
}
