//! This module holds points, distances and paths, worked in wide integers and rounded once.

use serde::{Deserialize, Serialize};

use super::fixed::{divide_rounding, root_rounding};
use super::{ArithmeticFault, Checked, Number};

/// This is a place in space. `z` is height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Point {
    pub x: Number,
    pub y: Number,
    pub z: Number,
}

/// This is the way from one point to another, in millionths.
pub(super) type Offset = [i128; 3];

/// Bodies this close count as touching, since a point of contact is rounded.
const CONTACT_SLACK: Number = Number::from_millionths(100);

/// A share says how far along a step something is.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    part: i128,
    whole: i128,
}

impl Share {
    const START: Self = Self { part: 0, whole: 1 };

    /// Orders shares of one step.
    pub fn rank(self) -> i128 {
        (self.part << 60) / self.whole
    }
}

impl Point {
    /// Gives the square of the distance, in millionths; the largest value if that does not fit.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u128 {
        let square = |a: Number, b: Number| u128::from(a.millionths().abs_diff(b.millionths())).pow(2);
        square(self.x, other.x).saturating_add(square(self.y, other.y)).saturating_add(square(self.z, other.z))
    }

    pub fn distance(self, other: Self) -> Checked {
        Number::from_wide(root_rounding(self.distance_squared(other)) as i128)
    }

    /// Gives the largest [`Point::distance_squared`] whose distance, once rounded, is at most `range`.
    #[inline]
    pub fn reach_squared(range: Number) -> Option<u128> {
        let range = u128::try_from(range.millionths()).ok()?;
        Some(range * range + range)
    }

    #[inline]
    pub fn is_within(self, range: Number, other: Self) -> bool {
        Self::reach_squared(range).is_some_and(|reach| self.distance_squared(other) <= reach)
    }

    /// Says whether bodies at these points, whose radii add up to `reach`, touch.
    pub fn touches(self, reach: Number, other: Self) -> bool {
        self.is_within(reach.saturating_add(CONTACT_SLACK), other)
    }

    /// Says whether `point` is within `range` of the box around this point and `end`, height aside: a quick first test.
    #[inline]
    pub fn box_reaches(self, end: Self, range: Number, point: Self) -> bool {
        let reaches =
            |a: Number, b: Number, at| (a.min(b).saturating_sub(range)..=a.max(b).saturating_add(range)).contains(&at);
        reaches(self.x, end.x, point.x) && reaches(self.y, end.y, point.y)
    }

    /// Gives the point `distance` from here in the direction of `other`, and the fault if a coordinate did not fit.
    pub fn toward(self, other: Self, distance: Number) -> (Self, Option<ArithmeticFault>) {
        let offset = self.offset_to(other);
        if offset == [0; 3] {
            return (self, None);
        }
        // At 61 bits, the rounding of the direction's length is far below a millionth of any result.
        let bits = bits_needed(&offset);
        let direction = offset.map(|part| if bits > 61 { part >> (bits - 61) } else { part << (61 - bits) });
        let length = root_rounding(dot(direction, direction) as u128) as i128;
        self.shifted(direction.map(|part| divide_rounding(part * distance.wide(), length)))
    }

    /// Says where a motion to `end` is after `step` of `steps` ticks. `height` raises the control point of its curve.
    pub fn along(self, end: Self, height: Number, step: u64, steps: u64) -> Self {
        let (k, n) = (i128::from(step), i128::from(steps));
        let offset = self.offset_to(end);
        let mut moved = offset.map(|part| divide_rounding(part * k, n));
        if height != Number::ZERO {
            // With the control point above the midpoint, the curve is the line plus 2t(1 - t) of the height.
            let lift = (2 * k * (n - k)).checked_mul(height.wide());
            let exact = lift.zip((offset[2] * k).checked_mul(n)).and_then(|(lift, line)| lift.checked_add(line));
            moved[2] = match exact {
                Some(rise) => divide_rounding(rise, n * n),
                None => moved[2] + divide_rounding(divide_rounding(2 * height.wide() * k, n) * (n - k), n),
            };
        }
        self.shifted(moved).0
    }

    /// Says how far along the step to `end` a body first comes within `reach` of `centre`, if it heads toward it and
    /// does.
    pub fn sweep(self, end: Self, centre: Self, reach: Number) -> Option<Share> {
        let (step, inward) = (self.offset_to(end), self.offset_to(centre));
        // The discriminant is of the fourth degree, so each length must fit in 30 bits: about 1,000 units.
        let excess = bits_needed(&step).max(bits_needed(&inward)).max(bits_needed(&[reach.wide()])).saturating_sub(30);
        let shrink = |part: i128| divide_rounding(part, 1 << excess);
        let (step, inward, radius) = (step.map(shrink), inward.map(shrink), shrink(reach.wide()));
        let (length, heading) = (dot(step, step), dot(step, inward));
        if heading <= 0 {
            return None;
        }
        if self.touches(reach, centre) {
            return Some(Share::START);
        }
        let discriminant = u128::try_from(heading * heading - length * (dot(inward, inward) - radius * radius)).ok()?;
        let part = (heading - root_rounding(discriminant) as i128).max(0);
        (part <= length).then_some(Share { part, whole: length })
    }

    pub fn part_way(self, end: Self, share: Share) -> Self {
        self.shifted(self.offset_to(end).map(|part| divide_rounding(part * share.part, share.whole))).0
    }

    /// Gives the speed per second of going to `end` in `ticks` ticks.
    pub fn speed_to(self, end: Self, ticks: u64, rate: u32) -> Number {
        let length = match self.distance_squared(end).checked_mul(u128::from(rate).pow(2)) {
            Some(square) => root_rounding(square) as i128,
            None => root_rounding(self.distance_squared(end)) as i128 * i128::from(rate),
        };
        Number::from_ratio(length, ticks.into()).unwrap_or_else(ArithmeticFault::fallback)
    }

    pub(super) fn offset_to(self, other: Self) -> Offset {
        [other.x.wide() - self.x.wide(), other.y.wide() - self.y.wide(), other.z.wide() - self.z.wide()]
    }

    pub(super) fn shifted(self, [x, y, z]: Offset) -> (Self, Option<ArithmeticFault>) {
        let sums = [self.x.wide() + x, self.y.wide() + y, self.z.wide() + z].map(Number::from_wide);
        let [x, y, z] = sums.map(|sum| sum.unwrap_or_else(ArithmeticFault::fallback));
        (Self { x, y, z }, sums.into_iter().find_map(Result::err))
    }
}

impl std::fmt::Display for Point {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.z {
            Number::ZERO => write!(f, "point({}, {})", self.x, self.y),
            z => write!(f, "point({}, {}, {z})", self.x, self.y),
        }
    }
}

pub(super) fn dot(a: Offset, b: Offset) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn bits_needed(parts: &[i128]) -> u32 {
    u128::BITS - parts.iter().fold(0, |all, part| all | part.unsigned_abs()).leading_zeros()
}
