//! What the `ledger` program and the playground need beyond the simulation: plays, trials, searches, coverage,
//! timelines, editor services, the pipeline listing and share links.
//!
//! **This crate promises nothing**: any release may change any of it. Like `ledger-core`, it does no I/O, reads no clock,
//! starts no thread and holds no float.

#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods))]
#![cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]

pub mod balance;
pub mod ide;
pub mod listing;
pub mod play;
pub mod recipe;
pub mod share;
pub mod timeline;
