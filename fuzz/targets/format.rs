//! Formatting keeps comments and meaning, and changes nothing on a second run.
#![no_main]

use ledger_core::syntax::{FileKind, TokenClass, highlight};
use ledger_fuzz::{Project, examples, one_play_each, sow};
use ledger_tools::ide::format;
use libfuzzer_sys::fuzz_target;

fuzz_target!(init: sow("format", seeds), |bytes: &[u8]| {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let project = Project::parse(text);
    let mut formatted = project.clone();
    for (path, text) in &mut formatted.files {
        let Some(kind) = FileKind::of(path) else { continue };
        let Ok(once) = format(text, kind) else { return };
        assert_eq!(format(&once, kind).as_ref(), Ok(&once));
        assert_eq!(comments(&once, kind), comments(text, kind));
        *text = once;
    }
    if formatted.files != project.files {
        assert_eq!(meaning(&formatted), meaning(&project));
    }
});

fn seeds() -> Vec<Vec<u8>> {
    let with_comments = examples().into_values().map(|project| project.to_string().into_bytes());
    with_comments.chain(one_play_each()).collect()
}

fn comments(text: &str, kind: FileKind) -> Vec<&str> {
    let comments = highlight(text, kind).into_iter().filter(|part| part.class == TokenClass::Comment);
    comments.map(|part| &text[part.start as usize..part.end as usize]).collect()
}

/// All that was compiled, less the text and the places in it.
fn meaning(project: &Project) -> Option<String> {
    let compilation = project.check();
    let (catalog, mut scripts) = (compilation.catalog?, compilation.plays.unwrap_or_default());
    // A `vary` value and a cell's path keep their text, as labels.
    let trials = scripts.iter_mut().filter_map(|script| std::sync::Arc::make_mut(script).trial.as_mut());
    for trial in trials {
        trial.varies.iter_mut().flat_map(|vary| &mut vary.values).for_each(|(label, _)| label.clear());
        trial.inputs.iter_mut().for_each(|input| input.name = "".into());
    }
    let compiled = format!("{:?} {:?} {:?} {scripts:?}", **catalog, catalog.rules, catalog.modifiers);
    let compiled = compiled.replace(&format!("{:?}", catalog.sources), "");
    let mut parts = compiled.split("Span { file");
    let first = parts.next();
    Some(first.into_iter().chain(parts.map(|part| part.split_once('}').map_or(part, |(_, rest)| rest))).collect())
}
