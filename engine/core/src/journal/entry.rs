//! One line of the journal.

use std::sync::Arc;

use super::{Fault, Outcome};
use crate::catalog::{
    AbilityId, ArchetypeId, EffectId, EventField, EventKind, EventName, LinkId, PoolId, RuleId, StatId, TagId,
};
use crate::number::{Number, Point};
use crate::syntax::Span;

/// A unit's number: units are numbered from 1 as they are made, and no number is used twice on one timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct UnitNumber(pub std::num::NonZeroU32);

/// One entry of the journal. A parent comes before its children, so the journal is its trees in pre-order.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How many entries back its parent is, or 0 for a cause. Draining never splits a cause.
    pub parent_offset: u32,
    pub tick: u64,
    /// The source line that made it. A host's command has none.
    pub span: Option<Span>,
    pub record: Record,
}

/// What an entry says.
#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Record {
    /// The root of a tree. A cause in which nothing happened has no entry.
    Cause(Cause),
    /// Its children are the rules that it met and, if it moved a pool, a `Moved`, in the order that they happened.
    Event(EventRecord),
    /// A rule's turn at its parent event. Its children are what its body did.
    Rule {
        rule: RuleId,
        holder: UnitNumber,
        verdict: Verdict,
        amount_before: Number,
        amount_after: Number,
    },
    /// A line of the books. A pool's value is its `Opened` value, or else 0, plus every delta.
    Moved {
        unit: UnitNumber,
        pool: PoolId,
        delta: Number,
        value: Number,
    },
    Opened {
        unit: UnitNumber,
        pool: PoolId,
        value: Number,
    },
    /// Its children are the `Opened` pools and what the innate effects' `start` blocks did.
    Made {
        unit: UnitNumber,
        archetype: ArchetypeId,
        name: Option<Arc<str>>,
    },
    Despawned(UnitNumber),
    /// The moment at which a `Death` took hold.
    Died(UnitNumber),
    Revived(UnitNumber),
    Interrupted {
        unit: UnitNumber,
        ability: AbilityId,
    },
    Recharged {
        unit: UnitNumber,
        ability: AbilityId,
    },
    /// Some stacks were taken off an instance that goes on.
    StacksRemoved {
        unit: UnitNumber,
        effect: EffectId,
        removed: i64,
        left: i64,
    },
    /// `value` replaced the base or, if `added`, went on top of it.
    BaseSet {
        unit: UnitNumber,
        stat: StatId,
        value: Number,
        added: bool,
    },
    LinkSet {
        unit: UnitNumber,
        link: LinkId,
        to: Option<UnitNumber>,
    },
    Placed {
        unit: UnitNumber,
        at: Point,
    },
    MotionStarted {
        unit: UnitNumber,
        to: Point,
        ticks: u64,
    },
    Halted(UnitNumber),
    Cue {
        unit: UnitNumber,
        by: Option<UnitNumber>,
        at: Point,
        text: Arc<str>,
        values: Vec<(Arc<str>, Datum)>,
    },
    /// The `requires` line that refused its parent, with the line's text.
    Unmet(Arc<str>),
    Fault(Fault),
    /// Only at the explain level: a value that the line at its span read.
    Operand(Operand, Number),
}

/// What set off a tree of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A play's step, or a host's command.
    Command,
    Recharge(UnitNumber, AbilityId),
    Motion(UnitNumber),
    Beat(UnitNumber, EffectId),
    /// A waiting ability went on.
    Resume(UnitNumber, AbilityId),
    Expiry(UnitNumber, EffectId),
    Behaviour(UnitNumber),
    /// The world was fitted to an edited catalog.
    Load,
}

/// An event as it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct EventRecord {
    pub kind: EventKind,
    pub name: Option<EventName>,
    pub target: Option<UnitNumber>,
    pub source: Option<UnitNumber>,
    /// With every tag above them.
    pub tags: smallvec::SmallVec<[TagId; 4]>,
    pub original: Number,
    pub amount: Number,
    pub absorbed: Number,
    /// How far the pool moved, signed; for `Apply` and `Remove`, the stacks gained or lost.
    pub delta: Number,
    /// The time of a timed `Apply`, in ticks; otherwise 0.
    pub duration: Number,
    pub outcome: Outcome,
}

/// What became of a rule's turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Ran,
    /// It ran, and ended the phase.
    Prevented,
    /// A `blocks` line that matched.
    Blocked,
    /// Skipped because the same rule of the same instance had not finished.
    StillRunning,
    /// This and those below are journalled only at the explain level.
    TagsDiffer,
    /// Its children are the `Operand`s of its `when`.
    WhenFalse,
    /// An earlier rule ended the phase.
    PhaseEnded,
    /// Its instance was removed after the phase began.
    Removed,
    /// It is innate, and its holder is dead.
    Resting,
}

/// A value that a line read.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    Stat(UnitNumber, StatId),
    Pool(UnitNumber, PoolId),
    Stacks(UnitNumber, EffectId),
    Event(EventField),
    SelfStacks,
    /// A `let` of an effect.
    Let(Arc<str>),
    /// A random draw, from 0 up to 1.
    Draw,
}

/// A value that can leave its world.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Datum {
    Number(Number),
    /// In ticks.
    Duration(Number),
    Truth(bool),
    Text(Arc<str>),
    Unit(Option<UnitNumber>),
    Group(Vec<UnitNumber>),
    /// Absent for the position of `none`.
    Point(Option<Point>),
}
