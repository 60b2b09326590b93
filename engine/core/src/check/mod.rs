//! The checker resolves names and types, gives warnings, and lowers the syntax tree to the catalog and to plays.
//!
//! Every mistake that can be found without running is found here. Lowering goes on past a mistake with a stand-in
//! value, and nothing that holds a stand-in is handed out.

mod abilities;
mod archetypes;
mod assemble;
mod cells;
mod constants;
mod declare;
mod dependencies;
mod each;
mod effects;
mod environment;
mod files;
mod findings;
mod fixed;
mod graph;
mod grids;
mod inherit;
mod inputs;
mod lints;
mod load;
mod lower;
mod parsing;
mod project;
mod recompile;
mod routines;
mod scripts;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use declare::{PLACE_FIELDS, UNIT_FIELDS};
pub use environment::{Environment, SymbolKind};
pub use files::{Files, beside, relative};
pub use findings::{Probe, Receiver, Reference};
pub use load::Cursor;
pub use lower::{BUILT_IN_EVENTS, Context, FUNCTIONS, TYPES};
pub use parsing::ParseCache;
pub use project::{Analysis, Checker, analyse};
pub use recompile::{Override, Recompiler};
pub use routines::Routines;

use crate::catalog::{Catalog, Script, Trace};
use crate::syntax::{Diagnostic, Sources};

/// A compilation is what came of checking one file, with all that it reads.
#[derive(Clone, Debug)]
pub struct Compilation {
    /// This is the path as given.
    pub path: String,
    /// These are the catalog's files in the order read, and then the play file, if it is one.
    pub sources: Sources,
    /// These are ordered by file, then by place.
    pub diagnostics: Vec<Diagnostic>,
    /// This is absent if the catalog has errors.
    pub catalog: Option<Arc<Catalog>>,
    /// These are the plays and trials of a `.play` file, if neither it nor its catalog has errors.
    pub plays: Option<Vec<Arc<Script>>>,
    /// This is present if one of those trials gives values to a constant or a cell.
    pub recompiler: Option<Recompiler>,
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Checks a `.play` file with its catalog, or any other file as a catalog.
pub fn check(path: &str, files: &dyn Files) -> Compilation {
    project::analyse_one(path, files, None).compilation
}

/// Checks a file as [`check`] does, but compiles its rules with markers. Its worlds note what they reach in the trace.
pub fn check_traced(path: &str, files: &dyn Files) -> (Compilation, Arc<Trace>) {
    let trace = Arc::new(Trace::in_rounds());
    let analysis = project::analyse_one(path, files, Some(trace.clone()));
    if let Some(tracing) = analysis.environment().and_then(|environment| environment.tracing.as_ref()) {
        trace.set_always_reached(tracing.reads.take_reached());
    }
    (analysis.compilation, trace)
}

/// Checks files as one project, giving one compilation for each path.
///
/// A file that another includes is checked as part of that one. Each diagnostic appears once, in the first compilation
/// that meets it. A catalog that has plays among the paths is also warned of what nothing uses.
pub fn check_together(paths: &[&str], files: &dyn Files) -> Vec<Compilation> {
    analyse(paths, files, None).into_iter().map(|analysis| analysis.compilation).collect()
}
