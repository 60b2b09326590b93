//! This module reads a number as spreadsheets write it, with either decimal mark and with or without grouping.

use super::Separator;
use crate::number::Number;

const MINUS_SIGNS: [char; 5] = ['-', '−', '–', '‑', '‐'];
pub const SPACES: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\u{2009}'];

/// A refusal is the reason that a text gives no number.
pub enum Refusal {
    NotANumber,
    /// The text has this mark before three digits, and the separator does not settle what it means.
    Ambiguous(char),
    TooLarge,
}

/// Reads a number with no unit, times `10 ^ shift`. It is rounded to six places, halves away from zero.
pub fn read(text: &str, shift: i64, separator: Separator) -> Result<Number, Refusal> {
    let (is_negative, text) = split_sign(text);
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(read_exponent(exponent).ok_or(Refusal::NotANumber)?)),
        None => (text, None),
    };
    let (whole, fraction) = match mantissa.rfind([',', '.']) {
        // Scientific notation never groups its digits.
        Some(at) if exponent.is_some() || is_decimal_mark(mantissa, at, separator)? => {
            (&mantissa[..at], &mantissa[at + 1..])
        }
        _ => (mantissa, ""),
    };
    let decimal_mark = mantissa[whole.len()..].chars().next();
    let has_two_decimal_marks = decimal_mark.is_some_and(|mark| whole.contains(mark));
    let is_whole = are_digits(whole) || is_grouped(whole) && !has_two_decimal_marks;
    if !is_whole || !are_digits(fraction) || whole.len() + fraction.len() == 0 {
        return Err(Refusal::NotANumber);
    }
    let digits: Vec<u8> = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0').collect();
    let size =
        millionths(&digits, 6 + shift + exponent.unwrap_or(0) - fraction.len() as i64).ok_or(Refusal::TooLarge)?;
    Ok(Number::from_millionths(if is_negative { -size } else { size }))
}

/// Says whether the last comma or point of a number, which is at this offset, is its decimal mark.
fn is_decimal_mark(number: &str, at: usize, separator: Separator) -> Result<bool, Refusal> {
    if !is_grouped(number) {
        return Ok(true);
    }
    match (char::from(number.as_bytes()[at]), separator) {
        _ if !are_digits(&number[..at]) => Ok(false),
        (',', Separator::Comma) => Ok(false),
        (',', Separator::Semicolon) | ('.', Separator::Comma | Separator::Tab) => Ok(true),
        (mark, _) => Err(Refusal::Ambiguous(mark)),
    }
}

/// Says whether a text is one to three digits, the first not 0, and then groups of three, all after the same mark.
fn is_grouped(text: &str) -> bool {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return false };
    let mut groups = text.split(|c| if matches!(mark, ',' | '.') { c == mark } else { SPACES.contains(&c) });
    let leads = |first: &str| (1..=3).contains(&first.len()) && are_digits(first) && !first.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| group.len() == 3 && are_digits(group))
}

/// Gives the digits times `10 ^ exponent`, rounded to a whole number, if that fits.
fn millionths(digits: &[u8], exponent: i64) -> Option<i64> {
    let Ok(kept) = usize::try_from(digits.len() as i64 + exponent.min(0)) else { return Some(0) };
    let value =
        digits[..kept].iter().try_fold(0_i64, |value, &digit| value.checked_mul(10)?.checked_add(digit.into()))?;
    match value.checked_add(digits.get(kept).is_some_and(|&next| next >= 5).into())? {
        0 => Some(0),
        value => value.checked_mul(10_i64.checked_pow(u32::try_from(exponent.max(0)).ok()?)?),
    }
}

fn read_exponent(text: &str) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    let size = (!digits.is_empty() && are_digits(digits)).then(|| i64::from(digits.parse().unwrap_or(u32::MAX)))?;
    Some(if is_negative { -size } else { size })
}

/// Says whether a text starts with a minus, and gives what follows its sign.
fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix(MINUS_SIGNS) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

pub fn are_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
