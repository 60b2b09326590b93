//! This module works out powers, rounded once.

use ethnum::U256;

use super::logarithm::fractional_power;
use super::{ArithmeticFault, Checked, Number};

/// This is 1 in the wide form. Intermediate results keep 24 decimal places, so that only the last rounding shows.
const WIDE_ONE: u128 = 10_u128.pow(24);
const WIDENING: u128 = WIDE_ONE / Number::SCALE as u128;

impl Number {
    /// Raises to any power. A negative number has only whole powers.
    pub fn power(self, exponent: Self) -> Checked {
        if exponent.millionths() % Self::SCALE == 0 {
            return self.pow(exponent.count());
        }
        match self.millionths() {
            ..0 => Err(ArithmeticFault::OutsideDomain),
            0 if exponent < Self::ZERO => Err(ArithmeticFault::DivisionByZero),
            0 => Ok(Self::ZERO),
            1.. => fractional_power(self, exponent),
        }
    }

    pub fn pow(self, exponent: i64) -> Checked {
        if self == Self::ZERO && exponent < 0 {
            return Err(ArithmeticFault::DivisionByZero);
        }
        let negative = self < Self::ZERO && exponent % 2 != 0;
        let overflow = if negative { ArithmeticFault::TooSmall } else { ArithmeticFault::TooLarge };
        let base = u128::from(self.millionths().unsigned_abs()) * WIDENING;
        let base = if exponent < 0 { multiply_divide(WIDE_ONE, WIDE_ONE, base) } else { Some(base) };
        let size = base.and_then(|base| wide_power(base, exponent.unsigned_abs())).ok_or(overflow)?;
        let size = i128::try_from(size).map_err(|_| overflow)?;
        Self::from_ratio(if negative { -size } else { size }, WIDENING as i128)
    }
}

fn wide_power(mut base: u128, mut exponent: u64) -> Option<u128> {
    let mut result = WIDE_ONE;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = multiply_divide(result, base, WIDE_ONE)?;
        }
        exponent /= 2;
        if exponent > 0 {
            base = multiply_divide(base, base, WIDE_ONE)?;
        }
    }
    Some(result)
}

fn multiply_divide(a: u128, b: u128, divisor: u128) -> Option<u128> {
    u128::try_from((U256::from(a) * U256::from(b) + divisor / 2) / divisor).ok()
}
