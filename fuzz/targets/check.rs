//! Any bytes can be decoded, checked, highlighted and asked about, and every place that is reported is in its file.
#![no_main]

use ledger_core::check::Compilation;
use ledger_core::syntax::{FileKind, Span, decode, highlight};
use ledger_fuzz::{Project, one_play_each, sow};
use ledger_tools::ide::{Workspace, outline};
use ledger_tools::listing::{pipeline, pool_names};
use libfuzzer_sys::fuzz_target;
use xxhash_rust::xxh64::xxh64;

fuzz_target!(init: sow("check", one_play_each), |bytes: &[u8]| {
    let Ok(text) = decode(bytes).map(|file| file.text) else { return };
    let project = Project::parse(&text);
    let paths: Vec<&str> = project.files.keys().map(String::as_str).collect();
    let workspace = Workspace::new(&paths, &project.files);
    workspace.compilations().for_each(inspect);

    let hash = xxh64(bytes, 0) as usize;
    let (path, text) = project.files.iter().nth(hash % paths.len()).unwrap();
    read_as_an_editor(text, FileKind::of(path).unwrap_or(FileKind::Ledger));
    // It may be inside a character, or past the end.
    let offset = ((hash >> 16) % (text.len() + 2)) as u32;
    let completions = workspace.complete(path, offset);
    assert!(completions.items.is_empty() || text.get(completions.start as usize..completions.end as usize).is_some());
    workspace.hover(path, offset);
    workspace.definition(path, offset);
    workspace.fixes(path, offset, offset);
    workspace.rename(path, offset, "Renamed").ok();
});

fn inspect(compilation: &Compilation) {
    let is_in_its_file = |span: Span| {
        compilation
            .sources
            .get(span.file)
            .is_some_and(|file| file.text.get(span.start as usize..span.end as usize).is_some())
    };
    for diagnostic in &compilation.diagnostics {
        let labels = diagnostic.labels.iter().map(|label| label.span);
        let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span);
        assert!(labels.chain(edits).chain([diagnostic.span]).all(is_in_its_file), "{diagnostic:?}");
    }
    if let Some(catalog) = &compilation.catalog {
        for pool in pool_names(catalog) {
            assert!(pipeline(catalog, pool).unwrap().to_string().starts_with(pool));
        }
    }
}

fn read_as_an_editor(text: &str, kind: FileKind) {
    let highlights = highlight(text, kind);
    assert!(highlights.iter().all(|part| text.get(part.start as usize..part.end as usize).is_some()));
    assert!(highlights.is_sorted_by(|a, b| a.end <= b.start));
    outline(text, kind);
}
