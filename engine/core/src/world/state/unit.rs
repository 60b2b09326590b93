//! All that one unit holds, besides its rows in the world's tables.

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::{Contact, Group, Hooks, InstanceId, Motion, Settling, UnitRef, Value};
use crate::catalog::{AbilityId, ArchetypeId, EffectId, ModifierId, StatId};
use crate::number::{Facing, Number, Point};

/// A unit in the world. A list that many units leave empty is thin, to keep a unit small.
///
/// The fields lie in the order written. Those that an event or a selector reads come first, so that they share a line of
/// the processor's cache.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Unit {
    /// Absent once it has despawned.
    pub id: Option<UnitRef>,
    pub dead: bool,
    pub settling: Settling,
    /// This is the number of the unit that its allegiance link leads to, or 0 if there is none or it has despawned. It is a
    /// copy, so that a selector looks in one place.
    pub team: u32,
    pub hooks: Hooks,
    pub position: Point,
    pub archetype: ArchetypeId,
    /// This says whether any unit has had it as its team.
    pub is_team: bool,
    /// Dead, and past its `after Death` rules, so that its innate effects rest.
    pub resting: bool,
    /// In the middle of despawning.
    pub leaving: bool,
    /// Whether it is in the world's list of movers.
    pub listed_as_mover: bool,
    pub chasing: bool,
    /// Whether it is in the index's list of units whose reach is unknown.
    pub is_unmeasured: bool,
    /// How many changes under way will test it for death.
    pub death_tests: u32,
    /// How many of its instances pause it.
    pub pauses: u32,
    /// How often a halt, a placing or a new motion has ended its motion. A step is dropped when this changes.
    pub motions_ended: u32,
    /// How often it has been halted.
    pub halts: u32,
    /// By stat, then in catalog order, then oldest first.
    pub modifiers: ThinVec<HeldModifier>,
    /// Oldest first.
    pub instances: SmallVec<[(EffectId, InstanceId); 4]>,
    pub bases: ThinVec<Base>,
    pub recharges: ThinVec<Recharge>,
    pub running: Option<Running>,

    pub home: Point,
    pub facing: Facing,
    pub motion: Option<Box<Motion>>,
    /// Oldest other unit first.
    pub contacts: ThinVec<Contact>,
}

/// A modifier of an instance that the unit holds.
#[derive(Clone, Copy, Debug)]
pub struct HeldModifier {
    pub stat: StatId,
    pub modifier: ModifierId,
    pub instance: InstanceId,
}

/// What `set`, `with` and `add` have done to a stat's base.
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub stat: StatId,
    pub replaced: Option<Number>,
    pub added: Number,
}

/// The charges of one ability that are on their way back to one unit.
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

/// What the caller of an ability named.
#[derive(Clone, Debug, Default)]
pub struct Aim {
    pub units: Group,
    pub point: Option<Point>,
}

/// Where a running ability has stopped, with all that it needs to go on.
#[derive(Clone, Debug, Default)]
pub struct Waiting {
    /// The index of its `wait` in the body.
    pub line: usize,
    pub locals: Vec<Value>,
    pub aim: Aim,
    pub done: bool,
    /// Whether `trigger` began it, so that it skips each `wait` above its first `land`.
    pub is_triggered: bool,
    /// Absent for a `wait while` with no time.
    pub ends_tick: Option<u64>,
    /// This is how many ticks the wait had at first. A save does not hold it, and no outcome depends on it.
    pub length: Option<u64>,
    /// When it was last suspended: that tick is never counted.
    pub since_tick: u64,
    /// While paused, the last tick that was counted.
    pub paused_tick: Option<u64>,
    /// The one timer that is not stale.
    pub wake_tick: u64,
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
            team: 0,
            is_team: false,
            resting: false,
            leaving: false,
            death_tests: 0,
            pauses: 0,
            settling: Settling::default(),
            hooks: Hooks::default(),
            modifiers: ThinVec::new(),
            instances: SmallVec::new(),
            bases: ThinVec::new(),
            recharges: ThinVec::new(),
            running: None,
            position,
            home: position,
            facing: Facing::default(),
            motion: None,
            listed_as_mover: false,
            chasing: false,
            is_unmeasured: false,
            motions_ended: 0,
            halts: 0,
            contacts: ThinVec::new(),
        }
    }

    /// Gives what has been done to a stat's base, adding an empty record if nothing has.
    #[inline]
    pub(super) fn base_mut(&mut self, stat: StatId) -> &mut Base {
        let index = self.bases.iter().position(|base| base.stat == stat).unwrap_or_else(|| {
            self.bases.push(Base { stat, replaced: None, added: Number::ZERO });
            self.bases.len() - 1
        });
        &mut self.bases[index]
    }

    /// Counts the rules and modifiers that it holds.
    #[inline]
    pub fn listed(&self) -> usize {
        self.hooks.count() + self.modifiers.len()
    }

    /// Gives its instances of one effect, oldest first.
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
