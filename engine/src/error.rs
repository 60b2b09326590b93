//! The error of a call that made no sense.

use std::fmt;

use crate::Unit;

/// A call that made no sense, and so did nothing. What the rules turn away is an [`Outcome`](crate::Outcome) instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The catalog declares nothing of that kind by that name.
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as `stat` or `effect`.
        kind: &'static str,
        /// The name as given.
        name: String,
    },
    /// The unit has despawned, or was never made in this world.
    NoSuchUnit(Unit),
    /// The handle or snapshot belongs to another catalog.
    OtherCatalog,
    /// The number is infinite, not a number, or beyond about 9.2 trillion either way.
    BadNumber,
    /// Damage, healing and revival need a `damage` line in the catalog.
    NoDamagePool,
    /// The world holds as many units as it can.
    TooManyUnits,
    /// Time cannot go that far.
    EndOfTime,
    /// A [`Value`](crate::Value) is not of the type that the rules declare.
    #[non_exhaustive]
    WrongType {
        /// This is the field, `let`, event value or action that it was for.
        name: String,
        /// This is what would do, such as `a number`.
        wanted: &'static str,
    },
    /// A capture cannot be made into a link: it is too large, or a file's name cannot be in one.
    CannotLink,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName { kind, name } => write!(f, "there is no {kind} named `{name}`"),
            Self::NoSuchUnit(unit) => write!(f, "unit {} has despawned or was never made", unit.number()),
            Self::OtherCatalog => f.write_str("the handle or snapshot belongs to another catalog"),
            Self::BadNumber => f.write_str("the number is not finite, or is too large"),
            Self::NoDamagePool => f.write_str("the catalog has no `damage` pool"),
            Self::TooManyUnits => f.write_str("the world holds as many units as it can"),
            Self::WrongType { name, wanted } => write!(f, "`{name}` takes {wanted}"),
            Self::CannotLink => f.write_str(
                "the capture and its rules do not fit a link, which holds 256 plainly named files and 8 MiB",
            ),
            Self::EndOfTime => write!(f, "time cannot pass tick {}", ledger_core::world::limits::MAX_TICK),
        }
    }
}

impl std::error::Error for Error {}
