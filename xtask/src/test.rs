//! `cargo xtask test` runs the tests: natively, in wasm, and on the built site in a browser.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::process::{Run, announce};
use crate::tools::{GECKODRIVER, Tools, WASM_PACK};
use crate::{dist, workspace};

const CHROMIUM_NAMES: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];

const FIREFOX_NAMES: [&str; 4] = [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];

pub fn all(tools: &Tools) -> Result<()> {
    // What cannot be installed is named before the long part.
    chromium(tools)?;
    chromedriver(tools)?;
    native(tools)?;
    language_server(tools)?;
    wasm(tools)?;
    crate::package::test(tools)?;
    browser(tools)?;
    announce("All tests passed");
    Ok(())
}

pub fn native(tools: &Tools) -> Result<()> {
    announce("Running the native tests");
    tools.command("cargo").args(["test", "--locked", "--no-fail-fast"]).run()
}

pub fn lsp(tools: &Tools) -> Result<()> {
    dist::build_ledger(tools)?;
    language_server(tools)
}

/// Tests the language server. The `ledger` program must have been built.
fn language_server(tools: &Tools) -> Result<()> {
    tools.provide_node_modules("tests/lsp")?;
    announce("Testing the language server");
    let mut command = tools.command("npm");
    command.arg("test").current_dir(workspace::root().join("tests/lsp"));
    command.env("LEDGER_BIN", workspace::ledger_program(tools)?).run()
}

pub fn wasm(tools: &Tools) -> Result<()> {
    let mut browsers = vec![("--chrome", "--chromedriver", chromedriver(tools)?)];
    let mut capabilities = json!({ "goog:chromeOptions": {
        "binary": chromium(tools)?,
        "args": ["disable-background-networking", "disable-component-update", "no-first-run"],
    }});
    if let Some(firefox) = browser_program(tools, "FIREFOX", &FIREFOX_NAMES) {
        tools.provide(&GECKODRIVER)?;
        browsers.push(("--firefox", "--geckodriver", tools.find("geckodriver").context("cannot find geckodriver")?));
        capabilities["moz:firefoxOptions"] = json!({ "binary": fs::canonicalize(firefox)? });
    } else {
        announce("Firefox is not installed, so the wasm tests run in Chromium alone");
    }
    tools.provide_wasm()?;
    tools.provide(&WASM_PACK)?;
    dist::bundle_scripts(tools)?;

    let folder = workspace::target_folder(tools)?;
    let settings = folder.join("webdriver.json");
    fs::create_dir_all(folder)?;
    fs::write(&settings, capabilities.to_string())?;

    let crates = workspace::crates_using(tools, "wasm-bindgen-test")?;
    ensure!(!crates.is_empty(), "no crate has wasm tests");
    for folder in crates {
        for (browser, driver_flag, driver) in &browsers {
            announce(format!("Running the wasm tests of {} ({})", folder.display(), &browser[2..]));
            let mut command = tools.command("wasm-pack");
            command.args(["test", "--headless", "--mode", "no-install", browser, driver_flag]).arg(driver);
            command.env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", &settings);
            command.env("WASM_BINDGEN_TEST_TIMEOUT", "300").env("WASM_BINDGEN_TEST_DRIVER_TIMEOUT", "60");
            command.arg(&folder).run()?;
        }
    }
    Ok(())
}

pub fn browser(tools: &Tools) -> Result<()> {
    chromium(tools)?;
    let site = dist::build(tools)?;
    tools.provide_node_modules("tests/browser")?;
    announce("Testing the built site in Chromium, and its main journey in Firefox");
    let mut command = tools.command("npm");
    command.arg("test").current_dir(workspace::root().join("tests/browser"));
    command.env("LEDGER_DIST", site).env("LEDGER_BIN", workspace::ledger_program(tools)?);
    command.envs(browser_program(tools, "FIREFOX", &FIREFOX_NAMES).map(|firefox| ("FIREFOX", firefox)));
    command.env("CHROMIUM", chromium(tools)?).run()
}

pub fn chromium(tools: &Tools) -> Result<PathBuf> {
    browser_program(tools, "CHROMIUM", &CHROMIUM_NAMES).context(
        "cannot find Chromium, and cannot install it; install Chromium or Chrome \
         (Debian: `apt install chromium chromium-driver`), or set CHROMIUM to its path",
    )
}

fn chromedriver(tools: &Tools) -> Result<PathBuf> {
    browser_program(tools, "CHROMEDRIVER", &["chromedriver"]).context(
        "cannot find chromedriver, and cannot install it; install the one that matches your browser \
         (Debian: `apt install chromium-driver`), or set CHROMEDRIVER to its path",
    )
}

/// Finds the program that an environment variable names or, without that variable, the first of these names.
fn browser_program(tools: &Tools, setting: &str, names: &[&str]) -> Option<PathBuf> {
    match env::var_os(setting) {
        Some(chosen) => tools.find(chosen),
        None => names.iter().find_map(|name| tools.find(name)),
    }
}
