//! These functions compile catalogs, and read what they declare.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_engine::{Catalog, CompileError, Diagnostic, Location};

use crate::handles::Registry;
use crate::names::{LedgerKind, LedgerName, Rules};
use crate::pointers::{In, Out, Text};
use crate::results::{Arena, give_items, with_arena};
use crate::status::{Failure, LedgerStatus, Result, call};
use crate::values::LedgerValue;

/// This is a handle to compiled rules, which any number of worlds and threads can share.
pub type LedgerCatalog = u64;

static CATALOGS: Registry<Arc<Rules>> = Registry::new(1, "catalog");

/// This is one file of a catalog.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerFile {
    /// This is its path, as it was given or as `wanted` listed it.
    pub path: Text,
    /// These are its bytes, in any encoding that a text editor or a spreadsheet writes.
    pub bytes: In<u8>,
    /// This counts them.
    pub byte_count: usize,
    /// This is null, or else the reason that it cannot be read, to be reported at the line that names it.
    pub problem: Text,
}

/// This is a place in a catalog's files.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerLocation {
    /// This is the file.
    pub path: Text,
    /// This is counted from 1.
    pub line: u32,
    /// This is counted in characters, from 1.
    pub column: u32,
}

/// This is an error or a warning. Its wording is for people, and may change.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerDiagnostic {
    /// This is where it is.
    pub location: LedgerLocation,
    /// This says what is wrong.
    pub message: Text,
    /// These say how it might be mended.
    pub hints: In<Text>,
    /// This counts them.
    pub hint_count: usize,
}

/// This is what compiling had to say.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerCompileReport {
    /// These are the errors if it failed, and otherwise the warnings.
    pub diagnostics: In<LedgerDiagnostic>,
    /// This counts them.
    pub diagnostic_count: usize,
    /// These are the paths of the files that it needs and was not given.
    pub wanted: In<Text>,
    /// This counts them.
    pub wanted_count: usize,
}

/// This is one row of a table.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct LedgerRow {
    /// This is its name in the rules, such as `IceFang`.
    pub name: Text,
    /// This is its key as it was typed, such as `Ice Fang`.
    pub key: Text,
    /// These are labelled with their columns.
    pub cells: In<LedgerValue>,
    /// This counts them.
    pub cell_count: usize,
}

impl LedgerLocation {
    pub fn new(arena: &Arena, location: &Location) -> Self {
        Self { path: arena.text(&location.path), line: location.line, column: location.column }
    }
}

pub fn rules_of(catalog: LedgerCatalog) -> Result<Arc<Rules>> {
    CATALOGS.with(catalog, |rules| Ok(rules.clone()))
}

/// Hands out a compilation's report, and its catalog if there is one.
fn finish(
    compiled: std::result::Result<Catalog, CompileError>,
    wanted: &[String],
    catalog: Out<LedgerCatalog>,
    report: Out<LedgerCompileReport>,
) -> Result<()> {
    report.set(with_arena(|arena| {
        let diagnostic = |found: &Diagnostic| {
            let (hints, hint_count) = arena.items(found.hints.iter().map(|hint| arena.text(hint)));
            let (location, message) = (LedgerLocation::new(arena, &found.location), arena.text(&found.message));
            LedgerDiagnostic { location, message, hints, hint_count }
        };
        let found = compiled.as_ref().map_or_else(|failure| &failure.errors[..], Catalog::warnings);
        let (diagnostics, diagnostic_count) = arena.items(found.iter().map(diagnostic));
        let (wanted, wanted_count) = arena.items(wanted.iter().map(|path| arena.text(path)));
        LedgerCompileReport { diagnostics, diagnostic_count, wanted, wanted_count }
    }));
    let status = if wanted.is_empty() { LedgerStatus::BadRules } else { LedgerStatus::NeedsFiles };
    let compiled = compiled.map_err(|error| Failure::new(status, error))?;
    catalog.set_handle(|| CATALOGS.add(Rules::new(compiled)));
    Ok(())
}

fn kind(number: u32) -> Result<LedgerKind> {
    LedgerKind::from_repr(number).ok_or_else(|| Failure::unknown("LedgerKind", number))
}

/// Compiles the text of a `.ledger` file that includes no other. The report is given even if that fails.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_compile(
    source: Text,
    catalog: Out<LedgerCatalog>,
    report: Out<LedgerCompileReport>,
) -> LedgerStatus {
    call(|| finish(Catalog::compile(source.read()?), &[], catalog, report))
}

/// Compiles the file at `path` on disk, with the files that it includes and the sheets that it names.
#[cfg(not(target_family = "wasm"))]
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_open(
    path: Text,
    catalog: Out<LedgerCatalog>,
    report: Out<LedgerCompileReport>,
) -> LedgerStatus {
    call(|| finish(Catalog::compile_files(path.read()?, |path| std::fs::read(path)), &[], catalog, report))
}

/// Compiles the file at `path` from files in memory. While it gives `LEDGER_STATUS_NEEDS_FILES`, add those that the
/// report lists as wanted, and call it again.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_compile_files(
    path: Text,
    files: In<LedgerFile>,
    file_count: usize,
    catalog: Out<LedgerCatalog>,
    report: Out<LedgerCompileReport>,
) -> LedgerStatus {
    call(|| {
        let (mut known, mut wanted) = (BTreeMap::new(), Vec::new());
        for file in files.items(file_count)? {
            let bytes = file.bytes.items(file.byte_count)?;
            known.insert(file.path.read()?, file.problem.read_if_any()?.map_or(Ok(bytes), Err));
        }
        let compiled = Catalog::compile_files(path.read()?, |path| {
            known.get(path).copied().unwrap_or_else(|| {
                wanted.push(path.to_owned());
                Err("it was not given")
            })
        });
        wanted.sort();
        wanted.dedup();
        finish(compiled, &wanted, catalog, report)
    })
}

/// Frees a catalog. The worlds that run it go on, and its names stay good while one does.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_free(catalog: LedgerCatalog) -> LedgerStatus {
    call(|| CATALOGS.remove(catalog))
}

/// Gives the number of ticks in a second.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_rate(catalog: LedgerCatalog, rate: Out<u32>) -> LedgerStatus {
    call(|| rules_of(catalog).map(|rules| rate.set(rules.catalog.rate())))
}

/// Gives a hash of the rules, for peers to compare within one release. Comments and layout do not count.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_fingerprint(catalog: LedgerCatalog, fingerprint: Out<u64>) -> LedgerStatus {
    call(|| rules_of(catalog).map(|rules| fingerprint.set(rules.catalog.fingerprint())))
}

/// Looks up a name of one `LedgerKind`.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_find(
    catalog: LedgerCatalog,
    name_kind: u32,
    text: Text,
    name: Out<LedgerName>,
) -> LedgerStatus {
    call(|| rules_of(catalog)?.find(kind(name_kind)?, text.read()?).map(|found| name.set(found)))
}

/// Gives every name of one `LedgerKind`, in catalog order.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_catalog_names(
    catalog: LedgerCatalog,
    name_kind: u32,
    names: Out<In<LedgerName>>,
    count: Out<usize>,
) -> LedgerStatus {
    call(|| {
        let all = rules_of(catalog)?.all(kind(name_kind)?);
        give_items(names, count, |arena| arena.items(all));
        Ok(())
    })
}

/// Gives the text of a name. It lasts as long as the name is good.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_name_text(name: LedgerName, text: Out<Text>) -> LedgerStatus {
    call(|| Rules::of(name)?.text(name).map(|found| text.set(found)))
}

/// Gives what to show a player of an ability, an effect or an archetype: its row's key, or else its name.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_name_title(name: LedgerName, title: Out<Text>) -> LedgerStatus {
    call(|| {
        let rules = Rules::of(name)?;
        let found = rules.catalog.title(rules.subject(name)?)?;
        title.set(with_arena(|arena| arena.text(found)));
        Ok(())
    })
}

/// Gives the tags of an ability, an effect or an archetype, with every tag above them.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_name_tags(name: LedgerName, tags: Out<In<LedgerName>>, count: Out<usize>) -> LedgerStatus {
    call(|| {
        let rules = Rules::of(name)?;
        let found = rules.catalog.tags(rules.subject(name)?)?;
        give_items(tags, count, |arena| arena.items(found.iter().map(|tag| rules.name(tag))));
        Ok(())
    })
}

/// Gives a table's rows, in order.
#[unsafe(no_mangle)]
pub extern "C" fn ledger_table_rows(table: LedgerName, rows: Out<In<LedgerRow>>, count: Out<usize>) -> LedgerStatus {
    call(|| {
        let rules = Rules::of(table)?;
        let found = rules.catalog.rows(rules.get(table)?)?;
        give_items(rows, count, |arena| {
            arena.items(found.iter().map(|row| {
                let (cells, cell_count) = LedgerValue::labelled(arena, &row.cells);
                LedgerRow { name: arena.text(&row.name), key: arena.text(&row.key), cells, cell_count }
            }))
        });
        Ok(())
    })
}
