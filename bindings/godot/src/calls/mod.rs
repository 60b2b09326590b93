//! These modules hold the calls that scripts make. One about a unit is written once, for both the world and the unit's node.

mod commands;
mod keeping;
mod queries;

use anyhow::{Context, Result};
use godot::prelude::*;

use crate::or_show_error;
use crate::simulation::Simulation;
use crate::unit::LedgerUnit;
use crate::world::LedgerWorld;

impl LedgerWorld {
    fn run_call<T: Default>(&mut self, call: impl FnOnce(&mut Simulation) -> Result<T>) -> T {
        or_show_error(self.simulation().and_then(call))
    }
}

impl LedgerUnit {
    /// Runs a call on the node's world, with its id. The node is not borrowed meanwhile, since it may be an argument too.
    fn run_call<T: Default>(this: &Gd<Self>, call: impl FnOnce(&mut LedgerWorld, i64) -> T) -> T {
        let (world, id) = (this.bind().world.clone().filter(Gd::is_instance_valid), this.bind().id);
        let world = world.filter(|_| id != 0).context("this LedgerUnit has no unit: it is not ready, or has despawned");
        or_show_error(world.map(|mut world| call(&mut world.bind_mut(), id)))
    }
}

/// Declares calls about a unit: each on the world, with the unit's id first, and on the unit's node, without it.
macro_rules! unit_calls {
    ($(
        $(#[$($doc:tt)*])*
        fn $name:ident($simulation:ident, $unit:ident $(, $(#[$($option:tt)*])* $parameter:ident: $type:ident)*) -> $result:ident $body:block
    )*) => {
        #[godot_api(secondary)]
        impl LedgerWorld {$(
            $(#[$($doc)*])*
            #[func]
            fn $name(&mut self, $unit: i64 $(, $(#[$($option)*])* $parameter: $type)*) -> $result {
                self.run_call(|$simulation| {
                    let $unit = $crate::values::unit($unit)?;
                    $body
                })
            }
        )*}

        #[godot_api(secondary)]
        impl LedgerUnit {$(
            $(#[$($doc)*])*
            #[func(gd_self)]
            fn $name(this: Gd<Self> $(, $(#[$($option)*])* $parameter: $type)*) -> $result {
                Self::run_call(&this, |world, id| world.$name(id $(, $parameter)*))
            }
        )*}
    };
}
use unit_calls;
