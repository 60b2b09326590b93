//! This module lists what a file declares, and the files that it names.

use ledger_core::check::beside;
use ledger_core::syntax::tree::{Cells, Declaration, Definition, Each, Name, Search};
use ledger_core::syntax::{FileId, FileKind, Options, parse};
use serde::{Deserialize, Serialize};

use super::{SymbolKind, kind_of};

/// A heading is one entry in a file's outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    /// A play, a trial or a `setup` has no kind.
    pub kind: Option<SymbolKind>,
    pub start: u32,
    pub end: u32,
}

/// Lists each declared name and each test, in the order of the text.
pub fn outline(text: &str, kind: FileKind) -> Vec<Heading> {
    let mut headings = Vec::new();
    for line in parse(text, FileId(0), kind, Options::default()).declarations {
        let (kind, names) = match line.kind {
            Declaration::Const(binding) => (Some(SymbolKind::Constant), vec![binding.name]),
            Declaration::Stat { name, .. } => (Some(SymbolKind::Stat), vec![name]),
            Declaration::Pool { name, .. } => (Some(SymbolKind::Pool), vec![name]),
            Declaration::Link(name) => (Some(SymbolKind::Link), vec![name]),
            Declaration::Event { name, .. } => (Some(SymbolKind::Event), vec![name]),
            Declaration::Stages(names) => (Some(SymbolKind::Stage), names),
            Declaration::Tags(names) => (Some(SymbolKind::Tag), names),
            Declaration::Archetype(definition) => (Some(SymbolKind::Archetype), vec![title(definition)]),
            Declaration::Effect(definition) => (Some(SymbolKind::Effect), vec![title(definition)]),
            Declaration::Ability(definition) => (Some(SymbolKind::Ability), vec![title(definition)]),
            Declaration::Behaviour(definition) => (Some(SymbolKind::Behaviour), vec![definition.name]),
            Declaration::Field(field) => (Some(SymbolKind::Field), vec![field.name]),
            Declaration::Formula(formula) => (Some(SymbolKind::Formula), vec![formula.name.clone()]),
            Declaration::Action(action) => (Some(SymbolKind::Action), vec![action.name.clone()]),
            Declaration::Table { name, .. } => (Some(SymbolKind::Table), vec![name]),
            Declaration::Matrix { name, .. } => (Some(SymbolKind::Matrix), vec![name]),
            Declaration::Setup(_) => (None, vec![Name { text: "setup".to_owned(), span: line.span }]),
            Declaration::Play { title, .. }
            | Declaration::Trial { title, .. }
            | Declaration::Search(Search { title, .. }) => (None, vec![Name { text: title, span: line.span }]),
            _ => continue,
        };
        let named = names.into_iter().filter(|name| !name.text.trim().is_empty());
        headings.extend(named.map(|Name { text, span }| Heading {
            name: text,
            kind,
            start: span.start,
            end: span.end,
        }));
    }
    headings
}

/// Gives a definition's name or, for an `each`, the words that say what it declares for.
fn title<T>(Definition { name, each, .. }: Definition<T>) -> Name {
    match each {
        Some(Each { table, .. }) => {
            Name { text: format!("each {} in {}", name.text, table.text), span: name.span.to(table.span) }
        }
        None => name,
    }
}

/// Gives the paths of the catalogs and the sheets that a file names.
pub fn named_paths(path: &str, text: &str) -> Vec<String> {
    let lines = parse(text, FileId(0), kind_of(path), Options::default()).declarations;
    let named = lines.into_iter().filter_map(|line| match line.kind {
        Declaration::Include(named)
        | Declaration::Catalog(named)
        | Declaration::Table { cells: Cells::Sheet(named), .. }
        | Declaration::Matrix { cells: Cells::Sheet(named), .. } => Some(beside(path, &named.text)),
        _ => None,
    });
    named.collect()
}
