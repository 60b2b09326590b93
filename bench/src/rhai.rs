//! Runs a workload's Rhai script.

use rhai::{Array, CallFnOptions, Dynamic, Engine, Map, Scope};

use crate::workloads::Input;
use crate::{Job, Result};

pub fn set_up<'a>(script: &str, input: &Input) -> Result<Job<'a>> {
    let engine = Engine::new();
    let script = engine.compile([include_str!("../scripts/runtime.rhai"), script].concat())?;
    let array = |list: &[u32]| list.iter().map(|&item| Dynamic::from_int(item.into())).collect::<Array>();
    let lists: Map = input.iter().map(|(name, list)| ((*name).into(), array(list).into())).collect();
    let mut world: Dynamic = engine.call_fn(&mut Scope::new(), &script, "set_up", (lists.clone(),))?;
    Ok(Box::new(move || {
        let options = CallFnOptions::new().bind_this_ptr(&mut world);
        let state: Array = engine.call_fn_with_options(options, &mut Scope::new(), &script, "run", (lists,))?;
        state.iter().map(|value| Ok(value.as_float()?)).collect()
    }))
}
