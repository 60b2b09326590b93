//! Tables and matrices, with their cells read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Name, Type, Value};
use crate::syntax::Span;

/// A `table`: a constant list of rows.
#[derive(Debug)]
pub struct DataTable {
    pub name: Name,
    pub columns: Vec<Column>,
    pub rows: Arc<Rows>,
    /// The cells of every row, a row at a time.
    pub cells: Vec<Cell>,
}

/// A column of a table.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: Name,
    pub value_type: Type,
}

/// A value of a table or a matrix, and where it is written.
#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub span: Span,
}

/// The names of a table's rows.
#[derive(Debug, Default)]
pub struct Rows {
    pub list: Vec<Row>,
    pub by_name: FxHashMap<Arc<str>, u32>,
}

/// What a row is called. With no `key` column, both its name and its key are its number, from 1.
#[derive(Clone, Debug)]
pub struct Row {
    /// The span is that of its key.
    pub name: Name,
    /// The key as it was typed.
    pub key: Arc<str>,
}

impl DataTable {
    pub fn cell(&self, row: u32, column: u32) -> &Cell {
        &self.cells[row as usize * self.columns.len() + column as usize]
    }
}

/// A `matrix`: a formula of two arguments, given as a grid.
#[derive(Debug)]
pub struct Matrix {
    pub name: Name,
    pub argument_types: [Type; 2],
    pub default: Value,
    /// The index of each row, and of each column, by its heading.
    pub headings: [FxHashMap<Heading, usize>; 2],
    /// The cells of every row, a row at a time. A blank one is absent.
    pub cells: Vec<Option<Cell>>,
}

/// A value that heads a row or a column of a matrix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    Number(crate::number::Number),
    Text(Arc<str>),
    Name(u32),
}

impl Heading {
    /// Gives the heading that a value matches. Nothing matches `none`.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number(*number)),
            Value::Text(text) => Some(Self::Text(text.clone())),
            _ => value.name().map(Self::Name),
        }
    }
}

impl Matrix {
    /// Finds the cell for two arguments, unless it is blank or missing.
    pub fn cell(&self, arguments: &[Value; 2]) -> Option<&Cell> {
        let [row, column] = [0, 1].map(|side| self.headings[side].get(&Heading::of(&arguments[side])?));
        self.cells[row? * self.headings[1].len() + column?].as_ref()
    }
}
