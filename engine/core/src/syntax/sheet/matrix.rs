//! This module finds a matrix's header in a sheet, and with it the sheet's separator.

use super::rows::{Row, Sheet};
use super::separators::rows_left_unsplit;
use super::{Grid, Separator};
use crate::syntax::{Diagnostic, FileId, Source};

/// Reads the rows under the first that has two filled cells after its first.
///
/// The header starts with the corner, and each row with its first argument. A column with no header is left out.
pub fn read_matrix(source: &Source, file: FileId) -> Result<Grid, Diagnostic> {
    let sheet = Sheet { text: &source.text, file };
    sheet.refuse_empty()?;
    let header_for = |separator| {
        let is_header = |row: &Row| row.fields.iter().skip(1).filter(|field| field.is_filled()).count() >= 2;
        Some((separator, sheet.rows(separator).flatten().find(is_header)?))
    };
    // A title or a row of decimal commas can pass for a header, so the separator is the one that suits the most rows.
    // Text holds a comma more often than a semicolon or a tab, so the comma loses a tie.
    let headers = Separator::ALL.into_iter().rev().filter_map(header_for);
    let Some((separator, header)) = headers.min_by_key(|&(separator, _)| rows_left_unsplit(sheet, separator)) else {
        let unclosed = Separator::ALL.into_iter().find_map(|separator| sheet.rows(separator).find_map(Result::err));
        return Err(unclosed.unwrap_or_else(|| {
            Diagnostic::error(sheet.span(0, 0), "the sheet has no row that could head a matrix")
                .hint("a matrix starts with a row that has a corner, and then two or more filled cells")
        }));
    };
    let columns = (0..header.fields.len()).filter(|&column| column == 0 || header.fields[column].is_filled());
    sheet.grid(separator, &header, &columns.collect::<Vec<_>>())
}
