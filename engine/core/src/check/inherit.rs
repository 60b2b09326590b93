//! This module gives each archetype, effect and ability its full list of lines: its parent's, with its own worked in.

use rustc_hash::FxHashMap;

use super::environment::SymbolKind;
use super::graph::{self, Edge};
use super::lower::Lowering;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{Definition, SyntaxLine};

/// A key is the keyword of a line, and the name that it is about, if any.
pub type Key<'a> = (&'static str, &'a str);

/// A slot says how a line stands to its parent's lines.
pub enum Slot<'a> {
    /// It joins them.
    Adds,
    /// It takes the place of the one with the same key, or else joins them.
    Overrides(Key<'a>),
    /// It must have one to take the place of. The flag says whether the key may repeat where there is no parent.
    Replaces(Key<'a>, bool),
    /// Together with its like, it takes the place of all that have the same key, and there must be some.
    ReplacesAll(Key<'a>),
    /// Only a definition with no parent may have it.
    Own,
}

/// This is a kind of line that a definition can inherit.
pub trait Inheritable {
    const KIND: SymbolKind;
    /// This says what a variant may hold.
    const ALLOWED: &str;

    fn slot(&self) -> Slot<'_>;
}

/// This is a line, and the line furthest up that it stands in for, which may be itself.
pub struct Inherited<'a, T> {
    pub line: &'a SyntaxLine<T>,
    pub origin: &'a SyntaxLine<T>,
}

/// Gives the full list of lines of each definition of one kind.
pub fn inherit<'a, T: Inheritable>(
    definitions: &[&'a Definition<T>],
    lowering: &mut Lowering,
) -> Vec<Vec<Inherited<'a, T>>> {
    let parent_edge = |definition: &&Definition<T>| {
        let parent = definition.parent.as_ref()?;
        Some(Edge { to: lowering.symbol(parent, &[T::KIND])?.index, span: parent.span })
    };
    let edges: Vec<Vec<Edge>> = definitions.iter().map(parent_edge).map(Vec::from_iter).collect();
    let (order, cycles) = graph::sort(&edges);
    let name = |node: usize| definitions[node].name.text.as_str();
    for cycle in cycles {
        lowering.report(cycle.error(format!("`{}` inherits from itself", name(cycle.start)), "is", name));
    }

    let mut merged: Vec<Option<Vec<Inherited<T>>>> = definitions.iter().map(|_| None).collect();
    let mut has_room = true;
    for node in order {
        let parent = edges[node].first().and_then(|edge| Some((edge, merged[edge.to].as_deref()?)));
        let parent = parent.filter(|(edge, lines)| {
            has_room = has_room
                && lowering.findings.may_copy(lines.iter().map(|it| u64::from(it.line.tokens)).sum(), edge.span);
            has_room
        });
        merged[node] = Some(merge(definitions[node], parent.map(|(_, lines)| lines), lowering));
    }
    merged.into_iter().flatten().collect()
}

/// Works a definition's own lines into its parent's, each as its [`Slot`] says.
fn merge<'a, T: Inheritable>(
    definition: &'a Definition<T>,
    parent: Option<&[Inherited<'a, T>]>,
    lowering: &mut Lowering,
) -> Vec<Inherited<'a, T>> {
    let mut unplaced: FxHashMap<Key, Vec<&SyntaxLine<T>>> = FxHashMap::default();
    for line in &definition.lines {
        let (key, may_repeat) = match line.kind.slot() {
            Slot::Adds | Slot::Own => continue,
            Slot::Overrides(key) => (key, false),
            Slot::Replaces(key, may_repeat) => (key, may_repeat && parent.is_none()),
            Slot::ReplacesAll(key) => (key, true),
        };
        let like = unplaced.entry(key).or_default();
        if let Some(first) = like.first().filter(|_| !may_repeat) {
            let message = format!("`{}` already has a `{}` line", definition.name.text, written(key));
            lowering.report(Diagnostic::error(line.span, message).label(first.span, "the first is here"));
        }
        like.push(line);
    }

    let mut merged = Vec::new();
    for &Inherited { line, origin } in parent.unwrap_or_default() {
        let slot = line.kind.slot();
        match slot.key().and_then(|key| unplaced.get_mut(&key)) {
            Some(own) if !own.is_empty() || matches!(slot, Slot::ReplacesAll(_)) => {
                merged.extend(own.drain(..).map(|line| Inherited { line, origin }));
            }
            _ => merged.push(Inherited { line, origin }),
        }
    }
    for line in &definition.lines {
        let slot = line.kind.slot();
        if slot.key().is_some_and(|key| unplaced[&key].is_empty()) {
            continue;
        }
        if let Some(name) = definition.parent.as_ref().filter(|_| parent.is_some()) {
            let message = match slot {
                Slot::Adds | Slot::Overrides(_) => None,
                Slot::Own => Some("a variant cannot add this line".to_owned()),
                Slot::Replaces(key, _) | Slot::ReplacesAll(key) => {
                    Some(format!("`{}` has no `{}` line for this to replace", name.text, written(key)))
                }
            };
            if let Some(message) = message {
                lowering.report(Diagnostic::error(line.span, message).hint(T::ALLOWED));
            }
        }
        merged.push(Inherited { line, origin: line });
    }
    merged
}

fn written((keyword, name): Key) -> String {
    format!("{keyword} {name}").trim_end().to_owned()
}

impl<'a> Slot<'a> {
    fn key(&self) -> Option<Key<'a>> {
        match *self {
            Self::Adds | Self::Own => None,
            Self::Overrides(key) | Self::Replaces(key, _) | Self::ReplacesAll(key) => Some(key),
        }
    }
}
