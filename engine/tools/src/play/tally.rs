//! Folds the runs of one combination into statistics. All is exact, so the order of adding does not matter.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::{Measure, Type};
use ledger_core::journal::Level;
use ledger_core::number::{Number, statistics};
use serde::{Deserialize, Serialize};

use super::{Failure, RunResult, TrialPlan};

const PERCENTILES: [u8; 7] = [1, 5, 25, 50, 75, 95, 99];
const MOST_BUCKETS: i128 = 24;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    runs: u32,
    /// For each measure, each value with its run.
    samples: Vec<Vec<(Number, u32)>>,
    damage: BTreeMap<(Arc<str>, Arc<str>), i128>,
    failed_runs: u32,
    first_failure: Option<(u32, Failure)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CombinationReport {
    /// Each `vary` name with its value as written.
    pub varied: Vec<(String, String)>,
    pub runs: u32,
    pub measures: Vec<MeasureReport>,
    /// Largest first.
    pub damage: Vec<DamageShare>,
    pub failed_runs: u32,
    /// The first run that failed, then each failed `expect` of `overall`.
    pub failures: Vec<RunFailure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunFailure {
    /// Absent in `overall`.
    pub run: Option<u32>,
    pub failure: Failure,
}

/// Durations are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureReport {
    pub name: String,
    pub unit: MeasureUnit,
    /// How many runs measured it.
    pub count: u32,
    pub mean: Number,
    /// The 95% interval of the mean.
    pub interval: [Number; 2],
    pub deviation: Number,
    pub lowest: Number,
    pub highest: Number,
    pub percentiles: Vec<(u8, Number)>,
    pub histogram: Vec<Bucket>,
    /// Runs with the lowest, the median and the highest value.
    pub sample_runs: Option<[u32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MeasureUnit {
    Number,
    Seconds,
    /// A truth, counted as 1 or 0.
    Share,
}

/// The values from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub low: Number,
    pub high: Number,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamageShare {
    /// The name that the source was made under.
    pub source: String,
    /// The ability or effect.
    pub by: String,
    /// Per run.
    pub mean: Number,
}

impl CombinationReport {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

impl Tally {
    pub fn add(&mut self, run: u32, result: RunResult) {
        self.runs += 1;
        self.samples.resize(self.samples.len().max(result.measures.len()), Vec::new());
        for (sample, value) in self.samples.iter_mut().zip(result.measures) {
            sample.extend(value.map(|value| (value, run)));
        }
        for (source, by, amount) in result.damage {
            *self.damage.entry((source, by)).or_default() += amount.wide();
        }
        if let Some(failure) = result.failure {
            self.failed_runs += 1;
            if self.first_failure.as_ref().is_none_or(|(first, _)| run < *first) {
                self.first_failure = Some((run, *failure));
            }
        }
    }

    /// Works out the statistics, and runs the trial's `overall` block on them.
    pub fn finish(mut self, plan: &TrialPlan, combination: usize) -> CombinationReport {
        self.samples.resize(plan.trial.measures.len(), Vec::new());
        self.samples.iter_mut().for_each(|sample| sample.sort_unstable());
        let values = self.samples.iter().map(|sample| sample.iter().map(|(value, _)| *value).collect());
        let mut overall = plan.runner(combination, 0, Level::Off);
        overall.start_overall(Arc::new(values.collect()));

        // The failed run is played again with its journal, so that the failure has names and causes.
        let failed_run = self.first_failure.map(|(run, failure)| {
            let explained = plan.runner(combination, run, Level::Events).run_to_end().failures.first().cloned();
            RunFailure { run: Some(run), failure: explained.unwrap_or(failure) }
        });
        let failed_overall =
            overall.run_to_end().failures.iter().map(|failure| RunFailure { run: None, failure: failure.clone() });

        let mut damage: Vec<DamageShare> = (self.damage.into_iter())
            .map(|((source, by), total)| {
                let mean = Number::from_ratio(total, self.runs.into()).unwrap_or_default();
                DamageShare { source: source.to_string(), by: by.to_string(), mean }
            })
            .collect();
        damage.sort_by_key(|share| -share.mean);
        let measures = plan.trial.measures.values().zip(&self.samples);
        CombinationReport {
            varied: plan.varied(combination),
            runs: self.runs,
            measures: measures.map(|(measure, sample)| summarise(measure, sample, plan.catalog.rate)).collect(),
            damage,
            failed_runs: self.failed_runs,
            failures: failed_run.into_iter().chain(failed_overall).collect(),
        }
    }
}

fn summarise(measure: &Measure, sample: &[(Number, u32)], rate: u32) -> MeasureReport {
    let (unit, divisor) = match measure.value_type {
        Type::Duration => (MeasureUnit::Seconds, Number::whole(rate.into())),
        Type::Truth => (MeasureUnit::Share, Number::ONE),
        _ => (MeasureUnit::Number, Number::ONE),
    };
    let in_unit = |value: Number| value.over(divisor).unwrap_or_default();
    let sorted: Vec<Number> = sample.iter().map(|(value, _)| *value).collect();
    let percentile =
        |percent: u8| in_unit(statistics::percentile(&sorted, Number::from_millionths(i64::from(percent) * 10_000)));
    MeasureReport {
        name: measure.name.to_string(),
        unit,
        count: sorted.len() as u32,
        mean: in_unit(statistics::mean(&sorted)),
        interval: match unit {
            MeasureUnit::Share => statistics::share_interval(&sorted),
            _ => statistics::interval(&sorted).map(in_unit),
        },
        deviation: in_unit(statistics::deviation(&sorted)),
        lowest: percentile(0),
        highest: percentile(100),
        percentiles: PERCENTILES.map(|percent| (percent, percentile(percent))).to_vec(),
        histogram: histogram(&sorted.iter().map(|&value| in_unit(value)).collect::<Vec<_>>()),
        sample_runs: sample.len().checked_sub(1).map(|last| [0, last / 2, last].map(|index| sample[index].1)),
    }
}

/// Buckets of a round width: 1, 2 or 5 times a power of ten, and no finer than the values themselves.
fn histogram(sorted: &[Number]) -> Vec<Bucket> {
    let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let is_grain = |grain: &i64| sorted.iter().all(|value| value.millionths() % grain == 0);
    let grain = (0..=6).rev().map(|power| 10_i64.pow(power)).find(is_grain).unwrap_or(1);
    let place = |value: &Number, width: i128| value.wide().div_euclid(width);
    let mut widths = (0..20).flat_map(|power| [1, 2, 5].map(|step| step * 10_i128.pow(power)));
    let fits =
        |&width: &i128| width >= i128::from(grain) && place(highest, width) - place(lowest, width) < MOST_BUCKETS;
    let width = widths.find(fits).unwrap_or(i128::MAX);
    let edge = |place: i128| Number::from_wide(place * width).unwrap_or_else(|fault| fault.fallback());
    let below = |end: i128| sorted.partition_point(|value| place(value, width) < end);
    (place(lowest, width)..=place(highest, width))
        .map(|place| Bucket {
            low: edge(place),
            high: edge(place + 1),
            count: (below(place + 1) - below(place)) as u32,
        })
        .collect()
}
