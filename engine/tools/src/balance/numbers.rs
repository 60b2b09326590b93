//! This module finds the numbers in lines and cells, and moves each away from 0: by a tenth, and a whole one by at
//! least 1.

use ledger_core::catalog::{Cell, Notation, Value};
use ledger_core::number::Number;
use ledger_core::syntax::sheet::{self, Separator};
use ledger_core::syntax::tree::TimeUnit;
use ledger_core::syntax::{Role, Span};

use super::PlayFile;
use super::changes::{Candidate, ChangeKind, NoticedBy, Patch};
use super::outline::OutlineLine;

/// Gives a candidate for each number of a line.
pub fn in_line(file: &PlayFile, line: &OutlineLine) -> impl Iterator<Item = Candidate> {
    let numbers = line.tokens.iter().filter(|(_, mark)| mark.role == Role::Number && !line.is_presentation());
    numbers.filter_map(move |&(written, mark)| {
        let after = moved(written, &literal(written, file.rate())?, file.rate())?;
        Some(Candidate::replacing(&file.compilation.sources, mark.span, ChangeKind::Number, line.quoted(), after))
    })
}

/// Gives a candidate for each number that is written in a cell, be that in place or in a sheet.
pub fn in_cells(file: &PlayFile) -> impl Iterator<Item = Candidate> {
    let sources = &file.compilation.sources;
    let cells = file.grids.iter().flat_map(|grid| grid.cells().map(move |cell| (grid, cell)));
    cells.flat_map(move |(grid, (row, column, cell))| {
        members(cell, sources.text(cell.span)).into_iter().filter_map(move |(span, value)| {
            let after = moved(sources.text(span), value, file.rate())?;
            let patch = Patch(vec![(span, unambiguous(&after))]);
            let label = grid.label(&grid.rows[row], &grid.columns[column]);
            let candidate = Candidate::replacing(sources, span, ChangeKind::Number, label, after);
            Some(Candidate { patch, noticed_by: NoticedBy::ItsCell(cell.span), ..candidate })
        })
    })
}

/// Gives a cell's value, or each member of its list, with where that is written. A blank cell has none.
fn members<'a>(cell: &'a Cell, written: &str) -> Vec<(Span, &'a Value)> {
    if written.is_empty() {
        return Vec::new();
    }
    let Value::List(_, values) = &cell.value else { return vec![(cell.span, &cell.value)] };
    let mut next = cell.span.start;
    let span_of = |part: &str| {
        let start = next + (part.len() - part.trim_start().len()) as u32;
        next += part.len() as u32 + 1;
        Span { start, end: start + part.trim().len() as u32, ..cell.span }
    };
    written.split('/').map(span_of).zip(values.iter()).collect()
}

/// Reads a number or a duration as a line writes it.
fn literal(written: &str, rate: u32) -> Option<Value> {
    let Ok((length, unit)) = sheet::duration(written, Separator::Comma) else {
        return sheet::number(written, Separator::Comma).ok().map(Value::Number);
    };
    let (times, over) = match unit {
        TimeUnit::Seconds => (rate, 1),
        TimeUnit::Milliseconds => (rate, 1000),
        TimeUnit::Ticks => (1, 1),
    };
    Number::from_ratio(length.wide() * i128::from(times), over).ok().map(Value::Duration)
}

/// Writes the moved value in the manner of the old one. A duration is whole if its ticks are, and a percentage never is.
fn moved(written: &str, value: &Value, rate: u32) -> Option<String> {
    let (number, notation) = match *value {
        Value::Number(number) if written.ends_with('%') => (number, Notation::Percent),
        Value::Number(number) => (number, Notation::Plain),
        Value::Duration(ticks) if written.ends_with('t') => (ticks, Notation::Ticks),
        Value::Duration(ticks) => (ticks, Notation::Seconds(rate)),
        _ => return None,
    };
    let size = number.abs().millionths();
    let least = match notation {
        Notation::Percent if size == 0 => Number::SCALE / 100,
        Notation::Percent => 1,
        _ if size % Number::SCALE == 0 => Number::SCALE,
        _ => 1,
    };
    let step = Number::from_millionths((size / 10).max(least));
    Some(notation.write(number.plus(if number < Number::ZERO { -step } else { step }).ok()?))
}

/// Adds a 0 to three decimal places, which in some sheets could be a group of thousands.
fn unambiguous(text: &str) -> String {
    let (digits, unit) = text.split_at(text.find(['%', 's', 't']).unwrap_or(text.len()));
    let has_three_places = digits.split_once('.').is_some_and(|(_, places)| places.len() == 3);
    format!("{digits}{}{unit}", if has_three_places { "0" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_moves_by_a_tenth_and_a_whole_one_by_at_least_1() {
        let cases = [
            ("100", "110"),
            ("25", "27.5"),
            ("3", "4"),
            ("0", "1"),
            ("0.5", "0.55"),
            ("0.000001", "0.000002"),
            ("-20", "-22"),
            ("100%", "110%"),
            ("5%", "5.5%"),
            ("0%", "1%"),
            ("2s", "2.2s"),
            ("500ms", "0.55s"),
            ("0.1s", "7t"),
            ("3t", "4t"),
        ];
        for (before, after) in cases {
            assert_eq!(moved(before, &literal(before, 60).unwrap(), 60).as_deref(), Some(after));
        }
        assert_eq!(moved("1s", &literal("1s", 1).unwrap(), 1).as_deref(), Some("2s"));
        assert_eq!(moved("1", &Value::Number(Number::MAX), 60), None);
    }
}
