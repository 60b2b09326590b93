//! This module does the small things that only the browser can do.

use std::time::Duration;

use js_sys::{Array, Function, Promise, Reflect};
use leptos::prelude::*;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, Event, EventTarget, HtmlAnchorElement, Storage, Url, UrlSearchParams};

use crate::state::App;

/// Saves text as a file.
pub fn download(name: &str, text: &str) {
    download_part(name, &text.into());
}

/// Saves a JavaScript string or `Uint8Array` as a file.
pub fn download_part(name: &str, part: &JsValue) {
    if try_download(name, part).is_err() {
        leptos::logging::error!("the browser would not download {name}");
    }
}

fn try_download(name: &str, part: &JsValue) -> Result<(), JsValue> {
    let options = BlobPropertyBag::new();
    // With a text type, some browsers would add `.txt` to the name.
    options.set_type("application/octet-stream");
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(part), &options)?;
    let address = Url::create_object_url_with_blob(&blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&address);
    link.set_download(name);
    link.click();
    set_timeout(move || drop(Url::revoke_object_url(&address)), Duration::from_secs(60));
    Ok(())
}

/// Puts text on the clipboard, and says whether that worked.
pub fn copy(text: &str) {
    let app = App::get();
    let clipboard = window().navigator().clipboard();
    // There is no clipboard on a page served over plain HTTP.
    let written = (!clipboard.is_undefined()).then(|| JsFuture::from(clipboard.write_text(text)));
    wasm_bindgen_futures::spawn_local(async move {
        let copied = match written {
            Some(written) => written.await.is_ok(),
            None => false,
        };
        app.notify(if copied { "Copied" } else { "The browser would not let this page copy" });
    });
}

pub fn reduced_motion() -> bool {
    matches_media("(prefers-reduced-motion: reduce)")
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// Gives `None` where storage is switched off.
pub fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn preference(name: &str) -> Option<String> {
    storage()?.get_item(&format!("ledger.{name}")).ok()?
}

/// Stores a preference. One that cannot be stored lasts for this visit, which is no loss worth a message.
pub fn set_preference(name: &str, value: &str) {
    if let Some(storage) = storage() {
        let _ = storage.set_item(&format!("ledger.{name}"), value);
    }
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    UrlSearchParams::new_with_str(&query).is_ok_and(|query| query.has("embed"))
}

/// Gives the page's address with no query or fragment.
pub fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// Gives the hash of the build that this page belongs to.
pub fn build() -> String {
    let meta = document().query_selector("meta[name=build]").ok().flatten();
    meta.and_then(|meta| meta.get_attribute("content")).unwrap_or_default()
}

/// Gives the worker's address. It carries this page's build, and a worker of any other build refuses to start.
pub fn worker_address() -> String {
    format!("worker-loader.js?{}", build())
}

/// Asks the browser not to clear the drafts when it runs short of room. It may refuse, and an older one cannot be
/// asked.
pub fn ask_for_persistent_storage() {
    if let Ok(answer) = call_method(&field(&window().navigator(), "storage"), "persist", &[]) {
        wasm_bindgen_futures::spawn_local(async move { drop(JsFuture::from(Promise::resolve(&answer)).await) });
    }
}

/// Installs the service worker once the first run shows, so that its downloads do not hold that up.
pub fn work_offline(app: App) {
    let started = Memo::new(move |started| started == Some(&true) || app.problems.read().is_some());
    Effect::new(move || {
        let workers = window().navigator().service_worker();
        if started.get() && !workers.is_undefined() {
            let registered = JsFuture::from(workers.register("sw.js"));
            // A private window may refuse, and the page works the same while it is online.
            wasm_bindgen_futures::spawn_local(async move { drop(registered.await) });
        }
    });
}

/// Listens for as long as the target lives.
pub fn listen<E: JsCast>(target: &EventTarget, name: &str, handle: impl Fn(E) + 'static) {
    let listener = Closure::<dyn Fn(Event)>::new(move |event: Event| handle(event.unchecked_into()));
    let _ = target.add_event_listener_with_callback(name, listener.into_js_value().unchecked_ref());
}

/// Makes a JavaScript object literal.
pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in fields {
        let _ = Reflect::set(&object, &JsValue::from_str(name), value);
    }
    object.into()
}

/// Calls a method of a JavaScript value. It is an error if there is no such method.
pub fn call_method(value: &JsValue, name: &str, arguments: &[JsValue]) -> Result<JsValue, JsValue> {
    field(value, name).dyn_into::<Function>()?.apply(value, &arguments.iter().collect())
}

/// Gives a field of a JavaScript value, or `undefined` if it has none.
pub fn field(value: &JsValue, name: &str) -> JsValue {
    Reflect::get(value, &JsValue::from_str(name)).unwrap_or_default()
}
