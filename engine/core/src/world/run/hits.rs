//! Works out the operands of a `deal`, a `heal` or a `raise`, and sends the event on its way.

use smallvec::SmallVec;

use super::Run;
use crate::catalog::{AbilityId, EventId, EventKind, EventName, Node, PoolId, Sending, SendingParts, ValueExpr, Verb};
use crate::journal::{Fault, Outcome};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin, Sender};
use crate::world::limits::MAX_PARTS;
use crate::world::parts::{Part, add_tags};
use crate::world::state::UnitRef;

impl Run<'_> {
    /// Does a `deal` or a `heal` to one unit. There is no outcome if its operands passed a limit.
    #[inline]
    pub(super) fn perform_hit(&mut self, unit: UnitRef, verb: &Verb, frame: &Frame, origin: Origin) -> Option<Outcome> {
        let pool = self.catalog.damage?;
        self.with_hit((Some(unit), pool), verb, frame, origin, |run, event| run.deliver(unit, pool, event))
    }

    /// Runs a hit only as far as the end of its `before` rules, and gives its amount with what was absorbed counted in.
    /// There is none if it was refused. This leaves a world that is good for nothing else.
    pub(in crate::world) fn foresee(
        &mut self,
        target: Option<UnitRef>,
        verb: &Verb,
        ability: Option<AbilityId>,
        frame: &Frame,
    ) -> Option<Number> {
        let pool = self.catalog.damage?;
        self.with_hit((target, pool), verb, frame, None, |run, event| {
            event.ability = ability;
            let can_be_hit = |run: &Run| target.is_none_or(|target| run.unless_dead(target).is_ok());
            let lands = can_be_hit(run)
                && run.unless_blocked(event, event.listeners(run.state)).is_ok()
                && run.before(event, event.listeners(run.state)).is_ok()
                && can_be_hit(run);
            lands.then(|| run.rounded(pool, event.amount.get().saturating_add(event.absorbed.get())))
        })?
    }

    pub(super) fn perform_raise(
        &mut self,
        unit: UnitRef,
        (event, sending, values): (EventId, &Sending, &[(u32, ValueExpr)]),
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        let (amount, sender) = self.sending(sending, frame, origin)?;
        let values: SmallVec<[_; 2]> = self.operands(origin, |eval| {
            values.iter().map(|(index, value)| (*index, eval.kept_value(value, frame))).collect()
        })?;
        Some(self.raise(event, unit, amount, sender, values))
    }

    /// Makes the event of a `deal` or a `heal`, and hands it on.
    #[inline(always)]
    fn with_hit<'s, T>(
        &mut self,
        (target, pool): (Option<UnitRef>, PoolId),
        verb: &'s Verb,
        frame: &Frame,
        origin: Origin<'s>,
        then: impl FnOnce(&mut Self, &mut Event<'s>) -> T,
    ) -> Option<T> {
        let kind = if matches!(verb, Verb::Heal(_)) { EventKind::Heal } else { EventKind::Damage };
        let (amount, sender) = match verb {
            Verb::Deal(sending) | Verb::Heal(sending) => self.sending(sending, frame, origin)?,
            _ => (Number::ZERO, self.sender(None, &[], origin)),
        };
        let mut event = Event::new(kind, Some(EventName::Pool(pool)), target, sender, amount);
        if let Verb::DealParts(sending) = verb {
            self.fill_parts(&mut event, sending, frame)?;
        }
        Some(then(self, &mut event))
    }

    /// Gives a new event the parts and the source that its line lists.
    #[inline(never)]
    fn fill_parts(&mut self, event: &mut Event, sending: &SendingParts, frame: &Frame) -> Option<()> {
        if self.journal.explains() {
            sending.parts.iter().for_each(|(amount, _)| self.explain(Node::Number(amount), frame, event.origin));
        }
        let (mut parts, shared, source) = self.operands(event.origin, |eval| {
            let parts = sending.parts.iter().take(MAX_PARTS);
            let parts =
                parts.map(|(amount, tags)| Part::new(eval.number(amount, frame), eval.carried_tags(tags, frame)));
            let parts: SmallVec<[Part; 4]> = parts.collect();
            if sending.parts.len() > MAX_PARTS {
                eval.fault(Fault::TooManyParts);
            }
            (parts, eval.carried_tags(&sending.shared, frame), eval.unit(&sending.source, frame))
        })?;
        parts.iter_mut().for_each(|part| add_tags(&mut part.tags, shared.iter().copied()));
        event.source = source;
        self.give_parts(event, parts, shared);
        Some(())
    }

    #[inline(always)]
    fn sending<'s>(&mut self, sending: &'s Sending, frame: &Frame, origin: Origin<'s>) -> Option<(Number, Sender<'s>)> {
        if self.journal.explains() {
            self.explain(Node::Number(&sending.amount), frame, origin);
        }
        let mut sender = self.sender(None, &sending.tags.fixed.0, origin);
        self.operands(origin, |eval| {
            let amount = eval.number(&sending.amount, frame);
            if !sending.tags.paths.is_empty() {
                let tags = eval.carried_tags(&sending.tags, frame);
                eval.scratch.count_effort(8 * tags.len());
                sender.tags.added = eval.scratch.added_tags.add(sender.tags, &tags);
            }
            (amount, Sender { source: eval.unit(&sending.source, frame), ..sender })
        })
    }
}
