//! The journal entries that make a line of the log.

use ledger_core::catalog::{EventKind, PoolId, RuleId};
use ledger_core::journal::{Entry, EventRecord, Outcome, Record, UnitNumber, Verdict};
use ledger_core::number::Number;

use crate::timeline::steps::Moment;
use crate::timeline::view::{LogKind, Point};

pub struct LogLine {
    pub entry: Entry,
    pub step: u32,
    /// Whom it happened to, and who did it.
    pub unit: Option<UnitNumber>,
    pub other: Option<UnitNumber>,
    pub movement: Option<Movement>,
    /// The rule that prevented or blocked it, and whether that rule had a cue of its own to say so.
    pub stopped_by: Option<(RuleId, bool)>,
    /// For damage: whether a rule had a pool absorb some of it.
    pub paid_from_a_pool: bool,
    /// Where its unit stood, and how many amounts that unit had shown before.
    pub at: Point,
    pub ordinal: u32,
}

#[derive(Clone, Copy)]
pub struct Movement {
    pub pool: PoolId,
    pub delta: Number,
    pub value: Number,
}

impl LogLine {
    /// An event that moves a pool gets its line when the pool moves, so that balances follow one from another.
    pub fn of(entries: &[Entry], index: usize, step: u32) -> Option<Self> {
        let (mut entry, mut movement, mut stopped_by) = (&entries[index], None, None);
        let mut paid_from_a_pool = false;
        let (unit, other) = match &entry.record {
            &Record::Moved { unit, pool, delta, value } => {
                movement = Some(Movement { pool, delta, value });
                let cause = &entries[index - entry.parent_offset as usize];
                let event = event_of(cause).filter(|event| moves_a_pool(event));
                let between = &entries[index - entry.parent_offset as usize..index];
                paid_from_a_pool = event.is_some_and(|event| event.absorbed > Number::ZERO)
                    && between.iter().any(|earlier| matches!(earlier.record, Record::Moved { .. }));
                entry = if event.is_some() { cause } else { entry };
                (Some(unit), event.and_then(|event| event.source))
            }
            Record::Event(event) if moves_a_pool(event) => return None,
            Record::Event(event) => {
                stopped_by = stopper(entries, index);
                if event.kind == EventKind::Activate {
                    (event.source, event.target)
                } else {
                    (event.target, event.source)
                }
            }
            &Record::Cue { unit, by, .. } => {
                let hit = ancestors(entries, index).find_map(event_of).filter(|event| event.kind == EventKind::Damage);
                (Some(unit), hit.and_then(|hit| hit.source).or(by))
            }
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
            | Record::Operand(..) => return None,
        };
        Some(Self {
            entry: entry.clone(),
            step,
            unit,
            other,
            movement,
            stopped_by,
            paid_from_a_pool,
            at: [0; 3],
            ordinal: 0,
        })
    }

    /// The index of the entry that the line at `index` was made from.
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

    /// Its movement, if that is of this pool of this unit.
    pub fn movement_of(&self, unit: u32, pool: u32) -> Option<Movement> {
        self.movement.filter(|movement| movement.pool.0 == pool && self.is_about(unit))
    }

    pub fn is_about(&self, unit: u32) -> bool {
        self.unit.is_some_and(|own| own.0.get() == unit)
    }

    pub fn kind(&self) -> LogKind {
        match &self.entry.record {
            Record::Event(EventRecord { outcome: Outcome::Refused(_), .. }) => LogKind::Refusal,
            Record::Event(event) => match event.kind {
                EventKind::Damage => LogKind::Damage,
                EventKind::Heal => LogKind::Healing,
                EventKind::Change => LogKind::Pool,
                EventKind::Activate => LogKind::Ability,
                EventKind::Apply | EventKind::Remove => LogKind::Effect,
                EventKind::Death => LogKind::Death,
                EventKind::Collide | EventKind::Custom => LogKind::Other,
            },
            Record::Moved { .. } => LogKind::Pool,
            Record::StacksRemoved { .. } => LogKind::Effect,
            Record::Interrupted { .. } | Record::Recharged { .. } => LogKind::Ability,
            Record::Revived(_) => LogKind::Death,
            Record::Fault(_) => LogKind::Fault,
            _ => LogKind::Other,
        }
    }
}

fn event_of(entry: &Entry) -> Option<&EventRecord> {
    if let Record::Event(event) = &entry.record { Some(event) } else { None }
}

fn moves_a_pool(event: &EventRecord) -> bool {
    event.outcome == Outcome::Done && matches!(event.kind, EventKind::Damage | EventKind::Heal | EventKind::Change)
}

fn ancestors(entries: &[Entry], index: usize) -> impl Iterator<Item = &Entry> {
    let parent = |&index: &usize| Some(index - entries[index].parent_offset as usize).filter(|&parent| parent != index);
    std::iter::successors(Some(index), parent).skip(1).map(|index| &entries[index])
}

/// The indexes of all that is below an entry.
fn descendants(entries: &[Entry], index: usize) -> impl Iterator<Item = usize> {
    (index + 1..entries.len())
        .take_while(move |&later| (1..=later - index).contains(&(entries[later].parent_offset as usize)))
}

fn stopper(entries: &[Entry], event: usize) -> Option<(RuleId, bool)> {
    event_of(&entries[event]).filter(|event| matches!(event.outcome, Outcome::Refused(_)))?;
    let mut children =
        descendants(entries, event).filter(|&index| index - entries[index].parent_offset as usize == event);
    children.find_map(|index| match entries[index].record {
        Record::Rule { rule, verdict: Verdict::Prevented | Verdict::Blocked, .. } => {
            Some((rule, descendants(entries, index).any(|below| matches!(entries[below].record, Record::Cue { .. }))))
        }
        _ => None,
    })
}
