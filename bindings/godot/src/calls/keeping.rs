//! These calls keep a world's state and bring it back, and make captures.

use anyhow::Context;
use godot::prelude::*;
use ledger_engine::{Snapshot, World};

use crate::records::{id, losses, record};
use crate::world::LedgerWorld;
use crate::{or_show_error, values};

/// This is a world's state at one moment, for rollback.
#[derive(GodotClass)]
#[class(no_init)]
pub struct LedgerSnapshot {
    snapshot: Snapshot,
}

#[godot_api(secondary)]
impl LedgerWorld {
    /// Gives a hash of the state, to tell whether two worlds have drifted apart. Compare it within one release.
    #[func]
    fn get_checksum(&mut self) -> String {
        self.run_call(|it| Ok(format!("{:016x}", it.world.checksum())))
    }

    /// Keeps the state as it is now.
    #[func]
    fn take_snapshot(&mut self) -> Option<Gd<LedgerSnapshot>> {
        self.run_call(|it| Ok(Some(Gd::from_object(LedgerSnapshot { snapshot: it.world.snapshot() }))))
    }

    /// Goes back to a snapshot taken under these rules. The next signals tell of all its state afresh.
    #[func]
    fn restore(&mut self, snapshot: Option<Gd<LedgerSnapshot>>) {
        self.run_call(|it| {
            it.world.restore(&snapshot.context("the snapshot is null")?.bind().snapshot)?;
            it.world.resend_state();
            Ok(())
        });
    }

    /// Gives the state as bytes that every later release loads, under these rules or edited ones.
    #[func]
    fn save(&mut self) -> PackedByteArray {
        self.run_call(|it| Ok(it.world.save().into()))
    }

    /// Goes on from a save, and gives its `losses`. The result is empty if the save was refused.
    #[func]
    fn load_save(&mut self, save: PackedByteArray) -> VarDictionary {
        let loaded = self.simulation().and_then(|it| Ok(World::load(it.world.catalog(), save.as_slice())?));
        or_show_error(loaded.map(|(mut world, report)| {
            world.resend_state();
            self.start(world);
            record! { losses: losses(&report) }
        }))
    }

    /// Gives a save that holds only these units, with their effects, values and cooldowns.
    #[func]
    fn save_units(&mut self, ids: PackedInt64Array) -> PackedByteArray {
        self.run_call(|it| Ok(it.world.save_units(&values::units(&ids)?)?.into()))
    }

    /// Adds every unit of a save to this world. It gives `losses`, and `units`, which leads from each old id to its new one.
    #[func]
    fn load_units(&mut self, save: PackedByteArray) -> VarDictionary {
        self.run_call(|it| {
            let ((pairs, report), mut units) = (it.world.load_units(save.as_slice())?, VarDictionary::new());
            pairs.into_iter().for_each(|(before, after)| units.set(id(before), id(after)));
            Ok(record! { units, losses: losses(&report) })
        })
    }

    /// Gives the last `capture_seconds` as the text of a `.play` file, to be saved beside the catalog's file.
    #[func]
    fn capture_play(&mut self) -> String {
        self.run_call(|it| Ok(it.world.capture_play()))
    }

    /// Gives a link that opens the capture, with the rules, in the playground at this address.
    #[func]
    fn capture_link(&mut self, playground: String) -> String {
        self.run_call(|it| Ok(it.world.capture_link(&playground)?))
    }
}
