//! Updates: what a game is told of the state that a cause has left, so that it need not poll.
//!
//! They are kept apart from the entries, since a later update makes an earlier one needless. So a crowd that moves on every
//! tick never pushes a hit or a death out of the journal.

use rustc_hash::FxHashSet;

use super::{Cause, Datum, MAX_KEPT_ENTRIES};
use crate::catalog::{AbilityId, ArchetypeId, EffectId, FieldId, LinkId, PoolId, UnitNumber};
use crate::number::{Number, Point};

/// An update says what one aspect of one unit has become.
#[derive(Clone, Debug)]
pub struct Update {
    /// This counts the journal's entries that come before it.
    pub entries_before: usize,
    pub tick: u64,
    pub cause: Cause,
    pub unit: UnitNumber,
    pub value: Updated,
}

/// This is the new value of an aspect.
#[derive(Clone, Debug)]
pub enum Updated {
    /// The updates that follow give the unit's whole state.
    Reset {
        archetype: ArchetypeId,
        dead: bool,
    },
    Pool {
        pool: PoolId,
        value: Number,
        max: Number,
    },
    Link(LinkId, Option<UnitNumber>),
    Field(FieldId, Datum),
    Instance(InstanceState),
    InstanceEnded {
        age: u64,
        effect: EffectId,
    },
    CastStarted {
        ability: AbilityId,
        is_triggered: bool,
    },
    CastWaiting(CastState),
    CastEnded {
        ability: AbilityId,
        is_interrupted: bool,
    },
    Charges(AbilityId, ChargeState),
    Pause(bool),
    Motion(Option<Box<MotionState>>),
    Place {
        position: Point,
        facing: Number,
        has_jumped: bool,
    },
}

/// This is an instance as a game sees it.
#[derive(Clone, Copy, Debug)]
pub struct InstanceState {
    pub age: u64,
    pub effect: EffectId,
    pub stacks: u64,
    pub ticks_left: Option<u64>,
    pub ticks_gone: u64,
    pub source: Option<UnitNumber>,
    pub is_innate: bool,
}

/// This is how far an ability is through the `wait` that it is at.
#[derive(Clone, Copy, Debug)]
pub struct CastState {
    pub ability: AbilityId,
    pub ticks_left: Option<u64>,
    pub ticks_gone: u64,
}

/// This is an ability's charges, and how far the next is on its way back.
#[derive(Clone, Copy, Debug)]
pub struct ChargeState {
    pub charges: u32,
    pub max_charges: u32,
    pub ticks_left: u64,
    pub ticks_gone: u64,
}

/// This is a `move` that is under way.
#[derive(Clone, Copy, Debug)]
pub struct MotionState {
    pub from: Point,
    pub to: Point,
    pub height: Number,
    pub ticks_left: u64,
    pub ticks_gone: u64,
}

impl Updated {
    /// Gives a key that two updates share if the later makes the earlier needless.
    fn key(&self) -> (u8, u64) {
        match *self {
            Self::Reset { .. } => (0, 0),
            Self::Pool { pool, .. } => (1, pool.0.into()),
            Self::Link(link, _) => (2, link.0.into()),
            Self::Field(field, _) => (3, field.0.into()),
            Self::Instance(InstanceState { age, .. }) | Self::InstanceEnded { age, .. } => (4, age),
            Self::CastStarted { .. } => (5, 0),
            Self::CastWaiting(_) => (6, 0),
            Self::CastEnded { .. } => (7, 0),
            Self::Charges(ability, _) => (8, ability.0.into()),
            Self::Pause(_) => (9, 0),
            Self::Motion(_) => (10, 0),
            Self::Place { has_jumped, .. } => (11, has_jumped.into()),
        }
    }
}

/// Leaves only the last update of each aspect, and then drops the oldest if too many are left. Returns whether it did.
#[cold]
pub(super) fn thin_out(updates: &mut Vec<Update>) -> bool {
    let mut seen = FxHashSet::default();
    updates.reverse();
    updates.retain(|update| seen.insert((update.unit, update.value.key())));
    let has_too_many = updates.len() > MAX_KEPT_ENTRIES;
    if has_too_many {
        updates.truncate(MAX_KEPT_ENTRIES / 2);
    }
    updates.reverse();
    has_too_many
}
