//! This module checks and lowers calls of the built-in functions.

use super::conversions::{as_condition, as_group, as_number, as_point, as_text, as_unit};
use super::operators::quantity;
use super::{Context, Lowering, fold};
use crate::catalog::{
    Binary, Choice, Condition, GroupExpr, Least, MeasureId, NumberExpr, PointExpr, Statistic, TextExpr, Type, Unary,
    UnitExpr, ValueExpr,
};
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::number::Number;
use crate::syntax::tree::{Expr, ExprKind, Name};
use crate::syntax::{Diagnostic, Span};

/// This is a built-in function: how it is written, and where it may be called.
pub struct Function {
    pub form: &'static str,
    /// These are the fewest arguments, and the most.
    arity: (usize, usize),
    class: Class,
}

/// A function's class says where it may be called.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Pure,
    Roll,
    Statistic,
}

const fn function(form: &'static str, fewest: usize, most: usize, class: Class) -> Function {
    Function { form, arity: (fewest, most), class }
}

pub const FUNCTIONS: [Function; 25] = [
    function("min(a, b, ...)", 2, usize::MAX, Class::Pure),
    function("max(a, b, ...)", 2, usize::MAX, Class::Pure),
    function("clamp(x, low, high)", 3, 3, Class::Pure),
    function("abs(x)", 1, 1, Class::Pure),
    function("floor(x)", 1, 1, Class::Pure),
    function("ceil(x)", 1, 1, Class::Pure),
    function("round(x)", 1, 1, Class::Pure),
    function("sqrt(x)", 1, 1, Class::Pure),
    function("pow(x, n)", 2, 2, Class::Pure),
    function("if(condition, a, b)", 3, 3, Class::Pure),
    function("pick(n, a, b, ...)", 2, usize::MAX, Class::Pure),
    function("count(group)", 1, 1, Class::Pure),
    function("least(n, group, key)", 3, 3, Class::Pure),
    function("point(x, y[, z])", 2, 3, Class::Pure),
    function("distance(a, b)", 2, 2, Class::Pure),
    function("toward(a, b, distance)", 3, 3, Class::Pure),
    function("chance(p)", 1, 1, Class::Roll),
    function("random(low, high)", 2, 2, Class::Roll),
    function("roll(n, sides)", 2, 2, Class::Roll),
    function("mean(measure)", 1, 1, Class::Statistic),
    function("lowest(measure)", 1, 1, Class::Statistic),
    function("highest(measure)", 1, 1, Class::Statistic),
    function("median(measure)", 1, 1, Class::Statistic),
    function("percentile(measure, share)", 2, 2, Class::Statistic),
    function("deviation(measure)", 1, 1, Class::Statistic),
];

impl Function {
    pub fn name(&self) -> &'static str {
        self.form.split_once('(').map_or(self.form, |(name, _)| name)
    }

    pub fn fits(&self, context: &Context) -> bool {
        match self.class {
            Class::Pure => true,
            Class::Roll => context.may_roll,
            Class::Statistic => context.is_overall(),
        }
    }
}

impl Lowering<'_> {
    /// Lowers a call of a built-in function.
    pub(super) fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Option<ValueExpr> {
        if let Some(error) = self.refuse_call(name, arguments, span) {
            self.report(error);
            // The arguments have names to find and mistakes of their own, unless they are measures.
            if !self.context.is_overall() {
                self.with_it(|lowering| arguments.iter().for_each(|argument| drop(lowering.value(argument))));
            }
            self.probe(span);
            return None;
        }
        let unary =
            |lowering: &mut Self, operation| ValueExpr::Number(fold::unary(operation, lowering.number(&arguments[0])));
        Some(match (name.text.as_str(), arguments) {
            ("abs", _) => unary(self, Unary::Abs),
            ("floor", _) => unary(self, Unary::Floor),
            ("ceil", _) => unary(self, Unary::Ceil),
            ("round", _) => unary(self, Unary::Round),
            ("sqrt", _) => unary(self, Unary::Sqrt),
            ("min", _) => self.extreme(arguments, |_| Binary::Min)?,
            ("max", _) => self.extreme(arguments, |_| Binary::Max)?,
            ("clamp", _) => self.extreme(arguments, |index| if index == 0 { Binary::Max } else { Binary::Min })?,
            ("pow", [base, exponent]) => self.power(base, exponent),
            ("if", [condition, options @ ..]) => {
                let condition = self.condition(condition);
                self.choice(Chooser::If(condition), options)?
            }
            ("pick", [index, options @ ..]) => {
                let index = self.number(index);
                self.choice(Chooser::Pick(index), options)?
            }
            ("count", [group]) => ValueExpr::Number(NumberExpr::Count(Box::new(self.group(group)))),
            ("least", [count, group, key]) => {
                let (count, group) = (self.number(count), self.group(group));
                let key = self.with_it(|lowering| lowering.quantities([key]))?.1.pop()?;
                ValueExpr::Group(GroupExpr::Least(Box::new(Least { count, group, key })))
            }
            ("point", _) => {
                let parts = [0, 1, 2].map(|axis| arguments.get(axis).map_or(fold::ZERO, |part| self.number(part)));
                ValueExpr::Point(PointExpr::Coordinates(Box::new(parts)))
            }
            ("distance", [a, b]) => {
                ValueExpr::Number(fold::number(NumberExpr::Distance(Box::new([self.point(a), self.point(b)]))))
            }
            ("toward", [a, b, distance]) => {
                ValueExpr::Point(fold::toward(self.point(a), self.point(b), self.number(distance)))
            }
            ("chance", [probability]) => ValueExpr::Truth(Condition::Chance(Box::new(self.probability(probability)))),
            ("roll", [count, sides]) => {
                ValueExpr::Number(NumberExpr::Roll(Box::new([self.number(count), self.number(sides)])))
            }
            ("random", _) => {
                let (value_type, bounds) = self.quantities(arguments)?;
                quantity(value_type, NumberExpr::Random(Box::new(bounds.try_into().ok()?)))
            }
            (statistic, _) => self.statistic(statistic, arguments)?,
        })
    }

    /// Says why this call cannot stand here, if it cannot.
    fn refuse_call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Option<Diagnostic> {
        let (text, place) = (&name.text, self.context.place);
        let Some(function) = FUNCTIONS.iter().find(|function| function.name() == text) else {
            let error = Diagnostic::error(name.span, format!("unknown function `{text}`"));
            return Some(match self.findings.closest(text, FUNCTIONS.iter().map(Function::name)) {
                Some(meant) if meant.eq_ignore_ascii_case(text) => {
                    Diagnostic::error(name.span, format!("`{text}` is in the wrong case")).suggest(meant)
                }
                Some(meant) => error.suggest(meant),
                None => error,
            });
        };
        let (fewest, most) = function.arity;
        if !function.fits(&self.context) && function.class == Class::Roll {
            let error = Diagnostic::error(name.span, format!("{place} cannot roll"));
            Some(error.hint("looking at the world never changes it: roll in an action, a `let` or a rule's `when`"))
        } else if !function.fits(&self.context) {
            Some(Diagnostic::error(name.span, format!("`{text}` belongs in a trial's `overall`")))
        } else if !(fewest..=most).contains(&arguments.len()) {
            let amount = if arguments.len() < fewest { "few" } else { "many" };
            let error = Diagnostic::error(span, format!("too {amount} values for `{}`", function.form));
            let is_number = |expr: &Expr| matches!(*expr.kind, ExprKind::Number(_) | ExprKind::Duration(..));
            let is_split = |pair: &&[Expr]| pair.iter().all(is_number) && pair[0].span.end + 1 == pair[1].span.start;
            Some(match arguments.windows(2).find(is_split).filter(|_| arguments.len() > most) {
                Some(pair) => {
                    let span = pair[0].span.to(pair[1].span);
                    let error = Diagnostic::error(span, "a decimal comma: numbers are written with a point");
                    error.suggest(&self.sources.text(span).replace(',', "."))
                }
                None => error,
            })
        } else {
            None
        }
    }

    /// Lowers `min`, `max` or `clamp`. `operation` gives the step that brings in each value after the first.
    fn extreme(&mut self, arguments: &[Expr], operation: fn(usize) -> Binary) -> Option<ValueExpr> {
        let (value_type, values) = self.quantities(arguments)?;
        let mut values = values.into_iter();
        let first = values.next()?;
        Some(quantity(
            value_type,
            values.enumerate().fold(first, |so_far, (index, next)| fold::binary(operation(index), so_far, next)),
        ))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> ValueExpr {
        let pair = [self.number(base), self.number(exponent)];
        if let Some(count) = fold::constant(&pair[1]).filter(|&count| count != Number::whole(count.count())) {
            let warning =
                Diagnostic::warning(exponent.span, format!("`pow` takes a count, so this is {}", count.count()));
            self.report(warning.hint("for a square root there is `sqrt`"));
        }
        ValueExpr::Number(fold::number(NumberExpr::Power(Box::new(pair))))
    }

    fn probability(&mut self, expr: &Expr) -> NumberExpr {
        if let ExprKind::Number(value) = *expr.kind
            && value > Number::ONE
            && !self.sources.text(expr.span).contains('%')
        {
            let warning = Diagnostic::warning(expr.span, "a chance of 1 or more is certain");
            self.report(warning.suggest(&format!("{value}%")));
        }
        self.number(expr)
    }

    /// Lowers the options of an `if()` or a `pick()`, which must come to one type.
    fn choice(&mut self, chooser: Chooser, options: &[Expr]) -> Option<ValueExpr> {
        let values: Vec<_> = options.iter().map(|option| (option, self.value(option))).collect();
        let types = values.iter().filter_map(|(_, value)| value.as_ref().map(ValueExpr::value_type));
        let wanted = types.reduce(|so_far, next| match (so_far, next) {
            (Type::Unit, Type::Group) | (Type::Unit | Type::Group, Type::Point) | (Type::Number, Type::Duration) => {
                next
            }
            _ => so_far,
        })?;
        let values = self.coerce_all(values, wanted)?;
        Some(match wanted {
            Type::Number | Type::Duration => quantity(wanted, chooser.among(values, as_number, NumberExpr::Choice)?),
            Type::Truth => ValueExpr::Truth(chooser.among(values, as_condition, Condition::Choice)?),
            Type::Text => ValueExpr::Text(chooser.among(values, as_text, TextExpr::Choice)?),
            Type::Unit => ValueExpr::Unit(chooser.among(values, as_unit, UnitExpr::Choice)?),
            Type::Group => ValueExpr::Group(chooser.among(values, as_group, GroupExpr::Choice)?),
            Type::Point => ValueExpr::Point(chooser.among(values, as_point, PointExpr::Choice)?),
        })
    }

    /// Lowers a statistic of a measure, such as `mean(ttk)`.
    fn statistic(&mut self, function: &str, arguments: &[Expr]) -> Option<ValueExpr> {
        let statistic = match function {
            "mean" => Statistic::Mean,
            "lowest" => Statistic::Lowest,
            "highest" => Statistic::Highest,
            "median" => Statistic::Median,
            "deviation" => Statistic::Deviation,
            _ => Statistic::Percentile(self.share(&arguments[1])),
        };
        self.probe(arguments[0].span);
        let ExprKind::Name(name) = &*arguments[0].kind else {
            return self.fail(Diagnostic::error(arguments[0].span, "expected the name of a `measure`"));
        };
        let Some(&index) = self.measure_indexes.get(name.text.as_str()) else {
            let error = Diagnostic::error(name.span, format!("this trial does not measure `{}`", name.text));
            let meant = self.findings.closest(&name.text, self.measures.iter().map(|(name, _)| &*name.text));
            let error = meant.into_iter().fold(error, Diagnostic::suggest);
            return self.fail(error);
        };
        let (declaration, value_type) = (self.measures[index].0.span, self.measures[index].1);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Measure,
            value_type,
        });
        Some(quantity(value_type?, NumberExpr::Statistic(MeasureId(index as u32), Box::new(statistic))))
    }

    fn share(&mut self, expr: &Expr) -> NumberExpr {
        let share = self.number(expr);
        if let Some(value) = fold::constant(&share).filter(|value| !(Number::ZERO..=Number::ONE).contains(value)) {
            let error = Diagnostic::error(expr.span, "a percentile is from 0% to 100%");
            self.report(if (1..=100).contains(&value.count()) { error.suggest(&format!("{value}%")) } else { error });
        }
        share
    }
}

/// This is the first argument of an `if()` or a `pick()`, which chooses among the others.
enum Chooser {
    If(Condition),
    Pick(NumberExpr),
}

impl Chooser {
    fn among<T>(
        self,
        values: Vec<ValueExpr>,
        unwrap: fn(Option<ValueExpr>) -> T,
        wrap: fn(Box<Choice<T>>) -> T,
    ) -> Option<T> {
        let mut options = values.into_iter().map(|value| unwrap(Some(value)));
        let choice = match self {
            Self::If(condition) => Choice::If(condition, options.next()?, options.next()?),
            Self::Pick(index) => Choice::Pick(index, options.collect()),
        };
        Some(fold::choice(choice, wrap))
    }
}
