//! This module turns the engine's typed handles into numbers, and back.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use ledger_engine::{
    Ability, Action, Archetype, Catalog, Effect, Error, Field, GameEvent, Link, Named, Pool, Stat, Subject, Table, Tag,
};
use smallvec::SmallVec;
use strum::{EnumCount, FromRepr};

use crate::pointers::Text;
use crate::status::{Failure, LedgerStatus, Result};

/// This stands for something that a catalog declares; 0 stands for none. It is good only with that catalog, and needs no
/// freeing. Its low 28 bits are its place among those of its kind, and the next 4 are that kind.
pub type LedgerName = u64;

const INDEX_BITS: u32 = 28;

/// This is a kind of thing that a catalog declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr, EnumCount)]
#[repr(u32)]
pub enum LedgerKind {
    /// A `stat`.
    Stat = 0,
    /// A `pool`.
    Pool = 1,
    /// A `link`.
    Link = 2,
    /// A tag, by its full name.
    Tag = 3,
    /// An `effect`.
    Effect = 4,
    /// An `ability`.
    Ability = 5,
    /// An `archetype`.
    Archetype = 6,
    /// An `event` of the game's own.
    Event = 7,
    /// A `field`.
    Field = 8,
    /// A `table`.
    Table = 9,
    /// An `action` that needs no `holder`.
    Action = 10,
}

/// This is a typed handle of the engine, which knows its kind.
pub trait OfKind: Named {
    const KIND: LedgerKind;
}

macro_rules! kinds {
    ($($kind:ident: $handle:ident by $look_up:ident,)*) => {
        $(impl OfKind for $handle {
            const KIND: LedgerKind = LedgerKind::$kind;
        })*

        impl Rules {
            pub fn find(&self, kind: LedgerKind, text: &str) -> Result<LedgerName> {
                Ok(match kind { $(LedgerKind::$kind => self.name(self.catalog.$look_up(text)?),)* })
            }

            pub fn all(&self, kind: LedgerKind) -> Vec<LedgerName> {
                match kind { $(LedgerKind::$kind => self.catalog.all::<$handle>().map(|it| self.name(it)).collect(),)* }
            }

            fn text_of(&self, kind: LedgerKind, name: LedgerName) -> Result<&str> {
                Ok(match kind { $(LedgerKind::$kind => self.catalog.name(self.get::<$handle>(name)?)?,)* })
            }
        }
    };
}

kinds! {
    Stat: Stat by stat,
    Pool: Pool by pool,
    Link: Link by link,
    Tag: Tag by tag,
    Effect: Effect by effect,
    Ability: Ability by ability,
    Archetype: Archetype by archetype,
    Event: GameEvent by event,
    Field: Field by field,
    Table: Table by table,
    Action: Action by action,
}

/// These are the catalogs that something still holds, by their serial numbers, so that a name finds its own.
static LIVE_RULES: Mutex<BTreeMap<u32, Weak<Rules>>> = Mutex::new(BTreeMap::new());

/// `Rules` are a catalog, with the number that its names carry.
pub struct Rules {
    pub catalog: Catalog,
    serial: u32,
    /// This holds the texts of each kind's names, each with its zero byte, once one has been asked for.
    texts: [OnceLock<Vec<Vec<u8>>>; LedgerKind::COUNT],
}

impl Rules {
    pub fn new(catalog: Catalog) -> Arc<Self> {
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let rules = Arc::new(Self { catalog, serial, texts: Default::default() });
        live_rules().insert(serial, Arc::downgrade(&rules));
        rules
    }

    /// Finds the rules that a name belongs to.
    pub fn of(name: LedgerName) -> Result<Arc<Self>> {
        let found = live_rules().get(&((name >> 32) as u32)).and_then(Weak::upgrade);
        found.ok_or_else(|| Failure::new(LedgerStatus::BadHandle, "the name is 0, or its catalog has been freed"))
    }

    #[inline]
    pub fn name<H: OfKind>(&self, handle: H) -> LedgerName {
        self.prefix::<H>() << INDEX_BITS | handle.index() as u64
    }

    #[inline]
    pub fn get<H: OfKind>(&self, name: LedgerName) -> Result<H> {
        let found = self.catalog.nth((name % (1 << INDEX_BITS)) as usize);
        found
            .filter(|_| name >> INDEX_BITS == self.prefix::<H>())
            .ok_or_else(|| wrong_name(name, <H as OfKind>::KIND, self.serial))
    }

    pub fn get_all<H: OfKind>(&self, names: &[LedgerName]) -> Result<SmallVec<[H; 4]>> {
        names.iter().map(|&name| self.get(name)).collect()
    }

    pub fn subject(&self, name: LedgerName) -> Result<Subject> {
        Ok(match kind_of(name) {
            Some(LedgerKind::Effect) => self.get::<Effect>(name)?.into(),
            Some(LedgerKind::Archetype) => self.get::<Archetype>(name)?.into(),
            _ => self.get::<Ability>(name)?.into(),
        })
    }

    /// Gives a name's text, which lasts as long as these rules do.
    pub fn text(&self, name: LedgerName) -> Result<Text> {
        let kind = kind_of(name).unwrap_or(LedgerKind::Stat);
        self.text_of(kind, name)?;
        let with_zero = |name| [self.text_of(kind, name).unwrap_or_default().as_bytes(), &[0]].concat();
        let texts = self.texts[kind as usize].get_or_init(|| self.all(kind).into_iter().map(with_zero).collect());
        Ok(Text::to(&texts[(name % (1 << INDEX_BITS)) as usize]))
    }

    #[inline]
    fn prefix<H: OfKind>(&self) -> u64 {
        u64::from(self.serial) << (32 - INDEX_BITS) | <H as OfKind>::KIND as u64
    }
}

impl Drop for Rules {
    fn drop(&mut self) {
        live_rules().remove(&self.serial);
    }
}

pub fn kind_of(name: LedgerName) -> Option<LedgerKind> {
    LedgerKind::from_repr(name as u32 >> INDEX_BITS)
}

fn live_rules() -> MutexGuard<'static, BTreeMap<u32, Weak<Rules>>> {
    LIVE_RULES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cold]
fn wrong_name(name: LedgerName, wanted: LedgerKind, serial: u32) -> Failure {
    if name != 0 && kind_of(name) == Some(wanted) && (name >> 32) as u32 != serial {
        return Error::OtherCatalog.into();
    }
    Failure::new(LedgerStatus::BadHandle, format_args!("the name is 0, or is not of the kind {wanted:?}"))
}
