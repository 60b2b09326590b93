//! Six decimal places in 64 bits.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A number of millionths. Its range is symmetric, so negation never overflows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "i64")]
pub struct Number(i64);

/// A result, or the fault that the operation met.
pub type Checked = Result<Number, ArithmeticFault>;

/// An operation with no exact answer. The world goes on with [`ArithmeticFault::fallback`].
///
/// It is as wide as a number, so that a [`Checked`] is returned in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum ArithmeticFault {
    DivisionByZero,
    RootOfNegative,
    TooLarge,
    TooSmall,
    OutsideDomain,
}

impl ArithmeticFault {
    pub fn fallback(self) -> Number {
        match self {
            Self::DivisionByZero | Self::RootOfNegative | Self::OutsideDomain => Number::ZERO,
            Self::TooLarge => Number::MAX,
            Self::TooSmall => Number::MIN,
        }
    }
}

impl Number {
    pub const SCALE: i64 = 1_000_000;
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(Self::SCALE);
    pub const MAX: Self = Self(i64::MAX);
    pub const MIN: Self = Self(-i64::MAX);

    pub const fn from_millionths(millionths: i64) -> Self {
        Self(if millionths == i64::MIN { -i64::MAX } else { millionths })
    }

    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// The nearest number that fits.
    pub const fn whole(value: i64) -> Self {
        Self::from_millionths(value.saturating_mul(Self::SCALE))
    }

    /// `numerator / denominator` millionths, rounded once, halves away from zero.
    #[cold]
    pub fn from_ratio(numerator: i128, denominator: i128) -> Checked {
        if denominator == 0 {
            return Err(ArithmeticFault::DivisionByZero);
        }
        Self::from_wide(divide_rounding(numerator, denominator))
    }

    /// A number of millionths that may not fit.
    #[inline]
    pub fn from_wide(millionths: i128) -> Checked {
        match i64::try_from(millionths) {
            Ok(fits) if fits != i64::MIN => Ok(Self(fits)),
            _ if millionths < 0 => Err(ArithmeticFault::TooSmall),
            _ => Err(ArithmeticFault::TooLarge),
        }
    }

    #[inline]
    pub fn wide(self) -> i128 {
        self.0.into()
    }

    #[inline]
    pub fn plus(self, other: Self) -> Checked {
        match self.0.checked_add(other.0) {
            Some(i64::MIN) => Err(ArithmeticFault::TooSmall),
            Some(sum) => Ok(Self(sum)),
            None => Err(if other.0 < 0 { ArithmeticFault::TooSmall } else { ArithmeticFault::TooLarge }),
        }
    }

    #[inline]
    pub fn minus(self, other: Self) -> Checked {
        self.plus(-other)
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Checked {
        // 64-bit division by a constant is a multiplication; 128-bit division is a call.
        let Some(product) = self.0.checked_mul(other.0) else {
            return Self::from_ratio(self.wide() * other.wide(), Self::SCALE.into());
        };
        let size = ((product.unsigned_abs() + Self::SCALE as u64 / 2) / Self::SCALE as u64) as i64;
        Ok(Self(if product < 0 { -size } else { size }))
    }

    #[inline]
    pub fn over(self, other: Self) -> Checked {
        match self.0.checked_mul(Self::SCALE) {
            Some(scaled) if other.0 != 0 => {
                let divisor = other.0.unsigned_abs();
                let size = ((scaled.unsigned_abs() + divisor / 2) / divisor) as i64;
                Ok(Self(if (scaled < 0) != (other.0 < 0) { -size } else { size }))
            }
            _ => Self::from_ratio(self.wide() * i128::from(Self::SCALE), other.wide()),
        }
    }

    /// Gives the remainder, which has the sign of the divisor.
    pub fn modulo(self, divisor: Self) -> Checked {
        let rest = self.0.checked_rem(divisor.0).ok_or(ArithmeticFault::DivisionByZero)?;
        Ok(Self(if rest != 0 && (rest < 0) != (divisor.0 < 0) { rest + divisor.0 } else { rest }))
    }

    #[inline]
    pub fn saturating_add(self, other: Self) -> Self {
        Self::from_millionths(self.0.saturating_add(other.0))
    }

    #[inline]
    pub fn saturating_sub(self, other: Self) -> Self {
        self.saturating_add(-other)
    }

    /// Moves a number by as much of `by` as keeps it from `min` to `max`. Returns how far, and to where.
    #[inline(always)]
    pub fn moved_within(self, min: Self, max: Self, by: Self) -> (Self, Self) {
        let moved = self.0.saturating_add(by.0).max(min.0).min(max.0);
        (Self(moved - self.0), Self(moved))
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// Rounded down, as every count in the language is.
    #[inline]
    pub fn count(self) -> i64 {
        self.0.div_euclid(Self::SCALE)
    }

    pub fn floor(self) -> Checked {
        Self::from_wide(i128::from(self.count()) * i128::from(Self::SCALE))
    }

    pub fn ceil(self) -> Checked {
        Self::from_wide(-i128::from((-self).count()) * i128::from(Self::SCALE))
    }

    /// To a whole number, halves away from zero.
    pub fn round(self) -> Checked {
        let size = (self.0.unsigned_abs() + Self::SCALE as u64 / 2) / Self::SCALE as u64;
        Self::from_wide(i128::from(size) * i128::from(Self::SCALE * self.0.signum()))
    }

    pub fn sqrt(self) -> Checked {
        let square = u128::try_from(self.wide() * i128::from(Self::SCALE));
        let square = square.map_err(|_| ArithmeticFault::RootOfNegative)?;
        Self::from_wide(root_rounding(square) as i128)
    }
}

/// Halves go away from zero. The denominator is not 0.
pub(super) fn divide_rounding(numerator: i128, denominator: i128) -> i128 {
    let divisor = denominator.unsigned_abs();
    let size = (numerator.unsigned_abs() + divisor / 2) / divisor;
    let size = i128::try_from(size).unwrap_or(i128::MAX);
    if (numerator < 0) != (denominator < 0) { -size } else { size }
}

/// The whole number nearest to the square root.
pub(super) fn root_rounding(square: u128) -> u128 {
    let root = square.isqrt();
    root + u128::from(square - root * root > root)
}

impl From<i64> for Number {
    fn from(millionths: i64) -> Self {
        Self::from_millionths(millionths)
    }
}

impl std::ops::Neg for Number {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = (self.0.abs() / Self::SCALE, self.0.abs() % Self::SCALE);
        let text = format!("{sign}{whole}.{fraction:06}");
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
