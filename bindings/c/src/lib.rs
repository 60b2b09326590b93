//! This crate is the engine as flat functions over integer handles and plain structs.
//!
//! `bindings/generate` writes `ledger.h`, the C# imports and the TypeScript layout from these files, so their comments
//! are written for a reader of the header. Only `pointers` reads or writes through a caller's pointer. The other
//! `unsafe` is each function's `no_mangle`, which is sound since no other library's names start with `ledger_`.

mod abilities;
mod catalog;
mod commands;
mod events;
mod handles;
mod keeping;
#[cfg(target_family = "wasm")]
mod memory;
mod names;
mod pointers;
mod queries;
mod results;
mod status;
mod values;
mod world;
