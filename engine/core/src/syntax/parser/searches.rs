//! This module parses searches.

use super::Parser;
use super::steps::PLAY_BODY;
use crate::syntax::Diagnostic;
use crate::syntax::keywords::SEARCH;
use crate::syntax::tree::{Action, Declaration, Search, SearchLine};

impl Parser<'_> {
    /// Reads what follows `search`, and its block.
    pub(super) fn search(&mut self) -> Declaration {
        let (title, tries) = (self.text().text, self.optional("tries"));
        Declaration::Search(Search { title, tries, lines: self.required_block(Self::search_line) })
    }

    fn search_line(&mut self) -> Option<SearchLine> {
        self.actions = &PLAY_BODY;
        let first = self.peek();
        Some(match self.head(&[&[&SEARCH], &PLAY_BODY]) {
            None => SearchLine::Step(Action::Missing),
            Some("moves") => self.moves(),
            // The action could move a unit named `up`, but then it has an `over`.
            Some("move") if self.peek().word == "up" && !self.line.tokens.iter().any(|it| it.word == "over") => {
                let error = Diagnostic::error(self.span_of(first), "a search's moves are listed under `moves`");
                self.report(error.suggest("moves"));
                self.moves()
            }
            Some("seek") => SearchLine::Seek {
                is_highest: self.choose(&[("lowest", false), ("highest", true)]),
                value: self.expr(),
            },
            Some(head) => SearchLine::Step(self.action(head)),
        })
    }

    fn moves(&mut self) -> SearchLine {
        self.require("up");
        self.require("to");
        SearchLine::Moves { depth: self.expr(), condition: self.optional("while"), body: self.body(&PLAY_BODY) }
    }
}
