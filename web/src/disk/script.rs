//! This module binds `js/disk.ts`, which is fetched on first use so that it adds nothing to the first load.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

use crate::browser::{self, field};
use wasm_bindgen::JsCast;

/// Calls one of the script's functions, and waits for its result. An error is a phrase that can follow a colon.
pub async fn call(function: &str, arguments: &[JsValue]) -> Result<JsValue, String> {
    let script = load().await?;
    settle(browser::call_method(&script, function, arguments)).await.map_err(|error| reason(&error))
}

/// Waits for the result of a call that may have given a promise.
pub async fn settle(result: Result<JsValue, JsValue>) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::resolve(&result?)).await
}

pub fn reason(error: &JsValue) -> String {
    field(error, "message").as_string().unwrap_or_default().trim_end_matches('.').to_owned()
}

async fn load() -> Result<JsValue, String> {
    let exports = || field(&window(), "Disk");
    if exports().is_undefined() {
        let fetched = settle(fetch()).await;
        fetched.map_err(|_| "a part of the playground could not be fetched, so check the connection")?;
    }
    match field(&exports(), "build").as_string() == Some(browser::build()) {
        true => Ok(exports()),
        false => Err("the playground has been updated, so reload this page".to_owned()),
    }
}

fn fetch() -> Result<JsValue, JsValue> {
    let script: HtmlElement = document().create_element("script")?.unchecked_into();
    script.set_attribute("src", &format!("disk.js?{}", browser::build()))?;
    let loaded = Promise::new(&mut |resolve, reject| {
        script.set_onload(Some(&resolve));
        script.set_onerror(Some(&reject));
    });
    document().body().ok_or(JsValue::NULL)?.append_child(&script)?;
    Ok(loaded.into())
}
