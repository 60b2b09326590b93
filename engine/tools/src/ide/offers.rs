//! This module lists the words and the names of each kind that the parser may expect, as far as they are in reach.

use ledger_core::catalog::{EventId, EventKind, Name, NameType, Phase, REFUSALS, Refusal, Type, Value};
use ledger_core::check::{
    BUILT_IN_EVENTS, Context, Environment, FUNCTIONS, PLACE_FIELDS, Probe, Receiver, TYPES, UNIT_FIELDS,
};
use ledger_core::syntax::tree::{Builtin, Side};
use ledger_core::syntax::{Expected, NameKind, Role, Span, TokenClass};
use rustc_hash::FxHashSet;

use super::hover::{comment_above, declaring_line};
use super::{Completion, SymbolKind, View, help};

const FIELD_KINDS: [SymbolKind; 4] = [SymbolKind::Pool, SymbolKind::Stat, SymbolKind::Link, SymbolKind::Field];

/// These are the names that are values, each as the parser and as the checker know it.
const NAME_TYPES: [(NameKind, NameType); 5] = [
    (NameKind::Tag, NameType::Tag),
    (NameKind::Effect, NameType::Effect),
    (NameKind::Ability, NameType::Ability),
    (NameKind::Archetype, NameType::Archetype),
    (NameKind::Behaviour, NameType::Behaviour),
];

/// This gathers completions, without repeats.
pub struct Offers<'a> {
    view: View<'a>,
    environment: Option<&'a Environment>,
    probe: Option<&'a Probe>,
    /// These are the line's tokens, up to the word being typed.
    words: &'a [&'a str],
    pub items: Vec<Completion>,
    labels: FxHashSet<String>,
}

impl<'a> Offers<'a> {
    pub fn new(view: View<'a>, words: &'a [&'a str]) -> Self {
        let probe = view.analysis.findings().find_map(|findings| findings.probe.as_ref());
        let environment = view.analysis.environment();
        Self { view, environment, probe, words, items: Vec::new(), labels: FxHashSet::default() }
    }

    pub fn add_expected(&mut self, expected: Expected) {
        match expected {
            Expected::Head(keyword) => self.add(keyword.word(), TokenClass::Keyword, keyword.form, help::head(keyword)),
            Expected::Keyword(word) => self.add_words([word], TokenClass::Keyword),
            Expected::Name(kind) => self.add_names(kind),
            Expected::Value if self.words.ends_with(&["preview", "("]) => {
                self.add_words(["deal", "heal"], TokenClass::Keyword);
            }
            Expected::Value => self.add_values(),
            Expected::Path => {}
        }
    }

    /// Adds the tags that start with something like `Element.`, unless that reads a value. Says whether there are any.
    pub fn add_tags_under(&mut self, parent: &str) -> bool {
        let is_tag = !parent.is_empty() && self.probe.is_none_or(|probe| probe.receiver.is_none());
        for tag in self.declared(SymbolKind::Tag).iter().filter(|tag| is_tag && tag.text.starts_with(parent)) {
            self.add_name(&tag.text, TokenClass::Tag, tag.span);
        }
        !self.items.is_empty()
    }

    /// Adds what a cell of this type may spell.
    pub fn add_cell(&mut self, cell_type: Type) {
        match cell_type.member() {
            Type::Truth => self.add_words(["true", "false"], TokenClass::Builtin),
            Type::Name(name_type) => self.add_named(name_type, ""),
            _ => {}
        }
    }

    fn head(&self) -> &'a str {
        self.words.first().copied().unwrap_or_default()
    }

    fn context(&self) -> Context {
        self.probe.map_or(Context::constant(""), |probe| probe.context)
    }

    fn declared(&self, kind: SymbolKind) -> &'a [Name] {
        self.environment.map_or(&[], |environment| environment.names(kind))
    }

    fn variables(&self) -> impl Iterator<Item = (&'a str, Option<Type>)> + use<'a> {
        self.probe.into_iter().flat_map(|probe| &probe.variables).map(|(name, value_type)| (&**name, *value_type))
    }

    /// Gives the values that an event of the game's own declares.
    fn event_values(&self, event: Option<EventId>) -> impl Iterator<Item = (&'a str, Option<Type>)> + use<'a> {
        let values =
            self.environment.zip(event).into_iter().flat_map(|(environment, event)| &environment.events[event]);
        values.map(|(name, default)| (&*name.text, default.as_ref().map(Value::value_type)))
    }

    /// Gives what follows a dot after a row or a unit and may be a name: the columns, or the fields.
    fn members_of(&self, owner: Option<Type>) -> Vec<(&'a str, Option<Type>)> {
        match (self.environment, owner) {
            (Some(environment), Some(Type::Name(NameType::Row(table)))) => {
                let columns = environment.tables[table].table.iter().flat_map(|table| &table.columns);
                columns.map(|column| (&*column.name.text, Some(column.value_type))).collect()
            }
            (Some(environment), Some(Type::Unit)) => {
                let types = environment.fields.values().map(|default| default.as_ref().map(Value::value_type));
                let fields = self.declared(SymbolKind::Field).iter().map(|name| &*name.text).zip(types);
                fields.chain([("archetype", Some(Type::Name(NameType::Archetype)))]).collect()
            }
            _ => Vec::new(),
        }
    }

    fn add(&mut self, label: &str, class: TokenClass, detail: &str, help: Option<&str>) {
        if self.labels.insert(label.to_owned()) {
            let help = help.unwrap_or_default().to_owned();
            self.items.push(Completion { label: label.to_owned(), class, detail: detail.to_owned(), help });
        }
    }

    fn add_words<'w>(&mut self, words: impl IntoIterator<Item = &'w str>, class: TokenClass) {
        words.into_iter().for_each(|word| self.add(word, class, "", help::word(word)));
    }

    fn add_fields<'w>(&mut self, fields: impl IntoIterator<Item = &'w str>) {
        fields.into_iter().for_each(|field| self.add(field, TokenClass::Field, "", help::field(field)));
    }

    /// Adds names that are shown with their types.
    fn add_typed<'w>(&mut self, names: impl IntoIterator<Item = (&'w str, Option<Type>)>, class: TokenClass) {
        for (name, value_type) in names {
            let described = self.environment.zip(value_type).map(|(environment, it)| environment.describe(it));
            self.add(name, class, &described.unwrap_or_default(), None);
        }
    }

    /// Adds a name that is shown with its declaration.
    fn add_name(&mut self, label: &str, class: TokenClass, declaration: Span) {
        let sources = &self.view.analysis.compilation.sources;
        let signature = (class == TokenClass::Function).then(|| self.view.signature(declaration)).flatten();
        let detail = signature.unwrap_or_else(|| declaring_line(sources, declaration));
        self.add(label, class, &detail, comment_above(sources, declaration).as_deref());
    }

    fn add_declared(&mut self, kinds: &[SymbolKind], class: TokenClass, prefix: &str) {
        for &kind in kinds {
            self.declared(kind).iter().for_each(|name| self.add_name(&format!("{prefix}{name}"), class, name.span));
        }
    }

    /// Adds the declarations or the rows of one type. A row with no key has no name to offer.
    fn add_named(&mut self, name_type: NameType, prefix: &str) {
        let kind = NAME_TYPES.iter().find(|(_, own)| *own == name_type).map_or(NameKind::Field, |(kind, _)| *kind);
        let names = self.environment.into_iter().flat_map(|environment| environment.names_of(name_type));
        for name in names.filter(|name| !name.text.starts_with(|first: char| first.is_ascii_digit())) {
            self.add_name(&format!("{prefix}{name}"), Role::Name(kind).into(), name.span);
        }
    }

    /// Adds the names of one kind that are in reach.
    fn add_names(&mut self, kind: NameKind) {
        let class = Role::Name(kind).into();
        let declared: &[SymbolKind] = match kind {
            _ if self.words == ["base"] => &[SymbolKind::Stat, SymbolKind::Field],
            NameKind::Tag | NameKind::Effect | NameKind::Ability | NameKind::Archetype | NameKind::Behaviour => {
                let name_type =
                    NAME_TYPES.iter().find(|(own, _)| *own == kind).filter(|_| self.words.last() != Some(&"."));
                return name_type.into_iter().for_each(|&(_, name_type)| self.add_paths(name_type));
            }
            NameKind::Stage => &[SymbolKind::Stage],
            NameKind::Stat => &[SymbolKind::Stat],
            NameKind::Pool => &[SymbolKind::Pool],
            NameKind::Link => &[SymbolKind::Link],
            NameKind::Table => &[SymbolKind::Table],
            NameKind::Action => {
                let own = self.view.analysis.routines.actions.entries.iter().map(|entry| &entry.written.name);
                own.for_each(|name| self.add_name(&name.text, class, name.span));
                &[SymbolKind::Action]
            }
            NameKind::Type => return self.add_types(),
            NameKind::Event => return self.add_events(),
            NameKind::Field => return self.add_after_dot(),
            NameKind::Reason => return self.add_words(REFUSALS.map(Refusal::name), class),
            NameKind::Argument => return self.add_arguments(),
            NameKind::Settable => return self.add_settable(),
            NameKind::Variable | NameKind::Free => &[],
        };
        self.add_declared(declared, class, "");
    }

    /// Adds the names of a type, and then the short paths to one: a `let`, a constant, a column, a field or an event's value.
    fn add_paths(&mut self, name_type: NameType) {
        self.add_named(name_type, "");
        let Some(environment) = self.environment.filter(|_| self.probe.is_some()) else { return };
        let fits = |value_type: Option<Type>| match value_type.map(Type::member) {
            Some(Type::Name(NameType::Row(table))) if environment.tables[table].declares.contains(&name_type) => true,
            member => member == Some(Type::Name(name_type)),
        };
        let context = self.context();
        let types = environment.constants.iter().map(|value| value.as_ref().map(Value::value_type));
        let constants = self.declared(SymbolKind::Constant).iter().map(|name| &*name.text).zip(types);
        let holder = context.has_holder().then_some(("holder", Some(Type::Unit)));
        let roots: Vec<_> = self.variables().chain(constants).chain(holder).collect();
        self.add_typed(roots.iter().copied().filter(|&(_, value_type)| fits(value_type)), TokenClass::Variable);

        let of_event = context.event.into_iter().flat_map(|(_, kind)| {
            let is_of_effect = kind.and_then(EventKind::subject_type) == Some(NameType::Effect);
            let effect = is_of_effect.then_some(("effect", Some(Type::Name(NameType::Effect))));
            [("ability", Some(Type::Name(NameType::Ability)))].into_iter().chain(effect)
        });
        let of_event = self.event_values(context.game_event).chain(of_event).collect();
        let owners: Vec<_> = roots.iter().map(|&(root, value_type)| (root, self.members_of(value_type))).collect();
        for (root, members) in owners.into_iter().chain([("event", of_event)]) {
            for (member, value_type) in members.into_iter().filter(|&(_, value_type)| fits(value_type)) {
                self.add_typed([(&*format!("{root}.{member}"), value_type)], TokenClass::Field);
            }
        }
    }

    fn add_types(&mut self) {
        let is_member = self.words.ends_with(&["list", "of"]);
        let words = TYPES.into_iter().filter(|(_, own)| !(is_member && own.is_list())).map(|(word, _)| word);
        for word in words.chain((self.head() == "table" && !is_member).then_some("key")) {
            self.add(word, TokenClass::Builtin, "", help::type_word(word));
        }
        if !is_member && self.head() != "matrix" {
            self.add("list of", TokenClass::Keyword, "list of TYPE", help::word("list"));
        }
        self.add_declared(&[SymbolKind::Table], TokenClass::Variable, "");
    }

    fn add_events(&mut self) {
        use EventKind::{Activate, Apply, Change, Collide, Damage, Heal, Land, Remove};
        let head = self.head();
        let fits = |kind: &EventKind| match head {
            "raise" => false,
            "blocks" => matches!(kind, Activate | Apply | Damage | Heal),
            "before" => !matches!(kind, Change | Remove | Collide),
            "expect" => *kind != Land,
            _ => true,
        };
        let built_in = BUILT_IN_EVENTS.into_iter().filter(fits).map(EventKind::name);
        self.add_words(built_in.chain((head == "expect").then_some("Cue")), TokenClass::Event);
        if head != "blocks" {
            self.add_declared(&[SymbolKind::Event], TokenClass::Event, "");
        }
    }

    /// Adds what a `set`, an `add`, a `take` or an `absorb` may change.
    fn add_settable(&mut self) {
        let head = self.head();
        let fits = |(_, value_type): &(&str, Option<Type>)| head != "take" || value_type.is_none_or(Type::is_list);
        self.add_typed(self.variables().filter(fits), TokenClass::Variable);
        match head {
            "absorb" => self.add_declared(&[SymbolKind::Pool], TokenClass::Field, ""),
            "take" => self.add_typed(self.members_of(Some(Type::Unit)).into_iter().filter(fits), TokenClass::Field),
            _ => {
                self.add_declared(&FIELD_KINDS, TokenClass::Field, "");
                self.add_fields(["facing"]);
                let context = self.context();
                let is_before = context.event.is_some_and(|(phase, _)| phase == Phase::Before);
                for (name, value_type) in self.event_values(context.game_event.filter(|_| is_before)) {
                    self.add_typed([(&*format!("event.{name}"), value_type)], TokenClass::Field);
                }
            }
        }
    }

    /// Adds what may follow a dot, or the `with` of a `make`.
    fn add_after_dot(&mut self) {
        if self.words.last() != Some(&".") {
            self.add_declared(&FIELD_KINDS, TokenClass::Field, "");
            return self.add_fields(["facing"]);
        }
        match self.probe.and_then(|probe| probe.receiver) {
            Some(Receiver::Instance) => self.add_fields(["stacks", "remaining"]),
            Some(Receiver::Point) => self.add_fields(["x", "y", "z"]),
            Some(Receiver::Event) => self.add_event_fields(),
            Some(Receiver::Unit) => {
                self.add_declared(&FIELD_KINDS, TokenClass::Field, "");
                self.add_fields(PLACE_FIELDS.into_iter().chain(UNIT_FIELDS));
            }
            Some(Receiver::Table(table)) => self.add_named(NameType::Row(table), ""),
            Some(Receiver::Row(table)) => {
                self.add_typed(self.members_of(Some(Type::Name(NameType::Row(table)))), TokenClass::Field);
            }
            None if self.words.contains(&"total") && self.probe.is_some_and(|probe| probe.applied.is_some()) => {
                self.add_effect_lets();
            }
            None => self.add_declared(&FIELD_KINDS, TokenClass::Field, ""),
        }
    }

    fn add_event_fields(&mut self) {
        let context = self.context();
        self.add_typed(self.event_values(context.game_event), TokenClass::Field);
        if matches!(self.words, ["set" | "add", "event", "."]) {
            return;
        }
        let known = Context::EVENT_NUMBERS.into_iter().filter(|(_, field)| context.lacks_field(*field).is_none());
        let of_subject = match context.event.and_then(|(_, kind)| kind?.subject_type()) {
            Some(NameType::Ability) => Some("point"),
            Some(NameType::Effect) => Some("effect"),
            _ => None,
        };
        self.add_fields(known.map(|(word, _)| word).chain(["source", "target", "ability"]).chain(of_subject));
    }

    /// Adds what may follow the `with` of an `apply` or a `raise`.
    fn add_arguments(&mut self) {
        match self.probe.and_then(|probe| probe.raised) {
            Some(event) => self.add_typed(self.event_values(Some(event)), TokenClass::Variable),
            None => self.add_effect_lets(),
        }
    }

    fn add_effect_lets(&mut self) {
        let applied = self.probe.and_then(|probe| probe.applied).zip(self.environment);
        let lets = applied.into_iter().flat_map(|(effect, environment)| &environment.effects[effect].lets);
        self.add_typed(lets.map(|(name, value_type)| (&*name.text, *value_type)), TokenClass::Variable);
    }

    /// Adds every word that can start a value here.
    fn add_values(&mut self) {
        let (context, wanted) = (self.context(), self.probe.and_then(|probe| probe.wanted).map(Type::member));
        if context.is_overall() {
            let measures = self.probe.into_iter().flat_map(|probe| &probe.measures);
            measures.for_each(|name| self.add(name, TokenClass::Variable, "a measure", None));
        }
        self.add_typed(self.variables(), TokenClass::Variable);
        match wanted.zip(self.environment) {
            Some((row @ Type::Name(name_type @ NameType::Row(_)), environment)) => {
                self.add_named(name_type, &format!("{}.", environment.type_name(row)));
            }
            Some((Type::Name(name_type), _)) => self.add_paths(name_type),
            _ => {}
        }
        let known = Builtin::ALL.into_iter().filter(|(_, builtin)| context.lacks(*builtin).is_none());
        self.add_words(known.map(|(word, _)| word), TokenClass::Builtin);
        if context.described.is_some() {
            self.add_words(["cost", "cooldown"], TokenClass::Keyword);
        }
        self.add_declared(&[SymbolKind::Constant, SymbolKind::Table], TokenClass::Variable, "");
        let own = self.view.analysis.routines.formulas.entries.iter().map(|entry| &entry.written.name);
        own.for_each(|name| self.add_name(&name.text, TokenClass::Function, name.span));
        self.add_declared(&[SymbolKind::Formula, SymbolKind::Matrix], TokenClass::Function, "");
        if context.has_world() {
            self.add_words(Side::ALL.map(|(word, _)| word).into_iter().chain(["nearest", "dead"]), TokenClass::Keyword);
        }
        self.add_words(["not"], TokenClass::Keyword);
        for function in FUNCTIONS.iter().filter(|function| function.fits(&context)) {
            self.add(function.name(), TokenClass::Function, function.form, help::function(function.name()));
        }
        // A stat's bare name is never a value, so typing one leads to what is.
        if context.has_holder() {
            self.add_declared(&FIELD_KINDS, TokenClass::Field, "holder.");
        }
        if wanted.is_none() {
            NAME_TYPES.into_iter().for_each(|(_, name_type)| self.add_named(name_type, ""));
        }
    }
}
