//! This module keeps the rules that hear other units' events, and finds those that may hear one.

use super::tree::Area;
use super::{InstanceId, State, UnitRef};
use crate::catalog::{Catalog, RuleId};
use crate::number::Number;
use crate::world::scratch::HeldRule;

/// Up to this many instances with one rule, testing them all is quicker than a search.
const FEW_LISTENERS: usize = 8;

/// These are a world's rules that hear other units, whoever holds them.
#[derive(Clone, Debug, Default)]
pub struct Overhearing {
    /// These are the trigger bits of all that are held.
    triggers: u64,
    /// These are in running order. One stays when its last instance goes, so that the next allocates nothing.
    rules: Vec<Audience>,
}

/// An audience is every instance that has one rule, oldest first, each after its age.
#[derive(Clone, Debug)]
struct Audience {
    rule: RuleId,
    trigger: u64,
    instances: Vec<(u64, InstanceId)>,
}

/// A listing says what went into a list of rules.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    pub effort: usize,
    /// This says whether rules were left out because their holders are too far away.
    pub is_partial: bool,
}

impl Overhearing {
    #[inline(always)]
    pub fn triggers(&self) -> u64 {
        self.triggers
    }

    /// Counts the rules that are held.
    pub fn count(&self) -> usize {
        self.rules.iter().map(|audience| audience.instances.len()).sum()
    }

    /// Adds a rule of the newest instance.
    pub(super) fn add(&mut self, rule: RuleId, trigger: u64, instance: (u64, InstanceId)) {
        let index = self.rules.partition_point(|audience| audience.rule < rule);
        if self.rules.get(index).is_none_or(|audience| audience.rule != rule) {
            self.rules.insert(index, Audience { rule, trigger, instances: Vec::new() });
        }
        self.rules[index].instances.push(instance);
        self.triggers |= trigger;
    }

    /// Removes a rule of the instance of this age, if it is here.
    pub(super) fn remove(&mut self, rule: RuleId, age: u64) {
        let Ok(index) = self.rules.binary_search_by_key(&rule, |audience| audience.rule) else { return };
        let instances = &mut self.rules[index].instances;
        if let Ok(index) = instances.binary_search_by_key(&age, |held| held.0) {
            instances.remove(index);
        }
        if instances.is_empty() {
            let held = self.rules.iter().filter(|audience| !audience.instances.is_empty());
            self.triggers = held.fold(0, |all, audience| all | audience.trigger);
        }
    }
}

impl State {
    /// Adds to a list, in running order, the rules with these triggers that may hear an event of one unit.
    pub(in crate::world) fn list_overhearing(
        &self,
        catalog: &Catalog,
        (triggers, subject): (u64, Option<UnitRef>),
        list: &mut Vec<HeldRule>,
        listing: &mut Listing,
    ) {
        let held = self.overhearing.rules.iter().filter(|audience| !audience.instances.is_empty());
        for audience in held.filter(|audience| audience.trigger & triggers != 0) {
            let (rule, start) = (audience.rule, list.len());
            let few = FEW_LISTENERS.min(self.max_units_without_index);
            if audience.instances.len() <= few || !catalog.plans.ranged_rules[rule] || self.crowd().is_none() {
                let with_holder = |instance| HeldRule { rule, instance, holder: self.instance(instance).holder };
                list.extend(audience.instances.iter().map(|held| with_holder(held.1)));
            } else {
                listing.is_partial = true;
                let Some(area) = self.live(subject).map(|subject| Area::at(self.unit(subject).position)) else {
                    continue;
                };
                let (effect, mut instances) = (catalog.rules[rule].effect, 0);
                listing.effort += self.search(
                    |node| (node.reach.hearing >= Number::ZERO) & node.is_near(area, node.reach.hearing),
                    |holder, unit| {
                        instances += unit.instances.len();
                        list.extend(unit.instances_of(effect).map(|instance| HeldRule { rule, instance, holder }));
                    },
                );
                listing.effort += instances / 4;
                list[start..].sort_unstable_by_key(|held| self.instance(held.instance).age);
            }
            listing.effort += 4 * (list.len() - start);
        }
    }
}
