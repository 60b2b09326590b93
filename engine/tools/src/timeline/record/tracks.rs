//! Records how each pool, effect and cooldown of each unit went over the run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use ledger_core::catalog::{AbilityId, Catalog, EffectId, EventKind, EventName, PoolId};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber};
use ledger_core::number::Number;
use ledger_core::world::World;

use crate::timeline::steps::Moment;

/// What a track costs before it holds anything, in marks.
const TRACK_SIZE: usize = 12;

/// What a track follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrackSubject {
    Pool(PoolId),
    Effect(EffectId),
    Cooldown(AbilityId),
}

/// A unit, and what is followed of it.
pub type TrackKey = (UnitNumber, TrackSubject);

/// The history of one unit's pool, effect or cooldown.
#[derive(Default)]
pub struct Track {
    /// Each new level, which is a pool's millionths, an effect's stacks, or 1 while an ability recharges.
    pub levels: Vec<(Moment, i64)>,
    pub beats: Vec<Moment>,
    pub refusals: Vec<Moment>,
    pub opening: Number,
    /// Its highest and its lowest level, with 0 counted among them.
    pub peak: i64,
    pub trough: i64,
    /// Whether anything happened to it after its unit was made.
    is_eventful: bool,
}

/// Every track of a run.
#[derive(Default)]
pub struct Tracks {
    all: BTreeMap<TrackKey, Track>,
    /// The tracks that are worth a lane, in order.
    pub lanes: Vec<TrackKey>,
    /// The tracks to read from the world once this line or tick has run.
    touched: Vec<TrackKey>,
    /// The cooldowns to look at again when they are due, since the journal is silent when a charge returns.
    recharges: BinaryHeap<Reverse<(u64, TrackKey)>>,
    marks: usize,
}

impl Tracks {
    pub fn observe(&mut self, entry: &Entry, now: Moment, world: &World) {
        match entry.record {
            Record::Made { unit, archetype, .. } => {
                let innate = world.catalog.archetypes[archetype].innate.iter();
                self.touched.extend(innate.map(|&effect| (unit, TrackSubject::Effect(effect))));
                if let Some(loaded) = world.state.find(unit).filter(|_| entry.cause == Cause::Load) {
                    let loaded = world.state.unit(loaded);
                    let applied = loaded.instances.iter().filter(|held| !world.state.instance(held.1).innate);
                    applied.for_each(|held| self.touch((unit, TrackSubject::Effect(held.0))));
                    let recharging = loaded.recharges.iter().filter(|recharge| recharge.spent > 0);
                    recharging.for_each(|recharge| self.touch((unit, TrackSubject::Cooldown(recharge.ability))));
                }
            }
            Record::Opened { unit, pool, value } => {
                self.track((unit, TrackSubject::Pool(pool))).opening = value;
                self.set_level((unit, TrackSubject::Pool(pool)), now, value.millionths());
            }
            Record::Moved { unit, pool, delta, value } => {
                self.track((unit, TrackSubject::Pool(pool))).is_eventful |= delta != Number::ZERO;
                self.set_level((unit, TrackSubject::Pool(pool)), now, value.millionths());
            }
            Record::Despawned(unit) => {
                let pools: Vec<_> = self.pools_of(unit).collect();
                pools.into_iter().for_each(|pool| self.set_level((unit, TrackSubject::Pool(pool)), now, 0));
            }
            Record::StacksRemoved { unit, effect, .. } => self.touch((unit, TrackSubject::Effect(effect))),
            Record::Recharged { unit, ability } => self.touch((unit, TrackSubject::Cooldown(ability))),
            Record::Cause(Cause::Beat(unit, effect)) => self.mark((unit, TrackSubject::Effect(effect))).beats.push(now),
            Record::Triggered { unit, ability, outcome, .. } => {
                let track = self.mark((unit, TrackSubject::Cooldown(ability)));
                if outcome == Outcome::Done { &mut track.beats } else { &mut track.refusals }.push(now);
            }
            Record::Event(ref event) => {
                let key = match event.name {
                    Some(EventName::Pool(pool)) => event.target.map(|unit| (unit, TrackSubject::Pool(pool))),
                    Some(EventName::Effect(effect)) => event.target.map(|unit| (unit, TrackSubject::Effect(effect))),
                    Some(EventName::Ability(ability)) => {
                        event.source.map(|unit| (unit, TrackSubject::Cooldown(ability)))
                    }
                    Some(EventName::Custom(_)) | None => None,
                };
                match (key, event.outcome, event.kind) {
                    (Some(key), Outcome::Refused(_), _) => self.mark(key).refusals.push(now),
                    (Some(key), _, EventKind::Activate) => {
                        self.mark(key).beats.push(now);
                        self.touch(key);
                    }
                    (Some(key), _, EventKind::Apply | EventKind::Remove) => self.touch(key),
                    _ => {}
                }
            }
            Record::Cause(_)
            | Record::Rule { .. }
            | Record::Died(_)
            | Record::Revived(_)
            | Record::Interrupted { .. }
            | Record::BaseSet { .. }
            | Record::LinkSet { .. }
            | Record::Placed { .. }
            | Record::MotionStarted { .. }
            | Record::Halted(_)
            | Record::Cue { .. }
            | Record::Unmet(_)
            | Record::Fault(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => {}
        }
    }

    /// Reads from the world the level of each track that the last line or tick may have changed.
    pub fn settle(&mut self, now: Moment, world: &World) {
        while let Some(&Reverse((_, key))) = self.recharges.peek().filter(|due| due.0.0 <= now.tick) {
            self.recharges.pop();
            self.touched.push(key);
        }
        self.touched.sort_unstable();
        self.touched.dedup();
        while let Some(key @ (unit, followed)) = self.touched.pop() {
            let (state, unit) = (&world.state, world.state.find(unit).map(|unit| world.state.unit(unit)));
            let level = match (unit, followed) {
                (Some(unit), TrackSubject::Effect(effect)) => unit
                    .instances_of(effect)
                    .fold(0, |stacks: i64, id| stacks.saturating_add(state.instance(id).stacks)),
                (Some(unit), TrackSubject::Cooldown(ability)) => {
                    self.recharges.extend(unit.recharging(ability).map(|recharge| Reverse((recharge.due_tick, key))));
                    unit.recharging(ability).is_some().into()
                }
                _ => 0,
            };
            self.set_level(key, now, level);
        }
    }

    pub fn finish(&mut self) {
        self.lanes = self.all.iter().filter(|(_, track)| track.is_eventful).map(|(key, _)| *key).collect();
    }

    pub fn get(&self, key: TrackKey) -> Option<&Track> {
        self.all.get(&key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&TrackKey, &Track)> {
        self.all.iter()
    }

    /// Gives the pools that the unit ever held anything in, or was hit in.
    pub fn pools_of(&self, unit: UnitNumber) -> impl Iterator<Item = PoolId> {
        let pool = |pool| (unit, TrackSubject::Pool(PoolId(pool)));
        let keys = self.all.range(pool(0)..=pool(u32::MAX)).map(|(key, _)| key.1);
        keys.filter_map(|followed| if let TrackSubject::Pool(pool) = followed { Some(pool) } else { None })
    }

    pub fn size(&self) -> usize {
        self.marks + self.all.len() * TRACK_SIZE
    }

    fn track(&mut self, key: TrackKey) -> &mut Track {
        self.all.entry(key).or_default()
    }

    /// Gives a track that is about to gain a beat or a refusal.
    fn mark(&mut self, key: TrackKey) -> &mut Track {
        self.marks += 1;
        let track = self.track(key);
        track.is_eventful = true;
        track
    }

    fn touch(&mut self, key: TrackKey) {
        self.track(key).is_eventful = true;
        self.touched.push(key);
    }

    fn set_level(&mut self, key: TrackKey, now: Moment, level: i64) {
        self.marks += 1;
        let track = self.track(key);
        (track.peak, track.trough) = (track.peak.max(level), track.trough.min(level));
        track.levels.push((now, level));
    }
}

impl TrackSubject {
    pub fn name(self, catalog: &Catalog) -> &str {
        match self {
            Self::Pool(pool) => &catalog.pools[pool].name.text,
            Self::Effect(effect) => &catalog.effects[effect].name.text,
            Self::Cooldown(ability) => &catalog.abilities[ability].name.text,
        }
    }
}

impl Track {
    /// Counts the ticks of a range in which its level was above 0.
    pub fn ticks_above_zero(&self, range: &Range<u64>) -> u64 {
        let ends = self.levels.iter().skip(1).map(|level| level.0.tick).chain([u64::MAX]);
        let held = self.levels.iter().zip(ends).filter(|(level, _)| level.1 > 0);
        held.map(|(level, end)| end.min(range.end).saturating_sub(level.0.tick.max(range.start))).sum()
    }

    /// Says when it last changed, or was applied again.
    pub fn last_touched(&self, by: Moment) -> Option<Moment> {
        Some(self.levels[..self.levels.partition_point(|level| level.0 <= by)].last()?.0)
    }
}
