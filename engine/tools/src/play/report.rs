//! These types say what a run of a play comes to.

use std::ops::AddAssign;

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

/// A report is what one run of a play came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub steps: u64,
    /// These are the first [`Report::MAX_FAILURES`].
    pub failures: Vec<Failure>,
    /// This counts all failures, those not listed included.
    pub failure_count: u64,
    /// A limit ended the play early. The last failure says which.
    pub stopped: bool,
}

impl Report {
    pub const MAX_FAILURES: usize = 100;

    pub fn passed(&self) -> bool {
        self.failure_count == 0
    }
}

/// A failure is a failed `expect`, a fault that was not expected, or a limit that was reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// Steps are counted from 1.
    pub step: u64,
    pub span: Span,
    /// This is the whole of it in one line.
    pub message: String,
    /// A fault or a limit has neither `expected` nor `actual`.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub note: Option<String>,
    /// This is what last moved the value, oldest first; or where the fault was.
    pub causes: Vec<Remark>,
}

/// A remark is a journal entry in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub tick: u64,
    /// This says how far to indent it under the remark above.
    pub depth: u32,
    pub text: String,
    pub span: Option<Span>,
}

/// These are the counts in the line that a run ends with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub plays: u64,
    pub steps: u64,
    pub trials: u64,
    pub searches: u64,
    /// This counts tests of every kind.
    pub failing: u64,
}

impl Totals {
    pub fn add_play(&mut self, report: &Report) {
        self.plays += 1;
        self.steps += report.steps;
        self.failing += u64::from(!report.passed());
    }

    pub fn add_trial(&mut self, passed: bool) {
        self.trials += 1;
        self.failing += u64::from(!passed);
    }

    pub fn add_search(&mut self, passed: bool) {
        self.searches += 1;
        self.failing += u64::from(!passed);
    }

    /// Counts the plays, the trials and the searches together.
    pub fn tests(&self) -> u64 {
        self.plays + self.trials + self.searches
    }

    /// Says what ran, such as `1 play, 21 steps, 2 trials`.
    pub fn counts(&self) -> String {
        let has_plays = self.plays > 0 || self.tests() == 0;
        let parts =
            [(self.plays, "play", has_plays), (self.steps, "step", has_plays), (self.trials, "trial", self.trials > 0)];
        let shown = parts.into_iter().filter(|&(.., is_shown)| is_shown);
        let shown = shown.map(|(count, noun, _)| counted(count, noun));
        let searches = format!("{} {}", self.searches, if self.searches == 1 { "search" } else { "searches" });
        shown.chain((self.searches > 0).then_some(searches)).collect::<Vec<_>>().join(", ")
    }

    /// Says what ran and how it went, such as `1 play, 21 steps, all passing`.
    pub fn summary(&self) -> String {
        match self.failing {
            0 => format!("{}, all passing", self.counts()),
            failing => format!("{}, {failing} failing", self.counts()),
        }
    }
}

/// Writes a count with its noun, such as `1 play` or `2 plays`.
pub(crate) fn counted(count: impl Into<u64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.plays += more.plays;
        self.steps += more.steps;
        self.trials += more.trials;
        self.searches += more.searches;
        self.failing += more.failing;
    }
}
