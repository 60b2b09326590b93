//! This module lowers what a `before` rule does to its event. The parser admits these lines nowhere else.

use super::{Lowering, fold};
use crate::catalog::EventKind::{self, Activate, Apply, Custom, Damage, Heal, Land};
use crate::catalog::{Alteration, NameType, Sink, Type, Unary, Variable};
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{Expr, Name, Part, Path};
use crate::syntax::{Diagnostic, Span};

const WITH_AMOUNTS: [EventKind; 4] = [Damage, Heal, Apply, Custom];

impl Lowering<'_> {
    pub(super) fn scale(&mut self, factor: &Expr, span: Span) -> Alteration {
        self.require_event(&WITH_AMOUNTS, "has no amount to scale", span);
        let lowered = self.number(factor);
        self.warn_of_inexact_scale(factor, &lowered, span);
        Alteration::Scale(lowered)
    }

    pub(super) fn increase(&mut self, reduces: bool, share: &Expr, span: Span) -> Alteration {
        self.require_event(&WITH_AMOUNTS, "has no amount to scale", span);
        self.warn_of_bare_percentage(share);
        let share = self.number(share);
        Alteration::Increase(if reduces { fold::unary(Unary::Negate, share) } else { share })
    }

    pub(super) fn extra(&mut self, part: &Part, span: Span) -> Alteration {
        self.require_event(&[Damage], "has no parts; only `Damage` does", span);
        Alteration::Extra(self.number(&part.amount), self.carried_tags(&part.tags))
    }

    pub(super) fn conversion(&mut self, share: &Expr, from: &Path, to: &[Path], span: Span) -> Option<Alteration> {
        self.require_event(&[Damage], "has no parts; only `Damage` does", span);
        self.warn_of_bare_percentage(share);
        let (share, from, to) = (self.number(share), self.named(from, NameType::Tag), self.carried_tags(to));
        Some(Alteration::Convert { share, from: from?, to })
    }

    pub(super) fn replace_amount(&mut self, amount: &Expr, span: Span) -> Alteration {
        self.require_event(&WITH_AMOUNTS, "has no amount to replace", span);
        Alteration::Amount(self.number(amount))
    }

    pub(super) fn absorb(&mut self, into: &Name, up_to: Option<&Expr>, span: Span) -> Option<Alteration> {
        self.require_event(&WITH_AMOUNTS, "has no amount to absorb", span);
        let up_to = up_to.map(|limit| self.number(limit));
        Some(Alteration::Absorb { into: self.sink(into)?, up_to })
    }

    pub(super) fn redirect(&mut self, amount: Option<&Expr>, to: &Expr, span: Span) -> Alteration {
        self.require_event(&[Damage, Heal, Apply, Activate, Land], "cannot be redirected", span);
        let amount = amount.map(|amount| {
            let kinds = [Damage, Heal, Custom, EventKind::Death];
            self.require_event(&kinds, "is redirected whole, with no amount", amount.span);
            self.number(amount)
        });
        Alteration::Redirect { amount, to: self.unit(to) }
    }

    pub(super) fn replace_time(&mut self, time: &Expr, span: Span) -> Alteration {
        self.require_event(&[Apply], "has no time to replace; only an `Apply` does", span);
        Alteration::Lasts(self.duration(time))
    }

    /// Reports an error, ending in `otherwise`, unless the rule's event is of one of these kinds.
    fn require_event(&mut self, kinds: &[EventKind], otherwise: &str, span: Span) {
        if let Some((_, Some(kind))) = self.context.event
            && !kinds.contains(&kind)
        {
            let event =
                if kind == Custom { "an event of the game's own".to_owned() } else { format!("`{}`", kind.name()) };
            self.report(Diagnostic::error(span, format!("{event} {otherwise}")));
        }
    }

    fn sink(&mut self, name: &Name) -> Option<Sink> {
        match self.variable(name) {
            None => self.symbol(name, &[SymbolKind::Pool, SymbolKind::Variable]).map(|pool| Sink::Pool(pool.id())),
            Some((Variable::Effect(index), Some(Type::Number))) => Some(Sink::Let(index)),
            Some((_, None)) => None,
            Some(_) => self.fail(Diagnostic::error(
                name.span,
                "an absorb takes from a pool, or from a number `let` of the effect itself",
            )),
        }
    }
}
