//! This module writes the report of `ledger diff` as one JSON document.

use anyhow::Result;
use ledger_tools::balance::{PatchReport, RulesChange, TestName, TestProblem};
use serde::Serialize;

use crate::figures::{DifferenceJson, float, unit_name};
use crate::output;
use crate::running::json::Varied;

/// This is the whole document.
#[derive(Serialize)]
struct ReportJson<'a> {
    passed: bool,
    changes: Vec<RulesChangeJson<'a>>,
    failing: Vec<ProblemJson<'a>>,
    already_failing: usize,
    measures: Vec<MeasureJson<'a>>,
    not_compared: Vec<ProblemJson<'a>>,
}

/// This is one way in which the rules differ.
#[derive(Serialize)]
struct RulesChangeJson<'a> {
    #[serde(flatten)]
    change: &'a RulesChange,
    text: String,
}

/// This is a test that fails, or that could not be compared.
#[derive(Serialize)]
struct ProblemJson<'a> {
    #[serde(flatten)]
    test: &'a TestName,
    message: &'a str,
}

/// This is how one measure moved.
#[derive(Serialize)]
struct MeasureJson<'a> {
    #[serde(flatten)]
    trial: &'a TestName,
    vary: Varied,
    name: &'a str,
    unit: &'static str,
    relative: Option<f64>,
    #[serde(flatten)]
    difference: DifferenceJson,
}

pub fn print(report: &PatchReport) -> Result<()> {
    let changes =
        report.changes.iter().map(|it| RulesChangeJson { change: it, text: it.words(|it| format!("`{it}`")) });
    let measures = report.measures.iter().map(|(trial, measure)| MeasureJson {
        trial,
        vary: Varied(measure.varied.clone()),
        name: &measure.name,
        unit: unit_name(measure.unit),
        relative: measure.relative().map(float),
        difference: measure.difference.into(),
    });
    output::print_json(&ReportJson {
        passed: report.failing.is_empty(),
        changes: changes.collect(),
        failing: problems(&report.failing),
        already_failing: report.already_failing,
        measures: measures.collect(),
        not_compared: problems(&report.not_compared),
    })
}

fn problems(problems: &[TestProblem]) -> Vec<ProblemJson<'_>> {
    problems.iter().map(|TestProblem { test, message }| ProblemJson { test, message }).collect()
}
