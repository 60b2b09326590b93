//! This module lowers the values of a `vary` or a `solve`: a list of them, or a grid.

use super::lower::Lowering;
use crate::catalog::{Grid, Notation, Type, Value};
use crate::number::Number;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{self, Expr, ExprKind};

impl Lowering<'_> {
    /// Lowers values that must be constants of one type, and gives each with its text. A list gives each of its members,
    /// unless the type given is a list. Past `most` values, a list's members are left out.
    pub(super) fn listed_values(&mut self, written: &[Expr], given: Option<Type>, most: usize) -> Vec<(String, Value)> {
        let mut values: Vec<(String, Value)> = Vec::new();
        let takes_lists = given.is_some_and(Type::is_list);
        let members = written.iter().flat_map(|expr| match &*expr.kind {
            ExprKind::List(members) if !takes_lists => &members[..],
            _ => std::slice::from_ref(expr),
        });
        for expr in members {
            self.warn_of_dash_as_range(expr);
            let wanted = given.or(values.first().map(|(_, first)| first.value_type()));
            let Some(value) = self.value_for(expr, wanted) else { continue };
            let is_spread = value.value_type().is_list() && !takes_lists;
            let wanted = wanted.map_or(value.value_type(), |wanted| if is_spread { wanted.list() } else { wanted });
            if given.is_none() && wanted != value.value_type() {
                let [first, found] = [wanted, value.value_type()].map(|it| self.environment.describe(it.member()));
                self.report(Diagnostic::error(
                    expr.span,
                    format!("expected {first} like the first value, found {found}"),
                ));
                continue;
            }
            match self.coerce(value, expr, wanted).and_then(|value| self.evaluate(&value, None, expr.span)) {
                Some(list) if is_spread => {
                    let label = |member: &Value| (self.environment.show(member), member.clone());
                    values.extend(list.members().iter().take(most.saturating_sub(values.len())).map(label));
                }
                value => values.extend(value.map(|value| (self.sources.text(expr.span).to_owned(), value))),
            }
        }
        values
    }

    /// Lowers `from A to B by STEP`, of the type given if there is one.
    pub(super) fn grid(&mut self, written: &tree::Grid, given: Option<Type>) -> Option<Grid> {
        let tree::Grid { from, to, by } = written;
        let (notation, [first, last, step]) = self.constant_quantities([from, to, by], given)?;
        let (distance, show) = (last.wide() - first.wide(), |number| notation.write(number));
        if step == Number::ZERO {
            return self.fail(Diagnostic::error(by.span, "a step of 0 goes nowhere"));
        } else if distance * step.wide().signum() < 0 {
            let error = Diagnostic::error(by.span, format!("this step leads away from {}", show(last)));
            return self.fail(error.suggest(&show(-step)));
        }
        let steps = distance / step.wide();
        let grid = Grid { first, step, count: u32::try_from(steps + 1).unwrap_or(u32::MAX), notation };
        if distance % step.wide() != 0 {
            let message = format!("steps of {} from {} miss {}", show(step), show(first), show(last));
            let end = |steps: i128| Number::from_wide(first.wide() + steps * step.wide()).map_or(show(first), show);
            let hint = format!("both ends are included, so end at `{}` or `{}`", end(steps), end(steps + 1));
            return self.fail(Diagnostic::error(to.span, message).hint(hint));
        }
        Some(grid)
    }

    /// Works out constants that are all numbers or all durations, and says how they are written.
    pub(super) fn constant_quantities<const N: usize>(
        &mut self,
        written: [&Expr; N],
        given: Option<Type>,
    ) -> Option<(Notation, [Number; N])> {
        let (value_type, values) = match given {
            Some(given) => (given, written.map(|expr| self.constant(expr, Some(given))).into_iter().collect()),
            None => {
                let (value_type, numbers) = self.quantities(written)?;
                let evaluate = |(number, expr): (_, &Expr)| {
                    self.evaluate(&crate::catalog::ValueExpr::Number(number), None, expr.span)
                };
                (value_type, numbers.into_iter().zip(written).map(evaluate).collect::<Option<Vec<_>>>())
            }
        };
        let numbers: Vec<Number> = values?.iter().map(Value::number).collect();
        let ends_in = |unit: char| {
            let has_unit =
                |text: &str| text.strip_suffix(unit).is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
            written.iter().any(|expr| has_unit(self.sources.text(expr.span)))
        };
        let notation = match value_type {
            Type::Duration if !ends_in('s') && (ends_in('t') || self.environment.rate == 1) => Notation::Ticks,
            Type::Duration => Notation::Seconds(self.environment.rate),
            _ if ends_in('%') => Notation::Percent,
            _ => Notation::Plain,
        };
        Some((notation, numbers.try_into().ok()?))
    }
}
