//! All that one unit holds, besides its rows in the world's tables.

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::{Aim, InstanceId, UnitRef, Value};
use crate::catalog::{AbilityId, ArchetypeId, EffectId, ModifierId, ModifierKind, RuleId, StatId};
use crate::number::{Number, Point};

/// A list that many units leave empty is thin, to keep a unit small.
#[derive(Clone, Debug)]
pub struct Unit {
    /// Absent once it has despawned.
    pub id: Option<UnitRef>,
    pub archetype: ArchetypeId,
    pub dead: bool,
    /// Dead, and past its `after Death` rules, so that its innate effects rest.
    pub resting: bool,
    /// In the middle of despawning.
    pub leaving: bool,
    /// How many changes under way will test it for death.
    pub death_tests: u32,
    /// How many of its instances pause it.
    pub pauses: u32,
    pub settling: Settling,

    /// The trigger bits of all its hooks.
    pub triggers: u64,
    /// In running order.
    pub hooks: SmallVec<[Hook; 4]>,
    /// By stat, then in catalog order, then oldest first.
    pub modifiers: ThinVec<HeldModifier>,
    /// Oldest first.
    pub instances: SmallVec<[(EffectId, InstanceId); 4]>,
    pub bases: ThinVec<Base>,
    pub recharges: ThinVec<Recharge>,
    pub running: Option<Running>,

    pub position: Point,
    pub home: Point,
    pub motion: Option<Box<Motion>>,
    /// Whether it is in the world's list of movers.
    pub listed_as_mover: bool,
    pub chasing: bool,
    /// Counts what drops the rest of a step: halts, placings and new motions.
    pub stride: u32,
    pub halts: u32,
    pub contacts: ThinVec<Contact>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Settling {
    /// A maximum may have moved since the pools last settled.
    pub needed: bool,
    /// It is in the world's list of units to settle.
    pub queued: bool,
    /// A maximum reads other units, so it can move with no write to this one.
    pub watched: bool,
}

/// A rule of an instance that the unit holds.
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    /// Which bit its trigger is.
    pub trigger: u8,
    pub rule: RuleId,
    pub instance: InstanceId,
}

#[derive(Clone, Copy, Debug)]
pub struct HeldModifier {
    pub stat: StatId,
    pub modifier: ModifierId,
    pub kind: ModifierKind,
    /// Whether it always counts, and has `constant` for its value.
    pub is_constant: bool,
    pub constant: Number,
    pub instance: InstanceId,
}

/// What `set`, `with` and `add` have done to a stat's base.
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub stat: StatId,
    pub replaced: Option<Number>,
    pub added: Number,
}

#[derive(Clone, Copy, Debug)]
pub struct Recharge {
    pub ability: AbilityId,
    /// The charges that have yet to return.
    pub spent: u32,
    pub since_tick: u64,
    /// When the next returns or, with none spent, when the last did.
    pub due_tick: u64,
    /// What rounding left over, for a recharge that starts on `due_tick`.
    pub remainder: Number,
}

/// An ability with a `wait` in it, from the spending of its charge to its end.
#[derive(Clone, Debug)]
pub struct Running {
    pub ability: AbilityId,
    pub age: u64,
    pub interrupted: bool,
    /// Absent while the body runs.
    pub waiting: Option<Box<Waiting>>,
}

#[derive(Clone, Debug, Default)]
pub struct Waiting {
    /// The index of its `wait` in the body.
    pub line: usize,
    pub locals: Vec<Value>,
    pub aim: Aim,
    pub done: bool,
    /// Absent for a `wait while` with no time.
    pub ends_tick: Option<u64>,
    /// When it was last suspended: that tick is never counted.
    pub since_tick: u64,
    /// While paused, the last tick that was counted.
    pub paused_tick: Option<u64>,
    /// The one timer that is not stale.
    pub wake_tick: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub from: Point,
    pub to: Point,
    pub height: Number,
    pub steps_made: u64,
    pub steps: u64,
    pub since_tick: u64,
}

/// A body that this one has touched without a break since one met the other. Both units hold the pair.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub other: UnitRef,
    /// Whether this unit met it, and was not halted there.
    pub met: bool,
}

impl Hook {
    #[inline(always)]
    pub fn is_among(&self, triggers: u64) -> bool {
        triggers >> self.trigger & 1 != 0
    }
}

impl Settling {
    #[inline]
    pub fn may_be_due(self) -> bool {
        self.needed | self.watched
    }
}

impl Waiting {
    /// Between ticks, how many more it must be counted on.
    pub fn ticks_left(&self, now: u64) -> Option<u64> {
        self.ends_tick.map(|ends| ends.saturating_sub(self.paused_tick.unwrap_or(now)))
    }
}

impl Unit {
    pub fn new(id: UnitRef, archetype: ArchetypeId, position: Point) -> Self {
        Self {
            id: Some(id),
            archetype,
            dead: false,
            resting: false,
            leaving: false,
            death_tests: 0,
            pauses: 0,
            settling: Settling::default(),
            triggers: 0,
            hooks: SmallVec::new(),
            modifiers: ThinVec::new(),
            instances: SmallVec::new(),
            bases: ThinVec::new(),
            recharges: ThinVec::new(),
            running: None,
            position,
            home: position,
            motion: None,
            listed_as_mover: false,
            chasing: false,
            stride: 0,
            halts: 0,
            contacts: ThinVec::new(),
        }
    }

    /// Its instances of one effect, oldest first.
    #[inline]
    pub fn instances_of(&self, effect: EffectId) -> impl Iterator<Item = InstanceId> {
        self.instances.iter().filter(move |held| held.0 == effect).map(|held| held.1)
    }

    /// A stat's modifiers, whether or not their conditions hold.
    #[inline]
    pub fn modifiers_of(&self, stat: StatId) -> &[HeldModifier] {
        let from = &self.modifiers[self.modifiers.iter().take_while(|held| held.stat < stat).count()..];
        &from[..from.iter().take_while(|held| held.stat == stat).count()]
    }

    /// The ability's recharge, if one is under way.
    #[inline]
    pub fn recharging(&self, ability: AbilityId) -> Option<&Recharge> {
        self.recharges.iter().find(|recharge| recharge.ability == ability && recharge.spent > 0)
    }

    pub fn waiting(&self) -> Option<&Waiting> {
        self.running.as_ref()?.waiting.as_deref()
    }

    /// Whether its behaviour gets a turn.
    #[inline]
    pub fn is_free(&self) -> bool {
        !self.dead && self.pauses == 0 && self.running.is_none()
    }
}
