//! What evaluating may change: the dice, the meters of work, and stacks that are empty between causes.

use std::sync::Arc;

use super::dice::Dice;
use super::eval::Reads;
use super::event::AddedTags;
use super::limits::{MAX_EFFORT, MAX_READ_EFFORT, MAX_WORK};
use super::state::{InstanceId, UnitRef, Value, Waiting};
use crate::catalog::{AbilityId, MeasureId, PoolId, RuleId, Table};
use crate::journal::Fault;
use crate::number::Number;
use crate::syntax::Span;

/// More faults than this in one line say nothing new.
const MAX_NOTES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub dice: Dice,
    /// The locals of every body under way.
    pub locals: Vec<Value>,
    /// Groups being worked out or walked.
    pub units: Vec<UnitRef>,
    /// Candidates being sorted, each after its key.
    pub ranked: Vec<(u128, UnitRef)>,
    /// The rules of every phase under way.
    pub turns: Vec<Turn>,
    /// The rules whose bodies are running.
    pub running_rules: Vec<Turn>,
    /// What pools held before the short cut for plain hits moved them.
    pub moved_from: Vec<(UnitRef, PoolId, Number)>,
    /// It has given up in this cause.
    pub short_cut_failed: bool,
    /// Instances being walked.
    pub instances: Vec<InstanceId>,
    #[expect(clippy::vec_box, reason = "the boxes are what is kept for use again")]
    pub spare_waits: Vec<Box<Waiting>>,
    pub added_tags: AddedTags,
    pub reads: Reads,
    /// What evaluating met, until the line that it belongs to journals it.
    pub notes: Vec<Note>,
    pub notes_draws: bool,

    /// Since this was cleared, something has run, rolled, faulted or read the time.
    pub stirred: bool,
    pub depth: u32,
    work: u64,
    pub effort: u64,
    /// A limit was passed: every action left in the cause is dropped.
    pub cut: bool,
    /// The cost of all finished causes, by which a play bounds itself.
    pub total_cost: u64,

    /// The `requires` line behind the latest `refused Requirement`.
    pub unmet: Option<(AbilityId, usize)>,
    /// The first fault since this was last taken, whatever the journal's level.
    pub first_fault: Option<(Fault, Option<Span>)>,
    /// Each measure's values, sorted, while a trial's `overall` runs.
    pub samples: Option<Arc<Table<MeasureId, Vec<Number>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub rule: RuleId,
    pub instance: InstanceId,
    pub holder: UnitRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// In the line itself, unless a place is given.
    Fault(Fault, Option<Span>),
    /// In a stat that the line read, at this place.
    StatFault(Fault, Option<Span>),
    Draw(Number),
}

impl Scratch {
    #[cold]
    pub fn fault(&mut self, fault: Fault) {
        let note = if self.reads.spoil() { Note::StatFault(fault, None) } else { Note::Fault(fault, None) };
        self.note(note);
    }

    pub fn note(&mut self, note: Note) {
        if self.notes.len() < MAX_NOTES && (matches!(note, Note::Draw(_)) || !self.notes.contains(&note)) {
            self.notes.push(note);
        }
    }

    /// Gives a line to the faults noted since `start` that have none.
    #[inline]
    pub fn place_notes(&mut self, start: usize, span: &Span) {
        for note in self.notes.iter_mut().skip(start) {
            if let Note::Fault(_, place @ None) = note {
                *place = Some(*span);
            }
        }
    }

    /// Drops the rest of the cause.
    #[cold]
    pub fn cut_short(&mut self, fault: Fault) {
        if !std::mem::replace(&mut self.cut, true) {
            self.notes.push(Note::Fault(fault, None));
        }
    }

    /// Counts work, and says whether the cause may go on.
    #[inline]
    pub fn spend(&mut self, work: u64) -> bool {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            self.cut_short(Fault::TooMuchWork);
        }
        !self.cut
    }

    /// Counts work and effort, unless that would pass a limit.
    #[inline]
    pub fn spend_if_within_limits(&mut self, work: u64, effort: u64) -> bool {
        let (work, effort) = (self.work + work, self.effort + effort);
        let is_within = work <= MAX_WORK && effort <= MAX_EFFORT;
        if is_within {
            (self.work, self.effort) = (work, effort);
        }
        is_within
    }

    /// Counts effort. It must not depend on what is cached.
    #[inline]
    pub fn exert(&mut self, effort: usize) {
        self.effort += effort as u64;
        if self.effort > MAX_EFFORT {
            self.cut_short(Fault::TooMuchWork);
        }
    }

    /// Whether an expression should give up its loops. A stat goes on after a cut, since pools must still settle.
    #[inline]
    pub fn must_stop(&mut self) -> bool {
        let Some(effort_before) = self.reads.effort_before() else { return self.cut };
        if self.effort - effort_before > MAX_READ_EFFORT {
            self.abandon_read(Fault::TooMuchWork);
        }
        self.reads.abandoned
    }

    #[cold]
    pub fn abandon_read(&mut self, fault: Fault) {
        if !std::mem::replace(&mut self.reads.abandoned, true) {
            self.fault(fault);
        }
    }

    #[inline]
    pub fn end_cause(&mut self) {
        self.total_cost += 1 + self.work.min(MAX_WORK) + self.effort / 8;
        (self.work, self.effort, self.cut, self.short_cut_failed) = (0, 0, false, false);
        self.added_tags.clear();
    }
}
