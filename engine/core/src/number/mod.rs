//! This module holds decimal fixed point, and the geometry built on it. Rounding is part of the language.

mod confidence;
mod facing;
mod fixed;
mod geometry;
mod logarithm;
mod power;
mod segment;
pub mod statistics;
#[cfg(test)]
mod tests;
mod trigonometry;

pub use confidence::Confidence;
pub use facing::Facing;
pub use fixed::{ArithmeticFault, Checked, Number};
pub use geometry::{Point, Share};
