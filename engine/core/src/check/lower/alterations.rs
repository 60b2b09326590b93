//! What a `before` rule does to its event.

use super::Lowering;
use crate::catalog::EventKind::{self, Activate, Apply, Custom, Damage, Heal};
use crate::catalog::{Alteration, Sink, Type, Variable};
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{Action, Name};
use crate::syntax::{Diagnostic, Span};

const WITH_AMOUNTS: [EventKind; 4] = [Damage, Heal, Apply, Custom];

impl Lowering<'_> {
    /// Any other line gives nothing. The parser admits these in `before` rules alone.
    pub(super) fn alteration(&mut self, action: &Action, span: Span) -> Option<Alteration> {
        Some(match action {
            Action::Prevent => Alteration::Prevent,
            Action::Scale(factor) => {
                self.require_event(&WITH_AMOUNTS, "has no amount to scale", span);
                Alteration::Scale(self.number(factor))
            }
            Action::Amount(amount) => {
                self.require_event(&WITH_AMOUNTS, "has no amount to replace", span);
                Alteration::Amount(self.number(amount))
            }
            Action::Absorb { into, up_to } => {
                self.require_event(&WITH_AMOUNTS, "has no amount to absorb", span);
                let up_to = up_to.as_ref().map(|most| self.number(most));
                Alteration::Absorb { into: self.sink(into)?, up_to }
            }
            Action::Redirect { amount, to } => {
                self.require_event(&[Damage, Heal, Apply, Activate], "cannot be redirected", span);
                let amount = amount.as_ref().map(|amount| {
                    self.require_event(
                        &[Damage, Heal, Custom, EventKind::Death],
                        "is redirected whole, with no amount",
                        amount.span,
                    );
                    self.number(amount)
                });
                Alteration::Redirect { amount, to: self.unit(to) }
            }
            Action::Lasts(time) => {
                self.require_event(&[Apply], "has no time to replace; only an `Apply` does", span);
                Alteration::Lasts(self.duration(time))
            }
            Action::Tag(tag) => Alteration::Tag(self.environment.tag_set([self.tag(tag)?])),
            _ => return None,
        })
    }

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
