//! This module remembers what last moved each value, so that a failed `expect` can say.

use std::sync::Arc;

use ledger_core::catalog::{AbilityId, EffectId, EventKind, EventName, FieldId, LinkId, PoolId, StatId};
use ledger_core::journal::{Entry, Outcome, Record, UnitNumber, Verdict};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Narrator, Remark};

/// This many moves of one value are kept.
const MAX_MOVES: usize = 3;
/// This many entries of the latest action are kept, and this many of the rules that one event met.
const MAX_ENTRIES: usize = 12;

/// A topic is something about one unit that a play can expect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Pool(PoolId),
    Base(StatId),
    Link(LinkId),
    Field(FieldId),
    Facing,
    Effect(EffectId),
    Ability(AbilityId),
    Life,
    Position,
}

/// These are the latest moves of one value, oldest first.
type LatestMoves = SmallVec<[Move; MAX_MOVES]>;

/// A history holds the latest moves of every value, and the journal of the latest action.
#[derive(Clone, Debug, Default)]
pub struct History {
    moves: FxHashMap<UnitNumber, Vec<(Topic, LatestMoves)>>,
    moves_seen: u64,
    /// This is the start of the journal of the latest action.
    latest_action: Vec<Entry>,
    /// This is the last turn, in the latest action or `advance`, of a rule that was skipped for being still running.
    latest_skip: Option<Entry>,
}

/// A move is the entry that moved a value, between its cause and the rules that it met, each with its depth.
#[derive(Clone, Debug)]
struct Move {
    order: u64,
    entries: Arc<[(u32, Entry)]>,
}

impl History {
    pub fn record_action(&mut self, entries: &[Entry]) {
        self.latest_action.clear();
        self.latest_action.extend(entries.iter().skip(1).take(MAX_ENTRIES).cloned());
    }

    /// Notes every move of a value in a piece of the journal.
    pub fn record(&mut self, entries: &[Entry]) {
        let mut cause = 0;
        for (index, entry) in entries.iter().enumerate() {
            if entry.parent_offset == 0 {
                cause = index;
            } else if let Record::Rule { verdict: Verdict::StillRunning, .. } = entry.record {
                self.latest_skip = Some(entry.clone());
            } else if let Some((unit, topic)) = topic_of(&entry.record) {
                self.moves_seen += 1;
                let topics = self.moves.entry(unit).or_default();
                let place = topics.iter().position(|known| known.0 == topic).unwrap_or_else(|| {
                    topics.push((topic, SmallVec::new()));
                    topics.len() - 1
                });
                let moves = &mut topics[place].1;
                if moves.len() == MAX_MOVES {
                    moves.remove(0);
                }
                moves.push(Move { order: self.moves_seen, entries: excerpt(entries, cause, index) });
            }
        }
        for entry in entries {
            if let Record::Despawned(unit) = entry.record {
                self.moves.remove(&unit);
            }
        }
    }

    /// Forgets what belongs only to the step before.
    pub fn begin_step(&mut self) {
        self.latest_skip = None;
    }

    /// Says that a rule did not set itself off, if one did not. That is often meant, but it is the cause when a chain stops
    /// short.
    pub fn skipped_rule(&self, narrator: &Narrator) -> Option<Remark> {
        let remark = narrator.remark(self.latest_skip.as_ref()?, 0);
        Some(Remark { text: format!("{}, and has no `again` left to run inside itself", remark.text), ..remark })
    }

    pub fn latest_action(&self, narrator: &Narrator) -> Vec<Remark> {
        narrator.remarks(&self.latest_action).collect()
    }

    /// Gives the last moves of any of these, oldest first.
    pub fn last_moves(&self, wanted: &[(UnitNumber, Topic)], narrator: &Narrator) -> Vec<Remark> {
        let moves_of = |(unit, topic): &(UnitNumber, Topic)| {
            Some(&self.moves.get(unit)?.iter().find(|known| known.0 == *topic)?.1)
        };
        let mut moves: Vec<&Move> = wanted.iter().filter_map(moves_of).flatten().collect();
        moves.sort_unstable_by_key(|found| found.order);
        moves.dedup_by_key(|found| found.order);
        let last = &moves[moves.len().saturating_sub(MAX_MOVES)..];
        last.iter()
            .flat_map(|found| found.entries.iter())
            .map(|(depth, entry)| narrator.remark(entry, *depth))
            .collect()
    }
}

/// Says whose value a record moved, and which.
fn topic_of(record: &Record) -> Option<(UnitNumber, Topic)> {
    Some(match *record {
        Record::Moved { unit, pool, .. } | Record::Opened { unit, pool, .. } => (unit, Topic::Pool(pool)),
        Record::BaseSet { unit, stat, .. } => (unit, Topic::Base(stat)),
        Record::LinkSet { unit, link, .. } => (unit, Topic::Link(link)),
        Record::FieldSet { unit, field, .. } => (unit, Topic::Field(field)),
        Record::Turned { unit, .. } => (unit, Topic::Facing),
        Record::StacksRemoved { unit, effect, .. } | Record::Extended { unit, effect, .. } => {
            (unit, Topic::Effect(effect))
        }
        Record::Interrupted { unit, ability }
        | Record::Recharged { unit, ability }
        | Record::Triggered { unit, ability, .. } => (unit, Topic::Ability(ability)),
        Record::Revived(unit) => (unit, Topic::Life),
        Record::Placed { unit, .. } | Record::MotionStarted { unit, .. } | Record::Halted(unit) => {
            (unit, Topic::Position)
        }
        Record::Event(ref event) => match (event.kind, event.name) {
            (EventKind::Activate, Some(EventName::Ability(ability))) if event.outcome == Outcome::Done => {
                (event.source?, Topic::Ability(ability))
            }
            (_, Some(EventName::Effect(effect))) => (event.target?, Topic::Effect(effect)),
            // A hit that was turned away is often why a pool did not move.
            (_, Some(EventName::Pool(pool))) if event.outcome != Outcome::Done => (event.target?, Topic::Pool(pool)),
            (EventKind::Death, _) => (event.target?, Topic::Life),
            _ => return None,
        },
        Record::Cause(..)
        | Record::Rule { .. }
        | Record::Made { .. }
        | Record::Despawned(..)
        | Record::Died(..)
        | Record::Cue { .. }
        | Record::Unmet(..)
        | Record::Fault(..)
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
    })
}

/// Gives the cause, the rule or event just above the one that moved the value, that one, and the rules that it met.
fn excerpt(entries: &[Entry], cause: usize, index: usize) -> Arc<[(u32, Entry)]> {
    let parent = |index: usize| index - entries[index].parent_offset as usize;
    let is_move = matches!(entries[index].record, Record::Moved { .. });
    let subject = if is_move { parent(index) } else { index };
    let mut chosen: SmallVec<[(u32, usize); 8]> = SmallVec::new();
    for link in [cause, parent(parent(subject)), parent(subject), subject] {
        if chosen.last().is_none_or(|last| last.1 != link) {
            chosen.push((chosen.len() as u32, link));
        }
    }
    let depth = chosen.len() as u32;
    let inside = (subject + 1..entries.len())
        .take(4 * MAX_ENTRIES)
        .take_while(|&next| parent(next) >= subject && parent(next) != next);
    let rules = inside.filter(|&next| {
        parent(next) == subject && matches!(entries[next].record, Record::Rule { .. } | Record::Increased { .. })
    });
    chosen.extend(rules.filter(|&rule| !is_move || rule < index).take(MAX_ENTRIES).map(|rule| (depth, rule)));
    chosen.extend(is_move.then_some((depth, index)));
    chosen.into_iter().map(|(depth, index)| (depth, entries[index].clone())).collect()
}
