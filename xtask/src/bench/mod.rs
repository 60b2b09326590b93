//! `cargo xtask bench` measures the tables of `docs/performance.md`.

mod hosts;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::process::{Run, announce};
use crate::tools::Tools;
use crate::workspace::WASM_TARGET;
use crate::{dist, test, workspace};

pub use hosts::hosts;

const SIM_PLAY: &str = "content/cookbook/mechanics/armour-duel.play";
const SIM_RUNS: &str = "100000";
const ROUNDS: usize = 5;

pub fn all(tools: &Tools) -> Result<()> {
    [peers, engine, memory, wasm, sim, search, mutate, project].iter().try_for_each(|part| part(tools))
}

pub fn peers(tools: &Tools) -> Result<()> {
    announce("Timing Ledger against plain Rust, Lua 5.4, Rhai and LuaJIT");
    cargo(tools, "run")?.args(["--bin", "peers", "--features", "lua54,rhai"]).run()?;
    cargo(tools, "run")?.args(["--bin", "peers", "--features", "luajit"]).run()
}

pub fn engine(tools: &Tools) -> Result<()> {
    announce("Timing events, growth and snapshots");
    cargo(tools, "run")?.args(["--bin", "engine"]).run()
}

pub fn search(tools: &Tools) -> Result<()> {
    announce("Timing searches");
    cargo(tools, "run")?.args(["--bin", "search"]).run()
}

pub fn memory(tools: &Tools) -> Result<()> {
    announce("Counting allocations and memory");
    cargo(tools, "run")?.args(["--bin", "memory", "--features", "memory"]).run()
}

pub fn wasm(tools: &Tools) -> Result<()> {
    tools.provide_wasm()?;
    announce("Timing wasm in Chromium against native code");
    cargo(tools, "build")?.args(["--bin", "engine"]).run()?;
    cargo(tools, "build")?.args(["--lib", "--target", WASM_TARGET]).run()?;
    let target = target_folder(tools)?;
    let (site, compiled) = (target.join("site"), target.join(WASM_TARGET).join("release/ledger_bench.wasm"));
    tools.command("wasm-bindgen").args(["--target", "web", "--out-dir"]).arg(&site).arg(compiled).run()?;
    fs::write(site.join("index.html"), "<!doctype html><title>Ledger's benchmarks</title>")?;
    in_chromium(tools, "bench-wasm.mjs", &site)?.arg(release_program(&target, "engine")).run()
}

pub fn sim(tools: &Tools) -> Result<()> {
    announce("Timing `ledger sim` on one thread and on two");
    let ledger = release_ledger(tools)?;
    let (mut best, mut reports) = ([f64::INFINITY; 2], Vec::new());
    for _ in 0..ROUNDS {
        for (threads, best) in ["1", "2"].into_iter().zip(&mut best) {
            let arguments = ["sim", SIM_PLAY, "--runs", SIM_RUNS, "--format", "json", "--threads", threads];
            let start = Instant::now();
            reports.push(tools.command(&ledger).args(arguments).read()?);
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    ensure!(reports.iter().all(|report| *report == reports[0]), "the report depends on the number of threads");
    let [one, two] = best;
    println!("| 1 thread | 2 threads | Ratio |\n|--:|--:|--:|\n| {one:.2} s | {two:.2} s | {:.2} |", one / two);
    Ok(())
}

pub fn mutate(tools: &Tools) -> Result<()> {
    announce("Timing `ledger mutate` on all the content");
    let ledger = release_ledger(tools)?;
    for folder in ["content/cookbook", "content/slices"] {
        let start = Instant::now();
        let report = tools.command(&ledger).args(["mutate", folder]).read()?;
        println!("{folder}: {:.2} s: {}", start.elapsed().as_secs_f64(), report.lines().last().unwrap_or_default());
    }
    Ok(())
}

pub fn project(tools: &Tools) -> Result<()> {
    announce("Timing `ledger play` and `ledger lsp` on a large project");
    let (ledger, folder) = (release_ledger(tools)?, tempfile::tempdir()?);
    cargo(tools, "run")?.args(["--bin", "project"]).arg(folder.path()).run()?;
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (plays, best) in ["plays/spell0.play", "plays"].into_iter().zip(&mut best) {
            let start = Instant::now();
            tools.command(&ledger).current_dir(folder.path()).args(["play", plays]).read()?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    let [one, all] = best;
    println!("| 1 file | 40 files | Ratio |\n|--:|--:|--:|\n| {one:.2} s | {all:.2} s | {:.2} |\n", all / one);
    tools.provide_node_modules("tests/lsp")?;
    tools.command("node").arg("tests/lsp/bench.mjs").arg(folder.path()).env("LEDGER_BIN", ledger).run()
}

pub fn web(tools: &Tools) -> Result<()> {
    test::chromium(tools)?;
    let site = dist::build(tools)?;
    announce("Measuring the built site in Chromium");
    in_chromium(tools, "bench.mjs", &site)?.run()
}

/// Builds a cargo command for the benchmarks' own workspace.
fn cargo(tools: &Tools, verb: &str) -> Result<Command> {
    let mut command = tools.command("cargo");
    command.args([verb, "--quiet", "--locked", "--release", "--manifest-path", "bench/Cargo.toml"]);
    command.env("CARGO_TARGET_DIR", target_folder(tools)?);
    Ok(command)
}

fn release_ledger(tools: &Tools) -> Result<PathBuf> {
    tools.command("cargo").args(["build", "--locked", "--release", "--bin", "ledger"]).run()?;
    Ok(release_program(&workspace::target_folder(tools)?, "ledger"))
}

fn target_folder(tools: &Tools) -> Result<PathBuf> {
    Ok(workspace::target_folder(tools)?.join("bench"))
}

fn release_program(target: &Path, name: &str) -> PathBuf {
    target.join("release").join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

fn in_chromium(tools: &Tools, script: &str, site: &Path) -> Result<Command> {
    tools.provide_node_modules("tests/browser")?;
    let mut command = tools.command("node");
    command.arg(script).current_dir(workspace::root().join("tests/browser"));
    command.env("LEDGER_DIST", site).env("CHROMIUM", test::chromium(tools)?);
    Ok(command)
}
