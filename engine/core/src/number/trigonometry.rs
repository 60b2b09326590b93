//! This module works out sines and arctangents in degrees, by series with 62 binary places.

use super::Number;

const PLACES: u32 = 62;
const ONE: i64 = 1 << PLACES;

/// Angles are in millionths of a degree, as a number holds them.
const EIGHTH_TURN: i64 = 45 * Number::SCALE;
const QUARTER_TURN: i64 = 2 * EIGHTH_TURN;
const HALF_TURN: i64 = 4 * EIGHTH_TURN;
pub(super) const TURN: i64 = 8 * EIGHTH_TURN;

/// This is a millionth of a degree in radians, with 90 binary places.
const TO_RADIANS: i128 = 21_606_129_627_797_837_260;
/// This is a radian in millionths of a degree, with 32 binary places.
const FROM_RADIANS: i128 = 246_083_499_207_515_372;

/// These are `1 / n!`. Up to an eighth of a turn, the next is below the last place.
const INVERSE_FACTORIALS: [i64; 20] = {
    let (mut terms, mut n) = ([ONE; 20], 1);
    while n < terms.len() {
        terms[n] = terms[n - 1] / n as i64;
        n += 1;
    }
    terms
};

/// These are `1 / (2n + 1)`. Up to a sixteenth of a turn, the next adds less than 1e-12 of a degree.
const INVERSE_ODDS: [i64; 16] = {
    let (mut terms, mut n) = ([ONE; 16], 1);
    while n < terms.len() {
        terms[n] = ONE / (2 * n as i64 + 1);
        n += 1;
    }
    terms
};

impl Number {
    /// Gives the sine of this many degrees.
    pub fn sin(self) -> Self {
        Self::from_millionths(times_sine(Self::ONE, self.wrapped_degrees().millionths()) as i64)
    }

    /// Gives the cosine of this many degrees.
    pub fn cos(self) -> Self {
        Self::from_millionths(times_cosine(Self::ONE, self.wrapped_degrees().millionths()) as i64)
    }

    /// Gives the same direction in degrees from 0 to under 360.
    pub fn wrapped_degrees(self) -> Self {
        Self::from_millionths(self.millionths().rem_euclid(TURN))
    }
}

/// Gives `length * sin(angle)` in millionths, rounded once. The angle is not negative.
pub(super) fn times_sine(length: Number, angle: i64) -> i128 {
    let within_half = angle % HALF_TURN;
    let sine = acute_sine(within_half.min(HALF_TURN - within_half));
    let size = (length.wide().abs() * i128::from(sine) + i128::from(ONE / 2)) >> PLACES;
    if (angle % TURN >= HALF_TURN) == (length < Number::ZERO) { size } else { -size }
}

/// Gives `length * cos(angle)` as [`times_sine`] does. The angle is a few turns at most.
pub(super) fn times_cosine(length: Number, angle: i64) -> i128 {
    times_sine(length, angle + QUARTER_TURN)
}

fn acute_sine(angle: i64) -> i64 {
    let radians = |angle: i64| ((i128::from(angle) * TO_RADIANS) >> (90 - PLACES)) as i64;
    if angle == QUARTER_TURN / 3 {
        // Besides 0 and 1, this is the only sine that is a fraction, and so the only one whose multiples can be exact.
        ONE / 2
    } else if angle <= EIGHTH_TURN {
        multiply(radians(angle), alternating_series(radians(angle), INVERSE_FACTORIALS[1..].iter().step_by(2)))
    } else {
        alternating_series(radians(QUARTER_TURN - angle), INVERSE_FACTORIALS.iter().step_by(2))
    }
}

/// Gives the direction of `(x, y)` in degrees, from 0 to under 360. That of `(0, 0)` is 0.
pub(super) fn direction(x: i64, y: i64) -> Number {
    let (across, up) = (i128::from(x).abs(), i128::from(y).abs());
    let acute = if up <= across { arctangent(up, across) } else { QUARTER_TURN - arctangent(across, up) };
    let upper = if x < 0 { HALF_TURN - acute } else { acute };
    Number::from_millionths(if y < 0 { -upper } else { upper }).wrapped_degrees()
}

/// Gives the angle of a slope from 0 to 1.
fn arctangent(rise: i128, run: i128) -> i64 {
    let of_gentle_slope = |rise: i128, run: i128| {
        let slope = (rise << PLACES).checked_div(run).unwrap_or(0) as i64;
        let radians = multiply(slope, alternating_series(slope, INVERSE_ODDS.iter()));
        ((i128::from(radians) * FROM_RADIANS + (1 << (PLACES + 31))) >> (PLACES + 32)) as i64
    };
    // The series is slow near 1, so a slope above about tan(22.5) is measured back from 45 degrees.
    if rise * 70 <= run * 29 {
        of_gentle_slope(rise, run)
    } else {
        EIGHTH_TURN - of_gentle_slope(run - rise, run + rise)
    }
}

/// Gives `a - b x^2 + c x^4 - ...` for the coefficients `a, b, c, ...`.
fn alternating_series<'a>(x: i64, coefficients: impl DoubleEndedIterator<Item = &'a i64>) -> i64 {
    let square = multiply(x, x);
    coefficients.rfold(0, |rest, coefficient| coefficient - multiply(square, rest))
}

fn multiply(a: i64, b: i64) -> i64 {
    ((i128::from(a) * i128::from(b)) >> PLACES) as i64
}
