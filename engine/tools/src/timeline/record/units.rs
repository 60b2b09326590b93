//! Gathers what the whole run says about each unit, and how far the units range.

use ledger_core::catalog::Archetype;
use ledger_core::journal::{Record, UnitNumber};
use ledger_core::world::World;

use super::LogLine;
use crate::timeline::drawn;
use crate::timeline::view::Point;

/// Up to this many units, every position in every tick is looked at. Beyond, some ticks are skipped.
const UNITS_PER_SAMPLE: usize = 16;
/// A projectile that lasts no longer than this is short-lived.
const SHORT_LIFE_SECONDS: u64 = 5;
/// More units than this at once, not counting tokens and short-lived ones, are a crowd.
const MAX_UNCROWDED: i32 = 16;

/// The facts of every unit of a run.
#[derive(Default)]
pub struct UnitIndex {
    /// The facts of each unit, in the order made.
    units: Vec<UnitFacts>,
    bounds: Option<[Point; 2]>,
    sampled_tick: u64,
    samples_skipped: usize,
    is_crowd: bool,
}

/// What is true of one unit over the whole run.
struct UnitFacts {
    number: UnitNumber,
    made_line: u32,
    made_tick: u64,
    /// The line in which it despawned, and its tick.
    despawned: Option<(u32, u64)>,
    is_short_lived: bool,
    /// Whether it has nothing of its own, stands at the origin, and has had no part in anything.
    is_token: bool,
    /// Whether rules made it, and it fills no pool. The arena lets such a unit fly out of view.
    is_projectile: bool,
    last_seen: Point,
    moves_along: [bool; 3],
}

impl UnitIndex {
    /// Notes the units of a line, and fills in where it happened.
    pub fn observe(&mut self, line: &mut LogLine, index: u32, world: &World) {
        let Some(unit) = line.unit else { return };
        let position = world.state.find(unit).map(|unit| drawn(world.state.unit(unit).position));
        if let Record::Made { archetype, .. } = line.entry.record {
            let archetype = &world.catalog.archetypes[archetype];
            let is_token = is_bare(archetype) && position == Some([0; 3]);
            let is_summoned = line.entry.span.is_some_and(|span| world.catalog.sources.get(span.file).is_some());
            let is_projectile = is_summoned && archetype.full.is_empty();
            self.units.push(UnitFacts {
                number: unit,
                made_line: index,
                made_tick: line.entry.tick,
                despawned: None,
                is_short_lived: false,
                is_token,
                is_projectile,
                last_seen: position.unwrap_or_default(),
                moves_along: [false; 3],
            });
        } else {
            for unit in [Some(unit), line.other].into_iter().flatten() {
                self.facts(unit).into_iter().for_each(|facts| facts.is_token = false);
            }
        }
        line.other.into_iter().chain([unit]).for_each(|unit| self.note_position(unit, world));
        if let Some(facts) = self.facts(unit) {
            line.at = facts.last_seen;
            if line.entry.record == Record::Despawned(unit) {
                facts.despawned = Some((index, line.entry.tick));
            }
        }
    }

    /// Decides which units are short-lived, and whether the rest are ever a crowd.
    pub fn finish(&mut self, last_tick: u64, rate: u32) {
        let mut arrivals = Vec::new();
        for facts in &mut self.units {
            let life = facts.despawned.map_or(last_tick, |(_, tick)| tick).saturating_sub(facts.made_tick);
            facts.is_short_lived = facts.is_projectile && life <= SHORT_LIFE_SECONDS * u64::from(rate);
            if !facts.is_short_lived && !facts.is_token {
                arrivals.push((facts.made_line, 1));
                arrivals.extend(facts.despawned.map(|(line, _)| (line, -1)));
            }
        }
        arrivals.sort_unstable();
        let mut present = 0;
        self.is_crowd = arrivals.into_iter().any(|(_, change)| {
            present += change;
            present > MAX_UNCROWDED
        });
    }

    pub fn is_crowd(&self) -> bool {
        self.is_crowd
    }

    pub fn is_short_lived(&self, unit: UnitNumber) -> bool {
        self.get(unit).is_some_and(|facts| facts.is_short_lived)
    }

    /// Looks at the units that move without a line to say so.
    pub fn sample_positions(&mut self, world: &World) {
        let state = &world.state;
        if std::mem::replace(&mut self.sampled_tick, state.now) == state.now {
            return;
        }
        self.samples_skipped += 1;
        if self.samples_skipped * UNITS_PER_SAMPLE >= state.units.len() {
            self.samples_skipped = 0;
            state.units.iter().filter_map(|unit| unit.id).for_each(|unit| self.note_position(unit.number, world));
        }
    }

    pub fn bounds(&self) -> [Point; 2] {
        self.bounds.unwrap_or_default()
    }

    pub fn is_token(&self, unit: UnitNumber) -> bool {
        self.get(unit).is_some_and(|facts| facts.is_token)
    }

    pub fn moves_along(&self, unit: UnitNumber) -> [bool; 3] {
        self.get(unit).map_or([false; 3], |facts| facts.moves_along)
    }

    pub fn made_line(&self, unit: UnitNumber) -> Option<usize> {
        Some(self.get(unit)?.made_line as usize)
    }

    pub fn numbers(&self) -> impl Iterator<Item = UnitNumber> {
        self.units.iter().map(|facts| facts.number)
    }

    fn facts(&mut self, unit: UnitNumber) -> Option<&mut UnitFacts> {
        let index = self.index_of(unit)?;
        self.units.get_mut(index)
    }

    fn get(&self, unit: UnitNumber) -> Option<&UnitFacts> {
        self.units.get(self.index_of(unit)?)
    }

    /// Finds a unit's facts. A run that starts from a save has gaps in its numbers.
    fn index_of(&self, unit: UnitNumber) -> Option<usize> {
        self.units.binary_search_by_key(&unit, |facts| facts.number).ok()
    }

    fn note_position(&mut self, unit: UnitNumber, world: &World) {
        let facts = self.facts(unit).filter(|facts| !facts.is_token);
        let Some((facts, unit)) = facts.zip(world.state.find(unit)) else { return };
        let at = drawn(world.state.unit(unit).position);
        let before = std::mem::replace(&mut facts.last_seen, at);
        facts.moves_along = [0, 1, 2].map(|axis| facts.moves_along[axis] || before[axis] != at[axis]);
        if facts.is_projectile && facts.moves_along != [false; 3] {
            return;
        }
        let [low, high] = self.bounds.get_or_insert([at, at]);
        for axis in 0..3 {
            (low[axis], high[axis]) = (low[axis].min(at[axis]), high[axis].max(at[axis]));
        }
    }
}

fn is_bare(archetype: &Archetype) -> bool {
    let Archetype { bases, fields, full, innate, grants, behaviour, radius, .. } = archetype;
    bases.is_empty()
        && fields.is_empty()
        && full.is_empty()
        && innate.is_empty()
        && grants.is_empty()
        && behaviour.is_none()
        && radius.is_none()
}
