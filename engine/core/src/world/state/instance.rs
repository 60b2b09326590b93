//! Effect instances, and putting them on units and taking them off.

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::growth::make_room;
use super::{Aspect, HeldModifier, State, UnitRef, Value};
use crate::catalog::{Catalog, EffectId, Rule};
use crate::number::Number;
use crate::world::limits::{MAX_INSTANCES, MAX_INSTANCES_ON_UNIT};

/// A slot in the world's instances. It is not used again until the cause that freed it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstanceId(pub u32);

/// An effect as one unit holds it, with its stacks, its time and its values.
#[derive(Clone, Debug)]
pub struct Instance {
    pub effect: EffectId,
    pub holder: UnitRef,
    pub source: Option<UnitRef>,
    /// Lower is older.
    pub age: u64,
    pub stacks: i64,

    pub innate: bool,
    /// When its time last began.
    pub since_tick: u64,
    /// Absent if it is untimed.
    pub expiry_tick: Option<u64>,
    pub lets: ThinVec<Value>,
    /// One for each `every` block, once it has started.
    pub beats: SmallVec<[Rhythm; 1]>,
}

/// Whether an instance's beats and rules run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstanceStatus {
    Active,
    /// It is innate and does not persist, and its holder is dead.
    Resting,
    /// It has been taken off, and can be read only until the cause ends.
    Removed,
}

impl Instance {
    /// Gives the status that it has on a holder who is resting, or who is not.
    fn status_on(&self, catalog: &Catalog, holder_rests: bool) -> InstanceStatus {
        let rests = holder_rests && self.innate && !catalog.effects[self.effect].persists;
        if rests { InstanceStatus::Resting } else { InstanceStatus::Active }
    }
}

/// When an `every` block next beats, and what rounding its period left over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rhythm {
    pub due_tick: u64,
    pub remainder: Number,
}

impl State {
    #[inline]
    pub fn instance(&self, id: InstanceId) -> &Instance {
        &self.instances[id.0 as usize]
    }

    #[inline(always)]
    pub fn status(&self, id: InstanceId) -> InstanceStatus {
        self.statuses[id.0 as usize]
    }

    #[inline]
    pub fn is_held(&self, id: InstanceId) -> bool {
        self.status(id) != InstanceStatus::Removed
    }

    /// Gives the instance in each slot, if a unit holds it.
    pub fn instance_slots(&self) -> impl Iterator<Item = Option<&Instance>> {
        self.instances
            .iter()
            .zip(&self.statuses)
            .map(|(instance, &status)| (status != InstanceStatus::Removed).then_some(instance))
    }

    #[inline]
    pub(super) fn instance_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances[id.0 as usize]
    }

    /// Puts the newest instance on its holder, and sets its timers.
    pub(in crate::world) fn attach(&mut self, catalog: &Catalog, instance: Instance) -> InstanceId {
        let (effect, holder, age) = (instance.effect, instance.holder, instance.age);
        let status = instance.status_on(catalog, self.unit(holder).resting);
        let id = match self.free_instances.pop() {
            Some(id) => {
                *self.instance_mut(id) = instance;
                id
            }
            None => self.add_unheld(instance),
        };
        self.statuses[id.0 as usize] = status;
        let (plan, unit) = (&catalog.plans.effect_plans[effect], &mut self.units[holder.index()]);
        unit.instances.push((effect, id));
        unit.pauses += u32::from(catalog.effects[effect].pauses);
        for &rule in &plan.rules {
            match &catalog.rules[rule] {
                Rule { hearing: Some(_), trigger, .. } => self.overhearing.add(rule, trigger.bit(), (age, id)),
                Rule { trigger, .. } => unit.hooks.add(rule, *trigger, id),
            }
        }
        for &(stat, modifier) in &plan.modifiers {
            let held = HeldModifier { stat, modifier, instance: id };
            unit.modifiers.insert(unit.modifiers.partition_point(|other| other.modifier <= modifier), held);
        }
        self.time_instance(id);
        self.note_instance_change(id);
        self.presence_changed(catalog, holder, effect);
        id
    }

    /// Puts an instance in a new slot, and on no unit. Unless it is then attached, only a description may read the state.
    pub(in crate::world) fn add_unheld(&mut self, instance: Instance) -> InstanceId {
        make_room(&mut self.instances, 1);
        self.instances.push(instance);
        self.statuses.push(InstanceStatus::Active);
        InstanceId(self.instances.len() as u32 - 1)
    }

    /// Moves a timed instance's expiry, to sooner or later.
    pub(in crate::world) fn set_expiry(&mut self, id: InstanceId, tick: u64) {
        self.note_instance_change(id);
        if self.instance_mut(id).expiry_tick.replace(tick).is_some_and(|old| tick < old) {
            self.time_expiry(id);
        }
    }

    /// Takes an instance off its holder. It can be read until the cause ends.
    pub(in crate::world) fn detach(&mut self, catalog: &Catalog, id: InstanceId) {
        debug_assert!(self.is_held(id), "an instance was removed twice");
        self.statuses[id.0 as usize] = InstanceStatus::Removed;
        let Instance { effect, holder, .. } = *self.instance(id);
        let (plan, unit) = (&catalog.plans.effect_plans[effect], self.unit_mut(holder));
        if let Some(index) = unit.instances.iter().position(|held| held.1 == id) {
            unit.instances.remove(index);
        }
        unit.pauses -= u32::from(catalog.effects[effect].pauses);
        if !plan.rules.is_empty() {
            unit.hooks.remove(id);
        }
        if !plan.modifiers.is_empty() {
            unit.modifiers.retain(|held| held.instance != id);
        }
        if plan.overhears {
            let age = self.instance(id).age;
            plan.rules.iter().for_each(|&rule| self.overhearing.remove(rule, age));
        }
        self.ended_instances.push(id);
        self.note_instance_change(id);
        self.presence_changed(catalog, holder, effect);
    }

    /// Changes an instance's stacks, values, source or time. An expiry may only be put off, since its timer stays as it
    /// is and finds the later tick when it fires.
    #[inline]
    pub(in crate::world) fn edit_instance(
        &mut self,
        catalog: &Catalog,
        id: InstanceId,
        edit: impl FnOnce(&mut Instance),
    ) {
        let instance = self.instance_mut(id);
        let earlier_expiry = instance.expiry_tick.unwrap_or(u64::MAX);
        edit(instance);
        debug_assert!(instance.expiry_tick.unwrap_or(u64::MAX) >= earlier_expiry);
        let (holder, effect) = (instance.holder, instance.effect);
        self.note_instance_change(id);
        self.invalidate_effect_readers(catalog, holder, effect);
    }

    /// Stops an instance's modifiers from counting while its values are worked out afresh, or lets them count again.
    pub(in crate::world) fn set_muted(&mut self, catalog: &Catalog, id: InstanceId, is_muted: bool) {
        self.muted = is_muted.then_some(id);
        let Instance { holder, effect, .. } = *self.instance(id);
        self.invalidate_stats(catalog, holder, &catalog.plans.effect_plans[effect].touches);
    }

    /// Puts a dead unit's innate effects to rest, or wakes them.
    pub(in crate::world) fn set_resting(&mut self, catalog: &Catalog, id: UnitRef, rests: bool) {
        let unit = &mut self.units[id.index()];
        unit.resting = rests;
        for &(_, instance) in &unit.instances {
            let slot = instance.0 as usize;
            self.statuses[slot] = self.instances[slot].status_on(catalog, rests);
        }
    }

    #[inline]
    fn invalidate_effect_readers(&mut self, catalog: &Catalog, holder: UnitRef, effect: EffectId) {
        let plan = &catalog.plans.effect_plans[effect];
        self.invalidate_stats(catalog, holder, &plan.touches);
        self.invalidate_fed(holder, plan.feeds);
    }

    /// Brings up to date all that depends on whether the unit holds the effect.
    fn presence_changed(&mut self, catalog: &Catalog, holder: UnitRef, effect: EffectId) {
        self.invalidate_effect_readers(catalog, holder, effect);
        if !catalog.effects[effect].tags.0.is_empty() {
            self.invalidate_state_readers(catalog, holder);
        }
        if catalog.effects[effect].pauses {
            self.follow_pause(catalog, holder);
            self.note_change(holder, Aspect::Pause);
            self.note_change(holder, Aspect::Cast);
        }
    }

    /// Whether the unit and the world can each hold one more instance.
    pub(in crate::world) fn has_room_for_instance(&self, holder: UnitRef) -> bool {
        self.unit(holder).instances.len() < MAX_INSTANCES_ON_UNIT && self.instances_in_use() < MAX_INSTANCES
    }

    pub(in crate::world) fn instances_in_use(&self) -> usize {
        self.instances.len() - self.free_instances.len()
    }
}
