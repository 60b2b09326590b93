//! `cargo xtask dist`: the static site.

use std::path::PathBuf;

use anyhow::Result;

use crate::process::{Run, announce};
use crate::tools::{TRUNK, Tools, WASM_OPT};
use crate::workspace;

pub fn run(tools: &Tools) -> Result<()> {
    build_ledger(tools)?;
    build(tools)?;
    announce("The site is in dist/. Any static host can serve it, under any path.");
    Ok(())
}

pub fn build_ledger(tools: &Tools) -> Result<()> {
    announce("Building the ledger program");
    tools.command("cargo").args(["build", "--locked", "--bin", "ledger"]).run()
}

/// Writes the site and returns its folder. Needs the `ledger` program built.
pub fn build(tools: &Tools) -> Result<PathBuf> {
    tools.provide_wasm()?;
    tools.provide(&TRUNK)?;
    tools.provide(&WASM_OPT)?;
    bundle_scripts(tools)?;

    announce("Building the playground");
    // Offline, Trunk takes its helpers from PATH instead of downloading its own. It rejects the usual `NO_COLOR=1`.
    tools.command("trunk").args(["build", "--release", "--offline"]).env_remove("NO_COLOR").run()?;
    crate::package::add_to_site(tools, &workspace::root().join("dist"))?;

    announce("Writing the cookbook and the docs");
    let ledger = workspace::ledger_program(tools)?;
    tools.command(&ledger).args(["cookbook", "content", "--out", "dist/cookbook", "--base", "../"]).run()?;
    tools.command(&ledger).args(["render-docs", "docs", "--out", "dist/docs"]).run()?;
    Ok(workspace::root().join("dist"))
}

pub fn bundle_scripts(tools: &Tools) -> Result<()> {
    tools.provide_node_modules(".")?;
    announce("Bundling the playground's scripts");
    tools.command("npm").args(["run", "build"]).run()
}
