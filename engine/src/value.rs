//! Values of the language's types, as a game gives and reads them.

use std::sync::Arc;

use ledger_core::catalog::{self, MAX_LIST_MEMBERS, Type};
use ledger_core::journal::Datum;

use crate::numbers::{fixed, fixed_point, float, float_point};
use crate::{Error, Point, Unit, World};

/// A `Value` is what a cue, a field, a `let` or a cell holds.
///
/// Where the rules declare the type, a number may be given for a duration in ticks, a text for a name, a text such as
/// `#3` for a unit, and one member for a list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(f64),
    /// A duration in ticks, its fraction included.
    Ticks(f64),
    /// A truth.
    Truth(bool),
    /// A text.
    Text(Arc<str>),
    /// A unit, or `none`.
    Unit(Option<Unit>),
    /// A group.
    Units(Vec<Unit>),
    /// A point, or the position of `none`.
    Point(Option<Point>),
    /// The name of a tag, an effect, an ability, an archetype, a behaviour or a table's row; or `none`.
    Name(Option<Arc<str>>),
    /// A list of anything but units.
    List(Vec<Value>),
}

/// These are some values in order, each with its name.
pub type NamedValues = Vec<(Arc<str>, Value)>;

impl Value {
    pub(crate) fn of(datum: &Datum) -> Self {
        match *datum {
            Datum::Number(number) => Self::Number(float(number)),
            Datum::Duration(ticks) => Self::Ticks(float(ticks)),
            Datum::Truth(truth) => Self::Truth(truth),
            Datum::Text(ref text) => Self::Text(text.clone()),
            Datum::Unit(unit) => Self::Unit(unit.map(Unit)),
            Datum::Group(ref units) => Self::Units(units.iter().copied().map(Unit).collect()),
            Datum::Point(point) => Self::Point(point.map(float_point)),
            Datum::Name(ref name) => Self::Name(name.clone()),
            Datum::List(ref members) => Self::List(members.iter().map(|member| Self::of(&member.into())).collect()),
        }
    }

    /// Gives the type that it has where the rules declare none. A name is then a text.
    pub(crate) fn own_type(&self) -> Type {
        match self {
            Self::Number(_) => Type::Number,
            Self::Ticks(_) => Type::Duration,
            Self::Truth(_) => Type::Truth,
            Self::Text(_) | Self::Name(Some(_)) => Type::Text,
            Self::Unit(_) | Self::Name(None) => Type::Unit,
            Self::Units(_) => Type::Group,
            Self::Point(_) => Type::Point,
            Self::List(members) => match members.first() {
                None | Some(Self::List(_)) => Type::Group,
                Some(first) => first.own_type().list(),
            },
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $make:expr;)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                $make(value)
            }
        }
    )*};
}

conversions! {
    f64 => Self::Number;
    bool => Self::Truth;
    &str => |text: &str| Self::Text(text.into());
    Unit => |unit| Self::Unit(Some(unit));
    Point => |point| Self::Point(Some(point));
    Vec<Unit> => Self::Units;
    Vec<Value> => Self::List;
}

impl World {
    /// Gives a value as the rules hold it. `name` is what it is for, for the error.
    pub(crate) fn resolve_value(&self, value: &Value, wanted: Type, name: &str) -> Result<catalog::Value, Error> {
        use catalog::Value as Held;
        let wrong_type = |wanted| Error::WrongType { name: name.to_owned(), wanted };
        Ok(match (value, wanted) {
            (&Value::Number(number), Type::Number) => Held::Number(fixed(number)?),
            (&Value::Number(ticks) | &Value::Ticks(ticks), Type::Duration) => Held::Duration(fixed(ticks)?),
            (&Value::Truth(truth), Type::Truth) => Held::Truth(truth),
            (Value::Text(text) | Value::Name(Some(text)), Type::Text) => Held::Text(text.clone()),
            (&Value::Point(point), Type::Point) => Held::Point(point.map(fixed_point).transpose()?),
            (&Value::Unit(unit), Type::Unit) => Held::Unit(self.find_if_any(unit)?),
            (Value::Text(text), Type::Unit) if let Some(unit) = unit_in(text) => Held::Unit(Some(self.find(unit)?)),
            (Value::Unit(None) | Value::Name(None), Type::Unit | Type::Name(_)) => wanted.empty_value(),
            (Value::Text(text) | Value::Name(Some(text)), Type::Name(name_type)) => {
                let unknown = || Error::UnknownName { kind: name_type.word(), name: text.to_string() };
                Held::Name(name_type, Some(self.catalog.compiled.find_name(name_type, text).ok_or_else(unknown)?))
            }
            (Value::Units(units), Type::Group | Type::List(_)) => {
                self.resolve_list(&units.iter().map(|&unit| unit.into()).collect::<Vec<_>>(), wanted, name)?
            }
            (Value::List(members), Type::List(_)) if members.len() > MAX_LIST_MEMBERS => {
                return Err(wrong_type("a list of at most 65,536 members"));
            }
            (Value::List(members), Type::Group | Type::List(_)) => self.resolve_list(members, wanted, name)?,
            (member, Type::Group | Type::List(_)) => self.resolve_list(std::slice::from_ref(member), wanted, name)?,
            _ => return Err(wrong_type(described(wanted))),
        })
    }

    fn resolve_list(&self, members: &[Value], list: Type, name: &str) -> Result<catalog::Value, Error> {
        let members = members.iter().map(|member| self.resolve_value(member, list.member(), name));
        let members: Vec<_> = members.collect::<Result<_, _>>()?;
        let Type::List(member_type) = list else {
            let mut seen = std::collections::BTreeSet::new();
            let units =
                members.into_iter().filter_map(|it| if let catalog::Value::Unit(unit) = it { unit } else { None });
            return Ok(catalog::Value::Group(units.filter(|&unit| seen.insert(unit)).collect()));
        };
        Ok(catalog::Value::List(member_type, Arc::new(members)))
    }
}

/// Reads a unit that is written as `#3`, as JavaScript holds one.
fn unit_in(text: &str) -> Option<Unit> {
    Unit::from_number(text.strip_prefix('#')?.parse().ok()?)
}

fn described(wanted: Type) -> &'static str {
    match wanted {
        Type::Number => "a number",
        Type::Duration => "a number of ticks",
        Type::Truth => "a truth",
        Type::Text => "a text",
        Type::Unit => "a unit",
        Type::Group => "a group",
        Type::Point => "a point",
        Type::Name(_) => "a name",
        Type::List(_) => "a list",
    }
}
