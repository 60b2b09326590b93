//! This module writes the report of `ledger play` for people.

use anyhow::Result;
use ledger_core::check::Compilation;
use ledger_tools::balance::CoverageReport;

use super::Reporter;
use crate::diagnostics::Shown;
use crate::output::{FAINT, Output, STRONG, counted, marked, printable};
use crate::running::{Outcome, Status, Test, search};

/// This reporter prints each result as soon as it is known.
pub struct Text {
    output: Output,
    has_heading: bool,
    has_failure: bool,
    shown: Shown,
}

impl Text {
    pub fn new() -> Self {
        Self { output: Output::styled(), has_heading: false, has_failure: false, shown: Shown::default() }
    }
}

impl Reporter for Text {
    fn test(&mut self, test: Test, outcome: Outcome) {
        if !std::mem::replace(&mut self.has_heading, true) {
            self.output.line(format_args!("{STRONG}{}{STRONG:#}", printable(&test.compilation.path)));
        }
        let size = match &outcome {
            Outcome::Play(played) => counted(played.report.steps, "step"),
            Outcome::Trial(_) => counted(outcome.runs(), "run"),
            Outcome::Search(report) => report.size(),
        };
        let title = format!("{} {FAINT}({size}){FAINT:#}", printable(&test.script.title));
        self.output.line(format_args!("  {}", marked(outcome.passed(), title)));

        let mut unlisted = 0;
        if let Outcome::Play(played) = &outcome {
            played.log.iter().flat_map(|log| test.log_lines(log)).for_each(|line| self.output.line(line));
            unlisted = played.report.failure_count - played.report.failures.len() as u64;
        }
        if let Outcome::Search(report) = &outcome {
            search::verdict_lines(report).for_each(|line| self.output.line(format_args!("    {line}")));
            report
                .play()
                .filter(|_| !report.passed())
                .into_iter()
                .for_each(|play| search::show(play, &mut self.output));
        }
        for finding in outcome.findings() {
            self.output.line(format_args!("\n{}", test.render(&finding)));
        }
        if unlisted > 0 {
            self.output.line(format_args!("\n{} left out", counted(unlisted, "further failure")));
        }
        if !outcome.passed() {
            self.has_failure = true;
            self.output.line("");
        }
        self.output.show();
    }

    fn end_file(&mut self, compilation: &Compilation) {
        self.has_heading = false;
        // Warnings are left to `check`, but one may be why a play failed.
        if std::mem::take(&mut self.has_failure) || compilation.has_errors() {
            self.shown.show_new(&compilation.sources, &compilation.diagnostics);
        } else {
            self.shown.show_encoding_warnings(compilation);
        }
    }

    fn finish(mut self, status: &Status, coverage: Option<&CoverageReport>) -> Result<()> {
        coverage.into_iter().for_each(|report| self.output.line(super::coverage::text(report)));
        self.output.line(marked(status.passed(), status.summary()));
        self.output.finish()
    }
}
