//! Small, copyable stand-ins for names and units.

use std::fmt;
use std::num::NonZeroU32;

use ledger_core::catalog::{
    self, AbilityId, ActionId, ArchetypeId, EffectId, EventId, FieldId, Id, LinkId, PoolId, StatId, TableId, TagId,
};
use ledger_core::journal::UnitNumber;
use serde::{Deserialize, Serialize};

/// A unit in a [`World`](crate::World).
///
/// It is plain data that survives a save, a restore and a reload. Units are numbered from 1 as they are made, and no
/// number is used twice on one timeline, so roll your handles back with the world.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Unit(pub(crate) UnitNumber);

impl Unit {
    /// The unit's number, for a save or a network message.
    pub fn number(self) -> u32 {
        self.0.0.get()
    }

    /// The handle with this number. No unit has the number 0.
    pub fn from_number(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(UnitNumber).map(Self)
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Unit({})", self.number())
    }
}

/// A handle to something that a catalog declares. See [`Catalog::name`](crate::Catalog::name).
pub trait Named: Copy + sealed::Handle {
    /// Gives its place in [`Catalog::all`](crate::Catalog::all), from 0, so that a game can keep icons or sounds in a list.
    #[inline]
    fn index(self) -> usize {
        self.parts().1.index()
    }
}

pub(crate) mod sealed {
    /// Tells one compiled catalog from every other in this process. It is never 0, so that an optional handle is no larger.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Identity(pub(crate) std::num::NonZeroU32);

    /// Not part of the API, though a bound on [`Named`](crate::Named) lets other crates reach it.
    #[doc(hidden)]
    pub trait Handle {
        type Id: ledger_core::catalog::Id;
        const KIND: &'static str;
        fn new(catalog: Identity, id: Self::Id) -> Self;
        fn parts(self) -> (Identity, Self::Id);
        fn count(catalog: &ledger_core::catalog::Catalog) -> usize;
        fn find(catalog: &ledger_core::catalog::Catalog, name: &str) -> Option<Self::Id>;
        fn name(catalog: &ledger_core::catalog::Catalog, id: Self::Id) -> &str;
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $handle:ident($id:ty) $kind:literal in $table:ident $(.$field:ident)?;)*) => {$(
        $(#[$doc])*
        ///
        /// It is good only with the [`Catalog`](crate::Catalog) that gave it, and that catalog's clones.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $handle(sealed::Identity, $id);

        impl Named for $handle {}

        impl sealed::Handle for $handle {
            type Id = $id;
            const KIND: &'static str = $kind;

            #[inline]
            fn new(catalog: sealed::Identity, id: $id) -> Self {
                Self(catalog, id)
            }

            #[inline]
            fn parts(self) -> (sealed::Identity, $id) {
                (self.0, self.1)
            }

            fn count(catalog: &catalog::Catalog) -> usize {
                catalog.$table.len()
            }

            fn find(catalog: &catalog::Catalog, name: &str) -> Option<$id> {
                catalog.names.$table.get(name).copied()
            }

            fn name(catalog: &catalog::Catalog, id: $id) -> &str {
                &catalog.$table[id]$(.$field)?.text
            }
        }
    )*};
}

handles! {
    /// A `stat`.
    Stat(StatId) "stat" in stats.name;
    /// A `pool`.
    Pool(PoolId) "pool" in pools.name;
    /// A `link`.
    Link(LinkId) "link" in links;
    /// A tag.
    Tag(TagId) "tag" in tags;
    /// An `effect`.
    Effect(EffectId) "effect" in effects.name;
    /// An `ability`.
    Ability(AbilityId) "ability" in abilities.name;
    /// An `archetype`.
    Archetype(ArchetypeId) "archetype" in archetypes.name;
    /// An `event` of the game's own.
    GameEvent(EventId) "event" in events.name;
    /// A `field`.
    Field(FieldId) "field" in fields.name;
    /// A `table`.
    Table(TableId) "table" in tables.name;
    /// An `action` that needs no `holder`, so that a play or a game can run it.
    Action(ActionId) "action that needs no holder" in host_actions.name;
}

/// A `Subject` is a declaration that has tags and may have a `says` line. Each of the three handles converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// An `ability`.
    Ability(Ability),
    /// An `effect`.
    Effect(Effect),
    /// An `archetype`.
    Archetype(Archetype),
}

impl From<Ability> for Subject {
    fn from(ability: Ability) -> Self {
        Self::Ability(ability)
    }
}

impl From<Effect> for Subject {
    fn from(effect: Effect) -> Self {
        Self::Effect(effect)
    }
}

impl From<Archetype> for Subject {
    fn from(archetype: Archetype) -> Self {
        Self::Archetype(archetype)
    }
}
