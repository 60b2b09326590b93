//! What a line of a body does.
//!
//! Defaults are filled in: an absent `from` or `on` is `Holder` in a catalog, and an absent `from` is `None` in a play.

use std::sync::Arc;

use super::{
    AbilityId, ArchetypeId, Body, EffectId, EventId, FieldId, GroupExpr, LinkId, LocalId, Named, NumberExpr, PointExpr,
    PoolId, StatId, TagId, TagsExpr, TextExpr, UnitExpr, ValueExpr, Variable,
};

/// An action is a line that does something, as against one that steers its body.
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Action {
    /// The verb runs once for each unit of the group, with `it` as that unit.
    On(GroupExpr, Verb),
    /// Only in a `before` rule.
    Alter(Alteration),
    /// `set`, `add` or `take` on a `let`, or on a value of the running event.
    Assign(Variable, ValueEdit, ValueExpr),
    Do(Box<Invocation>),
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
    DealParts(Box<SendingParts>),
    /// An absent amount is 0. There is an expression for each of the event's values, with its index, in the order written.
    Raise(EventId, Sending, Vec<(u32, ValueExpr)>),
    Apply(Box<Application>),
    Remove {
        effect: Named<EffectId>,
        stacks: Option<NumberExpr>,
    },
    RemoveTagged(Named<TagId>),
    Extend(Named<EffectId>, NumberExpr),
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
    SetField(FieldId, ValueEdit, ValueExpr),
    SetFacing(Edit, NumberExpr),
    Face(PointExpr),
    Act {
        ability: Named<AbilityId>,
        aim: AimExpr,
    },
    Trigger {
        ability: Named<AbilityId>,
        aim: AimExpr,
    },
    Recharge {
        which: AbilityFilter<Named<AbilityId>, Named<TagId>>,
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
    pub tags: TagsExpr,
    pub source: UnitExpr,
}

/// The operands of a `deal` that has several parts, or an `as`.
#[derive(Clone, Debug)]
pub struct SendingParts {
    pub parts: Vec<(NumberExpr, TagsExpr)>,
    /// The tags after `as`.
    pub shared: TagsExpr,
    pub source: UnitExpr,
}

/// A `do`, with the action's text compiled for this one place.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub name: Arc<str>,
    /// These are the first locals of the body.
    pub arguments: Vec<ValueExpr>,
    pub body: Body,
}

/// The operands of an `apply`.
#[derive(Clone, Debug)]
pub struct Application {
    pub effect: Named<EffectId>,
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

/// What a line does to a `let` or a field. On a list, the operand of `Add` and `Take` is a list of the same type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueEdit {
    Set,
    Add,
    Take,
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
pub enum AbilityFilter<A = AbilityId, T = TagId> {
    Named(A),
    Tagged(T),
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
    pub archetype: Named<ArchetypeId>,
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
    Field(FieldId, ValueExpr),
    Facing(NumberExpr),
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
    Tag(TagsExpr),
    /// The operand is negated for `reduced`.
    Increase(NumberExpr),
    Extra(NumberExpr, TagsExpr),
    Convert {
        share: NumberExpr,
        from: Named<TagId>,
        to: TagsExpr,
    },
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
            Self::Scale(operand)
            | Self::Amount(operand)
            | Self::Lasts(operand)
            | Self::Increase(operand)
            | Self::Extra(operand, _)
            | Self::Convert { share: operand, .. } => Some(operand),
            Self::Absorb { up_to: operand, .. } | Self::Redirect { amount: operand, .. } => operand.as_ref(),
            Self::Prevent | Self::Tag(_) => None,
        }
    }
}
