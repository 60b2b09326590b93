//! What `before` rules do to their event.

use super::{NO_TARGET, Run};
use crate::catalog::{Alteration, EventKind, NumberExpr, Sink, UnitExpr, Variable};
use crate::journal::{Operand, Outcome, Record};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin, Sender};
use crate::world::parts::add_tags;
use crate::world::state::Value;

impl Run<'_> {
    /// Alters the running event. `operand` is the value of [`Alteration::operand`], if there is one.
    #[inline(never)]
    pub(super) fn alter(&mut self, alteration: &Alteration, operand: Number, frame: &Frame, origin: Origin) -> Outcome {
        let Some(event) = self.event_to_alter(frame, origin) else { return NO_TARGET };
        let limit = |written: &Option<NumberExpr>| if written.is_some() { operand } else { Number::MAX };
        match alteration {
            Alteration::Prevent => event.prevented.set(true),
            Alteration::Scale(_) => return self.scale(operand, frame, origin),
            Alteration::Amount(_) => {
                event.amount.set(operand.max(Number::ZERO));
                if event.has_parts() {
                    self.parts(event).share(event.amount.get(), false, |part, share| part.amount = share);
                }
            }
            Alteration::Absorb { into, up_to } => return self.absorb(event, *into, limit(up_to), frame, origin),
            Alteration::Redirect { amount, to } => {
                return self.redirect(event, limit(amount), to, frame, origin).unwrap_or(NO_TARGET);
            }
            Alteration::Lasts(_) => event.duration.set(event.duration.get().map(|_| operand.max(Number::ZERO))),
            Alteration::Tag(_) | Alteration::Increase(_) | Alteration::Extra(..) | Alteration::Convert { .. } => {
                return self.alter_parts(event, alteration, operand, frame, origin).unwrap_or(NO_TARGET);
            }
        }
        Outcome::Done
    }

    /// Makes an alteration that names tags, or that needs the event to have parts. There is no outcome if it was dropped,
    /// or its one tag is `none`.
    #[inline(never)]
    fn alter_parts(
        &mut self,
        event: &Event,
        alteration: &Alteration,
        operand: Number,
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        match alteration {
            Alteration::Tag(written) => {
                let tags =
                    self.operands(origin, |eval| eval.carried_tags(written, frame)).filter(|tags| !tags.is_empty())?;
                if event.has_parts() {
                    self.parts(event).seen_mut().for_each(|part| add_tags(&mut part.tags, tags.iter().copied()));
                    self.follow_parts(event);
                } else {
                    event.added_tags.set(self.scratch.added_tags.add(event.tags(), &tags));
                }
            }
            Alteration::Increase(_) => {
                self.parts(event).seen_mut().for_each(|part| part.increase = part.increase.saturating_add(operand));
                if self.journal.explains() {
                    self.note(origin, || Record::Operand(Operand::Increase, operand));
                }
            }
            Alteration::Extra(_, tags) if operand > Number::ZERO => {
                let tags = self.operands(origin, |eval| eval.carried_tags(tags, frame))?;
                self.add_part(event, operand, tags);
            }
            Alteration::Convert { from, to, .. } => {
                let (from, to) =
                    self.operands(origin, |eval| (eval.named(from, frame), eval.carried_tags(to, frame)))?;
                if let (from, true) = (from?, operand > Number::ZERO) {
                    self.convert(event, operand.min(Number::ONE), from, &to);
                }
            }
            _ => {}
        }
        self.journal_notes(origin);
        Some(Outcome::Done)
    }

    /// Multiplies the running event's amount.
    #[inline(always)]
    pub(super) fn scale(&mut self, factor: Number, frame: &Frame, origin: Origin) -> Outcome {
        let Some(event) = self.event_to_alter(frame, origin) else { return NO_TARGET };
        if event.has_parts() {
            self.scale_parts(event, factor);
        } else {
            event.amount.set(self.checked(event.amount.get().times(factor)).max(Number::ZERO));
        }
        self.journal_notes(origin);
        Outcome::Done
    }

    /// Journals what an operand met, and gives the running event unless that cut the cause short.
    #[inline(always)]
    fn event_to_alter<'e>(&mut self, frame: &Frame<'e>, origin: Origin) -> Option<&'e Event<'e>> {
        self.journal_notes(origin);
        frame.event.filter(|_| !self.scratch.is_cut())
    }

    /// Takes up to `most` from both the event's amount and a pool or a `let`.
    #[inline(always)]
    fn absorb(&mut self, event: &Event, into: Sink, most: Number, frame: &Frame, origin: Origin) -> Outcome {
        let take = |run: &mut Self, available: Number, whole: bool| {
            let taken = event.amount.get().min(available).min(most).max(Number::ZERO);
            let taken = if whole { Number::whole(taken.count()) } else { taken };
            event.amount.set(event.amount.get().saturating_sub(taken));
            event.absorbed.set(event.absorbed.get().saturating_add(taken));
            if event.has_parts() {
                run.take_from_parts(event, taken);
            }
            taken
        };
        match into {
            Sink::Let(index) => {
                let Some(instance) = frame.instance else { return NO_TARGET };
                let left = self.state.instance(instance).lets[index as usize].number();
                let left = left.saturating_sub(take(self, left, false));
                self.replace_variable(Variable::Effect(index), frame, Value::Number(left));
            }
            Sink::Pool(pool) => {
                let Some(holder) = self.state.live(frame.holder) else { return NO_TARGET };
                self.settle_if_needed(holder, pool);
                let (held, is_whole) =
                    (self.state.pools.get(holder, pool).value, self.catalog.plans.pool_plans[pool].is_whole);
                let taken = take(self, held, is_whole);
                self.change(holder, pool, -taken, Sender { origin, ..event.sender() });
            }
        }
        Outcome::Done
    }

    /// Moves up to `most` of the event to another unit. There is no outcome if the action was dropped or aimed at no one.
    #[inline(never)]
    fn redirect(
        &mut self,
        event: &Event,
        most: Number,
        to: &UnitExpr,
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        let to = self.operands(origin, |eval| eval.unit(to, frame))?;
        if matches!(event.kind, EventKind::Activate | EventKind::Land) {
            event.target.set(to);
            return Some(Outcome::Done);
        }
        let to = to?;
        if self.state.unit(to).dead {
            return Some(Outcome::Refused(crate::catalog::Refusal::Dead));
        }
        if event.is_redirected {
            return Some(Outcome::Already);
        }
        let whole = event.amount.get();
        let moved = if event.kind == EventKind::Apply { whole } else { most.clamp(Number::ZERO, whole) };
        let mut child =
            Event::new(event.kind, event.name, Some(to), Sender { origin, ..event.sender() }, moved).redirected();
        event.amount.set(whole.saturating_sub(moved));
        if event.has_parts() {
            let (moved, shared_tags) = (self.take_from_parts(event, moved), self.parts(event).shared_tags.clone());
            // Only damage has several parts, so any other event's tags are already those of its one.
            if event.kind == EventKind::Damage {
                self.give_parts(&mut child, moved, shared_tags);
            }
        }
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
