//! This module writes the figures of a trial's report, for people and for JSON.

use ledger_core::number::Number;
use ledger_tools::play::{Difference, MeasureUnit};
use serde::Serialize;

/// This stands for a figure that the runs do not give.
pub const NONE: &str = "-";

/// This is a paired difference in JSON.
#[derive(Serialize)]
pub struct DifferenceJson {
    pairs: u32,
    mean_before: Option<f64>,
    mean_after: Option<f64>,
    change: Option<f64>,
    interval: Option<[f64; 2]>,
    unclear: bool,
}

pub fn unit_name(unit: MeasureUnit) -> &'static str {
    match unit {
        MeasureUnit::Number => "number",
        MeasureUnit::Seconds => "seconds",
        MeasureUnit::Share => "share",
    }
}

/// Converts a number for JSON. It is exact to 15 digits, and the same on every machine.
pub fn float(number: Number) -> f64 {
    number.millionths() as f64 / Number::SCALE as f64
}

pub fn range(ends: Option<[Number; 2]>, unit: MeasureUnit) -> String {
    ends.map_or(NONE.to_owned(), |[low, high]| format!("{} to {}", unit.show(low), unit.show(high)))
}

/// Writes a figure with its sign, even if that is a plus.
pub fn signed(value: Number, unit: MeasureUnit) -> String {
    format!("{}{}", if value > Number::ZERO { "+" } else { "" }, unit.show(value))
}

/// Writes a difference's mean, its interval and its count of pairs.
pub fn figures(difference: Option<Difference>, unit: MeasureUnit) -> [String; 3] {
    let Some(Difference { mean, interval, pairs, .. }) = difference else { return [NONE, NONE, "0"].map(String::from) };
    [signed(mean, unit), range(interval, unit), pairs.to_string()]
}

impl From<Option<Difference>> for DifferenceJson {
    fn from(difference: Option<Difference>) -> Self {
        Self {
            pairs: difference.map_or(0, |it| it.pairs),
            mean_before: difference.map(|it| float(it.before)),
            mean_after: difference.map(|it| float(it.after)),
            change: difference.map(|it| float(it.mean)),
            interval: difference.and_then(|it| it.interval).map(|ends| ends.map(float)),
            unclear: difference.is_none_or(|it| !it.is_clear()),
        }
    }
}
