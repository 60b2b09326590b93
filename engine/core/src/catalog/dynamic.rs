//! Expressions that give a value of any type, or a name or a list.
//!
//! One tree serves them all, since each form would otherwise be repeated for every type. A typed tree holds one in its
//! `Dynamic` variant, and the checker sees to it that the value is of that type.

use std::sync::Arc;

use super::{
    Choice, Condition, DataTable, FieldId, Matrix, NameType, NumberExpr, TagSet, Traced, Type, UnitExpr, Value,
    ValueExpr, Variable,
};
use crate::syntax::Span;

/// An expression whose type is not that of its tree.
#[derive(Clone, Debug)]
pub enum DynamicExpr {
    Constant(Value),
    Variable(Variable),
    /// `it`, for a list that is no group.
    Member,
    Choice(Box<Choice<ValueExpr>>),
    Call(Box<Call>),
    Field(UnitExpr, FieldId),
    Archetype(UnitExpr),
    Abilities(UnitExpr),
    Effects(UnitExpr),
    EventAbility,
    EventEffect,
    EventPoint,
    /// This column of a row.
    Cell(Box<DynamicExpr>, Arc<DataTable>, u32),
    Matrix(Arc<Matrix>, Box<[ValueExpr; 2]>),
    /// What has the same name as a row or a declaration, or as each of a list's. The indexes go from one type to the other.
    Namesake(Box<DynamicExpr>, NameType, Arc<[Option<u32>]>),
    /// A list of this type, written out.
    List(Type, Vec<ValueExpr>),
    Range(Box<[NumberExpr; 2]>),
    OfList(Box<(ValueExpr, ListOperation)>),
    /// `says(unit, name, target)`.
    Says(Box<(UnitExpr, DynamicExpr, UnitExpr)>),
    /// `unit(number)`.
    Numbered(Box<NumberExpr>),
    /// Only in a traced catalog.
    Traced(Box<Traced>),
}

/// A call of a formula, whose text has been compiled for this one place.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: Arc<str>,
    /// Where the formula is declared.
    pub span: Span,
    /// The parameters, as the caller gives them. They are the formula's first locals.
    pub arguments: Vec<(Arc<str>, ValueExpr)>,
    /// The formula's own `let` lines, which are its other locals.
    pub lets: Vec<(Arc<str>, ValueExpr)>,
    pub result: ValueExpr,
}

/// What is worked out from a list. A condition, a key, a term and a weight are evaluated for each member, as `it`.
#[derive(Clone, Debug)]
pub enum ListOperation {
    Count,
    At(NumberExpr),
    Contains(ValueExpr),
    IndexOf(ValueExpr),
    Join(ValueExpr),
    Where(Condition),
    First(NumberExpr),
    /// `least(...)`, or `most(...)` if it is descending.
    Sorted {
        count: NumberExpr,
        key: NumberExpr,
        is_descending: bool,
    },
    Sum(NumberExpr),
    Product(NumberExpr),
    Choose(NumberExpr),
    Shuffled,
}

/// A tag, an effect, an ability or an archetype that a line names, directly or by a path.
#[derive(Clone, Debug)]
pub enum Named<I> {
    Fixed(I),
    Path(Box<DynamicExpr>),
}

impl<I: Copy> Named<I> {
    /// Gives the id, if it is known before anything runs.
    pub fn fixed(&self) -> Option<I> {
        if let Self::Fixed(id) = self { Some(*id) } else { None }
    }

    pub fn path(&self) -> Option<&DynamicExpr> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }
}

/// The tags that a line lists.
#[derive(Clone, Debug, Default)]
pub struct TagsExpr {
    /// Those that are known before anything runs. Tags that an event will carry come with all the tags above them, and
    /// tags that are tested for do not.
    pub fixed: TagSet,
    /// Each gives a tag or a list of tags.
    pub paths: Vec<DynamicExpr>,
}
