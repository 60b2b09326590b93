//! This module parses the lines of an effect: its modifiers, and the heads of its rules.

use super::Parser;
use super::declarations::BODY;
use super::expressions::Level;
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{EffectLine, Expr, Filter, Modifier, Name, Operation, Path, Policy, Side};
use crate::syntax::{Diagnostic, Expected, NameKind, Role};

static BEFORE_BODY: [&Group; 4] = [&keywords::BEFORE, &keywords::ACTIONS, &keywords::CALLS, &keywords::FLOW];

const OPERATIONS: [(&str, Operation); 6] = [
    ("+", Operation::Add),
    ("-", Operation::Subtract),
    ("x", Operation::Multiply),
    ("=", Operation::Override),
    ("increased", Operation::Increase),
    ("reduced", Operation::Reduce),
];

impl Parser<'_> {
    pub(super) fn effect_line(&mut self) -> Option<EffectLine> {
        self.actions = &[];
        self.offer(Expected::Name(NameKind::Stat));
        keywords::ABILITY_MODIFIERS.keywords.iter().for_each(|keyword| self.offer(Expected::Head(keyword)));
        let is_of_stat = self.at_modifier();
        if is_of_stat || self.at_ability_modifier() {
            return Some(EffectLine::Modifier(self.modifier(is_of_stat)));
        }
        Some(match self.head(&[&[&keywords::EFFECT, &keywords::DESCRIPTION]])? {
            "tags" => EffectLine::Tags(self.paths_to(NameKind::Tag, &[])),
            "says" => EffectLine::Says(self.description()),
            "stack" => self.stack(),
            "lasts" => EffectLine::Lasts(self.expr()),
            "let" => EffectLine::Let(self.typed_binding()),
            "blocks" => EffectLine::Blocks(self.filter(false)),
            "grants" => EffectLine::Grants(self.paths_to(NameKind::Ability, &[])),
            "persists" => EffectLine::Persists,
            "pauses" => EffectLine::Pauses,
            "every" => EffectLine::Every { period: self.expr(), restart: self.eat("restart"), body: self.body(&BODY) },
            "start" => EffectLine::Start(self.body(&BODY)),
            "expire" => EffectLine::Expire(self.body(&BODY)),
            "end" => EffectLine::End(self.body(&BODY)),
            "before" => EffectLine::Rule { is_before: true, filter: self.filter(true), body: self.body(&BEFORE_BODY) },
            "after" => EffectLine::Rule { is_before: false, filter: self.filter(true), body: self.body(&BODY) },
            head => return self.unread_keyword(head),
        })
    }

    /// Says whether the line is a modifier. A stat may share its name with a keyword, so what follows the first word
    /// decides.
    pub(super) fn at_modifier(&self) -> bool {
        let [first, second, third, fourth] = [0, 1, 2, 3].map(|distance| self.ahead(distance));
        let takes_words = keywords::EFFECT.find(first.word).is_some_and(|keyword| keyword.form.contains(' '));
        let is_keyword = || keywords::ALL.iter().any(|group| group.find(first.word).is_some());
        match second.word {
            _ if first.kind != TokenKind::Name => false,
            "+" | "=" | "*" => true,
            "-" => !takes_words || !self.is_joined(2),
            "x" | "increased" | "reduced" => {
                let lists_names = matches!(first.word, "tags" | "grants") && fourth.word != ".";
                let is_value =
                    third.kind == TokenKind::Name && !lists_names && !matches!(third.word, "restart" | "of" | "by");
                !takes_words || is_value || third.kind == TokenKind::Number || third.word == "("
            }
            "" => self.line.has_cursor && !is_keyword(),
            // Mistakes that `modifier` explains.
            word => {
                let is_miscased = OPERATIONS.iter().any(|(sign, _)| sign.eq_ignore_ascii_case(word));
                (is_miscased || joined_factor(word).is_some()) && !is_keyword()
            }
        }
    }

    /// Says whether the line is `cost POOL` and an operation, or is being typed and could become a modifier of abilities.
    fn at_ability_modifier(&self) -> bool {
        let is_operation = |word| word == "*" || OPERATIONS.iter().any(|(sign, _)| *sign == word);
        keywords::ABILITY_MODIFIERS.find(self.peek().word).is_some() && self.line.has_cursor
            || self.peek().word == "cost" && is_operation(self.ahead(2).word)
    }

    /// Reads a modifier. `is_of_stat` says whether its operation follows its first word.
    fn modifier(&mut self, is_of_stat: bool) -> Box<Modifier> {
        let has_pool = !is_of_stat && self.peek().word == "cost";
        let keyword = keywords::ABILITY_MODIFIERS.find(self.peek().word).filter(|it| has_pool || it.word() != "cost");
        self.line.form = Some(keyword.map_or(keywords::MODIFIER, |keyword| keyword.form));
        let subject = self.name(NameKind::Stat);
        keyword.into_iter().for_each(|keyword| self.remark(&subject, Role::Head(keyword)));
        let pool = has_pool.then(|| self.name(NameKind::Pool));
        let (sign, span) = (self.peek().word, self.span_of(self.peek()));
        if sign == "*" {
            self.fail(Diagnostic::error(span, "a modifier multiplies with `x`").suggest("x"));
        } else if let Some(factor) = joined_factor(sign) {
            self.fail(Diagnostic::error(span, "`x` needs a space after it").suggest(&format!("x {factor}")));
        }
        let operation = self.choose(&OPERATIONS);
        let value = self.expr();
        let strongest = self.clause("strongest", |parser| parser.path_to(NameKind::Tag));
        if let (None, clause @ ("for" | "having" | "lacking")) = (keyword, self.peek().word) {
            let message = format!("only a modifier of `cost` or `cooldown` takes `{clause}`");
            let error = Diagnostic::error(self.span_of(self.peek()), message);
            self.fail(error.hint("a stat has one value for all that reads it; `when` says when the modifier counts"));
        }
        let ability = (keyword.is_some() && self.eat("for")).then(|| self.path_to(NameKind::Ability));
        let [having, lacking] = keyword.map(|_| self.tag_tests(&["lacking", "when"])).unwrap_or_default();
        let when = self.optional("when");
        Box::new(Modifier { subject, pool, operation, value, strongest, ability, having, lacking, when })
    }

    /// Reads `[having TAG...] [lacking TAG...]`. The first of the words that may follow is `lacking`.
    fn tag_tests(&mut self, followers: &[&'static str]) -> [Vec<Path>; 2] {
        [("having", followers), ("lacking", &followers[1..])].map(|(keyword, followers)| {
            if self.eat(keyword) { self.paths_to(NameKind::Tag, followers) } else { Vec::new() }
        })
    }

    fn stack(&mut self) -> EffectLine {
        let policy = self.choose(&[
            ("refresh", Policy::Refresh),
            ("ignore", Policy::Ignore),
            ("add", Policy::Add),
            ("extend", Policy::Extend),
            ("separate", Policy::Separate),
        ]);
        let has_cap = !matches!(policy, Policy::Refresh | Policy::Ignore);
        if !has_cap && self.peek().word == "max" {
            self.fail(Diagnostic::error(self.span_of(self.peek()), "only `add`, `extend` and `separate` have a `max`"));
        }
        let max = if has_cap { self.clause("max", Self::expr) } else { None };
        EffectLine::Stack { policy, max, per_source: self.eat_pair("per", "source") }
    }

    fn filter(&mut self, has_stage: bool) -> Box<Filter> {
        let event = self.name(NameKind::Event);
        let subject = self.subject(&event, &["of", "by"]);
        let is_by = self.choose(&[("of", false), ("by", true)]);
        let sides = Side::ALL.map(|(word, side)| (word, Some(side)));
        let side = self.choose(&[&[("holder", None)], &sides[..4]].concat());
        let within = (side.is_some() && self.eat("within")).then(|| self.plain_expr_at(Level::Sum));
        let [having, lacking] =
            self.tag_tests(if has_stage { &["lacking", "at", "when"] } else { &["lacking", "when"] });
        let stage = (has_stage && self.eat("at")).then(|| self.name(NameKind::Stage));
        let again =
            (self.peek().word == "again" || has_stage && self.at("again")).then(|| (self.word_or_tag(), self.expr()));
        let when = self.optional("when");
        Box::new(Filter { event, subject, is_by, side, within, having, lacking, stage, again, when })
    }

    /// Takes a keyword that the checker may find to be a tag.
    pub(super) fn word_or_tag(&mut self) -> Path {
        let word = self.take(Role::Keyword);
        Expr::from_name(Name { text: word.word.to_owned(), span: self.span_of(word) })
    }

    /// Reads the effect, ability or pool that may follow an event's name.
    pub(super) fn subject(&mut self, event: &Name, followers: &[&'static str]) -> Option<Path> {
        let kind = match event.text.as_str() {
            "Activate" | "Land" => NameKind::Ability,
            "Apply" | "Remove" => NameKind::Effect,
            "Change" => NameKind::Pool,
            _ => NameKind::Free,
        };
        let is_stray = matches!(self.peek().word, "holder" | "to" | "on" | "from") && self.path_length(0) == 1;
        (self.at_name(kind, followers) && !is_stray).then(|| self.path_to(kind))
    }
}

/// Gives the `2` of `x2`.
fn joined_factor(word: &str) -> Option<&str> {
    word.strip_prefix('x').filter(|factor| factor.starts_with(|c: char| c.is_ascii_digit()))
}
