//! Damage, healing and every other change to a pool.

use super::{Attempt, NO_TARGET, Run};
use crate::catalog::{Edit, EventKind, EventName, PoolId, Refusal};
use crate::journal::Outcome;
use crate::number::{ArithmeticFault, Number};
use crate::world::event::{Event, Origin, Sender};
use crate::world::state::UnitRef;

impl Run<'_> {
    /// Deals damage or heals.
    #[inline(never)]
    pub fn send(&mut self, kind: EventKind, target: UnitRef, amount: Number, sender: &Sender) -> Outcome {
        let Some(pool) = self.catalog.damage else { return NO_TARGET };
        let event = || Event::new(kind, Some(EventName::Pool(pool)), Some(target), *sender, amount);
        if self.is_heard(kind, target, sender.source) {
            if let Some(outcome) = self.send_plainly(kind, target, amount, sender) {
                return outcome;
            }
        } else if self.unless_dead(target).is_ok() && !self.state.unit(target).settling.may_be_due() {
            let by = signed(kind, self.rounded(pool, amount.max(Number::ZERO)));
            if self.state.pools.get(target, pool).value > -by {
                return self.move_quietly(target, pool, by, event);
            }
        }
        self.deliver(target, pool, &event())
    }

    #[inline(never)]
    pub(super) fn deliver(&mut self, target: UnitRef, pool: PoolId, event: &Event) -> Outcome {
        self.journalled(event, |run| {
            run.unless_dead(target)?;
            run.unless_blocked(event)?;
            run.before(event)?;
            run.settle_if_needed(target, pool);
            run.unless_dead(target)?;
            event.amount.set(run.rounded(pool, event.amount.get()));
            run.move_loudly(target, pool, signed(event.kind, event.amount.get()), event)
        })
    }

    /// `set` or `add` on a pool.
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
    pub(super) fn change(&mut self, unit: UnitRef, pool: PoolId, by: Number, sender: Sender) {
        let level = self.state.pools.get(unit, pool);
        if level.reach(by) == Number::ZERO {
            return;
        }
        let event = || Event::new(EventKind::Change, Some(EventName::Pool(pool)), Some(unit), sender, by.abs());
        let is_uneventful = !self.is_heard(EventKind::Change, unit, sender.source)
            && (self.catalog.damage != Some(pool) || level.value > -by);
        if is_uneventful && !self.journal.shows_causes() {
            self.move_pool(unit, pool, by, sender.origin);
        } else {
            let event = event();
            self.journalled(&event, |run| run.move_loudly(unit, pool, by, &event));
        }
    }

    /// Makes a change that can meet no rule and kill no one, so that only the journal needs its event.
    #[inline(always)]
    fn move_quietly<'e>(
        &mut self,
        unit: UnitRef,
        pool: PoolId,
        by: Number,
        event: impl FnOnce() -> Event<'e>,
    ) -> Outcome {
        if !self.journal.is_on() {
            self.move_pool(unit, pool, by, None);
            return Outcome::Done;
        }
        let event = event();
        event.amount.set(by.abs());
        self.journalled(&event, |run| {
            event.delta.set(run.move_pool(unit, pool, by, event.origin));
            Ok(Outcome::Done)
        })
    }

    /// Moves a pool, and then come the event's `after` rules and its test for death.
    #[inline(always)]
    fn move_loudly(&mut self, unit: UnitRef, pool: PoolId, by: Number, event: &Event) -> Attempt {
        let delta = self.move_pool(unit, pool, by, event.origin);
        event.delta.set(delta);
        let tests_for_death = self.state.pools.get(unit, pool).value == Number::ZERO
            && self.catalog.damage == Some(pool)
            && (delta < Number::ZERO
                || (event.kind == EventKind::Damage && by < Number::ZERO && self.state.unit(unit).death_tests == 0));
        if tests_for_death { self.after_emptying(unit, pool, event) } else { self.after(event) }
    }

    /// The one place where a pool moves. Returns how far it did.
    #[inline(always)]
    fn move_pool(&mut self, unit: UnitRef, pool: PoolId, by: Number, origin: Origin) -> Number {
        let level = self.state.pools.get_mut(unit, pool);
        let (delta, value) = (level.move_by(by), level.value);
        self.journal.note_move(origin, unit.number, pool, delta, value);
        self.pool_changed(unit, pool);
        delta
    }

    #[inline(always)]
    pub(in crate::world) fn pool_changed(&mut self, unit: UnitRef, pool: PoolId) {
        let plan = &self.catalog.plans.pool_plans[pool];
        self.state.forget_stats(self.catalog, unit, &plan.readers);
        if plan.feeds_bound {
            self.state.bounds_changed(unit);
        }
    }

    #[inline]
    pub(super) fn rounded(&self, pool: PoolId, amount: Number) -> Number {
        if self.catalog.pools[pool].whole { amount.round().unwrap_or_else(ArithmeticFault::fallback) } else { amount }
    }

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

#[inline(always)]
fn signed(kind: EventKind, amount: Number) -> Number {
    if kind == EventKind::Damage { -amount } else { amount }
}
