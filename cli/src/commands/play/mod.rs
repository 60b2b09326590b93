//! `ledger play` runs plays, trials and searches as tests.

mod coverage;
mod json;
mod junit;
mod text;

use std::env;
use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, Result};
use ledger_core::check::{Checker, Compilation, Files};
use ledger_tools::balance::{Coverage, CoverageReport};

use crate::disk::Disk;
use crate::exit::Verdict;
use crate::output::{self, FAINT, Output};
use crate::paths;
use crate::running::{self, Outcome, Status, Test};
use crate::watch::WatchedDisk;

/// These are the arguments of `ledger play`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .play files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests with this text in their title or file name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Run again whenever a file changes
    #[arg(long)]
    watch: bool,
    /// Show each play's battle log: every number, with its cause
    #[arg(long)]
    log: bool,
    /// List the lines of the rules that no test ran, and the conditions that came out only one way
    #[arg(long)]
    coverage: bool,
    /// Also write that coverage to this file, as LCOV
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// This is the `--format` of `ledger play`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

/// A `Reporter` writes the report in one format.
trait Reporter {
    /// Takes the outcome of each of a file's tests, in order.
    fn test(&mut self, test: Test, outcome: Outcome);
    /// Ends a file, after its tests. A file with errors has none.
    fn end_file(&mut self, compilation: &Compilation);
    /// Ends the report, after the last file.
    fn finish(self, status: &Status, coverage: Option<&CoverageReport>) -> Result<()>;
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    arguments.lcov.as_deref().map(coverage::check_lcov_path).transpose()?;
    if arguments.watch { watch(arguments) } else { run_once(arguments, &Disk) }
}

fn run_once(arguments: &Arguments, disk: &dyn Files) -> Result<Verdict> {
    match arguments.format {
        Format::Text => report(arguments, disk, text::Text::new()),
        Format::Json => report(arguments, disk, json::Json::default()),
        Format::Junit => report(arguments, disk, junit::Junit::default()),
    }
}

fn report(arguments: &Arguments, disk: &dyn Files, mut reporter: impl Reporter) -> Result<Verdict> {
    let filter = arguments.filter.as_deref();
    let mut status = Status::default();
    let mut coverage = (arguments.coverage || arguments.lcov.is_some()).then(Coverage::default);
    let mut checker = Checker::new(disk);
    for path in paths::plays(&arguments.paths)? {
        let compilation = checker.check(&path);
        status.broken_files += u64::from(compilation.has_errors());
        for test in running::tests(&compilation, filter) {
            let outcome = test.run(arguments.log);
            status.add(&outcome);
            reporter.test(test, outcome);
        }
        reporter.end_file(&compilation);
        if let Some(coverage) = &mut coverage {
            coverage::measure(coverage, &path, disk, filter);
        }
    }
    if status.is_empty() {
        return running::nothing_to_run("plays or trials", filter);
    }
    let coverage = coverage.map(Coverage::report);
    reporter.finish(&status, coverage.as_ref())?;
    if let Some((coverage, path)) = coverage.zip(arguments.lcov.as_ref()) {
        coverage::write_lcov(&coverage, path)?;
    }
    Ok(Verdict::of(status.passed()))
}

/// Runs the plays again after each change. It ends only with the process, or when its output has no reader.
fn watch(arguments: &Arguments) -> Result<Verdict> {
    let given: Vec<PathBuf> = arguments.paths.iter().map(|path| paths::existing(path)).collect::<Result<_>>()?;
    let current_folder = env::current_dir().context("cannot find the current folder")?;
    let is_for_people = arguments.format == Format::Text;
    loop {
        if is_for_people && std::io::stdout().is_terminal() {
            // Scrolls the last run out of sight, and keeps it in the terminal's history.
            output::print("\x1b[2J\x1b[H")?;
        }
        let disk = WatchedDisk::new(&current_folder)?;
        given.iter().for_each(|path| disk.watch(path));
        // A folder that was deleted and made again is a new one. While it is gone, the run reports its missing files.
        let _ = env::set_current_dir(&current_folder);
        let verdict = run_once(arguments, &disk).unwrap_or_else(|error| {
            output::error(format!("{error:#}"));
            Verdict::Failed
        });

        // A blank line parts one document from the next. Writing it also finds out whether anyone still reads.
        let mut output = Output::styled();
        output.line(if is_for_people {
            format!("{FAINT}watching for changes (Ctrl-C stops){FAINT:#}\n")
        } else {
            String::new()
        });
        output.show();
        if output.is_closed() {
            return output.finish().map(|()| verdict);
        }
        disk.wait()?;
    }
}
