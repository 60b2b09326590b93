//! What a line of a body does.
//!
//! Defaults are filled in: an absent `from` or `on` is `Holder` in a catalog, and an absent `from` is `None` in a play.

use std::sync::Arc;

use super::{
    AbilityId, ArchetypeId, EffectId, EventId, GroupExpr, LinkId, LocalId, NumberExpr, PointExpr, PoolId, StatId,
    TagId, TagSet, TextExpr, UnitExpr, ValueExpr, Variable,
};

/// An action is a line that does something, as against one that steers its body.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Action {
    /// The verb runs once for each unit of the group, with `it` as that unit.
    On(GroupExpr, Verb),
    /// Only in a `before` rule.
    Alter(Alteration),
    /// `set` on a `let`. `add` on a number or a duration is a `set` to the sum.
    Assign(Variable, ValueExpr),
    /// `add` on a group.
    Append(Variable, GroupExpr),
    RemoveSelf,
    Make(Box<Make>),
    /// The holder steps toward the point.
    Chase {
        toward: PointExpr,
        speed: NumberExpr,
    },
}

/// What an action does to one unit.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Verb {
    Deal(Sending),
    Heal(Sending),
    /// An absent amount is 0.
    Raise(EventId, Sending),
    Apply(Box<Application>),
    Remove {
        effect: EffectId,
        stacks: Option<NumberExpr>,
    },
    RemoveTagged(TagId),
    SetPool {
        pool: PoolId,
        edit: Edit,
        value: NumberExpr,
        source: UnitExpr,
    },
    SetStat {
        stat: StatId,
        edit: Edit,
        value: NumberExpr,
    },
    SetLink {
        link: LinkId,
        value: UnitExpr,
    },
    Act {
        ability: AbilityId,
        aim: AimExpr,
    },
    Recharge {
        which: AbilityFilter,
        by: Option<NumberExpr>,
    },
    Interrupt,
    Revive(NumberExpr),
    Despawn,
    Cue {
        text: TextExpr,
        values: Vec<(Arc<str>, ValueExpr)>,
    },
    Place(PointExpr),
    Move(Box<Movement>),
    Halt,
}

/// The amount, tags and source of an event.
#[derive(Clone, Debug)]
pub struct Sending {
    pub amount: NumberExpr,
    pub tags: TagSet,
    pub source: UnitExpr,
}

/// The operands of an `apply`.
#[derive(Clone, Debug)]
pub struct Application {
    pub effect: EffectId,
    pub stacks: Option<NumberExpr>,
    pub source: UnitExpr,
    pub duration: Option<NumberExpr>,
    /// Each replaces that entry of `Effect::lets`, and has its type.
    pub values: Vec<(u32, ValueExpr)>,
}

/// Whether a line is a `set` or an `add`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Set,
    Add,
}

/// What follows `at` in an `act`.
#[derive(Clone, Debug)]
pub enum AimExpr {
    /// Empty where there is no `at`.
    Units(Vec<GroupExpr>),
    /// One point or unit, named to an ability with `target point`.
    Point(PointExpr),
}

/// Which abilities a `recharge` is for.
#[derive(Clone, Copy, Debug)]
pub enum AbilityFilter {
    Named(AbilityId),
    Tagged(TagId),
}

/// The operands of a `move`.
#[derive(Clone, Debug)]
pub struct Movement {
    pub to: PointExpr,
    pub duration: NumberExpr,
    pub height: Option<NumberExpr>,
}

/// The operands of a `make`.
#[derive(Clone, Debug)]
pub struct Make {
    pub name: Arc<str>,
    /// Receives the new unit. It is not in scope in the line's own expressions.
    pub local: LocalId,
    pub archetype: ArchetypeId,
    /// In the order written.
    pub settings: Vec<Setting>,
    pub at: Option<PointExpr>,
}

/// One `NAME = VALUE` after a `make`'s `with`.
#[derive(Clone, Debug)]
pub enum Setting {
    Link(LinkId, UnitExpr),
    Base(StatId, NumberExpr),
    Pool(PoolId, NumberExpr),
}

/// What a `before` rule does to its event.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Alteration {
    Prevent,
    Scale(NumberExpr),
    Amount(NumberExpr),
    Absorb {
        into: Sink,
        up_to: Option<NumberExpr>,
    },
    Redirect {
        amount: Option<NumberExpr>,
        to: UnitExpr,
    },
    Lasts(NumberExpr),
    /// The tag and those above it.
    Tag(TagSet),
}

/// What an absorb takes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Pool(PoolId),
    /// This entry of `Effect::lets`, a number.
    Let(u32),
}

impl Alteration {
    /// Gives the number that is evaluated before the alteration is made, if it has one.
    pub fn operand(&self) -> Option<&NumberExpr> {
        match self {
            Self::Scale(operand) | Self::Amount(operand) | Self::Lasts(operand) => Some(operand),
            Self::Absorb { up_to: operand, .. } | Self::Redirect { amount: operand, .. } => operand.as_ref(),
            Self::Prevent | Self::Tag(_) => None,
        }
    }
}
