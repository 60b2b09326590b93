//! What `before` rules do to their event.

use super::{NO_TARGET, Run};
use crate::catalog::{Alteration, EventKind, Node, NumberExpr, Sink, UnitExpr, Variable};
use crate::journal::Outcome;
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin, Sender};
use crate::world::state::Value;

impl Run<'_> {
    #[inline(always)]
    pub(super) fn alter(&mut self, alteration: &Alteration, frame: &Frame, origin: Origin) -> Outcome {
        let Some(event) = frame.event else { return NO_TARGET };
        self.try_alter(alteration, event, frame, origin).unwrap_or(NO_TARGET)
    }

    /// Absent if the action was dropped or aimed at no one.
    #[inline(always)]
    fn try_alter(&mut self, alteration: &Alteration, event: &Event, frame: &Frame, origin: Origin) -> Option<Outcome> {
        match alteration {
            Alteration::Prevent => event.prevented.set(true),
            Alteration::Scale(factor) => {
                let factor = self.explained(factor, frame, origin)?;
                let scaled = self.read(origin, |eval| eval.checked(event.amount.get().times(factor)));
                event.amount.set(scaled.max(Number::ZERO));
            }
            Alteration::Amount(amount) => event.amount.set(self.explained(amount, frame, origin)?.max(Number::ZERO)),
            Alteration::Absorb { into, up_to } => {
                let most = up_to.as_ref().map_or(Some(Number::MAX), |most| self.explained(most, frame, origin))?;
                self.absorb(event, *into, most, frame, origin)?;
            }
            Alteration::Redirect { amount, to } => return self.redirect(event, amount.as_ref(), to, frame, origin),
            Alteration::Lasts(duration) => {
                let duration = self.explained(duration, frame, origin)?;
                event.duration.set(event.duration.get().map(|_| duration.max(Number::ZERO)));
            }
            Alteration::Tag(added) => event.added_tags.set(self.scratch.added_tags.add(event.tags(), &added.0)),
        }
        Some(Outcome::Done)
    }

    #[inline(always)]
    fn explained(&mut self, expression: &NumberExpr, frame: &Frame, origin: Origin) -> Option<Number> {
        if self.journal.explains() {
            self.explain(Node::Number(expression), frame, origin);
        }
        self.operands(origin, |eval| eval.number(expression, frame))
    }

    #[inline(never)]
    fn absorb(&mut self, event: &Event, into: Sink, most: Number, frame: &Frame, origin: Origin) -> Option<()> {
        let take = |available: Number, whole: bool| {
            let taken = event.amount.get().min(available).min(most).max(Number::ZERO);
            let taken = if whole { Number::whole(taken.count()) } else { taken };
            event.amount.set(event.amount.get().saturating_sub(taken));
            event.absorbed.set(event.absorbed.get().saturating_add(taken));
            taken
        };
        match into {
            Sink::Let(index) => {
                self.edit_variable(Variable::Effect(index), frame, |left| {
                    if let Value::Number(left) = left {
                        *left = left.saturating_sub(take(*left, false));
                    }
                });
            }
            Sink::Pool(pool) => {
                let holder = self.state.live(frame.holder)?;
                self.settle_if_needed(holder, pool);
                let taken = take(self.state.pools.get(holder, pool).value, self.catalog.pools[pool].whole);
                self.change(holder, pool, -taken, Sender { origin, ..event.sender() });
            }
        }
        Some(())
    }

    #[inline(never)]
    fn redirect(
        &mut self,
        event: &Event,
        amount: Option<&NumberExpr>,
        to: &UnitExpr,
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        let most = amount.map_or(Some(Number::MAX), |amount| self.explained(amount, frame, origin))?;
        let to = self.operands(origin, |eval| eval.unit(to, frame))?;
        if event.kind == EventKind::Activate {
            event.target.set(to);
            return Some(Outcome::Done);
        }
        let to = to?;
        if self.state.unit(to).dead {
            return Some(Outcome::Refused(crate::catalog::Refusal::Dead));
        }
        if event.redirected {
            return Some(Outcome::Already);
        }
        let whole = event.amount.get();
        let moved = if event.kind == EventKind::Apply { whole } else { most.clamp(Number::ZERO, whole) };
        let mut child = Event::new(event.kind, event.name, Some(to), Sender { origin, ..event.sender() }, moved);
        child.redirected = true;
        event.amount.set(whole.saturating_sub(moved));
        if event.kind == EventKind::Apply {
            child.duration.set(event.duration.get());
            child.values.set(event.values.get());
            self.apply_redirected(to, &child);
        } else if let Some(pool) = self.catalog.damage {
            self.deliver(to, pool, &child);
        }
        event.prevented.set(moved == whole);
        Some(Outcome::Done)
    }
}
