//! `cargo xtask package` builds the npm package. This module also builds the shooter on it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{Run, announce};
use crate::tools::{Tools, WASM_OPT};
use crate::workspace::{self, WASM_TARGET};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run(tools: &Tools) -> Result<()> {
    let tarball = build(tools, &workspace::root().join("dist"))?;
    announce(format!("Install the package with `npm install {}`", tarball.display()));
    Ok(())
}

/// Adds the package and the shooter to a site that Trunk has built, so that neither is part of its first load.
pub fn add_to_site(tools: &Tools, site: &Path) -> Result<()> {
    build(tools, site)?;
    announce("Building the shooter");
    let folder = workspace::root().join("examples/shooter");
    tools.command("node").arg("build.mjs").arg(site.join("shooter")).current_dir(folder).run()
}

/// Installs the tarball into an empty project outside the checkout, and tests it there.
pub fn test(tools: &Tools) -> Result<()> {
    let tarball = build(tools, &workspace::target_folder(tools)?)?;
    announce("Testing the npm package in an empty project");
    tools.command("node").arg("tests/package/run.mjs").arg(tarball).run()
}

/// Writes the tarball into a folder, and returns its path.
pub fn build(tools: &Tools, destination: &Path) -> Result<PathBuf> {
    tools.provide_wasm_target()?;
    tools.provide(&WASM_OPT)?;
    tools.provide_node_modules(".")?;
    announce("Building the npm package");
    let folder = workspace::root().join("bindings/js");
    let mut cargo = tools.command("cargo");
    cargo
        .args([
            "rustc",
            "--locked",
            "--release",
            "--package",
            "ledger-c",
            "--crate-type",
            "cdylib",
            "--target",
            WASM_TARGET,
        ])
        .run()?;
    let compiled = workspace::target_folder(tools)?.join(WASM_TARGET).join("release/ledger.wasm");
    let optimised = compiled.with_extension("small.wasm");
    let modified = |file: &Path| fs::metadata(file).and_then(|facts| facts.modified()).ok();
    if modified(&optimised) <= modified(&compiled) {
        let features = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue"];
        let mut optimise = tools.command("wasm-opt");
        optimise.args(features.map(|feature| format!("--enable-{feature}")));
        optimise.args(["-O", "--strip-debug"]).arg(compiled).arg("-o").arg(&optimised).run()?;
    }

    tools.command("node").args(["build.mjs", VERSION]).arg(optimised).current_dir(&folder).run()?;
    fs::create_dir_all(destination)?;
    let mut pack = tools.command("npm");
    pack.args(["pack", "--loglevel=warn", "--pack-destination"])
        .arg(destination)
        .current_dir(folder.join("out"))
        .run()?;
    Ok(destination.join(format!("ledger-engine-{VERSION}.tgz")))
}
