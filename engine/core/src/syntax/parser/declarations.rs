//! This module parses the lines at the margin, and the lines of archetypes, effects, abilities and behaviours.

use super::Parser;
use super::expressions::Level;
use crate::syntax::keywords::{self, Group};
use crate::syntax::token::TokenKind;
use crate::syntax::tree::{
    AbilityLine, Action, ArchetypeLine, BehaviourLine, Binding, Declaration, Definition, Each, Side, SyntaxLine,
};
use crate::syntax::{Diagnostic, Expected, FileKind, NameKind};

pub static BODY: [&Group; 3] = [&keywords::ACTIONS, &keywords::CALLS, &keywords::FLOW];
static ABILITY_BODY: [&Group; 4] = [&keywords::ACTIONS, &keywords::CALLS, &keywords::FLOW, &keywords::WAITING];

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
            "const" => Declaration::Const(self.typed_binding()),
            "stat" => Declaration::Stat {
                name: self.new_name(NameKind::Stat),
                base: self.clause("=", Self::expr),
                min: self.clause("min", Self::expr),
                max: self.clause("max", Self::expr),
            },
            "pool" => {
                let name = self.new_name(NameKind::Pool);
                let min = self.optional("min");
                self.require("max");
                self.offer(Expected::Name(NameKind::Stat));
                let max = self.expr();
                Declaration::Pool {
                    name,
                    min,
                    max,
                    whole: self.eat("whole"),
                    keeps_ratio: self.eat_pair("keeps", "ratio"),
                }
            }
            "damage" => Declaration::Damage(self.name(NameKind::Pool)),
            "stages" => Declaration::Stages(self.new_names(NameKind::Stage)),
            "tags" => Declaration::Tags(self.new_names(NameKind::Tag)),
            "link" => Declaration::Link(self.new_name(NameKind::Link)),
            "allegiance" => Declaration::Allegiance(self.name(NameKind::Link)),
            "field" => Declaration::Field(self.typed_name(NameKind::Field)),
            "event" => Declaration::Event { name: self.new_name(NameKind::Event), values: self.typed_names() },
            "formula" => self.formula(),
            "action" => self.declared_action(&BODY),
            "table" => self.table(),
            "matrix" => self.matrix(),
            "archetype" => Declaration::Archetype(self.definition(NameKind::Archetype, Self::archetype_line)),
            "effect" => Declaration::Effect(self.definition(NameKind::Effect, Self::effect_line)),
            "ability" => Declaration::Ability(self.definition(NameKind::Ability, Self::ability_line)),
            "behaviour" => Declaration::Behaviour(self.definition(NameKind::Behaviour, Self::behaviour_line)),
            head => return self.unread_keyword(head),
        })
    }

    fn definition<T>(&mut self, kind: NameKind, read: fn(&mut Self) -> Option<T>) -> Definition<T> {
        let inherits = kind != NameKind::Behaviour;
        // `each` may also be the name itself, which only `is PARENT` can follow.
        let is_each =
            self.at_cursor() || !matches!(self.ahead(1).word, "" | "is") || self.ahead(3).kind != TokenKind::End;
        let is_each = inherits && is_each && self.eat("each");
        let name = self.new_name(if is_each { NameKind::Variable } else { kind });
        let table = is_each.then(|| {
            self.require("in");
            self.name(NameKind::Table)
        });
        let parent = (inherits && self.eat("is")).then(|| self.name(kind));
        let each = table.map(|table| Each { table, filter: self.optional("where") });
        Definition { name, each, parent, lines: self.block(read) }
    }

    /// Reads `NAME = VALUE`, declaring the name.
    pub(super) fn definition_of_value(&mut self) -> Binding {
        let name = self.new_name(NameKind::Variable);
        self.require("=");
        Binding { name, written_type: None, value: self.expr() }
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
        Binding { name, written_type: None, value: self.expr() }
    }

    fn archetype_line(&mut self) -> Option<ArchetypeLine> {
        Some(match self.head(&[&[&keywords::ARCHETYPE, &keywords::DESCRIPTION]])? {
            "tags" => ArchetypeLine::Tags(self.paths_to(NameKind::Tag, &[])),
            "says" => ArchetypeLine::Says(self.description()),
            "base" => ArchetypeLine::Base(self.name_and_value(NameKind::Field)),
            "full" => ArchetypeLine::Full(self.names(NameKind::Pool)),
            "has" => ArchetypeLine::Has(self.paths_to(NameKind::Effect, &[])),
            "grants" => ArchetypeLine::Grants(self.paths_to(NameKind::Ability, &[])),
            "runs" => ArchetypeLine::Runs(self.path_to(NameKind::Behaviour)),
            "body" => ArchetypeLine::Body(self.expr()),
            head => return self.unread_keyword(head),
        })
    }

    fn ability_line(&mut self) -> Option<AbilityLine> {
        self.actions = &ABILITY_BODY;
        let Some(head) = self.head(&[&[&keywords::ABILITY, &keywords::DESCRIPTION], &ABILITY_BODY]) else {
            return Some(AbilityLine::Action(Action::Missing));
        };
        Some(match head {
            "tags" => AbilityLine::Tags(self.paths_to(NameKind::Tag, &[])),
            "says" => AbilityLine::Says(self.description()),
            "target" if self.eat("point") => AbilityLine::TargetPoint { within: self.clause("within", Self::expr) },
            "target" => AbilityLine::TargetUnits {
                up_to: self.eat_pair("up", "to"),
                count: self.count_of_units(),
                dead: self.eat("dead"),
                side: self.choose(&Side::ALL),
                within: self.clause("within", |parser| parser.plain_expr_at(Level::Sum)),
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
        let action =
            self.head(&[&[&keywords::ACTIONS, &keywords::CALLS]]).map_or(Action::Missing, |head| self.action(head));
        Some(BehaviourLine { action, when: self.clause("when", Self::expr) })
    }
}
