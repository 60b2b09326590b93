//! Rules, and the events that they listen for.

use super::{AbilityId, Body, Condition, EffectId, EventId, NameType, NumberExpr, PoolId, Side, StageId, TagsExpr};
use crate::syntax::Span;

/// A `before`, `after` or `blocks` line. An effect's variant has its own copy of each.
#[derive(Clone, Debug)]
pub struct Rule {
    pub effect: EffectId,
    pub trigger: Trigger,
    /// Always present for an event of the game's own.
    pub name: Option<EventName>,
    /// Absent for a rule that hears only its holder's events.
    pub hearing: Option<Hearing>,
    pub having: TagsExpr,
    pub lacking: TagsExpr,
    pub stage: Option<StageId>,
    /// How many runs deep it may go inside itself, beyond the first.
    pub again: u32,
    pub when: Option<Condition>,
    /// What [`Rule::has_filter`] gives, which [`Catalog::new`](super::Catalog::new) works out once.
    pub is_filtered: bool,
    /// Empty for `blocks`.
    pub body: Body,
    /// The head line, from `before`, `after` or `blocks` to its last token.
    pub span: Span,
}

impl Rule {
    /// Gives the range within which it hears other units, if it has one.
    pub fn range(&self) -> Option<&NumberExpr> {
        self.hearing.as_ref()?.within.as_ref()
    }

    /// Whether it tests anything before its `when`: a name, a side, a `having` or a `lacking`.
    pub fn has_filter(&self) -> bool {
        self.name.is_some() || self.has_live_filter() || self.having.fixed.0.len() + self.lacking.fixed.0.len() > 0
    }

    /// Whether its filter has anything to evaluate: a side, or a path among its tags.
    #[inline(always)]
    pub fn has_live_filter(&self) -> bool {
        self.hearing.is_some() || self.having.paths.len() | self.lacking.paths.len() != 0
    }
}

/// Whose events a rule hears, where those are not just its holder's.
#[derive(Clone, Debug)]
pub struct Hearing {
    pub side: Side,
    pub within: Option<NumberExpr>,
}

/// What a rule listens for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trigger {
    pub phase: Phase,
    pub kind: EventKind,
    pub role: Role,
}

impl Trigger {
    /// The bits of all `of` triggers. Each `by` trigger is one bit higher.
    pub const EVERY_OF: u64 = u64::MAX / 0b11;

    /// The bits of one phase's triggers, for every kind of event.
    #[inline]
    pub const fn every_in(phase: Phase) -> u64 {
        (((u64::MAX >> 4) / 0b11_1111) * 0b11) << (phase as u32 * 2)
    }

    /// The bits of all the triggers that an event of this kind matches. Damage and healing are a `Change` too.
    #[inline]
    pub const fn matched_by(kind: EventKind) -> u64 {
        const fn own(kind: EventKind) -> u64 {
            0b11_1111 << (kind as u32 * 6)
        }
        const AFTER_CHANGE: u64 = own(EventKind::Change) & Trigger::every_in(Phase::After);
        match kind {
            EventKind::Damage => own(EventKind::Damage) | AFTER_CHANGE,
            EventKind::Heal => own(EventKind::Heal) | AFTER_CHANGE,
            _ => own(kind),
        }
    }

    /// One bit of 64 for each trigger, so that a unit can tell at once that it holds no rule for an event.
    #[inline]
    pub const fn bit(self) -> u64 {
        1 << (self.kind as u32 * 6 + self.phase as u32 * 2 + self.role as u32)
    }
}

/// The stage of an event's life at which a rule or a `blocks` line is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Blocks,
    Before,
    After,
}

/// Whether a rule hears events that happen to its holder, or those that its holder causes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Of,
    By,
}

/// The kind of an event.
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
    Land,
    /// One of the game's own.
    Custom,
}

impl EventKind {
    /// The type of what it is about, if that is an ability or an effect.
    pub fn subject_type(self) -> Option<NameType> {
        match self {
            Self::Activate | Self::Land => Some(NameType::Ability),
            Self::Apply | Self::Remove => Some(NameType::Effect),
            Self::Damage | Self::Heal | Self::Change | Self::Death | Self::Collide | Self::Custom => None,
        }
    }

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
            Self::Land => "Land",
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
