//! An event while it runs. It never outlives its action, so it lives on the stack.

use std::cell::Cell;

use super::state::UnitRef;
use crate::catalog::{EventField, EventKind, EventName, Phase, Role, TagId, Trigger};
use crate::number::Number;
use crate::syntax::Span;

/// The source line behind something. A host's command has none.
pub type Origin<'a> = Option<&'a Span>;

/// Rules share it with the expressions that read it, so what they may change is in cells.
pub struct Event<'a> {
    pub kind: EventKind,
    pub name: Option<EventName>,
    of_triggers: u64,
    pub target: Cell<Option<UnitRef>>,
    pub source: Option<UnitRef>,
    written_tags: &'a [TagId],
    pub added_tags: Cell<u32>,
    pub origin: Origin<'a>,
    pub original: Number,
    pub amount: Cell<Number>,
    pub absorbed: Cell<Number>,
    pub delta: Cell<Number>,
    /// The time of a timed `Apply`.
    pub duration: Cell<Option<Number>>,
    /// Where an `Apply`'s values start among the locals.
    pub values: Cell<usize>,
    pub redirected: bool,
    /// A rule has ended the phase.
    pub prevented: Cell<bool>,
}

/// An event's tags, each with those above it.
#[derive(Clone, Copy, Default)]
pub struct Tags<'a> {
    pub written: &'a [TagId],
    /// One past the newest of those that rules added, in [`AddedTags`]; 0 for none.
    pub added: u32,
}

/// The tags that rules have added in this cause, as lists linked from newest to oldest, so that adding allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct AddedTags(Vec<(TagId, u32)>);

impl AddedTags {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the event's new [`Tags::added`].
    #[inline(never)]
    pub fn add(&mut self, mut tags: Tags, added: &[TagId]) -> u32 {
        for &tag in added {
            if !self.contains(tags, tag) {
                self.0.push((tag, tags.added));
                tags.added = self.0.len() as u32;
            }
        }
        tags.added
    }

    #[inline]
    pub fn contains(&self, tags: Tags, tag: TagId) -> bool {
        tags.written.contains(&tag) || (tags.added != 0 && self.list(tags.added).any(|added| added == tag))
    }

    pub fn list(&self, added: u32) -> impl Iterator<Item = TagId> {
        let entry = |link: u32| self.0.get((link as usize).wrapping_sub(1));
        std::iter::successors(entry(added), move |(_, older)| entry(*older)).map(|(tag, _)| *tag)
    }
}

impl<'a> Event<'a> {
    #[inline(always)]
    pub fn new(
        kind: EventKind,
        name: Option<EventName>,
        target: Option<UnitRef>,
        from: Sender<'a>,
        amount: Number,
    ) -> Self {
        let amount = amount.max(Number::ZERO);
        Self {
            kind,
            name,
            of_triggers: of_triggers(kind),
            target: Cell::new(target),
            source: from.source,
            written_tags: from.tags.written,
            added_tags: Cell::new(from.tags.added),
            origin: from.origin,
            original: amount,
            amount: Cell::new(amount),
            absorbed: Cell::default(),
            delta: Cell::default(),
            duration: Cell::default(),
            values: Cell::default(),
            redirected: false,
            prevented: Cell::default(),
        }
    }

    /// Its source, tags and line, for what follows from it.
    #[inline]
    pub fn sender(&self) -> Sender<'a> {
        Sender { source: self.source, tags: self.tags(), origin: self.origin }
    }

    #[inline]
    pub fn tags(&self) -> Tags<'a> {
        Tags { written: self.written_tags, added: self.added_tags.get() }
    }

    #[inline(always)]
    pub fn field(&self, field: EventField) -> Number {
        match field {
            EventField::Amount => self.amount.get(),
            EventField::Original => self.original,
            EventField::Absorbed => self.absorbed.get(),
            EventField::Applied => self.delta.get().abs(),
            EventField::Duration => self.duration.get().unwrap_or_default(),
            EventField::Delta => self.delta.get(),
        }
    }

    /// The trigger bits that this event matches in a phase: on its target, and on its source.
    #[inline(always)]
    pub fn triggers(&self, phase: Phase) -> (u64, u64) {
        let of = self.of_triggers & Trigger::every_of(phase);
        (of, if self.redirected && phase == Phase::Before { 0 } else { of << 1 })
    }
}

/// The `of` triggers of an event in every phase. Damage and healing are a `Change` too.
#[inline(always)]
pub fn of_triggers(kind: EventKind) -> u64 {
    let bit = |phase, kind| Trigger { phase, kind, role: Role::Of }.bit();
    let as_change =
        if matches!(kind, EventKind::Damage | EventKind::Heal) { bit(Phase::After, EventKind::Change) } else { 0 };
    bit(Phase::Blocks, kind) | bit(Phase::Before, kind) | bit(Phase::After, kind) | as_change
}

/// Where an event comes from.
#[derive(Clone, Copy, Default)]
pub struct Sender<'a> {
    pub source: Option<UnitRef>,
    pub tags: Tags<'a>,
    pub origin: Origin<'a>,
}

impl<'a> Sender<'a> {
    #[inline]
    pub fn new(source: Option<UnitRef>, written: &'a [TagId], origin: Origin<'a>) -> Self {
        Self { source, tags: Tags { written, added: 0 }, origin }
    }
}
