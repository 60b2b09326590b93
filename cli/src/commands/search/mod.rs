//! `ledger search` runs searches, and shows and writes the plays that they find.

mod files;

use std::path::PathBuf;

use anyhow::{Result, bail};
use ledger_core::check::{Checker, Compilation};
use ledger_tools::play::{SearchPlan, SearchReport, Totals};
use rayon::prelude::*;
use serde::Serialize;

use super::TextOrJson;
use crate::disk::Disk;
use crate::exit::{Verdict, WrongCall};
use crate::output::{self, FAINT, Output, STRONG, marked, printable};
use crate::running::json::{FailureJson, Identity};
use crate::running::search::{self, SearchJson};
use crate::running::{self, Test};
use crate::{diagnostics, paths};

/// These are the arguments of `ledger search`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .play files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write each play that is found into this folder; made if missing. No file there is ever replaced
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run only the searches with this text in their title or file name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// How many searches run at once. The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

/// This is a search that has run.
struct Searched<'a> {
    test: Test<'a>,
    report: SearchReport,
    /// This is the file that holds its play.
    written: Option<PathBuf>,
}

/// This is the whole JSON document.
#[derive(Serialize)]
struct ReportJson {
    passed: bool,
    searches: Vec<SearchedJson>,
}

/// This is one search in JSON.
#[derive(Serialize)]
struct SearchedJson {
    #[serde(flatten)]
    identity: Identity,
    passed: bool,
    #[serde(flatten)]
    report: SearchJson,
    failures: Vec<FailureJson>,
    written: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    if let Some(folder) = arguments.out.as_ref().filter(|folder| folder.exists() && !folder.is_dir()) {
        bail!(WrongCall(format!("{} is not a folder", folder.display())));
    }
    let mut checker = Checker::new(&Disk);
    let compilations: Vec<_> = paths::plays(&arguments.paths)?.iter().map(|path| checker.check(path)).collect();
    // Errors are better seen before a long run than after it.
    if compilations.iter().any(Compilation::has_errors) {
        return diagnostics::report_errors(&compilations, matches!(arguments.format, TextOrJson::Json));
    }
    diagnostics::show_encoding_warnings(&compilations);
    let filter = arguments.filter.as_deref();
    let tests = compilations.iter().flat_map(|compilation| running::tests(compilation, filter));
    let searches: Vec<_> = tests.filter_map(|test| Some((test, test.search_plan()?))).collect();
    if searches.is_empty() {
        return running::nothing_to_run("searches", filter);
    }
    let mut results = run_all(searches);
    // The reports are printed even if a file cannot be written.
    let writing = arguments.out.as_ref().map_or(Ok(()), |folder| files::write_all(&mut results, folder));
    match arguments.format {
        TextOrJson::Text => print_text(&results, arguments.out.is_some())?,
        TextOrJson::Json => print_json(&results)?,
    }
    writing.map(|()| Verdict::of(results.iter().all(|result| result.report.passed())))
}

/// Runs each search on one thread, under one bar for them all.
fn run_all(searches: Vec<(Test<'_>, SearchPlan)>) -> Vec<Searched<'_>> {
    let message = match &searches[..] {
        [(test, _)] => printable(&test.script.title),
        all => format!("{} searches", all.len()),
    };
    let progress = search::progress_bar(searches.iter().map(|(_, plan)| u64::from(plan.tries())).sum(), message);
    let searches = searches.into_par_iter().with_max_len(1);
    let results =
        searches.map(|(test, plan)| Searched { test, report: search::run_with(plan, &progress), written: None });
    let results = results.collect();
    progress.finish_and_clear();
    results
}

fn print_text(results: &[Searched], has_folder: bool) -> Result<()> {
    let (mut output, mut totals, mut last_path) = (Output::styled(), Totals::default(), None);
    for Searched { test, report, written } in results {
        if last_path.replace(&test.compilation.path) != Some(&test.compilation.path) {
            output.line(format_args!("{STRONG}{}{STRONG:#}", printable(&test.compilation.path)));
        }
        let title = format!("{} {FAINT}({}){FAINT:#}", printable(&test.script.title), report.size());
        output.line(format_args!("  {}", marked(report.passed(), title)));
        search::verdict_lines(report).for_each(|line| output.line(format_args!("    {line}")));
        report.play().into_iter().for_each(|play| search::show(play, &mut output));
        if let Some(path) = written {
            output.line(format_args!("\n    written to {}", printable(&path.to_string_lossy())));
        }
        search::finding(report).into_iter().for_each(|it| output.line(format_args!("\n{}", test.render(&it))));
        output.line("");
        totals.add_search(report.passed());
    }
    if !has_folder && results.iter().any(|result| result.report.play().is_some()) {
        output.line(format_args!("{FAINT}`--out DIR` writes each play as a file{FAINT:#}"));
    }
    output.line(marked(totals.failing == 0, totals.summary()));
    output.finish()
}

fn print_json(results: &[Searched]) -> Result<()> {
    let to_json = |Searched { test, report, written }: &Searched| SearchedJson {
        identity: test.identity(),
        passed: report.passed(),
        report: test.search_json(report),
        failures: search::finding(report).iter().map(|finding| test.failure_json(finding)).collect(),
        written: written.as_ref().map(|path| path.to_string_lossy().into_owned()),
    };
    let passed = results.iter().all(|result| result.report.passed());
    output::print_json(&ReportJson { passed, searches: results.iter().map(to_json).collect() })
}
