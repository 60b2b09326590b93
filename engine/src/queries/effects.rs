//! Reads the effects that a unit holds.

use ledger_core::journal::InstanceState;

use crate::handles::sealed::{Handle, Identity};
use crate::{Effect, Error, NamedValues, Unit, Value, World};

/// An instance of an effect on a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldEffect {
    /// What it is an instance of.
    pub effect: Effect,
    /// At least 1.
    pub stacks: u64,
    /// Absent if it is untimed.
    pub ticks_left: Option<u64>,
    /// Since its time last began. With `ticks_left`, the whole of a bar.
    pub ticks_gone: u64,
    /// Who applied it last, unless they have despawned.
    pub source: Option<Unit>,
    /// Whether it came from its archetype's `has` line. A buff bar usually leaves these out.
    pub innate: bool,
}

impl HeldEffect {
    #[inline]
    pub(crate) fn new(catalog: Identity, state: InstanceState) -> Self {
        let InstanceState { effect, stacks, ticks_left, ticks_gone, source, is_innate, .. } = state;
        Self {
            effect: Effect::new(catalog, effect),
            stacks,
            ticks_left,
            ticks_gone,
            source: source.map(Unit),
            innate: is_innate,
        }
    }
}

impl World {
    /// The stacks of an effect on the unit, summed over its instances; 0 if it has none.
    pub fn stacks(&self, unit: Unit, effect: Effect) -> Result<u64, Error> {
        let state = &self.inner.state;
        let instances = state.unit(self.find(unit)?).instances_of(self.catalog.id(effect)?);
        Ok(instances.map(|id| state.instance(id).stacks.unsigned_abs()).sum())
    }

    /// The unit's effect instances, oldest first.
    pub fn effects(&self, unit: Unit) -> Result<impl Iterator<Item = HeldEffect> + '_, Error> {
        let state = &self.inner.state;
        let instances = state.unit(self.find(unit)?).instances.iter().map(|&(_, id)| state.instance(id));
        Ok(instances.map(|instance| HeldEffect::new(self.catalog.identity, state.instance_state(instance))))
    }

    /// For each of the unit's instances of an effect, oldest first, the name and value of each `let`: what is left of a
    /// shield, or how hard a burn ticks.
    pub fn effect_values(&self, unit: Unit, effect: Effect) -> Result<Vec<NamedValues>, Error> {
        let (state, catalog, effect) = (&self.inner.state, &self.catalog.compiled, self.catalog.id(effect)?);
        let values = |id| {
            let lets = catalog.effects[effect].lets.iter().zip(&state.instance(id).lets);
            lets.map(|(declared, value)| (declared.name.text.clone(), Value::of(&state.export(catalog, value))))
                .collect()
        };
        Ok(state.unit(self.find(unit)?).instances_of(effect).map(values).collect())
    }
}
