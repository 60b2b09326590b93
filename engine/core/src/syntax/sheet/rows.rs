//! This module splits a sheet's text into rows of fields, and gathers the rows under a header into a grid.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::{Cell, Grid, MAX_CELLS, MAX_ROWS, Separator, shown};
use crate::syntax::token::is_space;
use crate::syntax::{Diagnostic, FileId, Span};

/// Only this many rows of a sheet are warned of for their width.
const MAX_WARNINGS: usize = 100;

/// A sheet is a file's text, whose separator is not yet known.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub text: &'a str,
    pub file: FileId,
}

/// A field is the place of a cell's trimmed text.
#[derive(Clone, Copy)]
pub struct Field {
    start: u32,
    end: u32,
    pub is_quoted: bool,
}

/// A row is one record, which takes several lines if a quoted field does.
pub struct Row {
    pub fields: Vec<Field>,
    pub span: Span,
}

/// These are a sheet's rows, as one separator splits them. A quote that never closes is an error.
pub struct Rows<'a> {
    sheet: Sheet<'a>,
    separator: Separator,
    reader: Reader,
    offset: usize,
}

impl<'a> Sheet<'a> {
    pub fn rows(self, separator: Separator) -> Rows<'a> {
        let reader = ReaderBuilder::new().delimiter(separator.character() as u8).build();
        let offset = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        Rows { sheet: self, separator, reader, offset }
    }

    pub fn span(self, start: usize, end: usize) -> Span {
        Span { file: self.file, start: start as u32, end: end as u32 }
    }

    pub fn text_of(self, field: Field) -> Cow<'a, str> {
        let written = &self.text[field.start as usize..field.end as usize];
        if field.is_quoted && written.contains('"') { written.replace("\"\"", "\"").into() } else { written.into() }
    }

    pub fn cell(self, row: &Row, column: usize) -> Cell {
        match row.fields.get(column) {
            Some(&field) => Cell {
                text: self.text_of(field).into_owned(),
                span: Span { file: self.file, start: field.start, end: field.end },
            },
            None => Cell { text: String::new(), span: Span { start: row.span.end, ..row.span } },
        }
    }

    pub fn refuse_empty(self) -> Result<(), Diagnostic> {
        if self.text.chars().all(|c| is_space(c) || matches!(c, ',' | ';')) {
            return Err(
                Diagnostic::error(self.span(0, 0), "the sheet is empty").hint("its first row names the columns")
            );
        }
        Ok(())
    }

    /// Reads these columns of the header, and of each later row that fills one of them.
    pub fn grid(self, separator: Separator, header: &Row, columns: &[usize]) -> Result<Grid, Diagnostic> {
        let cells = |row: &Row| columns.iter().map(|&column| self.cell(row, column)).collect();
        let mut grid = Grid { separator, header: cells(header), rows: vec![], warnings: vec![] };
        let mut is_read = vec![false; header.fields.len()];
        columns.iter().for_each(|&column| is_read[column] = true);
        for row in self.rows(separator) {
            let row = row?;
            let is_filled = row.fields.iter().zip(&is_read).any(|(field, &is_read)| is_read && field.is_filled());
            if row.span.start <= header.span.start || !is_filled {
                continue;
            }
            if grid.rows.len() == MAX_ROWS {
                return Err(Diagnostic::error(
                    row.span,
                    format!("the sheet has more than the limit of {MAX_ROWS} rows"),
                ));
            }
            if (grid.rows.len() + 1) * columns.len() > MAX_CELLS {
                return Err(Diagnostic::error(
                    row.span,
                    format!("the sheet has more than the limit of {MAX_CELLS} cells"),
                ));
            }
            let beyond = (header.fields.len()..row.fields.len()).find(|&column| row.fields[column].is_filled());
            if let Some(column) = beyond.filter(|_| grid.warnings.len() < MAX_WARNINGS) {
                grid.warnings.push(beyond_the_header(&self.cell(&row, column), separator));
            }
            grid.rows.push(cells(&row));
        }
        grid.warnings.extend(grid.rows.iter().flatten().find_map(separate_accent));
        Ok(grid)
    }

    /// Finds the text of the field that is written from `start` to `end`.
    fn field(self, start: usize, end: usize) -> Result<Field, Diagnostic> {
        let written = &self.text[start..end];
        let trimmed = |start: usize, text: &str, is_quoted: bool| {
            let kept = text.trim_end_matches(is_space);
            let end = start + kept.len();
            Field { start: (end - kept.trim_start_matches(is_space).len()) as u32, end: end as u32, is_quoted }
        };
        let Some(rest) = written.strip_prefix('"') else { return Ok(trimmed(start, written, false)) };
        match closing_quote(rest) {
            Some(at) if rest[at + 1..].chars().all(is_space) => Ok(trimmed(start + 1, &rest[..at], true)),
            // The quotes of `"Lucky" coin` are part of its text. Over several lines, the second is another cell's.
            Some(at) if !rest[..at].contains(['\n', '\r']) => Ok(trimmed(start, written, false)),
            _ => Err(Diagnostic::error(self.span(start, start + 1), "this quote never closes")
                .hint("a cell that starts with a quote ends with one, and a quote inside it is doubled")),
        }
    }
}

impl Field {
    pub fn is_filled(self) -> bool {
        self.start < self.end
    }
}

impl Rows<'_> {
    /// Passes one field and what ends it, and says whether that ends the row. Gives `None` after the last row.
    fn pass_field(&mut self) -> Option<(usize, bool)> {
        // Only the field's place is wanted, so the reader's unquoted copy is dropped.
        let mut copy = [0; 128];
        loop {
            let (result, taken, _) = self.reader.read_field(&self.sheet.text.as_bytes()[self.offset..], &mut copy);
            self.offset += taken;
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => return Some((self.offset - taken.min(1), record_end)),
                ReadFieldResult::End => return None,
            }
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.sheet.text;
        let row_start = text.len() - text[self.offset..].trim_start_matches(['\n', '\r']).len();
        let (mut fields, mut start) = (vec![], row_start);
        loop {
            let (end, ends_row) = self.pass_field()?;
            match self.sheet.field(start, end) {
                Ok(field) => fields.push(field),
                Err(error) => {
                    *self = Self { offset: text.len(), ..self.sheet.rows(self.separator) };
                    return Some(Err(error));
                }
            }
            if ends_row {
                return Some(Ok(Row { fields, span: self.sheet.span(row_start, end) }));
            }
            start = self.offset;
        }
    }
}

/// Gives the offset of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

fn beyond_the_header(cell: &Cell, separator: Separator) -> Diagnostic {
    let name = match separator {
        Separator::Comma => "comma",
        Separator::Semicolon => "semicolon",
        Separator::Tab => "tab",
    };
    Diagnostic::warning(
        cell.span,
        format!("this row has more cells than the header, so {} is not read", shown(&cell.text)),
    )
    .hint(format!("a cell that holds a {name} goes in double quotes"))
}

/// Warns of text such as macOS gives a file's name, where `é` is `e` and then an accent. No typed name matches it.
fn separate_accent(cell: &Cell) -> Option<Diagnostic> {
    let mut pairs = cell.text.chars().zip(cell.text.chars().skip(1));
    pairs.any(|(letter, mark)| letter.is_ascii_alphabetic() && matches!(mark, '\u{300}'..='\u{36f}')).then(|| {
        let message = format!(
            "{} has an accent stored apart from its letter, so it differs from the same word typed",
            shown(&cell.text)
        );
        Diagnostic::warning(cell.span, message).hint("type it again, and any other cell like it")
    })
}
