//! What a load could not keep.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::Name;

/// What a load could not keep, because the catalog has been edited.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// A sentence for each thing dropped or interrupted. The wording is for people, and may change.
    pub losses: Vec<String>,
    /// The same losses as data, in the same order.
    pub details: Vec<Loss>,
}

/// A `Loss` is one thing that a load dropped or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// This is why it could not be kept.
    pub reason: LossReason,
    /// This is the word for what `name` names, such as `effect`, `pool` or `row`.
    pub kind: &'static str,
    /// This is its name in the save.
    pub name: String,
    /// This counts the units, instances, stacks or charges that it touched.
    pub count: u64,
}

/// A `LossReason` is a way in which saved state did not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LossReason {
    /// The name is no longer declared, or no longer has that type.
    Gone,
    /// An `every` block of the effect is gone or rewritten.
    Rhythms,
    /// The effect allows fewer stacks.
    Stacks,
    /// The effect allows fewer instances, so some were merged.
    Merged,
    /// The effect no longer persists, so the dead lost it.
    OnTheDead,
    /// The effect now has a `lasts` line, so untimed instances were given a time.
    Untimed,
    /// The ability has fewer charges to return.
    SpentCharges,
    /// The pool now takes damage, so it was emptied on the dead.
    PoolOfTheDead,
    /// The pool has a higher `min`, so it was raised.
    BelowMinimum,
    /// The ability could not go on from its `wait`.
    Interrupted,
    /// The unit was in the middle of the ability when it was carried to another world.
    CarriedAway,
    /// The link led to a unit that was not carried over.
    LeftBehind,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { reason, kind, name, count } = self;
        match reason {
            LossReason::Gone => write!(f, "{kind} {name} is gone: dropped {count}"),
            LossReason::Rhythms => write!(f, "an `every` block of {name} is gone or rewritten: dropped {count}"),
            LossReason::Stacks => write!(f, "effect {name} allows fewer stacks: dropped {count}"),
            LossReason::Merged => write!(f, "effect {name} allows fewer instances: merged {count} into another"),
            LossReason::OnTheDead => write!(f, "effect {name} no longer persists: dropped {count} from the dead"),
            LossReason::Untimed => write!(f, "effect {name} no longer lasts for ever: gave a time to {count}"),
            LossReason::SpentCharges => write!(f, "ability {name} has fewer charges to return: dropped {count}"),
            LossReason::PoolOfTheDead => write!(f, "pool {name} now takes damage: emptied it on {count} of the dead"),
            LossReason::BelowMinimum => write!(f, "pool {name} has a higher `min`: raised it on {count}"),
            LossReason::Interrupted => write!(f, "ability {name} has changed: interrupted {count}"),
            LossReason::CarriedAway => write!(f, "ability {name} was under way: interrupted {count}"),
            LossReason::LeftBehind => write!(f, "link {name} led to a unit that was left behind: cleared {count}"),
        }
    }
}

/// Counts each loss for each name.
#[derive(Default)]
pub struct Losses(BTreeMap<(LossReason, &'static str, Name), u64>);

impl Losses {
    /// Counts a loss of what the reason is about: an ability, a pool, a link or an effect.
    pub fn add(&mut self, reason: LossReason, name: &Name, count: u64) {
        let kind = match reason {
            LossReason::SpentCharges | LossReason::Interrupted | LossReason::CarriedAway => "ability",
            LossReason::PoolOfTheDead | LossReason::BelowMinimum => "pool",
            LossReason::LeftBehind => "link",
            _ => "effect",
        };
        if count > 0 {
            self.count((reason, kind, name.clone()), count);
        }
    }

    /// Counts a name of this kind as gone.
    pub fn gone(&mut self, kind: &'static str, name: &Name) {
        self.count((LossReason::Gone, kind, name.clone()), 1);
    }

    /// Looks a name up, and counts it as gone if it is.
    pub fn find<I: Copy>(&mut self, kind: &'static str, index: &FxHashMap<Arc<str>, I>, name: &Name) -> Option<I> {
        let found = index.get(name).copied();
        if found.is_none() {
            self.gone(kind, name);
        }
        found
    }

    pub fn report(&self) -> LoadReport {
        let details: Vec<Loss> = (self.0.iter())
            .map(|(&(reason, kind, ref name), &count)| Loss { reason, kind, name: name.to_string(), count })
            .collect();
        LoadReport { losses: details.iter().map(Loss::to_string).collect(), details }
    }

    fn count(&mut self, key: (LossReason, &'static str, Name), count: u64) {
        let total = self.0.entry(key).or_default();
        *total = total.saturating_add(count);
    }
}
