//! The running counts that a play can ask of a unit.

use super::{AbilityId, EffectId, Named};

/// A count of what a unit has done or undergone since it was made.
#[derive(Clone, Debug)]
pub enum Tally {
    Dealt,
    Taken,
    Healed,
    Uses(Named<AbilityId>),
    Uptime(Named<EffectId>),
}

/// The tallies that one script reads. No others are kept while it runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TalliesRead {
    pub dealt: bool,
    pub taken: bool,
    pub healed: bool,
    /// `None` stands for a path, which may give any ability.
    pub uses: Vec<Option<AbilityId>>,
    /// Likewise for effects.
    pub uptime: Vec<Option<EffectId>>,
}

impl TalliesRead {
    pub fn add(&mut self, tally: &Tally) {
        match tally {
            Tally::Dealt => self.dealt = true,
            Tally::Taken => self.taken = true,
            Tally::Healed => self.healed = true,
            Tally::Uses(ability) => add_name(&mut self.uses, ability),
            Tally::Uptime(effect) => add_name(&mut self.uptime, effect),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_uses(&self, ability: AbilityId) -> bool {
        has_name(&self.uses, ability)
    }

    pub fn has_uptime(&self, effect: EffectId) -> bool {
        has_name(&self.uptime, effect)
    }
}

/// Adds a name to a sorted list.
fn add_name<I: Copy + Ord>(names: &mut Vec<Option<I>>, named: &Named<I>) {
    let name = if let Named::Fixed(id) = named { Some(*id) } else { None };
    if let Err(place) = names.binary_search(&name) {
        names.insert(place, name);
    }
}

fn has_name<I: Copy + Ord>(names: &[Option<I>], id: I) -> bool {
    names.first() == Some(&None) || names.binary_search(&Some(id)).is_ok()
}
