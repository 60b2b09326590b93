//! This module finds a table's header in a sheet, and with it the sheet's separator.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{Row, Sheet};
use super::separators::separator_of_one_column;
use super::{Cell, Grid, Separator, has_extension, loose, shown};
use crate::syntax::{Diagnostic, FileId, Source, spelling};

/// This maps the loose form of a name to the declared columns that have it.
type Columns = FxHashMap<String, Vec<usize>>;

/// A candidate is the row that names the most columns, when one separator splits the sheet.
struct Candidate {
    separator: Separator,
    row: Row,
    /// This counts the columns that it names, and then its filled cells, which tell a misspelt header from a title.
    score: (usize, usize),
}

/// Reads the declared columns, in the declared order, from the rows under the first that names them all.
pub fn read_table(source: &Source, file: FileId, columns: &[&str]) -> Result<Grid, Diagnostic> {
    let sheet = Sheet { text: &source.text, file };
    sheet.refuse_empty()?;
    let mut by_key = Columns::default();
    for (index, column) in columns.iter().enumerate() {
        by_key.entry(loose(column)).or_default().push(index);
    }
    let (mut candidates, mut unclosed) = (vec![], None);
    for separator in Separator::ALL {
        let (candidate, error) = search(sheet, separator, &by_key, columns.len());
        candidates.extend(candidate);
        unclosed = unclosed.or(error);
    }
    // Punctuation is ignored, so `Name;;` names its column whatever the separator: the one that splits it is meant.
    let rank = |it: &Candidate| (Reverse(it.score), it.row.span.start, Reverse(it.row.fields.len()));
    let best = candidates.into_iter().min_by_key(rank);
    let best = match (best, unclosed) {
        (Some(best), None) => best,
        (Some(best), Some(_)) if best.score.0 > 0 => best,
        (_, Some(error)) => return Err(error),
        (None, None) => return Err(Diagnostic::error(sheet.span(0, 0), "the sheet is empty")),
    };
    let places = place_columns(sheet, &best.row, columns, &by_key)?;
    let separator = match best.row.fields.len() {
        1 if has_extension(&source.path, "tsv") => Separator::Tab,
        1 => separator_of_one_column(sheet, &best.row),
        _ => best.separator,
    };
    sheet.grid(separator, &best.row, &places)
}

/// Gives the best row for one separator, and the quote that stopped the search, if one did.
fn search(
    sheet: Sheet,
    separator: Separator,
    by_key: &Columns,
    wanted: usize,
) -> (Option<Candidate>, Option<Diagnostic>) {
    let mut best: Option<Candidate> = None;
    for row in sheet.rows(separator) {
        let row = match row {
            Ok(row) => row,
            Err(error) => return (best, Some(error)),
        };
        let filled = || row.fields.iter().filter(|field| field.is_filled());
        let mut seen = FxHashSet::default();
        let matches = filled().filter_map(|&field| columns_named(&sheet.text_of(field), by_key));
        let named = matches.filter(|columns| seen.insert(columns[0])).map(<[usize]>::len).sum();
        let score = (named, filled().take(wanted).count());
        if score > best.as_ref().map_or((0, 0), |best| best.score) {
            best = Some(Candidate { separator, row, score });
        }
        if named == wanted {
            break;
        }
    }
    (best, None)
}

/// Gives the columns that a header could name. A `+` is first taken as `Plus`, and failing that as punctuation.
fn columns_named<'a>(header: &str, by_key: &'a Columns) -> Option<&'a [usize]> {
    let without_plus = || header.contains('+').then(|| by_key.get(&loose(&header.replace('+', "")))).flatten();
    by_key.get(&loose(header)).or_else(without_plus).map(Vec::as_slice)
}

/// Gives the place of each declared column in the header.
fn place_columns(sheet: Sheet, row: &Row, columns: &[&str], by_key: &Columns) -> Result<Vec<usize>, Diagnostic> {
    let filled = (0..row.fields.len()).filter(|&place| row.fields[place].is_filled());
    let (mut matches, mut spare) = (vec![vec![]; columns.len()], vec![]);
    for (place, cell) in filled.map(|place| (place, sheet.cell(row, place))) {
        let Some(named) = columns_named(&cell.text, by_key) else {
            spare.push(cell);
            continue;
        };
        let exact = named.iter().copied().find(|&column| columns[column] == cell.text);
        let column =
            exact.or_else(|| named.iter().copied().find(|&column| matches[column].is_empty())).unwrap_or(named[0]);
        let distance = u8::from(exact.is_none()) + u8::from(loose(&cell.text) != loose(columns[column]));
        matches[column].push((distance, place));
    }
    let missing: Vec<&str> =
        columns.iter().zip(&matches).filter(|(_, found)| found.is_empty()).map(|(name, _)| *name).collect();
    if !missing.is_empty() {
        return Err(missing_columns(row, &missing, &spare));
    }
    let place = |(column, mut found): (&&str, Vec<(u8, usize)>)| {
        found.sort_unstable();
        match found[..] {
            [(nearest, first), (next, second), ..] if nearest == next => {
                let (first, second) = (sheet.cell(row, first), sheet.cell(row, second));
                let message = format!(
                    "two headers name the column `{column}`: {} and {}",
                    shown(&first.text),
                    shown(&second.text)
                );
                Err(Diagnostic::error(second.span, message)
                    .label(first.span, "this is the first")
                    .hint("rename one of them"))
            }
            _ => Ok(found[0].1),
        }
    };
    columns.iter().zip(matches).map(place).collect()
}

/// Reports the columns that a header lacks, at the `spare` cell that is nearly the first of them if there is one.
fn missing_columns(row: &Row, missing: &[&str], spare: &[Cell]) -> Diagnostic {
    let message = format!("the sheet has no column {}", spelling::one_of(missing));
    let keys: Vec<String> = spare.iter().map(|cell| loose(&cell.text)).collect();
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let near = spelling::closest(&loose(missing[0]), &keys).and_then(|near| keys.iter().position(|&key| key == near));
    match near {
        Some(index) => Diagnostic::error(spare[index].span, message).suggest(missing[0]),
        None => {
            Diagnostic::error(row.span, message).hint("one row must name every column, even one that has a default")
        }
    }
}
