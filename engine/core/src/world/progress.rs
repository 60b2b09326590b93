//! Reads how far a unit's instances, cast, charges and motion have come, for a game's queries and its events alike.

use super::state::{Instance, State, UnitRef};
use crate::catalog::{AbilityId, Catalog};
use crate::journal::{CastState, ChargeState, InstanceState, MotionState};

impl State {
    #[inline]
    pub fn instance_state(&self, instance: &Instance) -> InstanceState {
        InstanceState {
            age: instance.age,
            effect: instance.effect,
            stacks: instance.stacks.unsigned_abs(),
            ticks_left: instance.expiry_tick.map(|tick| tick.saturating_sub(self.now)),
            ticks_gone: self.now - instance.since_tick,
            source: self.live(instance.source).map(|source| source.number),
            is_innate: instance.innate,
        }
    }

    pub fn cast_state(&self, unit: UnitRef) -> Option<CastState> {
        let (running, waiting) = self.unit(unit).running.as_ref().zip(self.unit(unit).waiting())?;
        let ticks_left = waiting.ticks_left(self.now);
        let ticks_gone = waiting.length.zip(ticks_left).map_or(0, |(length, left)| length.saturating_sub(left));
        Some(CastState { ability: running.ability, ticks_left, ticks_gone })
    }

    pub fn charge_state(&self, catalog: &Catalog, unit: UnitRef, ability: AbilityId) -> ChargeState {
        let max_charges = match catalog.abilities[ability].charges {
            None => 1,
            Some(_) => self.look(catalog, |eval| eval.charge_limit(unit, ability)) as u32,
        };
        let (spent, ticks_left, ticks_gone) = (self.unit(unit).recharging(ability))
            .map_or((0, 0, 0), |next| (next.spent, next.due_tick.saturating_sub(self.now), self.now - next.since_tick));
        ChargeState { charges: max_charges.saturating_sub(spent), max_charges, ticks_left, ticks_gone }
    }

    pub fn motion_state(&self, unit: UnitRef) -> Option<MotionState> {
        let motion = self.unit(unit).motion.as_deref()?;
        let (ticks_gone, ticks_left) = (motion.steps_made, motion.steps - motion.steps_made);
        Some(MotionState { from: motion.from, to: motion.to, height: motion.height, ticks_left, ticks_gone })
    }
}
