//! This module deals with file names, and the `catalog`, `include`, `table` and `matrix` lines that hold them.

use std::ops::Range;

use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::token;
use ledger_tools::share::is_safe_path;
use ledger_worker::protocol::Files;

pub fn is_play(path: &str) -> bool {
    has_extension(path, "play")
}

pub fn is_rules(path: &str) -> bool {
    has_extension(path, "ledger")
}

fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Says why a file cannot have this path, as a sentence.
pub fn objection(path: &str) -> Option<String> {
    if ["xlsx", "xlsm", "xls", "ods", "numbers"].iter().any(|extension| has_extension(path, extension)) {
        Some(format!("“{path}” is a workbook. Save the sheet that you need as CSV."))
    } else if !is_play(path) && !is_rules(path) && !is_sheet(path) {
        Some(format!("“{path}” does not end in .ledger or .play, or in .csv or .tsv for a sheet."))
    } else if !is_safe_path(path) || path.contains('#') {
        Some(format!("“{path}” cannot be a file’s name on every system. Use letters, digits, spaces, - and _."))
    } else {
        None
    }
}

/// Gives the file that a play file's `catalog` line names, if it is there.
pub fn catalog_of(files: &Files, play_file: &str) -> Option<String> {
    references(play_file, files.get(play_file)?).map(|(_, path)| path).find(|path| files.contains_key(path))
}

/// Gives each path that a file names: where it is written, quotes included, and the file that it leads to.
pub fn references<'a>(path: &'a str, text: &'a str) -> impl Iterator<Item = (Range<usize>, String)> + 'a {
    let keyword = if is_play(path) { "catalog" } else { "include" };
    let text = if is_sheet(path) { "" } else { text };
    let mut next_line = 0;
    text.split_inclusive('\n').filter_map(move |line| {
        let line_start = next_line;
        next_line += line.len();
        let rest = match line.split_once(char::is_whitespace)? {
            (first, rest) if first == keyword => rest.trim_start(),
            ("table" | "matrix", _) => after_from(line)?.trim_start(),
            _ => return None,
        };
        let written = rest.split('#').next()?.trim_end();
        let start = line_start + line.len() - rest.len();
        Some((start..start + written.len(), resolve(path, written.trim_matches(['"', '“', '”']))))
    })
}

/// Gives what follows the `from` of a table or a matrix. The table or a column may have that name too.
fn after_from(line: &str) -> Option<&str> {
    let mut depth = 0;
    let from = token::tokens(line, 0..line.len()).skip(2).find(|token| {
        depth += i32::from(token.word == "(") - i32::from(token.word == ")");
        depth == 0 && token.word == "from"
    });
    line.get(from?.end as usize..)
}

fn resolve(from: &str, written: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in written.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// Gives what the file `from` writes to name the file `to`.
pub fn reference(from: &str, to: &str) -> String {
    let (mut from_folder, to): (Vec<_>, Vec<_>) = (from.split('/').collect(), to.split('/').collect());
    from_folder.pop();
    let shared = from_folder.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    let path = "../".repeat(from_folder.len() - shared) + &to[shared..].join("/");
    if is_play(from) && !path.contains(char::is_whitespace) { path } else { format!("\"{path}\"") }
}
