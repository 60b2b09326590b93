//! What happened, as a host is told it.

mod describe;

use std::sync::Arc;

pub(crate) use describe::{describe_entry, describe_update};
use ledger_core::catalog::{Refusal, TagId};
use ledger_core::journal::Fault;
use smallvec::SmallVec;

use crate::handles::sealed::{Handle, Identity};
use crate::{
    Ability, Archetype, Cast, Cooldown, Effect, Field, GameEvent, HeldEffect, Link, Location, Motion, NamedValues,
    Point, Pool, Tag, Unit, Value,
};

/// Declares [`Event`], and gives each of its variants a `tick` and a `cause`.
macro_rules! events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? },)*) => {
        /// Something that happened. An event comes before all that follows from it, and may name a unit that has since
        /// gone.
        ///
        /// In each, `unit` is whom it happened to and `source` is who is credited with it. Those from
        /// [`Reset`](Self::Reset) on are *updates*: they come after all the other events of their cause, and say what it
        /// has left.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "the fields that need words have them")]
        pub enum Event {$(
            $(#[$doc])*
            #[non_exhaustive]
            $name { $($(#[$field_doc])* $field: $type,)* tick: u64, cause: Cause },
        )*}

        impl Event {
            /// Gives the tick in which it happened.
            pub fn tick(&self) -> u64 {
                match *self { $(Self::$name { tick, .. })|* => tick }
            }

            /// Gives the command or the timer that it followed from.
            pub fn cause(&self) -> Cause {
                match *self { $(Self::$name { cause, .. })|* => cause }
            }
        }
    };
}

events! {
    /// A unit was made.
    Made { unit: Unit, archetype: Archetype },
    /// A unit was taken out of the world.
    Despawned { unit: Unit },
    /// Damage landed, though perhaps for 0.
    Damaged {
        unit: Unit,
        source: Option<Unit>,
        tags: Tags,
        /// After every `before` rule, so less what was absorbed.
        amount: f64,
        absorbed: f64,
        /// How far the pool moved, so without overkill.
        applied: f64,
        /// Before any rule.
        original: f64,
        /// The ability whose body dealt it.
        ability: Option<Ability>,
        /// The effect whose rule or block dealt it.
        effect: Option<Effect>,
        /// Empty unless it landed in several parts.
        parts: Vec<Part>,
    },
    /// Healing landed, though perhaps for 0.
    Healed {
        unit: Unit,
        source: Option<Unit>,
        tags: Tags,
        /// After every `before` rule.
        amount: f64,
        /// How far the pool moved, so without overheal.
        applied: f64,
        /// Before any rule.
        original: f64,
        /// The ability whose body gave it.
        ability: Option<Ability>,
        /// The effect whose rule or block gave it.
        effect: Option<Effect>,
    },
    /// A pool moved, for any reason: damage and healing are each followed by one of these if they moved it.
    PoolChanged {
        unit: Unit,
        pool: Pool,
        delta: f64,
        /// After the change.
        value: f64,
    },
    /// A unit used an ability.
    Activated {
        unit: Unit,
        ability: Ability,
        /// The first unit that it was aimed at.
        target: Option<Unit>,
    },
    /// A unit's ability was cut short.
    Interrupted { unit: Unit, ability: Ability },
    /// An effect was applied, newly or again.
    Applied { unit: Unit, source: Option<Unit>, effect: Effect },
    /// An instance of an effect ended.
    Removed { unit: Unit, source: Option<Unit>, effect: Effect },
    /// A unit died.
    Died {
        unit: Unit,
        source: Option<Unit>,
        tags: Tags,
        /// The ability whose body dealt the last blow.
        ability: Option<Ability>,
        /// The effect whose rule or block dealt the last blow.
        effect: Option<Effect>,
    },
    /// A dead unit came back.
    Revived { unit: Unit },
    /// A moving unit met another body.
    Collided {
        unit: Unit,
        other: Unit,
        /// Per second.
        speed: f64,
    },
    /// An event of the game's own was raised.
    Raised {
        unit: Unit,
        source: Option<Unit>,
        event: GameEvent,
        tags: Tags,
        amount: f64,
        /// The values that the event declares, after every `before` rule.
        values: NamedValues,
    },
    /// The rules asked for a sound, an animation or a word.
    Cue {
        unit: Unit,
        /// Where the unit stood, since it may have moved or gone by now.
        position: Point,
        text: Arc<str>,
        /// What follows `with`, in order.
        values: NamedValues,
    },
    /// The rules turned something away. For an ability, `unit` is who tried it.
    Refused { unit: Unit, source: Option<Unit>, attempt: Attempt, reason: Refusal },
    /// The rules could not do something. The world is whole and goes on. The location is always given: it is the line at
    /// fault or, where no line was running, the declaration of the unit's archetype.
    Fault { fault: Fault, location: Option<Location> },
    /// Some events since the last drain were not kept, because the world was drained too seldom or one command or timer
    /// raised too many. It comes first. Read afresh whatever you follow by events.
    Lost {},
    /// Forget what you know of this unit: the updates that follow give all of it. It comes after a reload, after
    /// [`World::resend_state`](crate::World::resend_state), and for a unit that was carried in.
    Reset { unit: Unit, archetype: Archetype, dead: bool },
    /// A pool opened, or its maximum moved. A pool that this has not been said of holds 0 of 0.
    PoolMaxChanged { unit: Unit, pool: Pool, max: f64, value: f64 },
    /// A link was set or cleared. One whose unit despawns is cleared with no event.
    LinkChanged { unit: Unit, link: Link, to: Option<Unit> },
    /// A field opened, or was written to.
    FieldChanged { unit: Unit, field: Field, value: Value },
    /// An instance of an effect began, be it innate or applied; or its stacks, time, source or values changed.
    EffectChanged {
        unit: Unit,
        /// This tells the instance from every other until the next `Reset`. An older instance has a lower one.
        instance: u64,
        held: HeldEffect,
    },
    /// An instance ended. One that began in the same cause has had no `EffectChanged`.
    EffectEnded { unit: Unit, instance: u64, effect: Effect },
    /// A unit became busy with an ability that waits.
    CastStarted { unit: Unit, ability: Ability, triggered: bool },
    /// A cast came to a `wait`, or its unit was paused or went on.
    CastChanged { unit: Unit, cast: Cast },
    /// A unit is no longer busy.
    CastEnded { unit: Unit, ability: Ability, interrupted: bool },
    /// A charge was spent or came back, or its time was shortened.
    CooldownChanged { unit: Unit, ability: Ability, cooldown: Cooldown },
    /// A unit gained or lost an effect that `pauses`.
    PauseChanged { unit: Unit, paused: bool },
    /// A `move` began or ended.
    MotionChanged { unit: Unit, motion: Option<Motion> },
    /// A unit stepped, turned or was placed.
    Moved {
        unit: Unit,
        position: Point,
        /// In degrees.
        facing: f64,
        /// Whether it was made or placed there, so that it should not be seen to slide.
        jumped: bool,
    },
}

/// A `Cause` is the command or the timer that an event followed from. Each `unit` is whose timer it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are said above")]
pub enum Cause {
    /// The game gave a command.
    Command,
    /// An ability went on from a `wait`.
    Cast { unit: Unit, ability: Ability },
    /// An effect's `every` block ran.
    Beat { unit: Unit, effect: Effect },
    /// An effect's time ran out.
    Expiry { unit: Unit, effect: Effect },
    /// A charge came back.
    Recharge { unit: Unit, ability: Ability },
    /// A `move` made a step.
    Motion { unit: Unit },
    /// A behaviour had its turn.
    Behaviour { unit: Unit },
    /// The world was loaded or reloaded, or units were carried in.
    Load,
}

/// A `Part` is the share of a hit that has tags of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// This is its share of the hit's `amount`.
    pub amount: f64,
    /// These are its own tags, and those that all the parts share.
    pub tags: Tags,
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

/// The tags of an event or a declaration, with every tag above them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tags {
    catalog: Identity,
    ids: SmallVec<[TagId; 4]>,
}

impl Tags {
    #[inline]
    pub(crate) fn new(catalog: Identity, ids: &[TagId]) -> Self {
        Self { catalog, ids: ids.into() }
    }

    /// Whether they hold the tag or one below it.
    pub fn contains(&self, tag: Tag) -> bool {
        self.iter().any(|own| own == tag)
    }

    /// Each tag.
    pub fn iter(&self) -> impl Iterator<Item = Tag> + '_ {
        self.ids.iter().map(|&id| Tag::new(self.catalog, id))
    }
}
