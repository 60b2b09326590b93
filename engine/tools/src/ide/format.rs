//! The formatter gives one layout for every file. Only white space, quotes and minus signs change, so meaning and
//! comments are kept.

use ledger_core::syntax::token::{self, TokenKind};
use ledger_core::syntax::{Diagnostic, FileId, FileKind, Mark, NameKind, Options, Role, parse};
use unicode_width::UnicodeWidthStr;

const INDENT: &str = "  ";
/// A cell that is wider than this does not widen its column.
const MAX_COLUMN_WIDTH: usize = 80;
/// A line that is carried on is indented at most this many levels past its first.
const MAX_CARRIED_LEVELS: u8 = 16;

/// This is a line that is not blank.
struct WrittenLine<'a> {
    text: &'a str,
    marks: &'a [Mark],
    /// This is its indentation as written.
    margin: &'a str,
    /// This counts the blocks that it is in. A comment has no depth until its neighbours have been seen.
    depth: Option<u8>,
    /// This is present if a bracket is open as the line starts, and counts the levels past the line that it carries on.
    carried: Option<u8>,
    follows_blank: bool,
}

/// Gives the text indented by two spaces a level, with single spaces, single blank lines and each table's bars lined
/// up; or its syntax errors.
pub fn format(text: &str, kind: FileKind) -> Result<String, Vec<Diagnostic>> {
    let mut parsed = parse(text, FileId(0), kind, Options { marks: true, cursor: None });
    parsed.diagnostics.retain(Diagnostic::is_error);
    if !parsed.diagnostics.is_empty() {
        return Err(parsed.diagnostics);
    }
    let marks = with_whole_templates(&parsed.marks);
    let lines = split(text, &marks, &parsed.depths);
    let mut depths = depths(&lines.iter().filter(|line| line.carried.is_none()).collect::<Vec<_>>()).into_iter();
    let mut formatted = String::with_capacity(text.len());
    let mut depth = 0;
    for declaration in lines.chunk_by(|_, next| next.depth != Some(0)) {
        let widths = column_widths(declaration);
        for line in declaration {
            let ends_block = line.depth == Some(0) && depth > 0;
            if (line.follows_blank || ends_block) && !formatted.is_empty() {
                formatted.push('\n');
            }
            if line.carried.is_none() {
                depth = depths.next().unwrap_or(0);
            }
            let start = formatted.len();
            formatted.push_str(&INDENT.repeat((depth + line.carried.unwrap_or(0)).into()));
            match line.cells() {
                Some(cells) => write_row(&mut formatted, &cells, &widths),
                None => line.write_code(&mut formatted),
            }
            line.write_comment(&mut formatted, start);
            formatted.push('\n');
        }
    }
    Ok(formatted)
}

/// Makes one mark of each `says` text, with all that is in its braces, so that it is written as it stands.
fn with_whole_templates(marks: &[Mark]) -> Vec<Mark> {
    let (mut merged, mut open): (Vec<Mark>, Option<usize>) = (Vec::with_capacity(marks.len()), None);
    for &mark in marks {
        match (mark.role, open) {
            (Role::Template, Some(first)) => {
                merged.truncate(first + 1);
                merged[first].span.end = mark.span.end;
                continue;
            }
            (Role::Template, None) => open = Some(merged.len()),
            (Role::Head(_), _) => open = None,
            _ => {}
        }
        merged.push(mark);
    }
    merged
}

fn split<'a>(text: &'a str, mut marks: &'a [Mark], depths: &[(u32, u8)]) -> Vec<WrittenLine<'a>> {
    let (mut lines, mut depths, mut follows_blank) = (Vec::new(), depths.iter().peekable(), false);
    // Each open bracket has the level of the line that opened it.
    let mut open: Vec<u8> = Vec::new();
    for range in token::lines(text) {
        let (own, later) =
            marks.split_at(marks.iter().take_while(|mark| (mark.span.start as usize) < range.end).count());
        marks = later;
        if let Some(first) = own.first() {
            let depth = depths.next_if(|(start, _)| *start == first.span.start).map(|&(_, depth)| depth);
            let margin = text[range.start..first.span.start as usize].trim_start_matches(token::has_no_width);
            let mut line = WrittenLine { text, marks: own, margin, depth, carried: None, follows_blank };
            let is_closing = matches!(line.punctuation(first), ")" | "]");
            line.carried = open.last().map(|level| (level + u8::from(!is_closing)).min(MAX_CARRIED_LEVELS));
            for mark in own {
                match line.punctuation(mark) {
                    "(" | "[" => open.push(line.carried.unwrap_or(0)),
                    ")" | "]" => _ = open.pop(),
                    _ => {}
                }
            }
            lines.push(line);
        }
        follows_blank = own.is_empty();
    }
    lines
}

/// Gives each line's depth. A comment stays level with the code that it was level with.
fn depths(lines: &[&WrittenLine]) -> Vec<u8> {
    let code = |line: &&WrittenLine<'_>| line.depth.map(|depth| (line.margin.to_owned(), depth));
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

/// Gives the width, as it is displayed, of each column of the rows among these lines.
fn column_widths(lines: &[WrittenLine]) -> Vec<usize> {
    let mut widths = Vec::new();
    for cells in lines.iter().filter_map(WrittenLine::cells) {
        widths.resize(widths.len().max(cells.len()), 0);
        for (widest, cell) in widths.iter_mut().zip(cells).filter(|(_, cell)| cell.width() <= MAX_COLUMN_WIDTH) {
            *widest = cell.width().max(*widest);
        }
    }
    widths
}

fn write_row(formatted: &mut String, cells: &[&str], widths: &[usize]) {
    for (index, (cell, &width)) in cells.iter().zip(widths).enumerate() {
        formatted.push_str(cell);
        if index + 1 < cells.len() {
            let is_bare = width == 0 && cell.is_empty();
            formatted.push_str(&" ".repeat(width.saturating_sub(cell.width()) + usize::from(!is_bare)));
            formatted.push_str("| ");
        }
    }
    formatted.truncate(formatted.trim_end_matches(' ').len());
}

impl<'a> WrittenLine<'a> {
    fn written(&self, mark: &Mark) -> &'a str {
        &self.text[mark.span.start as usize..mark.span.end as usize]
    }

    /// Gives a mark's text if it is punctuation, and otherwise nothing.
    fn punctuation(&self, mark: &Mark) -> &'a str {
        if mark.role == Role::Punctuation { self.written(mark) } else { "" }
    }

    fn code(&self) -> &'a [Mark] {
        match self.marks {
            [code @ .., last] if last.role == Role::Comment => code,
            code => code,
        }
    }

    /// Gives its cells, blank ones included, if it is a row.
    fn cells(&self) -> Option<Vec<&'a str>> {
        let is_bar = |mark: &Mark| self.punctuation(mark) == "|";
        let first = self.code().first()?;
        let text = |cell: &[Mark]| cell.first().map_or("", |cell| self.written(cell));
        (first.role == Role::Cell || is_bar(first)).then(|| self.code().split(is_bar).map(text).collect())
    }

    fn write_code(&self, formatted: &mut String) {
        let is_tight_division = |a: &Mark, b: &Mark| {
            let is_pair = |number: &Mark, sign: &Mark| number.role == Role::Number && self.written(sign) == "/";
            a.span.end == b.span.start && (is_pair(a, b) || is_pair(b, a))
        };
        let mut before = None;
        for run in self.code().chunk_by(is_tight_division) {
            // Spaces in `110/180/250` would silence the warning that it is not a list of ranks.
            let is_ranks = run.len() >= 5 && run.len() % 2 == 1 && run[0].role == Role::Number;
            for (index, mark) in run.iter().enumerate() {
                if before.replace(mark).is_some_and(|before| !(is_ranks && index > 0 || self.is_joined(before, mark))) {
                    formatted.push(' ');
                }
                write_word(formatted, self.written(mark), mark.role);
            }
        }
    }

    /// Says whether two neighbours are written with no space between them.
    fn is_joined(&self, before: &Mark, mark: &Mark) -> bool {
        if before.role == Role::Prefix || matches!(self.punctuation(before), "(" | "[" | ".") {
            return true;
        }
        match (self.punctuation(mark), before.role) {
            ("(", Role::Function | Role::Name(NameKind::Action | NameKind::Table)) => true,
            // After `raise`, a bracket opens the amount.
            ("(", Role::Name(NameKind::Event)) => self.depth == Some(0),
            ("(" | "", _) | ("[", Role::Head(_) | Role::Keyword | Role::Operator) => false,
            // A bracket that touches a value indexes it, and one that does not starts a list.
            ("[", _) => before.span.end == mark.span.start && self.punctuation(before) != ",",
            _ => true,
        }
    }

    /// Writes its comment, if it has one, after the code that has been written from `start` on.
    fn write_comment(&self, formatted: &mut String, start: usize) {
        let Some(comment) = self.marks.last().filter(|mark| mark.role == Role::Comment) else { return };
        if let [first, .., last] | [first @ last] = self.code() {
            let length_from = |from: u32| self.text[from as usize..comment.span.start as usize].chars().count();
            // Comments that were lined up stay in their column.
            let is_lined_up = length_from(last.span.end) > 1;
            let column = if is_lined_up { self.margin.chars().count() + length_from(first.span.start) } else { 0 };
            let spaces = column.saturating_sub(formatted[start..].chars().count()).max(1);
            formatted.push_str(&" ".repeat(spaces));
        }
        formatted.push_str(self.written(comment));
    }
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
