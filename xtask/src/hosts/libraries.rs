//! This module builds the native libraries, and keeps each platform's in `target/libraries/`.
//!
//! A package takes all that are there, so a release adds those of other machines before it packs.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;

use super::files;
use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

/// Gives this machine's name in .NET, such as `linux-x64`, which every package uses.
pub fn platform() -> String {
    let system = OS.replace("windows", "win").replace("macos", "osx");
    format!("{system}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"))
}

/// Builds a crate's shared library. Gives the folder that has a folder for each platform, with that library in it.
pub fn build(tools: &Tools, package: &str, library: &str) -> Result<PathBuf> {
    announce(format!("Building {package}"));
    tools.command("cargo").args(["build", "--locked", "--release", "--package", package]).run()?;
    let (target, file) = (workspace::target_folder(tools)?, format!("{DLL_PREFIX}{library}{DLL_SUFFIX}"));
    let folder = target.join("libraries").join(package);
    files::copy(target.join("release").join(&file), folder.join(platform()).join(file))?;
    Ok(folder)
}
