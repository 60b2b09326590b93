//! This module adds up damage by the side and the unit that dealt it, and by the ability behind it.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::{AbilityId, Catalog, EffectId, EventKind, EventName, NameType};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber};
use ledger_core::number::Number;
use ledger_core::world::World;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::DamageShare;
use crate::play::Narrator;

/// This says whose line dealt a hit, by its index in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Dealer {
    Ability(u32),
    Effect(u32),
    Archetype(u32),
    /// This is a step of the play, or a line of a behaviour.
    Other,
}

/// This is all that the table tells hits apart by. A unit is a number within a run, and a name across runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
struct Origin<Unit> {
    side: Option<Unit>,
    source: Option<Unit>,
    dealer: Dealer,
    ability: Option<u32>,
}

/// This is the damage of some runs, in millionths.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DamageTotals(BTreeMap<Origin<Arc<str>>, i128>);

/// A hit counter follows the journal of one run.
#[derive(Default)]
pub struct HitCounter {
    totals: FxHashMap<Origin<UnitNumber>, i128>,
    /// This gives the ability that made a unit or, with an effect, that last applied that effect to it.
    abilities: FxHashMap<(UnitNumber, Option<EffectId>), AbilityId>,
}

impl HitCounter {
    /// Adds the damage that landed or was absorbed in a piece of the journal.
    pub fn record(&mut self, entries: &[Entry], world: &World) {
        for (index, entry) in entries.iter().enumerate() {
            match &entry.record {
                Record::Event(event) if event.kind == EventKind::Damage => {
                    let dealt = event.absorbed.saturating_sub(event.delta);
                    if event.outcome == Outcome::Done || dealt != Number::ZERO {
                        let (source, dealer) = (event.source, dealer_of(&world.catalog, entries, index));
                        let ability = self.ability_behind(&world.catalog, entries, index, source).map(|id| id.0);
                        let side = source.and_then(|source| side_of(source, world));
                        *self.totals.entry(Origin { side, source, dealer, ability }).or_default() += dealt.wide();
                    }
                }
                Record::Event(event)
                    if let (EventKind::Apply, Outcome::Done, Some(EventName::Effect(effect)), Some(holder)) =
                        (event.kind, event.outcome, event.name, event.target) =>
                {
                    match self.ability_behind(&world.catalog, entries, index, event.source) {
                        Some(ability) => self.abilities.insert((holder, Some(effect)), ability),
                        None => self.abilities.remove(&(holder, Some(effect))),
                    };
                }
                Record::Made { unit, .. }
                    if let Some(ability) = self.ability_behind(&world.catalog, entries, index, None) =>
                {
                    self.abilities.insert((*unit, None), ability);
                }
                _ => {}
            }
        }
    }

    /// Finds the ability whose body led to an entry, at once or through an effect that it applied or a unit that it made.
    /// A unit that answers another's ability, as thorns do, is not credited with it.
    fn ability_behind(
        &self,
        catalog: &Catalog,
        entries: &[Entry],
        index: usize,
        credited: Option<UnitNumber>,
    ) -> Option<AbilityId> {
        let of_unit = |unit: UnitNumber| self.abilities.get(&(unit, None)).copied();
        let of_effect = |unit, effect| self.abilities.get(&(unit, Some(effect))).copied().or_else(|| of_unit(unit));
        let mut answering = None;
        for record in ancestors(entries, index) {
            let (user, ability) = match *record {
                Record::Rule { rule, holder, .. } => match of_effect(holder, catalog.rules[rule].effect) {
                    Some(ability) => (None, Some(ability)),
                    None => {
                        answering.get_or_insert(credited.unwrap_or(holder));
                        continue;
                    }
                },
                Record::Cause(Cause::Beat(unit, effect) | Cause::Expiry(unit, effect)) => {
                    (None, of_effect(unit, effect))
                }
                Record::Cause(Cause::Behaviour(unit) | Cause::Motion(unit)) => (None, of_unit(unit)),
                Record::Cause(Cause::Resume(unit, ability))
                | Record::Interrupted { unit, ability }
                | Record::Triggered { unit, ability, .. } => (Some(unit), Some(ability)),
                Record::Event(ref event) if let Some(EventName::Ability(ability)) = event.name => {
                    (event.source, Some(ability))
                }
                Record::Event(ref event) if answering.is_some() && event.source != answering => return None,
                _ => continue,
            };
            return ability.filter(|_| answering.is_none() || user.is_none() || user == answering);
        }
        None
    }
}

impl DamageTotals {
    pub fn add_run(&mut self, hits: HitCounter, narrator: &Narrator) {
        for (Origin { side, source, dealer, ability }, total) in hits.totals {
            let side = side.map(|side| narrator.label(side).into());
            let source = source.and_then(|source| narrator.made_as(source)).cloned();
            *self.0.entry(Origin { side, source, dealer, ability }).or_default() += total;
        }
    }

    pub fn append(&mut self, later: Self) {
        later.0.into_iter().for_each(|(origin, total)| *self.0.entry(origin).or_default() += total);
    }

    /// Gives the mean of a run for each origin, with those of one side together. A unit with no side is a side of its own.
    pub fn shares(&self, catalog: &Catalog, runs: u32) -> Vec<DamageShare> {
        let side_of =
            |origin: &Origin<Arc<str>>| (origin.side.is_none(), origin.side.clone().or(origin.source.clone()));
        let mut sides = BTreeMap::<_, i128>::new();
        self.0.iter().for_each(|(origin, total)| *sides.entry(side_of(origin)).or_default() += total);
        let mut rows: Vec<_> = self.0.iter().map(|(origin, &total)| (sides[&side_of(origin)], origin, total)).collect();
        rows.sort_by_cached_key(|&(of_side, origin, total)| (-of_side, side_of(origin), -total));
        let share = |(of_side, origin, total): (i128, &Origin<Arc<str>>, i128)| DamageShare {
            side: origin.side.as_deref().map(str::to_owned),
            source: origin.source.as_deref().unwrap_or("none").to_owned(),
            by: match origin.dealer {
                Dealer::Ability(index) => catalog.name_of(NameType::Ability, index).to_string(),
                Dealer::Effect(index) => catalog.name_of(NameType::Effect, index).to_string(),
                Dealer::Archetype(index) => catalog.name_of(NameType::Archetype, index).to_string(),
                Dealer::Other => "deal".to_owned(),
            },
            ability: origin.ability.map(|index| catalog.name_of(NameType::Ability, index).to_string()),
            mean: Number::from_ratio(total, runs.into()).unwrap_or_else(|fault| fault.fallback()),
            share: Number::from_ratio(total.saturating_mul(Number::SCALE.into()), of_side).unwrap_or_default(),
        };
        rows.into_iter().map(share).collect()
    }
}

/// Gives the unit that a unit's allegiance link names.
fn side_of(unit: UnitNumber, world: &World) -> Option<UnitNumber> {
    let link = world.catalog.allegiance?;
    world.state.links.get(world.state.find(unit)?, link).map(|side| side.number)
}

/// Gives the records above an entry, nearest first.
fn ancestors(entries: &[Entry], index: usize) -> impl Iterator<Item = &Record> {
    let parent =
        |&index: &usize| (entries[index].parent_offset != 0).then(|| index - entries[index].parent_offset as usize);
    std::iter::successors(parent(&index), parent).map(|index| &entries[index].record)
}

/// Finds the ability, effect or archetype whose line dealt an entry's damage.
fn dealer_of(catalog: &Catalog, entries: &[Entry], index: usize) -> Dealer {
    let dealer = |record: &Record| match record {
        Record::Rule { rule, .. } => Some(Dealer::Effect(catalog.rules[*rule].effect.0)),
        Record::Cause(Cause::Beat(_, effect)) => Some(Dealer::Effect(effect.0)),
        Record::Cause(Cause::Resume(_, ability))
        | Record::Interrupted { ability, .. }
        | Record::Triggered { ability, .. } => Some(Dealer::Ability(ability.0)),
        Record::Made { archetype, .. } => Some(Dealer::Archetype(archetype.0)),
        Record::Event(event) => match event.name? {
            EventName::Ability(ability) => Some(Dealer::Ability(ability.0)),
            EventName::Effect(effect) => Some(Dealer::Effect(effect.0)),
            EventName::Pool(_) | EventName::Custom(_) => None,
        },
        _ => None,
    };
    ancestors(entries, index).find_map(dealer).unwrap_or(Dealer::Other)
}
