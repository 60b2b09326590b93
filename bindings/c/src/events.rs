//! This module hands out a world's events as an array of plain structs.

use std::ffi::c_void;
use std::sync::Arc;

use ledger_engine::{Ability, Attempt, Cause, Effect, Event, Tags, Unit};
use strum::FromRepr;

use crate::abilities::{LedgerCast, LedgerCooldown};
use crate::catalog::LedgerLocation;
use crate::commands::{LedgerOutcome, LedgerPart};
use crate::names::{LedgerName, OfKind, Rules};
use crate::pointers::{In, Out, Text};
use crate::queries::{LedgerHeldEffect, LedgerMotion};
use crate::results::Arena;
use crate::status::{LedgerStatus, call};
use crate::values::{LedgerPoint, LedgerUnit, LedgerValue, number_of};
use crate::world::{Hosted, LedgerWorld, WORLDS, change};

/// A drain starts with room for as many events as the last had, up to this.
const MAX_EXPECTED_EVENTS: usize = 4096;

/// This says what happened. Later releases may add types.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerEventType {
    /// A unit was made.
    #[default]
    Made = 0,
    /// A unit was taken out of the world.
    Despawned = 1,
    /// Damage landed, though perhaps for 0.
    Damaged = 2,
    /// Healing landed, though perhaps for 0.
    Healed = 3,
    /// A pool moved, for any reason.
    PoolChanged = 4,
    /// A unit used an ability.
    Activated = 5,
    /// A unit's ability was cut short.
    Interrupted = 6,
    /// An effect was applied, newly or again.
    Applied = 7,
    /// An instance of an effect was removed, or ran out.
    Removed = 8,
    /// A unit died.
    Died = 9,
    /// A dead unit came back.
    Revived = 10,
    /// A moving unit met another body.
    Collided = 11,
    /// An event of the game's own was raised.
    Raised = 12,
    /// The rules asked for a sound, an animation or a word.
    Cue = 13,
    /// The rules turned something away.
    Refused = 14,
    /// The rules could not do something. The world is whole and goes on.
    Fault = 15,
    /// Some events since the last drain were not kept. It comes first.
    Lost = 16,
    /// Forget what you know of this unit: the events that follow give all of it.
    Reset = 17,
    /// A pool opened, or its maximum moved.
    PoolMaxChanged = 18,
    /// A link was set or cleared.
    LinkChanged = 19,
    /// A field opened, or was written to.
    FieldChanged = 20,
    /// An instance began, or its stacks, time, source or values changed.
    EffectChanged = 21,
    /// An instance is gone.
    EffectEnded = 22,
    /// A unit became busy with an ability that waits.
    CastStarted = 23,
    /// A cast came to a `wait`, or its unit was paused or went on.
    CastChanged = 24,
    /// A unit is no longer busy.
    CastEnded = 25,
    /// A charge was spent or came back, or its time was shortened.
    CooldownChanged = 26,
    /// A unit gained or lost an effect that `pauses`.
    PauseChanged = 27,
    /// A `move` began or ended.
    MotionChanged = 28,
    /// A unit stepped, turned or was placed.
    Moved = 29,
}

/// This is the kind of command or timer that an event followed from.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerCause {
    /// The game gave a command.
    #[default]
    Command = 0,
    /// An ability went on from a `wait`.
    Cast = 1,
    /// An effect's `every` block ran.
    Beat = 2,
    /// An effect's time ran out.
    Expiry = 3,
    /// A charge came back.
    Recharge = 4,
    /// A `move` made a step.
    Motion = 5,
    /// A behaviour had its turn.
    Behaviour = 6,
    /// The world was loaded or reloaded, or units were carried in.
    Load = 7,
}

/// This is what the rules turned away.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum LedgerAttempt {
    /// It was damage.
    #[default]
    Damage = 0,
    /// It was healing.
    Heal = 1,
    /// It was a use of an ability.
    Activate = 2,
    /// It was an application of an effect.
    Apply = 3,
    /// It was a death.
    Death = 4,
    /// It was an event of the game's own.
    Raise = 5,
}

/// This is something that the rules could not do. Later releases may add faults.
#[derive(Clone, Copy, Default, FromRepr)]
#[repr(u32)]
pub enum LedgerFault {
    /// A number was divided by 0.
    #[default]
    DivisionByZero = 0,
    /// The square root of a negative number was taken.
    RootOfNegative = 1,
    /// A number was too large to hold.
    Overflow = 2,
    /// Stats of several units depend on each other.
    StatCycle = 3,
    /// Stat reads nested too deep.
    StatsTooDeep = 4,
    /// Rules set each other off too deep.
    TooDeep = 5,
    /// One command or timer did too much work.
    TooMuchWork = 6,
    /// The world holds as many units as it can.
    TooManyUnits = 7,
    /// The unit or the world holds as many effect instances as it can.
    TooManyInstances = 8,
    /// A power or a logarithm has no value.
    OutsideDomain = 9,
    /// A list was read outside its members.
    OutsideList = 10,
    /// A list would have had too many members.
    ListTooLong = 11,
    /// A hit would have had too many parts.
    TooManyParts = 12,
}

/// This is something that happened. It comes before all that follows from it, and may name a unit that has since gone.
/// The fields that its type does not use are 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerEvent {
    /// This says what happened.
    pub event_type: LedgerEventType,
    /// This is whom it happened to. It is 0 only for a fault, and for lost events.
    pub unit: LedgerUnit,
    /// This is who is credited with it; or an ability's first target, the body that was met, or a link's unit.
    pub other: LedgerUnit,
    /// This is what it followed from.
    pub cause: LedgerCause,
    /// This is whose timer that was.
    pub cause_unit: LedgerUnit,
    /// This is what was refused.
    pub attempt: LedgerAttempt,
    /// This is why.
    pub reason: LedgerOutcome,
    /// This is a fault's kind.
    pub fault: LedgerFault,
    /// This is when it happened.
    pub tick: u64,
    /// This is the ability or the effect whose timer it followed from.
    pub cause_name: LedgerName,
    /// This is the archetype, pool, ability, effect, event, link or field that it is about.
    pub name: LedgerName,
    /// This is the ability or the effect behind a hit, a heal or a death.
    pub origin: LedgerName,
    /// This tells an instance of an effect from every other, until the next reset. An older one has a lower number.
    pub instance: u64,
    /// This is an amount after every `before` rule; or how far a pool moved, or a collision's speed.
    pub amount: f64,
    /// This is a hit's or a heal's amount before any rule.
    pub original: f64,
    /// This is what shields took of a hit.
    pub absorbed: f64,
    /// This is how far a hit or a heal moved the pool.
    pub applied: f64,
    /// This is what a pool now holds.
    pub value: f64,
    /// This is a pool's new maximum.
    pub max: f64,
    /// This is which way a unit that moved now faces, in degrees.
    pub facing: f64,
    /// This is where a unit moved to, or where it stood at a cue.
    pub position: LedgerPoint,
    /// This says whether a reset unit is dead, a cast that started was triggered, a cast that ended was interrupted, a
    /// unit is paused, or a unit that moved was made or placed there.
    pub flag: bool,
    /// These are the tags of a hit, a heal, a death or an event of the game's own, with every tag above them.
    pub tags: In<LedgerName>,
    /// This counts them.
    pub tag_count: usize,
    /// These are the parts of a hit that landed in several.
    pub parts: In<LedgerPart>,
    /// This counts them.
    pub part_count: usize,
    /// These are the labelled values of a cue or an event of the game's own, or the one value of a field.
    pub values: In<LedgerValue>,
    /// This counts them.
    pub value_count: usize,
    /// This is a cue's text, or a fault in words.
    pub text: Text,
    /// This is a fault's line.
    pub location: In<LedgerLocation>,
    /// This is an instance that changed.
    pub held: In<LedgerHeldEffect>,
    /// This is a cast that changed.
    pub cast: In<LedgerCast>,
    /// This is a cooldown that changed.
    pub cooldown: In<LedgerCooldown>,
    /// This is a motion that began. It is null for one that ended.
    pub motion: In<LedgerMotion>,
    /// This is null. It lets a later release add to an event without changing its size.
    pub reserved: In<c_void>,
}

/// A writer turns the engine's events into plain ones.
struct Writer<'a> {
    arena: &'a Arena,
    rules: &'a Rules,
    earlier_rules: &'a [Arc<Rules>],
}

impl Writer<'_> {
    #[inline]
    fn name<H: OfKind>(&self, handle: H) -> LedgerName {
        if self.earlier_rules.is_empty() { self.rules.name(handle) } else { self.name_after_reload(handle) }
    }

    #[cold]
    fn name_after_reload<H: OfKind>(&self, handle: H) -> LedgerName {
        let mut all = self.earlier_rules.iter().map(|rules| &**rules).chain([self.rules]).rev();
        all.find(|rules| rules.catalog.name(handle).is_ok()).map_or(0, |rules| rules.name(handle))
    }

    fn tags(&self, tags: &Tags) -> (In<LedgerName>, usize) {
        self.arena.items(tags.iter().map(|tag| self.name(tag)))
    }

    fn origin(&self, ability: Option<Ability>, effect: Option<Effect>) -> LedgerName {
        ability.map(|ability| self.name(ability)).or(effect.map(|effect| self.name(effect))).unwrap_or(0)
    }

    #[inline]
    fn cause(&self, cause: Cause) -> (LedgerCause, LedgerUnit, LedgerName) {
        match cause {
            Cause::Cast { unit, ability } => (LedgerCause::Cast, unit.number(), self.name(ability)),
            Cause::Beat { unit, effect } => (LedgerCause::Beat, unit.number(), self.name(effect)),
            Cause::Expiry { unit, effect } => (LedgerCause::Expiry, unit.number(), self.name(effect)),
            Cause::Recharge { unit, ability } => (LedgerCause::Recharge, unit.number(), self.name(ability)),
            Cause::Motion { unit } => (LedgerCause::Motion, unit.number(), 0),
            Cause::Behaviour { unit } => (LedgerCause::Behaviour, unit.number(), 0),
            Cause::Load => (LedgerCause::Load, 0, 0),
            _ => (LedgerCause::Command, 0, 0),
        }
    }

    fn attempt(&self, attempt: Attempt) -> (LedgerAttempt, LedgerName) {
        match attempt {
            Attempt::Heal => (LedgerAttempt::Heal, 0),
            Attempt::Activate(ability) => (LedgerAttempt::Activate, self.name(ability)),
            Attempt::Apply(effect) => (LedgerAttempt::Apply, self.name(effect)),
            Attempt::Death => (LedgerAttempt::Death, 0),
            Attempt::Raise(event) => (LedgerAttempt::Raise, self.name(event)),
            _ => (LedgerAttempt::Damage, 0),
        }
    }

    /// Writes an event, or gives nothing for a type that this library does not know.
    #[inline]
    fn event(&self, event: &Event) -> Option<LedgerEvent> {
        use LedgerEventType as Type;
        let (arena, mut it) = (self.arena, LedgerEvent { tick: event.tick(), ..LedgerEvent::default() });
        (it.cause, it.cause_unit, it.cause_name) = self.cause(event.cause());
        let (event_type, unit, name): (_, Unit, _) = match *event {
            Event::Made { unit, archetype, .. } => (Type::Made, unit, self.name(archetype)),
            Event::Despawned { unit, .. } => (Type::Despawned, unit, 0),
            Event::Damaged {
                unit,
                source,
                ref tags,
                amount,
                absorbed,
                applied,
                original,
                ability,
                effect,
                ref parts,
                ..
            } => {
                (it.other, it.origin, (it.tags, it.tag_count)) =
                    (number_of(source), self.origin(ability, effect), self.tags(tags));
                (it.amount, it.absorbed, it.applied, it.original) = (amount, absorbed, applied, original);
                (it.parts, it.part_count) = arena.items(parts.iter().map(|part| {
                    let (tags, tag_count) = self.tags(&part.tags);
                    LedgerPart { amount: part.amount, tags, tag_count }
                }));
                (Type::Damaged, unit, 0)
            }
            Event::Healed { unit, source, ref tags, amount, applied, original, ability, effect, .. } => {
                (it.other, it.origin, (it.tags, it.tag_count)) =
                    (number_of(source), self.origin(ability, effect), self.tags(tags));
                (it.amount, it.applied, it.original) = (amount, applied, original);
                (Type::Healed, unit, 0)
            }
            Event::PoolChanged { unit, pool, delta, value, .. } => {
                (it.amount, it.value) = (delta, value);
                (Type::PoolChanged, unit, self.name(pool))
            }
            Event::Activated { unit, ability, target, .. } => {
                it.other = number_of(target);
                (Type::Activated, unit, self.name(ability))
            }
            Event::Interrupted { unit, ability, .. } => (Type::Interrupted, unit, self.name(ability)),
            Event::Applied { unit, source, effect, .. } => {
                it.other = number_of(source);
                (Type::Applied, unit, self.name(effect))
            }
            Event::Removed { unit, source, effect, .. } => {
                it.other = number_of(source);
                (Type::Removed, unit, self.name(effect))
            }
            Event::Died { unit, source, ref tags, ability, effect, .. } => {
                (it.other, it.origin, (it.tags, it.tag_count)) =
                    (number_of(source), self.origin(ability, effect), self.tags(tags));
                (Type::Died, unit, 0)
            }
            Event::Revived { unit, .. } => (Type::Revived, unit, 0),
            Event::Collided { unit, other, speed, .. } => {
                (it.other, it.amount) = (other.number(), speed);
                (Type::Collided, unit, 0)
            }
            Event::Raised { unit, source, event, ref tags, amount, ref values, .. } => {
                (it.other, it.amount, (it.tags, it.tag_count)) = (number_of(source), amount, self.tags(tags));
                (it.values, it.value_count) = LedgerValue::labelled(arena, values);
                (Type::Raised, unit, self.name(event))
            }
            Event::Cue { unit, position, ref text, ref values, .. } => {
                (it.position, it.text) = (position.into(), arena.text(text));
                (it.values, it.value_count) = LedgerValue::labelled(arena, values);
                (Type::Cue, unit, 0)
            }
            Event::Refused { unit, source, attempt, reason, .. } => {
                let (attempt, name) = self.attempt(attempt);
                (it.other, it.attempt, it.reason) = (number_of(source), attempt, reason.into());
                (Type::Refused, unit, name)
            }
            Event::Fault { fault, ref location, .. } => {
                (it.fault, it.text) = (LedgerFault::from_repr(fault as u32)?, arena.text(&fault.to_string()));
                it.location =
                    location.as_ref().map(|at| arena.item(LedgerLocation::new(arena, at))).unwrap_or_default();
                return Some(LedgerEvent { event_type: Type::Fault, ..it });
            }
            Event::Lost { .. } => return Some(LedgerEvent { event_type: Type::Lost, ..it }),
            _ => self.update(event, &mut it)?,
        };
        (it.event_type, it.unit, it.name) = (event_type, unit.number(), name);
        Some(it)
    }

    /// Fills in what is an update's own, and gives its type, its unit and its name.
    #[inline]
    fn update(&self, event: &Event, it: &mut LedgerEvent) -> Option<(LedgerEventType, Unit, LedgerName)> {
        use LedgerEventType as Type;
        let arena = self.arena;
        Some(match *event {
            Event::Reset { unit, archetype, dead, .. } => {
                it.flag = dead;
                (Type::Reset, unit, self.name(archetype))
            }
            Event::PoolMaxChanged { unit, pool, max, value, .. } => {
                (it.max, it.value) = (max, value);
                (Type::PoolMaxChanged, unit, self.name(pool))
            }
            Event::LinkChanged { unit, link, to, .. } => {
                it.other = number_of(to);
                (Type::LinkChanged, unit, self.name(link))
            }
            Event::FieldChanged { unit, field, ref value, .. } => {
                (it.values, it.value_count) = (arena.item(LedgerValue::new(arena, value)), 1);
                (Type::FieldChanged, unit, self.name(field))
            }
            Event::EffectChanged { unit, instance, held, .. } => {
                (it.instance, it.held) = (instance, arena.item(LedgerHeldEffect::new(self.name(held.effect), held)));
                (Type::EffectChanged, unit, self.name(held.effect))
            }
            Event::EffectEnded { unit, instance, effect, .. } => {
                it.instance = instance;
                (Type::EffectEnded, unit, self.name(effect))
            }
            Event::CastStarted { unit, ability, triggered, .. } => {
                it.flag = triggered;
                (Type::CastStarted, unit, self.name(ability))
            }
            Event::CastChanged { unit, cast, .. } => {
                it.cast = arena.item(LedgerCast::new(self.name(cast.ability), cast));
                (Type::CastChanged, unit, self.name(cast.ability))
            }
            Event::CastEnded { unit, ability, interrupted, .. } => {
                it.flag = interrupted;
                (Type::CastEnded, unit, self.name(ability))
            }
            Event::CooldownChanged { unit, ability, cooldown, .. } => {
                it.cooldown = arena.item(cooldown.into());
                (Type::CooldownChanged, unit, self.name(ability))
            }
            Event::PauseChanged { unit, paused, .. } => {
                it.flag = paused;
                (Type::PauseChanged, unit, 0)
            }
            Event::MotionChanged { unit, motion, .. } => {
                it.motion = motion.map(|motion| arena.item(motion.into())).unwrap_or_default();
                (Type::MotionChanged, unit, 0)
            }
            Event::Moved { unit, position, facing, jumped, .. } => {
                (it.position, it.facing, it.flag) = (position.into(), facing, jumped);
                (Type::Moved, unit, 0)
            }
            _ => return None,
        })
    }
}

/// Takes what has happened since this was last called, in order. The events are the world's own, and last until it is
/// next drained or is freed, so the loop over them can read and command it.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_drain_events(
    world: LedgerWorld,
    events: Out<In<LedgerEvent>>,
    count: Out<usize>,
) -> LedgerStatus {
    call(|| {
        WORLDS.with(world, |hosted| {
            let Hosted { world, rules, earlier_rules, drained_rules, events: arena, event_count, .. } = hosted;
            earlier_rules.drain(..*drained_rules);
            *drained_rules = earlier_rules.len();
            arena.clear();
            let writer = Writer { arena, rules, earlier_rules };
            let (first, drained) =
                arena.about(*event_count, world.drain_events().filter_map(|event| writer.event(&event)));
            *event_count = drained.min(MAX_EXPECTED_EVENTS);
            events.set(first);
            count.set(drained);
            Ok(())
        })
    })
}

/// Turns the recording of events on or off. Nothing else changes, but a world runs faster without.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_set_recording(world: LedgerWorld, on: bool) -> LedgerStatus {
    change(world, |world| world.set_recording(on))
}

/// Raises a reset for each unit, with the events that give all its state: for after a load, a restore or lost events.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_resend_state(world: LedgerWorld) -> LedgerStatus {
    change(world, |world| world.resend_state())
}
