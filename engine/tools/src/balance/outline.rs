//! This module reads a `.ledger` file as lines of tokens, each with its block.

use ledger_core::syntax::{FileId, FileKind, Mark, Options, Role, Source, Span, parse};

/// A line is quoted up to this many characters.
const MAX_QUOTED_CHARS: usize = 120;

/// This is a line of code, with any lines that carry it on.
pub struct OutlineLine<'a> {
    /// This leaves out its indentation, its last comment and its block.
    pub span: Span,
    /// This is the keyword that it starts with, or is empty.
    pub keyword: &'a str,
    /// These are its tokens, without comments. There is at least one.
    pub tokens: Vec<(&'a str, Mark)>,
    /// This is the index of the line that heads its block.
    pub parent: Option<usize>,
    /// This is the index of the first line after its own block.
    pub block_end: usize,
}

/// Gives a file's lines in order, without the rows of its tables and matrices.
pub fn outline(source: &Source, file: FileId) -> Vec<OutlineLine<'_>> {
    let parsed = parse(&source.text, file, FileKind::Ledger, Options { marks: true, cursor: None });
    let mut marks = parsed.marks.into_iter().filter(|mark| mark.role != Role::Comment).peekable();
    let (mut lines, mut open): (Vec<OutlineLine>, Vec<usize>) = (Vec::new(), Vec::new());
    for (index, &(_, depth)) in parsed.depths.iter().enumerate() {
        let end = parsed.depths.get(index + 1).map_or(u32::MAX, |&(start, _)| start);
        let own = std::iter::from_fn(|| marks.next_if(|mark| mark.span.start < end));
        let text = |span: Span| source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
        let tokens: Vec<_> = own.map(|mark| (text(mark.span), mark)).collect();
        open.truncate(depth.into());
        let parent = open.last().copied();
        let is_row = parent.is_some_and(|parent| matches!(lines[parent].keyword, "table" | "matrix"));
        let (Some(&(word, first)), Some(&(_, last)), false) = (tokens.first(), tokens.last(), is_row) else { continue };
        let keyword = if matches!(first.role, Role::Head(_)) { word } else { "" };
        open.push(lines.len());
        lines.push(OutlineLine { span: first.span.to(last.span), keyword, tokens, parent, block_end: 0 });
        let count = lines.len();
        open.iter().for_each(|&head| lines[head].block_end = count);
    }
    lines
}

impl OutlineLine<'_> {
    /// Says whether it is only for a player's eyes, as a cue or a description is.
    pub fn is_presentation(&self) -> bool {
        matches!(self.keyword, "cue" | "says")
    }

    /// Gives its tokens with one space between each two, so that layout and comments make no difference.
    pub fn words(&self) -> String {
        self.tokens.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" ")
    }

    /// Gives its text on one line, without comments.
    pub fn text(&self) -> String {
        self.characters().collect()
    }

    /// Gives the same, cut short if it is long.
    pub fn quoted(&self) -> String {
        shortened(self.characters())
    }

    fn characters(&self) -> impl Iterator<Item = char> {
        let mut end = self.span.start;
        self.tokens.iter().flat_map(move |(word, mark)| {
            let has_gap = std::mem::replace(&mut end, mark.span.end) < mark.span.start;
            has_gap.then_some(' ').into_iter().chain(word.chars())
        })
    }
}

/// Puts a text on one line, cut short if it is long.
pub fn quoted(text: &str) -> String {
    shortened(text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1))
}

fn shortened(mut characters: impl Iterator<Item = char>) -> String {
    let start: String = characters.by_ref().take(MAX_QUOTED_CHARS).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
