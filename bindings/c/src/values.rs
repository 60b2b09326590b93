//! This module converts units, points and values of any type.

use std::sync::Arc;

use ledger_engine::{Point, Unit, Value};
use strum::FromRepr;

use crate::pointers::{In, Text};
use crate::results::Arena;
use crate::status::{Failure, LedgerStatus, Result};

/// This is a unit's number; 0 stands for none. It survives a save, a restore and a reload, and is never used twice on one
/// timeline.
pub type LedgerUnit = u32;

/// This is a place in space.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerPoint {
    /// This is along the ground.
    pub x: f64,
    /// This is along the ground too.
    pub y: f64,
    /// This is height.
    pub z: f64,
}

/// This is the type of a value.
#[derive(Clone, Copy, FromRepr)]
#[repr(u32)]
pub enum LedgerValueType {
    /// It is `none`, in place of a unit, a name or a point.
    None = 0,
    /// It is a number.
    Number = 1,
    /// It is a duration in ticks.
    Ticks = 2,
    /// It is true or false.
    Truth = 3,
    /// It is a text.
    Text = 4,
    /// It is a unit.
    Unit = 5,
    /// It is a point.
    Point = 6,
    /// It is the name of a declaration or a row.
    Name = 7,
    /// It is a list or a group.
    List = 8,
}

/// This is what a cue, a field, a `let` or a cell holds. A number may be given for a duration, a text for a name, and
/// one member for a list.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerValue {
    /// This is a `LedgerValueType`.
    pub value_type: u32,
    /// This holds a unit.
    pub unit: LedgerUnit,
    /// This holds a number or a duration, or 1 or 0 for a truth.
    pub number: f64,
    /// This holds a point.
    pub point: LedgerPoint,
    /// This holds a text or a name.
    pub text: Text,
    /// This holds a list's members.
    pub members: In<LedgerValue>,
    /// This counts them.
    pub member_count: usize,
    /// This is what the value is called, where values go by name: after `with`, in an effect, or in a row.
    pub label: Text,
}

#[inline]
pub fn unit(number: LedgerUnit) -> Result<Unit> {
    Unit::from_number(number).ok_or_else(|| Failure::new(LedgerStatus::NoSuchUnit, "no unit has the number 0"))
}

pub fn units(numbers: &[LedgerUnit]) -> Result<Vec<Unit>> {
    numbers.iter().copied().map(unit).collect()
}

#[inline]
pub fn number_of(unit: impl Into<Option<Unit>>) -> LedgerUnit {
    unit.into().map_or(0, Unit::number)
}

/// Gives a count of ticks that may be absent, as -1.
pub fn ticks_or_none(ticks: Option<u64>) -> i64 {
    ticks.map_or(-1, |ticks| ticks as i64)
}

impl From<Point> for LedgerPoint {
    fn from(Point { x, y, z }: Point) -> Self {
        Self { x, y, z }
    }
}

impl From<LedgerPoint> for Point {
    fn from(LedgerPoint { x, y, z }: LedgerPoint) -> Self {
        Self { x, y, z }
    }
}

impl LedgerValue {
    pub fn new(arena: &Arena, value: &Value) -> Self {
        let of = |value_type: LedgerValueType| Self { value_type: value_type as u32, ..Self::default() };
        match *value {
            Value::Number(number) => Self { number, ..of(LedgerValueType::Number) },
            Value::Ticks(number) => Self { number, ..of(LedgerValueType::Ticks) },
            Value::Truth(truth) => Self { number: truth.into(), ..of(LedgerValueType::Truth) },
            Value::Text(ref text) => Self { text: arena.text(text), ..of(LedgerValueType::Text) },
            Value::Unit(Some(unit)) => Self { unit: unit.number(), ..of(LedgerValueType::Unit) },
            Value::Point(Some(point)) => Self { point: point.into(), ..of(LedgerValueType::Point) },
            Value::Name(Some(ref name)) => Self { text: arena.text(name), ..of(LedgerValueType::Name) },
            Value::Units(ref units) => {
                Self::list(arena.items(units.iter().map(|&unit| Self::new(arena, &unit.into()))))
            }
            Value::List(ref members) => Self::list(arena.items(members.iter().map(|member| Self::new(arena, member)))),
            _ => of(LedgerValueType::None),
        }
    }

    pub fn list((members, member_count): (In<Self>, usize)) -> Self {
        Self { value_type: LedgerValueType::List as u32, members, member_count, ..Self::default() }
    }

    /// Keeps some values, each with its label.
    pub fn labelled(arena: &Arena, values: &[(Arc<str>, Value)]) -> (In<Self>, usize) {
        arena.items(values.iter().map(|(label, value)| Self { label: arena.text(label), ..Self::new(arena, value) }))
    }

    pub fn read(&self) -> Result<Value> {
        if self.value_type == LedgerValueType::List as u32 {
            let members = self.members.items(self.member_count)?.iter().map(Self::read_member);
            return Ok(Value::List(members.collect::<Result<_>>()?));
        }
        self.read_member()
    }

    pub fn read_labelled(values: &[Self]) -> Result<Vec<(&str, Value)>> {
        values.iter().map(|value| Ok((value.label.read()?, value.read()?))).collect()
    }

    fn read_member(&self) -> Result<Value> {
        let unknown = || Failure::unknown("LedgerValueType", self.value_type);
        Ok(match LedgerValueType::from_repr(self.value_type).ok_or_else(unknown)? {
            LedgerValueType::None => Value::Unit(None),
            LedgerValueType::Number => Value::Number(self.number),
            LedgerValueType::Ticks => Value::Ticks(self.number),
            LedgerValueType::Truth => Value::Truth(self.number != 0.0),
            LedgerValueType::Text => Value::Text(self.text.read()?.into()),
            LedgerValueType::Unit => Value::Unit(Unit::from_number(self.unit)),
            LedgerValueType::Point => Value::Point(Some(self.point.into())),
            LedgerValueType::Name => Value::Name(Some(self.text.read()?.into())),
            LedgerValueType::List => return Err(Failure::new(LedgerStatus::WrongType, "a list cannot hold a list")),
        })
    }
}
