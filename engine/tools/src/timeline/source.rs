//! Finds lines and blocks in the text of a play file. A line with an open bracket may run over several.

use std::ops::Range;

use ledger_core::syntax::token::{TokenKind, tokens_of_lines};

/// Gives a line as one line of text, without the breaks and the comments inside its brackets.
pub fn one_line(text: &str) -> String {
    if !text.contains('\n') {
        return text.to_owned();
    }
    let (mut joined, mut copied) = (String::new(), 0);
    for token in tokens_of_lines(text, 0..text.len()).filter(|token| token.kind != TokenKind::Comment) {
        let (gap, word) = (&text[copied..token.start as usize], &text[token.start as usize..token.end as usize]);
        if !gap.contains('\n') {
            joined += gap;
        } else if !joined.ends_with(['(', '[']) && !word.starts_with([')', ']']) {
            joined.push(' ');
        }
        joined += word;
        copied = token.end as usize;
    }
    joined
}

/// Splits a line at the first use of a word that is in no text, comment or bracket.
pub(super) fn after_word<'a>(line: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0;
    let found = tokens_of_lines(line, 0..line.len()).find(|token| {
        depth += nesting(token.word);
        depth == 0 && token.word == word
    })?;
    Some((line[..found.start as usize].trim_end(), line[found.end as usize..].trim_start()))
}

/// Gives the line that holds a byte, and where it starts.
pub(super) fn line_around(text: &str, offset: u32) -> (usize, &str) {
    let before = &text.as_bytes()[..text.len().min(offset as usize)];
    let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    (start, text[start..].lines().next().unwrap_or_default())
}

pub(super) fn end_of_line(text: &str, offset: u32) -> u32 {
    let (start, line) = line_around(text, offset);
    (start + line.len()) as u32
}

/// Finds the end of a line or, if it heads a block, of the last line of that block and of its `else` branches.
pub fn end_of_block(text: &str, head: u32) -> u32 {
    let depth = indent_of(line_around(text, head).1).len();
    let mut end = end_of_line(text, head);
    for (start, line) in code_lines(text, end) {
        let is_else = indent_of(line).len() == depth && first_word(line) == "else";
        if indent_of(line).len() <= depth && !is_else && !closes_a_bracket(line) {
            break;
        }
        end = end_of_line(text, start);
    }
    end
}

/// Gives the lines from a byte on that hold more than a comment, each with where it starts.
pub(super) fn code_lines(text: &str, from: u32) -> impl Iterator<Item = (u32, &str)> {
    let lines = text.get(from as usize..).unwrap_or_default().split_inclusive('\n');
    let placed = lines.scan(from, |next, line| Some((std::mem::replace(next, *next + line.len() as u32), line)));
    placed.filter(|(_, line)| !matches!(line.trim_start().chars().next(), None | Some('#')))
}

/// Gives the lines under a block's head, each with its indentation and with any lines that its brackets carry it over.
pub fn lines_under(block: &str) -> Vec<&str> {
    let (mut lines, mut open) = (Vec::<Range<usize>>::new(), 0);
    for (start, line) in code_lines(block, 0) {
        let range = start as usize..start as usize + line.trim_end().len();
        let goes_on = |last: &Range<usize>| {
            open > 0 && (closes_a_bracket(line) || indent_of(line).len() > indent_of(&block[last.clone()]).len())
        };
        match lines.last_mut().filter(|last| goes_on(last)) {
            Some(last) => last.end = range.end,
            None => {
                lines.push(range.clone());
                open = 0;
            }
        }
        open += tokens_of_lines(block, range).map(|token| nesting(token.word)).sum::<i32>();
    }
    lines.into_iter().skip(1).map(|range| &block[range]).collect()
}

/// Finds where a new test goes in order to have the same `setup` as the one at `head`: at the end of the file, unless
/// another `setup` comes before that.
pub fn place_for_test_like(text: &str, head: u32) -> u32 {
    let is_replaced = declarations(text).any(|(start, line)| start > head && first_word(line) == "setup");
    if is_replaced { end_of_block(text, head) } else { text.len() as u32 }
}

/// Gives the head of each of a file's declarations, with where it starts.
pub(super) fn declarations(text: &str) -> impl Iterator<Item = (u32, &str)> {
    code_lines(text, 0).filter(|(_, line)| indent_of(line).is_empty() && !closes_a_bracket(line))
}

/// Chooses the play to show for a byte of its file, by its place among the file's tests. A line that several
/// may run keeps the current one, if that can run it.
pub fn play_for(text: &str, offset: u32, current: u32) -> Option<u32> {
    let is_test = |word: &str| matches!(word, "play" | "trial" | "search");
    let words = || declarations(text).map(|(start, line)| (start, first_word(line)));
    let (above, below) = (|| words().take_while(|head| head.0 <= offset), words().skip_while(|head| head.0 <= offset));
    let tests_above = above().filter(|head| is_test(head.1)).count() as u32;
    match above().last()?.1 {
        "setup" => {
            let users = below.take_while(|head| head.1 != "setup").filter(|head| is_test(head.1)).count() as u32;
            let is_a_user = (tests_above..tests_above + users).contains(&current);
            (users > 0).then_some(if is_a_user { current } else { tests_above })
        }
        "action" | "formula" => Some(current),
        _ => tests_above.checked_sub(1),
    }
}

pub(super) fn first_word(line: &str) -> &str {
    line.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Gives 1 for a word that opens a bracket, and -1 for one that closes it.
fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"))
}

fn closes_a_bracket(line: &str) -> bool {
    line.trim_start().starts_with([')', ']'])
}
