//! This module turns the values of one measure into its statistics. All of it is exact.

use ledger_core::catalog::{Measure, Type};
use ledger_core::number::{Confidence, Number, statistics};

use super::{Bucket, MeasureReport, MeasureUnit};

const PERCENTILES: [u8; 7] = [1, 5, 25, 50, 75, 95, 99];
const MAX_BUCKETS: i128 = 24;

/// A scale takes a measure's values, in which a duration is ticks, to the unit of its report.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub unit: MeasureUnit,
    divisor: Number,
}

impl Scale {
    pub fn new(value_type: Type, rate: u32) -> Self {
        match value_type {
            Type::Duration => Self { unit: MeasureUnit::Seconds, divisor: Number::whole(rate.into()) },
            Type::Truth => Self { unit: MeasureUnit::Share, divisor: Number::ONE },
            _ => Self { unit: MeasureUnit::Number, divisor: Number::ONE },
        }
    }

    pub fn in_unit(self, value: Number) -> Number {
        value.over(self.divisor).unwrap_or_default()
    }

    /// Gives the 95% interval of the mean of some values, before it is scaled.
    pub fn interval(self, values: &[Number]) -> [Number; 2] {
        let held = || values.iter().filter(|&&value| value != Number::ZERO).count();
        match self.unit {
            MeasureUnit::Share => statistics::share_interval(held(), values.len(), &Confidence::NINETY_FIVE),
            _ => statistics::interval(values, &Confidence::NINETY_FIVE),
        }
    }
}

pub fn percentile(sorted: &[Number], percent: u8) -> Number {
    statistics::percentile(sorted, Number::from_millionths(i64::from(percent) * 10_000))
}

/// Works out a measure's statistics from its values, each given with its run.
pub fn summarise(measure: &Measure, sample: &[(Number, u32)], rate: u32) -> MeasureReport {
    let mut sample = sample.to_vec();
    sample.sort_unstable();
    let scale = Scale::new(measure.value_type, rate);
    let (unit, in_unit) = (scale.unit, |value| scale.in_unit(value));
    let sorted: Vec<Number> = sample.iter().map(|(value, _)| *value).collect();
    let percentile = |percent: u8| in_unit(percentile(&sorted, percent));
    MeasureReport {
        name: measure.name.to_string(),
        unit,
        count: sorted.len() as u32,
        mean: in_unit(statistics::mean(&sorted)),
        interval: scale.interval(&sorted).map(in_unit),
        deviation: in_unit(statistics::deviation(&sorted)),
        lowest: percentile(0),
        highest: percentile(100),
        percentiles: PERCENTILES.map(|percent| (percent, percentile(percent))).to_vec(),
        histogram: histogram(&sorted.iter().map(|&value| in_unit(value)).collect::<Vec<_>>()),
        sample_runs: sample.len().checked_sub(1).map(|last| [0, last / 2, last].map(|index| sample[index].1)),
        series: Vec::new(),
        weights: Vec::new(),
    }
}

/// Counts values into buckets of a round width: 1, 2 or 5 times a power of ten, and no finer than the values themselves.
fn histogram(sorted: &[Number]) -> Vec<Bucket> {
    let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let is_grain = |grain: &i64| sorted.iter().all(|value| value.millionths() % grain == 0);
    let grain = (0..=6).rev().map(|power| 10_i64.pow(power)).find(is_grain).unwrap_or(1);
    let place = |value: &Number, width: i128| value.wide().div_euclid(width);
    let mut widths = (0..20).flat_map(|power| [1, 2, 5].map(|step| step * 10_i128.pow(power)));
    let fits = |&width: &i128| width >= i128::from(grain) && place(highest, width) - place(lowest, width) < MAX_BUCKETS;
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
