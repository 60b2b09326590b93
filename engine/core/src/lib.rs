//! Ledger's compiler and simulation.
//!
//! **This crate promises nothing**: any release may change any of it. A game depends on `ledger-engine`.
//!
//! Each of `packing`, `number`, `syntax`, `catalog`, `journal`, `world` and `check` uses only those before it. None does I/O,
//! reads a clock, starts a thread or holds a float, which `clippy.toml` in the folder above enforces.

#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods))]
#![cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]

pub mod catalog;
pub mod check;
pub mod journal;
pub mod number;
pub mod packing;
pub mod syntax;
pub mod world;
