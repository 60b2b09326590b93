//! This module parses paths: what stands where a tag, an effect, an ability, an archetype or a behaviour is named.

use super::Parser;
use crate::syntax::keywords::RESERVED;
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{Builtin, ExprKind, Path};
use crate::syntax::{Diagnostic, Expected, NameKind, Role};

const FOR_EITHER: &str = "`having` needs all its tags; for either one, name a tag above both, or end the line with";

impl Parser<'_> {
    /// Reads a path to a name of this kind.
    pub(super) fn path_to(&mut self, kind: NameKind) -> Path {
        let first = self.peek();
        let builtin = Builtin::ALL.iter().find(|(word, _)| *word == first.word);
        let root = match builtin {
            _ if first.word == "[" => self.list_literal(),
            Some(&(_, builtin)) => {
                self.take(Role::Builtin);
                ExprKind::Builtin(builtin)
            }
            None => ExprKind::Name(self.name(kind)),
        };
        let mut path = self.node(first.start, root);
        while self.is_joined(0) && matches!(self.peek().word, "." | "[") {
            let kind = if self.take(Role::Punctuation).word == "[" {
                self.index(path)
            } else if kind == NameKind::Tag && builtin.is_none() {
                // Only the checker can tell `Element.Fire` from `move.Type`.
                self.offer(Expected::Name(NameKind::Field));
                ExprKind::Field(path, self.name(kind))
            } else {
                ExprKind::Field(path, self.name(NameKind::Field))
            };
            path = self.node(first.start, kind);
        }
        path
    }

    /// Reads one path or more, up to any of the keywords that may follow them.
    pub(super) fn paths_to(&mut self, kind: NameKind, followers: &[&'static str]) -> Vec<Path> {
        let mut paths = Vec::new();
        while paths.is_empty() || self.at_path(kind, followers) && !(followers.contains(&"when") && self.at_again()) {
            paths.push(self.path_to(kind));
            self.refuse_comma();
            self.refuse_joining_word(&paths);
        }
        paths
    }

    /// Reads any tags up to a keyword. It stops at a reserved word too, so that a forgotten keyword is reported where it
    /// should have stood.
    pub(super) fn tags_before(&mut self, followers: &[&'static str]) -> Vec<Path> {
        let mut tags = Vec::new();
        while self.at_path(NameKind::Tag, followers)
            && (!RESERVED.contains(&self.peek().word) || self.peek().word == "none" || self.path_length(0) > 1)
        {
            tags.push(self.path_to(NameKind::Tag));
        }
        tags
    }

    /// Says whether a path comes next that is not one of the keywords that may follow it.
    fn at_path(&mut self, kind: NameKind, followers: &[&'static str]) -> bool {
        self.at_name(kind, followers) || self.peek().word == "[" || self.ahead(1).word == "." && self.is_joined(1)
    }

    /// Counts the tokens of the path that starts so far ahead. It is 0 if none does.
    pub(super) fn path_length(&self, from: usize) -> usize {
        let mut at = from + usize::from(self.ahead(from).kind == TokenKind::Name);
        loop {
            match self.ahead(at).word {
                "." if at > from && self.is_joined(at) => {
                    at += 1 + usize::from(self.ahead(at + 1).kind == TokenKind::Name)
                }
                "[" if at == from || self.is_joined(at) => {
                    let mut open = 1;
                    while open > 0 && self.ahead(at).kind != TokenKind::End {
                        at += 1;
                        open += i32::from(self.ahead(at).word == "[") - i32::from(self.ahead(at).word == "]");
                    }
                    at += 1;
                }
                _ => return at - from,
            }
        }
    }

    /// Says whether `again` comes next and could have a count after it. If only words follow, and not just one path, they
    /// are tags.
    pub(super) fn at_again(&self) -> bool {
        if self.peek().word != "again" || self.ahead(1).word == "." {
            return false;
        }
        let ends = |at: usize| self.ahead(at).kind == TokenKind::End || self.ahead(at).word == "when";
        let length = self.path_length(1);
        !ends(1) && (ends(1 + length) || self.ahead(1 + length).kind != TokenKind::Name)
    }

    /// Reports `having Fire or Cold`.
    fn refuse_joining_word(&mut self, paths: &[Path]) {
        let (word, next) = (self.peek(), self.ahead(1));
        let (Some(last), "or" | "and") = (paths.last(), word.word) else { return };
        let error = Diagnostic::error(self.span_of(word), format!("names are listed with no `{}`", word.word));
        let keyword = self.line.at.checked_sub(self.tokens_in(paths) + 1).map(|at| self.line.tokens[at]);
        let end = self.ahead(self.path_length(1)).end;
        let (left, right) = (self.written(last.span), self.written(self.span(next.start, end.max(next.start))));
        let either = format!("when event is {left} or event is {right}");
        let is_last = self.ahead(1 + self.path_length(1)).kind == TokenKind::End;
        self.fail(match keyword.filter(|keyword| keyword.word == "having" && word.word == "or") {
            Some(having) if is_last && paths.len() == 1 => {
                let error = error.hint(format!("{FOR_EITHER} `{either}`, which takes all of a hit's parts"));
                error.fix(format!("Change to `{either}`"), self.span(having.start, end), either)
            }
            Some(_) => error.hint(format!("{FOR_EITHER} `{either}`, which takes all of a hit's parts")),
            None => {
                let is_lacking = keyword.is_some_and(|keyword| keyword.word == "lacking");
                let error =
                    if is_lacking { error.hint(format!("`lacking {left} {right}` means neither")) } else { error };
                error.fix(format!("Remove `{}`", word.word), self.span(word.start, next.start.max(word.end)), "")
            }
        });
    }

    /// Counts the tokens that have been taken since the first of these paths began.
    fn tokens_in(&self, paths: &[Path]) -> usize {
        let start = paths.first().map_or(u32::MAX, |first| first.span.start);
        self.line.tokens[..self.line.at].iter().rev().take_while(|token| token.start >= start).count()
    }
}
