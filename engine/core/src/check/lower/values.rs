//! This module lowers literals, names, fields, questions and selectors.

use super::context::Owner;
use super::conversions::{as_dynamic, as_unit};
use super::{Lowering, fold};
use crate::catalog::{
    Comparison, Condition, DynamicExpr, GroupExpr, NameType, Named, NumberExpr, PointExpr, Relation, Selector, Side,
    TextExpr, Type, UnitExpr, UnitState, Value, ValueExpr, Variable,
};
use crate::check::environment::Aim;
use crate::number::Number;
use crate::syntax::tree::{self, Builtin, Expr, ExprKind, Path, Question, TimeUnit};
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
        Type::Name(_) | Type::List(_) => ValueExpr::Dynamic(value_type, DynamicExpr::Variable(variable)),
    }
}

impl Lowering<'_> {
    /// Lowers an expression of any type, or gives `None` if it has an error.
    pub fn value(&mut self, expr: &Expr) -> Option<ValueExpr> {
        self.value_for(expr, None)
    }

    /// Does as `value` does, given the type that is wanted. That settles what a name, a `none` or a `[]` is; the value may
    /// still be of another type.
    pub fn value_for(&mut self, expr: &Expr, wanted: Option<Type>) -> Option<ValueExpr> {
        self.nesting += 1;
        let value = self.lower_value(expr, wanted);
        self.nesting -= 1;
        value
    }

    fn lower_value(&mut self, expr: &Expr, wanted: Option<Type>) -> Option<ValueExpr> {
        let name_type = match (wanted, &*expr.kind) {
            (Some(Type::Name(name_type)), ExprKind::Builtin(Builtin::None)) => {
                return Some(ValueExpr::constant(Value::Name(name_type, None)));
            }
            (_, ExprKind::Field(..)) if self.is_dotted_tag(expr) => Some(NameType::Tag),
            (Some(Type::Name(name_type)), _) => Some(name_type),
            _ => None,
        };
        if let Some((name_type, name)) =
            name_type.and_then(|name_type| Some((name_type, self.plain_name(expr, name_type)?)))
        {
            self.probe(expr.span);
            return self.declared_name(&name, name_type);
        }
        match &*expr.kind {
            ExprKind::Missing => {
                self.probe(expr.span)?.wanted = wanted;
                None
            }
            ExprKind::Number(value) => Some(ValueExpr::Number(NumberExpr::Constant(*value))),
            ExprKind::Duration(value, unit) => self.duration_literal(*value, *unit, expr.span),
            ExprKind::Text(text) => Some(ValueExpr::Text(TextExpr::Constant(text.as_str().into()))),
            ExprKind::Builtin(builtin) => self.builtin(*builtin, expr.span),
            ExprKind::Name(name) => self.named_value(name, wanted),
            ExprKind::Field(receiver, name) => self.field(receiver, name),
            ExprKind::Negate(operand) => self.negate(operand),
            ExprKind::Not(operand) => Some(ValueExpr::Truth(fold::not(self.truth(operand)))),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, wanted),
            ExprKind::Call(function, arguments) => self.call(function, arguments, wanted, expr.span),
            ExprKind::Ask(question, who, name) => self.question(*question, who, name),
            ExprKind::HasExactly(who, effect, count) => self.has_exactly(who, effect, count),
            ExprKind::Selector(selector) => self.selector(selector, selector.filter.as_ref(), expr.span),
            ExprKind::List(members) => self.written_list(members, wanted, expr.span),
            ExprKind::Index(list, place) => self.index(list, place),
            ExprKind::Where(list, condition) => self.filtered(list, condition, wanted, expr.span),
            ExprKind::Preview(hit) => self.preview(hit, expr.span),
            ExprKind::Cost(pool) => self.described_cost(pool),
        }
    }

    /// Lowers values that are to come to one type. The one that says most of its own type goes first, and the others want
    /// that type, unless a type is wanted of them all.
    pub(super) fn values<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        wanted: Option<Type>,
    ) -> Vec<(&'e Expr, Option<ValueExpr>)> {
        let mut values: Vec<_> = exprs.into_iter().map(|expr| (expr, None)).collect();
        let Some(first) = (0..values.len()).min_by_key(|&index| self.vagueness(values[index].0)) else { return values };
        values[first].1 = self.value_for(values[first].0, wanted);
        let wanted = wanted.or(values[first].1.as_ref().map(ValueExpr::value_type));
        for (index, (expr, value)) in values.iter_mut().enumerate() {
            if index != first {
                *value = self.value_for(expr, wanted);
            }
        }
        values
    }

    /// Says how much an expression needs the type that is wanted: 0 if not at all.
    pub(super) fn vagueness(&self, expr: &Expr) -> u8 {
        let least = |exprs: &[Expr]| exprs.iter().map(|expr| self.vagueness(expr)).min();
        match &*expr.kind {
            ExprKind::Name(name) if self.own_value(&name.text).is_some() => 1,
            ExprKind::Name(name) => 2 + u8::from(self.declared_types(&name.text).count() > 1),
            ExprKind::Builtin(Builtin::None) => 4,
            ExprKind::List(members) => least(members).unwrap_or(5).max(1),
            ExprKind::Call(name, arguments) if matches!(name.text.as_str(), "if" | "pick") => {
                arguments.get(1..).and_then(least).unwrap_or(0)
            }
            _ => 0,
        }
    }

    /// Gives a length of time in ticks, unless it is too long to hold.
    pub fn ticks(&self, length: Number, unit: TimeUnit) -> Option<Number> {
        let rate = i128::from(self.environment.rate);
        let (times, over) = match unit {
            TimeUnit::Seconds => (rate, 1),
            TimeUnit::Milliseconds => (rate, 1000),
            TimeUnit::Ticks => (1, 1),
        };
        Number::from_ratio(length.wide() * times, over).ok()
    }

    /// Turns a duration as written into ticks, and warns if they are not whole.
    fn duration_literal(&mut self, value: Number, unit: TimeUnit, span: Span) -> Option<ValueExpr> {
        let (rate, Some(ticks)) = (self.environment.rate, self.ticks(value, unit)) else {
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
            Builtin::It => match self.context.it? {
                Type::Unit => ValueExpr::Unit(UnitExpr::It),
                member_type => ValueExpr::typed(member_type, DynamicExpr::Member),
            },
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

    /// Lowers a question, such as `u has Burning`.
    fn question(&mut self, question: Question, who: &Expr, name: &Path) -> Option<ValueExpr> {
        if question == Question::Is {
            return self.is(who, name).map(ValueExpr::Truth);
        }
        let unit = self.unit(who);
        Some(match question {
            Question::Is | Question::Has => ValueExpr::Truth(Condition::Has(unit, self.named(name, NameType::Effect)?)),
            Question::Lacks => ValueExpr::Truth(fold::not(Condition::Has(unit, self.named(name, NameType::Effect)?))),
            Question::Stacks => ValueExpr::Number(NumberExpr::Stacks(unit, self.named(name, NameType::Effect)?)),
            Question::Remaining => {
                ValueExpr::Duration(NumberExpr::Remaining(unit, self.named(name, NameType::Effect)?))
            }
            Question::Cooldown => ValueExpr::Duration(NumberExpr::Cooldown(unit, self.named(name, NameType::Ability)?)),
            Question::Charges => ValueExpr::Number(NumberExpr::Charges(unit, self.named(name, NameType::Ability)?)),
        })
    }

    /// Lowers `is`, of the event, a unit or a name.
    fn is(&mut self, who: &Expr, tag: &Path) -> Option<Condition> {
        if matches!(*who.kind, ExprKind::Builtin(Builtin::Event)) {
            self.knows(Builtin::Event, who.span);
            return Some(Condition::EventIs(self.named(tag, NameType::Tag)?));
        }
        let plain = self.plain_name(tag, NameType::Tag);
        let state = match tag.dotted_name().as_ref().map(|name| name.text.as_str()) {
            Some("dead") => Some(UnitState::Dead),
            Some("busy") => Some(UnitState::Busy),
            Some("moving") => Some(UnitState::Moving),
            _ => None,
        };
        if let Some(state) = state {
            return Some(Condition::InState(self.unit(who), state));
        }
        let value = self.value(who);
        let tag = match plain {
            Some(name) => self.tag_or(&name, &["dead", "busy", "moving"]).map(Named::Fixed),
            None => self.named(tag, NameType::Tag),
        };
        let mut value = value?;
        if let Type::Name(row @ NameType::Row(_)) = value.value_type() {
            let declared = self.type_declared_from(row, who.span)?;
            value = self.namesake(value, row, declared);
        }
        Some(match value.value_type() {
            Type::Name(name_type) => Condition::NameIs(name_type, Box::new(as_dynamic(Some(value))), tag?),
            _ => Condition::Is(as_unit(Some(self.coerce(value, who, Type::Unit)?)), tag?),
        })
    }

    /// Gives the one type of name that a row can stand for where any would do: that of what `each` declares from its table.
    pub(super) fn type_declared_from(&mut self, row: NameType, span: Span) -> Option<NameType> {
        let NameType::Row(table) = row else { return Some(row) };
        match &self.environment.tables[table].declares[..] {
            [first, others @ ..] if others.iter().all(|other| other == first) => Some(*first),
            _ => {
                let error = Diagnostic::error(span, "nothing here says what this row stands for");
                self.fail(
                    error.hint(format!("give the type, as in `let chosen: effect = {}`", self.sources.text(span))),
                )
            }
        }
    }

    fn has_exactly(&mut self, who: &Expr, effect: &Path, count: &Expr) -> Option<ValueExpr> {
        let (unit, wanted) = (self.unit(who), self.number(count));
        let sides = [NumberExpr::Stacks(unit, self.named(effect, NameType::Effect)?), wanted];
        let spans = [who.span.to(effect.span), count.span];
        Some(ValueExpr::Truth(Condition::Compare(Box::new(Comparison {
            relation: Relation::Equal,
            sides,
            spans,
            is_duration: false,
        }))))
    }

    /// Lowers the selector that is only the word `anything`, which the parser cannot tell from a name.
    pub(super) fn anything(&mut self, filter: Option<&Expr>, span: Span) -> Option<ValueExpr> {
        let side = tree::Side::Anything;
        let bare =
            tree::Selector { nearest: None, dead: false, side, of: None, within: None, centre: None, filter: None };
        self.selector(&bare, filter, span)
    }

    fn selector(&mut self, selector: &tree::Selector, filter: Option<&Expr>, span: Span) -> Option<ValueExpr> {
        let tree::Selector { nearest, dead, side, of, within, centre, .. } = selector;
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
            filter: filter.map(|filter| self.with_it(|lowering| lowering.condition(filter))),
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
            tree::Side::Anything => Side::Anything,
        }
    }
}
