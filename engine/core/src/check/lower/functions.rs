//! This module checks and lowers calls of the built-in functions.

use super::context::Owner;
use super::conversions::{as_condition, as_dynamic, as_group, as_number, as_point, as_text, as_unit, widen};
use super::operators::quantity;
use super::{Context, Lowering, fold};
use crate::catalog::{
    Binary, Choice, Condition, DynamicExpr, EffectId, GroupExpr, Maths, NumberExpr, PointExpr, TextExpr, Type, Unary,
    UnitExpr, ValueExpr,
};
use crate::check::environment::SymbolKind;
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
    Tally,
    Statistic,
    Preview,
    /// Only a play may call it.
    Play,
}

const fn function(form: &'static str, fewest: usize, most: usize, class: Class) -> Function {
    Function { form, arity: (fewest, most), class }
}

pub const FUNCTIONS: [Function; 51] = [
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
    function("mod(a, b)", 2, 2, Class::Pure),
    function("log(x[, base])", 1, 2, Class::Pure),
    function("sin(degrees)", 1, 1, Class::Pure),
    function("cos(degrees)", 1, 1, Class::Pure),
    function("count(list)", 1, 1, Class::Pure),
    function("range(from, to)", 2, 2, Class::Pure),
    function("index(value, list)", 2, 2, Class::Pure),
    function("first(n, list)", 2, 2, Class::Pure),
    function("least(n, list, key)", 3, 3, Class::Pure),
    function("most(n, list, key)", 3, 3, Class::Pure),
    function("sum(list[, term])", 1, 2, Class::Pure),
    function("product(list[, factor])", 1, 2, Class::Pure),
    function("total(unit, Effect.name)", 2, 2, Class::Pure),
    function("point(x, y[, z])", 2, 3, Class::Pure),
    function("distance(a, b)", 2, 2, Class::Pure),
    function("toward(a, b, distance)", 3, 3, Class::Pure),
    function("angle(unit, place)", 2, 2, Class::Pure),
    function("ahead(unit, distance[, degrees])", 2, 3, Class::Pure),
    function("aside(place, a, b)", 3, 3, Class::Pure),
    function("preview(deal ...)", 0, 0, Class::Preview),
    function("says(unit, name[, target])", 2, 3, Class::Play),
    function("unit(number)", 1, 1, Class::Play),
    function("choose(list[, weight])", 1, 2, Class::Roll),
    function("shuffled(list)", 1, 1, Class::Roll),
    function("chance(p)", 1, 1, Class::Roll),
    function("random(low, high)", 2, 2, Class::Roll),
    function("roll(n, sides)", 2, 2, Class::Roll),
    function("dealt(unit)", 1, 1, Class::Tally),
    function("taken(unit)", 1, 1, Class::Tally),
    function("healed(unit)", 1, 1, Class::Tally),
    function("uses(unit, Ability)", 2, 2, Class::Tally),
    function("uptime(unit, Effect)", 2, 2, Class::Tally),
    function("mean(measure)", 1, 1, Class::Statistic),
    function("lowest(measure)", 1, 1, Class::Statistic),
    function("highest(measure)", 1, 1, Class::Statistic),
    function("median(measure)", 1, 1, Class::Statistic),
    function("percentile(measure, share)", 2, 2, Class::Statistic),
    function("deviation(measure)", 1, 1, Class::Statistic),
    function("recorded(measure)", 1, 1, Class::Statistic),
    function("change(measure, name)", 2, 2, Class::Statistic),
];

impl Function {
    pub fn name(&self) -> &'static str {
        self.form.split_once('(').map_or(self.form, |(name, _)| name)
    }

    pub fn fits(&self, context: &Context) -> bool {
        match self.class {
            Class::Pure => true,
            Class::Roll => context.may_roll,
            Class::Tally => context.may_tally && context.has_world(),
            Class::Statistic => context.is_overall(),
            Class::Preview => context.may_preview,
            Class::Play => context.owner == Owner::Play,
        }
    }
}

impl Lowering<'_> {
    /// Lowers a call of a formula or a matrix or, failing those, of a built-in function.
    pub(super) fn call(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        wanted: Option<Type>,
        span: Span,
    ) -> Option<ValueExpr> {
        if let Some(formula) = self.find_formula(&name.text) {
            return self.call_formula(&formula, name, arguments, span);
        } else if let Some(symbol) =
            self.environment.find(SymbolKind::Matrix, &name.text).filter(|it| it.kind == SymbolKind::Matrix)
        {
            self.refer(name.span, symbol);
            let Some(matrix) = &self.environment.matrices[symbol.index] else { return self.unchecked(name) };
            return self.call_matrix(matrix, arguments, span);
        }
        self.call_function(name, arguments, wanted, span)
    }

    fn call_function(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        wanted: Option<Type>,
        span: Span,
    ) -> Option<ValueExpr> {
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
            ("floor", [argument]) => {
                self.warn_of_early_division(argument);
                unary(self, Unary::Floor)
            }
            ("log", [_]) => unary(self, Unary::Log),
            ("log", [x, base]) => ValueExpr::Number(fold::number(NumberExpr::Maths(
                Maths::Log,
                Box::new([self.number(x), self.number(base)]),
            ))),
            ("sin", _) => unary(self, Unary::Sin),
            ("cos", _) => unary(self, Unary::Cos),
            ("mod", _) => {
                let (value_type, pair) = self.quantities(arguments)?;
                quantity(value_type, fold::number(NumberExpr::Maths(Maths::Modulo, Box::new(pair.try_into().ok()?))))
            }
            ("ceil", _) => unary(self, Unary::Ceil),
            ("round", _) => unary(self, Unary::Round),
            ("sqrt", _) => unary(self, Unary::Sqrt),
            ("min", _) => self.extreme(arguments, |_| Binary::Min)?,
            ("max", _) => self.extreme(arguments, |_| Binary::Max)?,
            ("clamp", _) => self.extreme(arguments, |index| if index == 0 { Binary::Max } else { Binary::Min })?,
            ("pow", [base, exponent]) => self.power(base, exponent, span),
            ("if", [condition, options @ ..]) => {
                let condition = self.condition(condition);
                self.choice(Chooser::If(condition), options, wanted)?
            }
            ("pick", [index, options @ ..]) => {
                let index = self.number(index);
                self.choice(Chooser::Pick(index), options, wanted)?
            }
            (
                "count" | "range" | "index" | "first" | "least" | "most" | "sum" | "product" | "choose" | "shuffled",
                _,
            ) => self.list_function(&name.text, arguments, wanted)?,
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
            ("angle", [unit, place]) => {
                self.require_facing("angle", name.span);
                ValueExpr::Number(NumberExpr::Angle(self.unit(unit), Box::new(self.point(place))))
            }
            ("ahead", [unit, distance, turn @ ..]) => {
                self.require_facing("ahead", name.span);
                let (unit, distance) = (self.unit(unit), self.number(distance));
                ValueExpr::Point(PointExpr::Ahead(
                    unit,
                    Box::new([distance, turn.first().map_or(fold::ZERO, |turn| self.number(turn))]),
                ))
            }
            ("aside", [place, a, b]) => {
                ValueExpr::Number(NumberExpr::Aside(Box::new([place, a, b].map(|point| self.point(point)))))
            }
            ("total", [unit, value]) => self.total(unit, value)?,
            ("says", [unit, name, target @ ..]) => self.says(unit, name, target.first())?,
            ("unit", [number]) => ValueExpr::typed(Type::Unit, DynamicExpr::Numbered(Box::new(self.number(number)))),
            ("chance", [probability]) => ValueExpr::Truth(Condition::Chance(Box::new(self.probability(probability)))),
            ("roll", [count, sides]) => {
                ValueExpr::Number(NumberExpr::Roll(Box::new([self.number(count), self.number(sides)])))
            }
            ("random", _) => {
                let (value_type, bounds) = self.quantities(arguments)?;
                quantity(value_type, NumberExpr::Random(Box::new(bounds.try_into().ok()?)))
            }
            ("dealt" | "taken" | "healed" | "uses" | "uptime", _) => self.tally(&name.text, arguments)?,
            (statistic, _) => self.statistic(statistic, arguments)?,
        })
    }

    /// Says why this call cannot stand here, if it cannot.
    fn refuse_call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Option<Diagnostic> {
        let (text, place) = (&name.text, self.context.place);
        let Some(function) = FUNCTIONS.iter().find(|function| function.name() == text) else {
            let error = Diagnostic::error(name.span, format!("unknown function `{text}`"));
            let environment = self.environment;
            let declared =
                [SymbolKind::Formula, SymbolKind::Matrix].into_iter().flat_map(|kind| environment.names(kind));
            return Some(
                match self
                    .findings
                    .closest(text, declared.map(|name| &*name.text).chain(FUNCTIONS.iter().map(|it| it.name())))
                {
                    _ if environment.find(SymbolKind::Action, text).is_some() => {
                        error.hint(format!("`{text}` is an action: run it with `do`"))
                    }
                    Some(meant) if meant.eq_ignore_ascii_case(text) => {
                        Diagnostic::error(name.span, format!("`{text}` is in the wrong case")).suggest(meant)
                    }
                    Some(meant) => error.suggest(meant),
                    None => error,
                },
            );
        };
        let (fewest, most) = function.arity;
        if !function.fits(&self.context) && function.class == Class::Roll {
            let error = Diagnostic::error(name.span, format!("{place} cannot roll"));
            Some(error.hint("looking at the world never changes it: roll in an action, a `let` or a rule's `when`"))
        } else if function.class == Class::Preview {
            Some(
                Diagnostic::error(span, "`preview` takes a `deal` or a `heal`")
                    .hint("as in `preview(deal 40 Fire to target)`"),
            )
        } else if !function.fits(&self.context) && function.class == Class::Tally {
            let hint = match self.context.owner {
                Owner::Overall => "the runs are over: `measure` it, and use a statistic such as `mean`",
                _ => "a tally only watches, so nothing that happens may depend on it: keep a count in a `field`",
            };
            Some(
                Diagnostic::error(name.span, format!("`{text}` belongs in an `expect`, a `measure` or a `seek`"))
                    .hint(hint),
            )
        } else if !function.fits(&self.context) && function.class == Class::Play {
            Some(Diagnostic::error(name.span, format!("`{text}` belongs in a play")))
        } else if !function.fits(&self.context) {
            Some(Diagnostic::error(name.span, format!("`{text}` belongs in a trial's `overall`")))
        } else if !(fewest..=most).contains(&arguments.len()) {
            Some(self.wrong_count(function.form, arguments, arguments.len() > most, span))
        } else {
            None
        }
    }

    /// Gives the error for a call with too few values, or too many. Two of those may have been meant as one number.
    pub(super) fn wrong_count(&self, form: &str, arguments: &[Expr], has_too_many: bool, span: Span) -> Diagnostic {
        let is_number = |expr: &Expr| matches!(*expr.kind, ExprKind::Number(_) | ExprKind::Duration(..));
        let is_split = |pair: &&[Expr]| pair.iter().all(is_number) && pair[0].span.end + 1 == pair[1].span.start;
        let Some(pair) = arguments.windows(2).find(is_split).filter(|_| has_too_many) else {
            return Diagnostic::error(
                span,
                format!("too {} values for `{form}`", if has_too_many { "many" } else { "few" }),
            );
        };
        let span = pair[0].span.to(pair[1].span);
        let written = self.sources.text(span);
        match crate::syntax::without_thousands_separator(written) {
            Some(whole) => Diagnostic::error(span, "a number has no thousands separator").suggest(&whole),
            None => Diagnostic::error(span, "a decimal comma: numbers are written with a point")
                .suggest(&written.replace(',', ".")),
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

    fn power(&mut self, base: &Expr, exponent: &Expr, span: Span) -> ValueExpr {
        let pair = [self.number(base), self.number(exponent)];
        self.warn_of_rounded_power([base, exponent], &pair[1], span);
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
    fn choice(&mut self, chooser: Chooser, options: &[Expr], wanted: Option<Type>) -> Option<ValueExpr> {
        let values = self.values(options, wanted);
        let types = values.iter().filter_map(|(_, value)| value.as_ref().map(ValueExpr::value_type));
        let wanted = types.reduce(widen)?;
        let values = self.coerce_all(values, wanted)?;
        Some(match wanted {
            Type::Number | Type::Duration => quantity(wanted, chooser.among(values, as_number, NumberExpr::Choice)?),
            Type::Truth => ValueExpr::Truth(chooser.among(values, as_condition, Condition::Choice)?),
            Type::Text => ValueExpr::Text(chooser.among(values, as_text, TextExpr::Choice)?),
            Type::Unit => ValueExpr::Unit(chooser.among(values, as_unit, UnitExpr::Choice)?),
            Type::Group => ValueExpr::Group(chooser.among(values, as_group, GroupExpr::Choice)?),
            Type::Point => ValueExpr::Point(chooser.among(values, as_point, PointExpr::Choice)?),
            Type::Name(_) | Type::List(_) => {
                let wrap = |choice| ValueExpr::Dynamic(wanted, DynamicExpr::Choice(choice));
                ValueExpr::Dynamic(
                    wanted,
                    as_dynamic(chooser.among(values, |value| value.unwrap_or(ValueExpr::Unit(UnitExpr::None)), wrap)),
                )
            }
        })
    }

    /// Lowers `total(u, EFFECT.NAME)`. The name is checked later, since an effect's `let` lines may themselves read a total.
    fn total(&mut self, unit: &Expr, value: &Expr) -> Option<ValueExpr> {
        let unit = self.unit(unit);
        let (ExprKind::Field(effect, name), Some(_)) = (&*value.kind, value.dotted_name()) else {
            let error = Diagnostic::error(value.span, "expected an effect and one of its `let` names");
            return self.fail(error.hint("as in `total(holder, Barrier.left)`"));
        };
        let effect: EffectId = self.constant_name(effect, crate::catalog::NameType::Effect)??;
        if self.call.is_none() {
            self.findings.totals.push((effect, name.clone()));
        }
        if let Some(probe) = self.probe(name.span) {
            probe.applied = Some(effect);
        }
        Some(ValueExpr::Number(NumberExpr::Total(unit, effect, name.text.as_str().into())))
    }

    /// Checks that each name that a `total` has read is a number `let` of its effect.
    pub fn check_totals(&mut self) {
        for (effect, name) in std::mem::take(&mut self.findings.totals) {
            if let Some((_, Some(found))) =
                self.effect_let(effect, &name).filter(|(_, found)| *found != Some(Type::Number))
            {
                self.report(Diagnostic::error(
                    name.span,
                    format!("`total` adds numbers, and this is {}", self.environment.describe(found)),
                ));
            }
        }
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
        wrap: impl FnOnce(Box<Choice<T>>) -> T,
    ) -> Option<T> {
        let mut options = values.into_iter().map(|value| unwrap(Some(value)));
        let choice = match self {
            Self::If(condition) => Choice::If(condition, options.next()?, options.next()?),
            Self::Pick(index) => Choice::Pick(index, options.collect()),
        };
        Some(fold::choice(choice, wrap))
    }
}
