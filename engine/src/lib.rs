#![doc = include_str!("../README.md")]

mod catalog;
mod check;
#[warn(missing_docs)]
mod host;
mod ide;
#[cfg(test)]
mod invariants;
mod journal;
mod listing;
mod number;
mod play;
mod recipe;
mod share;
mod syntax;
mod timeline;
mod world;

/// What the `ledger` program and the playground need. Outside the stable API: any release may change it.
#[doc(hidden)]
pub mod tooling;

pub use catalog::Refusal;
pub use host::*;
pub use journal::{Fault, Outcome};
pub use world::{LoadError, LoadReport};
