//! This module turns reports into the pass and fail marks that the editor draws.

use std::collections::BTreeMap;

use ledger_core::catalog::{Operation, Script, Step};
use ledger_tools::play::{self, RunFailure, SearchReport, TrialReport};

use crate::protocol::{Failure, Mark, Sample};

/// Marks the lines of the trial at this place in its file. A line that failed keeps its first failure.
pub fn of_trial(play: usize, report: &TrialReport) -> Vec<Mark> {
    let mut marks: BTreeMap<_, _> = report.passed_lines.iter().map(|&span| (span, None)).collect();
    for report in &report.combinations {
        for RunFailure { setting, run, failure: found } in &report.failures {
            let sample = Sample { combination: *setting, run: run.unwrap_or(0) };
            marks.entry(found.span).or_insert_with(|| Some(Failure { sample, ..failure(play, found) }));
        }
    }
    marks.into_iter().map(|(span, failure)| Mark { span, failure }).collect()
}

/// Marks the line at which a search failed or, if it passed, each of its `expect` lines.
pub fn of_search(play: usize, script: &Script, report: &SearchReport) -> Vec<Mark> {
    if let Some(found) = report.failure() {
        let message = format!("{}: {}", report.summary(), found.message);
        return vec![Mark { span: found.span, failure: Some(Failure { step: 0, message, ..failure(play, found) }) }];
    }
    let is_expect =
        |operation: &Operation| matches!(operation, Operation::Step(step) if matches!(**step, Step::Expect { .. }));
    let lines = script.search.iter().flat_map(|search| &search.body.lines);
    lines.filter(|line| is_expect(&line.operation)).map(|line| Mark { span: line.span, failure: None }).collect()
}

/// Puts a failure of the play at this place in its file in the page's terms.
pub fn failure(play: usize, failure: &play::Failure) -> Failure {
    let play::Failure { step, message, expected, actual, note, .. } = failure.clone();
    Failure { play: play as u32, sample: Sample::default(), step: step as u32, message, expected, actual, note }
}
