//! Everything that changes a world. Each change belongs to one cause.

mod abilities;
mod actions;
mod alterations;
mod applying;
mod behaviours;
mod body;
mod casting;
mod death;
mod edits;
mod explain;
mod hits;
mod instructions;
mod lines;
mod motion;
mod overhearing;
mod parts;
mod pools;
mod reach;
mod recharge;
mod removal;
mod rules;
mod settling;
mod tick;
mod units;
mod updates;
mod waiting;

pub use applying::Applying;
use body::RunningBody;
pub use lines::Flow;
pub use units::Settings;

use super::cost::EVENT_COST;
use super::eval::{Eval, Frame};
use super::event::{Event, Origin, Sender};
use super::scratch::{Note, Scratch};
use super::state::{State, UnitRef};
use crate::catalog::{Catalog, Formula, NumberExpr, Refusal, TagId, UnitExpr};
use crate::journal::{Cause, EventRecord, Journal, Mark, Operand, Outcome, Record};
use crate::number::Number;
use crate::syntax::Span;

/// The interpreter: a world, borrowed in order to change it.
pub struct Run<'a> {
    pub catalog: &'a Catalog,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub journal: &'a mut Journal,
    /// The innermost body under way.
    body: Option<&'a RunningBody<'a>>,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) fn new(
        catalog: &'a Catalog,
        state: &'a mut State,
        scratch: &'a mut Scratch,
        journal: &'a mut Journal,
    ) -> Self {
        Self { catalog, state, scratch, journal, body: None }
    }
}

/// An outcome on its way: a refusal leaves by `?`.
type Attempt = Result<Outcome, Refusal>;

const NO_TARGET: Outcome = Outcome::Refused(Refusal::NoTarget);

impl Run<'_> {
    /// Runs one cause to its end, settling included.
    #[inline]
    pub fn cause<T>(&mut self, origin: Origin, cause: Cause, act: impl FnOnce(&mut Self) -> T) -> T {
        self.state.end_idleness();
        self.metered(origin, cause, act)
    }

    /// Runs a play's step or a game's command as one cause. Either counts as a line, so that a capture meets a limit where its
    /// game did.
    #[inline]
    pub fn command<T>(&mut self, origin: &Span, act: impl FnOnce(&mut Self) -> T) -> T {
        self.cause(Some(origin), Cause::Command, |run| {
            run.scratch.count_work(1);
            act(run)
        })
    }

    /// Evaluates for a play, with the limits and the journal of a cause.
    pub fn ask<T>(&mut self, origin: Origin, evaluate: impl FnOnce(&mut Eval) -> T) -> T {
        self.metered(origin, Cause::Command, |run| evaluate(&mut run.eval()))
    }

    #[inline]
    fn metered<T>(&mut self, origin: Origin, cause: Cause, act: impl FnOnce(&mut Self) -> T) -> T {
        if self.journal.is_on() {
            self.journal.begin_cause(self.state.now, origin, cause);
        }
        let result = act(self);
        if self.state.has_unsettled() {
            self.settle_all();
        }
        while let Some(unit) = self.state.take_unmeasured() {
            self.measure_reach(unit);
        }
        self.journal_notes(origin);
        self.report_changes();
        if self.state.has_ended_slots() {
            self.state.free_ended_slots();
            if self.state.turn.is_none() {
                self.state.tidy_timers();
            }
        }
        self.scratch.end_cause();
        if cfg!(debug_assertions) {
            self.state.assert_invariants(self.catalog, self.scratch.total_cost);
        }
        if self.journal.is_on() {
            self.journal.end_cause();
        }
        result
    }

    #[inline(always)]
    pub fn eval(&mut self) -> Eval<'_> {
        Eval::new(self.catalog, self.state, self.scratch)
    }

    /// Evaluates for a line, and journals the faults that it met.
    #[inline(always)]
    pub fn read<T>(&mut self, origin: Origin, evaluate: impl FnOnce(&mut Eval) -> T) -> T {
        let result = evaluate(&mut self.eval());
        self.journal_notes(origin);
        result
    }

    #[inline(always)]
    pub fn number(&mut self, expression: &NumberExpr, frame: &Frame, origin: Origin) -> Number {
        self.read(origin, |eval| eval.number(expression, frame))
    }

    #[inline(always)]
    fn unit(&mut self, expression: &UnitExpr, frame: &Frame, origin: Origin) -> Option<UnitRef> {
        self.read(origin, |eval| eval.unit(expression, frame))
    }

    #[inline]
    pub(super) fn formula(&mut self, formula: &Formula, frame: &Frame) -> Number {
        self.number(&formula.value, frame, Some(&formula.span))
    }

    #[inline(always)]
    pub fn journal_notes(&mut self, origin: Origin) {
        if !self.scratch.notes.is_empty() {
            self.write_notes(origin);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_notes(&mut self, origin: Origin) {
        for note in self.scratch.drain_notes() {
            match note {
                Note::Fault(fault, span) | Note::StatFault(fault, span) => {
                    let span = span.or(origin.copied());
                    self.scratch.first_fault.get_or_insert((fault, span));
                    self.journal.note_fault(span, fault);
                }
                Note::Draw(draw) => self.journal.note(origin, || Record::Operand(Operand::Draw, draw)),
            }
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, origin: Origin, record: impl FnOnce() -> Record) {
        self.scratch.count_cost(1);
        self.journal.note(origin, record);
    }

    /// Gives where an event comes from, if the innermost body raises it.
    #[inline(always)]
    fn sender<'s>(&self, source: Option<UnitRef>, tags: &'s [TagId], origin: Origin<'s>) -> Sender<'s> {
        Sender { ability: self.ability(), effect: self.effect(), ..Sender::new(source, tags, origin) }
    }

    /// Runs an event under an entry of its own.
    #[inline(always)]
    fn journalled(&mut self, event: &Event, happen: impl FnOnce(&mut Self) -> Attempt) -> Outcome {
        let mark = self.journal.open_event(event.origin);
        let attempt = happen(self);
        self.close_event(mark, event, attempt)
    }

    /// Writes how an event ended into its entry, and gives its outcome.
    #[inline(always)]
    fn close_event(&mut self, mark: Mark, event: &Event, attempt: Attempt) -> Outcome {
        let outcome = attempt.unwrap_or_else(Outcome::Refused);
        self.scratch.count_cost(EVENT_COST);
        if let Some(record) = self.journal.close(mark) {
            write_event(record, event, outcome, self.scratch);
        }
        outcome
    }
}

#[inline(never)]
fn write_event(record: &mut Record, event: &Event, outcome: Outcome, scratch: &Scratch) {
    let written = Record::Event(EventRecord {
        kind: event.kind,
        name: event.name,
        target: event.target.get().map(|unit| unit.number),
        source: event.source.map(|unit| unit.number),
        ability: event.ability,
        effect: event.effect,
        has_parts: event.has_parts(),
        tags: smallvec::SmallVec::new(),
        original: event.original,
        amount: event.amount.get(),
        absorbed: event.absorbed.get(),
        delta: event.delta.get(),
        duration: event.duration.get().unwrap_or_default(),
        outcome,
    });
    // The record that held the place owns nothing. Dropping it would take a call, and a copy of the new one.
    std::mem::forget(std::mem::replace(record, written));
    if let Record::Event(EventRecord { tags, .. }) = record {
        event
            .tags()
            .written
            .iter()
            .copied()
            .chain(scratch.added_tags.list(event.added_tags.get()))
            .for_each(|tag| tags.push(tag));
    }
}
