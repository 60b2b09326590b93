//! These types hold expressions as written, before any name or type is known.

use super::{Hit, Name};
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
    Ask(Question, Expr, Path),
    HasExactly(Expr, Path, Expr),
    Selector(Box<Selector>),
    List(Vec<Expr>),
    /// This is `L[N]`.
    Index(Expr, Expr),
    /// This is `L where COND`.
    Where(Expr, Expr),
    Preview(Box<Hit>),
    /// This is `cost POOL`, in a `says` line.
    Cost(Name),
}

/// A path stands where the name of a tag, an effect, an ability, an archetype or a behaviour is taken. It is a word with
/// any `.field` and `[N]` after it, so a plain name and a dotted tag are paths too.
pub type Path = Expr;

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
    Power,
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
    Anything,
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
    pub const ALL: [(&str, Self); 5] = [
        ("enemies", Self::Enemies),
        ("allies", Self::Allies),
        ("others", Self::Others),
        ("anyone", Self::Anyone),
        ("anything", Self::Anything),
    ];
}

impl Expr {
    /// Makes the expression that is only this name.
    pub fn from_name(name: Name) -> Self {
        Self { span: name.span, kind: Box::new(ExprKind::Name(name)), depth: 1, in_brackets: false }
    }

    /// Gives the name, or a dotted one such as `Element.Fire`, that is all of this expression.
    pub fn dotted_name(&self) -> Option<Name> {
        let text = match &*self.kind {
            ExprKind::Name(name) => name.text.clone(),
            ExprKind::Field(before, name) => format!("{}.{}", before.dotted_name()?.text, name.text),
            _ => return None,
        };
        (text.len() as u32 == self.span.end - self.span.start).then_some(Name { text, span: self.span })
    }
}

impl ExprKind {
    pub fn for_each_child<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        match self {
            Self::Missing | Self::Number(_) | Self::Duration(..) | Self::Text(_) | Self::Builtin(_) | Self::Name(_) => {
            }
            Self::Cost(_) => {}
            Self::Field(only, _) | Self::Negate(only) | Self::Not(only) => visit(only),
            Self::Binary(_, left, right)
            | Self::Ask(_, left, right)
            | Self::Index(left, right)
            | Self::Where(left, right) => [left, right].into_iter().for_each(visit),
            Self::HasExactly(who, effect, count) => [who, effect, count].into_iter().for_each(visit),
            Self::Call(_, items) | Self::List(items) => items.iter().for_each(visit),
            Self::Preview(hit) => {
                let parts = hit.parts.iter().flat_map(|part| std::iter::once(&part.amount).chain(&part.tags));
                let shared = hit.shared.iter().flat_map(|(_, tags)| tags);
                parts.chain(shared).chain(&hit.to).chain(&hit.from).for_each(visit);
            }
            Self::Selector(selector) => {
                let Selector { nearest, of, within, centre, filter, .. } = &**selector;
                [nearest, of, within, centre, filter].into_iter().flatten().for_each(visit);
            }
        }
    }
}
