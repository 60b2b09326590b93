//! This module lists what a file declares, and the files that it names.

use ledger_core::check::beside;
use ledger_core::syntax::tree::{Declaration, Name};
use ledger_core::syntax::{FileId, FileKind, Options, parse};
use serde::{Deserialize, Serialize};

use super::{SymbolKind, kind_of};

/// A heading is one entry in a file's outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heading {
    pub name: String,
    /// A play or a trial has no kind.
    pub kind: Option<SymbolKind>,
    pub start: u32,
    pub end: u32,
}

/// Lists each declared name, play and trial, in the order of the text.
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
            Declaration::Archetype(definition) => (Some(SymbolKind::Archetype), vec![definition.name]),
            Declaration::Effect(definition) => (Some(SymbolKind::Effect), vec![definition.name]),
            Declaration::Ability(definition) => (Some(SymbolKind::Ability), vec![definition.name]),
            Declaration::Behaviour(definition) => (Some(SymbolKind::Behaviour), vec![definition.name]),
            Declaration::Play { title, .. } | Declaration::Trial { title, .. } => {
                (None, vec![Name { text: title, span: line.span }])
            }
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

/// Gives the paths of the files that a file's `include` and `catalog` lines name.
pub fn named_paths(path: &str, text: &str) -> Vec<String> {
    let lines = parse(text, FileId(0), kind_of(path), Options::default()).declarations;
    let named = lines.into_iter().filter_map(|line| match line.kind {
        Declaration::Include(named) | Declaration::Catalog(named) => Some(beside(path, &named.text)),
        _ => None,
    });
    named.collect()
}
