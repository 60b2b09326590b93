//! This module gives tables and matrices one shape, with a name for each cell.

use std::sync::Arc;

use ledger_core::catalog::{Cell, DataTable, Heading, Matrix, Name, Type, Value};
use ledger_core::check::Environment;

/// This is a table or a matrix, with the names of its rows and columns.
pub struct CellGrid {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    cells: Cells,
}

/// This is what holds a grid's cells.
enum Cells {
    Table(Arc<DataTable>),
    Matrix(Arc<Matrix>),
}

/// Gives a catalog's tables, and then its matrices.
pub fn grids(environment: &Environment) -> Vec<CellGrid> {
    let tables = environment.tables.values().filter_map(|entry| entry.table.as_ref()).map(|table| CellGrid {
        rows: table.rows.list.iter().map(|row| row.name.to_string()).collect(),
        columns: table.columns.iter().map(|column| column.name.to_string()).collect(),
        cells: Cells::Table(table.clone()),
    });
    let matrices = environment.matrices.iter().flatten().map(|matrix| {
        let [rows, columns] = [0, 1].map(|side| headings(matrix, side, environment));
        CellGrid { rows, columns, cells: Cells::Matrix(matrix.clone()) }
    });
    tables.chain(matrices).collect()
}

fn headings(matrix: &Matrix, side: usize, environment: &Environment) -> Vec<String> {
    let shown = |heading: &Heading| match (heading, matrix.argument_types[side]) {
        (Heading::Number(number), _) => number.to_string(),
        (Heading::Text(text), _) => environment.show(&Value::Text(text.clone())),
        (Heading::Name(index), Type::Name(name_type)) => environment.name_of(name_type, *index).to_string(),
        (Heading::Name(index), _) => index.to_string(),
    };
    let mut placed: Vec<_> = matrix.headings[side].iter().map(|(heading, &index)| (index, shown(heading))).collect();
    placed.sort_unstable();
    placed.into_iter().map(|(_, text)| text).collect()
}

impl CellGrid {
    pub fn name(&self) -> &Name {
        match &self.cells {
            Cells::Table(table) => &table.name,
            Cells::Matrix(matrix) => &matrix.name,
        }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.cells, Cells::Matrix(_))
    }

    /// Gives a cell, unless it is a matrix's and is blank.
    pub fn cell(&self, row: usize, column: usize) -> Option<&Cell> {
        let index = row * self.columns.len() + column;
        match &self.cells {
            Cells::Table(table) => table.cells.get(index),
            Cells::Matrix(matrix) => matrix.cells.get(index)?.as_ref(),
        }
    }

    /// Gives each cell with its row and its column, a row at a time.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, &Cell)> {
        let places = (0..self.rows.len()).flat_map(move |row| (0..self.columns.len()).map(move |column| (row, column)));
        places.filter_map(|(row, column)| Some((row, column, self.cell(row, column)?)))
    }

    /// Names a cell as the rules would read it.
    pub fn label(&self, row: &str, column: &str) -> String {
        let name = self.name();
        match self.cells {
            Cells::Matrix(_) => format!("{name}({row}, {column})"),
            Cells::Table(_) if row.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{name}[{row}].{column}")
            }
            Cells::Table(_) => format!("{name}.{row}.{column}"),
        }
    }
}
