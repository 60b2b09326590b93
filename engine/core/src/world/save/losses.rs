//! What a load could not keep.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::Name;

/// What a load could not keep, because the catalog has been edited.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// A sentence for each thing dropped or interrupted. The wording is for people, and may change.
    pub losses: Vec<String>,
}

/// A way in which saved state did not fit the catalog.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// The name, of this kind, is no longer declared.
    Gone(&'static str),
    Rhythms,
    Stacks,
    Merged,
    OnTheDead,
    Untimed,
    SpentCharges,
    PoolOfTheDead,
    BelowMinimum,
    Interrupted,
}

/// Counts each loss for each name.
#[derive(Default)]
pub struct Losses(BTreeMap<(Loss, Name), u64>);

impl Losses {
    pub fn add(&mut self, loss: Loss, name: &Name, count: u64) {
        if count > 0 {
            let total = self.0.entry((loss, name.clone())).or_default();
            *total = total.saturating_add(count);
        }
    }

    /// Looks a name up, and counts it as gone if it is.
    pub fn find<I: Copy>(&mut self, kind: &'static str, index: &FxHashMap<Arc<str>, I>, name: &Name) -> Option<I> {
        let found = index.get(name).copied();
        self.add(Loss::Gone(kind), name, found.is_none().into());
        found
    }

    pub fn report(&self) -> LoadReport {
        let sentence = |((loss, name), count): (&(Loss, Name), &u64)| match loss {
            Loss::Gone(kind) => format!("{kind} {name} is gone: dropped {count}"),
            Loss::Rhythms => format!("an `every` block of {name} is gone or rewritten: dropped {count}"),
            Loss::Stacks => format!("effect {name} allows fewer stacks: dropped {count}"),
            Loss::Merged => format!("effect {name} allows fewer instances: merged {count} into another"),
            Loss::OnTheDead => format!("effect {name} no longer persists: dropped {count} from the dead"),
            Loss::Untimed => format!("effect {name} no longer lasts for ever: gave a time to {count}"),
            Loss::SpentCharges => format!("ability {name} has fewer charges to return: dropped {count}"),
            Loss::PoolOfTheDead => format!("pool {name} now takes damage: emptied it on {count} of the dead"),
            Loss::BelowMinimum => format!("pool {name} has a higher `min`: raised it on {count}"),
            Loss::Interrupted => format!("ability {name} has changed: interrupted {count}"),
        };
        LoadReport { losses: self.0.iter().map(sentence).collect() }
    }
}
