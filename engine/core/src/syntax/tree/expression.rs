//! These types hold expressions as written, before any name or type is known.

use super::Name;
use crate::number::Number;
use crate::syntax::Span;

/// This is an expression, with its place in the text.
#[derive(Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
    /// This says how many nodes lie on the longest way down, this one included.
    pub depth: u8,
    pub in_brackets: bool,
}

/// This says what an expression is, and holds its parts.
#[derive(Debug)]
pub enum ExprKind {
    Missing,
    Number(Number),
    Duration(Number, TimeUnit),
    Text(String),
    Builtin(Builtin),
    Name(Name),
    Field(Expr, Name),
    Negate(Expr),
    Not(Expr),
    Binary(Operator, Expr, Expr),
    Call(Name, Vec<Expr>),
    /// This stands for `u has Burning`, `u is Stunned`, `u cooldown Dash` and their like.
    Ask(Question, Expr, Name),
    HasExactly(Expr, Name, Expr),
    Selector(Box<Selector>),
}

/// This is the unit that a duration is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds,
    Milliseconds,
    Ticks,
}

/// A built-in is a reserved word that is a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Holder,
    Source,
    This,
    Event,
    It,
    Target,
    Targets,
    Now,
    Done,
    None,
    True,
    False,
}

/// An operator stands between two expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A question is a word that asks about a unit or an event, and is followed by a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Has,
    Lacks,
    Is,
    Stacks,
    Remaining,
    Cooldown,
    Charges,
}

/// A selector picks a group of units from the world.
#[derive(Debug)]
pub struct Selector {
    pub nearest: Option<Expr>,
    pub dead: bool,
    pub side: Side,
    pub of: Option<Expr>,
    pub within: Option<Expr>,
    pub centre: Option<Expr>,
    pub filter: Option<Expr>,
}

/// A side says which units a selector or a `target` line picks among.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Enemies,
    Allies,
    Others,
    Anyone,
}

impl Builtin {
    pub const ALL: [(&str, Self); 12] = [
        ("holder", Self::Holder),
        ("source", Self::Source),
        ("self", Self::This),
        ("event", Self::Event),
        ("it", Self::It),
        ("target", Self::Target),
        ("targets", Self::Targets),
        ("now", Self::Now),
        ("done", Self::Done),
        ("none", Self::None),
        ("true", Self::True),
        ("false", Self::False),
    ];
}

impl Side {
    pub const ALL: [(&str, Self); 4] =
        [("enemies", Self::Enemies), ("allies", Self::Allies), ("others", Self::Others), ("anyone", Self::Anyone)];
}

impl ExprKind {
    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Missing | Self::Number(_) | Self::Duration(..) | Self::Text(_) | Self::Builtin(_) | Self::Name(_) => {
            }
            Self::Field(only, _) | Self::Negate(only) | Self::Not(only) | Self::Ask(_, only, _) => visit(only),
            Self::Binary(_, left, right) | Self::HasExactly(left, _, right) => {
                visit(left);
                visit(right);
            }
            Self::Call(_, arguments) => arguments.iter().for_each(visit),
            Self::Selector(selector) => {
                let Selector { nearest, of, within, centre, filter, .. } = &**selector;
                [nearest, of, within, centre, filter].into_iter().flatten().for_each(visit);
            }
        }
    }
}
