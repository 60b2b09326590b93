//! This module parses the text of a `says` line, with the expressions in its braces.

use std::ops::Range;

use super::Parser;
use crate::syntax::token::{self, TokenKind};
use crate::syntax::tree::Piece;
use crate::syntax::{Diagnostic, Role};

impl Parser<'_> {
    pub(super) fn description(&mut self) -> Vec<Piece> {
        let quoted = self.peek();
        let is_being_typed = quoted.kind == TokenKind::UnclosedText && self.line.has_cursor;
        if quoted.kind != TokenKind::Text && !is_being_typed {
            self.expected("text in quotes");
            return Vec::new();
        }
        let quote_length = |quote: Option<char>| quote.map_or(0, char::len_utf8);
        let mut at = quoted.start as usize + quote_length(quoted.word.chars().next());
        let end = quoted.end as usize - quote_length(quoted.word.chars().next_back().filter(|_| !is_being_typed));
        let (mut pieces, mut unmarked) = (Vec::new(), quoted.start);
        while let Some(brace) = self.text[at..end].find('{').map(|offset| at + offset) {
            let is_doubled = self.text[brace..end].starts_with("{{");
            pieces.push(Piece::Text(token::plain(&self.text[at..brace + usize::from(is_doubled)])));
            if is_doubled {
                at = brace + 2;
                continue;
            }
            let closing = self.text[brace..end].find('}').map(|offset| brace + offset);
            if closing.is_none() && !is_being_typed {
                let error = Diagnostic::error(self.span(brace as u32, brace as u32 + 1), "this brace is never closed");
                self.fail(error.hint("for a brace in the text, write `{{`"));
                at = end;
                break;
            }
            self.mark(self.span(unmarked, brace as u32 + 1), Role::Template);
            pieces.push(self.braced(brace + 1..closing.unwrap_or(end), closing.is_none()));
            (unmarked, at) = (closing.unwrap_or(end) as u32, closing.map_or(end, |closing| closing + 1));
        }
        pieces.push(Piece::Text(token::plain(&self.text[at..end])));
        if unmarked < quoted.end {
            self.mark(self.span(unmarked, quoted.end), Role::Template);
        }
        (self.line.at, self.line.taken_to) = (self.line.at + 1, quoted.end);
        pieces
    }

    /// Reads what stands between two braces, as if it were a line of its own.
    fn braced(&mut self, range: Range<usize>, has_cursor: bool) -> Piece {
        let mut tokens: Vec<_> = token::tokens(self.text, range.clone()).collect();
        let percent_sign = tokens.pop_if(|last| last.word == "%");
        self.parsed.tokens += tokens.len() as u32;
        let line = &mut self.line;
        let outer = (std::mem::replace(&mut line.tokens, tokens), line.at, line.has_cursor);
        (line.at, line.taken_to, line.has_cursor, line.in_says) = (0, range.start as u32, has_cursor, true);
        let value = self.expr();
        if !self.at_end() {
            self.expected("`}`");
        }
        percent_sign.into_iter().for_each(|sign| self.mark(self.span_of(sign), Role::Operator));
        (self.line.tokens, self.line.at, self.line.has_cursor) = outer;
        self.line.tried.clear();
        Piece::Value { value, is_percentage: percent_sign.is_some() }
    }
}
