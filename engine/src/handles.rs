//! Small, copyable stand-ins for names and units.

use std::fmt;
use std::num::NonZeroU32;

use ledger_core::catalog::{self, AbilityId, ArchetypeId, EffectId, EventId, LinkId, PoolId, StatId, TagId};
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
pub trait Named: Copy + sealed::Handle {}

pub(crate) mod sealed {
    /// Tells one compiled catalog from every other in this process.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Identity(pub(crate) u64);

    /// Not part of the API, though a bound on [`Named`](crate::Named) lets other crates reach it.
    #[doc(hidden)]
    pub trait Handle {
        type Id;
        const KIND: &'static str;
        fn new(catalog: Identity, id: Self::Id) -> Self;
        fn parts(self) -> (Identity, Self::Id);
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
}
