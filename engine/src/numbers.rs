//! The edge between a host's floats and the simulation's fixed point.

use ledger_core::number::{self, Number};

use crate::Error;

/// A place in space. `z` is height. `[x, y]` and `[x, y, z]` convert into one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Along the ground.
    pub x: f64,
    /// Along the ground.
    pub y: f64,
    /// Above the ground.
    pub z: f64,
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y, z: 0.0 }
    }
}

impl From<[f64; 3]> for Point {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

/// Rounds to six places, halves away from zero.
#[inline]
pub fn fixed(value: f64) -> Result<Number, Error> {
    let millionths = value * Number::SCALE as f64;
    if millionths.abs() < i64::MAX as f64 {
        Ok(Number::from_millionths((millionths + 0.5_f64.copysign(millionths)) as i64))
    } else {
        Err(Error::BadNumber)
    }
}

#[inline]
pub fn float(value: Number) -> f64 {
    value.millionths() as f64 / Number::SCALE as f64
}

pub fn fixed_point(point: Point) -> Result<number::Point, Error> {
    Ok(number::Point { x: fixed(point.x)?, y: fixed(point.y)?, z: fixed(point.z)? })
}

pub fn float_point(point: number::Point) -> Point {
    Point { x: float(point.x), y: float(point.y), z: float(point.z) }
}
