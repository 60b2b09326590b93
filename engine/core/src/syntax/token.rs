//! This is the tokenizer. It knows no keywords: every one is contextual.

use std::ops::Range;

/// This says what sort of text a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// This is digits, with whatever unit is joined to them.
    Number,
    Text,
    UnclosedText,
    Symbol,
    /// This is another language's way to write a symbol or keyword, such as `==` or `&&`.
    StandIn,
    Comment,
    Unknown,
    /// This is what the parser sees past a line's last token.
    End,
}

/// A token is one word, number, text or symbol of a line.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// This is the token as written, except that a symbol or stand-in has the language's own spelling.
    pub word: &'a str,
    pub start: u32,
    pub end: u32,
}

const SYMBOLS: [&str; 18] =
    ["!=", "<=", ">=", "+", "-", "*", "/", "^", "=", "<", ">", "(", ")", "[", "]", ",", ".", ":"];

const STAND_INS: [(&str, &str); 15] = [
    ("==", "="),
    ("<>", "!="),
    ("=>", ">="),
    ("=<", "<="),
    ("&&", "and"),
    ("||", "or"),
    ("≠", "!="),
    ("≤", "<="),
    ("≥", ">="),
    ("×", "*"),
    ("÷", "/"),
    ("±", "+-"),
    ("（", "("),
    ("）", ")"),
    ("，", ","),
];

/// Gives each line's bytes, without its `\n`, `\r\n` or `\r`. Text that ends in one of those has an empty last line.
pub fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let rest = &text.as_bytes()[start..];
        let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        next = length.map(|length| start + length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 });
        Some(start..start + length.unwrap_or(rest.len()))
    })
}

/// Gives the tokens of part of one line.
pub fn tokens(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    let mut rest = &text[range.clone()];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_space);
        let start = range.end - rest.len();
        let (kind, length, spelling) = scan(rest, rest.chars().next()?);
        let word = spelling.unwrap_or(&rest[..length]);
        rest = &rest[length..];
        Some(Token { kind, word, start: start as u32, end: (start + length) as u32 })
    })
}

/// Gives the tokens of a text that may run over several lines, as a line with an open bracket does.
pub fn tokens_of_lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Token<'_>> {
    lines(&text[range.clone()]).flat_map(move |line| tokens(text, range.start + line.start..range.start + line.end))
}

/// Reads the next token: its kind, its length in bytes, and the language's own spelling of it if it is a symbol.
fn scan(rest: &str, first: char) -> (TokenKind, usize, Option<&'static str>) {
    let run = |from: usize, keep: fn(char) -> bool| rest[from..].find(|c| !keep(c)).map_or(rest.len(), |at| from + at);
    let digit_at = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    if first == '#' {
        (TokenKind::Comment, rest.trim_end_matches(is_space).len(), None)
    } else if first.is_ascii_digit() {
        let mut end = run(0, |c| c.is_ascii_digit());
        while rest[end..].starts_with('.') && digit_at(end + 1) {
            end = run(end + 1, |c| c.is_ascii_digit());
        }
        (TokenKind::Number, run(end, |c| is_name_part(c) || c == '%'), None)
    } else if is_name_start(first) {
        (TokenKind::Name, run(0, is_name_part), None)
    } else if let Some((kind, length)) = quoted(rest, first) {
        (kind, length, None)
    } else if matches!(first, '−' | '–' | '‑' | '‐') {
        // Word processors and web pages turn a minus into one of these.
        (TokenKind::Symbol, first.len_utf8(), Some("-"))
    } else if let Some((written, meant)) = STAND_INS.iter().find(|(written, _)| rest.starts_with(written)) {
        (TokenKind::StandIn, written.len(), Some(meant))
    } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        (TokenKind::Symbol, symbol.len(), None)
    } else {
        (TokenKind::Unknown, first.len_utf8(), None)
    }
}

/// Reads a quoted text. It ends at the quote that matches its opening one, or failing that at any quote.
fn quoted(rest: &str, opening: char) -> Option<(TokenKind, usize)> {
    let closing = match opening {
        '"' => '"',
        '“' | '”' => '”',
        '„' => '“',
        '«' => '»',
        _ => return None,
    };
    // The search for the match is bounded, or a line of unmatched quotes would take quadratic time.
    const FURTHEST_MATCH_CHARS: usize = 1000;
    let after_opening = || rest.char_indices().skip(1);
    let matching = after_opening().take(FURTHEST_MATCH_CHARS).find(|&(_, c)| c == closing);
    Some(match matching.or_else(|| after_opening().find(|&(_, c)| matches!(c, '"' | '“' | '”' | '»'))) {
        Some((at, quote)) => (TokenKind::Text, at + quote.len_utf8()),
        None => (TokenKind::UnclosedText, rest.len()),
    })
}

/// Gives what stands between a text token's quotes.
pub fn unquote(word: &str) -> &str {
    let mut inside = word.chars();
    inside.next();
    inside.next_back();
    inside.as_str()
}

/// Undoes what a word processor does to spaces and quotes, so that a text equals the same text typed plainly.
pub fn plain(text: &str) -> String {
    let straighten = |c| match c {
        '\u{a0}' | '\u{202f}' => ' ',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other,
    };
    text.chars().map(straighten).collect()
}

pub fn is_space(c: char) -> bool {
    c.is_whitespace() || has_no_width(c)
}

/// Says whether a character is one of the invisible marks that come with pasted text or joined files.
pub fn has_no_width(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{c}' | '\u{1a}')
}

fn is_name_start(c: char) -> bool {
    c == '_' || unicode_ident::is_xid_start(c)
}

pub fn is_name_part(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(is_name_start) && word.chars().all(is_name_part)
}
