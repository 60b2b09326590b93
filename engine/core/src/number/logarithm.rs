//! This module works out logarithms, and the powers that need them, with 120 binary places.
//!
//! The largest number has 63 bits, so the error before the one rounding is far below a millionth.

use ethnum::I256;

use super::{ArithmeticFault, Checked, Number};

const PLACES: u32 = 120;
const ONE: i128 = 1 << PLACES;
const LN_2: i128 = 921_350_637_599_661_305_226_344_307_672_478_455;

/// Past this power of e a result is too large, and below its negative a result rounds to 0.
const LARGEST_EXPONENT: i128 = 31 * ONE;

impl Number {
    /// Gives the logarithm, which is natural if there is no base.
    pub fn log(self, base: Option<Self>) -> Checked {
        if self <= Self::ZERO || base.is_some_and(|base| base <= Self::ZERO || base == Self::ONE) {
            return Err(ArithmeticFault::OutsideDomain);
        }
        let halves = I256::from(ln(self)) * I256::from(2 * Self::SCALE) / base.map_or(ONE, ln);
        Self::from_ratio(halves.as_i128(), 2)
    }
}

/// Raises a number above 0 to any power.
pub(super) fn fractional_power(base: Number, exponent: Number) -> Checked {
    let exponent = I256::from(ln(base)) * exponent.wide() / I256::from(Number::SCALE);
    let exponent = exponent.clamp((-LARGEST_EXPONENT).into(), LARGEST_EXPONENT.into()).as_i128();
    let millionths = I256::from(exp(exponent.rem_euclid(LN_2))) * I256::from(Number::SCALE);
    // This is more than the error of the series, so that an exact half goes away from zero as it does elsewhere.
    let millionths: I256 = millionths + (millionths >> 88);
    let places = i128::from(PLACES) - exponent.div_euclid(LN_2);
    Number::from_ratio((millionths >> (places - 1)).as_i128(), 2)
}

/// Gives the natural logarithm of a number above 0.
fn ln(number: Number) -> i128 {
    // The number is `2 ^ doublings * above / below`, and that ratio is within a factor of 2 of 1.
    let doublings = i128::from(number.millionths().ilog2()) - i128::from(Number::SCALE.ilog2());
    let (above, below) = (number.wide() << (-doublings).max(0), i128::from(Number::SCALE) << doublings.max(0));
    // The logarithm of the ratio is 2 (z + z^3 / 3 + z^5 / 5 + ...).
    let z = ((I256::from((above - below).abs()) << PLACES) / (above + below)).as_i128();
    let square = multiply(z, z);
    let (mut sum, mut power, mut divisor) = (0, z, 1);
    while power > 0 {
        sum += power / divisor;
        power = multiply(power, square);
        divisor += 2;
    }
    doublings * LN_2 + 2 * sum * (above - below).signum()
}

/// Gives e to a power from 0 to under 1.
fn exp(exponent: i128) -> i128 {
    let (mut sum, mut term, mut index) = (0, ONE, 1);
    while term > 0 {
        sum += term;
        term = multiply(term, exponent) / index;
        index += 1;
    }
    sum
}

fn multiply(a: i128, b: i128) -> i128 {
    ((I256::from(a) * b) >> PLACES).as_i128()
}
