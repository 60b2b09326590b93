//! This module says how far to indent a line as it is typed. It reads only the nearest lines above, and does not parse.
//!
//! Each function takes those lines nearest first, and gives `None` where the indentation is best left as it is.

use ledger_core::syntax::keywords::{self, DECLARATIONS, EFFECT, Keyword, PLAY_FILE};
use ledger_core::syntax::token;

/// This is how many spaces one level is.
pub const LEVEL: u32 = 2;
/// These words are taken to stand at the margin only after a blank line, since they can also start an indented one.
const AMBIGUOUS_WORDS: [&str; 3] = ["tags", "damage", "rate"];

fn margin_words() -> impl Iterator<Item = &'static str> {
    DECLARATIONS.keywords.iter().chain(PLAY_FILE.keywords).map(Keyword::word)
}

/// Lists the words that head a block directly in an effect. Those that stand alone may be the start of a longer name.
fn rule_words() -> impl Iterator<Item = &'static str> {
    EFFECT.keywords.iter().filter(|keyword| keyword.heads_block && keyword.form.contains(' ')).map(Keyword::word)
}

/// Gives a regular expression for the start of a line that [`of_line`] may move, just as it has been typed.
pub fn moving_pattern() -> String {
    format!(r"^\s+(({}) |setup|[)\]])$", margin_words().chain(rule_words()).collect::<Vec<_>>().join("|"))
}

/// Counts the spaces that a line starts with.
pub fn depth(line: &str) -> u32 {
    (line.len() - line.trim_start_matches(' ').len()) as u32
}

pub fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// Gives the indentation of a new line. The first of the lines is the one that has just been ended, and `rest` is what
/// moves down from it.
pub fn of_new_line(above: &[String], rest: &str) -> Option<u32> {
    let ended = above.first().filter(|ended| is_code(ended) && !ended.starts_with('\t'))?;
    if let Some(head) = head_of_rows(above) {
        return Some(depth(head) + LEVEL);
    } else if let Some(opener) = opener(above) {
        return Some(depth(opener) + if starts_closing(rest) { 0 } else { LEVEL });
    }
    let statement = statement(above);
    let first = statement.last()?;
    let words: Vec<_> = statement.iter().rev().flat_map(|line| words_of(line)).collect();
    let after_brackets = words.rsplit(|word| *word == ")").next().unwrap_or_default();
    let heads_block = match words.first().copied()? {
        _ if !is_at_margin(first) && declaration(above) == Some("formula") => false,
        "table" | "matrix" => !after_brackets.contains(&"from"),
        "formula" => words.len() == 2 || words.last() == Some(&")") && !has_value(&words),
        word => keywords::all().any(|keyword| keyword.heads_block && keyword.word() == word),
    };
    (heads_block || first != ended).then(|| depth(first) + if heads_block { LEVEL } else { 0 })
}

/// Gives the indentation of a line whose first word has been typed.
pub fn of_line(line: &str, above: &[String]) -> Option<u32> {
    let first = line.split_whitespace().next()?;
    let follows_blank = above.first().is_none_or(|line| line.trim().is_empty());
    let opener = opener(above).filter(|_| head_of_rows(above).is_none());
    if starts_closing(line) {
        opener.filter(|opener| !opener.starts_with('\t')).map(depth)
    } else if !follows_blank && (opener.is_some() || AMBIGUOUS_WORDS.contains(&first) || holds_any_word(above)) {
        None
    } else if margin_words().any(|word| word == first) {
        Some(0)
    } else if rule_words().any(|word| word == first) {
        code(above).map(depth).take_while(|&depth| depth > 0).min()
    } else {
        None
    }
}

fn code(lines: &[String]) -> impl Iterator<Item = &str> {
    lines.iter().map(String::as_str).filter(|line| is_code(line))
}

fn words_of(line: &str) -> impl Iterator<Item = &str> {
    token::tokens(line, 0..line.len()).filter(|token| token.kind != token::TokenKind::Comment).map(|token| token.word)
}

/// Gives the first word of the nearest line at the margin.
fn declaration(above: &[String]) -> Option<&str> {
    words_of(code(above).find(|line| is_at_margin(line))?).next()
}

fn starts_closing(line: &str) -> bool {
    line.trim_start().starts_with([')', ']'])
}

fn is_at_margin(line: &str) -> bool {
    line.starts_with(char::is_alphabetic)
}

/// Gives 1 for an opening bracket, and -1 for a closing one.
fn bracket(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"))
}

/// Says whether a formula's line has an `=` outside its brackets.
fn has_value(words: &[&str]) -> bool {
    let mut open = 0;
    words.iter().any(|word| {
        open += bracket(word);
        open == 0 && *word == "="
    })
}

/// Finds the line with the innermost bracket that is still open. The lines that carry it on are deeper than it.
fn opener(above: &[String]) -> Option<&str> {
    let (mut open, mut least) = (0, u32::MAX);
    for line in code(above) {
        for word in words_of(line).collect::<Vec<_>>().into_iter().rev() {
            open += bracket(word);
            if open > 0 {
                return (depth(line) < least).then_some(line);
            }
        }
        if is_at_margin(line) {
            break;
        } else if !starts_closing(line) {
            least = least.min(depth(line));
        }
    }
    None
}

/// Gives the nearest line of code, with those that it carries on, nearest first.
fn statement(above: &[String]) -> Vec<&str> {
    let (mut lines, mut open) = (Vec::new(), 0);
    for line in code(above) {
        lines.push(line);
        open += words_of(line).map(bracket).sum::<i32>();
        if open >= 0 || is_at_margin(line) {
            break;
        }
    }
    if open < 0 {
        lines.truncate(1);
    }
    lines
}

/// Finds the head of the table or the matrix that the nearest line is a row of.
fn head_of_rows(above: &[String]) -> Option<&str> {
    let lines: Vec<_> = code(above).collect();
    let head = lines.iter().position(|line| is_at_margin(line))?;
    matches!(words_of(lines[head]).next()?, "table" | "matrix").then_some(())?;
    let mut open = 0;
    let mut from_head = lines[..=head].iter().skip(1).rev();
    from_head
        .any(|line| {
            open += words_of(line).map(bracket).sum::<i32>();
            open <= 0
        })
        .then_some(lines[head])
}

/// Says whether the next line may start with any word, being a row or the value of a formula.
fn holds_any_word(above: &[String]) -> bool {
    let expects_block = || of_new_line(above, "").is_some_and(|depth| depth > 0);
    match declaration(above) {
        Some("table" | "matrix") => expects_block(),
        Some("formula") => {
            expects_block() || statement(above).last().and_then(|line| words_of(line).next()) == Some("let")
        }
        _ => false,
    }
}
