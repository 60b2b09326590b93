//! Compiled searches.

use std::ops::Range;
use std::sync::Arc;

use super::{Body, Condition, LocalId, ValueExpr};
use crate::syntax::Span;

/// What a search has that a play does not. Its script's own body is the opening: the steps above `moves`.
#[derive(Clone, Debug)]
pub struct Search {
    /// The most moves that it tries. At least 1.
    pub tries: u32,
    /// The most moves in one sequence. At least 1.
    pub depth: u32,
    /// The `moves` line.
    pub moves_span: Span,
    /// What follows `while`.
    pub condition: Option<Guard<Condition>>,
    pub moves: Vec<SearchLine>,
    pub seek: Option<Seek>,
    pub expects: Vec<SearchLine>,
    /// The opening's lines and locals, and then those of every [`Leaf`].
    pub body: Body,
}

/// A line in the block of `moves`, or among the `expect` lines below it.
#[derive(Clone, Debug)]
pub enum SearchLine {
    Leaf(Leaf),
    /// Each branch with its condition, which an `else` lacks.
    If(Vec<(Option<Guard<Condition>>, Vec<SearchLine>)>),
    For(Binder, Vec<SearchLine>),
    Let(Binder),
}

/// A move or an `expect`.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub span: Span,
    /// Its place in [`Search::body`]. Only a `do` has several lines.
    pub lines: Range<usize>,
    /// Where it names a [`Binder`], in the order of the text.
    pub uses: Vec<(Span, LocalId)>,
    pub kind: LeafKind,
}

/// What sort of line a [`Leaf`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// An action, or a `do`.
    Action,
    /// An `advance`, with the place of its condition if it has one.
    Advance(Option<Span>),
    Expect,
}

/// The name of a `for` or a `let`, with the list or the value that it is given.
#[derive(Clone, Debug)]
pub struct Binder {
    pub name: Arc<str>,
    pub local: LocalId,
    pub guard: Guard<ValueExpr>,
}

/// An expression that steers a search. It cannot roll, so evaluating it changes nothing.
#[derive(Clone, Debug)]
pub struct Guard<T> {
    pub value: T,
    /// The expression alone.
    pub text: Span,
    pub line: Span,
}

/// A `seek` line.
#[derive(Clone, Debug)]
pub struct Seek {
    pub is_highest: bool,
    /// A number or a duration.
    pub guard: Guard<ValueExpr>,
}
