//! Values as a running world holds them.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::catalog::Type;
use crate::journal::UnitNumber;
use crate::number::{Number, Point};

/// A unit, which may have despawned since. Slots are used again and numbers are not, so the pair tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitRef {
    pub number: UnitNumber,
    pub slot: u32,
}

impl UnitRef {
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// An ordered list of units, without repeats.
pub type Group = SmallVec<[UnitRef; 2]>;

/// A value of any type, as a `let` holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Number),
    Duration(Number),
    Truth(bool),
    Text(Arc<str>),
    Unit(Option<UnitRef>),
    Group(Group),
    /// Absent for the position of `none`.
    Point(Option<Point>),
}

impl Value {
    /// What a local holds until its `let` has run.
    pub const UNSET: Self = Self::Unit(None);

    #[inline]
    pub fn number(&self) -> Number {
        match self {
            Self::Number(number) | Self::Duration(number) => *number,
            Self::Truth(true) => Number::ONE,
            _ => Number::ZERO,
        }
    }

    pub fn value_type(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Duration(_) => Type::Duration,
            Self::Truth(_) => Type::Truth,
            Self::Text(_) => Type::Text,
            Self::Unit(_) => Type::Unit,
            Self::Group(_) => Type::Group,
            Self::Point(_) => Type::Point,
        }
    }
}

/// What the caller of an ability named.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub units: Group,
    pub point: Option<Point>,
}
