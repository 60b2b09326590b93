//! This module reads a cell's text as a literal. Each error is a cause, to which the checker adds the place.

use super::numbers::{self, Refusal, SPACES, are_digits};
use super::{Cell, Separator, shown};
use crate::number::Number;
use crate::syntax::Span;
use crate::syntax::token::is_space;
use crate::syntax::tree::TimeUnit;

const TIME_UNITS: [(&str, TimeUnit); 3] =
    [("ms", TimeUnit::Milliseconds), ("s", TimeUnit::Seconds), ("t", TimeUnit::Ticks)];

/// These are `#N/A` and its translations, which unlike other error values end in no `!` or `?`.
const NOT_AVAILABLE: [&str; 12] =
    ["N/A", "NV", "N/V", "N/D", "N/B", "I/T", "Н/Д", "Δ/Υ", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "GETTING_DATA"];

/// LibreOffice writes one of these before the number of an error, as in `Err:502`.
const ERROR_WORDS: [&str; 12] =
    ["Err", "Error", "Erro", "Errore", "Fehler", "Fout", "Fel", "Virhe", "Błąd", "Chyba", "Ошибка", "エラー"];

/// These start the names of months in English, German, French, Spanish, Italian, Portuguese, Dutch and Russian.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez fév avr jui aoû déc ene abr \
                      ago dic gen mag giu lug set ott fev out mrt mei янв фев мар апр май июн июл авг сен окт ноя дек";

/// Reads a number or a percentage. More than six places are rounded.
pub fn number(text: &str, separator: Separator) -> Result<Number, String> {
    let read = match text.strip_suffix('%') {
        Some(digits) => numbers::read(digits.trim_end_matches(SPACES), -2, separator),
        None => numbers::read(text, 0, separator),
    };
    read.map_err(|refusal| match split_unit(text) {
        Some((digits, _)) if numbers::read(digits, 0, separator).is_ok() => {
            format!("{} is a duration, not a number", shown(text))
        }
        _ => cause(text, refusal, "a number"),
    })
}

/// Reads a number with its unit.
pub fn duration(text: &str, separator: Separator) -> Result<(Number, TimeUnit), String> {
    match split_unit(text) {
        Some((digits, unit)) => match numbers::read(digits, 0, separator) {
            Ok(length) => Ok((length, unit)),
            Err(refusal) => Err(cause(text, refusal, "a duration")),
        },
        None if matches!(numbers::read(text, 0, separator), Err(Refusal::NotANumber)) => {
            Err(cause(text, Refusal::NotANumber, "a duration"))
        }
        None => Err(format!("{} has no unit; write {}, or use `ms` or `t`", shown(text), shown(&format!("{text}s")))),
    }
}

pub fn truth(text: &str) -> Result<bool, String> {
    refuse_error_value(text)?;
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "x" | "1" => Ok(true),
        "false" | "no" | "0" => Ok(false),
        _ => Err(format!("{} is not a truth; write `true`, `yes`, `x` or `1`, or `false`, `no` or `0`", shown(text))),
    }
}

/// Refuses what a spreadsheet writes in place of a value that it could not work out.
pub fn refuse_error_value(text: &str) -> Result<(), String> {
    let is_error = match text.strip_prefix('#') {
        Some(name) => {
            let word = name.strip_suffix(['!', '?']).map(|word| word.trim_start_matches(['¡', '¿']));
            let is_in_capitals = |word: &str| {
                word.starts_with(char::is_uppercase) && word.chars().all(|c| c.is_uppercase() || "/0_. ".contains(c))
            };
            word.is_some_and(is_in_capitals) || NOT_AVAILABLE.contains(&name)
        }
        None => text.split_once(':').is_some_and(|(word, code)| {
            code.len() == 3 && are_digits(code) && ERROR_WORDS.contains(&word.trim_end_matches(SPACES))
        }),
    };
    if is_error { Err(format!("{} is a spreadsheet's error", shown(text))) } else { Ok(()) }
}

/// Splits a list into its members. A blank cell has none. `is_numeric` says that they are numbers or durations.
pub fn members(cell: &Cell, is_numeric: bool, separator: Separator) -> Result<Vec<Cell>, String> {
    let marks: &[char] = if is_numeric { &['/'] } else { &['/', ','] };
    // A quote takes two bytes of a quoted cell, and one of its text.
    let quotes_are_doubled = (cell.span.end - cell.span.start) as usize > cell.text.len();
    let width = |text: &str| (text.len() + if quotes_are_doubled { text.matches('"').count() } else { 0 }) as u32;
    let (mut members, mut offset) = (vec![], cell.span.start);
    for part in cell.text.split_terminator(marks) {
        let text = part.trim_matches(is_space);
        if text.is_empty() {
            return Err(format!("the list {} has a blank member", shown(&cell.text)));
        }
        if is_numeric && text.contains(',') && !(separator == Separator::Semicolon && has_decimal_comma(text)) {
            return Err(format!(
                "{} has a comma; in a list of numbers, write `/` between members, as in `1/2.5/1080`",
                shown(&cell.text)
            ));
        }
        let start = offset + (part.len() - part.trim_start_matches(is_space).len()) as u32;
        members.push(Cell { text: text.to_owned(), span: Span { start, end: start + width(text), ..cell.span } });
        offset += width(part) + 1;
    }
    Ok(members)
}

/// Says whether a text's only comma stands where a decimal mark could.
fn has_decimal_comma(text: &str) -> bool {
    text.split_once(',')
        .is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains([',', '.']))
}

fn split_unit(text: &str) -> Option<(&str, TimeUnit)> {
    TIME_UNITS.iter().find_map(|&(name, unit)| Some((text.strip_suffix(name)?.trim_end_matches(SPACES), unit)))
}

/// Says why a text is not what was `wanted`.
fn cause(text: &str, refusal: Refusal, wanted: &str) -> String {
    let written = shown(text);
    if let Err(cause) = refuse_error_value(text) {
        return cause;
    }
    match refusal {
        Refusal::TooLarge => format!("{written} is too large; the largest number is {}", Number::MAX),
        Refusal::Ambiguous(mark) => {
            let (whole, rest) = text.split_once(mark).unwrap_or((text, ""));
            let (fraction, unit) = rest.split_at_checked(3).unwrap_or((rest, ""));
            let short = fraction.trim_end_matches('0');
            let decimal = match short.len() {
                0 => whole.to_owned(),
                3 => format!("{whole}{mark}{fraction}0"),
                _ => format!("{whole}{mark}{short}"),
            };
            format!("{written} is ambiguous; write `{whole}{fraction}{unit}` or `{decimal}{unit}`")
        }
        Refusal::NotANumber if text.is_empty() => format!("the cell is blank, and needs {wanted}"),
        Refusal::NotANumber if is_date(text) => format!("{written} is a date, not {wanted}"),
        Refusal::NotANumber if is_time_of_day(text) => format!("{written} is a time of day, not {wanted}"),
        Refusal::NotANumber if text.starts_with('=') => {
            format!("{written} is a spreadsheet's formula, not {wanted}; save its value")
        }
        Refusal::NotANumber if text.bytes().all(|byte| byte == b'#') => {
            format!("{written} is not {wanted}; widen the column in the spreadsheet, and save it again")
        }
        Refusal::NotANumber => format!("{written} is not {wanted}"),
    }
}

/// Says whether a text looks like what a spreadsheet makes of `3-4` or `1.5` when it takes that for a date.
fn is_date(text: &str) -> bool {
    let is_month = |part: &str| {
        let start: String = part.chars().take(3).flat_map(char::to_lowercase).collect();
        MONTHS.split(' ').any(|month| month == start)
    };
    let parts: Vec<&str> =
        text.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|part| !part.is_empty()).take(4).collect();
    let numbers: Vec<usize> = parts.iter().filter(|part| are_digits(part)).map(|part| part.len()).collect();
    match (parts.len(), numbers.as_slice()) {
        (2, [_, _]) => text.contains('月'),
        (2, [_]) | (3, [_, _]) => parts.iter().any(|part| is_month(part)),
        (3 | 4, [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4]) => !text.contains(','),
        _ => false,
    }
}

fn is_time_of_day(text: &str) -> bool {
    let clock = text.trim_end_matches(" AM").trim_end_matches(" PM");
    clock.contains(':') && clock.split(':').all(|part| (1..=2).contains(&part.len()) && are_digits(part))
}
