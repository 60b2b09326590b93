//! This module writes CSV cells so that a spreadsheet shows the user's text as it was written.

use crate::output::printable;

/// These are the months in English, German, French, Spanish, Portuguese and Italian. A spreadsheet knows those of its
/// user's language, whole or cut to three letters or more.
const MONTHS: &str = "january february march april may june july august september october november december \
    januar februar märz mrz mai juni juli oktober dezember \
    janvier février mars avril juin juillet août septembre octobre novembre décembre \
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre \
    janeiro fevereiro março maio junho julho setembro outubro novembro dezembro \
    gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre";

/// These are the other words that a date or a time of day can hold.
const DATE_WORDS: [&str; 12] = ["am", "pm", "a", "p", "de", "年", "月", "日", "時", "년", "월", "일"];

/// Gives the cell for a `vary` value. A plain number or a truth stays one, and anything else is text.
pub fn value_cell(value: &str) -> String {
    let digits = value.strip_prefix('-').unwrap_or(value).trim_end_matches('%');
    let is_number = digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok();
    if is_number || matches!(value, "true" | "false") { value.to_owned() } else { text_cell(value) }
}

/// Gives the cell for a text, with an apostrophe before it if a spreadsheet would take it for anything else.
pub fn text_cell(text: &str) -> String {
    let plain = text.trim().to_lowercase();
    let is_formula = plain.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let is_number = !text.is_empty() && (!plain.contains(char::is_alphabetic) || plain.parse::<f64>().is_ok());
    let is_constant = matches!(plain.as_str(), "true" | "false" | "#n/a");
    let apostrophe = if is_formula || is_number || is_constant || is_date(&plain) { "'" } else { "" };
    format!("{apostrophe}{}", printable(text))
}

/// Tells whether a text in lower case has a digit, and no word but those of a date or a time, as `mar 3` and `4 pm` do.
fn is_date(text: &str) -> bool {
    let is_month = |word: &str| word.chars().count() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    // These are the letters of `2030-01-02t03:04z`. With no colon, `3t` is a duration.
    let is_timestamp_mark = |word: &str| matches!(word, "t" | "z") && text.contains(':');
    let mut words = text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty());
    text.contains(char::is_numeric)
        && words.all(|word| is_month(word) || DATE_WORDS.contains(&word) || is_timestamp_mark(word))
}
