//! Finding the programs that a build needs, and installing the missing ones into `.tools/`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::process::{Run, announce};
use crate::workspace::{self, WASM_TARGET};

/// A program, and the places it can be had from, in the order they are tried.
pub struct Tool {
    program: &'static str,
    origins: &'static [Origin],
}

enum Origin {
    Conda(&'static str),
    Cargo(&'static str),
    Npm(&'static str),
}

pub const TRUNK: Tool =
    Tool { program: "trunk", origins: &[Origin::Conda("trunk=0.21"), Origin::Cargo("trunk@0.21.14")] };
pub const WASM_OPT: Tool =
    Tool { program: "wasm-opt", origins: &[Origin::Conda("binaryen"), Origin::Npm("binaryen@121")] };
pub const WASM_PACK: Tool =
    Tool { program: "wasm-pack", origins: &[Origin::Conda("wasm-pack"), Origin::Cargo("wasm-pack@0.14.0")] };
pub const GECKODRIVER: Tool =
    Tool { program: "geckodriver", origins: &[Origin::Conda("geckodriver"), Origin::Cargo("geckodriver")] };

/// The folders whose `package.json` a build or a test needs.
pub const NODE_FOLDERS: [&str; 2] = [".", "tests/browser"];

/// For a Rust that rustup cannot give the wasm target to.
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];

pub struct Tools {
    folder: PathBuf,
    search_path: OsString,
}

impl Tools {
    pub fn new() -> Self {
        let folder = workspace::root().join(".tools");
        let inherited = env::var_os("PATH").unwrap_or_default();
        // These two exist only where the ones on PATH would not do, so they come before it.
        let mut places = vec![folder.join("rust/bin"), folder.join("wasm-bindgen/bin")];
        places.extend(env::split_paths(&inherited));
        for tool in [TRUNK, WASM_OPT, WASM_PACK, GECKODRIVER] {
            places.extend(["bin", "Library/bin", "node_modules/.bin"].map(|bin| folder.join(tool.program).join(bin)));
        }
        Self { folder, search_path: env::join_paths(places).unwrap_or(inherited) }
    }

    pub fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, Some(&self.search_path), workspace::root()).ok()
    }

    /// A command that runs in the checkout's root and sees the installed tools.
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

    pub fn provide(&self, tool: &Tool) -> Result<()> {
        let Tool { program, origins } = tool;
        if self.find(program).is_some() {
            return Ok(());
        }
        announce(format!("Installing {program} into .tools/{program}"));
        let home = self.folder.join(program);
        for origin in *origins {
            let attempt = match origin {
                Origin::Conda(package) => self.conda_install(&home, &[package]),
                Origin::Cargo(package) => self.cargo_install(&home, &[package]),
                Origin::Npm(package) => self.command("npm").args(["install", package, "--prefix"]).arg(&home).run(),
            };
            match attempt {
                Ok(()) if self.find(program).is_some() => return Ok(()),
                Ok(()) => eprintln!("  that package has no {program}"),
                Err(error) => eprintln!("  {error:#}"),
            }
        }
        bail!("cannot install {program}; install it yourself, put it on PATH, and run this again")
    }

    /// Rust's wasm target, and the wasm-bindgen program that matches the library in `Cargo.lock`.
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
        ensure!(self.find("npm").is_some(), "cannot find npm; install Node.js 20 or later");
        let place = workspace::root().join(folder);
        let modified = |file| fs::metadata(place.join(file)).and_then(|facts| facts.modified()).ok();
        let locked = modified("package-lock.json").with_context(|| format!("{folder} has no package-lock.json"))?;
        if modified("node_modules/.package-lock.json").is_some_and(|installed| installed >= locked) {
            return Ok(());
        }
        announce(format!("Installing npm packages into {folder}/node_modules"));
        self.command("npm").arg("ci").current_dir(place).run()
    }

    fn provide_wasm_target(&self) -> Result<()> {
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

    fn conda_install(&self, home: &Path, packages: &[&str]) -> Result<()> {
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
