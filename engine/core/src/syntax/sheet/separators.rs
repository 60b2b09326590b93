//! This module weighs the separators, where a header alone does not say which a sheet has.

use super::Separator;
use super::rows::{Row, Sheet};

/// Counts the rows in which this separator leaves another outside quotes. A comma between digits is not one.
pub fn rows_left_unsplit(sheet: Sheet, separator: Separator) -> usize {
    let holds_separator = |text: &str| {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_in_number = |at: usize| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
        text.contains([';', '\t']) || text.match_indices(',').any(|(at, _)| !is_in_number(at))
    };
    let is_unsplit =
        |row: &Row| row.fields.iter().any(|&field| !field.is_quoted && holds_separator(&sheet.text_of(field)));
    sheet.rows(separator).flatten().filter(is_unsplit).count()
}

/// Gives the separator of a sheet whose header has none: the first that splits no row.
///
/// A program that separates by commas would have quoted `1,5`, so that comes from one that separates by semicolons.
/// `1,080` alone could as well have been typed, and the tab has it refused as ambiguous.
pub fn separator_of_one_column(sheet: Sheet, header: &Row) -> Separator {
    let splits_a_row = |separator| {
        let rows = sheet.rows(separator).flatten().filter(|row| row.span.start > header.span.start);
        rows.flat_map(|row| row.fields.into_iter().skip(1)).any(|field| field.is_filled())
    };
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut after_commas = sheet.text[header.span.end as usize..].split(',').skip(1);
    if !splits_a_row(Separator::Comma) {
        Separator::Comma
    } else if !splits_a_row(Separator::Semicolon) && after_commas.any(|text| !matches!(digits(text), 0 | 3)) {
        Separator::Semicolon
    } else {
        Separator::Tab
    }
}

/// Gives the separator of a sheet whose columns are not known. With only decimal commas, it has one column.
pub fn likeliest(sheet: Sheet) -> Separator {
    if rows_left_unsplit(sheet, Separator::Tab) == 0 {
        return Separator::Tab;
    }
    let present = Separator::ALL.into_iter().rev().filter(|separator| sheet.text.contains(separator.character()));
    present.min_by_key(|&separator| rows_left_unsplit(sheet, separator)).unwrap_or(Separator::Comma)
}
