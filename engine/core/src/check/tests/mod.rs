mod compiled;
mod limits;
mod messages;
mod projects;
mod saving;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Compilation, check};
use crate::catalog::Catalog;

fn files(list: &[(&str, &str)]) -> BTreeMap<String, String> {
    list.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

fn check_rules(text: &str) -> Compilation {
    check("rules.ledger", &files(&[("rules.ledger", text)]))
}

#[track_caller]
fn compile(text: &str) -> Arc<Catalog> {
    let compilation = check_rules(text);
    compilation.catalog.clone().unwrap_or_else(|| panic!("{:?}", messages(&compilation)))
}

/// Writes each diagnostic as `path:line: message`.
fn messages(compilation: &Compilation) -> Vec<String> {
    let sources = &compilation.sources;
    let diagnostics = compilation.diagnostics.iter();
    diagnostics.map(|it| format!("{}:{}: {}", sources.path(it.span), sources.line(it.span), it.message)).collect()
}

/// Writes a compiled value without its spans, so that two layouts can be compared.
fn without_spans(value: &impl std::fmt::Debug) -> String {
    let text = format!("{value:?}");
    let mut parts = text.split("Span {");
    let first = parts.next().unwrap();
    std::iter::once(first).chain(parts.map(|part| part.split_once('}').unwrap().1)).collect()
}
