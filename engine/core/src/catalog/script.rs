//! Compiled plays and trials.

use std::sync::Arc;

use super::{
    Body, Comparison, Condition, DynamicExpr, EventKind, EventName, MeasureId, NumberExpr, TagsExpr, TalliesRead,
    TextExpr, Trial, UnitExpr, ValueExpr,
};
use crate::syntax::Span;

/// A play, a trial or a search.
#[derive(Clone, Debug)]
pub struct Script {
    pub title: String,
    /// The head line.
    pub span: Span,
    pub body: Body,
    pub tallies: TalliesRead,
    pub trial: Option<Trial>,
    pub search: Option<Arc<super::Search>>,
}

/// A line that only a play or a trial may hold.
#[derive(Clone, Debug)]
pub enum Step {
    Advance {
        duration: NumberExpr,
        until: Option<Condition>,
    },
    Save,
    /// It holds a save, and the tick at which that was made. It is only ever a body's first line.
    Load(Arc<[u8]>, u64),
    Seed(NumberExpr),
    Rolls(Vec<NumberExpr>),
    /// With a period, it starts a series.
    Measure(MeasureId, ValueExpr, Option<NumberExpr>),
    /// The note is the text from `from` to the end of the line.
    Expect {
        expectation: Expectation,
        note: Option<String>,
    },
}

/// What an `expect` tests.
#[derive(Clone, Debug)]
pub enum Expectation {
    Done,
    Already,
    Refused { reason: Option<Refusal>, text: Option<Arc<str>> },
    Holds(Condition),
    Near { comparison: Comparison, tolerance: NumberExpr },
    Events(Box<EventPattern>),
    Fault,
}

/// The events that an `expect event` counts.
#[derive(Clone, Debug)]
pub struct EventPattern {
    /// Absent for "at least one"; `no` is 0.
    pub count: Option<NumberExpr>,
    pub what: Happening,
    pub of: Option<UnitExpr>,
    pub credited_to: Option<UnitExpr>,
    pub tags: TagsExpr,
    /// The part of the line from the event's kind to the end of the pattern.
    pub span: Span,
}

/// The kind of event, or the cue, that a pattern names.
#[derive(Clone, Debug)]
pub enum Happening {
    Event(EventKind, Option<EventName>),
    /// An event about the effect or the ability that a path gives.
    EventOf(EventKind, DynamicExpr),
    Cue(Option<TextExpr>),
}

/// Why an action did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// The unit is dead.
    Dead,
    /// Nothing grants the unit this ability.
    NotGranted,
    /// The unit is in the middle of an ability that waits.
    Busy,
    /// A `blocks` line matched.
    Blocked,
    /// No charge is in hand.
    OnCooldown,
    /// Too few targets were named, or the action was aimed at no one.
    NoTarget,
    /// Too many targets were named, or one does not pass the filter.
    BadTarget,
    /// A target is too far away.
    OutOfRange,
    /// A `requires` line is false.
    Requirement,
    /// A pool holds too little for a cost.
    CannotAfford,
    /// A `before` rule stopped it.
    Prevented,
}

/// Every refusal, in the order that an activation tests them.
pub const REFUSALS: [Refusal; 11] = [
    Refusal::Dead,
    Refusal::NotGranted,
    Refusal::Busy,
    Refusal::Blocked,
    Refusal::OnCooldown,
    Refusal::NoTarget,
    Refusal::BadTarget,
    Refusal::OutOfRange,
    Refusal::Requirement,
    Refusal::CannotAfford,
    Refusal::Prevented,
];

impl Refusal {
    /// The word that a play uses for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dead => "Dead",
            Self::NotGranted => "NotGranted",
            Self::Busy => "Busy",
            Self::Blocked => "Blocked",
            Self::OnCooldown => "OnCooldown",
            Self::NoTarget => "NoTarget",
            Self::BadTarget => "BadTarget",
            Self::OutOfRange => "OutOfRange",
            Self::Requirement => "Requirement",
            Self::CannotAfford => "CannotAfford",
            Self::Prevented => "Prevented",
        }
    }
}
