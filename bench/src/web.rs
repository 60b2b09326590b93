//! Lets a page time the workloads.

use wasm_bindgen::prelude::*;

use crate::workloads::{Recording, WORKLOADS};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// The seconds that a workload takes, and then the sum of its final state.
#[wasm_bindgen]
pub fn run(name: &str) -> Result<Vec<f64>, JsError> {
    let failed = |error: Box<dyn std::error::Error>| JsError::new(&error.to_string());
    let workload =
        WORKLOADS.iter().find(|workload| workload.name == name).ok_or_else(|| JsError::new("no such workload"))?;
    let input = (workload.input)(1);
    let job = (workload.ledger)(&input, Recording::Off).map_err(failed)?;
    let start = now();
    let state = job().map_err(failed)?;
    Ok(vec![(now() - start) / 1e3, state.iter().sum()])
}

#[wasm_bindgen]
pub fn names() -> Vec<String> {
    WORKLOADS.iter().map(|workload| workload.name.to_owned()).collect()
}
