//! Works out which ability or effect each hit was dealt with.

use ledger_core::catalog::{AbilityId, ArchetypeId, Catalog, EffectId, EventKind, EventName};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber};
use rustc_hash::FxHashMap;

use super::lines::ancestors;

/// What something was done with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Means {
    /// The ability that did it, or that applied the effect or made the unit that did.
    ability: Option<AbilityId>,
    origin: Origin,
}

/// The kind of declaration that holds the line that did it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Ability,
    Effect(EffectId),
    Archetype(ArchetypeId),
    Behaviour,
    Step,
    /// The engine did it unasked, as when a pool follows its maximum down.
    #[default]
    Engine,
}

/// The abilities behind the effects and the units of a run.
#[derive(Default)]
pub struct Attribution {
    /// This is `None` for an effect that no ability applied, or that came to its holder in more than one way.
    applied_by: FxHashMap<(UnitNumber, EffectId), Option<AbilityId>>,
    made_by: FxHashMap<UnitNumber, AbilityId>,
}

impl Attribution {
    /// Gives the means of an entry, and remembers its ability if the entry applies an effect or makes a unit.
    pub fn observe(&mut self, entries: &[Entry], index: usize, catalog: &Catalog) -> Means {
        let means = ancestors(entries, index).find_map(|above| self.means_below(above, catalog)).unwrap_or_default();
        if let Record::Made { unit, .. } = entries[index].record {
            self.made_by.extend(means.ability.map(|ability| (unit, ability)));
        } else if let Record::Event(event) = &entries[index].record
            && let (EventKind::Apply, Outcome::Done) = (event.kind, event.outcome)
            && let (Some(holder), Some(EventName::Effect(effect))) = (event.target, event.name)
        {
            let known = self.applied_by.entry((holder, effect)).or_insert(means.ability);
            *known = known.filter(|&known| Some(known) == means.ability);
        }
        means
    }

    /// Gives the means of an entry's children, or `None` where they share the entry's own.
    fn means_below(&self, entry: &Entry, catalog: &Catalog) -> Option<Means> {
        let of_ability = |ability| Means { ability: Some(ability), origin: Origin::Ability };
        let of_effect = |holder, effect| {
            let applied_by = self.applied_by.get(&(holder, effect)).copied();
            let ability = applied_by.unwrap_or_else(|| self.made_by.get(&holder).copied());
            Means { ability, origin: Origin::Effect(effect) }
        };
        Some(match entry.record {
            Record::Rule { rule, holder, .. } => of_effect(holder, catalog.rules[rule].effect),
            Record::Cause(Cause::Beat(holder, effect) | Cause::Expiry(holder, effect)) => of_effect(holder, effect),
            Record::Cause(Cause::Resume(_, ability))
            | Record::Interrupted { ability, .. }
            | Record::Triggered { ability, .. } => of_ability(ability),
            Record::Cause(Cause::Behaviour(_)) => Means { ability: None, origin: Origin::Behaviour },
            Record::Cause(Cause::Command) => Means { ability: None, origin: Origin::Step },
            Record::Made { unit, archetype, .. } => {
                Means { ability: self.made_by.get(&unit).copied(), origin: Origin::Archetype(archetype) }
            }
            Record::Event(ref event) => match event.name? {
                EventName::Ability(ability) => of_ability(ability),
                EventName::Effect(effect) => of_effect(event.target?, effect),
                EventName::Pool(_) | EventName::Custom(_) => return None,
            },
            Record::Cause(Cause::Recharge(..) | Cause::Motion(_) | Cause::Load)
            | Record::Moved { .. }
            | Record::Opened { .. }
            | Record::Despawned(_)
            | Record::Died(_)
            | Record::Revived(_)
            | Record::Recharged { .. }
            | Record::StacksRemoved { .. }
            | Record::BaseSet { .. }
            | Record::LinkSet { .. }
            | Record::Placed { .. }
            | Record::MotionStarted { .. }
            | Record::Halted(_)
            | Record::Cue { .. }
            | Record::Unmet(_)
            | Record::Fault(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => return None,
        })
    }
}

impl Means {
    /// Gives its name, such as `Slash`, or `Ignite (Burning)` for an effect that an ability applied.
    pub fn name(self, catalog: &Catalog) -> String {
        let ability = self.ability.map(|ability| &catalog.abilities[ability].name);
        let origin = match self.origin {
            Origin::Ability => return ability.map(ToString::to_string).unwrap_or_default(),
            Origin::Effect(effect) => &*catalog.effects[effect].name.text,
            Origin::Archetype(archetype) => &*catalog.archetypes[archetype].name.text,
            Origin::Behaviour => "a behaviour",
            Origin::Step => "a step of the play",
            Origin::Engine => "no rule",
        };
        ability.map_or_else(|| origin.to_owned(), |ability| format!("{ability} ({origin})"))
    }
}
