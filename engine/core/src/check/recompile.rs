//! This module compiles a trial again, with other values in place of some of its catalog's constants and cells.

use std::fmt;
use std::sync::Arc;

use super::assemble::{ParsedCatalog, check_parsed};
use super::findings::Findings;
use super::parsing::SharedLine;
use super::routines::Routines;
use super::scripts;
use crate::catalog::{Catalog, Script, Site, Value};
use crate::number::Number;
use crate::syntax::{Diagnostic, Sources};

/// An override changes the value at one site.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub site: Site,
    /// This replaces what is written, and is of the same type.
    pub value: Option<Value>,
    /// This is then added, if it is a number or a duration.
    pub raise: Number,
}

/// A recompiler keeps a play file and its catalog as they were parsed, so it reads no file. It is cheap to clone.
#[derive(Clone)]
pub struct Recompiler {
    pub(super) catalog: Arc<ParsedCatalog>,
    pub(super) lines: Arc<[SharedLine]>,
    pub(super) sources: Sources,
}

impl Override {
    pub fn apply(&self, written: &mut Value) {
        if let Some(value) = &self.value {
            written.clone_from(value);
        }
        if let Value::Number(number) | Value::Duration(number) = written {
            *number = number.saturating_add(self.raise);
        }
    }
}

impl Recompiler {
    /// Compiles the catalog with the overrides, and one of the file's trials against that. If either fails, it gives the
    /// first error.
    pub fn compile(&self, trial: &Script, overrides: &[Override]) -> Result<(Arc<Catalog>, Arc<Script>), Diagnostic> {
        let (environment, mut findings, catalog) = check_parsed(&self.catalog, Findings::default(), overrides);
        let compiled = catalog.and_then(|catalog| {
            let own = Routines::of_play(&self.lines, &self.sources, &environment, &mut findings);
            let script = scripts::lower_again(trial, &self.lines, &self.sources, (&environment, &own), &mut findings)?;
            Some((catalog, Arc::new(script)))
        });
        match findings.diagnostics().iter().find(|diagnostic| diagnostic.is_error()) {
            Some(error) => Err(error.clone()),
            None => compiled.ok_or_else(|| Diagnostic::error(trial.span, "this is no trial of the file")),
        }
    }
}

impl fmt::Debug for Recompiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recompiler").finish_non_exhaustive()
    }
}
