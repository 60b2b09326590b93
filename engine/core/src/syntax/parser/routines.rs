//! This module parses formulas and actions, and the typed names that they share with fields, events and tables.

use std::sync::Arc;

use super::{Parser, is_infix, is_question};
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{Binding, Declaration, Expr, ExprKind, FormulaBody, Routine, TypeName, TypedName};
use crate::syntax::{Diagnostic, Expected, NameKind, Role};

/// This is a line of a formula's block.
enum FormulaLine {
    Let(Binding),
    Result(Expr),
}

impl Parser<'_> {
    pub(super) fn formula(&mut self) -> Declaration {
        let tokens_before = self.parsed.tokens - self.line.tokens.len().min(self.parsed.tokens as usize) as u32;
        let name = self.new_name(NameKind::Variable);
        self.remark(&name, Role::Function);
        let parameters = self.typed_names();
        let body = match self.optional("=") {
            Some(result) => FormulaBody { lets: Vec::new(), result },
            None => self.formula_block(),
        };
        Declaration::Formula(Arc::new(Routine { name, parameters, body, tokens: self.parsed.tokens - tokens_before }))
    }

    fn formula_block(&mut self) -> FormulaBody {
        let end = self.line.taken_to;
        let lines = self.required_block(|parser| {
            let keyword = keywords::FLOW.find("let")?;
            parser.offer(Expected::Head(keyword));
            let (word, next) = (parser.peek(), parser.ahead(1));
            let takes_operand = next.kind == TokenKind::Number
                || next.kind == TokenKind::Name && !is_infix(next.word) && !is_question(next.word);
            if takes_operand && keywords::ACTIONS.find(word.word).is_some() {
                let error = Diagnostic::error(parser.span_of(word), "a formula gives a value, and cannot act");
                parser.fail(error.hint("to name some lines that act, declare an `action`, and run it with `do`"));
            }
            if parser.peek().word != "let" || parser.ahead(1).kind != TokenKind::Name {
                return Some(FormulaLine::Result(parser.expr()));
            }
            parser.take(Role::Head(keyword));
            Some(FormulaLine::Let(parser.typed_binding()))
        });
        let (mut lets, mut result, last) = (Vec::new(), None, lines.last().map(|line| line.span));
        let misshapen = |span| Diagnostic::error(span, "a formula is `let` lines and then one expression");
        for line in lines {
            match line.kind {
                _ if result.is_some() => self.report(misshapen(line.span).hint("the line above is its value")),
                FormulaLine::Let(binding) => lets.push(binding),
                FormulaLine::Result(expr) => result = Some(expr),
            }
        }
        if let (None, Some(last)) = (&result, last) {
            self.report(misshapen(last).hint("add a last line with its value"));
        }
        let missing =
            || Expr { kind: Box::new(ExprKind::Missing), span: self.span(end, end), depth: 1, in_brackets: false };
        FormulaBody { lets, result: result.unwrap_or_else(missing) }
    }

    /// Reads an `action`, whose lines are of these groups.
    pub(super) fn declared_action(&mut self, actions: &'static [&'static Group]) -> Declaration {
        let (name, parameters) = (self.new_name(NameKind::Action), self.typed_names());
        let body = self.body(actions);
        let tokens = body.iter().map(|line| line.tokens).sum();
        Declaration::Action(Arc::new(Routine { name, parameters, body, tokens }))
    }

    /// Reads `(TYPED-NAME, ...)`, if a bracket comes next.
    pub(super) fn typed_names(&mut self) -> Vec<TypedName> {
        let mut names = Vec::new();
        let bracket = self.peek();
        if !self.eat("(") {
            return names;
        }
        if self.peek().word == ")" {
            let end = self.take(Role::Punctuation).end;
            let span = self.span(bracket.start, end);
            self.report(Diagnostic::error(span, "with nothing in them, the brackets are left out").fix(
                "Remove them",
                span,
                "",
            ));
            return names;
        }
        self.line.in_list = true;
        while names.is_empty() || self.eat(",") {
            names.push(self.typed_name(NameKind::Variable));
        }
        self.line.in_list = false;
        self.require(")");
        names
    }

    pub(super) fn typed_name(&mut self, kind: NameKind) -> TypedName {
        TypedName {
            name: self.new_name(kind),
            written_type: self.clause(":", Self::type_name),
            default: self.optional("="),
        }
    }

    pub(super) fn type_name(&mut self) -> TypeName {
        let is_list = self.ahead(1).word == "of" && self.eat_pair("list", "of");
        if is_list && self.peek().word == "list" && self.ahead(1).word == "of" {
            self.fail(Diagnostic::error(self.span_of(self.peek()), "lists do not nest"));
        }
        TypeName { is_list, name: self.name(NameKind::Type) }
    }

    /// Reads `NAME [: TYPE] = VALUE`, declaring the name.
    pub(super) fn typed_binding(&mut self) -> Binding {
        let (name, written_type) = (self.new_name(NameKind::Variable), self.clause(":", Self::type_name));
        Binding { name, written_type, value: self.after("=") }
    }
}
