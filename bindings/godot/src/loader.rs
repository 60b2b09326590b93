//! This module has Godot load a `.ledger` file as a resource.

use std::cell::RefCell;

use godot::classes::{IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use crate::catalog::LedgerCatalog;

thread_local! {
    static REGISTERED: RefCell<Option<Gd<LedgerLoader>>> = const { RefCell::new(None) };
}

/// This loads `.ledger` files. It compiles nothing, since most are parts of a catalog that mean nothing alone.
#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct LedgerLoader;

#[godot_api]
impl IResourceFormatLoader for LedgerLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["ledger".into()].into()
    }

    fn handles_type(&self, type_name: StringName) -> bool {
        type_name == "LedgerCatalog"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if is_rules_file(&path.to_string()) { "LedgerCatalog".into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        LedgerCatalog::at(path.to_string()).to_variant()
    }
}

pub fn is_rules_file(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".ledger")
}

pub fn register() {
    let loader = LedgerLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    REGISTERED.set(Some(loader));
}

pub fn unregister() {
    if let Some(loader) = REGISTERED.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}
