//! A deterministic gameplay-rules engine.

mod catalog;

mod check;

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
