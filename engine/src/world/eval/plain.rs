//! A short cut for the commonest stats: arithmetic on the holder's own stats and pools.
//!
//! Such a read can meet no cycle and no limit, so it needs none of the bookkeeping of the general way. It gives up on
//! anything else, a fault included, and the general way then starts afresh.

use crate::catalog::{Catalog, Condition, MAX_STAT_DEPTH, ModifierKind, NumberExpr, StatId, UnitExpr};
use crate::number::Number;
use crate::world::state::{HeldModifier, State, Unit, UnitRef};

/// Works out and caches a stat, if it is plain. Only for an outermost read.
#[inline]
pub fn plain_stat(catalog: &Catalog, state: &State, id: UnitRef, stat: StatId) -> Option<Number> {
    if catalog.plans.stat_plans[stat].height > MAX_STAT_DEPTH {
        return None;
    }
    Plain { catalog, state, id, unit: state.unit(id) }.fresh_stat(stat)
}

struct Plain<'a> {
    catalog: &'a Catalog,
    state: &'a State,
    id: UnitRef,
    unit: &'a Unit,
}

impl Plain<'_> {
    #[inline(never)]
    fn fresh_stat(&self, stat: StatId) -> Option<Number> {
        let plan = &self.catalog.plans.stat_plans[stat];
        if plan.volatile {
            return None;
        }
        let edited = self.unit.bases.iter().find(|base| base.stat == stat);
        let mut value = match edited.and_then(|base| base.replaced) {
            Some(replaced) => replaced,
            None => self
                .catalog
                .base_formula(self.unit.archetype, stat)
                .map_or(Some(Number::ZERO), |base| self.number(&base.value, None))?,
        };
        if let Some(edited) = edited {
            value = value.plus(edited.added).ok()?;
        }
        let modifiers = self.unit.modifiers_of(stat);
        if !modifiers.is_empty() {
            value = self.modified(value, modifiers)?;
        }
        let declared = &self.catalog.stats[stat];
        if let Some(min) = &declared.min {
            value = value.max(self.number(&min.value, None)?);
        }
        if let Some(max) = &declared.max {
            value = value.min(self.number(&max.value, None)?);
        }
        self.state.stats.get(self.id, stat).set(value);
        Some(value)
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
        match held.constant {
            Some(constant) if self.state.muted != Some(held.instance) => Some(constant),
            _ => self.varying_term(held, neutral),
        }
    }

    #[inline(never)]
    fn varying_term(&self, held: &HeldModifier, neutral: Number) -> Option<Number> {
        let modifier = &self.catalog.modifiers[held.modifier];
        if modifier.strongest.is_some() || self.catalog.plans.volatile_modifiers[held.modifier] {
            return None;
        }
        let counts = match &modifier.when {
            _ if self.state.muted == Some(held.instance) => false,
            None => true,
            Some(Condition::Compare(comparison)) => {
                let [left, right] = &comparison.sides;
                comparison.relation.holds(self.number(left, Some(held))?, self.number(right, Some(held))?)
            }
            Some(_) => return None,
        };
        if counts { self.number(&modifier.value, Some(held)) } else { Some(neutral) }
    }

    #[inline(always)]
    fn number(&self, expression: &NumberExpr, held: Option<&HeldModifier>) -> Option<Number> {
        match expression {
            NumberExpr::Constant(number) => Some(*number),
            NumberExpr::Stat(UnitExpr::Holder, stat) => {
                self.state.stats.get(self.id, *stat).get().or_else(|| self.fresh_stat(*stat))
            }
            _ => self.compute(expression, held),
        }
    }

    #[inline(never)]
    fn compute(&self, expression: &NumberExpr, held: Option<&HeldModifier>) -> Option<Number> {
        match expression {
            NumberExpr::Binary(operator, operands) => {
                operator.apply(self.number(&operands[0], held)?, self.number(&operands[1], held)?).ok()
            }
            NumberExpr::Pool(UnitExpr::Holder, pool) => Some(self.state.pools.get(self.id, *pool).value),
            NumberExpr::SelfStacks => Some(Number::whole(self.state.instance(held?.instance).stacks)),
            _ => None,
        }
    }
}
