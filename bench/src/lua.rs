//! Runs a workload's Lua script.

use mlua::{Function, Lua, Table};

use crate::workloads::{Input, Recording, Workload};
use crate::{Job, Result};

pub const NAME: &str = if cfg!(feature = "luajit") { "LuaJIT" } else { "Lua 5.4" };

pub fn set_up<'a>(workload: &Workload, input: &Input, recording: Recording) -> Result<Job<'a>> {
    let lua = Lua::new();
    let set_up: Function = lua
        .load([include_str!("../scripts/runtime.lua"), workload.lua].concat())
        .call(recording == Recording::Drained)?;
    let lists = lua.create_table()?;
    for (name, list) in input {
        lists.set(*name, lua.create_sequence_from(list.iter().copied())?)?;
    }
    let run: Function = set_up.call(lists)?;
    lua.gc_collect()?;
    Ok(Box::new(move || {
        let state = run.call::<Table>(())?.sequence_values().collect::<mlua::Result<_>>()?;
        // Tearing the VM down is not part of the work.
        std::mem::forget(lua);
        Ok(state)
    }))
}
