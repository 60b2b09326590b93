//! A world's state as plain data, with the indexes that keep work in proportion to what happens.

mod cache;
mod grid;
mod growth;
mod instance;
mod rows;
mod schedule;
mod timers;
mod unit;
mod value;

pub use cache::CachedStat;
use grid::Grid;
pub use instance::{Instance, InstanceId, Rhythm};
pub use rows::Rows;
use rustc_hash::FxHashMap;
pub use timers::{Timer, TimerKind, Timers, carry_ticks, duration_of, whole_ticks};
pub use unit::*;
pub use value::{Aim, Group, UnitRef, Value};

use crate::catalog::{ArchetypeId, Catalog, LinkId, PoolId, StatId};
use crate::journal::{Datum, UnitNumber};
use crate::number::{Number, Point};

#[derive(Clone, Debug)]
pub struct State {
    pub now: u64,
    /// The timer that is running. Before the tick's first beat it is the lowest, and after its last expiry, absent.
    pub turn: Option<(TimerKind, u64)>,
    pub timers: Timers,
    timers_before_tidying: usize,
    /// The age of the next instance or activation.
    pub next_age: u64,

    pub units_made: u32,
    pub units: Vec<Unit>,
    slots: FxHashMap<UnitNumber, u32>,
    free_slots: Vec<u32>,
    /// Freed when the cause ends, so that nothing under way finds its slot taken.
    ended_slots: Vec<u32>,
    pub stats: Rows<StatId, CachedStat>,
    pub pools: Rows<PoolId, PoolLevel>,
    pub links: Rows<LinkId, Option<UnitRef>>,

    pub instances: Vec<Instance>,
    /// Its modifiers do not count, since its own values are being worked out afresh.
    pub muted: Option<InstanceId>,
    free_instances: Vec<InstanceId>,
    ended_instances: Vec<InstanceId>,

    /// These four may hold units that have since despawned.
    pub unsettled: Vec<UnitRef>,
    pub watched: Vec<UnitRef>,
    pub movers: Vec<UnitRef>,
    /// The units with a behaviour, oldest first.
    pub actors: Vec<UnitRef>,
    pub watched_are_stale: bool,
    /// Every behaviour came to nothing on its last turn, whatever the time, and nothing has happened since. So each
    /// would come to nothing again.
    pub actors_are_stuck: bool,
    /// Nothing happens before this tick, unless a command comes first.
    pub busy_tick: u64,

    grid: Option<Box<Grid>>,
    max_units_without_grid: usize,
    /// No body is wider.
    pub widest_radius: Option<Number>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PoolLevel {
    pub value: Number,
    /// The maximum when the pool last settled.
    pub max: Number,
}

impl PoolLevel {
    /// How far a change would move the value.
    #[inline(always)]
    pub fn reach(self, by: Number) -> Number {
        let (value, max) = (self.value.millionths(), self.max.millionths());
        Number::from_millionths(by.millionths().max(-value).min(max - value))
    }

    /// Makes a change, and returns how far that moved the value.
    #[inline(always)]
    pub fn move_by(&mut self, by: Number) -> Number {
        let delta = self.reach(by);
        self.value = Number::from_millionths(self.value.millionths() + delta.millionths());
        delta
    }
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
            instances: Vec::new(),
            muted: None,
            free_instances: Vec::new(),
            ended_instances: Vec::new(),
            unsettled: Vec::new(),
            watched: Vec::new(),
            movers: Vec::new(),
            actors: Vec::new(),
            watched_are_stale: false,
            actors_are_stuck: false,
            busy_tick: 0,
            grid: None,
            max_units_without_grid: catalog.plans.max_units_without_grid,
            widest_radius: None,
        }
    }

    #[inline]
    pub fn unit(&self, unit: UnitRef) -> &Unit {
        &self.units[unit.index()]
    }

    #[inline]
    pub fn unit_mut(&mut self, unit: UnitRef) -> &mut Unit {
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
    pub fn add_unit(&mut self, catalog: &Catalog, number: UnitNumber, archetype: ArchetypeId, at: Point) -> UnitRef {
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
        if catalog.archetypes[archetype].behaviour.is_some() {
            self.actors.push(id);
        }
        if let Some(grid) = &mut self.grid {
            grid.relocate(slot, None, Some(at));
        } else if self.is_crowded() {
            let grid = self.grid.insert(Box::default());
            for (id, position) in self.units.iter().filter_map(|unit| Some((unit.id?, unit.position))) {
                grid.relocate(id.slot, None, Some(position));
            }
        }
        id
    }

    pub fn remove_unit(&mut self, id: UnitRef) {
        self.unit_mut(id).id = None;
        self.stats.reset(id);
        self.pools.reset(id);
        self.slots.remove(&id.number);
        self.ended_slots.push(id.slot);
        if let Some(grid) = &mut self.grid {
            grid.relocate(id.slot, Some(self.units[id.index()].position), None);
        }
    }

    #[inline]
    pub fn set_position(&mut self, id: UnitRef, to: Point) {
        let from = std::mem::replace(&mut self.unit_mut(id).position, to);
        if let Some(grid) = &mut self.grid {
            grid.relocate(id.slot, Some(from), Some(to));
        }
    }

    pub fn set_motion(&mut self, id: UnitRef, motion: Motion) {
        let unit = self.unit_mut(id);
        unit.motion = Some(Box::new(motion));
        if !std::mem::replace(&mut unit.listed_as_mover, true) {
            self.movers.push(id);
        }
    }

    /// Leaves only the units in motion, oldest first.
    pub fn tidy_movers(&mut self) {
        self.movers.retain(|&id| {
            let unit = &mut self.units[id.index()];
            if unit.id == Some(id) {
                unit.listed_as_mover = unit.motion.is_some();
            }
            unit.id == Some(id) && unit.listed_as_mover
        });
        self.movers.sort();
    }

    /// Records that two bodies touch, and whether the first has met the second.
    pub fn set_contact(&mut self, unit: UnitRef, other: UnitRef, met: bool) {
        let contacts = &mut self.unit_mut(unit).contacts;
        if let Some(contact) = contacts.iter_mut().find(|contact| contact.other == other) {
            contact.met = met;
        } else {
            contacts.push(Contact { other, met });
            self.unit_mut(other).contacts.push(Contact { other: unit, met: false });
        }
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.slots_in_use() > self.max_units_without_grid
    }

    /// Visits, in no set order, every unit within `range` of the line from `a` to `b`, and perhaps others.
    /// Returns whether that was every unit there is.
    #[inline]
    pub fn near(&self, a: Point, b: Point, range: Option<Number>, mut visit: impl FnMut(UnitRef, &Unit)) -> bool {
        let mut visit = |unit: &Unit| {
            if let Some(id) = unit.id {
                visit(id, unit);
            }
        };
        if let Some((grid, range)) = self.grid.as_ref().zip(range)
            && self.is_crowded()
            && grid.search(a, b, range, |slot| visit(&self.units[slot as usize]))
        {
            return false;
        }
        self.units.iter().for_each(visit);
        true
    }

    pub fn take_age(&mut self) -> u64 {
        self.next_age += 1;
        self.next_age - 1
    }

    #[inline]
    pub fn has_ended_slots(&self) -> bool {
        !self.ended_instances.is_empty() || !self.ended_slots.is_empty()
    }

    /// To be called as a cause ends.
    pub fn free_ended_slots(&mut self) {
        self.free_instances.append(&mut self.ended_instances);
        self.free_slots.append(&mut self.ended_slots);
    }

    /// A value in a form that can leave this world.
    pub fn export(&self, value: &Value) -> Datum {
        let number = |unit: Option<UnitRef>| self.live(unit).map(|unit| unit.number);
        match value {
            Value::Number(number) => Datum::Number(*number),
            Value::Duration(ticks) => Datum::Duration(*ticks),
            Value::Truth(truth) => Datum::Truth(*truth),
            Value::Text(text) => Datum::Text(text.clone()),
            Value::Unit(unit) => Datum::Unit(number(*unit)),
            Value::Group(units) => Datum::Group(units.iter().filter_map(|&unit| number(Some(unit))).collect()),
            Value::Point(point) => Datum::Point(*point),
        }
    }

    pub fn import(&self, datum: &Datum) -> Value {
        match datum {
            Datum::Number(number) => Value::Number(*number),
            Datum::Duration(ticks) => Value::Duration(*ticks),
            Datum::Truth(truth) => Value::Truth(*truth),
            Datum::Text(text) => Value::Text(text.clone()),
            Datum::Unit(unit) => Value::Unit(unit.and_then(|number| self.find(number))),
            Datum::Group(units) => Value::Group(units.iter().filter_map(|&number| self.find(number)).collect()),
            Datum::Point(point) => Value::Point(*point),
        }
    }
}
