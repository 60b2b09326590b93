//! `cargo xtask test cross` plays the duel on Windows and on ARM, from a Linux machine with their emulators.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{DUEL, check_duel};
use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

/// A platform is another kind of machine, with what builds for it and what runs its programs.
struct Platform {
    name: &'static str,
    target: &'static str,
    compiler: &'static str,
    /// These are the system's libraries that Rust's own needs.
    libraries: &'static [&'static str],
    emulator: &'static [&'static str],
}

const PLATFORMS: [Platform; 2] = [
    Platform {
        name: "Windows",
        target: "x86_64-pc-windows-gnu",
        compiler: "x86_64-w64-mingw32-gcc",
        libraries: &["-lws2_32", "-luserenv", "-lntdll"],
        emulator: &["wine"],
    },
    Platform {
        name: "ARM",
        target: "aarch64-unknown-linux-gnu",
        compiler: "aarch64-linux-gnu-gcc",
        libraries: &["-lm"],
        emulator: &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    },
];

const DEBIAN_PACKAGES: &str =
    "gcc-mingw-w64-x86-64-win32 wine wine64 gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user";

/// Rust's library takes its random numbers from a DLL that Wine 8 lacks. This stands in for it.
const RANDOM_DLL: &str = "unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }";

pub fn test(tools: &Tools) -> Result<()> {
    for program in PLATFORMS.iter().flat_map(|platform| [platform.compiler, platform.emulator[0]]) {
        ensure!(tools.find(program).is_some(), "cannot find {program}; on Debian, install {DEBIAN_PACKAGES}");
    }
    let (scratch, builds) = (tempfile::tempdir()?, workspace::target_folder(tools)?.join("cross"));
    let folder = scratch.path();
    fs::write(folder.join("random.c"), RANDOM_DLL)?;
    tools
        .command(PLATFORMS[0].compiler)
        .current_dir(folder)
        .args(["-shared", "random.c", "-o", "bcryptprimitives.dll"])
        .run()?;
    for Platform { name, target, compiler, libraries, emulator } in PLATFORMS {
        announce(format!("Building the C library for {name}"));
        let mut build = cargo_for(tools, target)?;
        build.args(["--locked", "--release", "--package", "ledger-c", "--crate-type", "staticlib", "--target", target]);
        build.arg("--target-dir").arg(&builds).run()?;
        let (library, program) = (builds.join(target).join("release/libledger.a"), folder.join(format!("{name}.exe")));
        let mut link = tools.command(compiler);
        link.args(["-Ibindings/c/include", "bindings/c/examples/duel.c"])
            .arg(library)
            .args(libraries)
            .arg("-o")
            .arg(&program)
            .run()?;
        let mut run = tools.command(emulator[0]);
        run.env("WINEPREFIX", builds.join("wine")).env("WINEDEBUG", "-all");
        check_duel(tools, name, &run.args(&emulator[1..]).arg(program).arg(DUEL).read()?)?;
    }
    Ok(())
}

/// Starts a `cargo rustc` that can build for a target. Without rustup's copy of Rust's own library, it builds that too.
fn cargo_for(tools: &Tools, target: &str) -> Result<Command> {
    let mut cargo = tools.command("cargo");
    cargo.arg("rustc");
    if tools.command("rustup").args(["target", "add", target]).read().is_err() {
        let version = tools.command("rustc").arg("--version").read()?;
        let version = version.split(' ').nth(1).context("rustc names no version")?;
        let home = workspace::root().join(".tools/rust-src");
        let source = home.join("lib/rustlib/src/rust/library");
        if !source.is_dir() {
            tools.conda_install(&home, &["--no-deps", &format!("rust-src={version}")])?;
        }
        cargo.arg("-Zbuild-std").env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    }
    Ok(cargo)
}
