//! Making units, setting their bases and links, and despawning them.

use std::num::NonZeroU32;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Run;
use crate::catalog::{ArchetypeId, Edit, FieldId, LinkId, PoolId, StatId};
use crate::journal::{Fault, Outcome, Record, UnitNumber};
use crate::number::{ArithmeticFault, Facing, Number, Point};
use crate::world::event::Origin;
use crate::world::limits::max_units;
use crate::world::state::{PoolLevel, UnitRef, Value};

/// What follows `with` in a `make`.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub links: SmallVec<[(LinkId, Option<UnitRef>); 2]>,
    pub bases: SmallVec<[(StatId, Number); 4]>,
    pub pools: SmallVec<[(PoolId, Number); 2]>,
    pub fields: Vec<(FieldId, Value)>,
    pub facing: Facing,
}

impl Run<'_> {
    /// Makes a unit, unless the world has no room for another.
    pub fn make(
        &mut self,
        archetype: ArchetypeId,
        at: Point,
        settings: &Settings,
        name: Option<&Arc<str>>,
        origin: Origin,
    ) -> Option<UnitRef> {
        let number = self.state.units_made.checked_add(1).and_then(NonZeroU32::new);
        let Some(number) = number.filter(|_| self.state.slots_in_use() < max_units(self.catalog)) else {
            self.scratch.cut_short(Fault::TooManyUnits);
            self.journal_notes(origin);
            return None;
        };
        self.state.units_made = number.get();
        self.scratch.count_effort(64 + self.catalog.stats.len() + self.catalog.pools.len());
        let unit = self.state.add_unit(self.catalog, UnitNumber(number), archetype, at);
        let mark = self.journal.open(origin, || Record::Made { unit: unit.number, archetype, name: name.cloned() });

        let maxima_had_moved = self.state.maxima_have_moved();
        self.state.set_opening_values(self.catalog, unit, &settings.links, &settings.bases);
        self.state.set_facing(unit, settings.facing);
        for (field, value) in &settings.fields {
            self.state.replace_field(self.catalog, unit, *field, value.clone());
        }
        self.scratch.count_effort(self.catalog.fields.len());
        self.scratch.count_kept(self.state.fields.row(unit).iter().map(|value| value.members().len()).sum());
        let declared = &self.catalog.archetypes[archetype];
        declared.innate.iter().for_each(|&effect| self.apply_innate(unit, effect, origin));
        self.open_pools(unit, &declared.full, &settings.pools, origin);
        // A fault in the radius is told at once, and not only when the body first meets another.
        self.eval().radius(unit);
        self.state.finish_new_unit(maxima_had_moved);
        self.state.note_whole_unit(self.catalog, unit);

        self.for_each_instance(unit, |instance| instance.innate, Self::start_instance);
        self.journal.close(mark);
        Some(unit)
    }

    fn open_pools(&mut self, unit: UnitRef, full: &[PoolId], given: &[(PoolId, Number)], origin: Origin) {
        // One pool's maximum may read another pool, so the fill is repeated until nothing moves.
        for _ in 0..=full.len() {
            let mut moved_a_bound = false;
            for pool in self.catalog.pools.ids() {
                let max = self.watching(unit, pool, |eval| eval.maximum(unit, pool));
                let value = if full.contains(&pool) { max } else { Number::ZERO };
                if self.state.open_pool(self.catalog, unit, pool, PoolLevel { value, max }) {
                    moved_a_bound |= self.catalog.plans.pool_plans[pool].feeds.bound;
                }
            }
            if !moved_a_bound {
                break;
            }
        }
        for &(pool, value) in given {
            let max = self.eval().maximum(unit, pool);
            let value = self.rounded(pool, value).clamp(self.catalog.pools[pool].min, max);
            self.state.open_pool(self.catalog, unit, pool, PoolLevel { value, max });
        }
        self.note_opening_pools(unit, origin);
    }

    pub(in crate::world) fn note_opening_pools(&mut self, unit: UnitRef, origin: Origin) {
        for pool in self.catalog.pools.ids() {
            let value = self.state.pools.get(unit, pool).value;
            if value != Number::ZERO {
                self.note(origin, || Record::Opened { unit: unit.number, pool, value });
            }
        }
    }

    pub fn edit_base(&mut self, unit: UnitRef, stat: StatId, edit: Edit, value: Number, origin: Origin) -> Outcome {
        let mut sum = Ok(Number::ZERO);
        self.state.edit_base(self.catalog, unit, stat, |base| {
            match edit {
                Edit::Set => base.replaced = Some(value),
                Edit::Add => sum = base.added.plus(value),
            }
            base.added = sum.unwrap_or_else(ArithmeticFault::fallback);
        });
        self.read(origin, |eval| eval.checked(sum));
        self.note(origin, || Record::BaseSet { unit: unit.number, stat, value, added: edit == Edit::Add });
        Outcome::Done
    }

    pub fn set_link(&mut self, unit: UnitRef, link: LinkId, to: Option<UnitRef>, origin: Origin) -> Outcome {
        self.state.set_link(self.catalog, unit, link, to);
        self.note(origin, || Record::LinkSet { unit: unit.number, link, to: to.map(|to| to.number) });
        Outcome::Done
    }

    pub fn despawn(&mut self, unit: UnitRef, origin: Origin) -> Outcome {
        if !self.state.begin_leaving(unit) {
            return Outcome::Done;
        }
        let mark = self.journal.open(origin, || Record::Despawned(unit.number));
        self.interrupt(unit, origin);
        self.remove_where(unit, origin, |_| true);
        // What those `end` blocks started on it ends too, or goes with it.
        self.interrupt(unit, origin);
        self.for_each_instance(unit, |_| true, |run, id| run.state.detach(run.catalog, id));
        self.state.end_motion(unit);
        self.scratch.count_scan(if self.state.unit(unit).is_team { self.state.units.len() } else { 0 });
        self.state.remove_unit(self.catalog, unit);
        self.journal.close(mark);
        Outcome::Done
    }
}
