#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
// This crate is as pure as the core, except that it is where a game's floats become fixed point.
#![cfg_attr(not(test), deny(clippy::disallowed_macros, clippy::disallowed_methods))]

mod capture;
mod catalog;
mod commands;
mod diagnostic;
mod drain;
mod error;
mod event;
mod handles;
mod numbers;
mod queries;
mod requests;
mod value;
mod world;

pub use catalog::{Catalog, Row};
pub use diagnostic::{CompileError, Diagnostic, Location};
pub use error::Error;
pub use event::{Attempt, Cause, Event, Part, Tags};
pub use handles::{
    Ability, Action, Archetype, Effect, Field, GameEvent, Link, Named, Pool, Stat, Subject, Table, Tag, Unit,
};
pub use ledger_core::catalog::Refusal;
pub use ledger_core::journal::{Fault, Outcome};
pub use ledger_core::world::{LoadError, LoadReport, Loss, LossReason};
pub use numbers::Point;
pub use queries::{
    AbilityInfo, Cast, Cooldown, Denial, Description, HeldEffect, Modifier, ModifierKind, Motion, Reading, SaidValue,
    Selector, Side, StatParts, Targeting,
};
pub use requests::{Aim, Amount, Application, Hit, NewUnit};
/// This is another name for [`Value`].
pub use value::Value as CueValue;
pub use value::{NamedValues, Value};
pub use world::{Snapshot, World};
