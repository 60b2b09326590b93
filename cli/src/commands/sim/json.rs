//! This module writes trials' statistics as one JSON document. It holds no time, and nothing else that differs between
//! runs.

use std::collections::BTreeMap;

use anyhow::Result;
use ledger_tools::play::{CombinationReport, MeasureReport};
use serde::Serialize;

use super::{Simulated, float, unit_name};
use crate::output;
use crate::running::json::{FailureJson, Identity, Varied};
use crate::running::{Test, findings_in};

/// This is the whole document.
#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    trials: Vec<TrialJson<'a>>,
}

/// This is one trial's report.
#[derive(Serialize)]
struct TrialJson<'a> {
    #[serde(flatten)]
    identity: Identity,
    passed: bool,
    combinations: Vec<CombinationJson<'a>>,
}

/// This is the report of one combination.
#[derive(Serialize)]
struct CombinationJson<'a> {
    vary: Varied,
    runs: u32,
    failed_runs: u32,
    measures: Vec<MeasureJson<'a>>,
    damage: Vec<DamageJson<'a>>,
    failures: Vec<FailureJson>,
}

/// This is the report of one measure.
#[derive(Serialize)]
struct MeasureJson<'a> {
    name: &'a str,
    unit: &'static str,
    count: u32,
    /// A measure that no run recorded has none.
    #[serde(flatten)]
    statistics: Option<Statistics>,
}

/// These are a measure's statistics.
#[derive(Serialize)]
struct Statistics {
    mean: f64,
    interval: [f64; 2],
    deviation: f64,
    lowest: f64,
    highest: f64,
    percentiles: BTreeMap<u8, f64>,
    histogram: Vec<BucketJson>,
    lowest_run: u32,
    median_run: u32,
    highest_run: u32,
}

/// This is one bucket of a histogram.
#[derive(Serialize)]
struct BucketJson {
    from: f64,
    below: f64,
    count: u32,
}

/// This is the mean damage from one source.
#[derive(Serialize)]
struct DamageJson<'a> {
    source: &'a str,
    by: &'a str,
    mean: f64,
}

pub fn print(results: &[Simulated]) -> Result<()> {
    let trials = results.iter().map(|trial| TrialJson {
        identity: trial.test.identity(),
        passed: trial.passed(),
        combinations: trial.combinations.iter().map(|report| combination(trial.test, report)).collect(),
    });
    output::print_json(&Report { passed: results.iter().all(Simulated::passed), trials: trials.collect() })
}

fn combination<'a>(test: Test, report: &'a CombinationReport) -> CombinationJson<'a> {
    let damage = report.damage.iter();
    CombinationJson {
        vary: Varied(report.varied.clone()),
        runs: report.runs,
        failed_runs: report.failed_runs,
        measures: report.measures.iter().map(measure).collect(),
        damage: damage
            .map(|share| DamageJson { source: &share.source, by: &share.by, mean: float(share.mean) })
            .collect(),
        failures: findings_in(report).map(|finding| test.failure_json(&finding)).collect(),
    }
}

fn measure(measure: &MeasureReport) -> MeasureJson<'_> {
    let buckets = measure.histogram.iter();
    let buckets =
        buckets.map(|bucket| BucketJson { from: float(bucket.low), below: float(bucket.high), count: bucket.count });
    let statistics = measure.sample_runs.map(|[lowest_run, median_run, highest_run]| Statistics {
        mean: float(measure.mean),
        interval: measure.interval.map(float),
        deviation: float(measure.deviation),
        lowest: float(measure.lowest),
        highest: float(measure.highest),
        percentiles: measure.percentiles.iter().map(|&(percent, value)| (percent, float(value))).collect(),
        histogram: buckets.collect(),
        lowest_run,
        median_run,
        highest_run,
    });
    MeasureJson { name: &measure.name, unit: unit_name(measure), count: measure.count, statistics }
}
