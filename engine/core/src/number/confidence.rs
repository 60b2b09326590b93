//! This module says how many standard errors wide an interval must be: the quantiles of the normal distribution and of
//! Student's. They are worked out in integers, so that a report is the same on every machine.

use ethnum::I256;

use super::Number;

/// The working here has eighteen decimal places.
const ONE: i128 = 1_000_000_000_000_000_000;
const PER_MILLIONTH: i128 = ONE / Number::SCALE as i128;
const HALF_PI: i128 = 1_570_796_326_794_896_619;
/// No interval misses less often than this, which is once in a billion.
const LEAST_RISK: i128 = ONE / 1_000_000_000;
/// Student's quantiles are exact up to this many degrees of freedom. Past that, a series in the normal one is as good.
const EXACT_DEGREES: usize = 30;

/// A confidence is how often an interval is to hold the true value. One takes a few milliseconds to work out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confidence {
    /// This and the next are in millionths.
    normal: i64,
    student: [i64; EXACT_DEGREES],
}

impl Confidence {
    pub const NINETY_FIVE: Self = Self {
        normal: 1_959_964,
        student: [
            12_706_205, 4_302_653, 3_182_446, 2_776_445, 2_570_582, 2_446_912, 2_364_624, 2_306_004, 2_262_157,
            2_228_139, 2_200_985, 2_178_813, 2_160_369, 2_144_787, 2_131_450, 2_119_905, 2_109_816, 2_100_922,
            2_093_024, 2_085_963, 2_079_614, 2_073_873, 2_068_658, 2_063_899, 2_059_539, 2_055_529, 2_051_831,
            2_048_407, 2_045_230, 2_042_272,
        ],
    };

    /// Gives the confidence at which so many intervals all hold at least this share of the time, by Bonferroni's rule.
    pub fn new(share: Number, intervals: u32) -> Self {
        let risk = (ONE - share.wide() * PER_MILLIONTH) / i128::from(intervals.max(1));
        let level = ONE - risk.clamp(LEAST_RISK, ONE);
        let student = |index: usize| {
            let degrees = index as i128 + 1;
            let cosine = ONE - least_reaching(ONE - 1, level, |rest| student_share(ONE - rest, degrees));
            millionths(over(times(root(degrees * ONE), sine_of(cosine)), cosine))
        };
        Self { normal: millionths(least_reaching(7 * ONE, level, normal_share)), student: std::array::from_fn(student) }
    }

    /// Gives the half-width, in standard deviations, that holds this share of a normal distribution.
    pub fn normal(&self) -> Number {
        Number::from_millionths(self.normal)
    }

    /// Gives the same for Student's distribution, with at least one degree of freedom.
    pub fn student(&self, degrees: usize) -> Number {
        if let Some(&exact) = self.student.get(degrees.saturating_sub(1)) {
            return Number::from_millionths(exact);
        }
        // These are the terms of the Cornish-Fisher expansion: each is a polynomial in z squared, and its divisor.
        const TERMS: [(&[i128], i128); 4] =
            [(&[1, 1], 4), (&[5, 16, 3], 96), (&[3, 19, 17, -15], 384), (&[79, 776, 1482, -1920, -945], 92_160)];
        let z = i128::from(self.normal) * PER_MILLIONTH;
        let square = times(z, z);
        let correction = TERMS.iter().rev().fold(0, |later, (factors, divisor)| {
            let term = factors.iter().fold(0, |sum, factor| times(sum, square) + factor * ONE) / divisor;
            (term + later) / degrees as i128
        });
        Number::from_millionths(millionths(times(z, ONE + correction)))
    }
}

/// Gives the least value up to `most` at which a rising function reaches a level.
fn least_reaching(most: i128, level: i128, function: impl Fn(i128) -> i128) -> i128 {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = low.midpoint(high);
        if function(middle) < level { low = middle + 1 } else { high = middle }
    }
    low
}

/// Gives the share of a normal distribution that lies within `z` deviations of its mean.
fn normal_share(z: i128) -> i128 {
    let square = times(z, z);
    let area: i128 = terms(z, |term, index| times(term, square) / (2 * index + 1)).sum();
    let exponential: i128 = terms(ONE, |term, index| times(term, square) / (2 * index)).sum();
    over(area, times(exponential, root(HALF_PI)))
}

/// Gives the share of Student's distribution within `t` of 0, given the cosine of the angle whose tangent is
/// `t / sqrt(degrees)`.
fn student_share(cosine: i128, degrees: i128) -> i128 {
    let (sine, square, odd) = (sine_of(cosine), times(cosine, cosine), degrees % 2);
    let series = terms(ONE, |term, index| times(term, square) * (2 * index - 1 + odd) / (2 * index + odd));
    let sum = times(sine, series.take((degrees / 2) as usize).sum());
    if odd == 0 { sum } else { over(angle(sine, cosine) + times(cosine, sum), HALF_PI) }
}

/// Gives an angle in radians, by Euler's series.
fn angle(sine: i128, cosine: i128) -> i128 {
    if sine > cosine {
        return HALF_PI - angle(cosine, sine);
    }
    let square = times(sine, sine);
    terms(times(sine, cosine), |term, index| times(term, square) * 2 * index / (2 * index + 1)).sum()
}

/// Gives the terms of a series until they vanish. `next` makes each from the one before and its own index, from 1.
fn terms(first: i128, next: impl Fn(i128, i128) -> i128) -> impl Iterator<Item = i128> {
    let indexed = std::iter::successors(Some((first, 1)), move |&(term, index)| Some((next(term, index), index + 1)));
    indexed.map(|(term, _)| term).take_while(|&term| term > 0)
}

fn sine_of(cosine: i128) -> i128 {
    (ONE * ONE - cosine * cosine).isqrt()
}

fn root(value: i128) -> i128 {
    (value * ONE).isqrt()
}

fn times(a: i128, b: i128) -> i128 {
    a.checked_mul(b).map_or_else(|| (I256::from(a) * b / ONE).as_i128(), |product| product / ONE)
}

fn over(a: i128, b: i128) -> i128 {
    (I256::from(a) * ONE / b).as_i128()
}

fn millionths(value: i128) -> i64 {
    ((value + PER_MILLIONTH / 2) / PER_MILLIONTH) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: Number, millionths: i64, tolerance: i64) {
        assert!((found.millionths() - millionths).abs() <= tolerance, "{found} is not {millionths} millionths");
    }

    #[test]
    fn the_table_for_95_percent_is_what_the_working_gives() {
        assert_eq!(Confidence::new(Number::from_millionths(950_000), 1), Confidence::NINETY_FIVE);
    }

    #[test]
    fn quantiles_agree_with_printed_tables() {
        let ninety_nine = Confidence::new(Number::from_millionths(990_000), 1);
        assert_near(ninety_nine.normal(), 2_575_829, 0);
        for (degrees, millionths) in
            [(1, 63_656_741), (2, 9_924_843), (5, 4_032_143), (40, 2_704_459), (120, 2_617_421)]
        {
            assert_near(ninety_nine.student(degrees), millionths, 2);
        }
        assert_near(Confidence::NINETY_FIVE.student(31), 2_039_513, 2);
        assert_near(Confidence::NINETY_FIVE.student(usize::MAX), 1_959_964, 0);
    }

    #[test]
    fn several_intervals_share_the_risk() {
        let level = Number::from_millionths;
        assert_eq!(Confidence::new(level(950_000), 50), Confidence::new(level(999_000), 1));
        assert_near(Confidence::new(level(950_000), 50).normal(), 3_290_527, 0);
    }

    #[test]
    fn a_share_outside_the_range_is_brought_into_it() {
        assert_near(Confidence::new(Number::MAX, u32::MAX).normal(), 6_109_410, 1);
        assert_eq!(Confidence::new(Number::MIN, 0).student(3), Number::ZERO);
    }
}
