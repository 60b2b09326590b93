//! This module writes the report of `ledger play` as one JSON document.

use anyhow::Result;
use ledger_core::check::Compilation;
use ledger_tools::balance::{CoverageReport, FileCoverage};
use ledger_tools::play::Totals;
use serde::Serialize;

use super::Reporter;
use crate::diagnostics::{self, DiagnosticJson};
use crate::output;
use crate::running::json::{FailureJson, Identity, LogJson};
use crate::running::search::SearchJson;
use crate::running::{Outcome, Status, Test};

/// This reporter gathers the document, and prints it at the end.
#[derive(Default, Serialize)]
pub struct Json {
    passed: bool,
    plays: u64,
    steps: u64,
    trials: u64,
    searches: u64,
    failing: u64,
    files_with_errors: u64,
    results: Vec<TestJson>,
    diagnostics: Vec<DiagnosticJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Vec<FileCoverage>>,
}

/// A `TestJson` is the result of one play, trial or search.
#[derive(Serialize)]
struct TestJson {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    size: Size,
    passed: bool,
    failures: Vec<FailureJson>,
    #[serde(flatten)]
    log: Option<LogJson>,
}

/// A `Size` says which kind of test a result is of, and how much of it ran.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Size {
    Play { steps: u64 },
    Trial { runs: u64 },
    Search(Box<SearchJson>),
}

impl Reporter for Json {
    fn test(&mut self, test: Test, outcome: Outcome) {
        let passed = outcome.passed();
        let failures = outcome.findings().iter().map(|finding| test.failure_json(finding)).collect();
        let runs = outcome.runs();
        let (size, log) = match outcome {
            Outcome::Play(played) => (Size::Play { steps: played.report.steps }, played.log),
            Outcome::Trial(_) => (Size::Trial { runs }, None),
            Outcome::Search(report) => (Size::Search(Box::new(test.search_json(&report))), None),
        };
        let log = log.map(|log| test.log_json(log));
        self.results.push(TestJson { identity: test.identity(), size, passed, failures, log });
    }

    fn end_file(&mut self, compilation: &Compilation) {
        self.diagnostics.extend(diagnostics::to_json(compilation));
    }

    fn finish(self, status: &Status, coverage: Option<&CoverageReport>) -> Result<()> {
        let Totals { plays, steps, trials, searches, failing } = status.totals;
        let (passed, files_with_errors) = (status.passed(), status.broken_files);
        let coverage = coverage.map(|report| report.files.clone());
        output::print_json(&Self {
            passed,
            plays,
            steps,
            trials,
            searches,
            failing,
            files_with_errors,
            coverage,
            ..self
        })
    }
}
