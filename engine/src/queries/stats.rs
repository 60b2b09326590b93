//! Reads a stat, and what it is made of.

use ledger_core::catalog;
use ledger_core::world::inspect::{ModifierPart, Standing};

use crate::handles::sealed::Handle;
use crate::numbers::float;
use crate::{Effect, Error, Stat, Unit, World};

/// A `StatParts` is a stat's value with all that it is made of, for a character sheet.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatParts {
    /// What [`World::stat`] gives.
    pub value: f64,
    /// Before any modifier, with what `add` has put on top.
    pub base: f64,
    /// Those of every effect that the unit holds, in catalog order.
    pub modifiers: Vec<Modifier>,
    /// The stat's `min`, if it has one.
    pub min: Option<f64>,
    /// The stat's `max`, if it has one.
    pub max: Option<f64>,
}

/// A `Modifier` is one line of one instance that changes a stat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The effect that it is a line of.
    pub effect: Effect,
    /// What it does with its value.
    pub kind: ModifierKind,
    /// Negative for `-` and `reduced`. An `increased 20%` is 0.2.
    pub value: f64,
    /// False if its `when` does not hold, or a stronger modifier or an override has taken its place.
    pub counts: bool,
}

/// A `ModifierKind` is the step of a stat's formula at which a modifier counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModifierKind {
    /// `+` or `-`.
    Add,
    /// `increased` or `reduced`.
    Increase,
    /// `x`.
    Multiply,
    /// `=`.
    Override,
}

impl World {
    /// A stat's value, with its modifiers.
    #[inline]
    pub fn stat(&self, unit: Unit, stat: Stat) -> Result<f64, Error> {
        Ok(float(self.inner.stat(self.find(unit)?, self.catalog.id(stat)?)))
    }

    /// A stat's base, modifiers and limits.
    pub fn stat_parts(&self, unit: Unit, stat: Stat) -> Result<StatParts, Error> {
        let parts = self.inner.stat_parts(self.find(unit)?, self.catalog.id(stat)?);
        let modifier = |part: &ModifierPart| Modifier {
            effect: Effect::new(self.catalog.identity, part.modifier.effect),
            kind: match part.modifier.kind {
                catalog::ModifierKind::Add => ModifierKind::Add,
                catalog::ModifierKind::Increase => ModifierKind::Increase,
                catalog::ModifierKind::Multiply => ModifierKind::Multiply,
                catalog::ModifierKind::Override => ModifierKind::Override,
            },
            value: float(part.value),
            counts: part.standing == Standing::Counts,
        };
        Ok(StatParts {
            value: float(parts.value),
            base: float(parts.base),
            modifiers: parts.modifiers.iter().map(modifier).collect(),
            min: parts.min.map(float),
            max: parts.max.map(float),
        })
    }
}
