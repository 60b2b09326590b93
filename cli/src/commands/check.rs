//! `ledger check` reports errors and warnings without running anything.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use ledger_core::check::{Files, check_together};
use serde::Serialize;

use super::TextOrJson;
use crate::diagnostics::{self, DiagnosticJson};
use crate::disk::Disk;
use crate::exit::Verdict;
use crate::output::{self, counted, marked};
use crate::paths;

/// These are the arguments of `ledger check`.
#[derive(clap::Args)]
pub struct Arguments {
    /// .ledger and .play files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

/// A `Report` is the JSON that `ledger check` prints.
#[derive(Serialize)]
struct Report {
    files: usize,
    errors: usize,
    warnings: usize,
    diagnostics: Vec<DiagnosticJson>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let paths = paths::sources(&arguments.paths)?;
    let compilations = check_together(&paths.iter().map(String::as_str).collect::<Vec<_>>(), &Disk);

    let read = compilations.iter().flat_map(|compilation| compilation.sources.iter());
    let files = read.map(|(_, source)| Disk.identity(&source.path)).collect::<HashSet<_>>().len();
    let all = || compilations.iter().flat_map(|compilation| &compilation.diagnostics);
    let errors = all().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = all().count() - errors;

    match arguments.format {
        TextOrJson::Text => {
            compilations.iter().for_each(|each| diagnostics::show(&each.sources, &each.diagnostics));
            output::print(marked(errors == 0, summary(files, errors, warnings)))?;
        }
        TextOrJson::Json => {
            let diagnostics = compilations.iter().flat_map(diagnostics::to_json);
            output::print_json(&Report { files, errors, warnings, diagnostics: diagnostics.collect() })?;
        }
    }
    Ok(Verdict::of(errors == 0))
}

fn summary(files: usize, errors: usize, warnings: usize) -> String {
    let mut parts = vec![counted(files, "file")];
    parts.push(if errors == 0 { "no errors".to_owned() } else { counted(errors, "error") });
    parts.extend((warnings > 0).then(|| counted(warnings, "warning")));
    parts.join(", ")
}
