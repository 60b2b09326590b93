//! These modules package Ledger for C, .NET and Godot, and test each package from an empty project.

pub mod c;
pub mod cross;
pub mod dotnet;
pub mod files;
pub mod godot;
mod libraries;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// These are the rules of the fight that every host plays.
const DUEL: &str = "engine/examples/duel.ledger";
/// These are the rules that every binding's tests use, and the lines that their commands must come to.
const TEST_FILES: [&str; 3] = [DUEL, "engine/tests/host/screen.ledger", "tests/hosts/commands.txt"];

/// A host is a kind of game that has a package of its own.
#[derive(Clone, Copy)]
pub enum Host {
    C,
    Dotnet,
    Godot,
}

impl Host {
    pub const ALL: [Self; 3] = [Self::C, Self::Dotnet, Self::Godot];

    pub fn named(word: &str) -> Option<Self> {
        ["c", "dotnet", "godot"].iter().position(|&name| name == word).map(|index| Self::ALL[index])
    }

    pub fn package(self, tools: &Tools) -> Result<PathBuf> {
        let package = [c::package, dotnet::package, godot::package][self as usize](tools)?;
        announce(format!("Wrote {}", package.display()));
        Ok(package)
    }

    pub fn test(self, tools: &Tools) -> Result<()> {
        [c::test, dotnet::test, godot::test][self as usize](tools, &self.package(tools)?)
    }
}

fn packages_folder(tools: &Tools) -> Result<PathBuf> {
    let folder = workspace::target_folder(tools)?.join("packages");
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Fails unless a host's account of the duel, which ends with the checksum, is the one that Rust gives.
fn check_duel(tools: &Tools, host: &str, printed: &str) -> Result<()> {
    let expected = tools.command("cargo").args(["run", "--quiet", "--locked", "--example", "game_loop"]).read()?;
    let printed = printed.replace("\r\n", "\n");
    ensure!(printed.trim() == expected.trim(), "in {host} the duel went\n{printed}\nand in Rust\n{expected}");
    announce(format!("{host}: {}", printed.trim().lines().last().unwrap_or_default()));
    Ok(())
}

fn page(name: &str) -> Result<String> {
    Ok(fs::read_to_string(workspace::root().join("docs").join(name))?)
}

/// Gives the first example in a language on a page of the docs.
fn example(page_name: &str, language: &str) -> Result<String> {
    let text = page(page_name)?;
    let found = text.split("```").find_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    found.map(str::to_owned).with_context(|| format!("{page_name} has no {language} example"))
}
