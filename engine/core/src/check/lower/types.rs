//! This module lowers types as they are written, and the names that are declared with one.

use rustc_hash::FxHashMap;

use super::{Context, Lowering};
use crate::catalog::{Name, NameType, Type, Value, ValueExpr};
use crate::check::environment::SymbolKind;
use crate::check::findings::Reference;
use crate::syntax::Diagnostic;
use crate::syntax::tree::{self, Binding, TypeName, TypedName};

/// These are the types that are written as one word.
pub const TYPES: [(&str, Type); 12] = [
    ("number", Type::Number),
    ("duration", Type::Duration),
    ("truth", Type::Truth),
    ("text", Type::Text),
    ("unit", Type::Unit),
    ("point", Type::Point),
    ("group", Type::Group),
    ("tag", Type::Name(NameType::Tag)),
    ("effect", Type::Name(NameType::Effect)),
    ("ability", Type::Name(NameType::Ability)),
    ("archetype", Type::Name(NameType::Archetype)),
    ("behaviour", Type::Name(NameType::Behaviour)),
];

impl Lowering<'_> {
    pub fn written_type(&mut self, TypeName { is_list, name }: &TypeName) -> Option<Type> {
        let table = self.environment.find(SymbolKind::Table, &name.text).filter(|it| it.kind == SymbolKind::Table);
        let member = match (TYPES.iter().find(|(word, _)| *word == name.text), table) {
            (Some(&(_, value_type)), _) => value_type,
            (None, Some(table)) => {
                self.refer(name.span, table);
                Type::Name(NameType::Row(table.id()))
            }
            (None, None) => return self.unknown_type(name),
        };
        if *is_list && member.is_list() {
            return self
                .fail(Diagnostic::error(name.span, "lists do not nest").hint("a `group` is a list of units already"));
        }
        Some(if *is_list { member.list() } else { member })
    }

    fn unknown_type<T>(&mut self, name: &tree::Name) -> Option<T> {
        if name.text.is_empty() || self.environment.has_missing_file {
            return None;
        }
        let (words, tables) = (TYPES.map(|(word, _)| word), self.environment.names(SymbolKind::Table));
        let usual = match name.text.to_ascii_lowercase().as_str() {
            "int" | "integer" | "float" | "percent" => Some("number"),
            "bool" | "boolean" => Some("truth"),
            "string" | "str" => Some("text"),
            "time" => Some("duration"),
            "units" => Some("group"),
            _ => None,
        };
        let error = Diagnostic::error(name.span, format!("unknown type `{}`", name.text));
        let meant = usual
            .or_else(|| self.findings.closest(&name.text, words.into_iter().chain(tables.iter().map(|it| &*it.text))));
        self.fail(match meant {
            _ if name.text == "key" => error.hint("only a table's column can be a `key`"),
            Some(meant) => error.suggest(meant),
            None => error.hint(format!("a type is a table's name, `list of TYPE`, or one of: {}", words.join(", "))),
        })
    }

    /// Gives a typed name's type, and its default if it has one.
    pub fn typed_name(&mut self, written: &TypedName) -> Option<(Type, Option<Value>)> {
        let given = written.written_type.as_ref().map_or(Some(None), |it| self.written_type(it).map(Some))?;
        let Some(default) = &written.default else { return Some((given.unwrap_or(Type::Number), None)) };
        let default = self.within(Context::constant("a default"), |lowering| lowering.constant(default, given))?;
        Some((default.value_type(), Some(default)))
    }

    /// Gives what a field or an event's value starts at: its default, or else its type's empty value.
    pub fn default_of(&mut self, written: &TypedName) -> Option<Value> {
        self.typed_name(written).map(|(value_type, default)| default.unwrap_or_else(|| value_type.empty_value()))
    }

    /// Lowers the values that an event declares.
    pub fn event_values(&mut self, written: &[TypedName]) -> Vec<(Name, Option<Value>)> {
        self.refuse_repeated_names(written);
        let lower = |written: &TypedName| {
            let (tree::Name { text, span }, default) = (&written.name, self.default_of(written));
            if super::fields::event_fields().any(|field| field == text) {
                self.report(
                    Diagnostic::error(*span, format!("every event has its own `{text}`")).hint("choose another name"),
                );
            }
            let value_type = default.as_ref().map(Value::value_type);
            self.findings.references.push(Reference {
                span: *span,
                declaration: *span,
                kind: SymbolKind::Variable,
                value_type,
            });
            (Name { text: text.as_str().into(), span: *span }, default)
        };
        written.iter().map(lower).collect()
    }

    /// Lowers the value of a `let`, and gives its type if that is known, as it may be even when the value has an error.
    pub fn bound_value(&mut self, binding: &Binding) -> (Option<ValueExpr>, Option<Type>) {
        let given = binding.written_type.as_ref().map(|written| self.written_type(written));
        let value = match given {
            None => self.value(&binding.value),
            Some(given) => given.and_then(|given| self.typed(&binding.value, given)),
        };
        let value_type = given.unwrap_or_else(|| value.as_ref().map(ValueExpr::value_type));
        (value, value_type)
    }

    pub fn refuse_repeated_names(&mut self, written: &[TypedName]) {
        self.refuse_repeats(written.iter().map(|it| &it.name));
    }

    pub(super) fn refuse_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n tree::Name>) {
        let mut seen = FxHashMap::default();
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report(
                    Diagnostic::error(name.span, format!("`{}` is given twice", name.text)).label(first, "first here"),
                );
            }
        }
    }
}
