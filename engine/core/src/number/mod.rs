//! This module holds decimal fixed point, and the geometry built on it. Rounding is part of the language.

mod fixed;
mod geometry;
mod power;
pub mod statistics;
#[cfg(test)]
mod tests;

pub use fixed::{ArithmeticFault, Checked, Number};
pub use geometry::{Point, Share};
