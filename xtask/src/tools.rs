//! This module finds the programs that a build needs, and installs those that are missing or too old into `.tools/`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::process::{Run, announce};
use crate::workspace::{self, WASM_TARGET};

/// A `Tool` is a program that a build needs.
pub struct Tool {
    program: &'static str,
    /// This is the oldest version that is known to work. An older one on PATH is passed over.
    min_version: &'static str,
    /// These are the places that it can be installed from, in the order that they are tried.
    origins: &'static [Origin],
    /// This is where its makers publish it ready-built, for when none of the origins works.
    releases: &'static str,
}

/// An `Origin` is a package manager, with the package to ask it for.
enum Origin {
    Conda(&'static str),
    Cargo(&'static str),
    Npm(&'static str),
}

pub const TRUNK: Tool = Tool {
    program: "trunk",
    min_version: "0.21",
    origins: &[Origin::Conda("trunk=0.21"), Origin::Cargo("trunk@0.21.14")],
    releases: "https://github.com/trunk-rs/trunk/releases/tag/v0.21.14",
};
pub const WASM_OPT: Tool = Tool {
    program: "wasm-opt",
    min_version: "121",
    origins: &[Origin::Conda("binaryen>=121"), Origin::Npm("binaryen@121")],
    releases: "https://github.com/WebAssembly/binaryen/releases",
};
pub const WASM_PACK: Tool = Tool {
    program: "wasm-pack",
    min_version: "0.14",
    origins: &[Origin::Conda("wasm-pack>=0.14"), Origin::Cargo("wasm-pack@0.14.0")],
    releases: "https://github.com/drager/wasm-pack/releases",
};
pub const GECKODRIVER: Tool = Tool {
    program: "geckodriver",
    min_version: "0.36",
    origins: &[Origin::Conda("geckodriver>=0.36"), Origin::Cargo("geckodriver")],
    releases: "https://github.com/mozilla/geckodriver/releases",
};

pub const DOTNET: Tool = Tool {
    program: "dotnet",
    min_version: "8",
    origins: &[Origin::Conda("dotnet-sdk=8")],
    releases: "https://dotnet.microsoft.com/download",
};

/// This is the oldest Node that the npm package, which the build runs, supports.
const MIN_NODE_VERSION: &str = "20.16";

/// The folders whose `package.json` a build or a test needs.
pub const NODE_FOLDERS: [&str; 2] = [".", "tests/browser"];

/// For a Rust that rustup cannot give the wasm target to.
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

/// `Tools` finds, installs and runs programs, on a PATH that starts with the installed ones.
pub struct Tools {
    folder: PathBuf,
    search_path: OsString,
}

impl Tools {
    pub fn new() -> Self {
        Self::in_folder(workspace::root().join(".tools"), env::var_os("PATH").unwrap_or_default())
    }

    fn in_folder(folder: PathBuf, inherited: OsString) -> Self {
        // A tool is installed only where the one on PATH would not do, so the installed ones come first.
        let mut places =
            vec![folder.join("rust/bin"), folder.join("wasm-bindgen/bin"), folder.join("dotnet/lib/dotnet")];
        for tool in [TRUNK, WASM_OPT, WASM_PACK, GECKODRIVER] {
            places.extend(["bin", "Library/bin", "node_modules/.bin"].map(|bin| folder.join(tool.program).join(bin)));
        }
        places.extend(env::split_paths(&inherited));
        Self { folder, search_path: env::join_paths(places).unwrap_or(inherited) }
    }

    pub fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, Some(&self.search_path), workspace::root()).ok()
    }

    /// Builds a command that runs in the checkout's root and sees the installed tools.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        // Windows finds `npm.cmd` only by its full name.
        let mut command = Command::new(self.find(&program).unwrap_or_else(|| program.as_ref().into()));
        command.current_dir(workspace::root()).env("PATH", &self.search_path);
        // Build scripts that watch what `cargo run` told this program would rerun on each switch to a plain `cargo`.
        for (name, _) in env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
                command.env_remove(name);
            }
        }
        command.env_remove("CARGO");
        command
    }

    pub fn provide_all(&self) -> Result<()> {
        self.provide_wasm()?;
        [TRUNK, WASM_OPT, WASM_PACK, GECKODRIVER].iter().try_for_each(|tool| self.provide(tool))?;
        NODE_FOLDERS.iter().try_for_each(|folder| self.provide_node_modules(folder))
    }

    /// Installs a tool, unless one that is new enough is already there.
    pub fn provide(&self, tool: &Tool) -> Result<()> {
        let Tool { program, min_version, origins, releases } = tool;
        let Err(problem) = self.check_version(program, min_version) else { return Ok(()) };
        announce(format!("Installing {program} into .tools/{program}: {problem}"));
        let home = self.folder.join(program);
        for origin in *origins {
            let attempt = match origin {
                Origin::Conda(package) => self.conda_install(&home, &[package]),
                Origin::Cargo(package) => self.cargo_install(&home, &[package]),
                Origin::Npm(package) => self.command("npm").args(["install", package, "--prefix"]).arg(&home).run(),
            };
            match attempt.and_then(|()| self.check_version(program, min_version)) {
                Ok(()) => return Ok(()),
                Err(error) => eprintln!("  {error:#}"),
            }
        }
        bail!(
            "{problem}, and installing it failed; download it ready-built from {releases}, put it on PATH, and run this again"
        )
    }

    /// Fails unless a program is there, and says that it has at least this version.
    fn check_version(&self, program: &str, min_version: &str) -> Result<()> {
        let path = self.find(program).with_context(|| format!("{program} is not on PATH"))?;
        // Trunk rejects the usual `NO_COLOR=1`.
        let answer = self.command(program).arg("--version").env_remove("NO_COLOR").read()?;
        let first_line = answer.lines().next().unwrap_or_default();
        ensure!(
            version_numbers(first_line) >= version_numbers(min_version),
            "{program} {min_version} or later is needed, but {} is `{first_line}`",
            path.display()
        );
        Ok(())
    }

    /// Installs Rust's wasm target, and the wasm-bindgen program that matches the library in `Cargo.lock`, if either is
    /// missing.
    pub fn provide_wasm(&self) -> Result<()> {
        self.provide_wasm_target()?;
        let version = workspace::locked_version("wasm-bindgen")?;
        let matches = |program| {
            let answer = self.command(program).arg("--version").read();
            answer.is_ok_and(|answer| answer.split_whitespace().any(|word| word == version))
        };
        if matches("wasm-bindgen") && matches("wasm-bindgen-test-runner") {
            return Ok(());
        }
        announce(format!("Installing wasm-bindgen {version} into .tools/wasm-bindgen (a few minutes, once)"));
        // The default features add TLS, for remote browsers, which takes longer to build than the rest.
        let package = format!("wasm-bindgen-cli@{version}");
        self.cargo_install(&self.folder.join("wasm-bindgen"), &[&package, "--no-default-features"])
            .with_context(|| format!("cannot install wasm-bindgen {version}; put that version on PATH"))
    }

    /// Runs `npm ci` in a folder, unless its packages are newer than its lock file.
    pub fn provide_node_modules(&self, folder: &str) -> Result<()> {
        self.check_version("node", MIN_NODE_VERSION).context("install a current Node.js")?;
        ensure!(self.find("npm").is_some(), "cannot find npm, which comes with Node.js");
        let place = workspace::root().join(folder);
        let modified = |file| fs::metadata(place.join(file)).and_then(|facts| facts.modified()).ok();
        let locked = modified("package-lock.json").with_context(|| format!("{folder} has no package-lock.json"))?;
        if modified("node_modules/.package-lock.json").is_some_and(|installed| installed >= locked) {
            return Ok(());
        }
        announce(format!("Installing npm packages into {folder}/node_modules"));
        self.command("npm").arg("ci").current_dir(place).run()
    }

    pub fn provide_wasm_target(&self) -> Result<()> {
        let libraries = self.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]).read()?;
        if Path::new(libraries.trim()).is_dir() {
            return Ok(());
        }
        announce(format!("Adding Rust's {WASM_TARGET} target"));
        let Err(error) = self.command("rustup").args(["target", "add", WASM_TARGET]).run() else { return Ok(()) };
        eprintln!("  {error:#}");
        announce("Installing a Rust that has it into .tools/rust");
        self.conda_install(&self.folder.join("rust"), &CONDA_RUST)
            .with_context(|| format!("cannot install the {WASM_TARGET} target; add it to your Rust"))
    }

    pub fn conda_install(&self, home: &Path, packages: &[&str]) -> Result<()> {
        ensure!(self.find("micromamba").is_some(), "micromamba, which would fetch it ready-built, is not on PATH");
        let mut command = self.command("micromamba");
        command.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(home);
        command.args(packages).run()
    }

    fn cargo_install(&self, home: &Path, package: &[&str]) -> Result<()> {
        let install = |flags: &[&str]| {
            let mut command = self.command("cargo");
            command.arg("install").args(package).args(flags).arg("--force").arg("--root").arg(home);
            // A tool runs for seconds, so optimising it would take more time than it saves.
            command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("CARGO_PROFILE_RELEASE_LTO", "off").run()
        };
        // A published lock file can name a version that is no longer to be had.
        install(&["--locked"]).or_else(|_| install(&[]))
    }
}

/// Gives the parts of the first version number in a text, such as `[0, 21, 14]` for `trunk 0.21.14`.
fn version_numbers(text: &str) -> Vec<u32> {
    let mut runs = text.split(|character: char| !character.is_ascii_digit() && character != '.');
    let version = runs.find(|run| run.starts_with(|first: char| first.is_ascii_digit())).unwrap_or_default();
    version.split('.').map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_found_in_each_form_that_the_tools_print() {
        assert_eq!(version_numbers("wasm-opt version 121 (version_121-5-gabc)"), [121]);
        assert_eq!(version_numbers("trunk 0.21.14"), [0, 21, 14]);
        assert_eq!(version_numbers("v20.9.0"), [20, 9, 0]);
        assert_eq!(version_numbers("no such option"), [0; 0]);
    }

    /// No installer is on this test's PATH, so nothing is downloaded.
    #[cfg(unix)]
    #[test]
    fn a_tool_that_is_too_old_is_passed_over() {
        use std::os::unix::fs::PermissionsExt;

        let scratch = tempfile::tempdir().unwrap();
        let add_wasm_opt = |folder: &str, version: u32| {
            let program = scratch.path().join(folder).join("wasm-opt");
            fs::create_dir_all(scratch.path().join(folder)).unwrap();
            fs::write(&program, format!("#!/bin/sh\necho wasm-opt version {version}\n")).unwrap();
            fs::set_permissions(program, fs::Permissions::from_mode(0o755)).unwrap();
        };
        let tools = Tools::in_folder(scratch.path().join("tools"), scratch.path().join("system").into());
        add_wasm_opt("system", 108);
        let error = tools.provide(&WASM_OPT).unwrap_err().to_string();
        assert!(error.contains("121 or later") && error.contains("version 108"), "{error}");
        add_wasm_opt("tools/wasm-opt/bin", 121);
        tools.provide(&WASM_OPT).unwrap();

        let error = tools.provide(&TRUNK).unwrap_err().to_string();
        assert!(error.contains("ready-built from https://github.com/trunk-rs/trunk/releases"), "{error}");
    }
}
