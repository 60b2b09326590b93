#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
// This crate is as pure as the core, except that it is where a game's floats become fixed point.
#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods))]

mod catalog;
mod commands;
mod diagnostic;
mod error;
mod event;
mod handles;
mod numbers;
mod queries;
mod requests;
mod world;

pub use catalog::Catalog;
pub use diagnostic::{CompileError, Diagnostic, Location};
pub use error::Error;
pub use event::{Attempt, CueValue, Event, Tags};
pub use handles::{Ability, Archetype, Effect, GameEvent, Link, Named, Pool, Stat, Tag, Unit};
pub use ledger_core::catalog::Refusal;
pub use ledger_core::journal::{Fault, Outcome};
pub use ledger_core::world::{LoadError, LoadReport};
pub use numbers::Point;
pub use queries::{Cooldown, Denial, HeldEffect};
pub use requests::{Aim, Amount, Application, NewUnit};
pub use world::{Snapshot, World};
