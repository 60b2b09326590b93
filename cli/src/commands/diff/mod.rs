//! `ledger diff` says what a patch does: what changed in the rules, which tests now fail, and how each measure moved.

mod json;
mod prose;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ledger_core::check::{Compilation, check, relative};
use ledger_core::syntax::{FileKind, Span};
use ledger_tools::balance::{MeasureDifference, Rules, RulesChange, TrialComparison, check_in_place, compare_trial};
use ledger_tools::play::TrialPlan;
use serde::Serialize;

use crate::diagnostics::{self, Shown};
use crate::disk::Disk;
use crate::exit::{Verdict, WrongCall};
use crate::paths;
use crate::running::{self, Outcome, Test, trial};

/// These are the arguments of `ledger diff`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder before the patch
    old: PathBuf,
    /// The folder after it, whose trials are run on both
    new: PathBuf,
    /// Runs for each combination that is compared, in place of each trial's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

/// This is the `--format` of `ledger diff`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

/// This is one of the two folders.
struct Folder {
    path: String,
    /// These are its `.ledger` and `.play` files.
    files: Vec<String>,
}

/// This is all that a patch does. Its paths start at the folders.
#[derive(Default)]
struct Report {
    changes: Vec<RulesChange>,
    failing: Vec<Problem>,
    /// This many more tests fail in both folders.
    already_failing: usize,
    /// The largest relative change comes first.
    measures: Vec<(Named, MeasureDifference)>,
    not_compared: Vec<Problem>,
}

/// This says which test it is. A play file that has errors has no title.
#[derive(Clone, Serialize)]
struct Named {
    title: Option<String>,
    file: String,
    line: u32,
}

/// This is a test, with why it fails or could not be compared.
#[derive(Serialize)]
struct Problem {
    #[serde(flatten)]
    test: Named,
    message: String,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let (old, new) = (Folder::open(&arguments.old)?, Folder::open(&arguments.new)?);
    let changes = match (old.rules(), new.rules()) {
        (Ok(old), Ok(new)) => old.changes_to(&new),
        (old, new) => {
            let broken: Vec<_> = [old.err(), new.err()].into_iter().flatten().flatten().collect();
            return diagnostics::report_errors(&broken, arguments.format == Format::Json);
        }
    };
    let (mut report, mut shown) = (Report { changes, ..Report::default() }, Shown::default());
    for path in new.files_of(FileKind::Play) {
        let compilation = check(path, &Disk);
        shown.show_encoding_warnings(&compilation);
        report.add_file(&compilation, [&old, &new], arguments.runs);
    }
    report.measures.sort_by_key(|(_, measure)| measure.rank());
    match arguments.format {
        Format::Text => prose::print_text(&report)?,
        Format::Markdown => prose::print_markdown(&report)?,
        Format::Json => json::print(&report)?,
    }
    Ok(Verdict::of(report.failing.is_empty()))
}

impl Folder {
    fn open(given: &Path) -> Result<Self> {
        let path = paths::existing(given)?;
        if !path.is_dir() {
            bail!(WrongCall(format!("{} is a file; name the two folders to compare", path.display())));
        }
        Ok(Self { path: path.to_string_lossy().into_owned(), files: paths::sources(&[path])? })
    }

    fn files_of(&self, kind: FileKind) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str).filter(move |path| FileKind::of(path) == Some(kind))
    }

    fn rules(&self) -> Result<Rules, Vec<Compilation>> {
        Rules::read(&self.path, &self.files_of(FileKind::Ledger).collect::<Vec<_>>(), &Disk)
    }

    /// Gives a path as it is from this folder.
    fn inside(&self, path: &str) -> String {
        relative(&format!("{}/", self.path), path)
    }
}

impl Report {
    /// Runs the tests of one of the new folder's play files.
    fn add_file(&mut self, compilation: &Compilation, [old, new]: [&Folder; 2], runs: Option<u32>) {
        let sources = &compilation.sources;
        let old_path = Path::new(&old.path).join(new.inside(&compilation.path)).to_string_lossy().into_owned();
        let named = |title: Option<&String>, span: Span| Named {
            title: title.cloned(),
            file: new.inside(sources.path(span)),
            line: sources.line(span),
        };
        let as_it_was = Path::new(&old_path).exists().then(|| check(&old_path, &Disk));
        if let Some(error) = compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            let problem = Problem { test: named(None, error.span), message: error.message.clone() };
            return self.add_failure(problem, as_it_was.is_some_and(|old| old.has_errors()));
        }
        let text = sources.iter().last().map_or("", |(_, source)| &source.text);
        let under_old_rules = check_in_place(&old_path, text, &Disk);
        let tests = running::tests(compilation, None);
        for (index, &test) in tests.iter().enumerate() {
            let (outcome, name) = (test.run(false), named(Some(&test.script.title), test.script.span));
            if let Some(finding) = outcome.findings().first() {
                let namesakes_before = tests[..index].iter().filter(|it| it.script.title == test.script.title).count();
                let old_tests = as_it_was.iter().flat_map(|old| running::tests(old, None));
                let old_test = old_tests.filter(|it| it.script.title == test.script.title).nth(namesakes_before);
                let problem = Problem { test: name.clone(), message: finding.failure.message.clone() };
                self.add_failure(problem, old_test.is_some_and(|old| !old.run(false).passed()));
            }
            if let Some(TrialComparison { measures, problem }) =
                compare(test, &outcome, (&under_old_rules, index), runs)
            {
                self.measures.extend(measures.into_iter().map(|measure| (name.clone(), measure)));
                self.not_compared.extend(problem.map(|message| Problem { test: name, message }));
            }
        }
    }

    fn add_failure(&mut self, problem: Problem, failed_before: bool) {
        if failed_before { self.already_failing += 1 } else { self.failing.push(problem) }
    }
}

/// Compares a test with the same under the old rules, if it is a trial. A `solve` keeps the value that it has now.
fn compare(
    test: Test,
    outcome: &Outcome,
    (under_old_rules, index): (&Compilation, usize),
    runs: Option<u32>,
) -> Option<TrialComparison> {
    let (Outcome::Trial(combinations), Some(new)) = (outcome, test.plan()) else { return None };
    let Some(old) = TrialPlan::of(under_old_rules, index) else {
        let error = under_old_rules.diagnostics.iter().find(|diagnostic| diagnostic.is_error())?;
        let problem = format!("its file does not compile under the old rules: {}", error.message);
        return Some(TrialComparison { measures: Vec::new(), problem: Some(problem) });
    };
    let settings: Vec<_> = combinations.iter().filter(|it| it.runs > 0).map(|it| it.setting as usize).collect();
    let drive = |driver| trial::drive(driver, &test.script.title);
    let mut comparison = compare_trial([&old, &new], &settings, trial::options(runs, false), &drive);
    if settings.len() < new.combinations() {
        comparison
            .problem
            .get_or_insert_with(|| "some of its combinations make no runs under the new rules".to_owned());
    }
    Some(comparison)
}
