//! One line of the journal.

use std::sync::Arc;

use super::{Datum, Fault, Outcome};
use crate::catalog::{
    AbilityId, ArchetypeId, EffectId, EventField, EventKind, EventName, FieldId, LinkId, PoolId, RuleId, StageId,
    StatId, TagId, UnitNumber, ValueEdit,
};
use crate::number::{Number, Point};
use crate::syntax::Span;

/// One entry of the journal. A parent comes before its children, so the journal is its trees in pre-order.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How many entries back its parent is, or 0 for a cause. Draining never splits a cause.
    pub parent_offset: u32,
    pub tick: u64,
    /// This is what set off the tree that it is in.
    pub cause: Cause,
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
    /// The sum of a stage's `increased` and `reduced` lines was applied to its parent event. The stage is absent for the
    /// rules that have none.
    Increased {
        stage: Option<StageId>,
        amount_before: Number,
        amount_after: Number,
    },
    /// One part of its parent hit as it landed, with every tag above its own. A hit of one part has no such entry.
    Part {
        tags: smallvec::SmallVec<[TagId; 4]>,
        amount: Number,
    },
    /// A value that its parent event carried, after the `before` rules.
    Carried(Arc<str>, Datum),
    /// A `do`. Its children are what the action did.
    Did(Arc<str>),
    /// A `trigger`. Its children are what the ability's body did.
    Triggered {
        unit: UnitNumber,
        ability: AbilityId,
        target: Option<UnitNumber>,
        outcome: Outcome,
    },
    /// An instance's time was changed by `extend`, to this many ticks.
    Extended {
        unit: UnitNumber,
        effect: EffectId,
        ticks_left: u64,
    },
    /// The value replaced what the field held, or was added to it or taken from it.
    FieldSet {
        unit: UnitNumber,
        field: FieldId,
        edit: ValueEdit,
        value: Datum,
    },
    /// A `face` or a `set facing` left the unit facing this way.
    Turned {
        unit: UnitNumber,
        degrees: Number,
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
    /// The test of the `target` line for which its parent was refused as `BadTarget`.
    BadTarget(TargetFlaw),
    Fault(Fault),
    /// Only at the explain level: a value that the line at its span read.
    Operand(Operand, Number),
    /// Only at the explain level: a cell that a line read. The entry's span is the cell's.
    Cell {
        /// Such as `Moves.IceFang.Power` or `Matchup(Fire, Grass)`.
        name: Arc<str>,
        value: Datum,
    },
    /// Only at the explain level: a call of a formula, whose span is the entry's. Its children are its arguments and
    /// `let` values, each a `Binding`, and what it read. A value that follows from a roll is absent, or has no entry.
    Call(Arc<str>, Option<Datum>),
    /// Only at the explain level: an argument of its parent call or `do`, or a `let`. Its children are what it read.
    Binding(Arc<str>, Datum),
    /// Only at the explain level: a field that a line read.
    Field(UnitNumber, FieldId, Datum),
}

impl Record {
    /// Whether it is only a value that a line read.
    pub fn is_explanation(&self) -> bool {
        matches!(self, Self::Operand(..) | Self::Cell { .. } | Self::Call(..) | Self::Binding(..) | Self::Field(..))
    }
}

/// Why the targets that were named are not what an ability asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetFlaw {
    /// The ability has no `target` line.
    TakesNone,
    WantsPoint,
    WantsUnits,
    /// The ability takes no more than this many.
    TooMany(i64),
    Dead(UnitNumber),
    Alive(UnitNumber),
    WrongSide(UnitNumber, crate::catalog::Side),
    /// The maximum of its damage pool is 0.
    NoHealth(UnitNumber),
    WhereFalse(UnitNumber),
}

impl TargetFlaw {
    /// Says it in words, given a way to name a unit.
    pub fn describe(self, label: impl Fn(UnitNumber) -> String) -> String {
        use crate::catalog::Side;
        match self {
            Self::TakesNone => "the ability has no `target` line, so it takes no target".to_owned(),
            Self::WantsPoint => "the ability takes one point".to_owned(),
            Self::WantsUnits => "the ability takes units, not a point".to_owned(),
            Self::TooMany(most) => format!("too many targets were named: the ability takes at most {most}"),
            Self::Dead(unit) => format!("{} is dead", label(unit)),
            Self::Alive(unit) => format!("{} is not dead", label(unit)),
            Self::WrongSide(unit, Side::Enemies) => format!("{} is not an enemy", label(unit)),
            Self::WrongSide(unit, Side::Allies) => format!("{} is not an ally", label(unit)),
            Self::WrongSide(unit, _) => format!("{} is the unit that acts", label(unit)),
            Self::NoHealth(unit) => format!("{} has no health, so only `anything` picks it", label(unit)),
            Self::WhereFalse(unit) => format!("{} does not pass the `where`", label(unit)),
        }
    }
}

/// What set off a tree of entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// A play's step, or a host's command.
    #[default]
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
    /// This is the ability whose body raised it.
    pub ability: Option<AbilityId>,
    /// This is the effect whose rule or block raised it.
    pub effect: Option<EffectId>,
    /// This says whether `Part` entries are among its children.
    pub has_parts: bool,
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
    /// A `blocks` line that matched. Of a hit of several parts, it may have dropped only some.
    Blocked,
    /// Skipped because the same rule of the same instance had not finished.
    StillRunning,
    /// This and those below are journalled only at the explain level.
    TagsDiffer,
    /// The event's unit is not on the rule's side, or not within its range.
    OutOfReach,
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
    /// What an `increased` or a `reduced` added to its stage's sum.
    Increase,
    /// A random draw, from 0 up to 1.
    Draw,
}
