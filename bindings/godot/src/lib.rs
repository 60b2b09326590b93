//! This crate is Ledger's addon for Godot: a resource for rules, a node for a world, and a node for a unit.
//!
//! The comments on what Godot sees are also its help pages in the editor.

mod calls;
mod catalog;
mod editor;
mod events;
mod loader;
mod nodes;
mod records;
mod rules;
mod simulation;
mod space;
mod sync;
mod unit;
mod values;
mod world;

use godot::init::InitStage;
use godot::prelude::*;

/// This is the library as Godot loads it.
struct Extension;

// SAFETY: The library cannot vouch for the scripts and other extensions that Godot runs, which is all that this admits.
#[gdextension(entry_symbol = ledger_godot_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::register();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::unregister();
        }
    }
}

/// Shows an error in Godot's output and debugger, with the script that caused it.
fn show_error(message: impl std::fmt::Display) {
    godot::global::push_error(&[message.to_string().to_variant()]);
}

fn show_warning(message: impl std::fmt::Display) {
    godot::global::push_warning(&[message.to_string().to_variant()]);
}

/// Gives a call's result or, since GDScript has no exceptions, shows its error and gives an empty value.
fn or_show_error<T: Default>(result: anyhow::Result<T>) -> T {
    result.inspect_err(|error| show_error(format_args!("Ledger: {error:#}"))).unwrap_or_default()
}

fn is_in_editor() -> bool {
    godot::classes::Engine::singleton().is_editor_hint()
}
