//! Values that can leave their world. Saves hold them, so variants may be added only at the end.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalog::UnitNumber;
use crate::number::{Number, Point};

/// A value that holds no index into a world or a catalog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    Number(Number),
    /// In ticks.
    Duration(Number),
    Truth(bool),
    Text(Arc<str>),
    Unit(Option<UnitNumber>),
    Group(Vec<UnitNumber>),
    /// Absent for the position of `none`.
    Point(Option<Point>),
    /// The name of a declaration or a row. It is absent for `none`.
    Name(Option<Arc<str>>),
    List(Vec<Member>),
}

/// A member of a list. It is a type of its own so that no save can nest lists, and so overflow the stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Member {
    Number(Number),
    Duration(Number),
    Truth(bool),
    Text(Arc<str>),
    Point(Option<Point>),
    Name(Option<Arc<str>>),
}

impl Datum {
    /// Gives it as a member of a list, if it can be one.
    pub fn into_member(self) -> Option<Member> {
        Some(match self {
            Self::Number(number) => Member::Number(number),
            Self::Duration(ticks) => Member::Duration(ticks),
            Self::Truth(truth) => Member::Truth(truth),
            Self::Text(text) => Member::Text(text),
            Self::Point(point) => Member::Point(point),
            Self::Name(name) => Member::Name(name),
            Self::Unit(_) | Self::Group(_) | Self::List(_) => return None,
        })
    }
}

impl From<&Member> for Datum {
    fn from(member: &Member) -> Self {
        match member.clone() {
            Member::Number(number) => Self::Number(number),
            Member::Duration(ticks) => Self::Duration(ticks),
            Member::Truth(truth) => Self::Truth(truth),
            Member::Text(text) => Self::Text(text),
            Member::Point(point) => Self::Point(point),
            Member::Name(name) => Self::Name(name),
        }
    }
}
