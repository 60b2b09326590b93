//! This module works out exact statistics of a sample, each rounded once. An empty sample gives 0.

use ethnum::I256;

use super::Number;
use super::fixed::root_rounding;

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

/// Gives the 95% interval of the mean, by the normal approximation.
pub fn interval(values: &[Number]) -> [Number; 2] {
    // 1.96 squared is 2401 / 625.
    let count = values.len() as i128;
    let (mean, margin) = (mean(values), root_of_spread(values, 2401, 625 * count * (count - 1)));
    [mean.saturating_sub(margin), mean.saturating_add(margin)]
}

/// Gives Wilson's 95% interval of the share of values that are not 0. The normal one would claim certainty after 20
/// wins in 20.
pub fn share_interval(values: &[Number]) -> [Number; 2] {
    let (count, held) = (values.len() as i128, values.iter().filter(|&&value| value != Number::ZERO).count() as i128);
    if count == 0 {
        return [Number::ZERO; 2];
    }
    // In millionths: 1.96 squared, and 1.96 times the root of (held * missed / count + that / 4).
    let (scale, z_squared) = (i128::from(Number::SCALE), 3_841_600);
    let reach = root_rounding((z_squared * (held * (count - held) * scale / count + z_squared / 4)) as u128) as i128;
    let end = |by: i128| Number::from_ratio((held * scale + z_squared / 2 + by) * scale, count * scale + z_squared);
    [-reach, reach].map(|by| end(by).unwrap_or_default())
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
