//! This module finds the constants and cells that no trial may vary: those that `rate` or the `where` of an `each` reads.
//!
//! They decide how long a tick is and what is declared, and a trial's own values must mean the same in every catalog that
//! is compiled for it.

use rustc_hash::FxHashMap;

use super::declare::Declared;
use super::each;
use super::environment::{Environment, SymbolKind};
use super::findings::Findings;
use super::parsing::SharedLine;
use crate::syntax::Span;
use crate::syntax::tree::{Expr, ExprKind, Name, TypedName};

/// This is something that is read. A constant, a column and a row each go by the place of their name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Read {
    Constant(Span),
    /// This is read of a row that only evaluating could tell.
    Column(Span),
    Cell {
        row: Span,
        column: Span,
    },
}

/// This gives, for each thing that is read, the name of the line that first read it and the place of its expression.
pub type Fixed = FxHashMap<Read, (&'static str, Span)>;

/// Follows those lines through all the constants, formulas and defaults that they name.
pub fn find(lines: &[SharedLine], declared: &Declared, environment: &Environment, findings: &Findings) -> Fixed {
    let rate = declared.rate.filter(|rate| !matches!(*rate.kind, ExprKind::Number(_))).map(|rate| ("`rate`", rate));
    let filters = each::heads(lines).filter_map(|(_, each)| Some(("the `where` of an `each`", each.filter.as_ref()?)));
    let mut roots = rate.into_iter().chain(filters).peekable();
    let mut fixed = Fixed::default();
    if roots.peek().is_none() {
        return fixed;
    }
    let references = findings.references.iter().filter(|it| it.kind != SymbolKind::Variable);
    let meanings: FxHashMap<_, _> = references.map(|it| (it.span, (it.kind, it.declaration))).collect();
    let meaning = |name: &Name| meanings.get(&name.span).copied();
    let mut definitions = definitions(declared, environment);
    for (line, root) in roots {
        let mut left = vec![root];
        while let Some(expr) = left.pop() {
            expr.kind.for_each_child(&mut |child| left.push(child));
            let (ExprKind::Name(name) | ExprKind::Call(name, _) | ExprKind::Field(_, name)) = &*expr.kind else {
                continue;
            };
            let Some((kind, declaration)) = meaning(name) else { continue };
            let read = match (kind, &*expr.kind) {
                (SymbolKind::Constant, _) => Some(Read::Constant(declaration)),
                (SymbolKind::Column, ExprKind::Field(receiver, _)) => Some(match &*receiver.kind {
                    ExprKind::Field(_, row) if let Some((SymbolKind::Row, row)) = meaning(row) => {
                        Read::Cell { row, column: declaration }
                    }
                    _ => Read::Column(declaration),
                }),
                _ => None,
            };
            read.into_iter().for_each(|read| _ = fixed.entry(read).or_insert((line, root.span)));
            left.extend(definitions.remove(&declaration).unwrap_or_default());
        }
    }
    fixed
}

/// Gives the expressions behind each constant, formula, matrix and column, by the place of its name.
fn definitions<'a>(declared: &Declared<'a>, environment: &'a Environment) -> FxHashMap<Span, Vec<&'a Expr>> {
    let default_of = |name: &'a TypedName| name.default.as_ref();
    let constants = declared.constants.iter().map(|binding| (binding.name.span, vec![&binding.value]));
    let formulas = environment.routines.formulas.entries.iter().map(|entry| {
        let defaults = entry.written.parameters.iter().filter_map(default_of);
        (entry.written.name.span, defaults.chain(entry.written.body.expressions()).collect())
    });
    let matrices = environment.names(SymbolKind::Matrix).iter().zip(&declared.matrices);
    let matrices = matrices.map(|(name, (_, default, _))| (name.span, vec![*default]));
    let columns = declared.tables.iter().flat_map(|(columns, _)| columns.iter());
    let columns = columns.map(|column| (column.name.span, Vec::from_iter(default_of(column))));
    constants.chain(formulas).chain(matrices).chain(columns).collect()
}
