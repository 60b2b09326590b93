//! This module runs a search with a progress bar, and writes what came of it.

use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use ledger_core::check::relative;
use ledger_core::number::Number;
use ledger_core::syntax::FileId;
use ledger_tools::play::{Best, FoundPlay, SearchEnding, SearchPlan, SearchReport, Searcher};
use serde::Serialize;

use super::{Finding, Test};
use crate::output::{Output, printable};

/// The bar moves after about this much work, which takes some milliseconds.
const SLICE_WORK: u64 = 200_000;

/// This is a search's report in JSON, less its failure. `docs/cli.md` promises this shape.
#[derive(Serialize)]
pub struct SearchJson {
    ending: &'static str,
    tried: u32,
    states: u32,
    deepest: u32,
    /// Every sequence of up to this many moves was tried. A search that fails has none.
    complete_depth: Option<u32>,
    drew: bool,
    always_refused: Vec<String>,
    best: Option<BestJson>,
    moves: Option<Vec<String>>,
    /// This is a whole file, to stand in the folder of the search's own.
    play: Option<String>,
}

/// This is the best value of a `seek` in JSON.
#[derive(Serialize)]
struct BestJson {
    seek: &'static str,
    expression: String,
    unit: &'static str,
    value: f64,
}

/// Runs one search with a bar of its own.
pub fn run(plan: SearchPlan, title: &str) -> SearchReport {
    let progress = progress_bar(plan.tries().into(), printable(title));
    let report = run_with(plan, &progress);
    progress.finish_and_clear();
    report
}

/// Makes a bar, which shows only on a terminal.
pub fn progress_bar(tries: u64, message: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {eta:>4} left  {wide_msg}");
    ProgressBar::new(tries).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_message(message)
}

/// Runs one search, and by its end has moved the bar on by all of its tries.
pub fn run_with(plan: SearchPlan, progress: &ProgressBar) -> SearchReport {
    let (tries, mut shown) = (plan.tries(), 0);
    let mut searcher = Searcher::new(plan);
    loop {
        let report = searcher.run(SLICE_WORK);
        let tried = if report.is_some() { tries } else { searcher.progress().tried };
        progress.inc((tried - std::mem::replace(&mut shown, tried)).into());
        if let Some(report) = report {
            return report;
        }
    }
}

pub fn finding(report: &SearchReport) -> Option<Finding<'_>> {
    report.failure().map(|failure| Finding { failure, combination: None, run: None })
}

/// Gives the lines of a report's verdict, fit for a terminal.
pub fn verdict_lines(report: &SearchReport) -> impl Iterator<Item = String> {
    report.verdict().into_iter().map(|line| printable(&line))
}

/// Writes a play that was found, after a blank line.
pub fn show(play: &FoundPlay, output: &mut Output) {
    output.line("");
    play.text.lines().for_each(|line| output.line(format!("    {}", printable(line)).trim_end()));
}

impl<'a> Test<'a> {
    /// Plans the search, or gives `None` for a play or a trial.
    pub fn search_plan(self) -> Option<SearchPlan> {
        SearchPlan::new(self.catalog.clone(), self.script.clone(), self.compilation.sources.clone())
    }

    /// Gives the path of the file that its `catalog` line names.
    pub fn catalog_path(self) -> &'a str {
        self.compilation.sources.get(FileId(0)).map_or("", |source| &source.path)
    }

    pub fn search_json(self, report: &SearchReport) -> SearchJson {
        let (ending, complete_depth) = match report.ending {
            SearchEnding::Exhausted => ("exhausted", Some(report.max_depth)),
            SearchEnding::OutOfTries { complete_depth } => ("out_of_tries", Some(complete_depth)),
            SearchEnding::Failed { .. } => ("failed", None),
            SearchEnding::Stopped(_) => ("stopped", None),
        };
        SearchJson {
            ending,
            tried: report.tried,
            states: report.states,
            deepest: report.deepest,
            complete_depth,
            drew: report.seed.is_some(),
            always_refused: report.always_refused.clone(),
            best: report.best.as_ref().map(|best| self.best_json(best)),
            moves: report.play().map(|play| play.moves.clone()),
            play: report.play().map(|play| play.file(&self.catalog_as_named())),
        }
    }

    /// Gives the catalog's path from the search's own file.
    fn catalog_as_named(self) -> String {
        let (play, catalog) = (&self.compilation.path, self.catalog_path());
        if Path::new(catalog).is_absolute() && Path::new(play).is_relative() {
            catalog.to_owned()
        } else {
            relative(play, catalog)
        }
    }

    fn best_json(self, best: &Best) -> BestJson {
        let (unit, scale) = if best.is_duration { ("seconds", self.catalog.rate) } else { ("number", 1) };
        BestJson {
            seek: if best.is_highest { "highest" } else { "lowest" },
            expression: best.expression.clone(),
            unit,
            value: best.value.millionths() as f64 / (Number::SCALE as f64 * f64::from(scale)),
        }
    }
}
