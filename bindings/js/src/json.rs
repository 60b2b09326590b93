//! This module writes the engine's records in the shapes that `../js/types.ts` and `../js/events.ts` declare.

use std::fmt::Debug;

use ledger_engine::{Attempt, Catalog, CueValue, Diagnostic, Event, Location, Named, Point, Tags, Unit};
use serde_json::{Value, json};

/// Gives the name of an enum's variant, which the package uses as its code.
pub fn variant_name(variant: &dyn Debug) -> String {
    format!("{variant:?}").chars().take_while(char::is_ascii_alphanumeric).collect()
}

pub fn unit(unit: impl Into<Option<Unit>>) -> Value {
    unit.into().map(|unit| format!("#{}", unit.number())).into()
}

pub fn name(catalog: &Catalog, handle: impl Named) -> Value {
    catalog.name(handle).ok().into()
}

pub fn diagnostics(diagnostics: &[Diagnostic]) -> Value {
    let one = |it: &Diagnostic| json!({ "location": location(&it.location), "message": it.message, "hints": it.hints });
    diagnostics.iter().map(one).collect()
}

/// Writes an event, or gives nothing for a kind that the package does not know.
pub fn event(catalog: &Catalog, event: &Event) -> Option<Value> {
    let names = |tags: &Tags| tags.iter().map(|tag| name(catalog, tag)).collect::<Value>();
    Some(match *event {
        Event::Made { unit: who, archetype, .. } => {
            json!({ "type": "Made", "unit": unit(who), "archetype": name(catalog, archetype) })
        }
        Event::Despawned { unit: who, .. } => json!({ "type": "Despawned", "unit": unit(who) }),
        Event::Damaged { unit: who, source, ref tags, amount, absorbed, applied, .. } => json!({
            "type": "Damaged", "unit": unit(who), "source": unit(source), "tags": names(tags),
            "amount": amount, "absorbed": absorbed, "applied": applied,
        }),
        Event::Healed { unit: who, source, ref tags, amount, applied, .. } => json!({
            "type": "Healed", "unit": unit(who), "source": unit(source), "tags": names(tags),
            "amount": amount, "applied": applied,
        }),
        Event::PoolChanged { unit: who, pool, delta, value, .. } => json!({
            "type": "PoolChanged", "unit": unit(who), "pool": name(catalog, pool), "delta": delta, "value": value,
        }),
        Event::Activated { unit: who, ability, target, .. } => {
            json!({ "type": "Activated", "unit": unit(who), "ability": name(catalog, ability), "target": unit(target) })
        }
        Event::Interrupted { unit: who, ability, .. } => {
            json!({ "type": "Interrupted", "unit": unit(who), "ability": name(catalog, ability) })
        }
        Event::Applied { unit: who, source, effect, .. } => {
            json!({ "type": "Applied", "unit": unit(who), "source": unit(source), "effect": name(catalog, effect) })
        }
        Event::Removed { unit: who, source, effect, .. } => {
            json!({ "type": "Removed", "unit": unit(who), "source": unit(source), "effect": name(catalog, effect) })
        }
        Event::Died { unit: who, source, ref tags, .. } => {
            json!({ "type": "Died", "unit": unit(who), "source": unit(source), "tags": names(tags) })
        }
        Event::Revived { unit: who, .. } => json!({ "type": "Revived", "unit": unit(who) }),
        Event::Collided { unit: who, other, speed, .. } => {
            json!({ "type": "Collided", "unit": unit(who), "other": unit(other), "speed": speed })
        }
        Event::Raised { unit: who, source, event, ref tags, amount, .. } => json!({
            "type": "Raised", "unit": unit(who), "source": unit(source), "event": name(catalog, event),
            "tags": names(tags), "amount": amount,
        }),
        Event::Cue { unit: who, position, ref text, ref values, .. } => {
            let values: Value = values.iter().map(|(name, value)| (&**name, cue_value(value))).collect();
            json!({ "type": "Cue", "unit": unit(who), "position": point(position), "text": **text, "values": values })
        }
        Event::Refused { unit: who, source, attempt: tried, reason, .. } => json!({
            "type": "Refused", "unit": unit(who), "source": unit(source),
            "attempt": attempt(catalog, tried), "reason": reason.name(),
        }),
        Event::Fault { fault, location: ref at, .. } => json!({
            "type": "Fault", "fault": variant_name(&fault), "message": fault.to_string(),
            "location": at.as_ref().map(location),
        }),
        // A script may count on every event but a fault having a `unit`.
        Event::Lost { .. } => json!({
            "type": "Fault", "fault": "EventsLost", "message": "more events piled up than are kept", "location": null,
        }),
        _ => return None,
    })
}

fn attempt(catalog: &Catalog, attempt: Attempt) -> Value {
    match attempt {
        Attempt::Activate(ability) => json!({ "type": "Activate", "ability": name(catalog, ability) }),
        Attempt::Apply(effect) => json!({ "type": "Apply", "effect": name(catalog, effect) }),
        Attempt::Raise(event) => json!({ "type": "Raise", "event": name(catalog, event) }),
        plain => json!({ "type": variant_name(&plain) }),
    }
}

fn cue_value(value: &CueValue) -> Value {
    match *value {
        CueValue::Number(number) | CueValue::Ticks(number) => number.into(),
        CueValue::Truth(truth) => truth.into(),
        CueValue::Text(ref text) => (**text).into(),
        CueValue::Unit(who) => unit(who),
        CueValue::Units(ref group) => group.iter().copied().map(unit).collect(),
        CueValue::Name(ref name) => name.as_deref().into(),
        CueValue::List(ref members) => members.iter().map(cue_value).collect(),
        CueValue::Point(at) => at.map(point).into(),
        _ => Value::Null,
    }
}

fn point(Point { x, y, z }: Point) -> Value {
    json!({ "x": x, "y": y, "z": z })
}

fn location(location: &Location) -> Value {
    json!({ "path": location.path, "line": location.line, "column": location.column })
}
