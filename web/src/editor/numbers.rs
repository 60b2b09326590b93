//! This module finds a number in a line of text, and steps it up and down in the way that it was written.

use std::ops::Range;

/// Numbers with more digits than this are left alone, since the engine cannot hold them.
const MAX_DIGITS: usize = 18;

/// This is a number as it stands in a line, without its unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenNumber {
    /// These are its bytes in the line, with its minus sign.
    pub range: Range<usize>,
    /// This is its value with the decimal point left out.
    digits: i64,
    decimals: usize,
}

impl WrittenNumber {
    /// Finds the number that a byte is in or beside. A unit counts as part of its number, and a name holds no number.
    pub fn at(line: &str, byte: usize) -> Option<Self> {
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '%');
        let before = line.get(..byte)?.trim_end_matches(is_word);
        let word = &line[before.len()..];
        let written =
            word[..word.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(word.len())].trim_end_matches('.');
        let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
        if whole.is_empty() || whole.len() + fraction.len() > MAX_DIGITS {
            return None;
        }
        let digits: i64 = format!("{whole}{fraction}").parse().ok()?;
        let is_negative = before.strip_suffix('-').is_some_and(|rest| rest.ends_with([' ', '(', ',']));
        Some(Self {
            range: before.len() - usize::from(is_negative)..before.len() + written.len(),
            digits: if is_negative { -digits } else { digits },
            decimals: fraction.len(),
        })
    }

    /// Gives the text of this number after so many steps.
    ///
    /// A step is one in the last place, or in the third if the number ends in zeros past that. A number that is not
    /// negative stops at 0, since most amounts and all durations must.
    pub fn stepped(&self, steps: i64) -> String {
        let mut step = 1;
        while self.digits.abs() / step >= 1000 && self.digits % (step * 10) == 0 {
            step *= 10;
        }
        let lowest = if self.digits < 0 { -i64::MAX } else { 0 };
        let digits = self.digits.saturating_add(steps.saturating_mul(step)).max(lowest);
        let mut text = format!("{:0width$}", digits.abs(), width = self.decimals + 1);
        if self.decimals > 0 {
            text.insert(text.len() - self.decimals, '.');
        }
        if digits < 0 { format!("-{text}") } else { text }
    }
}
