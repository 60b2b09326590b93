//! Turns the journal's entries and updates into events.

use ledger_core::catalog::{EventKind, EventName};
use ledger_core::journal::{self, Entry, EventRecord, Outcome, Record, Update, Updated};

use super::{Attempt, Cause, Event, Part, Tags};
use crate::handles::sealed::{Handle, Identity};
use crate::numbers::{float, float_point};
use crate::{
    Ability, Archetype, Cast, Catalog, Cooldown, Effect, Field, GameEvent, HeldEffect, Link, Location, Motion, Pool,
    Unit, Value,
};

/// Gives the event that the first of these entries is to a host, if any. The others may be its children.
/// It takes the entry's tags, so it can be called only once for each.
#[inline]
pub fn describe_entry(catalog: &Catalog, entries: &mut [Entry]) -> Option<Event> {
    let (identity, (entry, later)) = (catalog.identity, entries.split_first_mut()?);
    let (tick, cause) = (entry.tick, Cause::new(identity, entry.cause));
    Some(match entry.record {
        Record::Event(ref mut event) => return describe_event(catalog, event, later, tick, cause),
        Record::Moved { unit, pool, delta, value } if delta.millionths() != 0 => {
            let (unit, pool) = (Unit(unit), Pool::new(identity, pool));
            Event::PoolChanged { unit, pool, delta: float(delta), value: float(value), tick, cause }
        }
        Record::Made { unit, archetype, .. } => {
            Event::Made { unit: Unit(unit), archetype: Archetype::new(identity, archetype), tick, cause }
        }
        Record::Despawned(unit) => Event::Despawned { unit: Unit(unit), tick, cause },
        Record::Revived(unit) => Event::Revived { unit: Unit(unit), tick, cause },
        Record::Interrupted { unit, ability } => {
            Event::Interrupted { unit: Unit(unit), ability: Ability::new(identity, ability), tick, cause }
        }
        Record::Cue { unit, at, ref text, ref values, .. } => {
            let values = values.iter().map(|(name, value)| (name.clone(), Value::of(value))).collect();
            Event::Cue { unit: Unit(unit), position: float_point(at), text: text.clone(), values, tick, cause }
        }
        Record::Fault(fault) => {
            let location = entry.span.map(|span| Location::new(&catalog.compiled.sources, span));
            Event::Fault { fault, location, tick, cause }
        }
        Record::Cause(..)
        | Record::Rule { .. }
        | Record::Moved { .. }
        | Record::Opened { .. }
        | Record::Died(..)
        | Record::Recharged { .. }
        | Record::StacksRemoved { .. }
        | Record::BaseSet { .. }
        | Record::LinkSet { .. }
        | Record::Placed { .. }
        | Record::MotionStarted { .. }
        | Record::Halted(..)
        | Record::Unmet(..)
        | Record::Increased { .. }
        | Record::Part { .. }
        | Record::Carried(..)
        | Record::Did(_)
        | Record::Triggered { .. }
        | Record::Extended { .. }
        | Record::FieldSet { .. }
        | Record::Turned { .. }
        | Record::BadTarget(_)
        | Record::Cell { .. }
        | Record::Call(..)
        | Record::Binding(..)
        | Record::Field(..)
        | Record::Operand(..) => return None,
    })
}

#[inline(always)]
fn describe_event(
    rules: &Catalog,
    record: &mut EventRecord,
    later: &[Entry],
    tick: u64,
    cause: Cause,
) -> Option<Event> {
    let catalog = rules.identity;
    let (target, source) = (record.target.map(Unit), record.source.map(Unit));
    let attempt = match (record.kind, record.name) {
        (EventKind::Damage, _) => Attempt::Damage,
        (EventKind::Heal, _) => Attempt::Heal,
        (EventKind::Death, _) => Attempt::Death,
        (EventKind::Land, _) => return None,
        (EventKind::Collide, _) => {
            return Some(Event::Collided { unit: target?, other: source?, speed: float(record.amount), tick, cause });
        }
        (EventKind::Remove, Some(EventName::Effect(effect))) => {
            return Some(Event::Removed { unit: target?, source, effect: Effect::new(catalog, effect), tick, cause });
        }
        (_, Some(EventName::Effect(effect))) => Attempt::Apply(Effect::new(catalog, effect)),
        (_, Some(EventName::Ability(ability))) => Attempt::Activate(Ability::new(catalog, ability)),
        (_, Some(EventName::Custom(event))) => Attempt::Raise(GameEvent::new(catalog, event)),
        (_, Some(EventName::Pool(_)) | None) => return None,
    };
    let unit = if record.kind == EventKind::Activate { source? } else { target? };
    let mut tags = || Tags { catalog, ids: std::mem::take(&mut record.tags) };
    let (amount, original) = (float(record.amount), float(record.original));
    let ability = record.ability.map(|ability| Ability::new(catalog, ability));
    let effect = record.effect.map(|effect| Effect::new(catalog, effect));
    Some(match (record.outcome, attempt) {
        (Outcome::Refused(reason), _) => Event::Refused { unit, source, attempt, reason, tick, cause },
        (Outcome::Already, _) => return None,
        (_, Attempt::Damage) => {
            let (absorbed, applied) = (float(record.absorbed), float(record.delta.abs()));
            let parts = if record.has_parts { parts_of(catalog, later) } else { Vec::new() };
            Event::Damaged {
                unit,
                source,
                tags: tags(),
                amount,
                absorbed,
                applied,
                original,
                ability,
                effect,
                parts,
                tick,
                cause,
            }
        }
        (_, Attempt::Heal) => {
            let applied = float(record.delta);
            Event::Healed { unit, source, tags: tags(), amount, applied, original, ability, effect, tick, cause }
        }
        (_, Attempt::Activate(ability)) => Event::Activated { unit, ability, target, tick, cause },
        (_, Attempt::Apply(effect)) => Event::Applied { unit, source, effect, tick, cause },
        (_, Attempt::Death) => Event::Died { unit, source, tags: tags(), ability, effect, tick, cause },
        (_, Attempt::Raise(event)) => {
            let carried = children(later).filter_map(|child| match child {
                Record::Carried(name, value) => Some((name.clone(), Value::of(value))),
                _ => None,
            });
            let values = carried.take(rules.compiled.events[event.parts().1].values.len()).collect();
            Event::Raised { unit, source, event, tags: tags(), amount, values, tick, cause }
        }
    })
}

#[cold]
fn parts_of(catalog: Identity, later: &[Entry]) -> Vec<Part> {
    let part = |child: &Record| match child {
        Record::Part { tags, amount } => Some(Part { amount: float(*amount), tags: Tags::new(catalog, tags) }),
        _ => None,
    };
    children(later).filter_map(part).collect()
}

/// Gives the records directly under an entry, given the entries after it.
fn children(later: &[Entry]) -> impl Iterator<Item = &Record> {
    let inside = (1..).zip(later).take_while(|&(distance, entry)| (1..=distance).contains(&entry.parent_offset));
    inside.filter(|&(distance, entry)| entry.parent_offset == distance).map(|(_, entry)| &entry.record)
}

/// Gives the event that an update is to a host.
#[inline]
pub fn describe_update(catalog: Identity, update: &Update) -> Event {
    let (unit, tick, cause) = (Unit(update.unit), update.tick, Cause::new(catalog, update.cause));
    match update.value {
        Updated::Reset { archetype, dead } => {
            Event::Reset { unit, archetype: Archetype::new(catalog, archetype), dead, tick, cause }
        }
        Updated::Pool { pool, value, max } => Event::PoolMaxChanged {
            unit,
            pool: Pool::new(catalog, pool),
            max: float(max),
            value: float(value),
            tick,
            cause,
        },
        Updated::Link(link, to) => {
            Event::LinkChanged { unit, link: Link::new(catalog, link), to: to.map(Unit), tick, cause }
        }
        Updated::Field(field, ref value) => {
            Event::FieldChanged { unit, field: Field::new(catalog, field), value: Value::of(value), tick, cause }
        }
        Updated::Instance(state) => {
            Event::EffectChanged { unit, instance: state.age, held: HeldEffect::new(catalog, state), tick, cause }
        }
        Updated::InstanceEnded { age, effect } => {
            Event::EffectEnded { unit, instance: age, effect: Effect::new(catalog, effect), tick, cause }
        }
        Updated::CastStarted { ability, is_triggered } => {
            Event::CastStarted { unit, ability: Ability::new(catalog, ability), triggered: is_triggered, tick, cause }
        }
        Updated::CastWaiting(state) => Event::CastChanged { unit, cast: Cast::new(catalog, state), tick, cause },
        Updated::CastEnded { ability, is_interrupted } => {
            Event::CastEnded { unit, ability: Ability::new(catalog, ability), interrupted: is_interrupted, tick, cause }
        }
        Updated::Charges(ability, state) => Event::CooldownChanged {
            unit,
            ability: Ability::new(catalog, ability),
            cooldown: Cooldown::new(state),
            tick,
            cause,
        },
        Updated::Pause(paused) => Event::PauseChanged { unit, paused, tick, cause },
        Updated::Motion(ref state) => {
            Event::MotionChanged { unit, motion: state.as_deref().map(Motion::new), tick, cause }
        }
        Updated::Place { position, facing, has_jumped } => Event::Moved {
            unit,
            position: float_point(position),
            facing: float(facing),
            jumped: has_jumped,
            tick,
            cause,
        },
    }
}

impl Cause {
    #[inline]
    pub(crate) fn new(catalog: Identity, cause: journal::Cause) -> Self {
        use journal::Cause as Root;
        match cause {
            Root::Command => Self::Command,
            Root::Resume(unit, ability) => Self::Cast { unit: Unit(unit), ability: Ability::new(catalog, ability) },
            Root::Beat(unit, effect) => Self::Beat { unit: Unit(unit), effect: Effect::new(catalog, effect) },
            Root::Expiry(unit, effect) => Self::Expiry { unit: Unit(unit), effect: Effect::new(catalog, effect) },
            Root::Recharge(unit, ability) => {
                Self::Recharge { unit: Unit(unit), ability: Ability::new(catalog, ability) }
            }
            Root::Motion(unit) => Self::Motion { unit: Unit(unit) },
            Root::Behaviour(unit) => Self::Behaviour { unit: Unit(unit) },
            Root::Load => Self::Load,
        }
    }
}
