//! A sentence or two on each word of the language, from `help.txt`.

use ledger_core::syntax::forms;

/// Sections, each headed `[name]`, of lines of the form `word: help`.
const HELP: &str = include_str!("help.txt");

/// For the keyword that starts a line of this form.
pub fn head(form: &'static str) -> Option<&'static str> {
    find("[heads]", form).or_else(|| find("[heads]", forms::keyword(form)))
}

/// For any other keyword, or a built-in event or reason.
pub fn word(word: &str) -> Option<&'static str> {
    find("[words]", word)
}

pub fn field(name: &str) -> Option<&'static str> {
    find("[fields]", name)
}

pub fn function(name: &str) -> Option<&'static str> {
    find("[functions]", name)
}

fn find(section: &str, word: &str) -> Option<&'static str> {
    let mut lines = HELP.lines().skip_while(|line| *line != section).take_while(|line| !line.is_empty());
    lines.find_map(|line| line.strip_prefix(word)?.strip_prefix(": "))
}
