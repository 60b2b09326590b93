//! This module parses expressions, by precedence climbing.

use super::literals::without_thousands_separator;
use super::words::role_of;
use super::{MAX_EXPRESSION_DEPTH, Parser};
use crate::syntax::keywords::RESERVED;
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{Builtin, Expr, ExprKind, Operator, Question, Selector, Side};
use crate::syntax::{Diagnostic, Expected, NameKind, Role, Span};

/// These are the levels of precedence, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Or,
    And,
    Not,
    Comparison,
    Filter,
    Sum,
    Product,
    Power,
    Negation,
    Question,
    Field,
}

/// An infix says what is read after an operator.
#[derive(Clone, Copy)]
enum Infix {
    /// This is a binary operator, with the level of its right side.
    Binary(Operator, Level),
    Ask(Question, NameKind),
    Dot,
    Index,
    Where,
}

const INFIXES: [(&str, Level, Infix); 24] = [
    (".", Level::Field, Infix::Dot),
    ("[", Level::Field, Infix::Index),
    ("^", Level::Power, Infix::Binary(Operator::Power, Level::Negation)),
    ("+", Level::Sum, Infix::Binary(Operator::Add, Level::Product)),
    ("-", Level::Sum, Infix::Binary(Operator::Subtract, Level::Product)),
    ("*", Level::Product, Infix::Binary(Operator::Multiply, Level::Power)),
    ("/", Level::Product, Infix::Binary(Operator::Divide, Level::Power)),
    ("=", Level::Comparison, Infix::Binary(Operator::Equal, Level::Filter)),
    ("!=", Level::Comparison, Infix::Binary(Operator::NotEqual, Level::Filter)),
    ("<", Level::Comparison, Infix::Binary(Operator::Less, Level::Sum)),
    ("<=", Level::Comparison, Infix::Binary(Operator::AtMost, Level::Sum)),
    (">", Level::Comparison, Infix::Binary(Operator::Greater, Level::Sum)),
    (">=", Level::Comparison, Infix::Binary(Operator::AtLeast, Level::Sum)),
    ("and", Level::And, Infix::Binary(Operator::And, Level::Not)),
    ("or", Level::Or, Infix::Binary(Operator::Or, Level::And)),
    ("has", Level::Comparison, Infix::Ask(Question::Has, NameKind::Effect)),
    ("lacks", Level::Comparison, Infix::Ask(Question::Lacks, NameKind::Effect)),
    ("is", Level::Comparison, Infix::Ask(Question::Is, NameKind::Tag)),
    ("in", Level::Comparison, Infix::Binary(Operator::In, Level::Filter)),
    ("where", Level::Filter, Infix::Where),
    ("stacks", Level::Question, Infix::Ask(Question::Stacks, NameKind::Effect)),
    ("remaining", Level::Question, Infix::Ask(Question::Remaining, NameKind::Effect)),
    ("cooldown", Level::Question, Infix::Ask(Question::Cooldown, NameKind::Ability)),
    ("charges", Level::Question, Infix::Ask(Question::Charges, NameKind::Ability)),
];

/// Says whether a word or symbol is an operator that follows a value.
pub fn is_infix(word: &str) -> bool {
    INFIXES.iter().any(|(own, ..)| *own == word)
}

/// Says whether a word, such as `has`, asks about the value before it and is followed by a name.
pub fn is_question(word: &str) -> bool {
    INFIXES.iter().any(|(own, _, infix)| *own == word && matches!(infix, Infix::Ask(..)))
}

impl Parser<'_> {
    pub(super) fn expr(&mut self) -> Expr {
        self.expr_at(Level::Or)
    }

    /// Reads an expression after which a word may stand, so that `where` and `anything` are only names in it.
    pub(super) fn plain_expr_at(&mut self, level: Level) -> Expr {
        let outer = std::mem::replace(&mut self.line.has_plain_words, true);
        let expr = self.expr_at(level);
        self.line.has_plain_words = outer;
        expr
    }

    /// Reads what stands inside a pair of brackets, where nothing that follows them can be mistaken.
    fn enclosed<T>(&mut self, closing: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.line.in_list), std::mem::take(&mut self.line.has_plain_words));
        let inner = read(self);
        (self.line.in_list, self.line.has_plain_words) = outer;
        self.require(closing);
        inner
    }

    /// Reads `(VALUE, ...)`, if a bracket comes next.
    pub(super) fn arguments(&mut self) -> Option<Vec<Expr>> {
        self.eat("(").then(|| self.enclosed(")", |parser| if parser.at(")") { Vec::new() } else { parser.list() }))
    }

    pub(super) fn list_literal(&mut self) -> ExprKind {
        self.take(Role::Punctuation);
        ExprKind::List(self.enclosed("]", |parser| if parser.at("]") { Vec::new() } else { parser.list() }))
    }

    /// Reads the rest of `L[N]`, whose `[` has been taken.
    pub(super) fn index(&mut self, list: Expr) -> ExprKind {
        ExprKind::Index(list, self.enclosed("]", Self::expr))
    }

    /// Reads expressions between commas.
    pub(super) fn list(&mut self) -> Vec<Expr> {
        let outer = std::mem::replace(&mut self.line.in_list, true);
        let mut items = vec![self.expr()];
        let (mut tight, mut spaced) = (None, false);
        while self.at(",") {
            spaced |= !self.is_joined(1);
            if self.at_separator_between_digits(",") {
                tight = Some(self.span(self.line.tokens[self.line.at - 1].start, self.ahead(1).end));
            }
            self.take(Role::Punctuation);
            items.push(self.expr());
        }
        if let Some(span) = tight {
            self.report_tight_comma(span, spaced);
        }
        self.line.in_list = outer;
        items
    }

    /// Reports two values with a comma and no space between them, which may have been meant as one number. That is an
    /// error among values that are `spaced`.
    fn report_tight_comma(&mut self, span: Span, spaced: bool) {
        let written = self.written(span);
        let (decimal, two) = (written.replace(',', "."), written.replace(',', ", "));
        match without_thousands_separator(written) {
            Some(whole) if spaced => {
                let error = Diagnostic::error(span, "a number has no thousands separator").suggest(&whole);
                let could_be_two = !written.contains(",0");
                self.report(if could_be_two { error.hint(format!("for two values, write `{two}`")) } else { error });
            }
            Some(whole) if written.contains(",0") => {
                self.report(Diagnostic::warning(span, "this is two values, not one number").suggest(&whole));
            }
            None if spaced => {
                let error = Diagnostic::error(span, "this could be a decimal comma or two values");
                self.report(error.hint(format!("write `{decimal}` for one number, or `{two}` for two")));
            }
            _ => {}
        }
    }

    /// Reads an expression whose operators bind at least as tightly as this level.
    pub(super) fn expr_at(&mut self, level: Level) -> Expr {
        let start = self.peek().start;
        if self.line.nesting >= MAX_EXPRESSION_DEPTH {
            return self.too_deep(start);
        }
        self.line.nesting += 1;
        let mut left = self.operand();
        while let Some(infix) = self.infix(level, &left) {
            let kind = match infix {
                Infix::Binary(Operator::Power, right) => self.power(left, right),
                Infix::Binary(operator, right) => ExprKind::Binary(operator, left, self.expr_at(right)),
                Infix::Ask(question, kind) => self.question(question, left, kind),
                Infix::Dot => ExprKind::Field(left, self.name(NameKind::Field)),
                Infix::Index => self.index(left),
                Infix::Where => ExprKind::Where(left, self.expr()),
            };
            left = self.node(start, kind);
        }
        if level <= Level::Product {
            self.refuse_remainder(&left);
        }
        self.line.nesting -= 1;
        left
    }

    fn infix(&mut self, level: Level, left: &Expr) -> Option<Infix> {
        if self.line.in_expect && self.at_tolerance() || self.peek().word == "/" && self.ahead(1).word == "/" {
            return None;
        }
        let (at_cursor, is_joined) = (self.at_cursor(), self.is_joined(0));
        // In `act h where at d`, the word is an ability's name.
        let is_name =
            self.line.has_plain_words || !self.line.has_cursor && matches!(self.ahead(1).word, "" | "at" | "when");
        let fits = |at: Level, infix| match infix {
            Infix::Index => is_joined,
            Infix::Where if is_name => false,
            _ => at >= level && (!at_cursor || could_follow(left, infix)),
        };
        let &(word, _, infix) = INFIXES.iter().find(|&&(word, at, infix)| fits(at, infix) && self.at(word))?;
        self.take(role_of(word));
        Some(infix)
    }

    /// Reads the exponent of `x ^ y`, and refuses the two forms that people read in different ways.
    fn power(&mut self, base: Expr, level: Level) -> ExprKind {
        let exponent = self.expr_at(level);
        let (span, last) = (base.span.to(exponent.span), self.written(exponent.span));
        let readings = match &*base.kind {
            _ if base.in_brackets => None,
            ExprKind::Negate(x) => Some((self.written(x.span), None)),
            ExprKind::Binary(Operator::Power, x, y) => Some((self.written(x.span), Some(self.written(y.span)))),
            _ => None,
        };
        if let Some((x, y)) = readings {
            let usual = y.map_or_else(|| format!("-({x} ^ {last})"), |y| format!("{x} ^ ({y} ^ {last})"));
            let error =
                Diagnostic::error(span, "this needs brackets, since it can be read in two ways").suggest(&usual);
            self.report(error.hint(format!("the other way is `({}) ^ {last}`", self.written(base.span))));
        }
        ExprKind::Binary(Operator::Power, base, exponent)
    }

    pub(super) fn at_tolerance(&self) -> bool {
        self.peek().word == "+-" || self.peek().word == "+" && self.ahead(1).word == "-" && self.is_joined(1)
    }

    /// Reads what follows a question's word, such as the effect after `has`.
    fn question(&mut self, question: Question, who: Expr, kind: NameKind) -> ExprKind {
        if question == Question::Has && matches!(self.peek().word, "no" | "not") {
            let error = Diagnostic::error(self.span_of(self.peek()), "the opposite of `has` is `lacks`");
            self.fail(error.hint(format!("as in `{} lacks {}`", self.written(who.span), self.ahead(1).word)));
        } else if self.peek().word == "not" {
            let error = Diagnostic::error(self.span_of(self.peek()), "`not` goes before the whole test");
            self.fail(error.hint("as in `not holder is dead`"));
        }
        let is_state = question == Question::Is && ["dead", "busy", "moving"].iter().any(|state| self.at(state));
        let name = self.path_to(if is_state { NameKind::Reason } else { kind });
        let next = self.peek();
        let has_count = match next.kind {
            TokenKind::Number => true,
            TokenKind::Name => {
                let follows = |word: &&str| word.eq_ignore_ascii_case(next.word);
                self.line.in_expect && !["and", "or", "from", "credited", "tagged", "event"].iter().any(follows)
            }
            _ => self.line.in_expect && next.word == "(",
        };
        if question != Question::Has || !has_count {
            return ExprKind::Ask(question, who, name);
        }
        if !self.line.in_expect {
            let error = Diagnostic::error(self.span_of(next), "only an `expect` counts stacks after `has`");
            let (who, effect) = (self.written(who.span), self.written(name.span));
            self.report(error.hint(format!("write `{who} stacks {effect} = {}`", next.word)));
        }
        ExprKind::HasExactly(who, name, self.expr_at(Level::Sum))
    }

    /// Reads a value that has no operator after it.
    fn operand(&mut self) -> Expr {
        self.offer(Expected::Value);
        self.refuse_random_selector();
        let token = self.peek();
        let kind = match (token.kind, token.word) {
            (TokenKind::Number, _) => self.number(),
            (TokenKind::Text, _) => ExprKind::Text(self.text().text),
            (_, "(") => return self.bracketed(),
            (_, "[") => self.list_literal(),
            (_, "-") => {
                self.take(Role::Prefix);
                ExprKind::Negate(self.expr_at(Level::Negation))
            }
            (_, "not") => {
                self.take(Role::Keyword);
                ExprKind::Not(self.expr_at(Level::Not))
            }
            (_, "nearest" | "dead" | "enemies" | "allies" | "others" | "anyone") => self.selector(),
            (_, "anything") if !self.line.has_plain_words && matches!(self.ahead(1).word, "of" | "within") => {
                self.selector()
            }
            (_, "cost") if self.line.in_says && self.at_operand(1) && self.ahead(1).word != "(" => {
                self.take(Role::Keyword);
                ExprKind::Cost(self.name(NameKind::Pool))
            }
            (_, "preview")
                if self.ahead(1).word == "(" && matches!(self.ahead(2).word, "deal" | "heal") && self.at_operand(3) =>
            {
                self.take(Role::Function);
                self.take(Role::Punctuation);
                let heals = self.take(Role::Keyword).word == "heal";
                ExprKind::Preview(self.enclosed(")", |parser| parser.hit(heals, true)))
            }
            (TokenKind::Name, _) => self.named(),
            _ => self.missing_value(),
        };
        self.node(token.start, kind)
    }

    /// Says whether the token so far ahead starts a new value, so that the word before it cannot be one.
    fn at_operand(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        match token.kind {
            TokenKind::End => self.line.has_cursor,
            TokenKind::Name => !is_infix(token.word),
            kind => kind == TokenKind::Number || token.word == "(",
        }
    }

    fn missing_value(&mut self) -> ExprKind {
        self.expected("a value");
        ExprKind::Missing
    }

    /// Reads a value that starts with a word.
    fn named(&mut self) -> ExprKind {
        let word = self.peek().word;
        if let Some(&(_, builtin)) = Builtin::ALL.iter().find(|(name, _)| *name == word) {
            self.take(Role::Builtin);
            return ExprKind::Builtin(builtin);
        }
        if RESERVED.contains(&word) {
            return self.missing_value();
        }
        if self.ahead(1).word != "(" {
            // Only so that a later mistake on the line can be traced to one of these in the wrong case.
            for keyword in ["not", "nearest", "dead", "enemies", "allies", "others", "anyone"] {
                if keyword.eq_ignore_ascii_case(word) {
                    self.line.tried.push((self.line.at, keyword));
                }
            }
            return ExprKind::Name(self.name(NameKind::Variable));
        }
        let function = self.name(NameKind::Free);
        self.remark(&function, Role::Function);
        ExprKind::Call(function, self.arguments().unwrap_or_default())
    }

    fn bracketed(&mut self) -> Expr {
        let open = self.take(Role::Punctuation);
        let inner = self.enclosed(")", Self::expr);
        Expr { span: self.span(open.start, self.line.taken_to), in_brackets: true, ..inner }
    }

    fn selector(&mut self) -> ExprKind {
        let nearest = self.clause("nearest", Self::count_of_units);
        let dead = self.eat("dead");
        let side = self.choose(&Side::ALL);
        let of = self.clause("of", |parser| parser.plain_expr_at(Level::Field));
        let within = self.clause("within", |parser| parser.plain_expr_at(Level::Sum));
        let centre = (within.is_some() && self.eat("of")).then(|| self.plain_expr_at(Level::Field));
        let filter = self.clause("where", Self::expr);
        ExprKind::Selector(Box::new(Selector { nearest, dead, side, of, within, centre, filter }))
    }

    /// Reads the `N` of `nearest N enemies` and `target N enemies`.
    pub(super) fn count_of_units(&mut self) -> Expr {
        let token = self.peek();
        let error = Diagnostic::error(self.span_of(token), "expected a count and a side");
        let is_last_word = matches!(self.ahead(1).word, "" | "within" | "where" | "of");
        match token.word {
            "enemy" if is_last_word => self.fail(error.suggest("1 enemies")),
            "ally" if is_last_word => self.fail(error.suggest("1 allies")),
            "dead" | "enemies" | "allies" | "others" | "anyone" => {
                self.report(error.suggest(&format!("1 {}", token.word)))
            }
            _ => return self.plain_expr_at(Level::Sum),
        }
        self.node(self.line.taken_to, ExprKind::Missing)
    }

    pub(super) fn node(&mut self, start: u32, kind: ExprKind) -> Expr {
        let mut deepest = 0;
        kind.for_each_child(&mut |child| deepest = child.depth.max(deepest));
        // These compile to a chain of comparisons, one link for each further value.
        if let ExprKind::Call(function, arguments) = &kind
            && matches!(function.text.as_str(), "min" | "max" | "clamp")
        {
            deepest = deepest.saturating_add(u8::try_from(arguments.len().saturating_sub(2)).unwrap_or(u8::MAX));
        }
        if deepest >= MAX_EXPRESSION_DEPTH {
            return self.too_deep(start);
        }
        let span = self.span(start, self.line.taken_to.max(start));
        Expr { kind: Box::new(kind), span, depth: deepest + 1, in_brackets: false }
    }

    fn too_deep(&mut self, start: u32) -> Expr {
        let message = format!("this expression nests more than {MAX_EXPRESSION_DEPTH} deep");
        let last = self.line.tokens[self.line.at.saturating_sub(1)];
        self.fail(Diagnostic::error(self.span_of(last), message).hint("name its parts with `let` or `const`"));
        self.node(start, ExprKind::Missing)
    }
}

/// Says whether the operator is worth offering, going by the look of its left side.
fn could_follow(left: &Expr, infix: Infix) -> bool {
    use Operator::{Add, Divide, In, Multiply, Subtract};
    match *left.kind {
        ExprKind::Number(_) | ExprKind::Duration(..) | ExprKind::Text(_) | ExprKind::Negate(_) => false,
        ExprKind::Binary(Add | Subtract | Multiply | Divide, ..) => false,
        ExprKind::Binary(..) | ExprKind::Ask(..) | ExprKind::HasExactly(..) | ExprKind::Not(_) => {
            !matches!(infix, Infix::Ask(..) | Infix::Binary(In, _) | Infix::Where)
        }
        _ => true,
    }
}
