//! This module holds a running world, and looks up the names that scripts give.

use std::any::TypeId;
use std::cell::RefCell;

use anyhow::{Context, Result};
use godot::prelude::*;
use ledger_engine::{
    Ability, Action, Archetype, Catalog, Effect, Error, Field, GameEvent, Link, Named, Pool, Stat, Tag, World,
};
use rustc_hash::FxHashMap;

use crate::records::Writer;
use crate::space::Space;

/// A simulation is a world, with all that is needed to talk to it in Godot's types.
pub struct Simulation {
    pub world: World,
    pub space: Space,
    /// This holds the place of each name that has been looked up, since reading a `StringName` as text is slow.
    places: RefCell<FxHashMap<(TypeId, StringName), usize>>,
}

/// This is a handle that can be looked up by its name.
pub trait Find: Named + 'static {
    fn look_up(catalog: &Catalog, name: &str) -> Result<Self, Error>;
}

macro_rules! findable {
    ($($handle:ident by $method:ident),*) => {$(
        impl Find for $handle {
            fn look_up(catalog: &Catalog, name: &str) -> Result<Self, Error> {
                catalog.$method(name)
            }
        }
    )*};
}

findable!(Stat by stat, Pool by pool, Link by link, Tag by tag, Effect by effect, Ability by ability, Archetype by archetype);
findable!(GameEvent by event, Field by field, Action by action);

impl Simulation {
    pub fn new(world: World, space: Space) -> Self {
        Self { world, space, places: RefCell::default() }
    }

    pub fn find<H: Find>(&self, name: &StringName) -> Result<H> {
        let (catalog, mut places, key) =
            (self.world.catalog(), self.places.borrow_mut(), (TypeId::of::<H>(), name.clone()));
        if let Some(&index) = places.get(&key) {
            return catalog.nth(index).context("a name is out of date");
        }
        let handle = H::look_up(catalog, &name.to_string())?;
        places.insert(key, handle.index());
        Ok(handle)
    }

    /// Forgets the names that were looked up, once the world runs other rules.
    pub fn forget_names(&mut self) {
        self.places.get_mut().clear();
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer::new(self.world.catalog(), self.space)
    }
}
