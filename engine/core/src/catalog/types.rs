//! The types of values.

use super::{List, TableId, Value};
use crate::number::{Number, Point};

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Duration,
    Truth,
    Text,
    Unit,
    /// A list of units.
    Group,
    Point,
    Name(NameType),
    List(MemberType),
}

/// The type of a value that stands for something declared, or for a table's row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameType {
    Tag,
    Effect,
    Ability,
    Archetype,
    Behaviour,
    Row(TableId),
}

/// The type of the members of any list but a group. Lists do not nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberType {
    Number,
    Duration,
    Truth,
    Text,
    Point,
    Name(NameType),
}

impl NameType {
    /// Gives the word for this type, or `row`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Archetype => "archetype",
            Self::Behaviour => "behaviour",
            Self::Row(_) => "row",
        }
    }
}

impl Type {
    /// Gives the type of a list of these. A list gives its own type.
    pub fn list(self) -> Self {
        Self::List(match self {
            Self::Unit | Self::Group => return Self::Group,
            Self::Number => MemberType::Number,
            Self::Duration => MemberType::Duration,
            Self::Truth => MemberType::Truth,
            Self::Text => MemberType::Text,
            Self::Point => MemberType::Point,
            Self::Name(name) => MemberType::Name(name),
            Self::List(member) => member,
        })
    }

    /// Gives the type of a list's members. Any other type gives itself.
    pub fn member(self) -> Self {
        match self {
            Self::Group => Self::Unit,
            Self::List(MemberType::Number) => Self::Number,
            Self::List(MemberType::Duration) => Self::Duration,
            Self::List(MemberType::Truth) => Self::Truth,
            Self::List(MemberType::Text) => Self::Text,
            Self::List(MemberType::Point) => Self::Point,
            Self::List(MemberType::Name(name)) => Self::Name(name),
            other => other,
        }
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Group | Self::List(_))
    }

    /// Gives what a field holds before it is set, and what is read from `none`.
    pub fn empty_value(self) -> Value {
        match self {
            Self::Number => Value::Number(Number::ZERO),
            Self::Duration => Value::Duration(Number::ZERO),
            Self::Truth => Value::Truth(false),
            Self::Text => Value::Text("".into()),
            Self::Unit => Value::Unit(None),
            Self::Group => Value::Group(Default::default()),
            Self::Point => Value::Point(Some(Point::default())),
            Self::Name(name) => Value::Name(name, None),
            Self::List(member) => Value::List(member, List::default()),
        }
    }
}
