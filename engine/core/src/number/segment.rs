//! This module works out the distance from a point to a segment, exactly until its one rounding.

use ethnum::I256;

use super::geometry::{Offset, bits_needed, dot};
use super::{ArithmeticFault, Checked, Number, Point};

impl Point {
    /// Gives the distance to the nearest point of the segment from `a` to `b`.
    pub fn distance_to_segment(self, a: Self, b: Self) -> Checked {
        let (segment, offset) = (a.offset_to(b), a.offset_to(self));
        // The products are of the fourth degree, so 128 bits hold lengths of 30 bits: about 1,000 units.
        let is_near = bits_needed(&segment).max(bits_needed(&offset)) <= 30;
        let product = |a: Offset, b: Offset| if is_near { dot(a, b).into() } else { wide_dot(a, b) };
        let (along, length, reach) = (product(segment, offset), product(segment, segment), product(offset, offset));
        if along <= 0 {
            return self.distance(a);
        }
        if along >= length {
            return self.distance(b);
        }
        // The root of four times the square counts halves of a millionth, which is enough to round by.
        let quadrupled = if is_near {
            let [along, length, reach] = [along, length, reach].map(I256::as_u128);
            4 * (reach * length - along * along) / length
        } else {
            u128::try_from(reach * 4 - square_over(along * 2, length)).map_err(|_| ArithmeticFault::TooLarge)?
        };
        Number::from_wide(quadrupled.isqrt().div_ceil(2) as i128)
    }
}

fn wide_dot(a: Offset, b: Offset) -> I256 {
    a.into_iter().zip(b).map(|(a, b)| I256::from(a) * b).sum()
}

/// Gives `value * value / divisor`, rounded up. It divides in two steps, since the square may pass 256 bits.
fn square_over(value: I256, divisor: I256) -> I256 {
    const SPLIT: i128 = 1 << 32;
    let (high, low) = (value * (value / SPLIT), value * (value % SPLIT));
    high / divisor * SPLIT + (high % divisor * SPLIT + low + divisor - 1) / divisor
}
