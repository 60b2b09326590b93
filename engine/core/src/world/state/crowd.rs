//! This module keeps the index of a world with many units in step with them, and searches it.

use super::tree::{Place, Reach, Summary, Tree, cell_of};
use super::watches::Watches;
use super::{State, Unit, UnitRef};
use crate::catalog::Catalog;
use crate::number::Point;

/// A crowd is the index of a world that has had too many units to look at them all.
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    pub(super) tree: Tree,
    /// These are the units whose reach is unknown until the cause ends. Some may have despawned.
    unmeasured: Vec<UnitRef>,
    /// These are the other units that each unit's reach was worked out from.
    watches: Watches,
    /// This grows whenever a unit may have come within the reach of another.
    changes: u64,
}

impl State {
    /// Gives the index, if there are so many units that it is quicker than looking at them all.
    #[inline]
    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_deref().filter(|_| self.slots_in_use() > self.max_units_without_index)
    }

    /// Visits, in no set order, every unit under the nodes that pass a test, and perhaps others. Returns how many nodes
    /// and units it looked at.
    #[inline(always)]
    pub fn search(&self, passes: impl Fn(&Summary) -> bool, mut visit: impl FnMut(UnitRef, &Unit)) -> usize {
        if let Some(crowd) = self.crowd() {
            return crowd.tree.search(
                passes,
                #[inline(always)]
                |slot| {
                    let unit = &self.units[slot as usize];
                    if let Some(id) = unit.id {
                        visit(id, unit);
                    }
                },
            );
        }
        for unit in &self.units {
            if let Some(id) = unit.id {
                visit(id, unit);
            }
        }
        self.slots_in_use()
    }

    /// Puts a new unit in the index, and makes the index if the world has just outgrown doing without.
    pub(super) fn index_new_unit(&mut self, id: UnitRef) {
        if self.crowd.is_some() {
            self.index(id);
        } else if self.slots_in_use() > self.max_units_without_index {
            self.crowd = Some(Box::default());
            self.units_oldest_first().into_iter().for_each(|id| self.index(id));
        }
    }

    fn index(&mut self, id: UnitRef) {
        let place = place_of(self.unit(id));
        if let Some(crowd) = &mut self.crowd {
            crowd.tree.insert(id.slot, place, Reach::UNKNOWN);
            crowd.unmeasured.push(id);
            self.units[id.index()].is_unmeasured = true;
        }
    }

    pub(super) fn unindex(&mut self, catalog: &Catalog, id: UnitRef) {
        if catalog.plans.state_feeds.reach {
            self.invalidate_reach(id);
        }
        if let Some(crowd) = &mut self.crowd {
            crowd.watches.clear(id.slot);
            crowd.tree.remove(id.slot);
        }
    }

    /// Follows a unit that has moved from a point.
    #[inline]
    pub(super) fn index_move(&mut self, id: UnitRef, from: Point) {
        if let Some(crowd) = &mut self.crowd {
            crowd.changes += 1;
            if cell_of(from) != cell_of(self.unit(id).position) {
                self.reindex(id);
            }
        }
    }

    /// Follows a unit whose cell or team has changed, or which has died or risen.
    pub(super) fn reindex(&mut self, id: UnitRef) {
        if let Some(crowd) = &mut self.crowd
            && self.units[id.index()].id == Some(id)
        {
            crowd.put_back(id.slot, &self.units[id.index()], crowd.tree.reach(id.slot));
        }
    }

    /// Says whether the index is up to date about a unit.
    pub(super) fn is_indexed(&self, id: UnitRef) -> bool {
        self.crowd.as_ref().is_none_or(|crowd| crowd.tree.holds(id.slot, place_of(self.unit(id))))
    }

    /// Forgets the reach of a unit, and of every unit whose reach was worked out from it.
    pub(super) fn invalidate_reach(&mut self, id: UnitRef) {
        let Some(crowd) = &mut self.crowd else { return };
        crowd.changes += 1;
        crowd.watches.clear(id.slot);
        let mut next = Some(id.slot);
        while let Some(slot) = next.take().or_else(|| crowd.watches.take_watcher(id)) {
            let unit = &mut self.units[slot as usize];
            if let Some(id) = unit.id
                && !std::mem::replace(&mut unit.is_unmeasured, true)
            {
                crowd.put_back(slot, unit, Reach::UNKNOWN);
                crowd.unmeasured.push(id);
            }
        }
    }

    /// Takes the next unit whose reach is unknown.
    #[inline]
    pub(in crate::world) fn take_unmeasured(&mut self) -> Option<UnitRef> {
        self.crowd.as_mut()?.unmeasured.pop()
    }

    /// Records a unit's reach, with the other units that it was worked out from.
    pub(in crate::world) fn set_reach(&mut self, id: UnitRef, reach: Reach, read: &[UnitRef]) {
        self.unit_mut(id).is_unmeasured = false;
        if let Some(crowd) = &mut self.crowd {
            crowd.put_back(id.slot, &self.units[id.index()], reach);
            read.iter().for_each(|&subject| crowd.watches.add(id, subject));
        }
    }
}

fn place_of(unit: &Unit) -> Place {
    Place::new(unit.position, unit.team, unit.dead)
}

impl Crowd {
    fn put_back(&mut self, slot: u32, unit: &Unit, reach: Reach) {
        self.tree.remove(slot);
        self.tree.insert(slot, place_of(unit), reach);
    }

    /// Gives a count that grows whenever a unit may have come within the reach of another.
    pub fn changes(&self) -> u64 {
        self.changes
    }
}
