//! This module finds what a name stands for, or says why it stands for nothing.

use super::Lowering;
use crate::catalog::{EventKind, EventName, Id, TagId};
use crate::check::declare::{PLACE_FIELDS, tag_parts};
use crate::check::environment::{Symbol, SymbolKind};
use crate::check::findings::Reference;
use crate::syntax::keywords::RESERVED;
use crate::syntax::spelling::differ_only_in_case;
use crate::syntax::tree::{Name, Path};
use crate::syntax::{Diagnostic, Span};

pub const BUILT_IN_EVENTS: [EventKind; 9] = [
    EventKind::Damage,
    EventKind::Heal,
    EventKind::Change,
    EventKind::Activate,
    EventKind::Apply,
    EventKind::Remove,
    EventKind::Death,
    EventKind::Collide,
    EventKind::Land,
];

pub const FIELD_KINDS: [SymbolKind; 4] = [SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link, SymbolKind::Field];

impl Lowering<'_> {
    pub fn id<I: Id>(&mut self, name: &Name, kind: SymbolKind) -> Option<I> {
        self.symbol(name, &[kind]).map(Symbol::id)
    }

    pub fn extend_ids<I: Id>(&mut self, ids: &mut Vec<I>, names: &[Name], kind: SymbolKind) {
        ids.extend(names.iter().filter_map(|name| self.id::<I>(name, kind)));
    }

    /// Finds a declared name of one of these kinds, which share a namespace.
    pub fn symbol(&mut self, name: &Name, kinds: &[SymbolKind]) -> Option<Symbol> {
        self.symbol_or(name, kinds, &[])
    }

    /// Does as `symbol` does, where some built-in words could also have been meant.
    pub(super) fn symbol_or(&mut self, name: &Name, kinds: &[SymbolKind], words: &[&str]) -> Option<Symbol> {
        let found = self.environment.find(kinds[0], &name.text);
        if let Some(symbol) = found {
            self.refer(name.span, symbol);
        }
        found.filter(|symbol| kinds.contains(&symbol.kind)).or_else(|| self.unknown(name, kinds, words))
    }

    pub fn refer(&mut self, span: Span, symbol: Symbol) {
        let declaration = self.environment.name(symbol).span;
        self.findings.references.push(Reference { span, declaration, kind: symbol.kind, value_type: None });
    }

    pub fn tag(&mut self, name: &Name) -> Option<TagId> {
        self.tag_or(name, &["at", "when", "lacking", "from"])
    }

    pub(super) fn tag_or(&mut self, name: &Name, words: &[&str]) -> Option<TagId> {
        let Some(tag) = self.environment.find(SymbolKind::Tag, &name.text) else {
            return self.unknown(name, &[SymbolKind::Tag], words);
        };
        for (text, span) in tag_parts(name) {
            self.refer(span, self.environment.find(SymbolKind::Tag, text)?);
        }
        Some(tag.id())
    }

    /// Finds a built-in event. A catalog's own event named `Land` hides that one.
    pub(super) fn built_in_event(&self, name: &str) -> Option<EventKind> {
        BUILT_IN_EVENTS
            .into_iter()
            .find(|kind| kind.name() == name && self.environment.find(SymbolKind::Event, name).is_none())
    }

    /// Finds an event, with the pool named after it. An effect or an ability there is left to the caller, being a path.
    pub fn event(&mut self, name: &Name, subject: Option<&Path>) -> Option<(EventKind, Option<EventName>)> {
        let kind = self.built_in_event(&name.text).unwrap_or(EventKind::Custom);
        let about = match (kind, subject.and_then(Path::dotted_name)) {
            (EventKind::Custom, _) => {
                let mut words = BUILT_IN_EVENTS.map(EventKind::name).to_vec();
                words.extend(self.context.in_expect.then_some("Cue"));
                Some(EventName::Custom(self.symbol_or(name, &[SymbolKind::Event], &words)?.id()))
            }
            (EventKind::Change, Some(pool)) => {
                return Some((kind, self.id(&pool, SymbolKind::Pool).map(EventName::Pool)));
            }
            _ => None,
        };
        if let Some(subject) = subject.filter(|_| kind.subject_type().is_none()) {
            let (keyword, written) =
                (if self.context.in_expect { "tagged" } else { "having" }, self.sources.text(subject.span));
            let error = Diagnostic::error(subject.span, format!("no name follows `{}`", name.text));
            self.report(error.hint(format!("to match a tag, write `{keyword} {written}` later in the line")));
        }
        Some((kind, about))
    }

    /// Reports a name that is none of these kinds.
    pub(super) fn unknown<T>(&mut self, name: &Name, kinds: &[SymbolKind], words: &[&str]) -> Option<T> {
        let (environment, text) = (self.environment, name.text.as_str());
        if text.is_empty() || environment.has_missing_file {
            return None;
        }
        let takes_variables = kinds.contains(&SymbolKind::Variable);
        if let Some(&(declared, reason)) = self.scope.out_of_reach.get(text).filter(|_| takes_variables) {
            let error = Diagnostic::error(name.span, format!("`{text}` cannot be used here"));
            return self.fail(error.label(declared, "declared here").hint(reason));
        }
        let (noun, wanted) = match kinds {
            [SymbolKind::Constant, SymbolKind::Variable] => ("name", "a value".to_owned()),
            [SymbolKind::Stat, SymbolKind::Pool, SymbolKind::Link, ..] => {
                if matches!(text, "archetype" | "abilities" | "effects") && kinds.len() > FIELD_KINDS.len() {
                    return self.fail(Diagnostic::error(name.span, format!("a unit's `{text}` cannot be set")));
                }
                ("stat, pool, link or field", "a stat, pool, link or field".to_owned())
            }
            _ => (kinds[0].name(), kinds[0].described()),
        };
        let declared = kinds.iter().flat_map(|&kind| environment.names(kind)).map(|name| &*name.text);
        let variables = takes_variables.then(|| self.scope.names()).into_iter().flatten();
        let candidates = variables.chain(declared).chain(words.iter().copied());
        let meant = self.findings.closest(text, candidates).map(str::to_owned);
        let meant = meant.or_else(|| if kinds == [SymbolKind::Tag] { self.nested_tag(text) } else { None });
        let other = SymbolKind::DECLARED.iter().find_map(|&kind| environment.find(kind, text));

        let error = match (meant, other) {
            (Some(meant), _) if differ_only_in_case(text, &meant) => {
                Diagnostic::error(name.span, format!("`{text}` is in the wrong case")).suggest(&meant)
            }
            (_, Some(other)) => {
                let message = format!("`{text}` is {}, not {wanted}", other.kind.described());
                let error = Diagnostic::error(name.span, message).label(environment.name(other).span, "declared here");
                match advice(other.kind, kinds[0], text) {
                    Some(advice) => error.hint(advice),
                    // A tag is often named after what carries it.
                    None if kinds == [SymbolKind::Tag] => self.offer_declaration(error, name, kinds),
                    None => error,
                }
            }
            (meant, None) => {
                let error = Diagnostic::error(name.span, format!("unknown {noun} `{text}`"));
                match meant {
                    Some(meant) if has_loose_accents(text) != has_loose_accents(&meant) => {
                        error.suggest(&meant).hint("one of the two stores its accents as separate characters")
                    }
                    Some(meant) => error.suggest(&meant),
                    None if kinds.len() > FIELD_KINDS.len() && PLACE_FIELDS.contains(&text) => {
                        error.hint("a unit is moved with `place` or `move`")
                    }
                    None if kinds == [SymbolKind::Event] && !words.is_empty() => {
                        let error = error.hint(format!("the built-in events are {}", words.join(", ")));
                        self.offer_declaration(error, name, kinds)
                    }
                    None => self.offer_declaration(error, name, kinds),
                }
            }
        };
        self.fail(error)
    }

    /// Finds a nested tag by its last part, such as `Element.Fire` for `Fire`.
    pub fn nested_tag(&mut self, last_part: &str) -> Option<String> {
        let tags = self.findings.compared(self.environment.names(SymbolKind::Tag).iter().map(|tag| &*tag.text));
        tags.into_iter().find(|tag| tag.rsplit_once('.').is_some_and(|(_, last)| last == last_part)).map(str::to_owned)
    }

    /// Offers the line that would declare the name, where one short line does.
    fn offer_declaration(&self, error: Diagnostic, name: &Name, kinds: &[SymbolKind]) -> Diagnostic {
        let heads_block = matches!(kinds[0], SymbolKind::Effect | SymbolKind::Ability | SymbolKind::Archetype);
        let keyword = match kinds[0] {
            SymbolKind::Tag => "tags",
            SymbolKind::Stage => "stages",
            kind @ (SymbolKind::Stat | SymbolKind::Link | SymbolKind::Event) => kind.name(),
            kind if heads_block => kind.name(),
            _ => return error,
        };
        if RESERVED.contains(&name.text.as_str()) {
            return error;
        }
        let line = format!("{keyword} {}", name.text);
        // After the last line of its kind if that heads no block, or else at the end of the catalog.
        let last = self.environment.names(kinds[0]).last().filter(|_| !heads_block).map(|last| last.span);
        let file = last.unwrap_or_default().file;
        let Some(source) = self.sources.get(file) else { return error };
        let after_last = last.and_then(|last| source.line_start(source.line(last.start) + 1));
        let at = after_last.unwrap_or(source.text.len() as u32);
        let break_before = if after_last.is_some() || source.text.ends_with('\n') { "" } else { "\n" };
        let gap = if heads_block { "\n" } else { "" };
        let error = error.hint(format!("declare it in the catalog with `{line}`"));
        error.fix(format!("Add `{line}`"), Span { file, start: at, end: at }, format!("{break_before}{gap}{line}\n"))
    }
}

/// Says how to use a name of the kind that was found, where it is often taken for the kind wanted.
fn advice(found: SymbolKind, wanted: SymbolKind, name: &str) -> Option<String> {
    use SymbolKind::{Ability, Archetype, Effect, Pool, Stat, Tag};
    Some(match (found, wanted) {
        (Pool, Stat) => "a pool moves by `deal`, `heal`, `set` and `add`; its maximum may be a stat".to_owned(),
        (Effect, Tag) => format!("test for the effect with `has {name}`, or declare a tag too with `tags {name}`"),
        (Archetype, Tag) => format!("test for it with `u.archetype = {name}`, or give it a tag with `tags {name}`"),
        (Tag, Effect) => format!("test for the tag with `is {name}`, or pick effects by it with `tagged {name}`"),
        (Ability, Effect) => format!("an ability is given with `grants {name}`, and used with `act`"),
        (Effect, Ability) => format!("an effect is held from the start with `has {name}`, or put on with `apply`"),
        _ => return None,
    })
}

/// Says whether a name has combining accents, as text from macOS can. It looks the same as with accented letters, but
/// is not.
fn has_loose_accents(name: &str) -> bool {
    name.contains(|c| matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}'))
}
