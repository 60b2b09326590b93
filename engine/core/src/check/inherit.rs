//! This module gives each archetype, effect and ability its full list of lines: its parent's, with its own worked in.

use rustc_hash::FxHashMap;

use super::each::{Layered, RowBindings};
use super::environment::SymbolKind;
use super::graph::{self, Edge};
use super::lower::Lowering;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{Definition, SyntaxLine};

/// A key is the keyword of a line, and the name that it is about, if any.
pub type Key<'a> = (&'static str, &'a str);

/// A slot says how a line stands to its parent's lines. One that replaces nothing comes after them.
pub enum Slot<'a> {
    Adds,
    /// It takes the place of the one with the same key. A definition has at most one such line.
    Replaces(Key<'a>),
    /// It takes the place of the next with the same key that has not been replaced.
    ReplacesNext(Key<'a>),
    /// Together with its like, it takes the place of all that have the same key.
    ReplacesAll(Key<'a>),
}

/// This is a kind of line that a definition can inherit.
pub trait Inheritable {
    const KIND: SymbolKind;

    fn slot(&self) -> Slot<'_>;
}

/// This is a line, and the line furthest up that it stands in for, which may be itself.
pub struct Inherited<'a, T> {
    pub line: &'a SyntaxLine<T>,
    pub origin: &'a SyntaxLine<T>,
    pub rows: RowBindings,
}

/// Gives the full list of lines of each declaration of one kind.
pub fn inherit<'a, T: Inheritable>(declared: &[Layered<'a, T>], lowering: &mut Lowering) -> Vec<Vec<Inherited<'a, T>>> {
    let edges: Vec<Vec<Edge>> = declared.iter().map(|layered| Vec::from_iter(parent_edge(layered, lowering))).collect();
    let (order, cycles) = graph::sort(&edges);
    let name = |node: usize| &*declared[node].name.text;
    for cycle in cycles {
        lowering.report(cycle.error(format!("`{}` inherits from itself", name(cycle.start)), "is", name));
    }

    let mut merged: Vec<Option<Vec<Inherited<T>>>> = declared.iter().map(|_| None).collect();
    let mut has_room = true;
    for node in order {
        let parent = edges[node].first().and_then(|edge| Some((edge, merged[edge.to].as_deref()?)));
        let parent = parent.filter(|(edge, lines)| {
            has_room = has_room
                && lowering.findings.may_copy(lines.iter().map(|it| u64::from(it.line.tokens)).sum(), edge.span);
            has_room
        });
        let copy = |it: &Inherited<'a, T>| Inherited { rows: it.rows.clone(), ..*it };
        let mut lines: Vec<_> = parent.iter().flat_map(|(_, lines)| lines.iter().map(copy)).collect();
        for (definition, rows) in &declared[node].layers {
            lines = merge(definition, rows, lines, lowering);
        }
        merged[node] = Some(lines);
    }
    merged.into_iter().flatten().collect()
}

/// Finds a declaration's parent, which only its first definition may name.
fn parent_edge<T: Inheritable>(layered: &Layered<T>, lowering: &mut Lowering) -> Option<Edge> {
    let ((first, _), later) = layered.layers.split_first()?;
    lowering.for_rows(layered.row().is_some(), |lowering| {
        let is_another =
            |parent: &&crate::syntax::tree::Name| first.parent.as_ref().is_none_or(|own| own.text != parent.text);
        for parent in later.iter().filter_map(|(definition, _)| definition.parent.as_ref()).filter(is_another) {
            let message =
                format!("this adds to the `{}` that an `each` declares, so it cannot give it a parent", layered.name);
            lowering.report(Diagnostic::error(parent.span, message).label(first.name.span, "declared here"));
        }
        let parent = first.parent.as_ref()?;
        Some(Edge { to: lowering.symbol(parent, &[T::KIND])?.index, span: parent.span })
    })
}

/// Works a definition's own lines into those before it, each as its [`Slot`] says.
fn merge<'a, T: Inheritable>(
    definition: &'a Definition<T>,
    rows: &RowBindings,
    earlier: Vec<Inherited<'a, T>>,
    lowering: &mut Lowering,
) -> Vec<Inherited<'a, T>> {
    // The indexes of its lines that have each key, last first.
    let mut unplaced: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (index, line) in definition.lines.iter().enumerate() {
        let slot = line.kind.slot();
        let Some(key) = slot.key() else { continue };
        let like = unplaced.entry(key).or_default();
        if let Some(&first) = like.first().filter(|_| matches!(slot, Slot::Replaces(_))) {
            let owner = if definition.each.is_some() { "each" } else { &definition.name.text };
            let error = Diagnostic::error(line.span, format!("`{owner}` already has a `{}` line", written(key)));
            lowering.report(error.label(definition.lines[first].span, "the first is here"));
        }
        like.push(index);
    }
    unplaced.values_mut().for_each(|like| like.reverse());

    let (mut merged, mut is_placed) = (Vec::new(), vec![false; definition.lines.len()]);
    for inherited in earlier {
        let slot = inherited.line.kind.slot();
        let replaces_all = matches!(slot, Slot::ReplacesAll(_));
        match slot.key().and_then(|key| unplaced.get_mut(&key)).filter(|own| replaces_all || !own.is_empty()) {
            None => merged.push(inherited),
            Some(own) => {
                for index in own.split_off(if replaces_all { 0 } else { own.len() - 1 }).into_iter().rev() {
                    is_placed[index] = true;
                    merged.push(Inherited {
                        line: &definition.lines[index],
                        origin: inherited.origin,
                        rows: rows.clone(),
                    });
                }
            }
        }
    }
    let added = definition.lines.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed);
    merged.extend(added.map(|(line, _)| Inherited { line, origin: line, rows: rows.clone() }));
    merged
}

fn written((keyword, name): Key) -> String {
    format!("{keyword} {name}").trim_end().to_owned()
}

impl<'a> Slot<'a> {
    fn key(&self) -> Option<Key<'a>> {
        match *self {
            Self::Adds => None,
            Self::Replaces(key) | Self::ReplacesNext(key) | Self::ReplacesAll(key) => Some(key),
        }
    }
}
