//! `cargo xtask bench hosts` times one frame of a game from each language, through its package.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{ROUNDS, cargo};
use crate::hosts::{Host, dotnet, files, godot};
use crate::package;
use crate::process::{Run, announce};
use crate::tools::Tools;

/// A contender is a language, with what runs its frames and gives what they printed.
type Contender<'a> = (&'a str, &'a dyn Fn() -> Result<String>);

pub fn hosts(tools: &Tools) -> Result<()> {
    let add_rules = |folder: &Path| files::copy("content/slices/arpg", folder);
    let js = tempfile::tempdir()?;
    files::copy("bench/hosts/js", js.path())?;
    add_rules(js.path())?;
    let tarball = package::build(tools, js.path())?;
    tools
        .command("npm")
        .current_dir(js.path())
        .args(["install", "--offline", "--silent", "--prefix", "."])
        .arg(tarball)
        .run()?;
    let node = |script: &str| tools.command("node").current_dir(js.path()).arg(script).read();
    let nupkg = Host::Dotnet.package(tools)?;
    let csharp = dotnet::build_project(tools, &nupkg, "bench/hosts/dotnet", add_rules)?;
    let gdscript = godot::Project::new(tools, &Host::Godot.package(tools)?, "bench/hosts/godot", add_rules)?;

    announce("Timing a frame of 200 units");
    let contenders: [Contender; 4] = [
        ("Rust", &|| cargo(tools, "run")?.args(["--bin", "frame"]).read()),
        ("JavaScript", &|| node("frame.mjs")),
        ("C#", &|| dotnet::dotnet(tools, csharp.path(), csharp.path()).arg("bin/Release/net8.0/Frame.dll").read()),
        ("GDScript", &|| gdscript.run(&["--script", "frame.gd"])),
    ];
    let (mut best, mut checksums) = ([f64::INFINITY; 4], Vec::new());
    for _ in 0..ROUNDS {
        for ((name, run), best) in contenders.iter().zip(&mut best) {
            let printed = run()?;
            let last = printed.lines().last().and_then(|line| line.split_once(' '));
            let (microseconds, checksum) = last.with_context(|| format!("{name} printed:\n{printed}"))?;
            *best = best.min(microseconds.parse()?);
            checksums.push(checksum.to_owned());
            ensure!(checksum == checksums[0], "{name} reached another world than Rust did");
        }
    }
    println!("| From | A frame | Against Rust |\n|---|--:|--:|");
    for ((name, _), time) in contenders.iter().zip(best) {
        println!("| {name} | {time:.0} µs | {:.2} |", time / best[0]);
    }
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (milliseconds, best) in node("worlds.mjs")?.split_whitespace().zip(&mut best) {
            *best = best.min(milliseconds.parse()?);
        }
    }
    let [growing, grown] = best;
    println!("\nIn Node, a new world takes {growing:.2} ms while memory grows, and then {grown:.2} ms");
    Ok(())
}
