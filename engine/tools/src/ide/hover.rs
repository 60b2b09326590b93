//! This module says what the word under the pointer is.

use ledger_core::catalog::{Type, Value};
use ledger_core::check::{Environment, FUNCTIONS, Reference};
use ledger_core::number::Number;
use ledger_core::syntax::token::is_space;
use ledger_core::syntax::{Mark, NameKind, Options, Role, Source, Sources, Span, is_question, parse};
use serde::{Deserialize, Serialize};

use super::{SymbolKind, View, Workspace, help, kind_of};

/// This many lines of the comment above a declaration are shown.
const MAX_COMMENT_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 200;

/// A hover is what an editor shows for one word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    pub start: u32,
    pub end: u32,
    /// This is a keyword's form, or the line that declares a name.
    pub code: String,
    /// This is prose, with code between backticks. It may be empty, and may quote the file's comments.
    pub text: String,
    pub subject: Option<Subject>,
}

/// A subject is enough of a declared name to look up its value in a running world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    pub kind: SymbolKind,
    pub name: String,
    /// This is the `h` of `h.Health` or `h has Burning`.
    pub receiver: Option<String>,
    /// This says whether it is a variable that holds a unit.
    pub is_unit: bool,
}

impl Workspace<'_> {
    pub fn hover(&self, path: &str, offset: u32) -> Option<Hover> {
        let view = self.view(path)?;
        let marks = parse(&view.source.text, view.file, kind_of(path), Options { marks: true, cursor: None }).marks;
        let is_word = |mark: &Mark| !matches!(mark.role, Role::Punctuation | Role::Operator | Role::Prefix);
        let index = marks.iter().position(|mark| mark.span.touches(offset) && is_word(mark))?;
        match view.reference_at(offset) {
            Some(reference) => Some(view.hover_name(reference, &marks[..index])),
            None => view.hover_word(marks[index], &marks[..index]),
        }
    }
}

impl View<'_> {
    fn text(&self, span: Span) -> &str {
        self.analysis.compilation.sources.text(span)
    }

    /// Describes a name that the project declares.
    fn hover_name(&self, reference: Reference, before: &[Mark]) -> Hover {
        let sources = &self.analysis.compilation.sources;
        let chain = self.chain(before);
        let written = self.text(reference.span);
        let name = match &chain {
            Some(above)
                if reference.kind == SymbolKind::Tag
                    && before.last().is_some_and(|mark| self.text(mark.span) == ".") =>
            {
                format!("{above}.{written}")
            }
            _ => written.to_owned(),
        };
        let fact = match (reference.value_type, self.analysis.environment()) {
            (Some(value_type), Some(environment)) => Some(format!("It is {}.", environment.describe(value_type))),
            (None, Some(environment)) if reference.kind == SymbolKind::Constant => constant_value(environment, &name),
            _ => None,
        };
        let comment = comment_above(sources, reference.declaration);
        let receiver = chain.filter(|_| name == written && reference.kind != SymbolKind::Variable);
        Hover {
            start: reference.span.start,
            end: reference.span.end,
            code: declaring_line(sources, reference.declaration),
            text: comment.into_iter().chain(fact).collect::<Vec<_>>().join("\n\n"),
            subject: Some(Subject {
                kind: reference.kind,
                name,
                receiver,
                is_unit: reference.value_type == Some(Type::Unit),
            }),
        }
    }

    /// Gives the dotted names before a dot or a question such as `has`, if that is what the marks end in.
    fn chain(&self, marks: &[Mark]) -> Option<String> {
        let (joint, mut rest) = marks.split_last()?;
        let asks = is_question(self.text(joint.span));
        if !(asks && joint.role == Role::Keyword || self.text(joint.span) == ".") {
            return None;
        }
        let mut parts = Vec::new();
        while let [before @ .., name] = rest {
            matches!(name.role, Role::Builtin | Role::Name(NameKind::Variable | NameKind::Field | NameKind::Tag))
                .then_some(())?;
            parts.push(self.text(name.span));
            match before {
                [earlier @ .., dot] if self.text(dot.span) == "." => rest = earlier,
                _ => break,
            }
        }
        parts.reverse();
        Some(parts.join("."))
    }

    /// Describes a word of the language, or a duration.
    fn hover_word(&self, mark: Mark, before: &[Mark]) -> Option<Hover> {
        let word = self.text(mark.span);
        let (code, text) = match mark.role {
            Role::Head(keyword) => (keyword.form.replace(" | ", "\n"), help::head(keyword)?.to_owned()),
            Role::Function => {
                let function = FUNCTIONS.iter().find(|function| function.name() == word)?;
                (function.form.to_owned(), help::function(word)?.to_owned())
            }
            Role::Name(NameKind::Field) => {
                (self.chain(before).map_or(word.to_owned(), |it| format!("{it}.{word}")), help::field(word)?.to_owned())
            }
            Role::Keyword | Role::Builtin | Role::Name(NameKind::Event | NameKind::Reason) => {
                (word.to_owned(), help::word(word)?.to_owned())
            }
            Role::Number => (word.to_owned(), in_ticks(word, self.analysis.environment()?.rate)?),
            _ => return None,
        };
        Some(Hover { start: mark.span.start, end: mark.span.end, code, text, subject: None })
    }
}

fn in_ticks(literal: &str, rate: u32) -> Option<String> {
    let (digits, per_second) =
        literal.strip_suffix("ms").map(|it| (it, 1000)).or(literal.strip_suffix('s').map(|it| (it, 1)))?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let scaled: i64 = format!("{whole}{fraction:0<6.6}").parse().ok()?;
    let ticks = Number::from_ratio(i128::from(scaled) * i128::from(rate), per_second).ok()?;
    Some(format!("`{ticks}t`, at {rate} ticks a second."))
}

fn constant_value(environment: &Environment, name: &str) -> Option<String> {
    Some(match environment.constants[environment.find(SymbolKind::Constant, name)?.index].as_ref()? {
        Value::Number(value) => format!("It is `{value}`."),
        Value::Duration(ticks) => format!("It is `{ticks}t`."),
        other => format!("It is {}.", environment.describe(other.value_type())),
    })
}

fn line(source: &Source, number: u32) -> &str {
    let start = source.line_start(number).unwrap_or(0) as usize;
    let end = source.line_start(number + 1).map_or(source.text.len(), |end| end as usize);
    source.text[start..end].trim_matches(is_space)
}

pub fn declaring_line(sources: &Sources, name: Span) -> String {
    let text = sources.get(name.file).map_or("", |source| line(source, source.line(name.start)));
    text.chars().take(MAX_LINE_CHARS).collect()
}

/// Gives the comment lines directly above a declaration, as one paragraph.
pub fn comment_above(sources: &Sources, name: Span) -> Option<String> {
    let source = sources.get(name.file)?;
    let above = (1..source.line(name.start)).rev().take(MAX_COMMENT_LINES);
    let mut lines: Vec<&str> =
        above.map_while(|number| line(source, number).strip_prefix('#')).map(str::trim).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join(" "))
}
