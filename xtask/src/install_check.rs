//! `cargo xtask install-check` tries each of the README's ways to install, outside the checkout and on its last commit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::hosts::Host;
use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

/// These are the crates that are published. Each comes after those that it depends on.
const CRATES: [&str; 4] = ["ledger-core", "ledger-tools", "ledger-engine", "ledger-cli"];

pub fn run(tools: &Tools) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let check =
        Check { tools, scratch: scratch.path(), builds: workspace::target_folder(tools)?.join("install-check") };
    if !tools.command("git").args(["status", "--porcelain"]).read()?.is_empty() {
        announce("The checkout has changes that are not committed; they are not checked");
    }
    let clone = check.scratch.join("ledger");
    tools.command("git").args(["clone", "--quiet", "."]).arg(&clone).run()?;
    let url = format!("file:///{}", clone.to_string_lossy().replace('\\', "/").trim_start_matches('/'));

    announce("Installing the program from a git URL");
    check.install("from-git", &["--locked", "--git", &url, "ledger-cli"])?;
    announce("Packaging the crates, and installing the program from the packages");
    check.packages(&clone)?;
    announce("Depending on the engine by git URL");
    check.dependent(&url, &clone)?;
    crate::package::test(tools)?;
    Host::ALL.iter().try_for_each(|host| host.test(tools))?;
    announce("Every way to install works");
    Ok(())
}

/// A `Check` holds the folders and tools that the checks share.
struct Check<'a> {
    tools: &'a Tools,
    scratch: &'a Path,
    /// One folder for every build, kept between runs, so that each dependency compiles once.
    builds: PathBuf,
}

impl Check<'_> {
    fn cargo(&self, folder: &Path) -> Command {
        let mut command = self.tools.command("cargo");
        command.current_dir(folder).env("CARGO_TARGET_DIR", &self.builds);
        // What is checked is that the files are all there, so the quickest build will do.
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        for name in ["ledger-core", "ledger-tools"] {
            command.arg("--config").arg(format!("profile.dev.package.{name}.opt-level=0"));
        }
        command
    }

    /// Installs `ledger` into a folder of its own, and uses it there as a newcomer would.
    fn install(&self, name: &str, origin: &[&str]) -> Result<()> {
        let home = self.scratch.join(name);
        self.cargo(self.scratch).args(["install", "--debug", "--root", name]).args(origin).run()?;
        let ledger =
            |arguments: &[&str]| Command::new(home.join("bin/ledger")).current_dir(&home).args(arguments).read();
        ledger(&["new", "first"])?;
        let report = ledger(&["play", "first.play"])?;
        ensure!(report.trim_end().ends_with("all passing"), "the installed program reported:\n{report}");
        // These two need what the program embeds.
        ledger(&["unlink", "r1.dodge.0.0.00000000", "dodge"])?;
        ledger(&["cookbook", ".", "--out", "site"])?;
        ensure!(home.join("site/dodge.html").is_file(), "the installed program wrote no cookbook page");
        Ok(())
    }

    /// Packages the crates as for a registry, and installs the program from those packages.
    fn packages(&self, clone: &Path) -> Result<()> {
        self.cargo(clone).arg("package").args(CRATES.iter().flat_map(|name| ["-p", name])).run()?;
        let version = env!("CARGO_PKG_VERSION");
        for name in CRATES {
            let package = self.builds.join(format!("package/{name}-{version}.crate"));
            self.tools.command("tar").current_dir(self.scratch).arg("-xzf").arg(package).run()?;
        }
        // The packaged program asks the registry for the inner crates, so it is pointed at their packages.
        let [core, tools] = ["ledger-core", "ledger-tools"].map(|name| {
            format!("patch.crates-io.{name}.path='{}'", self.scratch.join(format!("{name}-{version}")).display())
        });
        self.install(
            "from-packages",
            &["--path", &format!("ledger-cli-{version}"), "--config", &core, "--config", &tools],
        )
    }

    /// Builds and runs a game that depends on the engine, and checks that it compiles none of the tools. Its program is
    /// the example in the engine's README, which asserts its own results.
    fn dependent(&self, url: &str, clone: &Path) -> Result<()> {
        let game = self.scratch.join("game");
        self.cargo(self.scratch).args(["new", "--quiet", "--vcs", "none", "game"]).run()?;
        self.cargo(&game).args(["add", "--quiet", "ledger-engine", "--git", url]).run()?;
        let readme = fs::read_to_string(clone.join("engine/README.md"))?;
        let example =
            readme.split("```").find_map(|block| block.strip_prefix("rust")).context("the README has no example")?;
        let body = example.replace("\n# ", "\n");
        fs::write(game.join("src/main.rs"), format!("fn main() -> Result<(), Box<dyn std::error::Error>> {{{body}}}"))?;
        self.cargo(&game).args(["run", "--quiet"]).run()?;

        let tree = self.cargo(&game).args(["tree", "--prefix", "none", "--target", "all"]).read()?;
        let compiles = |name| tree.lines().any(|line| line.split(' ').next() == Some(name));
        ensure!(
            compiles("ledger-core") && !compiles("ledger-tools"),
            "a game must compile the core and no tools:\n{tree}"
        );
        Ok(())
    }
}
