//! This module turns the series of many runs into a mean and a band over time.

use std::collections::BTreeSet;

use ledger_core::catalog::Type;
use ledger_core::number::{Number, statistics};
use ledger_core::world::duration_of;

use super::SeriesPoint;
use super::summary::{Scale, percentile};

/// A series is reported at no more than this many times. They are spread evenly among those that were recorded.
const MAX_POINTS: usize = 500;
/// A trial of many combinations shares this many among them, so that its report stays small enough to send.
const MAX_POINTS_IN_ALL: usize = 200_000;

/// Reports on one measure, given what each run recorded. A run counts from its first value on, with its latest.
pub fn summarise(
    runs: &[Vec<(u32, u64, Number)>],
    measure: u32,
    (scale, rate): (Scale, u32),
    combinations: usize,
) -> Vec<SeriesPoint> {
    let mut ticks = BTreeSet::new();
    ticks.extend(runs.iter().flatten().filter(|value| value.0 == measure).map(|value| value.1));
    let most = (MAX_POINTS_IN_ALL / combinations).clamp(2, MAX_POINTS);
    let stride = ticks.len().saturating_sub(1).div_ceil(most - 1).max(1);
    let shown = ticks.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == ticks.len());

    let mut cursors: Vec<(&[_], Option<Number>)> = runs.iter().map(|values| (&values[..], None)).collect();
    let point = |(_, &tick): (usize, &u64)| {
        for (left, latest) in &mut cursors {
            let (passed, later) = left.split_at(left.partition_point(|value| value.1 <= tick));
            *latest = passed.iter().rfind(|value| value.0 == measure).map(|value| value.2).or(*latest);
            *left = later;
        }
        let mut sorted: Vec<Number> = cursors.iter().filter_map(|(_, latest)| *latest).collect();
        sorted.sort_unstable();
        SeriesPoint {
            tick,
            seconds: Scale::new(Type::Duration, rate).in_unit(duration_of(tick)),
            count: sorted.len() as u32,
            mean: scale.in_unit(statistics::mean(&sorted)),
            interval: (sorted.len() > 1).then(|| scale.interval(&sorted).map(|end| scale.in_unit(end))),
            band: [5, 95].map(|percent| scale.in_unit(percentile(&sorted, percent))),
        }
    };
    shown.map(point).collect()
}
