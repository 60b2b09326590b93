//! This module parses the lines at the margin, and the lines of archetypes, effects, abilities and behaviours.

use super::Parser;
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{
    AbilityLine, Action, ArchetypeLine, BehaviourLine, Binding, Declaration, Definition, EffectLine, Filter, Modifier,
    Name, Operation, Policy, Side, SyntaxLine,
};
use crate::syntax::{Diagnostic, Expected, FileKind, NameKind};

static BODY: [&Group; 2] = [&keywords::ACTIONS, &keywords::FLOW];
static BEFORE_BODY: [&Group; 3] = [&keywords::BEFORE, &keywords::ACTIONS, &keywords::FLOW];
static ABILITY_BODY: [&Group; 3] = [&keywords::ACTIONS, &keywords::FLOW, &keywords::WAITING];

const OPERATIONS: [(&str, Operation); 6] = [
    ("+", Operation::Add),
    ("-", Operation::Subtract),
    ("x", Operation::Multiply),
    ("=", Operation::Override),
    ("increased", Operation::Increase),
    ("reduced", Operation::Reduce),
];

impl Parser<'_> {
    pub(super) fn file(&mut self, kind: FileKind) -> Vec<SyntaxLine<Declaration>> {
        match kind {
            FileKind::Ledger => self.block(Self::declaration),
            FileKind::Play => self.block(Self::play_declaration),
        }
    }

    /// Reads the keyword of a line at the margin. One error stands for a whole run of lines that have lost their
    /// indentation.
    pub(super) fn margin_head(&mut self, group: &'static Group) -> Option<&'static str> {
        self.actions = &[];
        let first = self.peek();
        if first.kind == TokenKind::Name && group.find(first.word).is_none() && self.at_modifier() {
            let error = self.lost_indentation(first).hint("a modifier belongs in an effect");
            self.fail(error);
        }
        let head = self.head(&[&[group]]);
        if self.line.lost_indentation {
            self.end_line();
            while self.next_line_starts_with().is_some_and(|word| group.find(word).is_none()) {
                self.skip_line();
            }
        }
        head
    }

    fn declaration(&mut self) -> Option<Declaration> {
        Some(match self.margin_head(&keywords::DECLARATIONS)? {
            "rate" => Declaration::Rate(self.expr()),
            "include" => Declaration::Include(self.path()),
            "const" => Declaration::Const(self.definition_of_value()),
            "stat" => Declaration::Stat {
                name: self.new_name(NameKind::Stat),
                base: self.clause("=", Self::expr),
                min: self.clause("min", Self::expr),
                max: self.clause("max", Self::expr),
            },
            "pool" => {
                let name = self.new_name(NameKind::Pool);
                self.require("max");
                self.offer(Expected::Name(NameKind::Stat));
                let max = self.expr();
                Declaration::Pool { name, max, whole: self.eat("whole"), keeps_ratio: self.eat_pair("keeps", "ratio") }
            }
            "damage" => Declaration::Damage(self.name(NameKind::Pool)),
            "stages" => Declaration::Stages(self.new_names(NameKind::Stage)),
            "tags" => Declaration::Tags(self.new_names(NameKind::Tag)),
            "link" => Declaration::Link(self.new_name(NameKind::Link)),
            "allegiance" => Declaration::Allegiance(self.name(NameKind::Link)),
            "event" => Declaration::Event(self.new_name(NameKind::Event)),
            "archetype" => Declaration::Archetype(self.definition(NameKind::Archetype, Self::archetype_line)),
            "effect" => Declaration::Effect(self.definition(NameKind::Effect, Self::effect_line)),
            "ability" => Declaration::Ability(self.definition(NameKind::Ability, Self::ability_line)),
            "behaviour" => Declaration::Behaviour(self.definition(NameKind::Behaviour, Self::behaviour_line)),
            head => return self.unread_keyword(head),
        })
    }

    fn definition<T>(&mut self, kind: NameKind, read: fn(&mut Self) -> Option<T>) -> Definition<T> {
        let name = self.new_name(kind);
        let parent = (kind != NameKind::Behaviour && self.eat("is")).then(|| self.name(kind));
        Definition { name, parent, lines: self.block(read) }
    }

    /// Reads `NAME = VALUE`, declaring the name.
    pub(super) fn definition_of_value(&mut self) -> Binding {
        let name = self.new_name(NameKind::Variable);
        self.require("=");
        Binding { name, value: self.expr() }
    }

    /// Reads `NAME VALUE`.
    pub(super) fn name_and_value(&mut self, kind: NameKind) -> Binding {
        let name = self.name(kind);
        let next = self.peek();
        if next.word == "." {
            let error = Diagnostic::error(
                name.span.to(self.span_of(next)),
                "the name stands alone here, with no unit before it",
            );
            let example = format!("the unit comes last, as in `set {} VALUE on {}`", self.ahead(1).word, name.text);
            self.fail(if kind == NameKind::Settable { error.hint(example) } else { error });
        } else if self.eat("=") {
            let error = Diagnostic::error(self.span_of(next), "the value follows the name with no `=`");
            self.report(error.fix("Remove `=`", self.span(name.span.end, self.peek().start), " "));
        }
        Binding { name, value: self.expr() }
    }

    fn archetype_line(&mut self) -> Option<ArchetypeLine> {
        Some(match self.head(&[&[&keywords::ARCHETYPE]])? {
            "tags" => ArchetypeLine::Tags(self.names(NameKind::Tag, &[])),
            "base" => ArchetypeLine::Base(self.name_and_value(NameKind::Stat)),
            "full" => ArchetypeLine::Full(self.names(NameKind::Pool, &[])),
            "has" => ArchetypeLine::Has(self.names(NameKind::Effect, &[])),
            "grants" => ArchetypeLine::Grants(self.names(NameKind::Ability, &[])),
            "runs" => ArchetypeLine::Runs(self.name(NameKind::Behaviour)),
            "body" => ArchetypeLine::Body(self.expr()),
            head => return self.unread_keyword(head),
        })
    }

    fn effect_line(&mut self) -> Option<EffectLine> {
        self.actions = &[];
        self.offer(Expected::Name(NameKind::Stat));
        if self.at_modifier() {
            return Some(EffectLine::Modifier(self.modifier()));
        }
        Some(match self.head(&[&[&keywords::EFFECT]])? {
            "tags" => EffectLine::Tags(self.names(NameKind::Tag, &[])),
            "stack" => self.stack(),
            "lasts" => EffectLine::Lasts(self.expr()),
            "let" => EffectLine::Let(self.definition_of_value()),
            "blocks" => EffectLine::Blocks(self.filter(false)),
            "grants" => EffectLine::Grants(self.names(NameKind::Ability, &[])),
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
    fn at_modifier(&self) -> bool {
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

    fn modifier(&mut self) -> Modifier {
        self.line.form = Some(keywords::MODIFIER);
        let stat = self.name(NameKind::Stat);
        let (sign, span) = (self.peek().word, self.span_of(self.peek()));
        if sign == "*" {
            self.fail(Diagnostic::error(span, "a modifier multiplies with `x`").suggest("x"));
        } else if let Some(factor) = joined_factor(sign) {
            self.fail(Diagnostic::error(span, "`x` needs a space after it").suggest(&format!("x {factor}")));
        }
        let operation = self.choose(&OPERATIONS);
        let value = self.expr();
        let strongest = self.clause("strongest", |parser| parser.name(NameKind::Tag));
        Modifier { stat, operation, value, strongest, when: self.clause("when", Self::expr) }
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
        self.require("holder");
        let after: &[&str] = if has_stage { &["lacking", "at", "when"] } else { &["lacking", "when"] };
        let having = if self.eat("having") { self.names(NameKind::Tag, after) } else { Vec::new() };
        let lacking = if self.eat("lacking") { self.names(NameKind::Tag, &after[1..]) } else { Vec::new() };
        let stage = (has_stage && self.eat("at")).then(|| self.name(NameKind::Stage));
        Box::new(Filter { event, subject, is_by, having, lacking, stage, when: self.clause("when", Self::expr) })
    }

    /// Reads the effect, ability or pool that may follow an event's name.
    pub(super) fn subject(&mut self, event: &Name, followers: &[&'static str]) -> Option<Name> {
        let kind = match event.text.as_str() {
            "Activate" => NameKind::Ability,
            "Apply" | "Remove" => NameKind::Effect,
            "Change" => NameKind::Pool,
            _ => NameKind::Free,
        };
        (self.at_name(kind, followers) && !matches!(self.peek().word, "holder" | "to" | "on" | "from"))
            .then(|| self.name(kind))
    }

    fn ability_line(&mut self) -> Option<AbilityLine> {
        self.actions = &ABILITY_BODY;
        let Some(head) = self.head(&[&[&keywords::ABILITY], &ABILITY_BODY]) else {
            return Some(AbilityLine::Action(Action::Missing));
        };
        Some(match head {
            "tags" => AbilityLine::Tags(self.names(NameKind::Tag, &[])),
            "target" if self.eat("point") => AbilityLine::TargetPoint { within: self.clause("within", Self::expr) },
            "target" => AbilityLine::TargetUnits {
                up_to: self.eat_pair("up", "to"),
                count: self.count_of_units(),
                dead: self.eat("dead"),
                side: self.choose(&Side::ALL),
                within: self.clause("within", Self::expr),
                filter: self.clause("where", Self::expr),
            },
            "cost" => AbilityLine::Cost(self.name_and_value(NameKind::Pool)),
            "cooldown" => AbilityLine::Cooldown(self.expr()),
            "charges" => AbilityLine::Charges(self.expr()),
            "requires" => {
                AbilityLine::Requires { condition: self.expr(), text: self.clause("else", |parser| parser.text().text) }
            }
            "end" => AbilityLine::End(self.body(&BODY)),
            _ => AbilityLine::Action(self.action(head)),
        })
    }

    fn behaviour_line(&mut self) -> Option<BehaviourLine> {
        let first = self.peek();
        if keywords::FLOW.find(first.word).is_some() {
            let error = Diagnostic::error(self.span_of(first), format!("a behaviour has no `{}`", first.word));
            self.fail(error.hint("each line is one action, with an optional `when CONDITION`"));
        }
        let action = self.head(&[&[&keywords::ACTIONS]]).map_or(Action::Missing, |head| self.action(head));
        Some(BehaviourLine { action, when: self.clause("when", Self::expr) })
    }
}

/// Gives the `2` of `x2`.
fn joined_factor(word: &str) -> Option<&str> {
    word.strip_prefix('x').filter(|factor| factor.starts_with(|c: char| c.is_ascii_digit()))
}
