//! The `ledger` program gives the engine files, threads and a terminal.

mod changes;
mod commands;
mod diagnostics;
mod disk;
mod exit;
mod figures;
mod lsp;
mod output;
mod paths;
mod project;
mod running;
mod site;
mod spreadsheet;
mod table;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use ledger_tools::play::{MAX_PLAY_COST, set_max_play_cost};

use crate::commands::{
    check, compare, cookbook, diff, docs, fmt, link, mutate, new, pipeline, play, search, sim, unlink,
};
use crate::exit::Verdict;

/// The engine's deepest nesting fits with room to spare, also where threads get little by default.
const STACK_BYTES: usize = 16 << 20;

/// Checks, plays and simulates gameplay rules written in Ledger.
#[derive(Parser)]
#[command(name = "ledger", version, after_help = "Exit status: 0 success, 1 errors or failed plays, 2 a wrong call.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many units of work a play, or one run of a trial, may do before it is stopped
    #[arg(long, global = true, value_name = "UNITS", default_value_t = MAX_PLAY_COST, display_order = 100)]
    max_work: u64,
}

/// A `Command` is a subcommand with its arguments. Each variant's comment is its line in `--help`.
#[derive(Subcommand)]
enum Command {
    /// Start a recipe that passes: NAME.ledger and NAME.play
    New(new::Arguments),
    /// Report errors and warnings, without running anything
    Check(check::Arguments),
    /// Run plays, trials and searches as tests
    Play(play::Arguments),
    /// Run trials on all cores, and report their statistics
    Sim(sim::Arguments),
    /// Run searches on all cores, and show the plays that they find
    Search(search::Arguments),
    /// Find the changes to the rules that no play notices
    Mutate(mutate::Arguments),
    /// Say what a patch does: its changes, the plays that now fail, and how each measure moves
    Diff(diff::Arguments),
    /// Name the first thing that differs between two peers' captures or saves
    Compare(compare::Arguments),
    /// List the rules that a change to a pool meets, in running order
    Pipeline(pipeline::Arguments),
    /// Rewrite files in the standard layout
    Fmt(fmt::Arguments),
    /// Print a link that opens a file in the playground
    Link(link::Arguments),
    /// Write the files that a playground link holds
    Unlink(unlink::Arguments),
    /// Write a static web page for each recipe in a folder
    Cookbook(cookbook::Arguments),
    /// Serve an editor as a language server, on standard input and output
    Lsp(lsp::Arguments),
    /// For `cargo xtask dist` alone; any release may change it
    #[command(hide = true)]
    RenderDocs(docs::Arguments),
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    set_max_play_cost(arguments.max_work);
    exit::code(run(arguments.command))
}

fn run(command: Command) -> Result<Verdict> {
    // Rayon takes 0 to mean one thread for each core.
    let threads = match &command {
        Command::Sim(arguments) => arguments.threads,
        Command::Search(arguments) => arguments.threads,
        Command::Mutate(arguments) => arguments.threads,
        Command::Diff(arguments) => arguments.threads,
        _ => None,
    };
    let threads = threads.map_or(0, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build()?;
    pool.install(|| match command {
        Command::New(arguments) => new::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Sim(arguments) => sim::run(&arguments),
        Command::Search(arguments) => search::run(&arguments),
        Command::Mutate(arguments) => mutate::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Compare(arguments) => compare::run(&arguments),
        Command::Pipeline(arguments) => pipeline::run(&arguments),
        Command::Fmt(arguments) => fmt::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
        Command::Unlink(arguments) => unlink::run(&arguments),
        Command::Cookbook(arguments) => cookbook::run(&arguments),
        Command::Lsp(arguments) => lsp::run(&arguments),
        Command::RenderDocs(arguments) => docs::run(&arguments),
    })
}
