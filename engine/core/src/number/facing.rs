//! This module holds the way that a unit faces in the ground plane.

use std::fmt;

use super::trigonometry::{TURN, direction, times_cosine, times_sine};
use super::{ArithmeticFault, Number, Point};

/// A facing is a direction in the ground plane: 0 degrees along `x`, and 90 along `y`.
///
/// A chase sets one every tick and few are ever read, so it keeps the offset that it was given, and works out the angle
/// when asked. Only [`Facing::degrees`] reads that offset, so a facing saved as its degrees behaves the same.
#[derive(Clone, Copy, Default)]
pub struct Facing {
    x: i64,
    y: i64,
}

/// No offset has this `x`. It says that `y` holds millionths of a degree, which saves the room of an enum's tag.
const IN_DEGREES: i64 = i64::MIN;

impl Facing {
    /// Any number of degrees will do: they wrap.
    pub fn from_degrees(degrees: Number) -> Self {
        Self { x: IN_DEGREES, y: degrees.wrapped_degrees().millionths() }
    }

    /// Gives the way from one point to another, or `None` if they are the same but for their height.
    #[inline]
    pub fn toward(from: Point, to: Point) -> Option<Self> {
        let (x, y) = (to.x.wide() - from.x.wide(), to.y.wide() - from.y.wide());
        match (i64::try_from(x), i64::try_from(y)) {
            (Ok(0), Ok(0)) => None,
            (Ok(x), Ok(y)) if x != IN_DEGREES => Some(Self { x, y }),
            _ => Some(Self { x: (x / 2) as i64, y: (y / 2) as i64 }),
        }
    }

    /// Gives the degrees, from 0 to under 360.
    pub fn degrees(self) -> Number {
        if self.x == IN_DEGREES { Number::from_millionths(self.y) } else { direction(self.x, self.y) }
    }

    /// Gives the degrees, from 0 to 180, that a unit at `from` would have to turn to face `to`.
    pub fn angle_to(self, from: Point, to: Point) -> Number {
        let Some(wanted) = Self::toward(from, to) else { return Number::ZERO };
        let turn = (wanted.degrees().millionths() - self.degrees().millionths()).abs();
        Number::from_millionths(turn.min(TURN - turn))
    }

    /// Gives the point `distance` in front of `from`, `turn` degrees further round, and the fault if it did not fit.
    pub fn ahead(self, from: Point, distance: Number, turn: Number) -> (Point, Option<ArithmeticFault>) {
        let angle = self.degrees().millionths() + turn.wrapped_degrees().millionths();
        from.shifted([times_cosine(distance, angle), times_sine(distance, angle), 0])
    }
}

impl PartialEq for Facing {
    fn eq(&self, other: &Self) -> bool {
        self.degrees() == other.degrees()
    }
}

impl Eq for Facing {}

impl fmt::Debug for Facing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Facing").field(&self.degrees()).finish()
    }
}
