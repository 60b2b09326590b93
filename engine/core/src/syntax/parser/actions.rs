//! This module parses the lines of a body.

use super::Parser;
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{Action, Binding, Block, Branch, Expr, Name, Which};
use crate::syntax::{Diagnostic, Expected, NameKind, Role};

impl Parser<'_> {
    /// Reads the block under the current line, made of these actions.
    pub(super) fn body(&mut self, actions: &'static [&'static Group]) -> Block {
        let outer = std::mem::replace(&mut self.actions, actions);
        let body = self.required_block(Self::action_line);
        self.actions = outer;
        body
    }

    pub(super) fn action_line(&mut self) -> Option<Action> {
        Some(self.head(&[self.actions]).map_or(Action::Missing, |head| self.action(head)))
    }

    /// Reads the rest of a line of a body, whose keyword has been taken.
    pub(super) fn action(&mut self, head: &'static str) -> Action {
        match head {
            "deal" | "heal"
                if self.peek().word == "to" && self.line.tokens.iter().filter(|it| it.word == "to").count() == 1 =>
            {
                self.expected("an amount");
                Action::Missing
            }
            "deal" | "heal" => Action::Hit {
                heals: head == "heal",
                amount: self.expr(),
                tags: self.tags_before("to"),
                to: self.after("to"),
                from: self.optional("from"),
            },
            "apply" => {
                let (stacks, effect) = self.stacks_of_effect("to");
                let (to, from, time) = (self.after("to"), self.optional("from"), self.optional("for"));
                Action::Apply { stacks, effect, to, from, time, with: self.with(NameKind::Argument) }
            }
            "remove" => self.remove(),
            "set" | "add" if self.refuse_sentence(head) => Action::Missing,
            "set" | "add" => {
                let Binding { name, value } = self.name_and_value(NameKind::Settable);
                Action::Set { adds: head == "add", name, value, on: self.optional("on"), from: self.optional("from") }
            }
            "act" => Action::Act {
                who: self.expr(),
                ability: self.name(NameKind::Ability),
                at: self.clause("at", Self::list).unwrap_or_default(),
            },
            "recharge" => {
                let is_tagged = !matches!(self.ahead(1).word, "by" | "on") && self.eat("tagged");
                let which = if is_tagged {
                    Which::Tagged(self.name(NameKind::Tag))
                } else {
                    Which::Named(self.name(NameKind::Ability))
                };
                Action::Recharge { which, by: self.optional("by"), on: self.optional("on") }
            }
            "interrupt" => Action::Interrupt(self.expr()),
            "revive" => Action::Revive { who: self.expr(), with: self.after("with") },
            "make" => Action::Make {
                name: self.new_name(NameKind::Variable),
                archetype: self.name(NameKind::Archetype),
                with: self.with(NameKind::Field),
                at: self.optional("at"),
            },
            "despawn" => Action::Despawn(self.expr()),
            "raise" => Action::Raise {
                event: self.name(NameKind::Event),
                amount: {
                    self.offer(Expected::Name(NameKind::Tag));
                    (!self.at("on")).then(|| self.expr())
                },
                tags: self.tags_before("on"),
                on: self.after("on"),
                from: self.optional("from"),
            },
            "cue" => Action::Cue { text: self.expr(), on: self.optional("on"), with: self.with(NameKind::Free) },
            "place" => Action::Place { who: self.expr(), at: self.after("at") },
            "move" => Action::Move {
                who: self.expr(),
                to: self.after("to"),
                over: self.after("over"),
                height: self.optional("height"),
            },
            "halt" => Action::Halt(self.expr()),
            "chase" => Action::Chase { who: self.expr(), speed: self.after("at") },
            "let" => Action::Let(self.definition_of_value()),
            "if" => self.branches(),
            "else" => {
                let error = Diagnostic::error(self.line_span(self.next_line - 1), "this `else` follows no `if`");
                self.layout_errors += 1;
                self.fail(error.hint("it stands right after an `if` block, lined up with the `if`"));
                Action::Missing
            }
            "for" => Action::For {
                name: self.new_name(NameKind::Variable),
                group: self.after("in"),
                body: self.body(self.actions),
            },
            "repeat" => Action::Repeat { count: self.expr(), body: self.body(self.actions) },
            "stop" => Action::Stop,
            "wait" => Action::Wait {
                time: (!self.at("while")).then(|| self.expr()),
                condition: self.optional("while"),
                body: self.block(Self::action_line),
            },
            "prevent" => Action::Prevent,
            "scale" => Action::Scale(self.expr()),
            "amount" => Action::Amount(self.expr()),
            "absorb" => {
                self.require("into");
                Action::Absorb {
                    into: self.name(NameKind::Settable),
                    up_to: self.eat_pair("up", "to").then(|| self.expr()),
                }
            }
            "redirect" => Action::Redirect { amount: (!self.at("to")).then(|| self.expr()), to: self.after("to") },
            "lasts" => Action::Lasts(self.expr()),
            "tag" => Action::Tag(self.name(NameKind::Tag)),
            _ => self.step(head),
        }
    }

    /// Reads `keyword EXPR`.
    pub(super) fn after(&mut self, keyword: &'static str) -> Expr {
        self.require(keyword);
        self.expr()
    }

    /// Reads `[keyword EXPR]`.
    pub(super) fn optional(&mut self, keyword: &'static str) -> Option<Expr> {
        self.clause(keyword, Self::expr)
    }

    /// Reads tags up to a keyword. It stops at a reserved word too, so that a forgotten keyword is reported where it
    /// should have stood.
    fn tags_before(&mut self, keyword: &'static str) -> Vec<Name> {
        let mut tags = Vec::new();
        while self.at_name(NameKind::Tag, &[keyword]) && !keywords::RESERVED.contains(&self.peek().word) {
            tags.push(self.name(NameKind::Tag));
            self.refuse_comma();
        }
        tags
    }

    /// Reads `[N] EFFECT`, before a keyword.
    fn stacks_of_effect(&mut self, keyword: &'static str) -> (Option<Expr>, Name) {
        self.offer(Expected::Name(NameKind::Effect));
        let (next, then) = (self.ahead(1), self.ahead(2));
        let is_last_word = next.kind == TokenKind::Name && then.kind == TokenKind::End && !self.line.has_cursor;
        let ends_effect = next.kind == TokenKind::End || is_last_word || next.word.eq_ignore_ascii_case(keyword);
        let is_wrong_keyword = matches!(next.word, "to" | "on" | "from");
        let has_count = self.peek().kind != TokenKind::Name || !(ends_effect || is_wrong_keyword);
        (has_count.then(|| self.expr()), self.name(NameKind::Effect))
    }

    fn remove(&mut self) -> Action {
        if self.ahead(1).word != "." && self.at("self") {
            self.take(Role::Builtin);
            return Action::RemoveSelf;
        }
        let (stacks, which) = if self.ahead(1).word != "from" && self.eat("tagged") {
            (None, Which::Tagged(self.name(NameKind::Tag)))
        } else {
            let (stacks, effect) = self.stacks_of_effect("from");
            (stacks, Which::Named(effect))
        };
        Action::Remove { stacks, which, from: self.after("from") }
    }

    /// Reads `[with NAME = VALUE, ...]`.
    fn with(&mut self, kind: NameKind) -> Vec<Binding> {
        let mut bindings = Vec::new();
        while self.eat(if bindings.is_empty() { "with" } else { "," }) {
            let name = self.name(kind);
            self.require("=");
            bindings.push(Binding { name, value: self.expr() });
        }
        bindings
    }

    fn branches(&mut self) -> Action {
        let mut branches = Vec::new();
        let mut condition = Some(self.expr());
        loop {
            let (index, is_last) = (self.next_line - 1, condition.is_none());
            let body = self.body(self.actions);
            branches.push(Branch { span: self.line_span(index), condition, body });
            let at_else = self.next_line_starts_with().is_some_and(|word| word.eq_ignore_ascii_case("else"));
            if is_last || !at_else || !self.next_is_in_block() {
                return Action::If(branches);
            }
            self.begin_line();
            self.head(&[&[&keywords::FLOW]]);
            condition = self.optional("if");
        }
    }
}
