//! This module works out exact statistics of a sample, each rounded once. An empty sample gives 0.

use ethnum::I256;

use super::fixed::root_rounding;
use super::{Confidence, Number};

pub fn mean(values: &[Number]) -> Number {
    Number::from_ratio(values.iter().map(|value| value.wide()).sum(), values.len() as i128).unwrap_or_default()
}

pub fn median(sorted: &[Number]) -> Number {
    percentile(sorted, Number::from_millionths(Number::SCALE / 2))
}

/// Gives, by nearest rank, the lowest value that at least this share of the sample does not exceed.
pub fn percentile(sorted: &[Number], share: Number) -> Number {
    let share = share.clamp(Number::ZERO, Number::ONE).millionths() as u128;
    let rank = (share * sorted.len() as u128).div_ceil(Number::SCALE as u128) as usize;
    sorted.get(rank.saturating_sub(1)).copied().unwrap_or_default()
}

/// Gives the deviation of the population.
pub fn deviation(values: &[Number]) -> Number {
    root_of_spread(values, 1, values.len() as i128)
}

/// Gives Student's interval of the mean. With fewer than two values it has no width, and means nothing.
pub fn interval(values: &[Number], confidence: &Confidence) -> [Number; 2] {
    let (count, width) = (values.len() as i128, confidence.student(values.len().saturating_sub(1)));
    let scale = i128::from(Number::SCALE);
    let margin = root_of_spread(values, width.wide() * width.wide() / scale, scale * count * (count - 1));
    [-margin, margin].map(|by| mean(values).saturating_add(by))
}

/// Gives Wilson's interval of a share, from how many of so many held. Student's would claim certainty after 20 wins in 20.
pub fn share_interval(held: usize, count: usize, confidence: &Confidence) -> [Number; 2] {
    let (held, count) = (held as i128, count as i128);
    if count == 0 {
        return [Number::ZERO; 2];
    }
    // In millionths: z squared, and z times the root of (held * missed / count + that / 4).
    let scale = i128::from(Number::SCALE);
    let z_squared = (confidence.normal().wide().pow(2) + scale) / (2 * scale) * 2;
    let reach =
        root_rounding((z_squared * (held * (count - held) * scale / count) + z_squared.pow(2) / 4) as u128) as i128;
    let end = |by: i128| Number::from_ratio((held * scale + z_squared / 2 + by) * scale, count * scale + z_squared);
    [-reach, reach].map(|by| end(by).unwrap_or_default())
}

/// Gives the interval of a percentile: the values as far on either side of its rank as that rank may be out.
pub fn percentile_interval(sorted: &[Number], share: Number, confidence: &Confidence) -> [Number; 2] {
    let (share, scale) = (share.clamp(Number::ZERO, Number::ONE).wide(), i128::from(Number::SCALE));
    let count = sorted.len() as i128;
    let reach = confidence.normal().wide() * (count * share * (scale - share)).isqrt() / scale;
    // The true value lies between two ranks, and a half on each side allows for counts being whole.
    let ranks =
        [(count * share - reach + scale / 2).div_euclid(scale), (count * share + reach + scale / 2) / scale + 1];
    ranks.map(|rank| sorted.get((rank.min(count) - 1).max(0) as usize).copied().unwrap_or_default())
}

/// Gives the root of `factor / divisor` times the sum of the squared distances from the mean.
fn root_of_spread(values: &[Number], factor: i128, divisor: i128) -> Number {
    if divisor <= 0 {
        return Number::ZERO;
    }
    let count = I256::from(values.len() as u64);
    let sum = I256::from(values.iter().map(|value| value.wide()).sum::<i128>());
    let squares = values.iter().fold(I256::ZERO, |all, value| all + value.wide() * value.wide());
    // Four times the square, rounded down, has twice the root with one more bit: enough to round it correctly.
    let scaled = (count * squares - sum * sum) * factor * 4 / (count * divisor);
    let root = match u128::try_from(scaled) {
        Ok(scaled) => scaled.isqrt().div_ceil(2),
        Err(_) => root_rounding(u128::try_from(scaled / 4).unwrap_or(u128::MAX)),
    };
    Number::from_wide(root as i128).unwrap_or(Number::MAX)
}
