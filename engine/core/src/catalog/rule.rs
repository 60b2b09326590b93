//! Rules, and the events that they listen for.

use super::{AbilityId, Body, Condition, EffectId, EventId, PoolId, StageId, TagId};
use crate::syntax::Span;

/// A `before`, `after` or `blocks` line. An effect's variant has its own copy of each.
#[derive(Clone, Debug)]
pub struct Rule {
    pub effect: EffectId,
    pub trigger: Trigger,
    /// Always present for an event of the game's own.
    pub name: Option<EventName>,
    /// As written, without the tags above them; `lacking` likewise.
    pub having: Vec<TagId>,
    pub lacking: Vec<TagId>,
    pub stage: Option<StageId>,
    pub when: Option<Condition>,
    /// Empty for `blocks`.
    pub body: Body,
    /// The head line, from `before`, `after` or `blocks` to its last token.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    pub phase: Phase,
    pub kind: EventKind,
    pub role: Role,
}

impl Trigger {
    /// The bits of all `of` triggers. Each `by` trigger is one bit higher.
    pub const EVERY_OF: u64 = u64::MAX / 0b11;

    /// The bits of one phase's `of` triggers, for every kind of event.
    #[inline]
    pub const fn every_of(phase: Phase) -> u64 {
        ((u64::MAX >> 4) / 0b11_1111) << (phase as u32 * 2)
    }

    /// One bit of 64 for each trigger, so that a unit can tell at once that it holds no rule for an event.
    #[inline]
    pub const fn bit(self) -> u64 {
        1 << (self.kind as u32 * 6 + self.phase as u32 * 2 + self.role as u32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Blocks,
    Before,
    After,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Of,
    By,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventKind {
    Damage,
    Heal,
    Change,
    Activate,
    Apply,
    Remove,
    Death,
    Collide,
    /// One of the game's own.
    Custom,
}

impl EventKind {
    /// The word for it. An event of the game's own goes by its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Damage => "Damage",
            Self::Heal => "Heal",
            Self::Change => "Change",
            Self::Activate => "Activate",
            Self::Apply => "Apply",
            Self::Remove => "Remove",
            Self::Death => "Death",
            Self::Collide => "Collide",
            Self::Custom => "event",
        }
    }
}

/// What an event is about. `Damage` and `Heal` events carry the damage pool, being its `Change` too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EventName {
    Pool(PoolId),
    Ability(AbilityId),
    Effect(EffectId),
    Custom(EventId),
}
