//! Works out the `says` line of something on a unit's card. It is asked for one at a time, since it may copy the world.

use ledger_core::catalog::{NameType, Value};

use super::Timeline;
use super::view::{Described, DescribedKind, Position};

impl Timeline {
    pub(super) fn says(&self, at: Position, Described { unit, kind, name, target }: &Described) -> Option<String> {
        let name_type = match kind {
            DescribedKind::Ability => NameType::Ability,
            DescribedKind::Effect => NameType::Effect,
            DescribedKind::Archetype => NameType::Archetype,
        };
        let name = Value::Name(name_type, self.catalog.find_name(name_type, name));
        let runner = self.checkpoints.replay(self.recording.steps.moment(at));
        let find = |label: &str| runner.world().state.find(self.find_unit(label)?);
        let (unit, target) = (find(unit)?, target.as_deref().and_then(find));
        runner.world().look(|eval| eval.describe(unit, &name, target))
    }
}
