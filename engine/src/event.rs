//! What happened, as a host is told it.

use std::sync::Arc;

use ledger_core::catalog::{EventKind, EventName, Refusal, TagId};
use ledger_core::journal::{Datum, Entry, EventRecord, Fault, Outcome, Record};
use smallvec::SmallVec;

use crate::handles::sealed::{Handle, Identity};
use crate::numbers::{float, float_point};
use crate::{Ability, Archetype, Catalog, Effect, GameEvent, Location, Point, Pool, Tag, Unit};

/// Something that happened. An event comes before all that follows from it, and may name a unit that has since gone.
///
/// In each, `unit` is whom it happened to and `source` is who is credited with it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields that need words have them")]
pub enum Event {
    /// A unit was made.
    #[non_exhaustive]
    Made { unit: Unit, archetype: Archetype },
    /// A unit was taken out of the world.
    #[non_exhaustive]
    Despawned { unit: Unit },
    /// Damage landed, though perhaps for 0.
    #[non_exhaustive]
    Damaged {
        unit: Unit,
        source: Option<Unit>,
        tags: Tags,
        /// After every `before` rule, so less what was absorbed.
        amount: f64,
        absorbed: f64,
        /// How far the pool moved, so without overkill.
        applied: f64,
    },
    /// Healing landed, though perhaps for 0.
    #[non_exhaustive]
    Healed {
        unit: Unit,
        source: Option<Unit>,
        tags: Tags,
        /// After every `before` rule.
        amount: f64,
        /// How far the pool moved, so without overheal.
        applied: f64,
    },
    /// A pool moved, for any reason: damage and healing are each followed by one of these if they moved it.
    #[non_exhaustive]
    PoolChanged {
        unit: Unit,
        pool: Pool,
        delta: f64,
        /// After the change.
        value: f64,
    },
    /// A unit used an ability.
    #[non_exhaustive]
    Activated {
        unit: Unit,
        ability: Ability,
        /// The first unit that it was aimed at.
        target: Option<Unit>,
    },
    /// A unit's ability was cut short.
    #[non_exhaustive]
    Interrupted { unit: Unit, ability: Ability },
    /// An effect was applied, newly or again.
    #[non_exhaustive]
    Applied { unit: Unit, source: Option<Unit>, effect: Effect },
    /// An instance of an effect ended.
    #[non_exhaustive]
    Removed { unit: Unit, source: Option<Unit>, effect: Effect },
    /// A unit died.
    #[non_exhaustive]
    Died { unit: Unit, source: Option<Unit>, tags: Tags },
    /// A dead unit came back.
    #[non_exhaustive]
    Revived { unit: Unit },
    /// A moving unit met another body.
    #[non_exhaustive]
    Collided {
        unit: Unit,
        other: Unit,
        /// Per second.
        speed: f64,
    },
    /// An event of the game's own was raised.
    #[non_exhaustive]
    Raised { unit: Unit, source: Option<Unit>, event: GameEvent, tags: Tags, amount: f64 },
    /// The rules asked for a sound, an animation or a word.
    #[non_exhaustive]
    Cue {
        unit: Unit,
        /// Where the unit stood, since it may have moved or gone by now.
        position: Point,
        text: Arc<str>,
        /// What follows `with`, in order.
        values: Vec<(Arc<str>, CueValue)>,
    },
    /// The rules turned something away. For an ability, `unit` is who tried it.
    #[non_exhaustive]
    Refused { unit: Unit, source: Option<Unit>, attempt: Attempt, reason: Refusal },
    /// The rules could not do something. The world is whole and goes on.
    #[non_exhaustive]
    Fault { fault: Fault, location: Option<Location> },
    /// Some events since the last drain were not kept, because the world was drained too seldom or one command or timer
    /// raised too many. It comes first. Read afresh whatever you follow by events.
    #[non_exhaustive]
    Lost {},
}

/// What was turned away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Attempt {
    /// Damage.
    Damage,
    /// Healing.
    Heal,
    /// A use of this ability.
    Activate(Ability),
    /// An application of this effect.
    Apply(Effect),
    /// A death.
    Death,
    /// This event of the game's own.
    Raise(GameEvent),
}

/// An event's tags, with every tag above them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    catalog: Identity,
    ids: SmallVec<[TagId; 4]>,
}

impl Tags {
    /// Whether the event carries the tag or one below it.
    pub fn contains(&self, tag: Tag) -> bool {
        self.iter().any(|own| own == tag)
    }

    /// Each tag.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.ids.iter().map(|&id| Tag::new(self.catalog, id))
    }
}

/// A value that a cue carries.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CueValue {
    /// A number.
    Number(f64),
    /// A duration in ticks, its fraction included.
    Ticks(f64),
    /// A truth.
    Truth(bool),
    /// A text.
    Text(Arc<str>),
    /// A unit, or `none`.
    Unit(Option<Unit>),
    /// A group.
    Units(Vec<Unit>),
    /// A point, or the position of `none`.
    Point(Option<Point>),
    /// The name of a tag, an effect, an ability, an archetype, a behaviour or a table's row; or `none`.
    Name(Option<Arc<str>>),
    /// A list of anything but units.
    List(Vec<CueValue>),
}

/// The event that a journal entry is to a host, if any.
#[inline]
pub fn describe(catalog: &Catalog, entry: &Entry) -> Option<Event> {
    let identity = catalog.identity;
    Some(match entry.record {
        Record::Event(ref event) => return describe_event(identity, event),
        Record::Moved { unit, pool, delta, value } if delta.millionths() != 0 => Event::PoolChanged {
            unit: Unit(unit),
            pool: Pool::new(identity, pool),
            delta: float(delta),
            value: float(value),
        },
        Record::Made { unit, archetype, .. } => {
            Event::Made { unit: Unit(unit), archetype: Archetype::new(identity, archetype) }
        }
        Record::Despawned(unit) => Event::Despawned { unit: Unit(unit) },
        Record::Revived(unit) => Event::Revived { unit: Unit(unit) },
        Record::Interrupted { unit, ability } => {
            Event::Interrupted { unit: Unit(unit), ability: Ability::new(identity, ability) }
        }
        Record::Cue { unit, at, ref text, ref values, .. } => {
            let values = values.iter().map(|(name, value)| (name.clone(), cue_value(value.clone()))).collect();
            Event::Cue { unit: Unit(unit), position: float_point(at), text: text.clone(), values }
        }
        Record::Fault(fault) => {
            Event::Fault { fault, location: entry.span.map(|span| Location::new(&catalog.compiled.sources, span)) }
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

#[inline]
fn describe_event(catalog: Identity, record: &EventRecord) -> Option<Event> {
    let (target, source) = (record.target.map(Unit), record.source.map(Unit));
    let attempt = match (record.kind, record.name) {
        (EventKind::Damage, _) => Attempt::Damage,
        (EventKind::Heal, _) => Attempt::Heal,
        (EventKind::Death, _) => Attempt::Death,
        (EventKind::Land, _) => return None,
        (EventKind::Collide, _) => {
            return Some(Event::Collided { unit: target?, other: source?, speed: float(record.amount) });
        }
        (EventKind::Remove, Some(EventName::Effect(effect))) => {
            return Some(Event::Removed { unit: target?, source, effect: Effect::new(catalog, effect) });
        }
        (_, Some(EventName::Effect(effect))) => Attempt::Apply(Effect::new(catalog, effect)),
        (_, Some(EventName::Ability(ability))) => Attempt::Activate(Ability::new(catalog, ability)),
        (_, Some(EventName::Custom(event))) => Attempt::Raise(GameEvent::new(catalog, event)),
        (_, Some(EventName::Pool(_)) | None) => return None,
    };
    let unit = if record.kind == EventKind::Activate { source? } else { target? };
    let (tags, amount) = (Tags { catalog, ids: SmallVec::from_slice(&record.tags) }, float(record.amount));
    Some(match (record.outcome, attempt) {
        (Outcome::Refused(reason), _) => Event::Refused { unit, source, attempt, reason },
        (Outcome::Already, _) => return None,
        (_, Attempt::Damage) => Event::Damaged {
            unit,
            source,
            tags,
            amount,
            absorbed: float(record.absorbed),
            applied: float(record.delta.abs()),
        },
        (_, Attempt::Heal) => Event::Healed { unit, source, tags, amount, applied: float(record.delta) },
        (_, Attempt::Activate(ability)) => Event::Activated { unit, ability, target },
        (_, Attempt::Apply(effect)) => Event::Applied { unit, source, effect },
        (_, Attempt::Death) => Event::Died { unit, source, tags },
        (_, Attempt::Raise(event)) => Event::Raised { unit, source, event, tags, amount },
    })
}

fn cue_value(datum: Datum) -> CueValue {
    match datum {
        Datum::Number(number) => CueValue::Number(float(number)),
        Datum::Duration(ticks) => CueValue::Ticks(float(ticks)),
        Datum::Truth(truth) => CueValue::Truth(truth),
        Datum::Text(text) => CueValue::Text(text),
        Datum::Unit(unit) => CueValue::Unit(unit.map(Unit)),
        Datum::Group(units) => CueValue::Units(units.into_iter().map(Unit).collect()),
        Datum::Point(point) => CueValue::Point(point.map(float_point)),
        Datum::Name(name) => CueValue::Name(name),
        Datum::List(members) => CueValue::List(members.iter().map(|member| cue_value(member.into())).collect()),
    }
}
