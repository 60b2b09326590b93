//! This module packages and tests the .NET library, for NuGet and for Unity.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{TEST_FILES, VERSION, check_duel, example, files, libraries, packages_folder};
use crate::process::{Run, announce};
use crate::tools::{DOTNET, Tools};

pub fn package(tools: &Tools) -> Result<PathBuf> {
    tools.provide(&DOTNET)?;
    let (natives, packages) = (libraries::build(tools, "ledger-c", "ledger")?, packages_folder(tools)?);
    let scratch = tempfile::tempdir()?;
    let (nuget, unity) = (scratch.path().join("nuget"), scratch.path().join("unity/com.ledger.engine"));
    for folder in [&nuget, &unity] {
        files::copy("bindings/dotnet/Runtime", folder.join("Runtime"))?;
        files::add_notices(folder, "dotnet.md")?;
    }
    files::copy_into(&unity, &["bindings/dotnet/package.json"])?;
    files::copy(&natives, unity.join("Runtime/Plugins"))?;
    files::zip(&scratch.path().join("unity"), &packages.join(format!("ledger-unity-{VERSION}.zip")))?;

    files::copy_into(&nuget, &["bindings/dotnet/Ledger.Engine.csproj"])?;
    for platform in fs::read_dir(&natives)? {
        let platform = platform?;
        files::copy(platform.path(), nuget.join("runtimes").join(platform.file_name()).join("native"))?;
    }
    let mut pack = dotnet(tools, &nuget, &packages);
    pack.args(["pack", "--nologo", &format!("-p:Version={VERSION}"), "--output"]).arg(&packages).run()?;
    Ok(packages.join(format!("Ledger.Engine.{VERSION}.nupkg")))
}

pub fn test(tools: &Tools, package: &Path) -> Result<()> {
    announce("Testing the .NET package in an empty project");
    let project = build_project(tools, package, "tests/hosts/dotnet", |folder| {
        files::copy_into(folder, &TEST_FILES)?;
        Ok(fs::write(folder.join("Duel.cs"), example("dotnet.md", "csharp")?)?)
    })?;
    let folder = project.path();
    let on_dotnet = |word| dotnet(tools, folder, folder).args(["bin/Release/net8.0/Tests.dll", word]).read();
    check_duel(tools, ".NET", &on_dotnet("duel")?)?;
    announce(on_dotnet("test")?.trim());

    if tools.find("mono").is_none() {
        announce("Mono is not installed, so the package is tested on .NET alone");
        return Ok(());
    }
    // Mono looks for a native library beside the assembly, as Unity does among its plugins.
    let natives = folder.join("bin/Release/net8.0/runtimes").join(libraries::platform()).join("native");
    files::copy(natives, folder.join("bin/Release/netstandard2.1"))?;
    let on_mono =
        |word| tools.command("mono").current_dir(folder).args(["bin/Release/netstandard2.1/Tests.dll", word]).read();
    check_duel(tools, "Mono", &on_mono("duel")?)?;
    announce(on_mono("test")?.trim());
    Ok(())
}

/// Builds a copy of a project of the checkout against the package, once `prepare` has added to it.
pub fn build_project(
    tools: &Tools,
    package: &Path,
    source: &str,
    prepare: impl FnOnce(&Path) -> Result<()>,
) -> Result<TempDir> {
    let project = tempfile::tempdir()?;
    files::copy(source, project.path())?;
    prepare(project.path())?;
    let packages = package.parent().context("the package is in no folder")?;
    dotnet(tools, project.path(), packages).args(["build", "--nologo", "--configuration", "Release"]).run()?;
    Ok(project)
}

/// Builds a `dotnet` command for a folder. It takes packages from `source` alone, and keeps them in that folder.
pub fn dotnet(tools: &Tools, folder: &Path, source: &Path) -> Command {
    let mut command = tools.command("dotnet");
    command.current_dir(folder).env("RestoreSources", source).env("NUGET_PACKAGES", folder.join(".packages"));
    command.envs([("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1"), ("NuGetAudit", "false")]);
    // No compiler is left running afterwards.
    command.envs([("UseSharedCompilation", "false"), ("MSBUILDDISABLENODEREUSE", "1")]);
    command
}
