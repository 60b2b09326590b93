//! This module says what the word under the pointer is.

use ledger_core::catalog::{Column, NameType, Type, Value};
use ledger_core::check::{Environment, FUNCTIONS, Reference};
use ledger_core::number::Number;
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::token::is_space;
use ledger_core::syntax::{Mark, NameKind, Options, Role, Source, Sources, Span, is_question, parse};
use serde::{Deserialize, Serialize};

use super::cells::FoundCell;
use super::{SymbolKind, View, Workspace, help, kind_of};

/// This many lines of the comment above a declaration are shown.
const MAX_COMMENT_LINES: usize = 12;
const MAX_LINE_CHARS: usize = 200;
/// This many of a row's cells are shown.
const MAX_COLUMNS: usize = 20;

/// A hover is what an editor shows for one word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hover {
    pub start: u32,
    pub end: u32,
    /// This is a keyword's form, the line that declares a name, a signature, or a cell's column.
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
        if is_sheet(path) {
            return view.hover_cell(offset);
        }
        let marks = parse(&view.source.text, view.file, kind_of(path), Options { marks: true, cursor: None }).marks;
        let is_word =
            |mark: &Mark| !matches!(mark.role, Role::Punctuation | Role::Operator | Role::Prefix | Role::Template);
        let index = marks.iter().position(|mark| mark.span.touches(offset) && is_word(mark))?;
        if marks[index].role == Role::Cell {
            return view.hover_cell(offset);
        }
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
        let fact = self.analysis.environment().and_then(|environment| fact(environment, reference));
        let comment = comment_above(sources, reference.declaration);
        let receiver = chain.filter(|_| name == written && reference.kind != SymbolKind::Variable);
        Hover {
            start: reference.span.start,
            end: reference.span.end,
            code: self
                .signature(reference.declaration)
                .unwrap_or_else(|| declaring_line(sources, reference.declaration)),
            text: comment.into_iter().chain(fact).collect::<Vec<_>>().join("\n\n"),
            subject: Some(Subject {
                kind: reference.kind,
                name,
                receiver,
                is_unit: reference.kind == SymbolKind::Variable && reference.value_type == Some(Type::Unit),
            }),
        }
    }

    /// Gives the head of the formula or the action that is declared at a place, with every type written out.
    pub(super) fn signature(&self, declaration: Span) -> Option<String> {
        let environment = self.analysis.environment()?;
        let (keyword, name, parameters, signature) =
            [&self.analysis.routines, &environment.routines].into_iter().find_map(|routines| {
                let formulas = routines
                    .formulas
                    .entries
                    .iter()
                    .map(|it| ("formula", &it.written.name, &it.written.parameters, &it.signature));
                let actions = routines
                    .actions
                    .entries
                    .iter()
                    .map(|it| ("action", &it.written.name, &it.written.parameters, &it.signature));
                formulas.chain(actions).find(|(_, name, ..)| name.span == declaration)
            })?;
        let signature = signature.as_ref()?;
        let typed: Vec<_> = parameters
            .iter()
            .zip(&signature.parameters)
            .map(|(written, (value_type, default))| {
                let default = default.as_ref().map(|default| format!(" = {}", shown(environment, default)));
                format!("{}: {}{}", written.name.text, environment.type_name(*value_type), default.unwrap_or_default())
            })
            .collect();
        let brackets = if typed.is_empty() { String::new() } else { format!("({})", typed.join(", ")) };
        let result = signature.result.map(|result| format!(": {}", environment.type_name(result)));
        Some(format!("{keyword} {}{brackets}{}", name.text, result.unwrap_or_default()))
    }

    /// Describes a cell, or else the header or the heading that is there.
    fn hover_cell(&self, offset: u32) -> Option<Hover> {
        let (environment, reference) = (self.analysis.environment()?, self.reference_at(offset));
        let Some(FoundCell { cell, owner }) = self.cell_at(offset) else {
            return Some(self.hover_name(reference?, &[]));
        };
        let mut text = format!("It is `{}`.", shown(environment, &cell.value));
        if let Some(row) =
            reference.filter(|it| it.span == it.declaration).and_then(|key| row_at(environment, key.span))
        {
            text = format!("It names the row `{}`.", environment.show(&row));
        }
        let code = format!("{owner}: {}", environment.type_name(cell.value.value_type()));
        Some(Hover { start: cell.span.start, end: cell.span.end, code, text, subject: None })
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
            Role::Name(NameKind::Type) => (word.to_owned(), help::type_word(word)?.to_owned()),
            Role::Name(NameKind::Variable) if matches!(word, "anything" | "cooldown") => {
                (word.to_owned(), help::word(word)?.to_owned())
            }
            Role::Name(NameKind::Field | NameKind::Settable | NameKind::Tag) => {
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

/// Gives a sentence on a name's type or value, if there is more to say than its declaration shows.
fn fact(environment: &Environment, reference: Reference) -> Option<String> {
    let index = || environment.names(reference.kind).iter().position(|name| name.span == reference.declaration);
    Some(match reference.kind {
        SymbolKind::Constant => match environment.constants[index()?].as_ref()? {
            Value::Duration(ticks) => format!("It is `{ticks}t`."),
            value => format!("It is `{}`.", shown(environment, value)),
        },
        SymbolKind::Field => {
            let default = environment.fields.values().nth(index()?)?.as_ref()?;
            let described = environment.describe(default.value_type());
            format!("It is {described}, and its default is `{}`.", shown(environment, default))
        }
        SymbolKind::Table => match environment.tables.values().nth(index()?)?.rows.list.len() {
            1 => "It has 1 row.".to_owned(),
            count => format!("It has {count} rows."),
        },
        SymbolKind::Matrix => {
            format!("It gives {}.", environment.describe(environment.matrices[index()?].as_ref()?.default.value_type()))
        }
        SymbolKind::Row => {
            let Value::Name(NameType::Row(table), Some(row)) = row_at(environment, reference.declaration)? else {
                return None;
            };
            let table = environment.tables[table].table.as_ref()?;
            let cell = |(index, column): (u32, &Column)| {
                format!("`{} = {}`", column.name, shown(environment, &table.cell(row, index).value))
            };
            let cells: Vec<_> = (0..).zip(&table.columns).take(MAX_COLUMNS).map(cell).collect();
            format!("It is a row of `{}`, with {}.", table.name, cells.join(", "))
        }
        SymbolKind::Formula => return None,
        _ => format!("It is {}.", environment.describe(reference.value_type?)),
    })
}

/// Finds the row whose key is at a place.
fn row_at(environment: &Environment, key: Span) -> Option<Value> {
    environment.tables.iter().find_map(|(table, entry)| {
        let row = entry.rows.list.iter().position(|row| row.name.span == key)?;
        Some(Value::Name(NameType::Row(table), Some(row as u32)))
    })
}

/// Writes a value, cut to one line's length.
fn shown(environment: &Environment, value: &Value) -> String {
    let text = environment.show(value);
    text.char_indices().nth(MAX_LINE_CHARS).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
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
