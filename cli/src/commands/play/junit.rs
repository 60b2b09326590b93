//! This module writes the report as JUnit XML, with a suite for each file and a case for each test.
//!
//! What `maud` writes for these elements is XML too, once `printable` has taken out what XML cannot hold.

use std::collections::HashSet;

use anyhow::Result;
use ledger_core::check::Compilation;
use ledger_tools::balance::CoverageReport;
use maud::{Markup, html};

use super::Reporter;
use crate::diagnostics::{self, Shown};
use crate::output::{self, printable};
use crate::running::{Outcome, Status, Test, search};

/// This reporter gathers the suites, and prints them at the end.
#[derive(Default)]
pub struct Junit {
    suites: Vec<Markup>,
    /// These are the cases of the file under way, their names, and how many of them failed.
    cases: Vec<Markup>,
    names: HashSet<String>,
    failures: usize,
    shown: Shown,
}

impl Junit {
    /// Gives a title as a name that no other case in the file has. GitLab keeps only the first case of each name.
    fn unique_name(&mut self, title: &str) -> String {
        let (title, mut count) = (printable(title), 1);
        let mut name = title.clone();
        while !self.names.insert(name.clone()) {
            count += 1;
            name = format!("{title} ({count})");
        }
        name
    }
}

impl Reporter for Junit {
    fn test(&mut self, test: Test, outcome: Outcome) {
        let findings = outcome.findings();
        let log = if let Outcome::Play(played) = &outcome { played.log.as_ref() } else { None };
        let (path, line) = (printable(&test.compilation.path), test.compilation.sources.line(test.script.span));
        self.failures += usize::from(!findings.is_empty());
        let name = self.unique_name(&test.script.title);
        self.cases.push(html! {
            testcase name=(name) classname=(path) file=(path) line=(line) {
                @if let Some(first) = findings.first() {
                    failure message=(printable(&first.failure.message)) {
                        @for finding in &findings { (plain(&test.render(finding))) "\n" }
                    }
                }
                @if let Outcome::Search(report) = &outcome {
                    system-out {
                        @for line in search::verdict_lines(report) { (plain(&line)) }
                        @if let Some(play) = report.play() { (plain(&play.text)) }
                    }
                }
                @if let Some(log) = log {
                    system-out { @for line in test.log_lines(log) { (plain(&line)) } }
                }
            }
        });
    }

    fn end_file(&mut self, compilation: &Compilation) {
        self.shown.show_encoding_warnings(compilation);
        self.names.clear();
        let path = printable(&compilation.path);
        let errors: Vec<_> = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).collect();
        if let Some(first) = errors.first() {
            self.cases.push(html! {
                testcase name="check" classname=(path) file=(path) {
                    error message=(printable(&first.message)) {
                        @for error in &errors { (plain(&diagnostics::render(&compilation.sources, error))) "\n" }
                    }
                }
            });
        }
        let (cases, failures) = (std::mem::take(&mut self.cases), std::mem::take(&mut self.failures));
        if !cases.is_empty() {
            self.suites.push(html! {
                testsuite name=(path) tests=(cases.len()) failures=(failures) errors=(errors.len().min(1)) {
                    @for case in &cases { "\n    " (case) }
                    "\n  "
                }
            });
        }
    }

    fn finish(self, status: &Status, coverage: Option<&CoverageReport>) -> Result<()> {
        coverage.into_iter().for_each(|report| output::aside(super::coverage::text(report)));
        let tests = status.totals.tests() + status.broken_files;
        let document = html! {
            testsuites name="ledger" tests=(tests) failures=(status.totals.failing) errors=(status.broken_files) {
                @for suite in &self.suites { "\n  " (suite) }
                "\n"
            }
        };
        output::print_raw(format_args!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", document.into_string()))
    }
}

/// Strips the styles from some lines, and ends each with a line break.
fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string().lines().map(|line| printable(line) + "\n").collect()
}
