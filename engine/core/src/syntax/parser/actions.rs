//! This module parses the lines of a body.

use super::Parser;
use super::expressions::Level;
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{Action, Binding, Block, Branch, Expr, Hit, Part, Path, Which};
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
            "deal" | "heal" => Action::Hit(self.hit(head == "heal", false)),
            "apply" => {
                let (stacks, effect) = self.stacks_of_effect("to");
                let (to, from, time) = (self.after("to"), self.optional("from"), self.optional("for"));
                Action::Apply { stacks, effect, to, from, time, with: self.with(NameKind::Argument) }
            }
            "remove" => self.remove(),
            "extend" => {
                Action::Extend { effect: self.path_to(NameKind::Effect), by: self.after("by"), on: self.optional("on") }
            }
            "set" | "add" if self.peek().word == "event" && self.ahead(1).word == "." => {
                self.take(Role::Builtin);
                self.take(Role::Punctuation);
                let Binding { name, value, .. } = self.name_and_value(NameKind::Field);
                Action::SetEventValue { adds: head == "add", name, value }
            }
            "set" | "add" if self.refuse_sentence(head) => Action::Missing,
            "set" | "add" => {
                let Binding { name, value, .. } = self.name_and_value(NameKind::Settable);
                Action::Set { adds: head == "add", name, value, on: self.optional("on"), from: self.optional("from") }
            }
            "take" => {
                let value = self.expr();
                self.require("from");
                Action::Take { value, from: self.name(NameKind::Settable), on: self.optional("on") }
            }
            "do" => Action::Do { action: self.name(NameKind::Action), arguments: self.arguments().unwrap_or_default() },
            "act" | "trigger" => Action::Act {
                is_trigger: head == "trigger",
                who: self.expr(),
                ability: self.path_to(NameKind::Ability),
                at: self.clause("at", Self::list).unwrap_or_default(),
            },
            "recharge" => {
                let is_tagged = !matches!(self.ahead(1).word, "by" | "on") && self.eat("tagged");
                let which = if is_tagged {
                    Which::Tagged(self.path_to(NameKind::Tag))
                } else {
                    Which::Named(self.path_to(NameKind::Ability))
                };
                Action::Recharge { which, by: self.optional("by"), on: self.optional("on") }
            }
            "interrupt" => Action::Interrupt(self.expr()),
            "revive" => Action::Revive { who: self.expr(), with: self.after("with") },
            "make" => Action::Make {
                name: self.new_name(NameKind::Variable),
                archetype: self.path_to(NameKind::Archetype),
                with: self.with(NameKind::Field),
                at: self.optional("at"),
            },
            "despawn" => Action::Despawn(self.expr()),
            "raise" => Action::Raise {
                event: self.name(NameKind::Event),
                amount: {
                    self.offer(Expected::Name(NameKind::Tag));
                    (!self.at("on")).then(|| self.plain_expr_at(Level::Or))
                },
                tags: {
                    let mut tags = self.tags_before(&["on"]);
                    while self.peek().word == "," {
                        self.refuse_comma();
                        tags.extend(self.tags_before(&["on"]));
                    }
                    tags
                },
                on: self.after("on"),
                from: self.optional("from"),
                with: self.with(NameKind::Argument),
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
            "face" => Action::Face { who: self.expr(), toward: self.after("toward") },
            "let" => Action::Let(self.typed_binding()),
            "if" => self.branches(),
            "else" => {
                let error = Diagnostic::error(self.line_span(self.next_line - 1), "this `else` follows no `if`");
                self.layout_errors += 1;
                self.fail(error.hint("it stands right after an `if` block, lined up with the `if`"));
                Action::Missing
            }
            "for" => Action::For {
                name: self.new_name(NameKind::Variable),
                list: self.after("in"),
                body: self.body(self.actions),
            },
            "repeat" => Action::Repeat { count: self.expr(), body: self.body(self.actions) },
            "while" => Action::While { condition: self.expr(), body: self.body(self.actions) },
            "stop" => Action::Stop,
            "land" => Action::Land,
            "wait" => Action::Wait {
                time: (!self.at("while")).then(|| self.expr()),
                condition: self.optional("while"),
                body: self.block(Self::action_line),
            },
            "prevent" => Action::Prevent,
            "scale" => Action::Scale(self.expr()),
            "amount" => Action::Amount(self.expr()),
            "increased" | "reduced" => Action::Increase { reduces: head == "reduced", share: self.expr() },
            "extra" => Action::Extra(self.part(&[])),
            "convert" => Action::Convert {
                share: self.plain_expr_at(Level::Or),
                from: self.path_to(NameKind::Tag),
                to: {
                    self.require("to");
                    self.paths_to(NameKind::Tag, &[])
                },
            },
            "absorb" => {
                self.require("into");
                Action::Absorb {
                    into: self.name(NameKind::Settable),
                    up_to: self.eat_pair("up", "to").then(|| self.expr()),
                }
            }
            "redirect" => Action::Redirect { amount: (!self.at("to")).then(|| self.expr()), to: self.after("to") },
            "lasts" => Action::Lasts(self.expr()),
            "tag" => Action::Tag(self.path_to(NameKind::Tag)),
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

    /// Reads what follows `deal` or `heal`. In a preview, it needs no `to`.
    pub(super) fn hit(&mut self, heals: bool, is_preview: bool) -> Box<Hit> {
        let followers: &[&str] = if is_preview { &["as", "to", "from"] } else { &["as", "to"] };
        let mut parts = vec![self.part(followers)];
        while self.eat(",") {
            parts.push(self.part(followers));
        }
        let shared = self.at("as").then(|| (self.word_or_tag(), self.tags_before(&followers[1..])));
        let to = if is_preview { self.optional("to") } else { Some(self.after("to")) };
        Box::new(Hit { heals, parts, shared, to, from: self.optional("from") })
    }

    fn part(&mut self, followers: &[&'static str]) -> Part {
        Part { amount: self.plain_expr_at(Level::Or), tags: self.tags_before(followers) }
    }

    /// Reads `[N] EFFECT`, before a keyword.
    fn stacks_of_effect(&mut self, keyword: &'static str) -> (Option<Expr>, Path) {
        self.offer(Expected::Name(NameKind::Effect));
        let length = self.path_length(0);
        let [next, then, last] = [0, 1, 2].map(|distance| self.ahead(length + distance));
        let is_last_word = next.kind == TokenKind::Name && then.kind == TokenKind::End && !self.line.has_cursor;
        let ends_effect = next.kind == TokenKind::End || is_last_word || next.word.eq_ignore_ascii_case(keyword);
        let is_wrong_keyword = matches!(next.word, "to" | "on" | "from");
        // An effect may itself be named `to`, `on` or `from`.
        let is_effect_next = length > 1 && then.word == keyword && last.kind != TokenKind::End;
        let has_count = length == 0 || is_effect_next || !(ends_effect || is_wrong_keyword);
        (has_count.then(|| self.plain_expr_at(Level::Or)), self.path_to(NameKind::Effect))
    }

    fn remove(&mut self) -> Action {
        if self.ahead(1).word != "." && self.at("self") {
            self.take(Role::Builtin);
            return Action::RemoveSelf;
        }
        let (stacks, which) = if self.ahead(1).word != "from" && self.eat("tagged") {
            (None, Which::Tagged(self.path_to(NameKind::Tag)))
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
            bindings.push(Binding { name, written_type: None, value: self.expr() });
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
            self.join_continued_lines();
            self.begin_line();
            self.head(&[&[&keywords::FLOW]]);
            condition = self.optional("if");
        }
    }
}
