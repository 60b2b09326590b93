//! The tree of what happened, and why. Plain data; the level never changes an outcome.

mod datum;
mod entry;
mod outcome;
mod updates;

pub use datum::{Datum, Member};
pub use entry::{Cause, Entry, EventRecord, Operand, Record, TargetFlaw, Verdict};
pub use outcome::{Fault, Outcome};
pub use updates::{CastState, ChargeState, InstanceState, MotionState, Update, Updated};

use crate::catalog::PoolId;
pub use crate::catalog::UnitNumber;
use crate::number::Number;
use crate::syntax::Span;

/// Past this many undrained entries, the oldest causes are dropped.
pub const MAX_KEPT_ENTRIES: usize = 1 << 18;
/// Past this many undrained updates, those that later ones have made needless are dropped.
const MAX_KEPT_UPDATES: usize = 2 * MAX_KEPT_ENTRIES;
/// One cause records no more than this many entries.
pub const MAX_CAUSE_ENTRIES: usize = 1 << 19;
/// A fault is how a runaway cause ends, so faults get this much room beyond the limit.
const ROOM_FOR_FAULTS: usize = 1024;

/// How much a journal records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Off,
    /// All that a game is told: what happened, in order, but not the tree of causes and rules behind it.
    Outcomes,
    #[default]
    Events,
    /// Also the rules that did not run, and the values that lines read.
    Explain,
}

/// The entries that have been recorded and not yet cleared.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub level: Level,
    /// Whether a limit has cost it some entries since it was last cleared.
    pub has_gaps: bool,
    entries: Vec<Entry>,
    updates: Vec<Update>,
    /// The index of the first entry of the cause under way.
    cause: usize,
    /// The index of the entry that is gaining children.
    parent: usize,
    tick: u64,
    /// This is the cause under way.
    root: Cause,
    /// This is the line that a fault of that cause is given, if it has none of its own.
    pub fault_span: Option<Span>,
}

/// An entry that is gaining children, if it was recorded.
#[derive(Clone, Copy)]
#[must_use]
pub struct Mark(Option<usize>);

impl Mark {
    /// The mark of an entry that was not recorded.
    pub const UNRECORDED: Self = Self(None);
}

impl Journal {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.level != Level::Off
    }

    #[inline]
    pub fn shows_causes(&self) -> bool {
        self.level >= Level::Events
    }

    #[inline]
    pub fn explains(&self) -> bool {
        self.level == Level::Explain
    }

    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Gives the entries to a reader that takes what they hold, and then clears them.
    #[inline]
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        &mut self.entries
    }

    #[inline]
    pub fn updates(&self) -> &[Update] {
        &self.updates
    }

    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.updates.clear();
        self.has_gaps = false;
    }

    #[inline]
    pub fn begin_cause(&mut self, tick: u64, span: Option<&Span>, cause: Cause) {
        if self.entries.len() > MAX_KEPT_ENTRIES {
            self.drop_oldest_causes();
        }
        (self.tick, self.cause, self.parent) = (tick, self.entries.len(), self.entries.len());
        (self.root, self.fault_span) = (cause, span.copied());
        if self.shows_causes() {
            self.push(span, || Record::Cause(cause));
        }
    }

    #[inline]
    pub fn end_cause(&mut self) {
        if self.shows_causes() {
            self.forget_if_childless(Mark(Some(self.cause)));
        }
    }

    /// Adds an entry with no children. The record is built only if it will be kept.
    #[inline(always)]
    pub fn note(&mut self, span: Option<&Span>, record: impl FnOnce() -> Record) {
        if self.is_on() {
            self.push(span, record);
        }
    }

    #[inline(always)]
    pub fn note_move(&mut self, span: Option<&Span>, unit: UnitNumber, pool: PoolId, delta: Number, value: Number) {
        if self.is_on() {
            self.push(span, move || Record::Moved { unit, pool, delta, value });
        }
    }

    pub fn note_fault(&mut self, span: Option<Span>, fault: Fault) {
        if self.is_on() && self.entries.len() - self.cause >= MAX_CAUSE_ENTRIES + ROOM_FOR_FAULTS {
            self.has_gaps = true;
        } else if self.is_on() {
            let parent_offset = (self.entries.len() - self.parent) as u32;
            let (tick, cause, span) = (self.tick, self.root, span.or(self.fault_span));
            self.entries.push(Entry { parent_offset, tick, cause, span, record: Record::Fault(fault) });
        }
    }

    /// Adds an update, after the entries so far.
    #[inline]
    pub fn note_update(&mut self, unit: UnitNumber, value: Updated) {
        if self.updates.len() >= MAX_KEPT_UPDATES {
            self.has_gaps |= updates::thin_out(&mut self.updates);
        }
        self.updates.push(Update {
            entries_before: self.entries.len(),
            tick: self.tick,
            cause: self.root,
            unit,
            value,
        });
    }

    /// Adds an entry that is the parent of all that is added until it is closed.
    #[inline(always)]
    pub fn open(&mut self, span: Option<&Span>, record: impl FnOnce() -> Record) -> Mark {
        let index = if self.is_on() { self.push(span, record) } else { None };
        if let Some(index) = index {
            self.parent = index;
        }
        Mark(index)
    }

    /// Opens an event's entry, whose record is written when it closes: a parent comes before its children.
    #[inline(always)]
    pub fn open_event(&mut self, span: Option<&Span>) -> Mark {
        self.open(span, || Record::Cause(Cause::Command))
    }

    /// Ends an entry's children, and gives its record for the final figures to be written in.
    #[inline(always)]
    pub fn close(&mut self, mark: Mark) -> Option<&mut Record> {
        let index = mark.0?;
        let entry = &mut self.entries[index];
        self.parent = index - entry.parent_offset as usize;
        Some(&mut entry.record)
    }

    /// Forgets a closed entry, if nothing came of it.
    pub fn forget_if_childless(&mut self, mark: Mark) {
        if mark.0.is_some_and(|index| index + 1 == self.entries.len()) {
            self.entries.pop();
        }
    }

    /// Forgets a closed entry and all under it, if those are only rules that did not run.
    pub fn forget_unless_a_rule_ran(&mut self, mark: Mark) {
        let is_idle = |entry: &Entry| match &entry.record {
            Record::Rule { verdict, .. } => !matches!(verdict, Verdict::Ran | Verdict::Prevented),
            record => record.is_explanation(),
        };
        if let Some(index) = mark.0.filter(|&index| self.entries[index + 1..].iter().all(is_idle)) {
            self.entries.truncate(index);
        }
    }

    /// Forgets the entries from `start` on, if they tell of refusals and nothing else.
    #[inline]
    pub fn forget_bare_refusals(&mut self, start: usize) {
        let is_bare = |entry: &Entry| match &entry.record {
            Record::Event(event) => matches!(event.outcome, Outcome::Refused(_)),
            Record::Triggered { outcome, .. } => matches!(outcome, Outcome::Refused(_)),
            Record::Rule { .. } | Record::Unmet(_) | Record::BadTarget(_) | Record::Did(_) => true,
            record => record.is_explanation(),
        };
        if self.entries.len() > start && self.entries[start..].iter().all(is_bare) {
            self.entries.truncate(start);
        }
    }

    #[inline(never)]
    fn push(&mut self, span: Option<&Span>, record: impl FnOnce() -> Record) -> Option<usize> {
        let index = self.entries.len();
        if index - self.cause >= MAX_CAUSE_ENTRIES {
            self.has_gaps = true;
            return None;
        }
        let (parent_offset, tick, cause) = ((index - self.parent) as u32, self.tick, self.root);
        // `extend` makes room first, so the entry is built where it will stay.
        self.entries.extend(std::iter::once_with(|| Entry {
            parent_offset,
            tick,
            cause,
            span: span.copied(),
            record: record(),
        }));
        Some(index)
    }

    #[cold]
    fn drop_oldest_causes(&mut self) {
        self.has_gaps = true;
        let surplus = self.entries.len() - MAX_KEPT_ENTRIES / 2;
        let rest_of_cause = self.entries[surplus..].iter().take_while(|entry| entry.parent_offset != 0).count();
        self.entries.drain(..surplus + rest_of_cause);
        for update in &mut self.updates {
            update.entries_before = update.entries_before.saturating_sub(surplus + rest_of_cause);
        }
    }
}
