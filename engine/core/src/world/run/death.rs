//! Dying, and coming back.

use super::{Attempt, Run};
use crate::catalog::{EventKind, PoolId, Refusal};
use crate::journal::{Outcome, Record};
use crate::number::Number;
use crate::world::event::{Event, Sender};
use crate::world::state::UnitRef;

impl Run<'_> {
    /// The `after` rules of a change that tests for death, and then the test.
    #[inline(never)]
    pub(super) fn after_emptying(&mut self, unit: UnitRef, pool: PoolId, change: &Event) -> Attempt {
        self.state.count_death_tests(unit, 1);
        let attempt = self.after(change);
        if self.is_dying(unit, pool) {
            let mut death = Event::new(EventKind::Death, None, Some(unit), change.sender(), change.amount.get());
            death.original = change.original;
            death.absorbed.set(change.absorbed.get());
            death.delta.set(change.delta.get());
            self.journalled(&death, |run| run.die(unit, pool, &death));
        }
        self.state.count_death_tests(unit, -1);
        attempt
    }

    fn is_dying(&self, unit: UnitRef, pool: PoolId) -> bool {
        self.unless_dead(unit).is_ok() && self.state.pools.get(unit, pool).value == Number::ZERO
    }

    fn die(&mut self, unit: UnitRef, pool: PoolId, death: &Event) -> Attempt {
        self.before(death, death.listeners(self.state))?;
        if !self.is_dying(unit, pool) {
            return Err(self.unless_dead(unit).err().unwrap_or(Refusal::Prevented));
        }
        self.state.set_dead(self.catalog, unit, true);
        self.note(death.origin, || Record::Died(unit.number));
        self.after(death)?;
        if self.unless_dead(unit) == Err(Refusal::Dead) {
            self.state.set_resting(self.catalog, unit, true);
            self.interrupt(unit, death.origin);
            self.state.end_motion(unit);
            let effects = &self.catalog.effects;
            self.remove_where(unit, death.origin, |instance| !instance.innate && !effects[instance.effect].persists);
        }
        Ok(Outcome::Done)
    }

    pub fn revive(&mut self, unit: UnitRef, health: Number, sender: Sender) -> Outcome {
        let Some(pool) = self.catalog.damage.filter(|_| self.state.unit(unit).dead) else { return Outcome::Already };
        let health = self.rounded(pool, health);
        if health <= Number::ZERO {
            return Outcome::Refused(Refusal::Dead);
        }
        // The maximum may read whether the unit is dead, so it is looked at with the unit alive.
        self.state.set_dead(self.catalog, unit, false);
        if self.eval().level(unit, pool).max == Number::ZERO {
            self.state.set_dead(self.catalog, unit, true);
            return Outcome::Refused(Refusal::Dead);
        }
        self.state.set_resting(self.catalog, unit, false);
        let mark = self.journal.open(sender.origin, || Record::Revived(unit.number));
        self.settle_if_needed(unit, pool);
        self.change(unit, pool, health, sender);
        self.journal.close(mark);
        Outcome::Done
    }
}
