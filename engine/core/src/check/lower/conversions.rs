//! This module lowers expressions of a given type, and the few ways in which one type stands for another.

use super::{Lowering, fold};
use crate::catalog::{
    Condition, DynamicExpr, Formula, GroupExpr, NameType, NumberExpr, PointExpr, TextExpr, Type, UnitExpr, Value,
    ValueExpr,
};
use crate::syntax::tree::{Expr, ExprKind};
use crate::syntax::{Diagnostic, Span};

/// Gives the type that values of two types are both to be taken as. If neither stands for the other, that is the first.
pub fn widen(first: Type, second: Type) -> Type {
    match (first, second) {
        (Type::Unit, Type::Group) | (Type::Unit | Type::Group, Type::Point) | (Type::Number, Type::Duration) => second,
        _ if stands_for_name(first, second).is_some() => second,
        _ => first,
    }
}

/// Gives the two types of name, if the first type is of rows that can stand for the names of the second.
fn stands_for_name(found: Type, wanted: Type) -> Option<(NameType, NameType)> {
    match (found.member(), wanted.member()) {
        (_, Type::Name(NameType::Row(_))) => None,
        (Type::Name(row @ NameType::Row(_)), Type::Name(name)) if found.is_list() == wanted.is_list() => {
            Some((row, name))
        }
        _ => None,
    }
}

pub fn as_dynamic(value: Option<ValueExpr>) -> DynamicExpr {
    if let Some(ValueExpr::Dynamic(_, dynamic)) = value { dynamic } else { DynamicExpr::Constant(Value::UNSET) }
}

/// Takes the tree out of a value whose type is known; any other gives a stand-in.
macro_rules! unwrappers {
    ($($name:ident: $($variant:ident)|+ => $tree:ty = $stand_in:expr;)*) => {$(
        pub fn $name(value: Option<ValueExpr>) -> $tree {
            match value {
                Some($(ValueExpr::$variant(tree))|+) => tree,
                _ => $stand_in,
            }
        }
    )*};
}

unwrappers! {
    as_number: Number | Duration => NumberExpr = fold::ZERO;
    as_condition: Truth => Condition = Condition::Done;
    as_text: Text => TextExpr = TextExpr::Constant("".into());
    as_unit: Unit => UnitExpr = UnitExpr::None;
    as_group: Group => GroupExpr = GroupExpr::Targets;
    as_point: Point => PointExpr = PointExpr::Target;
}

impl Lowering<'_> {
    /// Converts a value, if it can stand for the type. A group stands for its first unit, a unit for a group of one, either
    /// for a position, and a row for what has its name.
    fn convert(&self, value: ValueExpr, wanted: Type) -> Option<ValueExpr> {
        Some(match (value, wanted) {
            (value, _) if value.value_type() == wanted => value,
            (ValueExpr::Unit(unit), Type::Group) => ValueExpr::Group(GroupExpr::One(unit)),
            (ValueExpr::Unit(unit), Type::Point) => ValueExpr::Point(PointExpr::Position(unit)),
            (ValueExpr::Group(group), Type::Unit | Type::Point) => {
                return self.convert(ValueExpr::Unit(UnitExpr::First(Box::new(group))), wanted);
            }
            (value, _) => {
                let (row, name) = stands_for_name(value.value_type(), wanted)?;
                self.namesake(value, row, name)
            }
        })
    }

    pub fn typed(&mut self, expr: &Expr, wanted: Type) -> Option<ValueExpr> {
        let value = self.value_for(expr, Some(wanted))?;
        self.coerce(value, expr, wanted)
    }

    pub fn coerce(&mut self, value: ValueExpr, expr: &Expr, wanted: Type) -> Option<ValueExpr> {
        let found = value.value_type();
        self.convert(value, wanted).or_else(|| self.fail(self.mismatch(expr, wanted, found)))
    }

    /// Gives the error for a value of the wrong type, with a hint where the mistake is a common one.
    pub(super) fn mismatch(&self, expr: &Expr, wanted: Type, found: Type) -> Diagnostic {
        let expected = match wanted {
            Type::Group => "a unit or a group".to_owned(),
            Type::Point => "a point or a unit".to_owned(),
            _ => self.environment.describe(wanted),
        };
        let error =
            Diagnostic::error(expr.span, format!("expected {expected}, found {}", self.environment.describe(found)));
        let written = self.sources.text(expr.span);
        let is_literal = matches!(*expr.kind, ExprKind::Number(_)) && !expr.in_brackets && !written.ends_with('%');
        let unit = if self.environment.rate == 1 { "t" } else { "s" };
        match (wanted, found) {
            (Type::Duration, Type::Number) if is_literal => error.suggest(&format!("{written}{unit}")),
            (Type::Duration, Type::Number) => error.hint(format!("multiply it by `1{unit}`")),
            (Type::Number, Type::Duration) => error.hint("divide it by `1s` for seconds, or by `1t` for ticks"),
            (Type::Number, Type::Group) => error.hint("`count(...)` gives the size of a group"),
            (Type::Number, Type::Truth) => error.hint("`if(..., 1, 0)` turns a truth into a number"),
            (Type::Truth, Type::Number) if written.ends_with('%') => error.suggest(&format!("chance({written})")),
            (Type::Truth, Type::Number) => error.hint("compare it with something, as in `> 0`"),
            (Type::Truth, Type::Unit | Type::Group) => error.hint("to test that there is one, write `!= none`"),
            (Type::Name(NameType::Row(_)), Type::Name(_)) => {
                error.suggest(&format!("{}[{written}]", self.environment.type_name(wanted)))
            }
            (_, Type::List(_)) if found.member() == wanted => error.hint("pick one member, as in `[1]`"),
            (Type::List(_), _) if wanted.member() == found => error.suggest(&format!("[{written}]")),
            _ => error,
        }
    }

    pub fn number(&mut self, expr: &Expr) -> NumberExpr {
        as_number(self.typed(expr, Type::Number))
    }

    pub fn duration(&mut self, expr: &Expr) -> NumberExpr {
        as_number(self.typed(expr, Type::Duration))
    }

    /// Lowers the number or the duration of a line outside any body. A cell or a call that is a constant is worked out, so
    /// that a save can tell when it has been edited.
    pub fn formula(&mut self, expr: &Expr, wanted: Type, span: Span) -> Formula {
        let lower = |lowering: &mut Self| {
            let value = lowering.typed(expr, wanted);
            let constant = value.as_ref().and_then(|value| lowering.try_evaluate(value));
            constant.map_or_else(|| as_number(value), |constant| NumberExpr::Constant(constant.number()))
        };
        Formula { value: self.traced_number(span, lower), span }
    }

    /// Lowers a condition that is no operand of `and`, `or` or `not`.
    pub fn condition(&mut self, expr: &Expr) -> Condition {
        let condition = self.truth(expr);
        self.traced_condition(expr.span, condition)
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Condition {
        as_condition(self.typed(expr, Type::Truth))
    }

    pub(super) fn unit(&mut self, expr: &Expr) -> UnitExpr {
        as_unit(self.typed(expr, Type::Unit))
    }

    pub(super) fn group(&mut self, expr: &Expr) -> GroupExpr {
        as_group(self.typed(expr, Type::Group))
    }

    pub(super) fn point(&mut self, expr: &Expr) -> PointExpr {
        as_point(self.typed(expr, Type::Point))
    }

    /// Lowers a point, a unit, or one number for its `x`.
    pub(super) fn place(&mut self, expr: &Expr) -> PointExpr {
        let value = self.value_for(expr, Some(Type::Point));
        self.as_place(value, expr)
    }

    pub(super) fn as_place(&mut self, value: Option<ValueExpr>, expr: &Expr) -> PointExpr {
        match value {
            Some(ValueExpr::Number(x)) => PointExpr::Coordinates(Box::new([x, fold::ZERO, fold::ZERO])),
            other => as_point(other.and_then(|value| self.coerce(value, expr, Type::Point))),
        }
    }
}
