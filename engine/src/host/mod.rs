//! The API that a game uses. All of it is kept for good, so it is small, and shows nothing of the parts below.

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
pub use numbers::Point;
pub use queries::{Cooldown, Denial, HeldEffect};
pub use requests::{Aim, Amount, Application, NewUnit};
pub use world::{Snapshot, World};
