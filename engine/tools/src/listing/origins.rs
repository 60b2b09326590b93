//! This module finds who holds each effect from the start, and who applies it.

use std::sync::Arc;

use ledger_core::catalog::{Action, Body, Catalog, EffectId, Name, Table, Verb};

/// This lists some names for each effect.
type Names = Table<EffectId, Arc<[Arc<str>]>>;

/// These are the archetypes that hold each effect, and the declarations that apply it.
pub struct EffectOrigins {
    pub held_by: Names,
    pub applied_by: Names,
}

impl EffectOrigins {
    pub fn new(catalog: &Catalog) -> Self {
        let holders = catalog
            .archetypes
            .values()
            .flat_map(|archetype| archetype.innate.iter().map(move |&effect| (effect, &archetype.name)));

        let mut appliers = Vec::new();
        for ability in catalog.abilities.values() {
            let bodies = std::iter::once(&ability.body).chain(&ability.end);
            appliers.extend(bodies.flat_map(applied_in).map(|effect| (effect, &ability.name)));
        }
        for (id, effect) in catalog.effects.iter() {
            let rules = catalog.plans.effect_plans[id].rules.iter().map(|&rule| &catalog.rules[rule].body);
            let beats = effect.beats.iter().map(|beat| &beat.body);
            let bodies = effect.start.iter().chain(&effect.expire).chain(&effect.end).chain(beats).chain(rules);
            appliers.extend(bodies.flat_map(applied_in).map(|applied| (applied, &effect.name)));
        }
        for behaviour in catalog.behaviours.values() {
            let applied = behaviour.lines.iter().filter_map(|line| applied_by(&line.action));
            appliers.extend(applied.map(|effect| (effect, &behaviour.name)));
        }
        Self { held_by: by_effect(catalog, holders), applied_by: by_effect(catalog, appliers) }
    }
}

fn applied_in(body: &Body) -> impl Iterator<Item = EffectId> {
    body.actions().filter_map(|(action, _)| applied_by(action))
}

fn applied_by(action: &Action) -> Option<EffectId> {
    if let Action::On(_, Verb::Apply(application)) = action { application.effect.fixed() } else { None }
}

/// Groups names by effect, without repeats. The pairs come a name at a time, so a repeat is always the last name in its
/// list.
fn by_effect<'a>(catalog: &Catalog, pairs: impl IntoIterator<Item = (EffectId, &'a Name)>) -> Names {
    let mut names: Table<EffectId, Vec<Arc<str>>> = catalog.effects.ids().map(|_| Vec::new()).collect();
    for (effect, name) in pairs {
        if names[effect].last() != Some(&name.text) {
            names[effect].push(name.text.clone());
        }
    }
    names.values().map(|names| names.as_slice().into()).collect()
}
