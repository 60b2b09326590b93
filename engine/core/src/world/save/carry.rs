//! Carries units from one world to another, as a save that holds only them.

use std::num::NonZeroU32;

use super::format::{Additions, Save};
use super::refit::Refit;
use super::{LoadError, LoadReport, LossReason, Selection, decode};
use crate::journal::{Datum, UnitNumber};
use crate::world::World;
use crate::world::limits::{MAX_INSTANCES, max_units};

impl World {
    /// Writes a save that holds only these units. What they say of other units is kept, and dropped by a load.
    pub fn save_units(&self, units: &[UnitNumber]) -> Vec<u8> {
        let mut units = units.to_vec();
        units.sort_unstable();
        self.write(&Selection::new(self, |unit| units.binary_search(&unit).is_ok()))
    }

    /// Adds every unit of a save to this world. Gives the old and the new number of each, oldest first.
    pub fn load_units(&mut self, bytes: &[u8]) -> Result<(Vec<[UnitNumber; 2]>, LoadReport), LoadError> {
        let (mut save, outline, mut additions) = decode(bytes)?;
        save.validate(&self.catalog)?;
        let units_made = self.state.units_made;
        let has_room = self.state.slots_in_use() + save.units.len() <= max_units(&self.catalog)
            && self.state.instances_in_use() + save.instances.len() <= MAX_INSTANCES;
        let made_after = units_made.checked_add(save.units.len() as u32).filter(|_| has_room);
        self.state.units_made = made_after.ok_or(LoadError::TooLarge)?;

        let old: Vec<UnitNumber> = save.units.iter().map(|unit| unit.number).collect();
        let renumber = |unit| NonZeroU32::new(units_made + 1 + old.binary_search(&unit).ok()? as u32).map(UnitNumber);
        let mut refit = Refit::new(&self.catalog, &outline);
        (refit.is_carried, refit.announces) = (true, true);
        for (link, to) in save.units.iter().flat_map(|unit| &unit.links) {
            refit.losses.add(LossReason::LeftBehind, link, renumber(*to).is_none().into());
        }
        renumber_all(&mut save, &mut additions, &renumber);
        let report = self.run().restore(&save, &additions, refit);
        let pairs = old.iter().filter_map(|&unit| Some([unit, self.state.find(renumber(unit)?)?.number]));
        Ok((pairs.collect(), report))
    }
}

/// Gives each unit its new number wherever a save names it, and drops all that names any other or belongs to its place.
fn renumber_all(save: &mut Save, additions: &mut Additions, renumber: &dyn Fn(UnitNumber) -> Option<UnitNumber>) {
    let keep = |unit: &mut UnitNumber| renumber(*unit).map(|new| *unit = new).is_some();
    let in_datum = |datum: &mut Datum| match datum {
        Datum::Unit(unit) => *unit = unit.and_then(renumber),
        Datum::Group(units) => units.retain_mut(keep),
        _ => {}
    };
    for unit in &mut save.units {
        keep(&mut unit.number);
        unit.links.retain_mut(|link| keep(&mut link.1));
        (unit.draws, unit.motion, unit.met) = (0, None, Vec::new());
    }
    save.instances.retain_mut(|instance| {
        instance.source = instance.source.and_then(renumber);
        instance.lets.iter_mut().for_each(|(_, datum)| in_datum(datum));
        keep(&mut instance.holder)
    });
    save.waits.retain_mut(|wait| {
        wait.targets.iter_mut().for_each(|target| *target = target.and_then(renumber));
        keep(&mut wait.unit)
    });
    additions.fields.retain_mut(|(unit, _, datum)| {
        in_datum(datum);
        keep(unit)
    });
    additions.facings.retain_mut(|facing| keep(&mut facing.0));
    additions.triggered.clear();
}
