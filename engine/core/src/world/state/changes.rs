//! Notes which aspects of which units a cause has written to, so that a game can be told what they have become.

use super::{InstanceId, State, UnitRef};
use crate::catalog::{AbilityId, Catalog, FieldId, LinkId, PoolId};
use crate::journal::Updated;

/// An aspect is a piece of a unit's state that a game can follow. A unit's updates come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// All of it is about to be told.
    Reset,
    /// The unit was put somewhere at once.
    Jump,
    /// It stepped or turned.
    Step,
    Motion,
    /// A pool opened, or its maximum moved.
    Pool(PoolId),
    Link(LinkId),
    Field(FieldId),
    /// This holds the instance's age, which orders it, and its slot.
    Instance(u64, u32),
    Pause,
    Cast,
    Charges(AbilityId),
}

/// These are the writes of the cause under way.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// This says whether writes are noted. Only a game that records events has them noted.
    pub are_noted: bool,
    pub(in crate::world) list: Vec<(UnitRef, Aspect)>,
    /// These are the starts and ends of casts, in order.
    pub(in crate::world) casts: Vec<(UnitRef, Updated)>,
}

impl State {
    #[inline(always)]
    pub(in crate::world) fn note_change(&mut self, unit: UnitRef, aspect: Aspect) {
        if self.changes.are_noted {
            self.changes.list.push((unit, aspect));
        }
    }

    /// Notes that a cast has started or ended.
    #[inline]
    pub(in crate::world) fn note_cast(&mut self, unit: UnitRef, update: Updated) {
        if self.changes.are_noted {
            self.changes.casts.push((unit, update));
        }
    }

    /// Notes that all of a unit is to be told afresh.
    pub(in crate::world) fn note_reset(&mut self, catalog: &Catalog, unit: UnitRef) {
        self.note_change(unit, Aspect::Reset);
        self.note_whole_unit(catalog, unit);
    }

    #[inline(always)]
    pub(super) fn note_instance_change(&mut self, id: InstanceId) {
        if self.changes.are_noted {
            let instance = self.instance(id);
            self.changes.list.push((instance.holder, Aspect::Instance(instance.age, id.0)));
        }
    }

    /// Notes every aspect in which a unit may differ from one that holds nothing.
    pub(in crate::world) fn note_whole_unit(&mut self, catalog: &Catalog, id: UnitRef) {
        if !self.changes.are_noted {
            return;
        }
        let unit = &self.units[id.index()];
        let pools = catalog.pools.ids().filter(|&pool| !self.pools.get(id, pool).is_closed()).map(Aspect::Pool);
        let links = catalog.links.ids().filter(|&link| self.links.get(id, link).is_some()).map(Aspect::Link);
        let instances = unit.instances.iter().map(|&(_, id)| Aspect::Instance(self.instances[id.0 as usize].age, id.0));
        let charges = unit.recharges.iter().filter(|it| it.spent > 0).map(|it| Aspect::Charges(it.ability));
        let others = [
            Some(Aspect::Jump),
            unit.motion.is_some().then_some(Aspect::Motion),
            (unit.pauses > 0).then_some(Aspect::Pause),
            unit.running.is_some().then_some(Aspect::Cast),
        ];
        let aspects = pools.chain(links).chain(catalog.fields.ids().map(Aspect::Field)).chain(instances).chain(charges);
        self.changes.list.extend(aspects.chain(others.into_iter().flatten()).map(|aspect| (id, aspect)));
    }
}
