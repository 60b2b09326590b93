//! Expressions, one type of tree for each type of value, so that evaluating never tests a type.
//!
//! A duration is a [`NumberExpr`] in ticks. Every conversion is spelled out: a group that stands for a unit is
//! [`UnitExpr::First`], a unit that stands for a group is [`GroupExpr::One`], and a unit that stands for a point is
//! [`PointExpr::Position`].
//!
//! The enums that the interpreter matches most are `repr(u8)`: a plain tag is quicker to read than one packed in a niche.

use std::sync::Arc;

use super::{
    AbilityId, DynamicExpr, EffectId, LinkId, LocalId, MeasureId, NameType, Named, PoolId, StatId, TagId, Tally, Type,
    Value, Verb,
};
use crate::number::Number;
use crate::syntax::Span;

/// Where a `let` lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Local(LocalId),
    /// The running instance's value for this entry of `Effect::lets`.
    Effect(u32),
    /// The running event's value for this entry of `GameEvent::values`.
    Event(u32),
}

/// An expression of any type.
#[derive(Clone, Debug)]
pub enum ValueExpr {
    Number(NumberExpr),
    Duration(NumberExpr),
    Truth(Condition),
    Text(TextExpr),
    Unit(UnitExpr),
    Group(GroupExpr),
    Point(PointExpr),
    /// A name, or a list that is no group.
    Dynamic(Type, DynamicExpr),
}

impl ValueExpr {
    /// Gives a dynamic expression the tree of its type.
    pub fn typed(value_type: Type, dynamic: DynamicExpr) -> Self {
        match value_type {
            Type::Number => Self::Number(NumberExpr::Dynamic(dynamic.into())),
            Type::Duration => Self::Duration(NumberExpr::Dynamic(dynamic.into())),
            Type::Truth => Self::Truth(Condition::Dynamic(dynamic.into())),
            Type::Text => Self::Text(TextExpr::Dynamic(dynamic.into())),
            Type::Unit => Self::Unit(UnitExpr::Dynamic(dynamic.into())),
            Type::Group => Self::Group(GroupExpr::Dynamic(dynamic.into())),
            Type::Point => Self::Point(PointExpr::Dynamic(dynamic.into())),
            Type::Name(_) | Type::List(_) => Self::Dynamic(value_type, dynamic),
        }
    }

    /// Gives the expression of a constant.
    pub fn constant(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(NumberExpr::Constant(number)),
            Value::Duration(ticks) => Self::Duration(NumberExpr::Constant(ticks)),
            Value::Truth(truth) => Self::Truth(Condition::Constant(truth)),
            Value::Text(text) => Self::Text(TextExpr::Constant(text)),
            Value::Unit(_) => Self::Unit(UnitExpr::None),
            Value::Point(Some(at)) => {
                Self::Point(PointExpr::Coordinates(Box::new([at.x, at.y, at.z].map(NumberExpr::Constant))))
            }
            other => Self::typed(other.value_type(), DynamicExpr::Constant(other)),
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
            Self::Dynamic(value_type, _) => *value_type,
        }
    }
}

/// `if(...)` or `pick(...)`, over values of any one type.
#[derive(Clone, Debug)]
pub enum Choice<T> {
    If(Condition, T, T),
    /// The list is never empty.
    Pick(NumberExpr, Vec<T>),
}

/// An expression that gives a number or a duration.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum NumberExpr {
    Constant(Number),
    Variable(Variable),
    Stat(UnitExpr, StatId),
    Pool(UnitExpr, PoolId),
    Event(EventField),
    SelfStacks,
    SelfRemaining,
    Stacks(UnitExpr, Named<EffectId>),
    Remaining(UnitExpr, Named<EffectId>),
    Cooldown(UnitExpr, Named<AbilityId>),
    Charges(UnitExpr, Named<AbilityId>),
    /// `total(u, EFFECT.NAME)`. The name is that of a number `let`.
    Total(UnitExpr, EffectId, Arc<str>),
    Facing(UnitExpr),
    Now,
    Unary(Unary, Box<NumberExpr>),
    /// `clamp(x, low, high)` is `min(max(x, low), high)`.
    Binary(Binary, Box<[NumberExpr; 2]>),
    /// `pow(x, N)`.
    Power(Box<[NumberExpr; 2]>),
    Maths(Maths, Box<[NumberExpr; 2]>),
    /// `random(a, b)`.
    Random(Box<[NumberExpr; 2]>),
    /// `roll(n, sides)`.
    Roll(Box<[NumberExpr; 2]>),
    Count(Box<GroupExpr>),
    Coordinate(Axis, Box<PointExpr>),
    Distance(Box<[PointExpr; 2]>),
    Angle(UnitExpr, Box<PointExpr>),
    /// `aside(p, a, b)`.
    Aside(Box<[PointExpr; 3]>),
    Choice(Box<Choice<NumberExpr>>),
    Dynamic(Box<DynamicExpr>),
    /// What a `deal` or a `heal` would come to, on this unit, and as a line of this ability.
    Preview(Box<(UnitExpr, Verb, Option<AbilityId>)>),
    /// Only in a `says` line: what the ability would cost its holder in this pool or, with no pool, its cooldown.
    OfAbility(AbilityId, Option<PoolId>),
    /// Only in a test's `expect`, `measure` or `seek`.
    Tally(UnitExpr, Box<Tally>),
    /// Only in a trial's `overall`.
    Statistic(MeasureId, Box<Statistic>),
}

/// A number that follows `event.`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventField {
    Amount,
    Original,
    Absorbed,
    Applied,
    Duration,
    Delta,
}

/// An operation on one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Log,
    Sin,
    Cos,
}

impl Unary {
    #[inline]
    pub fn apply(self, value: Number) -> crate::number::Checked {
        match self {
            Self::Negate => Ok(-value),
            Self::Abs => Ok(value.abs()),
            Self::Floor => value.floor(),
            Self::Ceil => value.ceil(),
            Self::Round => value.round(),
            Self::Sqrt => value.sqrt(),
            Self::Log => value.log(None),
            Self::Sin => Ok(value.sin()),
            Self::Cos => Ok(value.cos()),
        }
    }
}

/// An operation on two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, left: Number, right: Number) -> crate::number::Checked {
        match self {
            Self::Add => left.plus(right),
            Self::Subtract => left.minus(right),
            Self::Multiply => left.times(right),
            Self::Divide => left.over(right),
            Self::Min => Ok(left.min(right)),
            Self::Max => Ok(left.max(right)),
        }
    }
}

/// An operation on two numbers that is too rare to have an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Maths {
    /// `x ^ y`.
    Power,
    Modulo,
    /// `log(x, base)`.
    Log,
}

impl Maths {
    pub fn apply(self, left: Number, right: Number) -> crate::number::Checked {
        match self {
            Self::Power => left.power(right),
            Self::Modulo => left.modulo(right),
            Self::Log => left.log(Some(right)),
        }
    }
}

/// One coordinate of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// What a trial's `overall` can ask of a measure.
#[derive(Clone, Debug)]
pub enum Statistic {
    Mean,
    Lowest,
    Highest,
    Median,
    Percentile(NumberExpr),
    Deviation,
    /// How many runs recorded it.
    Recorded,
    /// What the `weigh` at this place among the trial's does to its mean.
    Change(usize),
}

/// An expression that gives a truth.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Condition {
    Constant(bool),
    Variable(Variable),
    Done,
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
    /// Numbers or durations. `u has Burning 5` is a comparison of [`NumberExpr::Stacks`].
    Compare(Box<Comparison>),
    /// `=` on two values of any other one type; `!=` wraps it in `Not`.
    Same(Box<Equality>),
    /// `lacks` wraps it in `Not`.
    Has(UnitExpr, Named<EffectId>),
    In(UnitExpr, Box<GroupExpr>),
    Is(UnitExpr, Named<TagId>),
    /// Whether a tag is or is below this one, or any other name carries it.
    NameIs(NameType, Box<DynamicExpr>, Named<TagId>),
    InState(UnitExpr, UnitState),
    EventIs(Named<TagId>),
    Chance(Box<NumberExpr>),
    Choice(Box<Choice<Condition>>),
    Dynamic(Box<DynamicExpr>),
}

/// A comparison of two numbers or two durations.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub relation: Relation,
    pub sides: [NumberExpr; 2],
    /// With `is_duration`, lets a failed `expect` show each side as it was written.
    pub spans: [Span; 2],
    pub is_duration: bool,
}

/// A test that two values of another type are equal.
#[derive(Clone, Debug)]
pub struct Equality {
    pub sides: [ValueExpr; 2],
    pub spans: [Span; 2],
}

/// The sign of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    #[inline]
    pub fn holds(self, left: Number, right: Number) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

/// A state that `is` can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitState {
    Dead,
    Busy,
    Moving,
}

/// An expression that gives a text.
#[derive(Clone, Debug)]
pub enum TextExpr {
    Constant(Arc<str>),
    Variable(Variable),
    Choice(Box<Choice<TextExpr>>),
    Dynamic(Box<DynamicExpr>),
}

/// An expression that gives a unit, or `none`.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum UnitExpr {
    None,
    Holder,
    Source,
    It,
    /// The first unit named. With `target point`, `target` is [`PointExpr::Target`].
    Target,
    EventTarget,
    EventSource,
    Variable(Variable),
    Link(Box<UnitExpr>, LinkId),
    First(Box<GroupExpr>),
    Choice(Box<Choice<UnitExpr>>),
    Dynamic(Box<DynamicExpr>),
}

/// An expression that gives a group.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum GroupExpr {
    /// Empty if the unit is `none`.
    One(UnitExpr),
    Targets,
    Variable(Variable),
    Select(Box<Selector>),
    Least(Box<Least>),
    Choice(Box<Choice<GroupExpr>>),
    Dynamic(Box<DynamicExpr>),
}

/// A selector, such as `nearest 2 enemies within 5`.
#[derive(Clone, Debug)]
pub struct Selector {
    pub nearest: Option<NumberExpr>,
    pub dead: bool,
    pub side: Side,
    /// [`UnitExpr::Holder`] where none is written.
    pub of: UnitExpr,
    pub within: Option<NumberExpr>,
    pub centre: Option<PointExpr>,
    pub filter: Option<Condition>,
}

impl Selector {
    /// Whether it looks around the holder, with no `where` and only constants for its count and range.
    #[inline]
    pub fn is_constant(&self) -> bool {
        let is_constant = |number: &Option<NumberExpr>| matches!(number, None | Some(NumberExpr::Constant(_)));
        matches!(self, Self { of: UnitExpr::Holder, centre: None, filter: None, .. })
            && is_constant(&self.nearest)
            && is_constant(&self.within)
    }
}

/// Whom a selector picks among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Enemies,
    Allies,
    Others,
    Anyone,
    /// Anyone, and also the units with no health.
    Anything,
}

/// The operands of `least(...)`.
#[derive(Clone, Debug)]
pub struct Least {
    pub count: NumberExpr,
    pub group: GroupExpr,
    pub key: NumberExpr,
}

/// An expression that gives a point.
#[derive(Clone, Debug)]
pub enum PointExpr {
    /// `point(x, y, z)`. A place written as one number has 0 for the other two.
    Coordinates(Box<[NumberExpr; 3]>),
    Variable(Variable),
    Position(UnitExpr),
    Home(UnitExpr),
    Target,
    Toward(Box<[PointExpr; 2]>, Box<NumberExpr>),
    /// `ahead(u, distance, degrees)`.
    Ahead(UnitExpr, Box<[NumberExpr; 2]>),
    Choice(Box<Choice<PointExpr>>),
    Dynamic(Box<DynamicExpr>),
}
