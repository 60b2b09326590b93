//! This module offers what may come next. The parser says which kinds of word fit, and the checker which names are in
//! reach.

use ledger_core::catalog::{EventKind, REFUSALS, Refusal};
use ledger_core::check::{
    BUILT_IN_EVENTS, Context, Cursor, FUNCTIONS, PLACE_FIELDS, Probe, Receiver, analyse, relative,
};
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::token::{self, is_name_part};
use ledger_core::syntax::tree::{Builtin, Side};
use ledger_core::syntax::{Expected, FileId, FileKind, NameKind, Options, Role, TokenClass, is_infix, parse};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::hover::{comment_above, declaring_line};
use super::{SymbolKind, View, Workspace, help, kind_of};

const FIELD_KINDS: [SymbolKind; 3] = [SymbolKind::Pool, SymbolKind::Stat, SymbolKind::Link];

/// These are the words that could stand at a place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// This is the word that a completion replaces.
    pub start: u32,
    pub end: u32,
    /// The likeliest come first. They are not filtered by what has been typed.
    pub items: Vec<Completion>,
}

/// A completion is one word that could be inserted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    /// This is what is inserted.
    pub label: String,
    pub class: TokenClass,
    /// This is one line of code, or a type.
    pub detail: String,
    /// This is prose, with code between backticks.
    pub help: String,
}

impl Workspace<'_> {
    pub fn complete(&self, path: &str, offset: u32) -> Completions {
        self.try_complete(path, offset as usize).unwrap_or(Completions {
            start: offset,
            end: offset,
            items: Vec::new(),
        })
    }

    fn try_complete(&self, path: &str, offset: usize) -> Option<Completions> {
        if is_sheet(path) {
            return None;
        }
        let (text, kind) = (self.files.read(path).ok()?.text, kind_of(path));
        let (before, after) = text.split_at_checked(offset)?;
        let expected_at =
            |at: usize| parse(&text, FileId(0), kind, Options { marks: false, cursor: Some(at as u32) }).expected;
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        if let Some(typed) = typed_path(line)
            && expected_at(offset - typed.len()).contains(&Expected::Path)
        {
            return Some(self.complete_path(path, typed, offset, after));
        }

        let mut start = before.trim_end_matches(is_name_part).len();
        let end = text.len() - after.trim_start_matches(is_name_part).len();
        if text[start..offset].starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // An operator can follow nearly any value, and is seldom what is wanted.
        let is_operator = |it: &Expected| matches!(it, Expected::Keyword(word) if is_infix(word));
        let (operators, expected): (Vec<_>, Vec<_>) = expected_at(start).into_iter().partition(is_operator);
        let cursor = Cursor { identity: self.files.identity(path), offset: start as u32 };
        if expected.contains(&Expected::Name(NameKind::Tag)) {
            start = before.trim_end_matches(|c| is_name_part(c) || c == '.').len();
        }

        // A catalog needs whatever may include it, and a play only its own catalog.
        let others = self.paths.iter().copied().filter(|other| kind == FileKind::Ledger && kind_of(other) == kind);
        let analyses = analyse(&others.chain([path]).collect::<Vec<_>>(), self.files, Some(&cursor));
        let view = View::find(&analyses, path, &cursor.identity)?;
        let probe = view.analysis.findings().find_map(|findings| findings.probe.as_ref());
        let head = token::tokens(line, 0..line.len()).next().map_or("", |token| token.word);
        let mut list = CompletionList { view, probe, head, items: Vec::new(), labels: FxHashSet::default() };
        expected.into_iter().chain(operators).for_each(|expected| list.add_expected(expected));
        Some(Completions { start: start as u32, end: end as u32, items: list.items })
    }

    fn complete_path(&self, path: &str, typed: &str, offset: usize, after: &str) -> Completions {
        let is_quoted = typed.starts_with('"');
        let catalogs =
            self.nameable.iter().filter(|&&other| other != path && FileKind::of(other) == Some(FileKind::Ledger));
        let item = |other: &&str| {
            let named = relative(path, other);
            let label = if !is_quoted && named.contains([' ', '#']) { format!("\"{named}\"") } else { named };
            Completion { label, class: TokenClass::Text, detail: String::new(), help: String::new() }
        };
        let rest = after.find(|c| matches!(c, '"' | '#') || token::is_space(c)).unwrap_or(after.len());
        let start = offset - typed.len() + usize::from(is_quoted);
        Completions { start: start as u32, end: (offset + rest) as u32, items: catalogs.map(item).collect() }
    }
}

/// Gives what has been typed of the path, on a line that names one.
fn typed_path(line: &str) -> Option<&str> {
    let (keyword, rest) = line.trim_start_matches(token::is_space).split_once(token::is_space)?;
    let typed = rest.trim_start_matches(token::is_space);
    (matches!(keyword, "include" | "catalog") && typed.matches('"').count() < 2 && !typed.contains('#'))
        .then_some(typed)
}

/// This gathers completions, without repeats.
struct CompletionList<'a> {
    view: View<'a>,
    probe: Option<&'a Probe>,
    /// This is the line's first word.
    head: &'a str,
    items: Vec<Completion>,
    labels: FxHashSet<String>,
}

impl CompletionList<'_> {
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

    fn add_declared(&mut self, kinds: &[SymbolKind], class: TokenClass, prefix: &str) {
        let (sources, environment) = (&self.view.analysis.compilation.sources, self.view.analysis.environment());
        for name in kinds.iter().flat_map(|&kind| environment.into_iter().flat_map(move |it| it.names(kind))) {
            let comment = comment_above(sources, name.span);
            self.add(&format!("{prefix}{name}"), class, &declaring_line(sources, name.span), comment.as_deref());
        }
    }

    fn describe(&self, value_type: Option<ledger_core::catalog::Type>) -> String {
        self.view
            .analysis
            .environment()
            .zip(value_type)
            .map(|(environment, it)| environment.describe(it))
            .unwrap_or_default()
    }

    fn add_variables(&mut self) {
        for (name, value_type) in self.probe.into_iter().flat_map(|probe| &probe.variables) {
            self.add(name, TokenClass::Variable, &self.describe(*value_type), None);
        }
    }

    fn add_expected(&mut self, expected: Expected) {
        match expected {
            Expected::Head(keyword) => self.add(keyword.word(), TokenClass::Keyword, keyword.form, help::head(keyword)),
            Expected::Keyword(word) => self.add_words([word], TokenClass::Keyword),
            Expected::Name(kind) => self.add_names(kind),
            Expected::Value => self.add_values(),
            Expected::Path => {}
        }
    }

    /// Adds the names of one kind that are in reach.
    fn add_names(&mut self, kind: NameKind) {
        let class = Role::Name(kind).into();
        let declared: &[SymbolKind] = match kind {
            NameKind::Tag => &[SymbolKind::Tag],
            NameKind::Stage => &[SymbolKind::Stage],
            NameKind::Effect => &[SymbolKind::Effect],
            NameKind::Ability => &[SymbolKind::Ability],
            NameKind::Archetype => &[SymbolKind::Archetype],
            NameKind::Behaviour => &[SymbolKind::Behaviour],
            NameKind::Stat => &[SymbolKind::Stat],
            NameKind::Pool => &[SymbolKind::Pool],
            NameKind::Link => &[SymbolKind::Link],
            NameKind::Action => &[SymbolKind::Action],
            NameKind::Table | NameKind::Type => &[SymbolKind::Table],
            NameKind::Event => return self.add_events(),
            NameKind::Field => return self.add_after_dot(),
            NameKind::Reason => return self.add_words(REFUSALS.map(Refusal::name), class),
            NameKind::Argument => return self.add_arguments(),
            NameKind::Settable => {
                self.add_variables();
                if self.head == "absorb" { &[SymbolKind::Pool] } else { &FIELD_KINDS }
            }
            NameKind::Variable | NameKind::Free => &[],
        };
        self.add_declared(declared, class, "");
    }

    fn add_events(&mut self) {
        use EventKind::{Activate, Apply, Change, Collide, Damage, Heal, Remove};
        let head = self.head;
        let fits = |kind: &EventKind| match head {
            "raise" => false,
            "blocks" => matches!(kind, Activate | Apply | Damage | Heal),
            "before" => !matches!(kind, Change | Remove | Collide),
            _ => true,
        };
        let built_in = BUILT_IN_EVENTS.into_iter().filter(fits).map(EventKind::name);
        self.add_words(built_in.chain((head == "expect").then_some("Cue")), TokenClass::Event);
        if head != "blocks" {
            self.add_declared(&[SymbolKind::Event], TokenClass::Event, "");
        }
    }

    /// Adds what may follow a dot, or the `with` of a `make`, where there is no receiver.
    fn add_after_dot(&mut self) {
        match self.probe.and_then(|probe| Some((probe.receiver?, probe.context))) {
            Some((Receiver::Instance, _)) => self.add_fields(["stacks", "remaining"]),
            Some((Receiver::Point, _)) => self.add_fields(["x", "y", "z"]),
            Some((Receiver::Event, context)) => {
                let known =
                    Context::EVENT_NUMBERS.into_iter().filter(|(_, field)| context.lacks_field(*field).is_none());
                self.add_fields(known.map(|(word, _)| word).chain(["source", "target"]));
            }
            Some((Receiver::Unit, _)) => {
                self.add_declared(&FIELD_KINDS, TokenClass::Field, "");
                self.add_fields(PLACE_FIELDS);
            }
            Some((Receiver::Table(_) | Receiver::Row(_), _)) => {}
            None => self.add_declared(&FIELD_KINDS, TokenClass::Field, ""),
        }
    }

    fn add_arguments(&mut self) {
        let applied = self.probe.and_then(|probe| probe.applied).zip(self.view.analysis.environment());
        for (name, value_type) in applied.iter().flat_map(|(effect, environment)| &environment.effects[*effect].lets) {
            self.add(&name.text, TokenClass::Variable, &self.describe(*value_type), None);
        }
    }

    /// Adds every word that can start a value here.
    fn add_values(&mut self) {
        let context = self.probe.map_or(Context::constant(""), |probe| probe.context);
        if context.is_overall() {
            self.probe
                .into_iter()
                .flat_map(|probe| &probe.measures)
                .for_each(|name| self.add(name, TokenClass::Variable, "a measure", None));
        }
        self.add_variables();
        let known = Builtin::ALL.into_iter().filter(|(_, builtin)| context.lacks(*builtin).is_none());
        self.add_words(known.map(|(word, _)| word), TokenClass::Builtin);
        self.add_declared(&[SymbolKind::Constant], TokenClass::Variable, "");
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
    }
}
