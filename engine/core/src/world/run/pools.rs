//! Damage, healing and every other change to a pool.

use super::{Attempt, NO_TARGET, Run};
use crate::catalog::{Edit, EventKind, EventName, PoolId, Refusal};
use crate::journal::{Mark, Outcome};
use crate::number::{ArithmeticFault, Number};
use crate::world::event::{Event, Listeners, Sender};
use crate::world::state::UnitRef;

impl Run<'_> {
    /// Deals damage or heals.
    #[inline(always)]
    pub fn send(&mut self, kind: EventKind, target: UnitRef, amount: Number, sender: Sender) -> Outcome {
        let Some(pool) = self.catalog.damage else { return NO_TARGET };
        self.deliver(target, pool, &Event::new(kind, Some(EventName::Pool(pool)), Some(target), sender, amount))
    }

    /// Runs a `Damage` or `Heal` event from its `blocks` lines to its test for death.
    #[inline(never)]
    pub(super) fn deliver(&mut self, target: UnitRef, pool: PoolId, event: &Event) -> Outcome {
        let outcome = self.journalled(event, |run| {
            let mut listeners = event.listeners(run.state);
            run.unless_dead(target)?;
            if listeners.may_refuse() || run.state.unit(target).settling.may_be_due() {
                run.prepare(target, pool, event, listeners)?;
                listeners = event.listeners(run.state);
            }
            let amount = run.rounded(pool, event.amount.get());
            event.amount.set(amount);
            run.move_pool(
                target,
                pool,
                if event.kind == EventKind::Damage { -amount } else { amount },
                event,
                listeners,
            )
        });
        if event.has_parts() {
            self.scratch.parts.close(event);
        }
        outcome
    }

    /// Runs all that comes before a hit lands: `blocks` lines, `before` rules and settling.
    #[inline(always)]
    fn prepare(&mut self, target: UnitRef, pool: PoolId, event: &Event, listeners: Listeners) -> Result<(), Refusal> {
        self.unless_blocked(event, listeners)?;
        self.before(event, listeners)?;
        self.settle_if_needed(target, pool);
        self.unless_dead(target)
    }

    /// Does a `set` or an `add` on a pool.
    pub fn edit_pool(&mut self, unit: UnitRef, pool: PoolId, edit: Edit, value: Number, sender: Sender) -> Outcome {
        self.settle_if_needed(unit, pool);
        match self.unless_dead(unit) {
            Err(Refusal::Dead) if self.catalog.damage != Some(pool) => {}
            Err(refusal) => return Outcome::Refused(refusal),
            Ok(()) => {}
        }
        let value = self.rounded(pool, value);
        let by = match edit {
            Edit::Set => value.saturating_sub(self.state.pools.get(unit, pool).value),
            Edit::Add => value,
        };
        self.change(unit, pool, by, sender);
        Outcome::Done
    }

    /// Moves a pool that has settled, raising `Change` if it does move.
    #[inline(always)]
    pub(super) fn change(&mut self, unit: UnitRef, pool: PoolId, by: Number, sender: Sender) {
        if self.state.pools.get(unit, pool).reach(self.catalog.plans.pool_plans[pool].min, by) != Number::ZERO {
            let event = Event::new(EventKind::Change, Some(EventName::Pool(pool)), Some(unit), sender, by.abs());
            // A game learns of it from the `Moved` entry inside, so the event itself is kept only with the causes.
            let mark =
                if self.journal.shows_causes() { self.journal.open_event(sender.origin) } else { Mark::UNRECORDED };
            let attempt = self.move_pool(unit, pool, by, &event, event.listeners(self.state));
            self.close_event(mark, &event, attempt);
        }
    }

    /// Moves a pool for an event, and then runs the event's `after` rules and its test for death. No pool moves elsewhere.
    #[inline(always)]
    fn move_pool(&mut self, unit: UnitRef, pool: PoolId, by: Number, event: &Event, listeners: Listeners) -> Attempt {
        let (delta, value) = self.state.move_pool(self.catalog, unit, pool, by);
        self.journal.note_move(event.origin, unit.number, pool, delta, value);
        event.delta.set(delta);
        if event.has_parts() {
            self.land_parts(pool, event);
        }
        let tests_for_death = value == Number::ZERO
            && self.catalog.damage == Some(pool)
            && (delta < Number::ZERO
                || (event.kind == EventKind::Damage && by < Number::ZERO && self.state.unit(unit).death_tests == 0));
        if tests_for_death { self.after_emptying(unit, pool, event) } else { self.after_among(event, listeners) }
    }

    /// Rounds an amount as the pool does.
    #[inline]
    pub(super) fn rounded(&self, pool: PoolId, amount: Number) -> Number {
        if self.catalog.plans.pool_plans[pool].is_whole {
            amount.round().unwrap_or_else(ArithmeticFault::fallback)
        } else {
            amount
        }
    }

    /// Refuses an action on a unit that is dead or has despawned.
    #[inline]
    pub(super) fn unless_dead(&self, unit: UnitRef) -> Result<(), Refusal> {
        let unit = self.state.unit(unit);
        match unit.id {
            None => Err(Refusal::NoTarget),
            Some(_) if unit.dead => Err(Refusal::Dead),
            Some(_) => Ok(()),
        }
    }
}
