//! What an ability costs and how long it takes to return, after its holder's modifiers.

use smallvec::SmallVec;

use super::{Eval, Frame, Term, Terms};
use crate::catalog::{AbilityId, Modified, ModifiedAbilities, PoolId};
use crate::number::{ArithmeticFault, Number};
use crate::world::state::UnitRef;

/// What an activation will pay, once for each pool.
pub type Costs = SmallVec<[(PoolId, Number); 2]>;

impl Eval<'_> {
    /// Works out an ability's costs, into an empty list.
    pub fn add_costs(&mut self, unit: UnitRef, ability: AbilityId, frame: &Frame, costs: &mut Costs) {
        for (pool, cost) in &self.catalog.abilities[ability].costs {
            let cost = self.at(&cost.span, |eval| eval.number(&cost.value, frame)).max(Number::ZERO);
            match costs.iter_mut().find(|sum| sum.0 == *pool) {
                Some((_, sum)) => *sum = self.checked(sum.plus(cost)),
                None => costs.push((*pool, cost)),
            }
        }
        for (pool, sum) in costs {
            *sum = self.modified(unit, ability, Some(*pool), *sum);
            if self.catalog.pools[*pool].whole {
                *sum = sum.round().unwrap_or_else(ArithmeticFault::fallback);
            }
        }
    }

    /// Works out how long a recharge that started now would take, in ticks.
    #[inline]
    pub fn cooldown(&mut self, unit: UnitRef, ability: AbilityId) -> Number {
        let Some(cooldown) = &self.catalog.abilities[ability].cooldown else { return Number::ZERO };
        let base = self.at(&cooldown.span, |eval| eval.number(&cooldown.value, &Frame::of(unit)));
        self.modified(unit, ability, None, base)
    }

    /// Applies the unit's modifiers to a cost in a pool or, with no pool, to a cooldown.
    #[inline(always)]
    fn modified(&mut self, unit: UnitRef, ability: AbilityId, pool: Option<PoolId>, base: Number) -> Number {
        if self.catalog.plans.modifies_abilities { self.apply_modifiers(unit, ability, pool, base) } else { base }
    }

    #[inline(never)]
    fn apply_modifiers(&mut self, unit: UnitRef, ability: AbilityId, pool: Option<PoolId>, base: Number) -> Number {
        let (catalog, instances) = (self.catalog, &self.state.unit(unit).instances);
        let mut held: SmallVec<[_; 8]> = SmallVec::new();
        for &(effect, instance) in instances {
            held.extend(
                catalog.plans.effect_plans[effect].ability_modifiers.iter().map(|&modifier| (modifier, instance)),
            );
        }
        held.sort_by_key(|&(modifier, _)| modifier);
        self.scratch.count_effort(instances.len() + held.len());
        let mut terms = Terms::new();
        for (modifier, instance) in held {
            let (modifier, frame) = (&catalog.modifiers[modifier], Frame::inside(instance, unit));
            let Modified::Abilities(modified) = &modifier.subject else { continue };
            self.at(&modifier.span, |eval| {
                if modified.pool == pool
                    && eval.picks(modified, ability, &frame)
                    && eval.allows(modifier.when.as_ref(), &frame)
                {
                    terms.push(Term { modifier, instance, value: eval.number(&modifier.value, &frame), counts: true });
                }
            });
        }
        self.combine(base.into(), &mut terms).max(Number::ZERO)
    }

    /// Whether an ability passes a modifier's `for`, `having` and `lacking`.
    fn picks(&mut self, modified: &ModifiedAbilities, ability: AbilityId, frame: &Frame) -> bool {
        modified.ability.as_ref().is_none_or(|named| self.named(named, frame) == Some(ability))
            && self.tag_test(&modified.having, &modified.lacking, frame)(&self.catalog.abilities[ability].tags.0)
    }
}
