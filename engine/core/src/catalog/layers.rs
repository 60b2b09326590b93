//! Finds archetypes that fill a shield's pool but hold nothing that absorbs into it.

use super::{Action, Alteration, ArchetypeId, Catalog, EffectId, PoolId, Sink, Table};

/// `archetype` fills `pool` but has no innate absorb into it, while `holder` has one in `effect`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MissingLayer {
    pub archetype: ArchetypeId,
    pub pool: PoolId,
    pub effect: EffectId,
    pub holder: ArchetypeId,
}

impl Catalog {
    /// One for each archetype and pool, in catalog order, naming the first archetype that has the layer.
    pub fn missing_layers(&self) -> Vec<MissingLayer> {
        let mut first_layers: Table<PoolId, Option<(EffectId, ArchetypeId)>> = self.pools.ids().map(|_| None).collect();
        for (holder, archetype) in self.archetypes.iter() {
            for &effect in &archetype.innate {
                for pool in self.absorbs_into(effect) {
                    first_layers[pool].get_or_insert((effect, holder));
                }
            }
        }
        let mut missing = Vec::new();
        for (id, archetype) in self.archetypes.iter() {
            for &pool in &archetype.full {
                let Some((effect, holder)) = first_layers[pool] else { continue };
                if !archetype.innate.iter().any(|&innate| self.absorbs_into(innate).any(|into| into == pool)) {
                    missing.push(MissingLayer { archetype: id, pool, effect, holder });
                }
            }
        }
        missing
    }

    fn absorbs_into(&self, effect: EffectId) -> impl Iterator<Item = PoolId> {
        let actions = self.plans.effect_plans[effect].rules.iter().flat_map(|&rule| self.rules[rule].body.actions());
        actions.filter_map(|(action, _)| match action {
            Action::Alter(Alteration::Absorb { into: Sink::Pool(pool), .. }) => Some(*pool),
            _ => None,
        })
    }
}
