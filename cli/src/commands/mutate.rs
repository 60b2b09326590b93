//! `ledger mutate` finds the changes to the rules that no play notices.

use std::path::PathBuf;

use anyhow::Result;
use ledger_core::number::Number;
use ledger_core::syntax::sheet::{self, Separator};
use ledger_tools::balance::{Baseline, Mutation, MutationReport};
use serde::Serialize;

use super::TextOrJson;
use crate::changes::{self, ChangeJson, map_with_progress};
use crate::exit::Verdict;
use crate::figures::float;
use crate::output::{self, FAINT, Output, counted, marked};
use crate::{diagnostics, paths, running};

/// These are the arguments of `ledger mutate`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .play files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run the trials too
    #[arg(long)]
    trials: bool,
    /// Exit with 1 if less than this share of the changes is caught, such as 90% or 0.9
    #[arg(long, value_name = "SHARE", value_parser = share)]
    at_least: Option<Number>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

/// This is the whole report in JSON.
#[derive(Serialize)]
struct ReportJson<'a> {
    passed: bool,
    changes: u32,
    caught: u32,
    overran: u32,
    skipped: u32,
    share: f64,
    survivors: Vec<SurvivorJson<'a>>,
}

/// This is a change that no test noticed, in JSON.
#[derive(Serialize)]
struct SurvivorJson<'a> {
    #[serde(flatten)]
    change: ChangeJson<'a>,
    reached: bool,
}

fn share(text: &str) -> Result<Number, &'static str> {
    let share = sheet::number(text, Separator::Comma).ok().filter(|it| (Number::ZERO..=Number::ONE).contains(it));
    share.ok_or("a share is from 0% to 100%, or from 0 to 1")
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let as_json = matches!(arguments.format, TextOrJson::Json);
    let files = match changes::read_play_files(&paths::plays(&arguments.paths)?) {
        Ok(files) => files,
        Err(broken) => return diagnostics::report_errors(&broken, as_json),
    };
    let baselines = map_with_progress(files, "the rules as they are", |file| Baseline::new(file, arguments.trials));
    let baselines: Vec<_> = baselines.into_iter().collect::<Result<_, _>>()?;
    if !baselines.iter().any(Baseline::has_tests) {
        let kind = if arguments.trials { "plays or trials" } else { "plays; --trials runs their trials too" };
        return running::nothing_to_run(kind, None);
    }
    let mutation = Mutation::new(baselines)?;
    let fates = map_with_progress((0..mutation.count()).collect(), "changes", |mutant| mutation.try_mutant(mutant));
    let report = mutation.report(&fates);
    let passed = arguments.at_least.is_none_or(|least| report.share() >= least);
    if as_json {
        print_json(&report, passed)?;
    } else {
        print_text(&report, arguments.at_least, passed)?;
    }
    Ok(Verdict::of(passed))
}

fn print_text(report: &MutationReport, at_least: Option<Number>, passed: bool) -> Result<()> {
    let mut output = Output::styled();
    for survivor in &report.survivors {
        let note = if survivor.is_reached { String::new() } else { format!("  {FAINT}(never reached){FAINT:#}") };
        output.line(changes::placed(&survivor.change) + &note);
    }
    // Rounding down keeps a share that falls short from reading as the one that was asked for.
    let percent = |share: Number, grain: i64| Number::from_millionths(share.millionths() / grain * grain * 100);
    let changes = counted(report.tried(), "change");
    let mut summary = format!("{} of {changes} caught ({}%)", report.caught, percent(report.share(), 1000));
    if let Some(least) = at_least.filter(|_| !passed) {
        summary += &format!(", which is under {}%", percent(least, 1));
    }
    if report.skipped > 0 {
        summary += &format!("; {} more did not compile", report.skipped);
    }
    output.line(if at_least.is_some() { marked(passed, summary) } else { summary });
    output.finish()
}

fn print_json(report: &MutationReport, passed: bool) -> Result<()> {
    let &MutationReport { caught, overran, skipped, ref survivors } = report;
    let survivors = survivors.iter().map(|it| SurvivorJson { change: (&it.change).into(), reached: it.is_reached });
    let (changes, share, survivors) = (report.tried(), float(report.share()), survivors.collect());
    output::print_json(&ReportJson { passed, changes, caught, overran, skipped, share, survivors })
}
