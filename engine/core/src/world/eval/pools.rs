//! Pools' maxima, and what settling would do to them.

use super::{Eval, Frame};
use crate::catalog::{Pool, PoolId};
use crate::number::{ArithmeticFault, Number};
use crate::world::scratch::Note;
use crate::world::state::{PoolLevel, UnitRef};

impl Eval<'_> {
    /// The pool as it would be if it settled now.
    #[inline]
    pub fn level(&mut self, unit: UnitRef, pool: PoolId) -> PoolLevel {
        if self.state.unit(unit).settling.may_be_due() {
            self.settled(unit, pool)
        } else {
            *self.state.pools.get(unit, pool)
        }
    }

    #[inline(never)]
    pub fn settled(&mut self, unit: UnitRef, pool: PoolId) -> PoolLevel {
        let (old, max) = (*self.state.pools.get(unit, pool), self.maximum(unit, pool));
        let pool = &self.catalog.pools[pool];
        let scales = pool.keeps_ratio && max != old.max && old.max > Number::ZERO && old.value > Number::ZERO;
        let value = if scales { scaled(pool, old, max) } else { old.value };
        PoolLevel { value: value.min(max), max }
    }

    /// Works out a pool's maximum. No action reads it, so a fault in its stat is not journalled.
    pub fn maximum(&mut self, unit: UnitRef, pool: PoolId) -> Number {
        let pool = &self.catalog.pools[pool];
        let max = self.unseen(|eval| eval.number(&pool.max, &Frame::of(unit))).max(Number::ZERO);
        if pool.whole { Number::whole(max.count()) } else { max }
    }

    /// Works out the radius of the unit's body, if it has one.
    pub fn radius(&mut self, unit: UnitRef) -> Option<Number> {
        let radius = self.catalog.archetypes[self.state.unit(unit).archetype].radius.as_ref()?;
        Some(
            self.unseen(|eval| eval.at(&radius.span, |eval| eval.number(&radius.value, &Frame::of(unit))))
                .max(Number::ZERO),
        )
    }

    /// Evaluates, and forgets the faults met inside stats.
    #[inline]
    pub fn unseen<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scratch.notes.len();
        let result = evaluate(self);
        if self.scratch.notes.len() > before {
            self.scratch.notes.extract_if(before.., |note| matches!(note, Note::StatFault(..))).for_each(drop);
        }
        result
    }
}

/// The value in proportion to a new maximum, rounded once, and never down to 0.
fn scaled(pool: &Pool, old: PoolLevel, max: Number) -> Number {
    let grain = if pool.whole { Number::SCALE } else { 1 };
    let grains = Number::from_ratio(old.value.wide() * max.wide(), old.max.wide() * i128::from(grain));
    Number::from_millionths(grains.unwrap_or_else(ArithmeticFault::fallback).millionths().max(1).saturating_mul(grain))
}
