//! `cargo xtask dist` writes the static site.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::{Run, announce};
use crate::tools::{TRUNK, Tools, WASM_OPT};
use crate::workspace;

/// A `Part` is a piece of the site that is added beside the playground, once that is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The docs and the cookbook, as static pages.
    Pages,
    /// The npm package, and the shooter that is built on it.
    Package,
}

impl Part {
    /// This lists the parts in the order that they are built.
    pub const ALL: [Self; 2] = [Self::Pages, Self::Package];

    /// Gives the part that a path within the site belongs to, or `None` for the playground's own files.
    pub fn of(path: &Path) -> Option<Self> {
        match path.iter().next()?.to_str()? {
            "docs" | "cookbook" => Some(Self::Pages),
            name if name == "shooter" || name.ends_with(".tgz") => Some(Self::Package),
            _ => None,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Pages => "The docs and the cookbook",
            Self::Package => "The npm package and the shooter",
        }
    }

    pub fn build(self, tools: &Tools, site: &Path) -> Result<()> {
        match self {
            Self::Pages => write_pages(tools, site),
            Self::Package => crate::package::add_to_site(tools, site),
        }
    }
}

pub fn run(tools: &Tools) -> Result<()> {
    build(tools)?;
    announce("The site is in dist/. Any static host can serve it, under any path.");
    Ok(())
}

pub fn build_ledger(tools: &Tools) -> Result<()> {
    announce("Building the ledger program");
    tools.command("cargo").args(["build", "--locked", "--bin", "ledger"]).run()
}

/// Writes the whole site, and returns its folder.
pub fn build(tools: &Tools) -> Result<PathBuf> {
    let site = build_playground(tools)?;
    Part::ALL.into_iter().try_for_each(|part| part.build(tools, &site))?;
    Ok(site)
}

/// Replaces the site with the playground alone, and returns its folder.
pub fn build_playground(tools: &Tools) -> Result<PathBuf> {
    tools.provide_wasm()?;
    tools.provide(&TRUNK)?;
    tools.provide(&WASM_OPT)?;
    bundle_scripts(tools)?;

    announce("Building the playground");
    // Offline, Trunk takes its helpers from PATH instead of downloading its own. It rejects the usual `NO_COLOR=1`.
    tools.command("trunk").args(["build", "--release", "--offline"]).env_remove("NO_COLOR").run()?;
    Ok(workspace::root().join("dist"))
}

fn write_pages(tools: &Tools, site: &Path) -> Result<()> {
    build_ledger(tools)?;
    announce("Writing the cookbook and the docs");
    let ledger = workspace::ledger_program(tools)?;
    tools.command(&ledger).args(["cookbook", "content", "--base", "../", "--out"]).arg(site.join("cookbook")).run()?;
    tools.command(&ledger).args(["render-docs", "docs", "--out"]).arg(site.join("docs")).run()
}

pub fn bundle_scripts(tools: &Tools) -> Result<()> {
    tools.provide_node_modules(".")?;
    announce("Bundling the playground's scripts");
    tools.command("npm").args(["run", "build"]).run()
}
