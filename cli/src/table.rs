//! This module lays out a table for a terminal.

use crate::output::{Output, STRONG};

/// A table's first and last columns hold words, and its others hold numbers.
pub struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Writes it with its columns lined up, and then a blank line.
    pub fn write(&self, output: &mut Output) {
        let Self { head, rows } = self;
        let width = |column: usize| rows.iter().chain([head]).map(|row| row[column].chars().count()).max().unwrap_or(0);
        // A format's width is 16 bits, and a line this long has no use for more.
        let widths: Vec<_> = (0..head.len()).map(|column| width(column).min(200)).collect();
        let line = |row: &[String]| {
            let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
                0 => format!("  {cell:width$}"),
                _ if column + 1 == row.len() => format!("  {cell}"),
                _ => format!("  {cell:>width$}"),
            });
            cells.collect::<String>().trim_end().to_owned()
        };
        output.line(format_args!("{STRONG}{}{STRONG:#}", line(head)));
        rows.iter().for_each(|row| output.line(line(row)));
        output.line("");
    }
}
