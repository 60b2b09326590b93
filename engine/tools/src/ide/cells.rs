//! This module says what a cell of a table or a matrix holds, for hover and completion.

use ledger_core::catalog::{Cell, Type};
use ledger_core::check::Environment;
use ledger_core::syntax::Span;
use ledger_core::syntax::tree::{Cells, Declaration, SyntaxLine};

use super::{SymbolKind, View};

/// This is a cell that has been read, with what it belongs to.
pub struct FoundCell<'a> {
    pub cell: &'a Cell,
    /// This is `Table.Column`, or the name of a matrix.
    pub owner: String,
}

impl<'a> View<'a> {
    /// Finds the cell that is written at a place, in a catalog or in a sheet.
    pub(super) fn cell_at(&self, offset: u32) -> Option<FoundCell<'a>> {
        let environment = self.analysis.environment()?;
        let is_here = |span: Span| span.file == self.file && span.touches(offset);
        let mut tables = environment.tables.values().filter_map(|entry| entry.table.as_deref());
        let in_table = tables.find_map(|table| {
            let index = table.cells.iter().position(|cell| is_here(cell.span))?;
            let column = &table.columns[index % table.columns.len()];
            Some(FoundCell { cell: &table.cells[index], owner: format!("{}.{}", table.name, column.name) })
        });
        in_table.or_else(|| {
            environment.matrices.iter().flatten().find_map(|matrix| {
                let cell = matrix.cells.iter().flatten().find(|cell| is_here(cell.span))?;
                Some(FoundCell { cell, owner: matrix.name.to_string() })
            })
        })
    }
}

/// Gives the type of the cell that is being typed in place, in lines that were parsed with the cursor at this offset.
/// `line_start` is where the cursor's line starts.
pub fn type_being_typed(
    lines: &[SyntaxLine<Declaration>],
    (line_start, cursor): (u32, u32),
    environment: &Environment,
) -> Option<Type> {
    let (Declaration::Table { name, cells: Cells::InPlace(rows), .. }
    | Declaration::Matrix { name, cells: Cells::InPlace(rows), .. }) =
        &lines.iter().rfind(|line| line.span.start < cursor)?.kind
    else {
        return None;
    };
    let row =
        rows.iter().position(|row| row.last().is_some_and(|last| (line_start..=cursor).contains(&last.span.start)))?;
    let (symbol, column) = (environment.find(SymbolKind::Table, &name.text)?, rows[row].len() - 1);
    match symbol.kind {
        SymbolKind::Table => Some(environment.tables[symbol.id()].table.as_ref()?.columns.get(column)?.value_type),
        SymbolKind::Matrix => {
            let matrix = environment.matrices.get(symbol.index)?.as_ref()?;
            match (row, column) {
                (0, 0) => None,
                (0, _) => Some(matrix.argument_types[1]),
                (_, 0) => Some(matrix.argument_types[0]),
                _ => Some(matrix.default.value_type()),
            }
        }
        _ => None,
    }
}
