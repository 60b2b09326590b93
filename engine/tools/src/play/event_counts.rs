//! This module counts the events of the latest step, for `expect event`. An `advance` may raise millions, of few sorts.

use std::sync::Arc;

use ledger_core::catalog::{
    AbilityId, EffectId, EventKind, EventName, EventPattern, Happening, TagId, UnitExpr, Variable,
};
use ledger_core::journal::{Entry, Outcome, Record, UnitNumber};
use ledger_core::world::{Eval, Frame, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// These are the events of a step, counted by all that a pattern can ask of them.
#[derive(Clone, Debug, Default)]
pub struct EventCounts(FxHashMap<EventKey, u64>);

/// Events with one key cannot be told apart by an `expect`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct EventKey {
    what: EventClass,
    of: Option<UnitNumber>,
    by: Option<UnitNumber>,
    tags: SmallVec<[TagId; 4]>,
}

/// This says which event, or which cue, it was.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum EventClass {
    Event(EventKind, Option<EventName>),
    Cue(Arc<str>),
}

impl EventCounts {
    pub fn clear(&mut self) {
        if !self.0.is_empty() {
            self.0 = FxHashMap::default();
        }
    }

    /// Counts the cues, and the events that were done, in a piece of the journal.
    pub fn record(&mut self, entries: &[Entry]) {
        for entry in entries {
            let key = match &entry.record {
                Record::Event(event) if event.outcome == Outcome::Done => EventKey {
                    what: EventClass::Event(event.kind, event.name),
                    of: event.target,
                    by: event.source,
                    tags: event.tags.clone(),
                },
                Record::Cue { unit, by, text, .. } => {
                    EventKey { what: EventClass::Cue(text.clone()), of: Some(*unit), by: *by, tags: SmallVec::new() }
                }
                Record::Cause(..)
                | Record::Event(..)
                | Record::Rule { .. }
                | Record::Moved { .. }
                | Record::Opened { .. }
                | Record::Made { .. }
                | Record::Despawned(..)
                | Record::Died(..)
                | Record::Revived(..)
                | Record::Interrupted { .. }
                | Record::Recharged { .. }
                | Record::StacksRemoved { .. }
                | Record::BaseSet { .. }
                | Record::LinkSet { .. }
                | Record::Placed { .. }
                | Record::MotionStarted { .. }
                | Record::Halted(..)
                | Record::Unmet(..)
                | Record::Fault(..)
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
                | Record::Operand(..) => continue,
            };
            *self.0.entry(key).or_default() += 1;
        }
    }

    /// Counts the events that match a pattern.
    pub fn count(&self, pattern: &EventPattern, eval: &mut Eval, frame: &Frame) -> u64 {
        eval.scratch.count_effort(self.0.len());
        let [of, by] =
            [&pattern.of, &pattern.credited_to].map(|unit| unit.as_ref().map(|unit| named_unit(unit, eval, frame)));
        let text = match &pattern.what {
            Happening::Cue(Some(text)) => Some(eval.text(text, frame)),
            _ => None,
        };
        let (tags, has_none) = eval.tested_tags(&pattern.tags, frame);
        let about = match &pattern.what {
            Happening::EventOf(_, path) => eval.dynamic(path, frame).name(),
            _ => None,
        };
        let is_unit = |wanted: Option<Option<UnitNumber>>, seen: Option<UnitNumber>| match wanted {
            None => true,
            Some(None) => seen.and_then(|number| eval.state.find(number)).is_none(),
            Some(wanted) => wanted == seen,
        };
        let is_class = |seen: &EventClass| match (&pattern.what, seen) {
            (Happening::Cue(_), EventClass::Cue(seen)) => text.as_ref().is_none_or(|text| text == seen),
            (Happening::Event(kind, name), EventClass::Event(seen_kind, seen_name)) => {
                let is_change = *kind == EventKind::Change && matches!(seen_kind, EventKind::Damage | EventKind::Heal);
                (kind == seen_kind || is_change) && (name.is_none() || name == seen_name)
            }
            (
                Happening::EventOf(kind, _),
                EventClass::Event(seen_kind, Some(EventName::Effect(EffectId(id)) | EventName::Ability(AbilityId(id)))),
            ) => kind == seen_kind && about == Some(*id),
            _ => false,
        };
        let matches = |seen: &EventKey| {
            is_class(&seen.what)
                && is_unit(of, seen.of)
                && is_unit(by, seen.by)
                && !has_none
                && tags.iter().all(|tag| seen.tags.contains(tag))
        };
        self.0.iter().filter(|(seen, _)| matches(seen)).map(|(_, count)| count).sum()
    }
}

/// Finds the unit in a pattern. A name still tells its unit's events from others' after that unit has despawned.
fn named_unit(unit: &UnitExpr, eval: &mut Eval, frame: &Frame) -> Option<UnitNumber> {
    if let UnitExpr::Variable(Variable::Local(local)) = unit
        && let Some(Value::Unit(named)) = eval.scratch.locals.get(frame.locals + local.0 as usize)
    {
        return named.map(|unit| unit.number);
    }
    eval.unit(unit, frame).map(|unit| unit.number)
}
