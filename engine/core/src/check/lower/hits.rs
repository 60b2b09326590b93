//! This module lowers the actions that send an event with an amount and tags: `deal`, `heal` and `raise`.

use super::context::Owner;
use super::conversions::as_number;
use super::{Context, Lowering, fold};
use crate::catalog::{Action, NameType, NumberExpr, Sending, SendingParts, TagsExpr, Type, UnitExpr, ValueExpr, Verb};
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{Binding, Builtin, Expr, ExprKind, Hit, Name, Part, Path};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    pub(super) fn hit(&mut self, hit: &Hit, span: Span) -> Option<Action> {
        let to = hit.to.as_ref()?;
        let is_on_holder = matches!(*to.kind, ExprKind::Builtin(Builtin::Holder));
        if !hit.heals && hit.from.is_none() && self.context.owner == Owner::Effect && is_on_holder {
            self.report(credits_the_victim(span));
        }
        self.on(to, |lowering| lowering.hit_verb(hit, span))
    }

    pub(super) fn preview(&mut self, hit: &Hit, span: Span) -> Option<ValueExpr> {
        if !self.context.may_preview || !self.context.has_world() {
            let message = "a `preview` stands only in a `says`, an `expect` or a `measure`";
            return self.fail(Diagnostic::error(span, message));
        }
        let (to, verb) = self.within(Context { may_roll: true, ..self.context }, |lowering| {
            let to = hit.to.as_ref().map_or(UnitExpr::None, |to| lowering.unit(to));
            (to, lowering.with_it(|lowering| lowering.hit_verb(hit, span)))
        });
        Some(ValueExpr::Number(NumberExpr::Preview(Box::new((to, verb?, self.context.described.flatten())))))
    }

    fn hit_verb(&mut self, hit: &Hit, span: Span) -> Option<Verb> {
        let (pool, source) = (self.damage_pool(span), self.source(&hit.from));
        let is_tag = self.is_tag("as")
            || self.own_value("as").flatten().is_some_and(|own| own.member() == Type::Name(NameType::Tag));
        if let ([Part { amount, tags }], None) | ([Part { amount, tags }], Some(true)) =
            (&hit.parts[..], hit.shared.as_ref().map(|_| is_tag))
        {
            let shared = hit.shared.iter().flat_map(|(word, tags)| std::iter::once(word).chain(tags));
            let sending =
                Sending { amount: self.number(amount), tags: self.carried_tags(tags.iter().chain(shared)), source };
            self.warn_if_rounded_away(pool, &sending.amount, amount.span);
            return Some(if hit.heals { Verb::Heal(sending) } else { Verb::Deal(sending) });
        }
        if let Some(error) = self.refuse_parts(hit, span) {
            return self.fail(error);
        }
        let parts = hit.parts.iter().map(|part| (self.number(&part.amount), self.carried_tags(&part.tags))).collect();
        let shared = self.carried_tags(hit.shared.iter().flat_map(|(_, tags)| tags));
        Some(Verb::DealParts(Box::new(SendingParts { parts, shared, source })))
    }

    /// Says why a line cannot be a hit of several parts, if it cannot.
    fn refuse_parts(&self, hit: &Hit, span: Span) -> Option<Diagnostic> {
        let is_a_tag = |amount: &Expr| {
            self.plain_name(amount, NameType::Tag)
                .is_some_and(|name| self.is_tag(&name.text) && self.own_value(&name.text).is_none())
        };
        if let Some([before, after]) = hit.parts.array_windows().find(|[_, after]| is_a_tag(&after.amount)) {
            let comma = Span {
                start: before.tags.last().unwrap_or(&before.amount).span.end,
                end: after.amount.span.start,
                ..span
            };
            let error = Diagnostic::error(
                Span { end: comma.start + 1, ..comma },
                "this list is separated by spaces, not commas",
            );
            Some(error.fix("Remove the comma", comma, " "))
        } else if hit.heals {
            Some(Diagnostic::error(span, "only damage has several parts, or an `as`"))
        } else if let Some(tag) = self.environment.find(SymbolKind::Tag, "as") {
            let error = Diagnostic::error(span, "a hit cannot have several parts beside a tag named `as`");
            Some(error.label(self.environment.name(tag).span, "rename this"))
        } else if let Some((word, _)) = hit.shared.as_ref().filter(|(_, tags)| tags.is_empty()) {
            Some(Diagnostic::error(word.span, "no tag follows `as`"))
        } else {
            let bare = hit.parts.iter().find(|part| part.tags.is_empty())?;
            Some(
                Diagnostic::error(bare.amount.span, "each part of a hit needs a tag of its own")
                    .hint("as in `deal 100 Physical, 50 Fire as Attack`"),
            )
        }
    }

    pub(super) fn raise(
        &mut self,
        event: &Name,
        (first, tags): (Option<&Expr>, &[Path]),
        from: &Option<Expr>,
        with: &[Binding],
    ) -> Option<Verb> {
        let (amount, tags) = self.amount_and_tags(first, tags);
        let sending = Sending { amount, tags, source: self.source(from) };
        if self.built_in_event(&event.text).is_some() {
            let error = Diagnostic::error(event.span, format!("`{}` is raised by the engine alone", event.text));
            return self.fail(error.hint("`raise` is for events that the catalog declares with `event`"));
        }
        let id = self.id(event, SymbolKind::Event)?;
        self.refuse_repeats(with.iter().map(|binding| &binding.name));
        if let Some(probe) = self.probe(event.span) {
            probe.raised = Some(id);
        }
        let lower = |Binding { name, value, .. }: &Binding| {
            let Some((index, value_type)) = self.value_of_event(id, name) else {
                let error = Diagnostic::error(name.span, format!("`{}` carries no `{}`", event.text, name.text));
                let meant =
                    self.findings.closest(&name.text, self.environment.events[id].iter().map(|(own, _)| &*own.text));
                let declare = format!("declare it, as in `event {}({})`", event.text, name.text);
                return self
                    .fail(meant.map_or_else(|| error.clone().hint(declare), |meant| error.clone().suggest(meant)));
            };
            Some((index, self.typed(value, value_type?)?))
        };
        Some(Verb::Raise(id, sending, with.iter().filter_map(lower).collect()))
    }

    /// Lowers what follows a `raise`'s event. The first thing is its amount if it is a number, and otherwise a tag.
    fn amount_and_tags(&mut self, first: Option<&Expr>, others: &[Path]) -> (NumberExpr, TagsExpr) {
        let is_tag = |first: &&Expr| first.dotted_name().is_some_and(|name| self.is_tag(&name.text));
        let Some(first) = first.filter(|first| !is_tag(first)) else {
            return (fold::ZERO, self.carried_tags(first.into_iter().chain(others)));
        };
        let wanted = if matches!(*first.kind, ExprKind::List(_)) { Type::Name(NameType::Tag) } else { Type::Number };
        let (value, mut tags) = (self.value_for(first, Some(wanted)), self.carried_tags(others));
        let amount = match value {
            Some(value @ ValueExpr::Dynamic(..)) => {
                tags.paths.extend(
                    self.coerce_names(value, first, NameType::Tag).map(|tag| super::conversions::as_dynamic(Some(tag))),
                );
                None
            }
            value => value.and_then(|value| self.coerce(value, first, Type::Number)),
        };
        (as_number(amount), tags)
    }
}

fn credits_the_victim(line: Span) -> Diagnostic {
    Diagnostic::warning(line, "with no `from`, this damage is credited to its victim")
        .hint("add `from source` to credit whoever applied the effect, or `from holder` if that is meant")
        .fix("Add `from source`", Span { start: line.end, ..line }, " from source")
}
