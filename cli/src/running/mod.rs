//! This module runs a file's plays, trials and searches, and holds what came of each.

pub mod json;
pub mod search;
pub mod text;
pub mod trial;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use ledger_core::catalog::{Catalog, Script};
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_tools::play::{CombinationReport, Failure, Remark, Report, Runner, SearchReport, Totals, TrialPlan, Until};

use crate::exit::WrongCall;
use crate::output::counted;

/// This many lines of one battle log are kept. The rest are counted.
const MAX_LOG_LINES: usize = 500_000;

/// A test is a play, a trial or a search, ready to run.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub compilation: &'a Compilation,
    pub catalog: &'a Arc<Catalog>,
    pub script: &'a Arc<Script>,
}

/// An outcome is what came of a test.
pub enum Outcome {
    Play(Played),
    Trial(Vec<CombinationReport>),
    Search(Box<SearchReport>),
}

/// This is what came of a play, with its battle log if one was asked for.
pub struct Played {
    pub report: Report,
    pub log: Option<Log>,
}

/// A battle log is a play's journal in words.
#[derive(Default)]
pub struct Log {
    pub lines: Vec<Remark>,
    pub left_out: usize,
}

/// A finding is a failure, with the part of a trial that it came from.
pub struct Finding<'a> {
    pub failure: &'a Failure,
    pub combination: Option<&'a CombinationReport>,
    pub run: Option<u32>,
}

/// Gives the tests whose title or file name holds the filter, in any case. Files with errors have none.
pub fn tests<'a>(compilation: &'a Compilation, filter: Option<&str>) -> Vec<Test<'a>> {
    let (Some(catalog), Some(scripts)) = (&compilation.catalog, &compilation.plays) else { return Vec::new() };
    let filter = filter.unwrap_or_default().to_lowercase();
    let name = Path::new(&compilation.path).file_stem().unwrap_or_default().to_string_lossy();
    let matches = |text: &str| text.to_lowercase().contains(&filter);
    let chosen = scripts.iter().filter(|script| matches(&script.title) || matches(&name));
    chosen.map(|script| Test { compilation, catalog, script }).collect()
}

/// Gives the error for a call that found nothing to run, which must not pass for a success.
pub fn nothing_to_run<T>(kind: &str, filter: Option<&str>) -> Result<T> {
    bail!(WrongCall(match filter {
        Some(filter) => format!("no {kind} have `{filter}` in their title or file name"),
        None => format!("these files hold no {kind}"),
    }))
}

impl Test<'_> {
    /// Runs it. A trial keeps no log, since it has many runs.
    pub fn run(self, keeps_log: bool) -> Outcome {
        if let Some(plan) = self.search_plan() {
            return Outcome::Search(Box::new(search::run(plan, &self.script.title)));
        }
        let (catalog, script, sources) = (self.catalog.clone(), self.script.clone(), self.compilation.sources.clone());
        match self.plan() {
            Some(plan) => Outcome::Trial(self.run_trial(&plan, None, false).combinations),
            None => Outcome::Play(Played::by(Runner::new(catalog, script, sources, Level::Events), keeps_log)),
        }
    }

    /// Plans the trial, or gives `None` for a play.
    pub fn plan(self) -> Option<TrialPlan> {
        TrialPlan::new(self.compilation, self.script)
    }
}

impl Played {
    pub fn by(mut runner: Runner, keeps_log: bool) -> Self {
        let mut log = keeps_log.then(Log::default);
        runner.run(Until::END, &mut |entries, narrator, _| {
            if let Some(log) = &mut log {
                let room = MAX_LOG_LINES - log.lines.len();
                log.lines.extend(narrator.remarks(entries).take(room));
                log.left_out += entries.len().saturating_sub(room);
            }
        });
        Self { report: runner.report().clone(), log }
    }

    pub fn findings(&self) -> Vec<Finding<'_>> {
        self.report.failures.iter().map(|failure| Finding { failure, combination: None, run: None }).collect()
    }
}

impl Outcome {
    pub fn findings(&self) -> Vec<Finding<'_>> {
        match self {
            Self::Play(played) => played.findings(),
            Self::Search(report) => Vec::from_iter(search::finding(report)),
            Self::Trial(combinations) => combinations.iter().flat_map(findings_in).collect(),
        }
    }

    pub fn passed(&self) -> bool {
        self.findings().is_empty()
    }

    pub fn runs(&self) -> u64 {
        match self {
            Self::Play(_) | Self::Search(_) => 1,
            Self::Trial(combinations) => combinations.iter().map(|report| u64::from(report.runs)).sum(),
        }
    }
}

pub fn findings_in(combination: &CombinationReport) -> impl Iterator<Item = Finding<'_>> {
    let failures = combination.failures.iter();
    failures.map(move |found| Finding { failure: &found.failure, combination: Some(combination), run: found.run })
}

/// This is the line that a run ends with.
#[derive(Default)]
pub struct Status {
    pub totals: Totals,
    /// This counts the `.play` files that could not run.
    pub broken_files: u64,
}

impl Status {
    pub fn add(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Play(played) => self.totals.add_play(&played.report),
            Outcome::Trial(_) => self.totals.add_trial(outcome.passed()),
            Outcome::Search(report) => self.totals.add_search(report.passed()),
        }
    }

    pub fn passed(&self) -> bool {
        self.totals.failing == 0 && self.broken_files == 0
    }

    pub fn is_empty(&self) -> bool {
        self.totals.tests() + self.broken_files == 0
    }

    /// Says what ran and how it went, without a tick or a cross.
    pub fn summary(&self) -> String {
        let broken = counted(self.broken_files, "file") + " with errors";
        match (self.broken_files, self.totals.failing) {
            (0, _) => self.totals.summary(),
            _ if self.totals == Totals::default() => broken,
            (_, 0) => format!("{}, {broken}", self.totals.counts()),
            _ => format!("{}, {broken}", self.totals.summary()),
        }
    }
}
