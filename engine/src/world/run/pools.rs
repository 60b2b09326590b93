//! Damage, healing and every other change to a pool.

use super::{Attempt, NO_TARGET, Run};
use crate::catalog::{Edit, EventKind, EventName, PoolId, Refusal};
use crate::journal::{Outcome, Record};
use crate::number::{ArithmeticFault, Number};
use crate::world::event::{Event, Sender};
use crate::world::state::UnitRef;

impl Run<'_> {
    /// Deals damage or heals.
    #[inline]
    pub fn send(&mut self, kind: EventKind, target: UnitRef, amount: Number, sender: Sender) -> Outcome {
        self.deliver(target, &Event::new(kind, self.catalog.damage.map(EventName::Pool), Some(target), sender, amount))
    }

    pub(super) fn deliver(&mut self, target: UnitRef, event: &Event) -> Outcome {
        let Some(pool) = self.catalog.damage else { return NO_TARGET };
        self.journalled(event, |run| {
            run.unless_dead(target)?;
            run.unless_blocked(event)?;
            run.before(event)?;
            run.settle_if_needed(target, pool);
            run.unless_dead(target)?;
            let amount = run.rounded(pool, event.amount.get());
            event.amount.set(amount);
            run.move_pool(target, pool, if event.kind == EventKind::Damage { -amount } else { amount }, event)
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
    #[inline]
    pub(super) fn change(&mut self, unit: UnitRef, pool: PoolId, by: Number, sender: Sender) {
        let level = self.state.pools.get(unit, pool);
        if level.value.saturating_add(by).clamp(Number::ZERO, level.max) != level.value && self.state.exists(unit) {
            let event = Event::new(EventKind::Change, Some(EventName::Pool(pool)), Some(unit), sender, by.abs());
            self.journalled(&event, |run| run.move_pool(unit, pool, by, &event));
        }
    }

    /// The one place where a pool moves. Then come the event's `after` rules, and its test for death.
    #[inline(always)]
    fn move_pool(&mut self, unit: UnitRef, pool: PoolId, by: Number, event: &Event) -> Attempt {
        let level = self.state.pools.get_mut(unit, pool);
        let (before, value) = (level.value, level.value.saturating_add(by).min(level.max).max(Number::ZERO));
        level.value = value;
        let delta = Number::from_millionths(value.millionths() - before.millionths());
        event.delta.set(delta);
        self.note(event.origin, || Record::Moved { unit: unit.number, pool, delta, value });
        self.pool_changed(unit, pool);

        let tests_for_death = value == Number::ZERO
            && self.catalog.damage == Some(pool)
            && (before > Number::ZERO
                || (event.kind == EventKind::Damage && by < Number::ZERO && self.state.unit(unit).death_tests == 0));
        if tests_for_death {
            return self.after_emptying(unit, pool, event);
        }
        self.after(event)
    }

    #[inline]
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
