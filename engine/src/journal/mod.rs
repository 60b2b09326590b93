//! The tree of what happened, and why. Plain data; the level never changes an outcome.

mod entry;
mod outcome;

pub use entry::*;
pub use outcome::{Fault, Outcome};

use crate::syntax::Span;

/// Past this many undrained entries, the oldest causes are dropped.
pub const MAX_KEPT_ENTRIES: usize = 1 << 18;
/// One cause records no more than this many entries.
pub const MAX_CAUSE_ENTRIES: usize = 1 << 19;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Off,
    #[default]
    Events,
    /// Also the rules that did not run, and the values that lines read.
    Explain,
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub level: Level,
    /// How many entries the limits have cost.
    pub dropped: u64,
    entries: Vec<Entry>,
    /// The indexes of the entries that are still gaining children, the cause first.
    open: Vec<usize>,
    tick: u64,
}

/// An entry that is gaining children, if it was recorded.
#[derive(Clone, Copy)]
#[must_use]
pub struct Mark(Option<usize>);

impl Journal {
    pub fn new(level: Level) -> Self {
        Self { level, ..Self::default() }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.level != Level::Off
    }

    #[inline]
    pub fn explains(&self) -> bool {
        self.level == Level::Explain
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn drain(&mut self) -> std::vec::Drain<'_, Entry> {
        self.entries.drain(..)
    }

    pub fn begin_cause(&mut self, tick: u64, span: Option<Span>, cause: Cause) {
        if self.entries.len() > MAX_KEPT_ENTRIES {
            self.drop_oldest_causes();
        }
        self.tick = tick;
        self.open.push(self.entries.len());
        self.entries.push(Entry { parent_offset: 0, tick, span, record: Record::Cause(cause) });
    }

    pub fn end_cause(&mut self) {
        if self.open.first().is_some_and(|&cause| cause + 1 == self.entries.len()) {
            self.entries.pop();
        }
        self.open.clear();
    }

    /// Adds an entry with no children. The record is built only if it will be kept.
    #[inline]
    pub fn note(&mut self, span: Option<Span>, record: impl FnOnce() -> Record) {
        if self.is_on() {
            self.push(span, record);
        }
    }

    /// Adds an entry that is the parent of all that is added until it is closed.
    #[inline]
    pub fn open(&mut self, span: Option<Span>, record: impl FnOnce() -> Record) -> Mark {
        let index = if self.is_on() { self.push(span, record) } else { None };
        self.open.extend(index);
        Mark(index)
    }

    /// Ends an entry's children, and gives its record for the final figures to be written in.
    #[inline]
    pub fn close(&mut self, mark: Mark) -> Option<&mut Record> {
        let index = mark.0?;
        self.open.pop();
        Some(&mut self.entries[index].record)
    }

    /// Forgets a closed entry, if nothing came of it.
    pub fn forget_if_childless(&mut self, mark: Mark) {
        if mark.0.is_some_and(|index| index + 1 == self.entries.len()) {
            self.entries.pop();
        }
    }

    /// Forgets the entries from `start` on, if they tell of refusals and nothing else.
    #[inline]
    pub fn forget_bare_refusals(&mut self, start: usize) {
        let is_bare = |entry: &Entry| match &entry.record {
            Record::Event(event) => matches!(event.outcome, Outcome::Refused(_)),
            record => matches!(record, Record::Rule { .. } | Record::Unmet(_) | Record::Operand(..)),
        };
        if self.entries.len() > start && self.entries[start..].iter().all(is_bare) {
            self.entries.truncate(start);
        }
    }

    #[inline]
    fn push(&mut self, span: Option<Span>, record: impl FnOnce() -> Record) -> Option<usize> {
        let (&cause, &parent) = self.open.first().zip(self.open.last())?;
        let (index, record) = (self.entries.len(), record());
        // A fault is how a runaway cause ends, so it gets some room beyond the limit.
        let limit = MAX_CAUSE_ENTRIES + if matches!(record, Record::Fault(_)) { 1024 } else { 0 };
        if index - cause >= limit {
            self.dropped += 1;
            return None;
        }
        self.entries.push(Entry { parent_offset: (index - parent) as u32, tick: self.tick, span, record });
        Some(index)
    }

    #[cold]
    fn drop_oldest_causes(&mut self) {
        let surplus = self.entries.len() - MAX_KEPT_ENTRIES / 2;
        let rest_of_cause = self.entries[surplus..].iter().take_while(|entry| entry.parent_offset != 0).count();
        self.entries.drain(..surplus + rest_of_cause);
        self.dropped += (surplus + rest_of_cause) as u64;
    }
}
