//! The journal entries that make a line of the log.

use ledger_core::catalog::{AbilityId, EffectId, EventKind, EventName, FieldId, PoolId, Refusal, RuleId, StatId};
use ledger_core::journal::{Datum, Entry, EventRecord, Outcome, Record, UnitNumber, Verdict};
use ledger_core::number::Number;

use super::Means;
use crate::timeline::steps::Moment;
use crate::timeline::view::{LogKind, Point};

/// One line of the battle log.
pub struct LogLine {
    pub entry: Entry,
    pub step: u32,
    /// Whom it happened to, and who did it.
    pub unit: Option<UnitNumber>,
    pub other: Option<UnitNumber>,
    pub movement: Option<Movement>,
    /// The rule that prevented or blocked it, and whether that rule had a cue of its own to say so.
    pub stopped_by: Option<(RuleId, bool)>,
    /// For damage, this is how much of it pools absorbed, each of which has a line of its own.
    pub absorbed_by_pools: Number,
    /// Whether it is one of those lines.
    pub is_absorption: bool,
    /// Where its unit stood.
    pub at: Point,
    pub means: Means,
    /// The entries that finish its event's sentence: the parts of a hit, the values carried, or a target's flaw.
    pub details: Box<[Entry]>,
}

/// The part of a unit that a line bears on, besides any pool that it moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Base(StatId),
    Field(FieldId),
    Effect(EffectId),
    Ability(AbilityId),
    Position,
    Facing,
}

/// A change to a pool, and the balance after it.
#[derive(Clone, Copy)]
pub struct Movement {
    pub pool: PoolId,
    pub delta: Number,
    pub value: Number,
}

impl LogLine {
    /// Makes the line for an entry, if it has one. An event that moves a pool gets its line when the pool moves, so
    /// that balances follow one from another.
    pub fn of(entries: &[Entry], index: usize, step: u32) -> Option<Self> {
        let (mut entry, mut movement, mut stopped_by) = (&entries[index], None, None);
        let (mut absorbed_by_pools, mut is_absorption) = (Number::ZERO, false);
        let (unit, other) = match &entry.record {
            &Record::Moved { unit, pool, delta, value } => {
                movement = Some(Movement { pool, delta, value });
                let parent = index - entry.parent_offset as usize;
                let cause = &entries[parent];
                let event = event_of(cause).filter(|event| moves_a_pool(event));
                if let Some(hit) = event.filter(|event| event.absorbed > Number::ZERO) {
                    let taken = (parent + 1..index).filter_map(|earlier| absorption(entries, earlier));
                    let taken = taken.filter(|taken| taken.0 == parent).map(|taken| taken.1);
                    absorbed_by_pools = taken.fold(Number::ZERO, Number::saturating_add).min(hit.absorbed);
                }
                is_absorption = absorption(entries, parent).is_some();
                entry = if event.is_some() { cause } else { entry };
                (Some(unit), event.and_then(|event| event.source))
            }
            Record::Event(event) if moves_a_pool(event) => return None,
            Record::Event(event) => {
                stopped_by = stopper(entries, index);
                if matches!(event.kind, EventKind::Activate | EventKind::Land) {
                    (event.source, event.target)
                } else {
                    (event.target, event.source)
                }
            }
            &Record::Triggered { unit, target, .. } => (Some(unit), target),
            &(Record::Extended { unit, .. } | Record::FieldSet { unit, .. } | Record::Turned { unit, .. }) => {
                (Some(unit), None)
            }
            &Record::Cue { unit, by, .. } => {
                let hit = ancestors(entries, index).find_map(event_of).filter(|event| event.kind == EventKind::Damage);
                (Some(unit), hit.and_then(|hit| hit.source).or(by))
            }
            Record::BaseSet { value: Number::ZERO, added: true, .. } => return None,
            &(Record::Made { unit, .. }
            | Record::Despawned(unit)
            | Record::Revived(unit)
            | Record::Interrupted { unit, .. }
            | Record::Recharged { unit, .. }
            | Record::StacksRemoved { unit, .. }
            | Record::BaseSet { unit, .. }
            | Record::LinkSet { unit, .. }
            | Record::Placed { unit, .. }
            | Record::MotionStarted { unit, .. }
            | Record::Halted(unit)) => (Some(unit), None),
            Record::Fault(_) => (None, None),
            Record::Cause(_)
            | Record::Rule { .. }
            | Record::Opened { .. }
            | Record::Died(_)
            | Record::Unmet(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => return None,
        };
        Some(Self {
            entry: entry.clone(),
            step,
            unit,
            other,
            movement,
            stopped_by,
            absorbed_by_pools,
            is_absorption,
            at: [0; 3],
            means: Means::default(),
            details: Box::default(),
        })
    }

    /// Gives the index of the entry that the line at `index` was made from.
    pub fn source_index(entries: &[Entry], index: usize) -> usize {
        let parent = index - entries[index].parent_offset as usize;
        let is_its_event = event_of(&entries[parent]).is_some_and(moves_a_pool);
        if matches!(entries[index].record, Record::Moved { .. }) && is_its_event { parent } else { index }
    }

    pub fn moment(&self) -> Moment {
        Moment { step: self.step, tick: self.entry.tick }
    }

    pub fn event(&self) -> Option<&EventRecord> {
        event_of(&self.entry)
    }

    /// Gives the outcome of its event or its `trigger`.
    pub fn outcome(&self) -> Option<Outcome> {
        if let Record::Triggered { outcome, .. } = self.entry.record {
            Some(outcome)
        } else {
            Some(self.event()?.outcome)
        }
    }

    /// Gives its movement, if that is of this pool of this unit.
    pub fn movement_of(&self, unit: UnitNumber, pool: PoolId) -> Option<Movement> {
        self.movement.filter(|movement| movement.pool == pool && self.unit == Some(unit))
    }

    pub fn kind(&self) -> LogKind {
        match &self.entry.record {
            Record::Event(EventRecord { outcome: Outcome::Refused(_), .. })
            | Record::Triggered { outcome: Outcome::Refused(_), .. } => LogKind::Refusal,
            Record::Event(event) => match event.kind {
                EventKind::Damage => LogKind::Damage,
                EventKind::Heal => LogKind::Healing,
                EventKind::Change => LogKind::Pool,
                EventKind::Activate | EventKind::Land => LogKind::Ability,
                EventKind::Apply | EventKind::Remove => LogKind::Effect,
                EventKind::Death => LogKind::Death,
                EventKind::Collide | EventKind::Custom => LogKind::Other,
            },
            Record::Moved { .. } => LogKind::Pool,
            Record::StacksRemoved { .. } | Record::Extended { .. } => LogKind::Effect,
            Record::Interrupted { .. } | Record::Recharged { .. } | Record::Triggered { .. } => LogKind::Ability,
            Record::Revived(_) => LogKind::Death,
            Record::Fault(_) => LogKind::Fault,
            Record::Cause(_)
            | Record::Rule { .. }
            | Record::Opened { .. }
            | Record::Made { .. }
            | Record::Despawned(_)
            | Record::Died(_)
            | Record::BaseSet { .. }
            | Record::LinkSet { .. }
            | Record::Placed { .. }
            | Record::MotionStarted { .. }
            | Record::Halted(_)
            | Record::Cue { .. }
            | Record::Unmet(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => LogKind::Other,
        }
    }

    pub fn topic(&self) -> Option<Topic> {
        match self.entry.record {
            Record::BaseSet { stat, .. } => Some(Topic::Base(stat)),
            Record::FieldSet { field, .. } => Some(Topic::Field(field)),
            Record::Turned { .. } => Some(Topic::Facing),
            Record::StacksRemoved { effect, .. } | Record::Extended { effect, .. } => Some(Topic::Effect(effect)),
            Record::Recharged { ability, .. }
            | Record::Interrupted { ability, .. }
            | Record::Triggered { ability, .. } => Some(Topic::Ability(ability)),
            Record::Placed { .. } | Record::MotionStarted { .. } | Record::Halted(_) => Some(Topic::Position),
            Record::Event(ref event) => match event.name? {
                EventName::Effect(effect) => (event.outcome == Outcome::Done).then_some(Topic::Effect(effect)),
                EventName::Ability(ability) => Some(Topic::Ability(ability)),
                EventName::Pool(_) | EventName::Custom(_) => None,
            },
            Record::Cause(_)
            | Record::Rule { .. }
            | Record::Moved { .. }
            | Record::Opened { .. }
            | Record::Made { .. }
            | Record::Despawned(_)
            | Record::Died(_)
            | Record::Revived(_)
            | Record::LinkSet { .. }
            | Record::Cue { .. }
            | Record::Unmet(_)
            | Record::Fault(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => None,
        }
    }

    pub fn is_death(&self) -> bool {
        self.event().is_some_and(|event| event.kind == EventKind::Death && event.outcome == Outcome::Done)
    }
}

fn event_of(entry: &Entry) -> Option<&EventRecord> {
    if let Record::Event(event) = &entry.record { Some(event) } else { None }
}

fn moves_a_pool(event: &EventRecord) -> bool {
    event.outcome == Outcome::Done && matches!(event.kind, EventKind::Damage | EventKind::Heal | EventKind::Change)
}

/// If an entry is a pool's loss in a rule of a hit that was partly absorbed, gives that hit's index and the loss.
fn absorption(entries: &[Entry], index: usize) -> Option<(usize, Number)> {
    let change =
        event_of(&entries[index]).filter(|event| event.kind == EventKind::Change && event.delta < Number::ZERO)?;
    let rule = index - entries[index].parent_offset as usize;
    let hit = rule - entries[rule].parent_offset as usize;
    event_of(&entries[hit]).filter(|hit| hit.absorbed > Number::ZERO).map(|_| (hit, change.delta.abs()))
}

/// Gives the entries above one, nearest first.
pub fn ancestors(entries: &[Entry], index: usize) -> impl Iterator<Item = &Entry> {
    let parent = |&index: &usize| Some(index - entries[index].parent_offset as usize).filter(|&parent| parent != index);
    std::iter::successors(Some(index), parent).skip(1).map(|index| &entries[index])
}

/// Gives the indexes of all that is below an entry.
fn descendants(entries: &[Entry], index: usize) -> impl Iterator<Item = usize> {
    (index + 1..entries.len())
        .take_while(move |&later| (1..=later - index).contains(&(entries[later].parent_offset as usize)))
}

fn children(entries: &[Entry], parent: usize) -> impl Iterator<Item = usize> {
    descendants(entries, parent).filter(move |&index| index - entries[index].parent_offset as usize == parent)
}

/// Gives the [`LogLine::details`] of an entry.
pub fn details(entries: &[Entry], index: usize) -> Box<[Entry]> {
    children(entries, index).map(|child| &entries[child]).filter(|child| is_detail(child)).cloned().collect()
}

fn is_detail(entry: &Entry) -> bool {
    matches!(entry.record, Record::Part { .. } | Record::Carried(..) | Record::BadTarget(_))
}

/// Counts, in marks, what keeping an entry costs beyond a line of the log: a list may be far larger than its line.
pub fn detail_size(entry: &Entry) -> usize {
    let members = |datum: &Datum| match datum {
        Datum::Group(units) => units.len(),
        Datum::List(members) => members.len(),
        _ => 0,
    };
    let held = match &entry.record {
        Record::FieldSet { value, .. } | Record::Carried(_, value) => members(value),
        Record::Cue { values, .. } => values.iter().map(|(_, value)| members(value)).sum(),
        _ => 0,
    };
    held + if is_detail(entry) { 2 } else { 0 }
}

/// Finds the rule that prevented or blocked an event, and says whether it had a cue of its own. Any that did so before
/// the last stopped only some of the hit's parts.
fn stopper(entries: &[Entry], event: usize) -> Option<(RuleId, bool)> {
    event_of(&entries[event])
        .filter(|event| matches!(event.outcome, Outcome::Refused(Refusal::Prevented | Refusal::Blocked)))?;
    let stoppers = children(entries, event).filter_map(|index| match entries[index].record {
        Record::Rule { rule, verdict: Verdict::Prevented | Verdict::Blocked, .. } => Some((index, rule)),
        _ => None,
    });
    let (index, rule) = stoppers.last()?;
    Some((rule, descendants(entries, index).any(|below| matches!(entries[below].record, Record::Cue { .. }))))
}
