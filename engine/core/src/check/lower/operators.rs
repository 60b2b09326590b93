//! This module lowers arithmetic, comparisons and logic.

use super::conversions::{as_number, widen};
use super::{Lowering, fold};
use crate::catalog::{Binary, Comparison, Condition, Equality, Maths, NumberExpr, Relation, Type, Unary, ValueExpr};
use crate::syntax::Diagnostic;
use crate::syntax::tree::{Expr, ExprKind, Operator};

/// Gives a number or a duration, as the type says.
pub fn quantity(value_type: Type, number: NumberExpr) -> ValueExpr {
    if value_type == Type::Duration { ValueExpr::Duration(number) } else { ValueExpr::Number(number) }
}

impl Lowering<'_> {
    pub(super) fn negate(&mut self, operand: &Expr) -> Option<ValueExpr> {
        let (value_type, number) = self.quantity(operand)?;
        Some(quantity(value_type, fold::unary(Unary::Negate, number)))
    }

    /// Lowers an operator with its two sides.
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        wanted: Option<Type>,
    ) -> Option<ValueExpr> {
        let condition = match operator {
            Operator::Add => return self.sum(Binary::Add, left, right, wanted),
            Operator::Subtract => return self.sum(Binary::Subtract, left, right, None),
            Operator::Multiply => return self.product(Binary::Multiply, left, right),
            Operator::Divide => {
                self.warn_of_ranks(left, right)?;
                return self.product(Binary::Divide, left, right);
            }
            Operator::Power => {
                let pair = Box::new([self.number(left), self.number(right)]);
                return Some(ValueExpr::Number(fold::number(NumberExpr::Maths(Maths::Power, pair))));
            }
            Operator::And => fold::and(self.truth(left), self.truth(right)),
            Operator::Or => fold::or(self.truth(left), self.truth(right)),
            Operator::In => return self.contains(left, right),
            Operator::Equal => self.comparison(Relation::Equal, left, right)?,
            Operator::NotEqual => self.comparison(Relation::NotEqual, left, right)?,
            Operator::Less => self.comparison(Relation::Less, left, right)?,
            Operator::AtMost => self.comparison(Relation::AtMost, left, right)?,
            Operator::Greater => self.comparison(Relation::Greater, left, right)?,
            Operator::AtLeast => self.comparison(Relation::AtLeast, left, right)?,
        };
        Some(ValueExpr::Truth(condition))
    }

    pub(super) fn quantity(&mut self, expr: &Expr) -> Option<(Type, NumberExpr)> {
        match self.value_for(expr, Some(Type::Number))? {
            ValueExpr::Duration(ticks) => Some((Type::Duration, ticks)),
            other => Some((Type::Number, as_number(Some(self.coerce(other, expr, Type::Number)?)))),
        }
    }

    /// Lowers values that must be all numbers or all durations. Where they are mixed, the numbers are taken to lack
    /// their unit.
    pub fn quantities<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<(Type, Vec<NumberExpr>)> {
        let values = self.values(exprs, Some(Type::Number));
        self.as_quantities(values)
    }

    fn as_quantities(&mut self, values: Vec<(&Expr, Option<ValueExpr>)>) -> Option<(Type, Vec<NumberExpr>)> {
        let has_duration = values.iter().any(|(_, value)| matches!(value, Some(ValueExpr::Duration(_))));
        let wanted = if has_duration { Type::Duration } else { Type::Number };
        let values = self.coerce_all(values, wanted)?;
        Some((wanted, values.into_iter().map(|value| as_number(Some(value))).collect()))
    }

    pub(super) fn coerce_all(
        &mut self,
        values: Vec<(&Expr, Option<ValueExpr>)>,
        wanted: Type,
    ) -> Option<Vec<ValueExpr>> {
        let coerced: Vec<_> = values.into_iter().map(|(expr, value)| self.coerce(value?, expr, wanted)).collect();
        coerced.into_iter().collect()
    }

    fn sum(&mut self, operation: Binary, left: &Expr, right: &Expr, wanted: Option<Type>) -> Option<ValueExpr> {
        let sides = self.values([left, right], wanted);
        let is_list = |value: &ValueExpr| value.value_type().is_list();
        let is_quantity = |value: &ValueExpr| matches!(value, ValueExpr::Number(_) | ValueExpr::Duration(_));
        let values = || sides.iter().filter_map(|(_, value)| value.as_ref());
        // A number beside a group is likelier to want `count` than brackets.
        let joins = values().any(is_list)
            && !(values().any(is_quantity) && values().any(|it| matches!(it, ValueExpr::Group(_))));
        if operation == Binary::Add && joins {
            return self.join(sides);
        }
        let (value_type, sides) = self.as_quantities(sides)?;
        let [left, right] = sides.try_into().ok()?;
        Some(quantity(value_type, fold::binary(operation, left, right)))
    }

    fn product(&mut self, operation: Binary, left: &Expr, right: &Expr) -> Option<ValueExpr> {
        let (first, second) = (self.quantity(left), self.quantity(right));
        let ((left_type, first), (right_type, second)) = (first?, second?);
        let problem = match (left_type, operation, right_type) {
            (_, _, Type::Number) => return Some(quantity(left_type, fold::binary(operation, first, second))),
            (Type::Number, Binary::Multiply, _) => {
                return Some(ValueExpr::Duration(fold::binary(operation, first, second)));
            }
            (Type::Duration, Binary::Divide, _) => {
                return Some(ValueExpr::Number(fold::binary(operation, first, second)));
            }
            (_, Binary::Multiply, _) => "a duration cannot be multiplied by a duration",
            _ => "a number cannot be divided by a duration",
        };
        let error = Diagnostic::error(left.span.to(right.span), problem);
        self.fail(error.hint("a duration divided by `1s` is its length in seconds"))
    }

    /// Lowers a comparison of two values.
    fn comparison(&mut self, relation: Relation, left: &Expr, right: &Expr) -> Option<Condition> {
        use Operator::{AtLeast, AtMost, Greater, Less};
        let is_order = !matches!(relation, Relation::Equal | Relation::NotEqual);
        if is_order
            && !left.in_brackets
            && matches!(*left.kind, ExprKind::Binary(Less | AtMost | Greater | AtLeast, ..))
        {
            let error = Diagnostic::error(left.span.to(right.span), "comparisons do not chain");
            return self.fail(error.hint("join two with `and`"));
        }
        self.trace_comparison(left.span, right.span);
        let [(_, first), (_, second)] = self.values([left, right], None).try_into().ok()?;
        let (first, second) = (first?, second?);
        let is_written_group = |(expr, value): &(&Expr, &ValueExpr)| {
            matches!((&*expr.kind, value), (ExprKind::List(_), ValueExpr::Group(_)))
        };
        if let Some((list, _)) = [(left, &first), (right, &second)].into_iter().find(is_written_group) {
            let error =
                Diagnostic::error(list.span, "a group stands for its first unit, so it is not compared with a `[...]`");
            return self.fail(error.hint("compare its `count`, or test each unit with `in`"));
        }
        let wanted = match (first.value_type(), second.value_type()) {
            (Type::Number, Type::Duration) | (Type::Duration, _) => Type::Duration,
            (Type::Unit | Type::Group, Type::Point) if !is_order => Type::Point,
            (Type::Group, Type::Unit) if !is_order => Type::Unit,
            (Type::Group, Type::Number) => Type::Number,
            (first @ (Type::Name(_) | Type::List(_)), second) if !is_order => widen(first, second),
            (first, _) if first == Type::Number || !is_order => first,
            (first, _) => {
                let message = format!(
                    "only numbers and durations have an order, and this is {}",
                    self.environment.describe(first)
                );
                return self.fail(Diagnostic::error(left.span, message));
            }
        };
        let sides: [ValueExpr; 2] =
            self.coerce_all(vec![(left, Some(first)), (right, Some(second))], wanted)?.try_into().ok()?;
        let (spans, folds) = ([left.span, right.span], !self.context.in_expect);
        if let Type::Number | Type::Duration = wanted {
            let sides = sides.map(|side| as_number(Some(side)));
            let comparison = Comparison { relation, sides, spans, is_duration: wanted == Type::Duration };
            let folded = fold::compare(&comparison).filter(|_| folds);
            return Some(folded.map_or_else(|| Condition::Compare(Box::new(comparison)), Condition::Constant));
        }
        let equality = Equality { sides, spans };
        let folded = fold::same(&equality).filter(|_| folds);
        let same = folded.map_or_else(|| Condition::Same(Box::new(equality)), Condition::Constant);
        Some(if relation == Relation::Equal { same } else { fold::not(same) })
    }
}
