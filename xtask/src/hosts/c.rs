//! This module packages and tests the C library.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{DUEL, TEST_FILES, VERSION, check_duel, example, files, libraries, packages_folder};
use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace;

/// These are the libraries that a build may write, on one system or another.
const LIBRARIES: [&str; 7] =
    ["libledger.a", "libledger.so", "libledger.dylib", "ledger.dll", "ledger.dll.lib", "ledger.lib", "libledger.dll.a"];

pub fn package(tools: &Tools) -> Result<PathBuf> {
    libraries::build(tools, "ledger-c", "ledger")?;
    let (scratch, built) = (tempfile::tempdir()?, workspace::target_folder(tools)?.join("release"));
    let folder = scratch.path();
    for name in LIBRARIES.iter().filter(|name| built.join(name).is_file()) {
        files::copy(built.join(name), folder.join("lib").join(name))?;
    }
    files::copy("bindings/c/include", folder.join("include"))?;
    files::copy_into(&folder.join("examples"), &["bindings/c/examples/duel.c", DUEL])?;
    files::add_notices(folder, "c.md")?;
    let archive = packages_folder(tools)?.join(format!("ledger-c-{VERSION}-{}.zip", libraries::platform()));
    files::zip(folder, &archive)?;
    Ok(archive)
}

pub fn test(tools: &Tools, package: &Path) -> Result<()> {
    announce("Testing the C package in an empty folder");
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    files::unzip(package, folder)?;
    files::copy_into(folder, &TEST_FILES)?;
    files::copy_into(folder, &["tests/hosts/c/misuse.c"])?;
    fs::write(folder.join("guide.c"), example("c.md", "c")?)?;
    let shell = |script: &str| tools.command("sh").current_dir(folder).args(["-ec", script]).read();
    check_duel(tools, "C", &shell(&example("c.md", "sh")?)?)?;

    let strict = "-Iinclude -Wall -Wextra -Wpedantic -Werror";
    shell(&format!("c++ {strict} -fsyntax-only -x c++ include/ledger.h"))?;
    let checker = if tools.find("valgrind").is_some() {
        "valgrind --quiet --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite --show-possibly-lost=no"
    } else {
        announce("Valgrind is not installed, so memory is not checked");
        ""
    };
    let run = |source: &str, argument: &str| {
        shell(&format!(
            "cc -std=c99 {strict} {source} -Llib -lledger -pthread -Wl,-rpath,lib -o program; {checker} ./program {argument}"
        ))
    };
    check_duel(tools, "C, shared", &run("examples/duel.c", "duel.ledger")?)?;
    ensure!(run("guide.c", "")? == "70\n", "the example in docs/c.md does not print what it says");
    announce(run("misuse.c", "screen.ledger")?.trim());
    Ok(())
}
