//! This module lowers expressions of a given type, and the few ways in which one type stands for another.

use super::{Lowering, fold};
use crate::catalog::{Condition, Formula, GroupExpr, NumberExpr, PointExpr, TextExpr, Type, UnitExpr, ValueExpr};
use crate::number::{ArithmeticFault, Number};
use crate::syntax::tree::{Expr, ExprKind};
use crate::syntax::{Diagnostic, Span};

pub fn describe(value_type: Type) -> &'static str {
    match value_type {
        Type::Number => "a number",
        Type::Duration => "a duration",
        Type::Truth => "a truth",
        Type::Text => "text",
        Type::Unit => "a unit",
        Type::Group => "a group",
        Type::Point => "a point",
    }
}

/// Converts a value, if it can stand for the type. A group stands for its first unit, a unit for a group of one, and
/// either for a position.
pub fn convert(value: ValueExpr, wanted: Type) -> Option<ValueExpr> {
    Some(match (value, wanted) {
        (value, _) if value.value_type() == wanted => value,
        (ValueExpr::Unit(unit), Type::Group) => ValueExpr::Group(GroupExpr::One(unit)),
        (ValueExpr::Unit(unit), Type::Point) => ValueExpr::Point(PointExpr::Position(unit)),
        (ValueExpr::Group(group), Type::Unit | Type::Point) => {
            return convert(ValueExpr::Unit(UnitExpr::First(Box::new(group))), wanted);
        }
        _ => return None,
    })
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
    pub(super) fn typed(&mut self, expr: &Expr, wanted: Type) -> Option<ValueExpr> {
        let value = self.value(expr)?;
        self.coerce(value, expr, wanted)
    }

    pub(super) fn coerce(&mut self, value: ValueExpr, expr: &Expr, wanted: Type) -> Option<ValueExpr> {
        let found = value.value_type();
        convert(value, wanted).or_else(|| self.fail(self.mismatch(expr, wanted, found)))
    }

    /// Gives the error for a value of the wrong type, with a hint where the mistake is a common one.
    pub(super) fn mismatch(&self, expr: &Expr, wanted: Type, found: Type) -> Diagnostic {
        let expected = match wanted {
            Type::Group => "a unit or a group",
            Type::Point => "a point or a unit",
            _ => describe(wanted),
        };
        let error = Diagnostic::error(expr.span, format!("expected {expected}, found {}", describe(found)));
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
            _ => error,
        }
    }

    pub fn number(&mut self, expr: &Expr) -> NumberExpr {
        as_number(self.typed(expr, Type::Number))
    }

    pub(super) fn duration(&mut self, expr: &Expr) -> NumberExpr {
        as_number(self.typed(expr, Type::Duration))
    }

    pub fn formula(&mut self, expr: &Expr, wanted: Type, span: Span) -> Formula {
        Formula { value: as_number(self.typed(expr, wanted)), span }
    }

    pub fn condition(&mut self, expr: &Expr) -> Condition {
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
        match self.value(expr) {
            Some(ValueExpr::Number(x)) => PointExpr::Coordinates(Box::new([x, fold::ZERO, fold::ZERO])),
            other => as_point(other.and_then(|value| self.coerce(value, expr, Type::Point))),
        }
    }

    /// Lowers a value that must be known before anything runs.
    pub fn constant(&mut self, expr: &Expr) -> Option<ValueExpr> {
        let value = self.value(expr)?;
        let message = match fold::fault(&value) {
            _ if fold::is_constant(&value) => return Some(value),
            Some(ArithmeticFault::DivisionByZero) => "this divides by zero",
            Some(ArithmeticFault::RootOfNegative) => "this takes the square root of a negative number",
            Some(ArithmeticFault::OutsideDomain) => "this power or logarithm has no value",
            Some(ArithmeticFault::TooLarge | ArithmeticFault::TooSmall) => "this is too large for a number to hold",
            None if self.findings.has_errors() => return None,
            None => "this cannot be worked out before anything runs",
        };
        self.fail(Diagnostic::error(expr.span, message))
    }

    pub fn constant_number(&mut self, expr: &Expr) -> Option<Number> {
        let value = self.constant(expr)?;
        fold::constant(&as_number(Some(self.coerce(value, expr, Type::Number)?)))
    }

    pub fn whole_constant(&mut self, expr: &Expr, what: &str, least: i64, most: i64) -> Option<i64> {
        let value = self.constant_number(expr)?;
        if value != Number::whole(value.count()) || !(least..=most).contains(&value.count()) {
            return self.fail(Diagnostic::error(expr.span, format!("{what} is a whole number from {least} to {most}")));
        }
        Some(value.count())
    }
}
