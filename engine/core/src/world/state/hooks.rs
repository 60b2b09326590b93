//! The rules that a unit holds, kept so that an event finds its own without looking at the rest.

use super::{InstanceId, State, UnitRef};
use crate::catalog::{Phase, Role, RuleId, Trigger};
use crate::world::scratch::HeldRule;

/// There is a group of hooks for each phase and role.
const GROUPS: usize = 6;

/// A rule of an instance that a unit holds.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub rule: RuleId,
    pub instance: InstanceId,
    /// Which bit its trigger is.
    trigger: u8,
}

impl Hook {
    #[inline(always)]
    pub fn is_among(&self, triggers: u64) -> bool {
        triggers >> self.trigger & 1 != 0
    }
}

/// These are all the hooks of one unit. Their fields lie in the order written, as a unit's do.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub struct Hooks {
    /// The trigger bits of them all.
    triggers: u64,
    /// Where each group starts in the list, and then where the last one ends.
    bounds: [u32; GROUPS + 1],
    /// By group, and then in running order.
    list: Vec<Hook>,
}

impl Hooks {
    #[inline(always)]
    pub fn triggers(&self) -> u64 {
        self.triggers
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Gives the hooks of one phase and role, for every kind of event, in running order.
    #[inline(always)]
    pub fn group(&self, phase: Phase, role: Role) -> &[Hook] {
        &self.list[self.range(phase as usize * 2 + role as usize)]
    }

    /// Adds a rule of the newest instance.
    pub(super) fn add(&mut self, rule: RuleId, trigger: Trigger, instance: InstanceId) {
        let hook = Hook { rule, instance, trigger: trigger.bit().ilog2() as u8 };
        let (group, peers) = (group_of(&hook), self.group(trigger.phase, trigger.role));
        let place = self.range(group).start + peers.partition_point(|other| other.rule <= rule);
        self.list.insert(place, hook);
        self.bounds[group + 1..].iter_mut().for_each(|bound| *bound += 1);
        self.triggers |= trigger.bit();
    }

    /// Removes the rules of an instance.
    pub(super) fn remove(&mut self, instance: InstanceId) {
        self.list.retain(|hook| hook.instance != instance);
        self.triggers = self.list.iter().fold(0, |all, hook| all | 1 << hook.trigger);
        self.bounds = std::array::from_fn(|group| self.list.partition_point(|hook| group_of(hook) < group) as u32);
    }

    /// Whether the hooks are in order, given each instance's age.
    pub(super) fn are_sorted(&self, age: impl Fn(InstanceId) -> u64) -> bool {
        self.bounds[GROUPS] as usize == self.list.len()
            && self.list.is_sorted_by_key(|hook| (group_of(hook), hook.rule, age(hook.instance)))
    }

    #[inline(always)]
    fn range(&self, group: usize) -> std::ops::Range<usize> {
        self.bounds[group] as usize..self.bounds[group + 1] as usize
    }
}

impl State {
    /// Lists the rules with these triggers that one of an event's units holds. Returns how many rules that unit holds in all.
    #[inline(always)]
    pub(in crate::world) fn list_hooks(
        &self,
        list: &mut Vec<HeldRule>,
        unit: Option<UnitRef>,
        (phase, role): (Phase, Role),
        triggers: u64,
    ) -> usize {
        let (1.., Some(holder)) = (triggers, unit) else { return 0 };
        let hooks = &self.unit(holder).hooks;
        for hook in hooks.group(phase, role).iter().filter(|hook| hook.is_among(triggers)) {
            list.push(HeldRule { rule: hook.rule, instance: hook.instance, holder });
        }
        hooks.count()
    }
}

/// Each kind of event has one trigger bit for each group, in the groups' order.
fn group_of(hook: &Hook) -> usize {
    usize::from(hook.trigger) % GROUPS
}
