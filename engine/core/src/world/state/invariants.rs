//! What holds of a state between causes. A debug build asserts it as each cause ends, so that every test, generated case
//! and fuzzer checks it for nothing.

use super::{InstanceStatus, State, Unit, UnitRef};
use crate::catalog::{Catalog, Stacking};
use crate::number::Number;

/// The most units that one check looks at. The checks take turns, so that a crowd is no slower for each cause.
const MAX_UNITS_CHECKED: usize = 4;
/// The most instances that a unit may hold and still have them checked.
const MAX_INSTANCES_CHECKED: usize = 32;

impl State {
    /// Panics if an invariant is broken. `turn` is any number that differs from one cause to the next.
    pub(in crate::world) fn assert_invariants(&self, catalog: &Catalog, turn: u64) {
        assert!(!self.has_unsettled() && !self.maxima_have_moved(), "a cause ended before its pools had settled");
        assert!(self.muted.is_none(), "an instance's modifiers were left muted");
        assert!(!self.has_ended_slots(), "the slots that a cause ended were not freed");
        let first = (turn % self.units.len().max(1) as u64) as usize;
        for unit in self.units[first..].iter().chain(&self.units[..first]).take(MAX_UNITS_CHECKED) {
            let Some(id) = unit.id else { continue };
            assert_eq!(self.find(id.number), Some(id), "a unit cannot be found by its number");
            assert!(!unit.leaving && !unit.chasing && unit.death_tests == 0, "{id:?} is in the middle of an action");
            assert!(!unit.settling.is_pending(), "{id:?} has yet to settle");
            assert_eq!(unit.dead, unit.resting, "{id:?} is in the middle of dying");
            assert!(unit.running.is_none() || unit.waiting().is_some(), "{id:?} is busy, and waits for nothing");
            assert!(unit.motion.is_none() || unit.listed_as_mover, "{id:?} has a motion that no tick will step");
            assert!(self.is_indexed(id), "the index has lost track of {id:?}");
            let team = self.live(catalog.allegiance.and_then(|link| *self.links.get(id, link)));
            assert_eq!(unit.team, team.map_or(0, |team| team.number.0.get()), "{id:?} has a stale team");
            self.assert_pools(catalog, id, unit);
            if unit.instances.len() <= MAX_INSTANCES_CHECKED {
                self.assert_instances(catalog, id, unit);
            }
        }
    }

    fn assert_pools(&self, catalog: &Catalog, id: UnitRef, unit: &Unit) {
        for (pool, declared) in catalog.pools.iter() {
            let (level, name) = (self.pools.get(id, pool), &declared.name);
            assert!((declared.min..=level.max).contains(&level.value), "{name} of {id:?} is out of bounds: {level:?}");
            assert!(
                !declared.whole || level.value == Number::whole(level.value.count()),
                "{name} of {id:?} is not whole"
            );
            assert!(
                !unit.dead || catalog.damage != Some(pool) || level.value == Number::ZERO,
                "{id:?} is dead with {name}"
            );
        }
    }

    /// Checks the unit's instances, and the lists that it keeps of their rules and modifiers.
    fn assert_instances(&self, catalog: &Catalog, id: UnitRef, unit: &Unit) {
        let (mut rules, mut modifiers, mut pauses) = (0, 0, 0);
        for &(effect, instance) in &unit.instances {
            let (status, instance, declared) =
                (self.status(instance), self.instance(instance), &catalog.effects[effect]);
            let (plan, name) = (&catalog.plans.effect_plans[effect], &declared.name);
            assert!(instance.holder == id && instance.effect == effect, "{id:?} lists another's {name}");
            let rests = unit.dead && !declared.persists;
            assert_eq!(status, if rests { InstanceStatus::Resting } else { InstanceStatus::Active }, "{name}");
            assert!(!rests || instance.innate, "{id:?} is dead, and holds {name}");
            let adds_stacks = matches!(declared.stacking, Stacking::Add(_));
            assert!(
                instance.stacks == 1 || (adds_stacks && instance.stacks > 1),
                "{name} has {} stacks",
                instance.stacks
            );
            assert!(instance.expiry_tick.is_some() || declared.lasts.is_none(), "{name} on {id:?} has no time");
            assert_eq!(
                (instance.lets.len(), instance.beats.len()),
                (declared.lets.len(), declared.beats.len()),
                "{name}"
            );
            let own_rules = plan.rules.iter().filter(|&&rule| catalog.rules[rule].hearing.is_none());
            (rules, modifiers) = (rules + own_rules.count(), modifiers + plan.modifiers.len());
            pauses += u32::from(declared.pauses);
        }
        assert_eq!((unit.hooks.count(), unit.modifiers.len(), unit.pauses), (rules, modifiers, pauses), "{id:?}");
        let age = |instance| self.instance(instance).age;
        assert!(unit.instances.is_sorted_by_key(|held| age(held.1)), "the instances of {id:?} are out of order");
        assert!(unit.hooks.are_sorted(age), "the rules of {id:?} are out of order");
        assert!(unit.modifiers.is_sorted_by_key(|held| (held.modifier, age(held.instance))), "{id:?}");
    }
}
