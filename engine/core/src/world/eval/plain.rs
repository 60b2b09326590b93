//! A short cut for plain stats.
//!
//! Such a read can meet no cycle and no limit, so it needs none of the bookkeeping of the general way. It gives up on
//! anything else, a fault included, and the general way then starts afresh. It is only for an outermost read.

use crate::catalog::{Catalog, Chain, EventField, Leaves, ModifierKind, PoolId, StatId};
use crate::number::Number;
use crate::world::state::{HeldModifier, InstanceId, State, UnitRef};

/// A unit's own numbers.
#[derive(Clone, Copy)]
pub struct Own<'a> {
    catalog: &'a Catalog,
    state: &'a State,
    holder: UnitRef,
    instance: Option<InstanceId>,
}

impl Leaves for &Own<'_> {
    fn event(self, _: EventField) -> Option<Number> {
        None
    }

    #[inline(always)]
    fn stat(self, stat: StatId) -> Option<Number> {
        self.state.stats.get(self.holder, stat).get().or_else(|| self.fresh_stat(stat))
    }

    #[inline(always)]
    fn pool(self, pool: PoolId) -> Number {
        self.state.pools.get(self.holder, pool).value
    }

    fn stacks(self) -> Option<i64> {
        Some(self.state.instance(self.instance?).stacks)
    }
}

impl<'a> Own<'a> {
    #[inline(always)]
    pub fn new(catalog: &'a Catalog, state: &'a State, holder: UnitRef) -> Self {
        Self { catalog, state, holder, instance: None }
    }

    /// Works out and caches a stat, if it is plain.
    #[inline(never)]
    pub fn fresh_stat(&self, stat: StatId) -> Option<Number> {
        let plain = self.catalog.plain.stats[stat].as_ref().filter(|_| self.state.muted.is_none())?;
        let unit = self.state.unit(self.holder);
        let mut value = match unit.bases.iter().find(|base| base.stat == stat) {
            None => plain.base_of(unit.archetype).value(self)?,
            Some(edited) => {
                let base = edited.replaced.or_else(|| self.rarely(plain.base_of(unit.archetype)))?;
                base.plus(edited.added).ok()?
            }
        };
        if plain.has_modifiers {
            value = self.modified(value, unit.modifiers_of(stat))?;
        }
        if let Some(min) = &plain.min {
            value = value.max(self.rarely(min)?);
        }
        if let Some(max) = &plain.max {
            value = value.min(self.rarely(max)?);
        }
        self.state.stats.get(self.holder, stat).set(value);
        Some(value)
    }

    #[inline(never)]
    fn rarely(&self, chain: &Chain) -> Option<Number> {
        chain.value(self)
    }

    #[inline(always)]
    fn modified(&self, mut sum: Number, modifiers: &[HeldModifier]) -> Option<Number> {
        let mut factor = Number::ONE;
        for held in modifiers {
            match held.kind {
                ModifierKind::Add => sum = sum.plus(self.term(held, Number::ZERO)?).ok()?,
                ModifierKind::Increase => factor = factor.plus(self.term(held, Number::ZERO)?).ok()?,
                ModifierKind::Multiply => {}
                ModifierKind::Override => return None,
            }
        }
        let mut value = sum.times(factor).ok()?;
        for held in modifiers.iter().filter(|held| held.kind == ModifierKind::Multiply) {
            value = value.times(self.term(held, Number::ONE)?).ok()?;
        }
        Some(value)
    }

    /// A modifier's value, or `neutral` if it does not count.
    #[inline(always)]
    fn term(&self, held: &HeldModifier, neutral: Number) -> Option<Number> {
        if held.is_constant { Some(held.constant) } else { self.varying_term(held, neutral) }
    }

    #[inline(never)]
    fn varying_term(&self, held: &HeldModifier, neutral: Number) -> Option<Number> {
        let modifier = self.catalog.plain.modifiers[held.modifier].as_ref()?;
        let own = &Self { instance: Some(held.instance), ..*self };
        let counts = modifier.when.as_ref().map_or(Some(true), |when| when.holds(own))?;
        if counts { modifier.value.value(own) } else { Some(neutral) }
    }
}
