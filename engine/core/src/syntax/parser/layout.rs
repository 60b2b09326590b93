//! This module reads lines, indentation and blocks.

use super::{LineState, MAX_BLOCK_DEPTH, MAX_TOKENS, Parsed, Parser};
use crate::syntax::token::{self, TokenKind};
use crate::syntax::tree::SyntaxLine;
use crate::syntax::{Diagnostic, FileId, Mark, NameKind, Role, Span};

/// This is a line that holds code.
#[derive(Clone, Copy)]
pub struct RawLine {
    pub margin: u32,
    start: u32,
    end: u32,
    indent: u32,
}

/// Parses with each likely width of a tab, and keeps the best result. A tab's width matters only in a file that also
/// indents with spaces. There, the width that makes sense of the blocks is taken, and it is an error if two widths make
/// different sense.
pub fn with_best_tab_width(text: &str, file: FileId, parse: impl Fn(u32) -> (Parsed, usize)) -> Parsed {
    let margins = || {
        token::lines(text).filter_map(|line| {
            let width = text[line.clone()].find(|c| !token::is_space(c))?;
            (!text[line.start + width..].starts_with('#')).then(|| &text[line.start..line.start + width])
        })
    };
    let (mut best, mut fewest_errors) = parse(4);
    let is_plain_space = |c| c != '\t' && !token::has_no_width(c);
    if !margins().any(|margin| margin.contains('\t')) || !margins().any(|margin| margin.contains(is_plain_space)) {
        return best;
    }
    for width in [8, 2] {
        let (other, errors) = parse(width);
        if errors < fewest_errors {
            (best, fewest_errors) = (other, errors);
        } else if errors == 0
            && let Some((&(start, _), _)) = best.depths.iter().zip(&other.depths).find(|(a, b)| a != b)
        {
            let message = "tabs and spaces are mixed, so this line's block depends on the width of a tab";
            let error = Diagnostic::error(Span { file, start, end: start }, message);
            best.diagnostics.push(error.hint("indent the whole file with one or the other"));
            break;
        }
    }
    best
}

impl Parser<'_> {
    /// Splits the text into lines of code, each with its indentation, and lines that are only a comment.
    pub(super) fn split_lines(&mut self, tab_width: u32) {
        for range in token::lines(self.text) {
            let cursor = self.options.cursor.map(|cursor| cursor as usize);
            let cursor = cursor.filter(|&at| (range.start..=range.end).contains(&at) && self.text.is_char_boundary(at));
            let end = cursor.unwrap_or(range.end);
            let line = &self.text[range.start..end];
            let code = line.trim_start_matches(token::is_space);
            let start = end - code.len();
            if code.starts_with('#') {
                let length = code.trim_end_matches(token::is_space).len();
                self.comments.push_back(self.span(start as u32, (start + length) as u32));
            } else if !code.is_empty() || cursor.is_some() {
                let indent = line[..start - range.start].chars().fold(0, |column, c| match c {
                    '\t' => (column / tab_width + 1) * tab_width,
                    '\u{3000}' => column + 2,
                    _ => column + u32::from(!token::has_no_width(c)),
                });
                self.lines.push(RawLine { margin: range.start as u32, start: start as u32, end: end as u32, indent });
            }
        }
    }

    /// Reads the lines indented under the current one, which this ends. With no line open yet, it reads the whole file.
    pub(super) fn block<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Vec<SyntaxLine<T>> {
        self.end_line();
        let head = self.next_line.checked_sub(1).map(|line| self.lines[line].indent);
        if let Some(head) = head
            && self.heads.len() >= MAX_BLOCK_DEPTH.into()
        {
            let message = format!("blocks nest more than {MAX_BLOCK_DEPTH} deep");
            self.fail(Diagnostic::error(self.line_span(self.next_line - 1), message));
            self.skip_deeper_than(head);
            return Vec::new();
        }
        self.heads.extend(head);
        let mut lines = Vec::new();
        while self.next_is_in_block() {
            let tokens_before = self.parsed.tokens;
            self.join_continued_lines();
            let index = self.next_line;
            self.begin_line();
            let kind = read(self);
            self.end_line();
            let tokens = self.parsed.tokens - tokens_before;
            lines.extend(kind.map(|kind| SyntaxLine { span: self.line_span(index), tokens, kind }));
            self.refuse_block(index);
        }
        self.heads.pop();
        lines
    }

    /// Reads each line indented under the current one, which this ends. None of them heads a block or is carried on.
    pub(super) fn flat_block<T>(&mut self, read: fn(&mut Self) -> T) -> Vec<T> {
        self.end_line();
        self.heads.push(self.lines[self.next_line - 1].indent);
        let mut lines = Vec::new();
        while self.next_is_in_block() {
            self.begin_line();
            lines.push(read(self));
            self.end_line();
        }
        self.heads.pop();
        lines
    }

    /// If the next line leaves a bracket open, makes one line of it and those up to where the bracket closes. A bracket
    /// that never closes joins nothing, so that it does not swallow the line's block.
    pub(super) fn join_continued_lines(&mut self) {
        let first = self.lines[self.next_line];
        let mut open = 0_i64;
        for (index, line) in self.lines.iter().enumerate().skip(self.next_line) {
            let code = &self.text[line.start as usize..line.end as usize];
            let carries_on = line.indent > first.indent || code.starts_with([')', ']']);
            if if index == self.next_line { !code.contains(['(', '[']) } else { !carries_on } {
                return;
            }
            for token in token::tokens(code, 0..code.len()) {
                open += i64::from(matches!(token.word, "(" | "[")) - i64::from(matches!(token.word, ")" | "]"));
            }
            if open <= 0 || self.options.cursor == Some(line.end) {
                self.lines[index] = RawLine { end: line.end, ..first };
                self.next_line = index;
                return;
            }
        }
    }

    /// Reads a block that means nothing when empty.
    pub(super) fn required_block<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Vec<SyntaxLine<T>> {
        self.end_line();
        let (index, head) = (self.next_line - 1, self.lines[self.next_line - 1]);
        let next = self.lines.get(self.next_line).copied();
        if next.is_none_or(|next| next.indent <= head.indent) {
            self.layout_errors += 1;
            let mut error = Diagnostic::error(self.line_span(index), "nothing is indented under this line")
                .hint("it heads a block: indent the lines that belong to it");
            if let Some(next) = next.filter(|next| next.indent == head.indent) {
                error = error.fix("Indent the next line", self.span(next.start, next.start), self.indent_unit());
            }
            self.report(error);
        }
        self.block(read)
    }

    /// Reports a block under a line that heads none. Lines under one that heads no block are read as its neighbours,
    /// unless it was too broken to tell.
    fn refuse_block(&mut self, index: usize) {
        let line = self.lines[index];
        let Some(next) = self.lines.get(self.next_line).copied().filter(|next| next.indent > line.indent) else {
            return;
        };
        if self.line.failed {
            return self.skip_deeper_than(line.indent);
        }
        self.layout_errors += 1;
        let error = Diagnostic::error(self.line_span(self.next_line), "this line is indented too far")
            .label(self.line_span(index), "this heads no block")
            .fix("Line it up", self.span(next.margin, next.start), self.written(self.span(line.margin, line.start)));
        self.report(error);
    }

    fn skip_deeper_than(&mut self, indent: u32) {
        while self.lines.get(self.next_line).is_some_and(|next| next.indent > indent) {
            self.skip_line();
        }
    }

    pub(super) fn skip_line(&mut self) {
        self.begin_line();
        self.line.failed = true;
        self.end_line();
    }

    pub(super) fn next_is_in_block(&self) -> bool {
        self.lines.get(self.next_line).is_some_and(|next| self.heads.last().is_none_or(|&head| next.indent > head))
    }

    pub(super) fn next_line_starts_with(&self) -> Option<&str> {
        let next = self.lines.get(self.next_line)?;
        Some(token::tokens(self.text, next.start as usize..next.end as usize).next()?.word)
    }

    pub(super) fn indent_unit(&self) -> &'static str {
        let first = self.lines.iter().take(100).find(|line| line.indent > 0);
        if first.is_some_and(|line| self.text[line.margin as usize..].starts_with('\t')) { "\t" } else { "  " }
    }

    pub(super) fn line_span(&self, index: usize) -> Span {
        self.span(self.lines[index].start, self.lines[index].end)
    }

    /// Opens the next line, and reads its tokens.
    pub(super) fn begin_line(&mut self) {
        let RawLine { start, end, .. } = self.lines[self.next_line];
        self.next_line += 1;
        self.mark_comments_before(start);
        let (mut tokens, mut tried) = (std::mem::take(&mut self.line.tokens), std::mem::take(&mut self.line.tried));
        tokens.clear();
        tried.clear();
        self.line = LineState { tokens, tried, taken_to: start, is_open: true, ..LineState::default() };
        self.read_tokens_from(start);
        // A long text or name costs as much to keep and to copy as several tokens.
        self.parsed.tokens += (self.line.tokens.len() as u32).max((end - start) / 32);
        if self.parsed.tokens > MAX_TOKENS {
            let message = format!("the file has more than the limit of {MAX_TOKENS} words and symbols");
            self.fail(Diagnostic::error(self.span(start, start), message));
            self.lines.truncate(self.next_line);
        }
        self.line.has_cursor = self.options.cursor == Some(end) && self.line.comment.is_none();
        self.parsed.depths.push((start, self.heads.len() as u8));
    }

    pub(super) fn mark_comments_before(&mut self, offset: u32) {
        while let Some(comment) = self.comments.pop_front_if(|comment| comment.start < offset) {
            self.parsed.marks.extend(self.options.marks.then_some(Mark { span: comment, role: Role::Comment }));
        }
    }

    /// Replaces the tokens not yet taken. Paths and notes are not made of tokens.
    pub(super) fn read_tokens_from(&mut self, start: u32) {
        let end = self.lines[self.next_line - 1].end;
        self.line.tokens.truncate(self.line.at);
        let tokens = token::tokens_of_lines(self.text, start as usize..end as usize);
        self.line.tokens.extend(tokens.take(MAX_TOKENS as usize + 1));
        self.line.comment = self.line.tokens.pop_if(|token| token.kind == TokenKind::Comment);
        // Any other comment is among lines that have been joined.
        while self.comments.pop_front_if(|comment| comment.start < end).is_some() {}
        let inner: Vec<_> = self.line.tokens.extract_if(.., |token| token.kind == TokenKind::Comment).collect();
        inner.into_iter().rev().for_each(|comment| self.comments.push_front(self.span_of(comment)));
    }

    /// Gives the span from an offset to the end of the line, comment and all.
    pub(super) fn rest_of_line(&self, start: u32) -> Span {
        self.span(start, self.lines[self.next_line - 1].end)
    }

    /// Closes the current line, and reports anything that is left on it.
    pub(super) fn end_line(&mut self) {
        if !std::mem::take(&mut self.line.is_open) {
            return;
        }
        if !self.at_end() {
            self.expected("the end of the line");
        }
        while let Some(&token) = self.line.tokens.get(self.line.at) {
            let role = match token.kind {
                TokenKind::Name => Role::Name(NameKind::Free),
                TokenKind::Number => Role::Number,
                TokenKind::Text | TokenKind::UnclosedText => Role::Text,
                TokenKind::Symbol | TokenKind::StandIn => Role::Operator,
                TokenKind::Comment | TokenKind::Unknown | TokenKind::End => Role::Invalid,
            };
            self.mark(self.span_of(token), role);
            (self.line.at, self.line.taken_to) = (self.line.at + 1, token.end);
        }
        if let Some(comment) = self.line.comment {
            self.mark(self.span_of(comment), Role::Comment);
        }
        if self.line.failed || self.line.is_guess {
            self.parsed.broken_lines.push(self.line_span(self.next_line - 1));
        }
        if !self.line.has_cursor {
            self.lines[self.next_line - 1].end = self.line.taken_to;
        }
    }
}
