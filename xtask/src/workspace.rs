//! This module finds folders and versions in the checkout.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::Run;
use crate::tools::Tools;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn root() -> PathBuf {
    // Cargo sets this at run time too, which keeps a moved checkout working without a rebuild.
    let mut folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}

pub fn target_folder(tools: &Tools) -> Result<PathBuf> {
    Ok(metadata(tools)?["target_directory"].as_str().context("cargo names no target folder")?.into())
}

/// Gives the path of the `ledger` program that `cargo build` and `cargo test` both write.
pub fn ledger_program(tools: &Tools) -> Result<PathBuf> {
    Ok(target_folder(tools)?.join("debug").join(format!("ledger{}", env::consts::EXE_SUFFIX)))
}

/// Gives the folders of the workspace's crates that depend on a crate directly.
pub fn crates_using(tools: &Tools, dependency: &str) -> Result<Vec<PathBuf>> {
    let metadata = metadata(tools)?;
    let folders = items(&metadata["packages"])
        .filter(|package| items(&package["dependencies"]).any(|used| used["name"] == dependency))
        .filter_map(|package| Path::new(package["manifest_path"].as_str()?).parent());
    Ok(folders.map(Path::to_owned).collect())
}

/// Gives the version of a crate in `Cargo.lock`.
pub fn locked_version(name: &str) -> Result<String> {
    let lock = fs::read_to_string(root().join("Cargo.lock")).context("cannot read Cargo.lock")?;
    version_in(&lock, name).map(str::to_owned).with_context(|| format!("Cargo.lock does not list {name}"))
}

fn version_in<'a>(lock: &'a str, name: &str) -> Option<&'a str> {
    let head = format!("name = \"{name}\"");
    lock.lines().skip_while(|line| *line != head).nth(1)?.split('"').nth(1)
}

fn metadata(tools: &Tools) -> Result<Value> {
    let text = tools.command("cargo").args(["metadata", "--no-deps", "--format-version", "1"]).read()?;
    Ok(serde_json::from_str(&text)?)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::version_in;

    #[test]
    fn a_locked_version_is_found_by_whole_name_with_either_line_ending() {
        let lock = "name = \"a-b\"\r\nversion = \"1.0.0\"\r\n\r\nname = \"a\"\r\nversion = \"0.2.9\"\r\n";
        assert_eq!(version_in(lock, "a"), Some("0.2.9"));
        assert_eq!(version_in(lock, "b"), None);
    }
}
