//! This module takes keywords, symbols and names from the current line.

use super::{MAX_NAME_BYTES, Parser};
use crate::syntax::keywords::RESERVED;
use crate::syntax::spelling::one_of;
use crate::syntax::token::{Token, TokenKind};
use crate::syntax::tree::Name;
use crate::syntax::{Diagnostic, Expected, NameKind, Role};

impl<'a> Parser<'a> {
    pub(super) fn ahead(&self, distance: usize) -> Token<'a> {
        match self.line.tokens.get(self.line.at + distance) {
            Some(&token) if !self.line.failed => token,
            _ => Token { kind: TokenKind::End, word: "", start: self.line.taken_to, end: self.line.taken_to },
        }
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub(super) fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    pub(super) fn at_cursor(&self) -> bool {
        self.line.has_cursor && !self.line.failed && self.at_end()
    }

    /// Says whether no space comes before the token so far ahead.
    pub(super) fn is_joined(&self, distance: usize) -> bool {
        let before = if distance == 0 { self.line.taken_to } else { self.ahead(distance - 1).end };
        self.ahead(distance).kind != TokenKind::End && self.ahead(distance).start == before
    }

    pub(super) fn offer(&mut self, expected: Expected) {
        if self.at_cursor() && !self.parsed.expected.contains(&expected) {
            self.parsed.expected.push(expected);
        }
    }

    pub(super) fn take(&mut self, role: Role) -> Token<'a> {
        let token = self.peek();
        if token.kind == TokenKind::End {
            return token;
        }
        let span = self.span_of(token);
        if token.kind == TokenKind::StandIn {
            let message = format!("`{}` is written `{}`", self.written(span), token.word);
            self.report(Diagnostic::error(span, message).fix(format!("Change to `{}`", token.word), span, token.word));
        }
        self.mark(span, role);
        (self.line.at, self.line.taken_to) = (self.line.at + 1, token.end);
        token
    }

    /// Says whether this keyword or symbol comes next.
    pub(super) fn at(&mut self, word: &'static str) -> bool {
        if self.peek().word == word {
            return true;
        }
        if is_keyword(word) && !self.line.failed {
            self.offer(Expected::Keyword(word));
            // A bound on memory for a very long line; it costs only a less helpful message.
            if self.line.tried.len() < 4096 {
                self.line.tried.push((self.line.at, word));
            }
        }
        false
    }

    pub(super) fn eat(&mut self, word: &'static str) -> bool {
        let found = self.at(word);
        if found {
            self.take(role_of(word));
        }
        found
    }

    pub(super) fn require(&mut self, word: &'static str) {
        self.choose(&[(word, ())]);
    }

    /// Reads one of several keywords. After a mistake it is the first.
    pub(super) fn choose<T: Copy>(&mut self, choices: &[(&'static str, T)]) -> T {
        if let Some(&(_, value)) = choices.iter().find(|(word, _)| self.eat(word)) {
            return value;
        }
        let token = self.peek();
        if let Some(&(word, value)) = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(token.word)) {
            self.report(self.wrong_case(token, word));
            self.take(Role::Keyword);
            return value;
        }
        self.expected(&one_of(&choices.iter().map(|(word, _)| *word).collect::<Vec<_>>()));
        choices[0].1
    }

    /// Reads `keyword PART`, if the keyword comes next.
    pub(super) fn clause<T>(&mut self, keyword: &'static str, read: fn(&mut Self) -> T) -> Option<T> {
        self.eat(keyword).then(|| read(self))
    }

    /// Reads two keywords that go together, such as `keeps ratio`.
    pub(super) fn eat_pair(&mut self, first: &'static str, second: &'static str) -> bool {
        self.eat(first) && {
            self.require(second);
            true
        }
    }

    /// Reads a use of a name.
    pub(super) fn name(&mut self, kind: NameKind) -> Name {
        self.offer(Expected::Name(kind));
        self.any_name(kind, kind.described(), false)
    }

    /// Reads a name being declared. Nothing can be offered for it.
    pub(super) fn new_name(&mut self, kind: NameKind) -> Name {
        let name = self.any_name(kind, "a name", kind == NameKind::Tag);
        if RESERVED.contains(&name.text.as_str()) {
            let message = format!("`{}` is a reserved word", name.text);
            self.report(Diagnostic::error(name.span, message).hint("choose another name"));
        }
        name
    }

    /// Reads a name, with its dots if it may have them. `described` is what an error says was expected.
    fn any_name(&mut self, kind: NameKind, described: &str, is_dotted: bool) -> Name {
        if self.peek().kind != TokenKind::Name {
            self.expected(described);
            return self.missing_name();
        }
        let first = self.take(Role::Name(kind));
        let mut name = Name { text: first.word.to_owned(), span: self.span_of(first) };
        while is_dotted && self.peek().word == "." && self.is_joined(0) {
            self.take(Role::Punctuation);
            self.offer(Expected::Name(kind));
            if self.peek().kind != TokenKind::Name || !self.is_joined(0) {
                self.expected("the rest of the tag");
                break;
            }
            let part = self.take(Role::Name(kind));
            name.text.extend([".", part.word]);
            name.span.end = part.end;
        }
        if name.text.len() > MAX_NAME_BYTES {
            self.fail(Diagnostic::error(
                name.span,
                format!("this name is longer than the limit of {MAX_NAME_BYTES} bytes"),
            ));
            return self.missing_name();
        }
        name
    }

    /// Gives another role to the name that was just read.
    pub(super) fn remark(&mut self, name: &Name, role: Role) {
        if let Some(mark) = self.parsed.marks.last_mut().filter(|mark| mark.span == name.span) {
            mark.role = role;
        }
    }

    pub(super) fn missing_name(&self) -> Name {
        Name { text: String::new(), span: self.span(self.line.taken_to, self.line.taken_to) }
    }

    /// Says whether a name comes next that is not one of the keywords that may follow it.
    pub(super) fn at_name(&mut self, kind: NameKind, followers: &[&'static str]) -> bool {
        self.offer(Expected::Name(kind));
        !followers.iter().any(|follower| self.at(follower)) && self.peek().kind == TokenKind::Name
    }

    /// Reads one name or more.
    pub(super) fn names(&mut self, kind: NameKind) -> Vec<Name> {
        let mut names = Vec::new();
        while names.is_empty() || self.at_name(kind, &[]) {
            names.push(self.name(kind));
            self.refuse_comma();
        }
        names
    }

    pub(super) fn new_names(&mut self, kind: NameKind) -> Vec<Name> {
        let mut names = Vec::new();
        while names.is_empty() || self.peek().kind == TokenKind::Name {
            names.push(self.new_name(kind));
            self.refuse_comma();
        }
        names
    }

    pub(super) fn refuse_comma(&mut self) {
        if self.peek().word == "," {
            let space = if self.is_joined(1) { " " } else { "" };
            let comma = self.take(Role::Punctuation);
            let error = Diagnostic::error(self.span_of(comma), "this list is separated by spaces, not commas");
            self.report(error.fix("Remove the comma", self.span_of(comma), space));
        }
    }
}

fn is_keyword(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
}

pub fn role_of(word: &str) -> Role {
    match word {
        "(" | ")" | "[" | "]" | "," | "." | ":" => Role::Punctuation,
        _ if is_keyword(word) => Role::Keyword,
        _ => Role::Operator,
    }
}
