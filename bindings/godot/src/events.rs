//! This module says which signal tells of each event, and writes the dictionary that the signal carries.

use godot::prelude::*;
use ledger_engine::{Attempt, Cause, Event, Unit};

use crate::records::{Writer, cooldown, record, word};

/// Gives the signal of a unit's node that tells of an event, and that unit, if there is such a signal.
pub fn signal_of(event: &Event) -> Option<(&'static str, Unit)> {
    Some(match *event {
        Event::Damaged { unit, .. } => ("damaged", unit),
        Event::Healed { unit, .. } => ("healed", unit),
        Event::PoolChanged { unit, .. } | Event::PoolMaxChanged { unit, .. } => ("pool_changed", unit),
        Event::EffectChanged { unit, .. } => ("effect_changed", unit),
        Event::EffectEnded { unit, .. } => ("effect_ended", unit),
        Event::Activated { unit, .. } => ("activated", unit),
        Event::CastChanged { unit, .. } => ("cast_changed", unit),
        Event::CastStarted { unit, .. } => ("cast_started", unit),
        Event::CastEnded { unit, .. } => ("cast_ended", unit),
        Event::Cue { unit, .. } => ("cued", unit),
        Event::Died { unit, .. } => ("died", unit),
        Event::Revived { unit, .. } => ("revived", unit),
        _ => return None,
    })
}

impl Writer<'_> {
    pub fn event(self, event: &Event) -> VarDictionary {
        let (kind, mut fields) = self.fields(event);
        fields.set("type", &StringName::from(kind).to_variant());
        fields.set("tick", event.tick() as i64);
        fields.set("cause", &self.cause(event.cause()).to_variant());
        fields
    }

    fn fields(self, event: &Event) -> (&'static str, VarDictionary) {
        let id = |unit: Option<Unit>| unit.map_or(0, Unit::number);
        match *event {
            Event::Made { unit, archetype, .. } => ("Made", record! { unit, archetype: self.name(archetype) }),
            Event::Despawned { unit, .. } => ("Despawned", record! { unit }),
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
                let parts: Vec<_> =
                    parts.iter().map(|part| record! { amount: part.amount, tags: self.tags(&part.tags) }).collect();
                let (source, tags, ability, effect) =
                    (id(source), self.tags(tags), self.name_if_any(ability), self.name_if_any(effect));
                ("Damaged", record! { unit, source, tags, amount, absorbed, applied, original, ability, effect, parts })
            }
            Event::Healed { unit, source, ref tags, amount, applied, original, ability, effect, .. } => {
                let (source, tags, ability, effect) =
                    (id(source), self.tags(tags), self.name_if_any(ability), self.name_if_any(effect));
                ("Healed", record! { unit, source, tags, amount, applied, original, ability, effect })
            }
            Event::PoolChanged { unit, pool, delta, value, .. } => {
                ("PoolChanged", record! { unit, pool: self.name(pool), delta, value })
            }
            Event::Activated { unit, ability, target, .. } => {
                ("Activated", record! { unit, ability: self.name(ability), target: id(target) })
            }
            Event::Interrupted { unit, ability, .. } => ("Interrupted", record! { unit, ability: self.name(ability) }),
            Event::Applied { unit, source, effect, .. } => {
                ("Applied", record! { unit, source: id(source), effect: self.name(effect) })
            }
            Event::Removed { unit, source, effect, .. } => {
                ("Removed", record! { unit, source: id(source), effect: self.name(effect) })
            }
            Event::Died { unit, source, ref tags, ability, effect, .. } => {
                let (ability, effect) = (self.name_if_any(ability), self.name_if_any(effect));
                ("Died", record! { unit, source: id(source), tags: self.tags(tags), ability, effect })
            }
            Event::Revived { unit, .. } => ("Revived", record! { unit }),
            Event::Collided { unit, other, speed, .. } => ("Collided", record! { unit, other, speed }),
            Event::Raised { unit, source, event, ref tags, amount, ref values, .. } => {
                let (event, tags, values) = (self.name(event), self.tags(tags), self.values(values));
                ("Raised", record! { unit, source: id(source), event, tags, amount, values })
            }
            Event::Cue { unit, position, ref text, ref values, .. } => (
                "Cue",
                record! { unit, position: self.space.vector(position), text: **text, values: self.values(values) },
            ),
            Event::Refused { unit, source, attempt, reason, .. } => {
                ("Refused", record! { unit, source: id(source), attempt: self.attempt(attempt), reason: word(reason) })
            }
            Event::Fault { fault, ref location, .. } => {
                let location = location.as_ref().map(|at| record! { path: at.path, line: at.line, column: at.column });
                ("Fault", record! { unit: 0_u32, fault: word(fault), message: fault.to_string(), location })
            }
            Event::Reset { unit, archetype, dead, .. } => {
                ("Reset", record! { unit, archetype: self.name(archetype), dead })
            }
            Event::PoolMaxChanged { unit, pool, max, value, .. } => {
                ("PoolMaxChanged", record! { unit, pool: self.name(pool), max, value })
            }
            Event::LinkChanged { unit, link, to, .. } => {
                ("LinkChanged", record! { unit, link: self.name(link), to: id(to) })
            }
            Event::FieldChanged { unit, field, ref value, .. } => {
                ("FieldChanged", record! { unit, field: self.name(field), value: self.value(value) })
            }
            Event::EffectChanged { unit, instance, held, .. } => {
                ("EffectChanged", record! { unit, instance, held: self.held(held) })
            }
            Event::EffectEnded { unit, instance, effect, .. } => {
                ("EffectEnded", record! { unit, instance, effect: self.name(effect) })
            }
            Event::CastStarted { unit, ability, triggered, .. } => {
                ("CastStarted", record! { unit, ability: self.name(ability), triggered })
            }
            Event::CastChanged { unit, cast, .. } => ("CastChanged", record! { unit, cast: self.cast(cast) }),
            Event::CastEnded { unit, ability, interrupted, .. } => {
                ("CastEnded", record! { unit, ability: self.name(ability), interrupted })
            }
            Event::CooldownChanged { unit, ability, cooldown: state, .. } => {
                ("CooldownChanged", record! { unit, ability: self.name(ability), cooldown: cooldown(state) })
            }
            Event::PauseChanged { unit, paused, .. } => ("PauseChanged", record! { unit, paused }),
            Event::MotionChanged { unit, motion, .. } => {
                ("MotionChanged", record! { unit, motion: motion.map(|it| self.motion(it)) })
            }
            Event::Moved { unit, position, facing, jumped, .. } => {
                ("Moved", record! { unit, position: self.space.vector(position), facing, jumped })
            }
            Event::Lost { .. } => ("Lost", record! { unit: 0_u32 }),
            _ => ("Unknown", record! { unit: 0_u32 }),
        }
    }

    fn cause(self, cause: Cause) -> VarDictionary {
        match cause {
            Cause::Cast { unit, ability } => record! { type: *"Cast", unit, ability: self.name(ability) },
            Cause::Beat { unit, effect } => record! { type: *"Beat", unit, effect: self.name(effect) },
            Cause::Expiry { unit, effect } => record! { type: *"Expiry", unit, effect: self.name(effect) },
            Cause::Recharge { unit, ability } => record! { type: *"Recharge", unit, ability: self.name(ability) },
            Cause::Motion { unit } => record! { type: *"Motion", unit },
            Cause::Behaviour { unit } => record! { type: *"Behaviour", unit },
            other => record! { type: word(other) },
        }
    }

    fn attempt(self, attempt: Attempt) -> VarDictionary {
        match attempt {
            Attempt::Activate(ability) => record! { type: *"Activate", ability: self.name(ability) },
            Attempt::Apply(effect) => record! { type: *"Apply", effect: self.name(effect) },
            Attempt::Raise(event) => record! { type: *"Raise", event: self.name(event) },
            other => record! { type: word(other) },
        }
    }
}
