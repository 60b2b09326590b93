//! This module lowers the lines that only a play or a trial holds.

use std::collections::hash_map::Entry;

use super::conversions::{as_condition, as_number, as_text};
use super::{Context, Lowering, fold};
use crate::catalog::{
    Condition, EventKind, EventName, EventPattern, Expectation, Happening, MeasureId, Name, NameType, Named,
    NumberExpr, REFUSALS, Refusal, Relation, Step, Type,
};
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::number::Number;
use crate::packing::{MAX_PACKED_SAVE_BYTES, UnpackError, unpack};
use crate::syntax::tree::{self, Binding, EventQuery, Expr};
use crate::syntax::{Diagnostic, Span};
use crate::world::{LoadError, tick_of_save};

impl Lowering<'_> {
    pub(super) fn advance(&mut self, time: &Expr, until: Option<&Expr>) -> Step {
        let (duration, context) = (self.duration(time), Context { place: "`until`", may_roll: false, ..self.context });
        Step::Advance { duration, until: until.map(|until| self.within(context, |it| it.condition(until))) }
    }

    pub(super) fn expect(&mut self, what: &tree::Expectation, note: &Option<String>, span: Span) -> Option<Step> {
        let place = if self.context.is_overall() { self.context.place } else { "an `expect`" };
        let context =
            Context { place, may_roll: false, may_preview: true, may_tally: true, in_expect: true, ..self.context };
        Some(Step::Expect { expectation: self.within(context, |it| it.expectation(what, span))?, note: note.clone() })
    }

    /// Lowers a `load`, and checks that its text is a save.
    pub(super) fn load(&mut self, packed: &tree::Name, span: Span) -> Option<Step> {
        if !self.builder.body().lines.is_empty() {
            let error = Diagnostic::error(span, "`load` comes before every other line of its test");
            return self.fail(error.hint("the lines of a `setup` above it count too"));
        }
        let save = unpack(&packed.text, MAX_PACKED_SAVE_BYTES).map_err(|error| match error {
            UnpackError::CutOff => LoadError::CutOff,
            UnpackError::Damaged => LoadError::Damaged,
            UnpackError::TooLarge => LoadError::TooLarge,
        });
        match save.and_then(|save| Ok((tick_of_save(&save)?, save))) {
            Ok((tick, save)) => Some(Step::Load(save.into(), tick)),
            Err(error) => {
                let error =
                    Diagnostic::error(Span { end: span.start + "load".len() as u32, ..span }, error.to_string());
                self.fail(error.hint("a game's capture writes this line, and it must be copied whole"))
            }
        }
    }

    /// Lowers one draw of a `rolls` line.
    pub(super) fn draw(&mut self, expr: &Expr) -> NumberExpr {
        let draw = self.number(expr);
        if fold::constant(&draw).is_some_and(|draw| !(Number::ZERO..Number::ONE).contains(&draw)) {
            let error = Diagnostic::error(expr.span, "a draw is at least 0 and below 1");
            self.report(
                error.hint("`chance(p)` is true for a draw below `p`, and a die shows `floor(draw * sides) + 1`"),
            );
        }
        draw
    }

    /// Lowers a `measure`. One name may be measured on several lines, such as the branches of an `if`.
    pub(super) fn measure(&mut self, binding: &Binding, period: Option<&Expr>) -> Option<Step> {
        let Binding { name, value: written, .. } = binding;
        let context = Context { may_preview: true, may_tally: true, ..self.context };
        let value = self.within(context, |lowering| lowering.value(written));
        let period = period.map(|period| self.period(period));
        let value = value.and_then(|value| match value.value_type() {
            Type::Number | Type::Duration | Type::Truth => Some(value),
            other => {
                let message =
                    format!("a measure is a number, a duration or a truth, not {}", self.environment.describe(other));
                self.fail(Diagnostic::error(written.span, message))
            }
        });
        let index = match self.measure_indexes.entry(name.text.as_str().into()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let name = Name { text: new.key().clone(), span: name.span };
                self.measures.push((name, value.as_ref().map(|value| value.value_type())));
                *new.insert(self.measures.len() - 1)
            }
        };
        let (declaration, value_type) = (self.measures[index].0.span, self.measures[index].1);
        self.findings.references.push(Reference {
            span: name.span,
            declaration,
            kind: SymbolKind::Measure,
            value_type,
        });
        let measure = MeasureId(index as u32);
        self.series.extend(period.as_ref().map(|_| measure));
        Some(Step::Measure(measure, self.coerce(value?, written, value_type?)?, period))
    }

    /// Lowers the time after a series' `every`.
    fn period(&mut self, written: &Expr) -> NumberExpr {
        let mistakes = self.findings.mistakes;
        let period = self.duration(written);
        if self.findings.mistakes == mistakes && fold::constant(&period).is_some_and(|ticks| ticks <= Number::ZERO) {
            let error = Diagnostic::error(written.span, "a series needs some time between its values");
            self.report(error.hint("`every 1t` records it on each tick"));
        }
        period
    }

    /// Lowers what follows `expect`.
    fn expectation(&mut self, what: &tree::Expectation, span: Span) -> Option<Expectation> {
        use tree::Expectation as Written;
        Some(match what {
            Written::Holds { condition, tolerance: None } => Expectation::Holds(self.condition(condition)),
            Written::Holds { condition, tolerance: Some(tolerance) } => self.near(condition, tolerance)?,
            _ if self.context.is_overall() => {
                let error =
                    Diagnostic::error(span, "in `overall` the runs are over, so there is no step to look back at");
                return self.fail(error.hint("expect something of a statistic, such as `mean(...)`"));
            }
            Written::Done => Expectation::Done,
            Written::Already => Expectation::Already,
            Written::Fault => Expectation::Fault,
            Written::Refused { reason: None, .. } => Expectation::Refused { reason: None, text: None },
            Written::Refused { reason: Some(reason), text } => {
                let reason = self.refusal(reason)?;
                if let Some(text) = text.as_ref().filter(|_| reason != Refusal::Requirement) {
                    self.report(Diagnostic::error(text.span, "only a `Requirement` has a text"));
                }
                Expectation::Refused { reason: Some(reason), text: text.as_ref().map(|text| text.text.as_str().into()) }
            }
            Written::Events(query) => Expectation::Events(Box::new(self.event_pattern(query)?)),
        })
    }

    fn near(&mut self, condition: &Expr, tolerance: &Expr) -> Option<Expectation> {
        let (value, margin) = (self.typed(condition, Type::Truth), self.value(tolerance));
        match as_condition(Some(value?)) {
            Condition::Compare(comparison) if comparison.relation == Relation::Equal => {
                let wanted = if comparison.is_duration { Type::Duration } else { Type::Number };
                let tolerance = as_number(self.coerce(margin?, tolerance, wanted));
                Some(Expectation::Near { comparison: *comparison, tolerance })
            }
            _ => self.fail(Diagnostic::error(condition.span, "`+-` follows one `A = B` of numbers or durations")),
        }
    }

    fn refusal(&mut self, name: &tree::Name) -> Option<Refusal> {
        REFUSALS.into_iter().find(|reason| reason.name() == name.text).or_else(|| {
            let error = Diagnostic::error(name.span, format!("unknown reason `{}`", name.text));
            let reasons = REFUSALS.map(Refusal::name);
            let error = match self.findings.closest(&name.text, reasons.into_iter()) {
                Some(meant) => error.suggest(meant),
                None => error.hint(format!("the reasons are {}", reasons.join(", "))),
            };
            self.fail(error)
        })
    }

    fn event_pattern(&mut self, query: &EventQuery) -> Option<EventPattern> {
        let count = query.count.as_ref().map(|count| self.number(count));
        let of = query.of.as_ref().map(|unit| self.unit(unit));
        let credited_to = query.credited_to.as_ref().map(|unit| self.unit(unit));
        let tags = self.tested_tags(&query.tags);
        let what = match (query.event.text.as_str(), &query.subject) {
            ("Cue", None) => Happening::Cue(None),
            ("Cue", Some(text)) => Happening::Cue(Some(as_text(self.typed(text, Type::Text)))),
            (_, subject) => self.happening(&query.event, subject.as_ref())?,
        };
        Some(EventPattern { count, what, of, credited_to, tags, span: query.span })
    }

    fn happening(&mut self, event: &tree::Name, subject: Option<&tree::Path>) -> Option<Happening> {
        let (kind, name) = self.event(event, subject)?;
        if kind == EventKind::Land {
            let error = Diagnostic::error(
                event.span,
                "`Land` is journalled only when a rule meets it, so it cannot be expected",
            );
            return self.fail(error.hint("expect what the ability does, or its `Activate`"));
        }
        let Some((subject, name_type)) = subject.zip(kind.subject_type()) else {
            return Some(Happening::Event(kind, name));
        };
        Some(match self.named::<crate::catalog::EffectId>(subject, name_type)? {
            Named::Fixed(id) if name_type == NameType::Ability => {
                Happening::Event(kind, Some(EventName::Ability(crate::catalog::AbilityId(id.0))))
            }
            Named::Fixed(id) => Happening::Event(kind, Some(EventName::Effect(id))),
            Named::Path(path) => Happening::EventOf(kind, *path),
        })
    }
}
