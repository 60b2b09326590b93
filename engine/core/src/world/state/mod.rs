//! A world's state as plain data, with the indexes that keep work in proportion to what happens.

mod cache;
mod changes;
mod crowd;
mod data;
mod growth;
mod hooks;
mod instance;
mod invariants;
mod nearest;
mod overhearing;
mod pools;
mod rows;
mod schedule;
mod space;
mod timers;
mod tree;
mod unit;
mod watches;

use cache::CachedStat;
pub use changes::{Aspect, Changes};
use crowd::Crowd;
pub use hooks::Hooks;
pub use instance::{Instance, InstanceId, InstanceStatus, Rhythm};
pub use nearest::{Nearest, Queue};
pub use overhearing::Listing;
use overhearing::Overhearing;
use pools::Unsettled;
pub use pools::{PoolLevel, Settling};
pub use rows::Rows;
use rustc_hash::FxHashMap;
pub use space::{Contact, Motion};
pub use timers::{Timer, TimerKind, Timers, carry_ticks, duration_of, whole_ticks};
pub use tree::{Area, Reach, Summary};
pub use unit::{Aim, Base, HeldModifier, Recharge, Running, Unit, Waiting};

use crate::catalog::{ArchetypeId, Catalog, FieldId, LinkId, PoolId, StatId, UnitNumber};
pub use crate::catalog::{Group, UnitRef, Value};
use crate::number::{Number, Point};

/// All that a world holds but its dice.
///
/// Units, instances and their rows are written only through this module's methods, each of which invalidates whatever
/// depends on what it wrote.
#[derive(Clone, Debug)]
pub struct State {
    pub now: u64,
    /// The timer that is running. Before the tick's first beat it is the lowest, and after its last expiry, absent.
    pub(super) turn: Option<(TimerKind, u64)>,
    pub(super) timers: Timers,
    timers_before_tidying: usize,
    /// The age of the next instance or activation.
    pub(super) next_age: u64,

    pub units_made: u32,
    pub units: Vec<Unit>,
    slots: FxHashMap<UnitNumber, u32>,
    free_slots: Vec<u32>,
    /// Freed when the cause ends, so that nothing under way finds its slot taken.
    ended_slots: Vec<u32>,
    stats: Rows<StatId, CachedStat>,
    pub pools: Rows<PoolId, PoolLevel>,
    pub links: Rows<LinkId, Option<UnitRef>>,
    pub fields: Rows<FieldId, Value>,

    pub instances: Vec<Instance>,
    /// Each instance's status is kept apart, since every rule's turn reads it and few read more. So they all stay in the
    /// processor's cache.
    statuses: Vec<InstanceStatus>,
    pub changes: Changes,
    /// The rules that hear other units' events, whoever holds them.
    pub(super) overhearing: Overhearing,
    /// Its modifiers do not count, since its own values are being worked out afresh.
    pub(super) muted: Option<InstanceId>,
    free_instances: Vec<InstanceId>,
    ended_instances: Vec<InstanceId>,

    unsettled: Unsettled,
    /// The units in motion. This and the next list may hold units that have since despawned.
    pub(super) movers: Vec<UnitRef>,
    /// The units with a behaviour, oldest first.
    pub(super) actors: Vec<UnitRef>,

    /// Every behaviour came to nothing on its last turn, whatever the time, and nothing has happened since. So each
    /// would come to nothing again.
    pub(super) behaviours_are_idle: bool,
    /// Nothing happens before this tick, unless a command comes first.
    pub(super) idle_until_tick: u64,

    crowd: Option<Box<Crowd>>,
    max_units_without_index: usize,
}

impl State {
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            now: 0,
            turn: None,
            timers: Timers::default(),
            timers_before_tidying: schedule::FEW_TIMERS,
            next_age: 0,
            units_made: 0,
            units: Vec::new(),
            slots: FxHashMap::default(),
            free_slots: Vec::new(),
            ended_slots: Vec::new(),
            stats: Rows::new(catalog.stats.len()),
            pools: Rows::new(catalog.pools.len()),
            links: Rows::new(catalog.links.len()),
            fields: Rows::new(catalog.fields.len()),
            instances: Vec::new(),
            statuses: Vec::new(),
            changes: Changes::default(),
            overhearing: Overhearing::default(),
            muted: None,
            free_instances: Vec::new(),
            ended_instances: Vec::new(),
            unsettled: Unsettled::default(),
            movers: Vec::new(),
            actors: Vec::new(),

            behaviours_are_idle: false,
            idle_until_tick: 0,
            crowd: None,
            max_units_without_index: catalog.plans.max_units_without_index,
        }
    }

    #[inline]
    pub fn unit(&self, unit: UnitRef) -> &Unit {
        &self.units[unit.index()]
    }

    #[inline]
    fn unit_mut(&mut self, unit: UnitRef) -> &mut Unit {
        &mut self.units[unit.index()]
    }

    #[inline]
    pub fn exists(&self, unit: UnitRef) -> bool {
        self.units.get(unit.index()).and_then(|found| found.id).is_some_and(|id| id.number == unit.number)
    }

    /// The unit, unless it has despawned.
    #[inline]
    pub fn live(&self, unit: Option<UnitRef>) -> Option<UnitRef> {
        unit.filter(|&unit| self.exists(unit))
    }

    #[inline]
    pub fn find(&self, number: UnitNumber) -> Option<UnitRef> {
        // Until a slot is used again, units sit in the order that they were made.
        let guess = UnitRef { number, slot: number.0.get() - 1 };
        if self.exists(guess) { Some(guess) } else { self.slots.get(&number).map(|&slot| UnitRef { number, slot }) }
    }

    /// The slots in use, those of units despawned in this cause included.
    pub fn slots_in_use(&self) -> usize {
        self.units.len() - self.free_slots.len()
    }

    pub fn units_oldest_first(&self) -> Vec<UnitRef> {
        let mut units: Vec<UnitRef> = self.units.iter().filter_map(|unit| unit.id).collect();
        units.sort_unstable();
        units
    }

    /// Adds the newest unit, with nothing in it.
    pub(super) fn add_unit(
        &mut self,
        catalog: &Catalog,
        number: UnitNumber,
        archetype: ArchetypeId,
        at: Point,
    ) -> UnitRef {
        let slot = self.free_slots.pop().unwrap_or(self.units.len() as u32);
        let id = UnitRef { number, slot };
        let unit = Unit::new(id, archetype, at);
        match self.units.get_mut(id.index()) {
            Some(free) => *free = unit,
            None => {
                growth::make_room(&mut self.units, 1);
                self.units.push(unit);
            }
        }
        if slot != number.0.get() - 1 {
            self.slots.insert(number, slot);
        }
        self.stats.reset(id);
        self.pools.reset(id);
        self.links.reset(id);
        self.fields.reset(id);
        let defaults = catalog.fields.iter().map(|(field, declared)| (field, &declared.default));
        for (field, value) in
            defaults.chain(catalog.archetypes[archetype].fields.iter().map(|(field, value)| (*field, value)))
        {
            self.fields.get_mut(id, field).clone_from(value);
        }
        if catalog.archetypes[archetype].behaviour.is_some() {
            self.actors.push(id);
        }
        self.index_new_unit(id);
        id
    }

    /// Takes out a unit that holds no instance. Its slot is freed when the cause ends.
    pub(super) fn remove_unit(&mut self, catalog: &Catalog, id: UnitRef) {
        debug_assert!(self.unit(id).instances.is_empty());
        self.invalidate_state_readers(catalog, id);
        self.unindex(catalog, id);
        self.unsettled.watches.clear(id.slot);
        self.unit_mut(id).id = None;
        self.stats.reset(id);
        self.pools.reset(id);
        self.fields.reset(id);
        self.slots.remove(&id.number);
        self.ended_slots.push(id.slot);
        if self.unit(id).is_team {
            for slot in 0..self.units.len() {
                if let Unit { id: Some(member), team, .. } = self.units[slot]
                    && team == id.number.0.get()
                {
                    self.follow_allegiance(catalog, member);
                }
            }
        }
    }

    /// Sets the links and bases of a unit that has just been added, and so has nothing cached. The last value of each wins.
    pub(super) fn set_opening_values(
        &mut self,
        catalog: &Catalog,
        id: UnitRef,
        links: &[(LinkId, Option<UnitRef>)],
        bases: &[(StatId, Number)],
    ) {
        links.iter().for_each(|&(link, to)| *self.links.get_mut(id, link) = to);
        self.follow_allegiance(catalog, id);
        bases.iter().for_each(|&(stat, value)| self.unit_mut(id).base_mut(stat).replaced = Some(value));
    }

    /// Changes what `set`, `with` and `add` have done to a stat's base.
    #[inline]
    pub(super) fn edit_base(&mut self, catalog: &Catalog, unit: UnitRef, stat: StatId, edit: impl FnOnce(&mut Base)) {
        edit(self.unit_mut(unit).base_mut(stat));
        self.invalidate_stats(catalog, unit, &[stat]);
        self.invalidate_fed(unit, catalog.plans.stat_plans[stat].feeds);
    }

    pub(super) fn set_link(&mut self, catalog: &Catalog, unit: UnitRef, link: LinkId, to: Option<UnitRef>) {
        *self.links.get_mut(unit, link) = to;
        if catalog.allegiance == Some(link) {
            self.follow_allegiance(catalog, unit);
        }
        self.note_change(unit, Aspect::Link(link));
        self.invalidate_state_readers(catalog, unit);
    }

    /// Brings a unit's copy of its team up to date.
    fn follow_allegiance(&mut self, catalog: &Catalog, unit: UnitRef) {
        let team = self.live(catalog.allegiance.and_then(|link| *self.links.get(unit, link)));
        team.into_iter().for_each(|team| self.unit_mut(team).is_team = true);
        let number = team.map_or(0, |team| team.number.0.get());
        if std::mem::replace(&mut self.unit_mut(unit).team, number) != number {
            self.reindex(unit);
        }
    }

    /// Puts a value in a field, and gives the one that it held.
    pub(super) fn replace_field(&mut self, catalog: &Catalog, unit: UnitRef, field: FieldId, value: Value) -> Value {
        self.note_change(unit, Aspect::Field(field));
        let plan = &catalog.plans.field_plans[field];
        self.invalidate_stats(catalog, unit, &plan.readers);
        self.invalidate_fed(unit, plan.feeds);
        std::mem::replace(self.fields.get_mut(unit, field), value)
    }

    pub(super) fn set_dead(&mut self, catalog: &Catalog, unit: UnitRef, dead: bool) {
        self.unit_mut(unit).dead = dead;
        self.reindex(unit);
        self.invalidate_state_readers(catalog, unit);
    }

    /// Counts a change under way that will test the unit for death, or one that has.
    pub(super) fn count_death_tests(&mut self, unit: UnitRef, change: i32) {
        let tests = &mut self.unit_mut(unit).death_tests;
        *tests = tests.wrapping_add_signed(change);
    }

    /// Begins to despawn a unit. Returns false if that has already begun.
    pub(super) fn begin_leaving(&mut self, unit: UnitRef) -> bool {
        !std::mem::replace(&mut self.unit_mut(unit).leaving, true)
    }

    /// Gives the age of a new instance or activation.
    pub(super) fn take_age(&mut self) -> u64 {
        self.next_age += 1;
        self.next_age - 1
    }

    #[inline]
    pub(super) fn has_ended_slots(&self) -> bool {
        !self.ended_instances.is_empty() || !self.ended_slots.is_empty()
    }

    /// Frees the slots of the units and instances that a cause has ended.
    pub(super) fn free_ended_slots(&mut self) {
        self.free_instances.append(&mut self.ended_instances);
        self.free_slots.append(&mut self.ended_slots);
    }
}
