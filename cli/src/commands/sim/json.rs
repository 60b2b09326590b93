//! This module writes trials' statistics as one JSON document. It holds no time, and nothing else that differs between
//! runs.

use std::collections::BTreeMap;

use anyhow::Result;
use ledger_core::number::Number;
use ledger_tools::play::{CombinationReport, DamageShare, MeasureReport, SeriesPoint, SolvePoint, SolveReport, Weight};
use serde::Serialize;

use super::{Simulated, float, unit_name};
use crate::diagnostics::Location;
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
    unmet_runs: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    solve: Option<SolveJson<'a>>,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    series: Vec<SeriesJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    weights: Vec<WeightJson<'a>>,
}

/// This is where a series stands at one time.
#[derive(Serialize)]
struct SeriesJson {
    tick: u64,
    seconds: f64,
    count: u32,
    mean: f64,
    interval: Option<[f64; 2]>,
    band: [f64; 2],
}

/// This is what raising one name does to a measure.
#[derive(Serialize)]
struct WeightJson<'a> {
    name: &'a str,
    base: &'a str,
    step: &'a str,
    pairs: u32,
    change: Option<f64>,
    interval: Option<[f64; 2]>,
}

/// This is what a `solve` came to.
#[derive(Serialize)]
struct SolveJson<'a> {
    name: &'a str,
    unit: &'static str,
    statistic: &'a str,
    statistic_unit: &'static str,
    written_at: Option<Location>,
    taken: Option<StepJson<'a>>,
    crossing: Option<f64>,
    plausible: Option<[f64; 2]>,
    steps: Vec<StepJson<'a>>,
}

/// This is one step of a `solve`'s grid.
#[derive(Serialize)]
struct StepJson<'a> {
    text: &'a str,
    value: f64,
    statistic: f64,
    interval: Option<[f64; 2]>,
    goal: f64,
    failed_runs: u32,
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
    side: Option<&'a str>,
    ability: Option<&'a str>,
    share: f64,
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
    let damage = |share: &'a DamageShare| DamageJson {
        source: &share.source,
        by: &share.by,
        mean: float(share.mean),
        side: share.side.as_deref(),
        ability: share.ability.as_deref(),
        share: float(share.share),
    };
    CombinationJson {
        vary: Varied(report.varied.clone()),
        runs: report.runs,
        failed_runs: report.failed_runs,
        unmet_runs: report.unmet_runs,
        solve: report.solve.as_ref().map(|report| solve(test, report)),
        measures: report.measures.iter().map(measure).collect(),
        damage: report.damage.iter().map(damage).collect(),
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
    MeasureJson {
        name: &measure.name,
        unit: unit_name(measure.unit),
        count: measure.count,
        statistics,
        series: measure.series.iter().map(series).collect(),
        weights: measure.weights.iter().map(weight).collect(),
    }
}

fn series(&SeriesPoint { tick, seconds, count, mean, interval, band }: &SeriesPoint) -> SeriesJson {
    SeriesJson {
        tick,
        seconds: float(seconds),
        count,
        mean: float(mean),
        interval: floats(interval),
        band: band.map(float),
    }
}

fn weight(Weight { name, base, step, difference, .. }: &Weight) -> WeightJson<'_> {
    WeightJson {
        name,
        base,
        step,
        pairs: difference.map_or(0, |difference| difference.pairs),
        change: difference.map(|difference| float(difference.mean)),
        interval: floats(difference.and_then(|difference| difference.interval)),
    }
}

fn solve<'a>(test: Test, report: &'a SolveReport) -> SolveJson<'a> {
    let step = |point: &'a SolvePoint| StepJson {
        text: &point.text,
        value: float(point.value),
        statistic: float(point.statistic),
        interval: floats(point.interval),
        goal: float(point.goal),
        failed_runs: point.failed_runs,
    };
    let plausible = report.solution.and_then(|solution| solution.plausible);
    SolveJson {
        name: &report.name,
        unit: unit_name(report.unit),
        statistic: &report.statistic,
        statistic_unit: unit_name(report.statistic_unit),
        written_at: report.value_span.map(|span| Location::new(&test.compilation.sources, span)),
        taken: report.taken().map(step),
        crossing: report.solution.map(|solution| float(solution.crossing)),
        plausible: floats(plausible.map(|ends| ends.map(|end| report.points[end].value))),
        steps: report.points.iter().map(step).collect(),
    }
}

fn floats(ends: Option<[Number; 2]>) -> Option<[f64; 2]> {
    ends.map(|ends| ends.map(float))
}
