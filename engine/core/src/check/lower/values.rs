//! This module lowers literals, names, fields, questions and selectors.

use super::context::Owner;
use super::conversions::{as_point, as_unit, describe};
use super::lookup::FIELD_KINDS;
use super::{Context, Lowering, fold};
use crate::catalog::{
    Axis, Comparison, Condition, EventField, GroupExpr, NumberExpr, PointExpr, Relation, Selector, Side, TextExpr,
    Type, UnitExpr, UnitState, ValueExpr, Variable,
};
use crate::check::declare::PLACE_FIELDS;
use crate::check::environment::{Aim, SymbolKind};
use crate::check::findings::Receiver;
use crate::number::Number;
use crate::syntax::spelling::one_of;
use crate::syntax::tree::{self, Builtin, Expr, ExprKind, Name, Question, TimeUnit};
use crate::syntax::{Diagnostic, Span};

pub fn read(variable: Variable, value_type: Type) -> ValueExpr {
    match value_type {
        Type::Number => ValueExpr::Number(NumberExpr::Variable(variable)),
        Type::Duration => ValueExpr::Duration(NumberExpr::Variable(variable)),
        Type::Truth => ValueExpr::Truth(Condition::Variable(variable)),
        Type::Text => ValueExpr::Text(TextExpr::Variable(variable)),
        Type::Unit => ValueExpr::Unit(UnitExpr::Variable(variable)),
        Type::Group => ValueExpr::Group(GroupExpr::Variable(variable)),
        Type::Point => ValueExpr::Point(PointExpr::Variable(variable)),
    }
}

impl Lowering<'_> {
    /// Lowers an expression of any type, or gives `None` if it has an error.
    pub fn value(&mut self, expr: &Expr) -> Option<ValueExpr> {
        match &*expr.kind {
            ExprKind::Missing => self.probe(expr.span).and(None),
            ExprKind::Number(value) => Some(ValueExpr::Number(NumberExpr::Constant(*value))),
            ExprKind::Duration(value, unit) => self.duration_literal(*value, *unit, expr.span),
            ExprKind::Text(text) => Some(ValueExpr::Text(TextExpr::Constant(text.as_str().into()))),
            ExprKind::Builtin(builtin) => self.builtin(*builtin, expr.span),
            ExprKind::Name(name) => self.named_value(name),
            ExprKind::Field(receiver, name) => self.field(receiver, name),
            ExprKind::Negate(operand) => self.negate(operand),
            ExprKind::Not(operand) => Some(ValueExpr::Truth(fold::not(self.condition(operand)))),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right),
            ExprKind::Call(function, arguments) => self.call(function, arguments, expr.span),
            ExprKind::Ask(question, who, name) => self.question(*question, who, name),
            ExprKind::HasExactly(who, effect, count) => self.has_exactly(who, effect, count),
            ExprKind::Selector(selector) => self.selector(selector, expr.span),
        }
    }

    /// Turns a duration as written into ticks, and warns if they are not whole.
    fn duration_literal(&mut self, value: Number, unit: TimeUnit, span: Span) -> Option<ValueExpr> {
        let rate = i128::from(self.environment.rate);
        let (times, over) = match unit {
            TimeUnit::Seconds => (rate, 1),
            TimeUnit::Milliseconds => (rate, 1000),
            TimeUnit::Ticks => (1, 1),
        };
        let Ok(ticks) = Number::from_ratio(value.wide() * times, over) else {
            return self.fail(Diagnostic::error(span, "this duration is too long to hold"));
        };
        if ticks != Number::whole(ticks.count()) {
            let warning = Diagnostic::warning(span, format!("this is {ticks} ticks, not a whole number of them"));
            let nearest = ticks.round().unwrap_or(ticks).max(Number::ONE);
            let hint = format!("time moves in whole ticks, {rate} a second; the nearest is `{nearest}t`");
            self.report(warning.hint(hint).fix(format!("Change to `{nearest}t`"), span, format!("{nearest}t")));
        }
        Some(ValueExpr::Duration(NumberExpr::Constant(ticks)))
    }

    /// Says whether the word means something here, and reports it if not.
    pub(super) fn knows(&mut self, builtin: Builtin, span: Span) -> bool {
        let Some(reason) = self.context.lacks(builtin) else { return true };
        let word = Builtin::ALL.iter().find(|(_, it)| *it == builtin).map_or("", |(word, _)| word);
        self.report(Diagnostic::error(span, format!("there is no `{word}` in {}", self.context.place)).hint(reason));
        false
    }

    fn builtin(&mut self, builtin: Builtin, span: Span) -> Option<ValueExpr> {
        self.knows(builtin, span).then_some(())?;
        if matches!(builtin, Builtin::Target | Builtin::Targets) && self.context.aim == Some(Aim::Nothing) {
            let warning = Diagnostic::warning(span, "the ability has no `target` line, so this is no one");
            self.report(warning.hint("add a line such as `target 1 enemies`"));
        }
        Some(match builtin {
            Builtin::Holder => ValueExpr::Unit(UnitExpr::Holder),
            Builtin::Source if self.context.owner == Owner::Ability => ValueExpr::Unit(UnitExpr::Holder),
            Builtin::Source => ValueExpr::Unit(UnitExpr::Source),
            Builtin::It => ValueExpr::Unit(UnitExpr::It),
            Builtin::None => ValueExpr::Unit(UnitExpr::None),
            Builtin::Target if self.context.aim == Some(Aim::Point) => ValueExpr::Point(PointExpr::Target),
            Builtin::Target => ValueExpr::Unit(UnitExpr::Target),
            Builtin::Targets => ValueExpr::Group(GroupExpr::Targets),
            Builtin::Now => ValueExpr::Duration(NumberExpr::Now),
            Builtin::Done => ValueExpr::Truth(Condition::Done),
            Builtin::True | Builtin::False => ValueExpr::Truth(Condition::Constant(builtin == Builtin::True)),
            Builtin::This => {
                let error = Diagnostic::error(span, "`self` is the effect's instance, which is not a value");
                return self.fail(error.hint("it has `self.stacks` and `self.remaining`; the unit is `holder`"));
            }
            Builtin::Event => {
                let error = Diagnostic::error(span, "`event` is not a value");
                return self.fail(error.hint("read one of its fields, such as `event.amount` or `event.source`"));
            }
        })
    }

    /// Lowers a bare name, which must be a variable or a constant.
    fn named_value(&mut self, name: &Name) -> Option<ValueExpr> {
        if let Some((variable, value_type)) = self.variable(name) {
            return Some(read(variable, value_type?));
        }
        let text = &name.text;
        let Some(symbol) = self.environment.find(SymbolKind::Constant, text) else {
            if self.measure_indexes.contains_key(text.as_str()) {
                let error = Diagnostic::error(name.span, format!("`{text}` is a measure, with a value for each run"));
                return self.fail(error.hint(format!("in `overall`, write a statistic such as `mean({text})`")));
            }
            let known = Builtin::ALL.iter().filter(|(_, builtin)| self.context.lacks(*builtin).is_none());
            let words: Vec<_> = known.map(|(word, _)| *word).chain(tree::Side::ALL.map(|(word, _)| word)).collect();
            return self.unknown(name, &[SymbolKind::Constant, SymbolKind::Variable], &words);
        };
        self.refer(name.span, symbol);
        if symbol.kind == SymbolKind::Constant {
            return self.environment.constants[symbol.index].clone();
        }
        let error = Diagnostic::error(name.span, format!("`{text}` is {}: say whose", symbol.kind.described()));
        self.fail(match self.context {
            context if context.has_holder() => error.suggest(&format!("holder.{text}")),
            context if context.has_world() => error.hint(format!("name a unit first, as in `hero.{text}`")),
            context => {
                Diagnostic::error(name.span, format!("{} cannot read {}", context.place, symbol.kind.described()))
            }
        })
    }

    /// Lowers a field after a dot, such as `holder.Health`.
    fn field(&mut self, receiver: &Expr, name: &Name) -> Option<ValueExpr> {
        if let ExprKind::Builtin(builtin @ (Builtin::This | Builtin::Event)) = *receiver.kind {
            self.knows(builtin, receiver.span).then_some(())?;
            return if builtin == Builtin::This { self.instance_field(name) } else { self.event_field(name) };
        }
        let value = self.value(receiver)?;
        let found = value.value_type();
        if !matches!(found, Type::Unit | Type::Group | Type::Point) {
            return self.fail(Diagnostic::error(name.span, format!("{} has no `.{}`", describe(found), name.text)));
        }
        self.note_receiver(name, if found == Type::Point { Receiver::Point } else { Receiver::Unit });
        let axis = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)].into_iter().find(|(word, _)| *word == name.text);
        if axis.is_some() || name.text == "position" {
            let point = as_point(self.coerce(value, receiver, Type::Point));
            return Some(match axis {
                Some((_, axis)) => ValueExpr::Number(fold::number(NumberExpr::Coordinate(axis, Box::new(point)))),
                None => ValueExpr::Point(point),
            });
        } else if found == Type::Point {
            return self.no_such_field("a point", name, &["x", "y", "z"]);
        }
        let unit = as_unit(self.coerce(value, receiver, Type::Unit));
        if name.text == "home" {
            return Some(ValueExpr::Point(PointExpr::Home(unit)));
        }
        let symbol = self.symbol_or(name, &FIELD_KINDS, &PLACE_FIELDS)?;
        Some(match symbol.kind {
            SymbolKind::Stat => ValueExpr::Number(NumberExpr::Stat(unit, symbol.id())),
            SymbolKind::Pool => ValueExpr::Number(NumberExpr::Pool(unit, symbol.id())),
            _ => ValueExpr::Unit(UnitExpr::Link(Box::new(unit), symbol.id())),
        })
    }

    fn note_receiver(&mut self, field: &Name, receiver: Receiver) {
        if let Some(probe) = self.probe(field.span).filter(|_| field.text.is_empty()) {
            probe.receiver = Some(receiver);
        }
    }

    fn instance_field(&mut self, name: &Name) -> Option<ValueExpr> {
        self.note_receiver(name, Receiver::Instance);
        match name.text.as_str() {
            "stacks" => Some(ValueExpr::Number(NumberExpr::SelfStacks)),
            "remaining" => Some(ValueExpr::Duration(NumberExpr::SelfRemaining)),
            field if self.environment.find(SymbolKind::Stat, field).is_some() => {
                let error =
                    Diagnostic::error(name.span, format!("`self` is the effect's instance, which has no `{field}`"));
                self.fail(error.hint(format!("the unit's is `holder.{field}`")))
            }
            _ => self.no_such_field("`self`", name, &["stacks", "remaining"]),
        }
    }

    fn event_field(&mut self, name: &Name) -> Option<ValueExpr> {
        self.note_receiver(name, Receiver::Event);
        match (name.text.as_str(), Context::EVENT_NUMBERS.iter().find(|(word, _)| *word == name.text)) {
            ("target", _) => Some(ValueExpr::Unit(UnitExpr::EventTarget)),
            ("source", _) => Some(ValueExpr::Unit(UnitExpr::EventSource)),
            (_, Some(&(_, field))) => match self.context.lacks_field(field) {
                Some(reason) => self.fail(Diagnostic::error(name.span, reason)),
                None if field == EventField::Duration => Some(ValueExpr::Duration(NumberExpr::Event(field))),
                None => Some(ValueExpr::Number(NumberExpr::Event(field))),
            },
            (_, None) => {
                let fields: Vec<_> =
                    ["target", "source"].into_iter().chain(Context::EVENT_NUMBERS.map(|(word, _)| word)).collect();
                self.no_such_field("`event`", name, &fields)
            }
        }
    }

    fn no_such_field<T>(&mut self, owner: &str, name: &Name, fields: &[&str]) -> Option<T> {
        let error = Diagnostic::error(name.span, format!("{owner} has no `{}`", name.text));
        let error = match self.findings.closest(&name.text, fields.iter().copied()) {
            Some(meant) => error.suggest(meant),
            None => error.hint(format!("expected {}", one_of(fields))),
        };
        self.fail(error)
    }

    /// Lowers a question, such as `u has Burning`.
    fn question(&mut self, question: Question, who: &Expr, name: &Name) -> Option<ValueExpr> {
        if question == Question::Is && matches!(*who.kind, ExprKind::Builtin(Builtin::Event)) {
            self.knows(Builtin::Event, who.span);
            return Some(ValueExpr::Truth(Condition::EventIs(self.tag(name)?)));
        }
        let unit = self.unit(who);
        Some(match question {
            Question::Has => ValueExpr::Truth(Condition::Has(unit, self.id(name, SymbolKind::Effect)?)),
            Question::Lacks => ValueExpr::Truth(fold::not(Condition::Has(unit, self.id(name, SymbolKind::Effect)?))),
            Question::Stacks => ValueExpr::Number(NumberExpr::Stacks(unit, self.id(name, SymbolKind::Effect)?)),
            Question::Remaining => ValueExpr::Duration(NumberExpr::Remaining(unit, self.id(name, SymbolKind::Effect)?)),
            Question::Cooldown => ValueExpr::Duration(NumberExpr::Cooldown(unit, self.id(name, SymbolKind::Ability)?)),
            Question::Charges => ValueExpr::Number(NumberExpr::Charges(unit, self.id(name, SymbolKind::Ability)?)),
            Question::Is => ValueExpr::Truth(match name.text.as_str() {
                "dead" => Condition::InState(unit, UnitState::Dead),
                "busy" => Condition::InState(unit, UnitState::Busy),
                "moving" => Condition::InState(unit, UnitState::Moving),
                _ => Condition::Is(unit, self.tag_or(name, &["dead", "busy", "moving"])?),
            }),
        })
    }

    fn has_exactly(&mut self, who: &Expr, effect: &Name, count: &Expr) -> Option<ValueExpr> {
        let (unit, wanted) = (self.unit(who), self.number(count));
        let sides = [NumberExpr::Stacks(unit, self.id(effect, SymbolKind::Effect)?), wanted];
        let spans = [who.span.to(effect.span), count.span];
        Some(ValueExpr::Truth(Condition::Compare(Box::new(Comparison {
            relation: Relation::Equal,
            sides,
            spans,
            is_duration: false,
        }))))
    }

    fn selector(&mut self, selector: &tree::Selector, span: Span) -> Option<ValueExpr> {
        let tree::Selector { nearest, dead, side, of, within, centre, filter } = selector;
        if !self.context.has_world() {
            return self
                .fail(Diagnostic::error(span, format!("there are no units to pick from in {}", self.context.place)));
        } else if of.is_none() && !self.context.has_holder() {
            let error = Diagnostic::error(span, "in a play, a selector needs its first `of`");
            self.report(error.hint("there is no `holder` here: say whose, as in `enemies of hero`"));
        }
        Some(ValueExpr::Group(GroupExpr::Select(Box::new(Selector {
            nearest: nearest.as_ref().map(|count| self.number(count)),
            dead: *dead,
            side: self.side(*side, span),
            of: of.as_ref().map_or(UnitExpr::Holder, |unit| self.unit(unit)),
            within: within.as_ref().map(|range| self.number(range)),
            centre: centre.as_ref().map(|centre| self.point(centre)),
            filter: filter.as_ref().map(|filter| self.with_it(|lowering| lowering.condition(filter))),
        }))))
    }

    pub fn side(&mut self, side: tree::Side, span: Span) -> Side {
        if side == tree::Side::Enemies && self.environment.allegiance.is_none() && !self.environment.has_missing_file {
            let warning = Diagnostic::warning(span, "the catalog has no `allegiance` line, so no unit has enemies");
            self.report(warning.hint("declare `link team` and `allegiance team`, or pick `others`"));
        }
        match side {
            tree::Side::Enemies => Side::Enemies,
            tree::Side::Allies => Side::Allies,
            tree::Side::Others => Side::Others,
            tree::Side::Anyone => Side::Anyone,
        }
    }
}
