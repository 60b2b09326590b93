//! This module turns the engine's errors into values that JavaScript catches.

use std::fmt::{Debug, Display};

use ledger_engine::{CompileError, Error, LoadError};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;

use crate::json::{diagnostics, variant_name};

/// This is the result of a call that can throw.
pub type Result<T> = std::result::Result<T, Failure>;

/// A `Failure` is an error with its code and message. It is thrown as JSON text, which tells it from a trap.
pub struct Failure(Value);

impl Failure {
    fn new(error: impl Debug + Display) -> Self {
        Self(json!({ "code": variant_name(&error), "message": error.to_string() }))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::new(error)
    }
}

impl From<CompileError> for Failure {
    fn from(error: CompileError) -> Self {
        Self(json!({ "code": "BadRules", "message": error.to_string(), "diagnostics": diagnostics(&error.errors) }))
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.to_string().into()
    }
}
