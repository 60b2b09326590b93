//! The formatter gives one layout for every file. Only white space, quotes and minus signs change, so meaning and
//! comments are kept.

use ledger_core::syntax::token::{self, TokenKind};
use ledger_core::syntax::{Diagnostic, FileId, FileKind, Mark, Options, Role, parse};

const INDENT: &str = "  ";

/// This is a line that is not blank.
struct WrittenLine<'a> {
    marks: &'a [Mark],
    /// This is its indentation as written.
    margin: &'a str,
    /// This counts the blocks that it is in. A comment has no depth until its neighbours have been seen.
    depth: Option<u8>,
    follows_blank: bool,
}

/// Gives the text indented by two spaces a level, with single spaces and single blank lines; or its syntax errors.
pub fn format(text: &str, kind: FileKind) -> Result<String, Vec<Diagnostic>> {
    let mut parsed = parse(text, FileId(0), kind, Options { marks: true, cursor: None });
    parsed.diagnostics.retain(Diagnostic::is_error);
    if !parsed.diagnostics.is_empty() {
        return Err(parsed.diagnostics);
    }
    let lines = split(text, &parsed.marks, &parsed.depths);
    let mut formatted = String::with_capacity(text.len());
    let mut previous_depth = 0;
    for (line, depth) in lines.iter().zip(depths(&lines)) {
        let ends_block = line.depth == Some(0) && previous_depth > 0;
        if (line.follows_blank || ends_block) && !formatted.is_empty() {
            formatted.push('\n');
        }
        write_line(&mut formatted, text, line, depth);
        previous_depth = depth;
    }
    Ok(formatted)
}

fn split<'a>(text: &'a str, mut marks: &'a [Mark], depths: &[(u32, u8)]) -> Vec<WrittenLine<'a>> {
    let (mut lines, mut depths, mut follows_blank) = (Vec::new(), depths.iter().peekable(), false);
    for range in token::lines(text) {
        let (own, later) =
            marks.split_at(marks.iter().take_while(|mark| (mark.span.start as usize) < range.end).count());
        marks = later;
        if let Some(first) = own.first() {
            let depth = depths.next_if(|(start, _)| *start == first.span.start).map(|&(_, depth)| depth);
            let margin = text[range.start..first.span.start as usize].trim_start_matches(token::has_no_width);
            lines.push(WrittenLine { marks: own, margin, depth, follows_blank });
        }
        follows_blank = own.is_empty();
    }
    lines
}

/// Gives each line's depth. A comment stays level with the code that it was level with.
fn depths(lines: &[WrittenLine]) -> Vec<u8> {
    let code = |line: &WrittenLine<'_>| line.depth.map(|depth| (line.margin.to_owned(), depth));
    let mut depths = Vec::with_capacity(lines.len());
    let mut previous = None;
    for run in lines.split_inclusive(|line| line.depth.is_some()) {
        let next = run.last().and_then(code);
        depths.extend(run.iter().map(|line| {
            let level_with = [&next, &previous].into_iter().flatten().find(|(margin, _)| margin == line.margin);
            let deepest = [&next, &previous].into_iter().flatten().map(|(_, depth)| *depth).max();
            match level_with {
                Some(&(_, depth)) => depth,
                None if line.margin.is_empty() || previous.is_none() => 0,
                None => deepest.unwrap_or(0).max(1),
            }
        }));
        previous = next;
    }
    depths
}

fn write_line(formatted: &mut String, text: &str, line: &WrittenLine, depth: u8) {
    let written = |mark: &Mark| &text[mark.span.start as usize..mark.span.end as usize];
    let start = formatted.len();
    formatted.push_str(&INDENT.repeat(depth.into()));
    for (index, mark) in line.marks.iter().enumerate() {
        let word = written(mark);
        if let Some(before) = index.checked_sub(1).map(|index| &line.marks[index]) {
            let is_joined = matches!(before.role, Role::Prefix | Role::Function)
                || before.role == Role::Punctuation && matches!(written(before), "(" | ".")
                || mark.role == Role::Punctuation && word != "(";
            let gap = text[before.span.end as usize..mark.span.start as usize].chars().count();
            let spaces = if mark.role == Role::Comment && gap > 1 {
                // Comments that were lined up stay in their column.
                let column = line.margin.chars().count()
                    + text[line.marks[0].span.start as usize..mark.span.start as usize].chars().count();
                column.saturating_sub(formatted[start..].chars().count()).max(1)
            } else {
                usize::from(!is_joined || mark.role == Role::Comment)
            };
            formatted.push_str(&" ".repeat(spaces));
        }
        write_word(formatted, word, mark.role);
    }
    formatted.push('\n');
}

fn write_word(formatted: &mut String, word: &str, role: Role) {
    let mut tokens = token::tokens(word, 0..word.len());
    match role {
        Role::Operator | Role::Prefix => formatted.extend(tokens.map(|token| token.word)),
        Role::Text | Role::Path
            if tokens.next().is_some_and(|token| token.kind == TokenKind::Text)
                && !token::unquote(word).contains(['"', '“', '”', '»']) =>
        {
            formatted.extend(["\"", token::unquote(word), "\""]);
        }
        _ => formatted.push_str(word),
    }
}
