//! Values, as a catalog's constants and a running world hold them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{MemberType, NameType, Type};
use crate::number::{Number, Point};

/// The most members that a list holds, unless it is a group.
pub const MAX_LIST_MEMBERS: usize = 65_536;

/// A unit's number: units are numbered from 1 as they are made, and no number is used twice on one timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct UnitNumber(pub std::num::NonZeroU32);

/// A unit, which may have despawned since. Slots are used again and numbers are not, so the pair tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// The members of any other list. Copies share them until one is changed.
pub type List = Arc<Vec<Value>>;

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
    /// The index of a declaration or a row. It is absent for `none`.
    Name(NameType, Option<u32>),
    List(MemberType, List),
}

impl Default for Value {
    fn default() -> Self {
        Self::UNSET
    }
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

    /// Gives the index that a name holds, unless it is `none`.
    pub fn name(&self) -> Option<u32> {
        if let Self::Name(_, index) = self { *index } else { None }
    }

    /// Gives a list's members. A value that is no list has none, and nor has a group, which holds no values.
    pub fn members(&self) -> &[Self] {
        if let Self::List(_, members) = self { members } else { &[] }
    }

    /// Gives the index of a name, or of each name in a list, leaving out `none`.
    pub fn names(&self) -> impl Iterator<Item = u32> {
        self.name().into_iter().chain(self.members().iter().filter_map(Self::name))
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
            Self::Name(name, _) => Type::Name(*name),
            Self::List(member, _) => Type::List(*member),
        }
    }
}
