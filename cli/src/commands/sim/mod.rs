//! `ledger sim` runs trials and reports their statistics.

mod csv;
mod json;
mod replay;
mod tables;
mod text;
mod weigh_all;

use std::path::PathBuf;

use anyhow::{Result, bail};
use ledger_core::check::{Checker, Compilation};
use ledger_tools::play::{CombinationReport, RunFailure, TrialPlan};

use crate::disk::Disk;
use crate::exit::{Verdict, WrongCall};
use crate::figures::{float, unit_name};
use crate::output::{self, Output};
use crate::running::{self, Test, findings_in};
use crate::{diagnostics, paths};

/// These are the arguments of `ledger sim`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .play files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the trials with this text in their title or file name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Runs for each combination, in place of each trial's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Replay the run with this number, counted from 0, and show its battle log
    #[arg(long, value_name = "I")]
    run: Option<u32>,
    /// Rank every number that a trial reaches by what raising it a tenth does to each measure
    #[arg(long, conflicts_with = "run")]
    weigh_all: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// This is the form of the report.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

/// This is a trial that has run.
struct Simulated<'a> {
    test: Test<'a>,
    combinations: Vec<CombinationReport>,
    /// An `overall` block's tolerances are chosen for the trial's own number of runs, and bind only at that number.
    overall_binds: bool,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    if arguments.run.is_some() && arguments.format == Format::Csv {
        bail!(WrongCall("a replay has no CSV form; use --format json, or leave out --run".to_owned()));
    }
    let paths = paths::plays(&arguments.paths)?;
    if arguments.weigh_all {
        return weigh_all::run(&paths, arguments);
    }
    let mut checker = Checker::new(&Disk);
    let compilations: Vec<_> = paths.iter().map(|path| checker.check(path)).collect();
    // Errors are better seen before a long run than after it.
    if compilations.iter().any(Compilation::has_errors) {
        return diagnostics::report_errors(&compilations, arguments.format == Format::Json);
    }
    diagnostics::show_encoding_warnings(&compilations);
    let filter = arguments.filter.as_deref();
    let tests = compilations.iter().flat_map(|compilation| running::tests(compilation, filter));
    let trials: Vec<_> = tests.filter_map(|test| Some((test, test.plan()?))).collect();
    if trials.is_empty() {
        return running::nothing_to_run("trials", filter);
    }
    match arguments.run {
        Some(run) => replay::run(&trials, run, arguments.runs, arguments.format == Format::Json),
        None => simulate(&trials, arguments),
    }
}

fn simulate(trials: &[(Test, TrialPlan)], arguments: &Arguments) -> Result<Verdict> {
    let mut output = Output::styled();
    let mut results = Vec::new();
    for (test, plan) in trials {
        let combinations = test.run_trial(plan, arguments.runs, true).combinations;
        let overall_binds = arguments.runs.is_none_or(|runs| runs == plan.runs());
        let result = Simulated { test: *test, combinations, overall_binds };
        match arguments.format {
            Format::Text => text::write(&result, &mut output),
            Format::Csv => result.failures().for_each(|failure| output::aside(failure + "\n")),
            Format::Json => {}
        }
        results.push(result);
    }
    match arguments.format {
        Format::Text => text::finish(&results, output)?,
        Format::Json => json::print(&results)?,
        Format::Csv => csv::print(&results)?,
    }
    Ok(Verdict::of(results.iter().all(Simulated::passed)))
}

impl Simulated<'_> {
    fn passed(&self) -> bool {
        let ran_cleanly = |report: &CombinationReport| {
            let is_of_overall = |found: &RunFailure| found.run.is_none() && found.setting == report.setting;
            report.runs > 0 && report.failures.iter().all(is_of_overall)
        };
        self.combinations.iter().all(|report| if self.overall_binds { report.passed() } else { ran_cleanly(report) })
    }

    fn failures(&self) -> impl Iterator<Item = String> {
        self.combinations.iter().flat_map(findings_in).map(|finding| self.test.render(&finding))
    }
}
