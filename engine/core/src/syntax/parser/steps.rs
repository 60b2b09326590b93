//! This module parses what only a `.play` file holds.

use super::Parser;
use super::expressions::Level;
use crate::number::Number;
use crate::syntax::keywords::{self, ACTIONS, CALLS, EXPECT, FLOW, Group, MEASURE, STEPS};
use crate::syntax::token::{self, TokenKind};
use crate::syntax::tree::{Action, Declaration, EventQuery, Expectation, Expr, ExprKind};
use crate::syntax::{Diagnostic, NameKind, Role};

pub(super) static PLAY_BODY: [&Group; 5] = [&STEPS, &EXPECT, &ACTIONS, &CALLS, &FLOW];
static TRIAL_BODY: [&Group; 6] = [&MEASURE, &STEPS, &EXPECT, &ACTIONS, &CALLS, &FLOW];
static OVERALL_BODY: [&Group; 3] = [&EXPECT, &CALLS, &FLOW];

impl Parser<'_> {
    pub(super) fn play_declaration(&mut self) -> Option<Declaration> {
        Some(match self.margin_head(&keywords::PLAY_FILE)? {
            "catalog" => Declaration::Catalog(self.path()),
            "play" => {
                self.actions = &PLAY_BODY;
                Declaration::Play { title: self.text().text, body: self.block(Self::action_line) }
            }
            "trial" => Declaration::Trial {
                title: self.text().text,
                runs: self.after("runs"),
                seed: self.optional("seed"),
                body: self.block(Self::trial_line),
            },
            "search" => self.search(),
            "setup" => {
                self.actions = &PLAY_BODY;
                Declaration::Setup(self.block(Self::action_line))
            }
            "formula" => self.formula(),
            "action" => self.declared_action(&TRIAL_BODY),
            head => return self.unread_keyword(head),
        })
    }

    fn trial_line(&mut self) -> Option<Action> {
        self.actions = &TRIAL_BODY;
        Some(self.head(&[&[&keywords::TRIAL], &TRIAL_BODY]).map_or(Action::Missing, |head| self.action(head)))
    }

    /// Reads the rest of a line that only a play or a trial holds.
    pub(super) fn step(&mut self, head: &'static str) -> Action {
        match head {
            "advance" => Action::Advance { time: self.expr(), until: self.optional("until") },
            "save" => Action::Save,
            "load" => Action::Load(self.text()),
            "seed" => Action::Seed(self.expr()),
            "rolls" => {
                let mut draws = Vec::new();
                while draws.is_empty() || !self.at_end() {
                    draws.push(self.expr_at(Level::Product));
                    self.refuse_comma();
                }
                Action::Rolls(draws)
            }
            "vary" => self.vary(),
            "solve" => self.solve(),
            "weigh" => self.weigh(),
            "measure" => Action::Measure { binding: self.definition_of_value(), period: self.optional("every") },
            "overall" => Action::Overall(self.body(&OVERALL_BODY)),
            "expect" => {
                self.line.in_expect = true;
                Action::Expect { what: Box::new(self.expectation()), note: self.note() }
            }
            _ => self.unread_keyword(head).unwrap_or(Action::Missing),
        }
    }

    /// Reads what follows `expect`, up to its note.
    fn expectation(&mut self) -> Expectation {
        let start = self.peek().start;
        if matches!(self.ahead(1).word, "" | "from") && self.eat("done") {
            Expectation::Done
        } else if self.eat("already") {
            Expectation::Already
        } else if self.eat("fault") {
            Expectation::Fault
        } else if self.eat("refused") {
            let reason = self.at_name(NameKind::Reason, &["from"]).then(|| self.name(NameKind::Reason));
            let text = (reason.is_some() && self.peek().kind == TokenKind::Text).then(|| self.text());
            Expectation::Refused { reason, text }
        } else if self.eat("no") {
            let none = self.node(start, ExprKind::Number(Number::ZERO));
            self.events(Some(none))
        } else if self.at("event") {
            self.events(None)
        } else {
            let value = self.expr();
            let is_count = !matches!(*value.kind, ExprKind::Binary(..) | ExprKind::Ask(..)) || !self.at_cursor();
            if is_count && self.at("event") {
                return self.events(Some(value));
            }
            Expectation::Holds { condition: value, tolerance: self.tolerance() }
        }
    }

    fn tolerance(&mut self) -> Option<Expr> {
        if !self.at_tolerance() {
            return None;
        }
        if self.peek().word == "+" {
            let plus = self.line.tokens.remove(self.line.at);
            self.line.tokens[self.line.at].start = plus.start;
        }
        self.take(Role::Operator);
        Some(self.expr_at(Level::Sum))
    }

    /// Reads the pattern of an `expect ... event`.
    fn events(&mut self, count: Option<Expr>) -> Expectation {
        self.require("event");
        let event = self.name(NameKind::Event);
        let is_cue = event.text == "Cue" && self.peek().kind == TokenKind::Text;
        let subject =
            if is_cue { Some(self.expr_at(Level::Field)) } else { self.subject(&event, &["of", "credited", "tagged"]) };
        let of = self.optional("of");
        let credited_to = self.eat_pair("credited", "to").then(|| self.expr());
        let tags = if self.eat("tagged") { self.paths_to(NameKind::Tag, &["from"]) } else { Vec::new() };
        Expectation::Events(EventQuery {
            span: self.span(event.span.start, self.line.taken_to),
            count,
            event,
            subject,
            of,
            credited_to,
            tags,
        })
    }

    /// Reads the `from WORD: text` that may end an `expect`.
    fn note(&mut self) -> Option<String> {
        if !self.eat("from") {
            return None;
        }
        let (origin, colon) = (self.peek(), self.ahead(1));
        if origin.kind != TokenKind::Name || colon.word != ":" {
            let error = Diagnostic::error(self.span_of(origin), "a note starts with one word and a colon");
            self.fail(error.hint("as in `from design: half of 40`"));
            return None;
        }
        let rest = self.rest_of_line(origin.start);
        if self.written(rest).contains(['\n', '\r']) {
            let error = Diagnostic::error(self.span_of(origin), "a note ends with its line");
            self.fail(error.hint("its open bracket does not carry it on to the next"));
            return None;
        }
        let span =
            self.span(rest.start, rest.start + self.written(rest).trim_end_matches(token::is_space).len() as u32);
        self.mark(span, Role::Note);
        (self.line.taken_to, self.line.has_cursor) = (span.end, false);
        self.read_tokens_from(span.end);
        Some(format!("from {}", token::plain(self.written(span))))
    }
}
