//! This module gives a sentence or two on each word of the language.
//!
//! The help for a keyword that starts a line is in the table of keywords. That for every other word is in `help.txt`.

use ledger_core::syntax::keywords::Keyword;

/// This text is sections, each headed `[name]`, of lines of the form `word: help`.
const HELP: &str = include_str!("help.txt");

/// Explains a keyword that starts a line.
pub fn head(keyword: &'static Keyword) -> Option<&'static str> {
    Some(keyword.description()?.help)
}

/// Explains any other keyword, or a built-in event or reason.
pub fn word(word: &str) -> Option<&'static str> {
    find("[words]", word)
}

pub fn field(name: &str) -> Option<&'static str> {
    find("[fields]", name)
}

pub fn function(name: &str) -> Option<&'static str> {
    find("[functions]", name)
}

pub fn type_word(name: &str) -> Option<&'static str> {
    find("[types]", name)
}

fn find(section: &str, word: &str) -> Option<&'static str> {
    let mut lines = HELP.lines().skip_while(|line| *line != section).take_while(|line| !line.is_empty());
    lines.find_map(|line| line.strip_prefix(word)?.strip_prefix(": "))
}
