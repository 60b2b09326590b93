//! Decimal fixed point, and the geometry built on it. Rounding is part of the language.

mod fixed;

pub use fixed::{ArithmeticFault, Checked, Number};
