//! This module reads sheets: `.csv` and `.tsv` files, as spreadsheet programs save them.

mod literals;
mod matrix;
mod names;
mod numbers;
mod rows;
mod separators;
mod table;
#[cfg(test)]
mod tests;

pub use literals::{duration, members, number, refuse_error_value, truth};
pub use matrix::read_matrix;
pub use names::{loose, row_name};
pub use table::read_table;

use super::{Diagnostic, FileId, Source, Span};

/// This is the most rows that a table or a matrix may read from a sheet.
pub const MAX_ROWS: usize = 65_536;

/// This is the most cells that a table or a matrix may read from a sheet, blank ones included.
pub const MAX_CELLS: usize = 2_000_000;

/// A cell is one value of a table, before it has a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The text is unquoted and trimmed.
    pub text: String,
    /// This is the trimmed text, inside any quotes. A cell that its row lacks has an empty span at the row's end.
    pub span: Span,
}

/// A separator stands between the cells of a row, and settles what `1,080` means. Cells written in place use `Comma`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
}

/// A grid is the part of a sheet that a table or a matrix reads. Every row is as wide as the header.
#[derive(Clone, Debug)]
pub struct Grid {
    pub separator: Separator,
    pub header: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
    pub warnings: Vec<Diagnostic>,
}

impl Separator {
    const ALL: [Self; 3] = [Self::Comma, Self::Semicolon, Self::Tab];

    pub fn character(self) -> char {
        match self {
            Self::Comma => ',',
            Self::Semicolon => ';',
            Self::Tab => '\t',
        }
    }
}

/// Says whether a path ends in `.csv` or `.tsv`, in any case.
pub fn is_sheet(path: &str) -> bool {
    has_extension(path, "csv") || has_extension(path, "tsv")
}

/// Gives every row as it stands, up to any quote that never closes, to show a sheet to a reader.
pub fn read_all(source: &Source, file: FileId) -> Vec<Vec<Cell>> {
    let sheet = rows::Sheet { text: &source.text, file };
    let cells = |row: rows::Row| (0..row.fields.len()).map(|column| sheet.cell(&row, column)).collect();
    sheet.rows(separators::likeliest(sheet)).flatten().map(cells).collect()
}

fn has_extension(path: &str, wanted: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// Puts a cell's text in backticks for a message, cut to one short line.
fn shown(text: &str) -> String {
    const LONGEST_CHARS: usize = 40;
    let start: String = text.chars().take_while(|c| !matches!(c, '\n' | '\r')).take(LONGEST_CHARS).collect();
    format!("`{start}{}`", if start.len() < text.len() { "…" } else { "" })
}
