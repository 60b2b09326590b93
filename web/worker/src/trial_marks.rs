//! The pass and fail marks of one trial, gathered from its combinations.

use ledger_core::catalog::Script;
use ledger_core::syntax::Sources;
use ledger_tools::play::{CombinationReport, Failure, RunFailure};

use crate::judge;
use crate::protocol::{self, Mark, Sample};

pub struct TrialMarks {
    play: usize,
    /// The first failure of each line.
    failed: Vec<Mark>,
}

impl TrialMarks {
    pub fn new(play: usize) -> Self {
        Self { play, failed: Vec::new() }
    }

    pub fn add(&mut self, combination: u32, report: &CombinationReport) {
        for RunFailure { run, failure } in &report.failures {
            self.fail(Sample { combination, run: run.unwrap_or(0) }, failure);
        }
    }

    pub fn fail(&mut self, sample: Sample, failure: &Failure) {
        if !self.failed.iter().any(|mark| mark.span == failure.span) {
            let explained = protocol::Failure { sample, ..judge::failure(self.play, failure) };
            self.failed.push(Mark { span: failure.span, failure: Some(explained) });
        }
    }

    /// For a trial that a limit ended, which vouches for no line.
    pub fn into_failures(self) -> Vec<Mark> {
        self.failed
    }

    pub fn finish(self, script: &Script, sources: &Sources) -> Vec<Mark> {
        let mut marks = self.failed;
        let overall = script.trial.iter().flat_map(|trial| &trial.overall.lines);
        // Only the first failure among the runs is known, so a failed trial vouches for none of their lines.
        let of_runs = if marks.is_empty() { &script.body.lines[..] } else { &[] };
        let failed = marks.len();
        for line in of_runs.iter().chain(overall) {
            if sources.text(line.span).starts_with("expect")
                && !marks[..failed].iter().any(|mark| mark.span == line.span)
            {
                marks.push(Mark { span: line.span, failure: None });
            }
        }
        marks
    }
}
