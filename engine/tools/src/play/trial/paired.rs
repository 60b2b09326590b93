//! This module compares two sets of runs that were made on the same seeds. Most of the luck cancels within each pair, so a
//! small effect shows in far fewer runs.

use ledger_core::number::{Confidence, Number, statistics};
use serde::{Deserialize, Serialize};

use super::runs::Runs;
use super::summary::Scale;
use super::{MeasureUnit, TrialPlan};
use crate::play::Failure;

/// This is how a measure differs between the two runs of each seed. Only pairs that both recorded it count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub pairs: u32,
    /// These are the means of the first runs and of the second runs of those pairs.
    pub before: Number,
    pub after: Number,
    /// This is the mean of the second less the first.
    pub mean: Number,
    /// One pair gives no interval.
    pub interval: Option<[Number; 2]>,
}

/// These are the values that each run of one setting recorded. [`TrialDriver::sampling`](super::TrialDriver::sampling)
/// gives them, to be compared with those of the same trial under other rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    pub runs: u32,
    pub failed_runs: u32,
    /// This says why not every run was made: the rules did not compile, or a limit was reached.
    pub cut_short: Option<Failure>,
    measures: Vec<MeasureValues>,
}

/// These are one measure's values, each with its run. Durations are in seconds, since two catalogs may differ in rate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct MeasureValues {
    name: String,
    unit: MeasureUnit,
    values: Vec<(Number, u32)>,
}

/// This is what a change of rules did to one measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureChange {
    pub name: String,
    pub unit: MeasureUnit,
    /// This is absent if no pair recorded the measure.
    pub difference: Option<Difference>,
}

impl Difference {
    /// Pairs two lists of values, each given with its run and in the order of the runs.
    pub(super) fn between(before: &[(Number, u32)], after: &[(Number, u32)], confidence: &Confidence) -> Option<Self> {
        let mut later = after.iter().peekable();
        let pair = |&(first, run): &(Number, u32)| {
            while later.next_if(|(_, own)| *own < run).is_some() {}
            later.next_if(|(_, own)| *own == run).map(|&(second, _)| (first, second))
        };
        let (firsts, seconds): (Vec<_>, Vec<_>) = before.iter().filter_map(pair).unzip();
        let gaps: Vec<_> = firsts.iter().zip(&seconds).map(|(&first, second)| second.saturating_sub(first)).collect();
        (!gaps.is_empty()).then(|| Self {
            pairs: gaps.len() as u32,
            before: statistics::mean(&firsts),
            after: statistics::mean(&seconds),
            mean: statistics::mean(&gaps),
            interval: (gaps.len() > 1).then(|| statistics::interval(&gaps, confidence)),
        })
    }

    /// Says whether luck is ruled out, since the interval lies to one side of 0.
    pub fn is_clear(&self) -> bool {
        self.interval.is_some_and(|[low, high]| low > Number::ZERO || high < Number::ZERO)
    }

    pub(super) fn in_unit(self, scale: Scale) -> Self {
        let [before, after, mean] = [self.before, self.after, self.mean].map(|value| scale.in_unit(value));
        Self { before, after, mean, interval: self.interval.map(|ends| ends.map(|end| scale.in_unit(end))), ..self }
    }
}

impl Samples {
    pub(super) fn new(plan: &TrialPlan, runs: &Runs, cut_short: Option<Failure>) -> Self {
        let values = |id| {
            let measure = &plan.trial.measures[id];
            let scale = Scale::new(measure.value_type, plan.catalog().rate);
            let values = runs.values(id).iter().map(|&(value, run)| (scale.in_unit(value), run)).collect();
            MeasureValues { name: measure.name.to_string(), unit: scale.unit, values }
        };
        let measures = plan.trial.measures.ids().map(values).collect();
        Self { runs: runs.count(), failed_runs: runs.failed_runs(), cut_short, measures }
    }

    /// Gives the change from these runs to others, for each measure of the others. Measures are matched by name and unit.
    pub fn changes_to(&self, after: &Self, confidence: &Confidence) -> Vec<MeasureChange> {
        let change = |MeasureValues { name, unit, values }: &MeasureValues| {
            let before = self.measures.iter().find(|own| own.name == *name && own.unit == *unit);
            let difference = before.and_then(|before| Difference::between(&before.values, values, confidence));
            MeasureChange { name: name.clone(), unit: *unit, difference }
        };
        after.measures.iter().map(change).collect()
    }
}
