//! This module parses numbers, texts and paths.

use super::Parser;
use crate::number::Number;
use crate::syntax::token::{self, TokenKind};
use crate::syntax::tree::{ExprKind, Name, TimeUnit};
use crate::syntax::{Diagnostic, Expected, Role, Span};

impl Parser<'_> {
    /// Reads a number, with its unit if it has one.
    pub(super) fn number(&mut self) -> ExprKind {
        let token = self.take(Role::Number);
        let span = self.span_of(token);
        let (digits, unit) = split_unit(token.word);
        if unit.is_empty() && !self.line.in_list && self.refuse_separator(span) {
            return ExprKind::Missing;
        }
        if digits.matches('.').nth(1).is_some() {
            self.report(thousands(span, token.word, '.'));
            return ExprKind::Missing;
        }
        let Some((value, is_exact)) = value_of(digits, if unit == "%" { 4 } else { 6 }) else {
            let error = Diagnostic::error(span, "this number is too large");
            self.report(error.hint(format!("the largest is {}", Number::MAX)));
            return ExprKind::Missing;
        };
        if !is_exact {
            self.report(Diagnostic::warning(span, format!("numbers have six decimal places, so this is {value}")));
        }
        match unit {
            "" | "%" => ExprKind::Number(value),
            "s" => ExprKind::Duration(value, TimeUnit::Seconds),
            "ms" => ExprKind::Duration(value, TimeUnit::Milliseconds),
            "t" => ExprKind::Duration(value, TimeUnit::Ticks),
            _ => {
                self.report(unknown_unit(span, digits, unit));
                ExprKind::Missing
            }
        }
    }

    /// Reports `0,25`, `1,000` or `1'000`, where no list could make the comma a separator.
    fn refuse_separator(&mut self, first: Span) -> bool {
        let (separator, mut groups) = (self.peek().word, vec![self.written(first)]);
        while matches!(separator, "," | "'" | "’") && self.at_separator_between_digits(separator) {
            self.take(Role::Invalid);
            groups.push(self.take(Role::Number).word);
        }
        let [_, second, later @ ..] = groups.as_slice() else { return false };
        // From the tokens and not the text, in which the comma may be a full-width one.
        let (span, written) = (self.span(first.start, self.line.taken_to), &groups.join(separator));
        let could_be_thousands = !written.starts_with('0')
            && second.split('.').map(split_unit).next().is_some_and(|(digits, _)| digits.len() == 3);
        self.report(if separator != "," || !later.is_empty() || second.contains('.') {
            thousands(span, written, separator.chars().next().unwrap_or(','))
        } else if could_be_thousands {
            let (whole, decimal) = (written.replace(',', ""), written.replace(',', "."));
            Diagnostic::error(span, "a number has no decimal comma and no thousands separator")
                .hint(format!("write `{whole}` or `{decimal}`"))
        } else {
            Diagnostic::error(span, "a decimal comma: numbers are written with a point")
                .suggest(&written.replace('.', "").replace(',', "."))
        });
        true
    }

    pub(super) fn at_separator_between_digits(&self, separator: &str) -> bool {
        let previous = self.line.at.checked_sub(1).map(|at| self.line.tokens[at]);
        previous.is_some_and(|token| token.kind == TokenKind::Number && split_unit(token.word).1.is_empty())
            && self.peek().word == separator
            && self.ahead(1).kind == TokenKind::Number
            && self.is_joined(0)
            && self.is_joined(1)
    }

    pub(super) fn text(&mut self) -> Name {
        if self.peek().kind != TokenKind::Text {
            self.expected("text in quotes");
            return self.missing_name();
        }
        let token = self.take(Role::Text);
        Name { text: token::plain(token::unquote(token.word)), span: self.span_of(token) }
    }

    /// Reads a path, which is quoted or runs up to the next space.
    pub(super) fn path(&mut self) -> Name {
        self.offer(Expected::Path);
        let first = self.peek();
        if matches!(first.kind, TokenKind::End | TokenKind::UnclosedText) || matches!(first.word, "'" | "‘") {
            self.expected("a file's path");
            return self.missing_name();
        }
        if first.kind == TokenKind::Text {
            self.take(Role::Path);
            let text = token::unquote(first.word).to_owned();
            if text.is_empty() {
                self.fail(Diagnostic::error(self.span_of(first), "this path is empty"));
            }
            return Name { text, span: self.span_of(first) };
        }
        let rest = self.written(self.rest_of_line(first.start));
        let code = rest.split('#').next().unwrap_or(rest).trim_end_matches(token::is_space);
        let span = self.span(first.start, first.start + code.len() as u32);
        self.mark(span, Role::Path);
        self.line.taken_to = span.end;
        self.read_tokens_from(span.end);
        if code.contains(token::is_space) {
            self.report(Diagnostic::error(span, "a path with spaces goes in quotes").suggest(&format!("\"{code}\"")));
        }
        Name { text: code.to_owned(), span }
    }
}

fn split_unit(word: &str) -> (&str, &str) {
    word.split_at(word.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(word.len()))
}

/// Gives the digits with the point moved right by `places`, as millionths, and whether no digit was rounded away.
fn value_of(digits: &str, places: usize) -> Option<(Number, bool)> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (kept, dropped) = fraction.split_at(fraction.len().min(places));
    let mut scaled = whole.bytes().chain(kept.bytes()).chain(std::iter::repeat_n(b'0', places - kept.len()));
    let millionths = scaled.try_fold(0i64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()))?;
    let rounded = millionths.checked_add(dropped.starts_with(['5', '6', '7', '8', '9']).into())?;
    Some((Number::from_millionths(rounded), dropped.bytes().all(|digit| digit == b'0')))
}

/// Gives `1080` for `1,080`, if the comma could group thousands.
pub fn without_thousands_separator(written: &str) -> Option<String> {
    let (before, after) = written.split_once(',')?;
    let groups =
        before.len() <= 3 && !before.starts_with('0') && after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    groups.then(|| format!("{before}{after}"))
}

fn thousands(span: Span, written: &str, separator: char) -> Diagnostic {
    Diagnostic::error(span, "a number has no thousands separator").suggest(&written.replace(separator, ""))
}

/// Gives the unit that a word stands for.
pub fn unit_meant(word: &str) -> Option<&'static str> {
    Some(match word.to_ascii_lowercase().as_str() {
        "%" | "percent" => "%",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "ms" | "milliseconds" => "ms",
        "t" | "tick" | "ticks" | "turn" | "turns" => "t",
        _ => return None,
    })
}

pub fn remainder(span: Span, left: &str, right: &str) -> Diagnostic {
    Diagnostic::error(span, "`%` is a percentage, not a remainder").suggest(&format!("mod({left}, {right})"))
}

fn unknown_unit(span: Span, digits: &str, unit: &str) -> Diagnostic {
    if let Some(divisor) = unit.strip_prefix('%').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        return remainder(span, digits, divisor);
    }
    if unit.starts_with('_') {
        return thousands(span, &format!("{digits}{unit}"), '_');
    }
    // The `f` of `0.5f` is a habit from C# and C++.
    let meant = unit_meant(unit).or((unit == "f").then_some(""));
    let is_miscased = meant.is_some_and(|meant| meant.eq_ignore_ascii_case(unit));
    let problem = if is_miscased { "is in the wrong case: units are lower case" } else { "is not a unit" };
    let error = Diagnostic::error(span, format!("`{unit}` {problem}"));
    match meant {
        Some(meant) => error.suggest(&format!("{digits}{meant}")),
        None => error.hint("a number may end in `%`, `s`, `ms` or `t`, and a name does not start with a digit"),
    }
}
