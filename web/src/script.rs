//! This module binds the scripts that are fetched on first use, so that they add nothing to the first load.

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlElement;

use crate::browser::{self, field};

/// A script is a bundle of `js/`, which puts its exports in a global.
pub struct Script {
    file: &'static str,
    global: &'static str,
}

pub const DISK: Script = Script { file: "disk.js", global: "Disk" };
pub const SHEET: Script = Script { file: "sheet.js", global: "Sheet" };

impl Script {
    /// Calls one of the script's functions, and waits for its result. An error is a phrase that can follow a colon.
    pub async fn call(&self, function: &str, arguments: &[JsValue]) -> Result<JsValue, String> {
        let exports = self.load().await?;
        settle(browser::call_method(&exports, function, arguments)).await.map_err(|error| reason(&error))
    }

    async fn load(&self) -> Result<JsValue, String> {
        let exports = || field(&window(), self.global);
        if exports().is_undefined() {
            let fetched = settle(fetch(self.file)).await;
            fetched.map_err(|_| "a part of the playground could not be fetched, so check the connection")?;
        }
        match field(&exports(), "build").as_string() == Some(browser::build()) {
            true => Ok(exports()),
            false => Err("the playground has been updated, so reload this page".to_owned()),
        }
    }
}

/// Waits for the result of a call that may have given a promise.
pub async fn settle(result: Result<JsValue, JsValue>) -> Result<JsValue, JsValue> {
    JsFuture::from(Promise::resolve(&result?)).await
}

pub fn reason(error: &JsValue) -> String {
    field(error, "message").as_string().unwrap_or_default().trim_end_matches('.').to_owned()
}

fn fetch(file: &str) -> Result<JsValue, JsValue> {
    let script: HtmlElement = document().create_element("script")?.unchecked_into();
    script.set_attribute("src", &format!("{file}?{}", browser::build()))?;
    let loaded = Promise::new(&mut |resolve, reject| {
        script.set_onload(Some(&resolve));
        script.set_onerror(Some(&reject));
    });
    document().body().ok_or(JsValue::NULL)?.append_child(&script)?;
    Ok(loaded.into())
}
