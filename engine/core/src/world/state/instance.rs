//! Effect instances, and putting them on units and taking them off.

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::growth::make_room;
use super::{HeldModifier, Hook, State, UnitRef, Value};
use crate::catalog::{Catalog, EffectId, Modifier, NumberExpr};
use crate::number::Number;

/// A slot in the world's instances. It is not used again until the cause that freed it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstanceId(pub u32);

#[derive(Clone, Debug)]
pub struct Instance {
    pub effect: EffectId,
    pub holder: UnitRef,
    pub source: Option<UnitRef>,
    /// Lower is older.
    pub age: u64,
    pub stacks: i64,
    /// False once it has been taken off.
    pub held: bool,
    pub innate: bool,
    /// When its time last began.
    pub since_tick: u64,
    /// Absent if it is untimed.
    pub expiry_tick: Option<u64>,
    pub lets: ThinVec<Value>,
    /// One for each `every` block, once it has started.
    pub beats: SmallVec<[Rhythm; 1]>,
}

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

    #[inline]
    pub fn instance_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances[id.0 as usize]
    }

    /// Whether the instance's beats and rules are at rest because its holder is dead.
    #[inline]
    pub fn rests(&self, catalog: &Catalog, instance: &Instance) -> bool {
        instance.innate && self.unit(instance.holder).resting && !catalog.effects[instance.effect].persists
    }

    /// Puts the newest instance on its holder.
    pub fn attach(&mut self, catalog: &Catalog, instance: Instance) -> InstanceId {
        let (effect, holder) = (instance.effect, instance.holder);
        let id = match self.free_instances.pop() {
            Some(id) => {
                *self.instance_mut(id) = instance;
                id
            }
            None => {
                make_room(&mut self.instances, 1);
                self.instances.push(instance);
                InstanceId(self.instances.len() as u32 - 1)
            }
        };
        let (plan, unit) = (&catalog.plans.effect_plans[effect], self.unit_mut(holder));
        unit.instances.push((effect, id));
        unit.pauses += u32::from(catalog.effects[effect].pauses);
        for &rule in &plan.rules {
            let trigger = catalog.rules[rule].trigger.bit().ilog2() as u8;
            unit.hooks
                .insert(unit.hooks.partition_point(|hook| hook.rule <= rule), Hook { trigger, rule, instance: id });
            unit.triggers |= 1 << trigger;
        }
        for &modifier in &plan.modifiers {
            let declared = &catalog.modifiers[modifier];
            let (constant, is_constant) = match declared {
                Modifier { value: NumberExpr::Constant(value), when: None, strongest: None, .. } => (*value, true),
                _ => (Number::ZERO, false),
            };
            let held = HeldModifier {
                stat: declared.stat,
                modifier,
                kind: declared.kind,
                is_constant,
                constant,
                instance: id,
            };
            unit.modifiers.insert(unit.modifiers.partition_point(|other| other.modifier <= modifier), held);
        }
        self.presence_changed(catalog, holder, effect);
        id
    }

    /// Takes an instance off its holder. It can be read until the cause ends.
    pub fn detach(&mut self, catalog: &Catalog, id: InstanceId) {
        let instance = self.instance_mut(id);
        instance.held = false;
        let (effect, holder) = (instance.effect, instance.holder);
        let (plan, unit) = (&catalog.plans.effect_plans[effect], self.unit_mut(holder));
        if let Some(index) = unit.instances.iter().position(|held| held.1 == id) {
            unit.instances.remove(index);
        }
        unit.pauses -= u32::from(catalog.effects[effect].pauses);
        if !plan.rules.is_empty() {
            unit.hooks.retain(|hook| hook.instance != id);
            unit.triggers = unit.hooks.iter().fold(0, |all, hook| all | 1 << hook.trigger);
        }
        if !plan.modifiers.is_empty() {
            unit.modifiers.retain(|held| held.instance != id);
        }
        self.ended_instances.push(id);
        self.presence_changed(catalog, holder, effect);
    }

    /// To be called when an instance's stacks, values or source have changed.
    #[inline]
    pub fn instance_changed(&mut self, catalog: &Catalog, holder: UnitRef, effect: EffectId) {
        let plan = &catalog.plans.effect_plans[effect];
        self.forget_stats(catalog, holder, &plan.touches);
        if plan.feeds_bound {
            self.bounds_changed(holder);
        }
    }

    fn presence_changed(&mut self, catalog: &Catalog, holder: UnitRef, effect: EffectId) {
        self.instance_changed(catalog, holder, effect);
        if !catalog.effects[effect].tags.0.is_empty() {
            self.state_changed(catalog, holder);
        }
    }

    pub fn instance_count(&self) -> usize {
        self.instances.len() - self.free_instances.len()
    }
}
