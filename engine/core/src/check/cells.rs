//! This module reads one cell of a table or a matrix as a value of its column's type.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::environment::SymbolKind;
use super::findings::Reference;
use super::lower::Lowering;
use crate::catalog::{MAX_LIST_MEMBERS, NameType, Type, Value};
use crate::number::Number;
use crate::syntax::sheet::{self, Cell, Separator};
use crate::syntax::{Diagnostic, Span, tree};

/// A `CellReader` reads the cells of one table or matrix.
pub struct CellReader<'l, 'a> {
    pub lowering: &'l mut Lowering<'a>,
    separator: Separator,
    /// These are the names of each type that a cell has needed, by their loose spelling. Several may share one.
    loose_names: FxHashMap<NameType, FxHashMap<String, Vec<u32>>>,
    /// These are the headers of the columns that have been warned of a duration that is not whole ticks.
    warned: FxHashSet<Span>,
}

impl<'l, 'a> CellReader<'l, 'a> {
    pub fn new(lowering: &'l mut Lowering<'a>, separator: Separator) -> Self {
        Self { lowering, separator, loose_names: FxHashMap::default(), warned: FxHashSet::default() }
    }

    /// Reads a cell that may be blank.
    pub fn read_or(&mut self, cell: &Cell, header: &Cell, value_type: Type, default: Option<&Value>) -> Option<Value> {
        match default {
            _ if !cell.text.is_empty() => self.read(cell, header, value_type),
            Some(default) => Some(default.clone()),
            None if matches!(value_type, Type::Number | Type::Duration) => {
                let zero = if value_type == Type::Number { "0" } else { "0s" };
                let error = error(cell, header, "this cell is blank, and the column has no default");
                self.lowering.fail(error.hint(format!("fill it in, or write `= {zero}` after the column's name")))
            }
            None => Some(value_type.empty_value()),
        }
    }

    /// Reads a cell that is not blank.
    pub fn read(&mut self, cell: &Cell, header: &Cell, value_type: Type) -> Option<Value> {
        let value = sheet::refuse_error_value(&cell.text).and_then(|()| match value_type {
            Type::Number => sheet::number(&cell.text, self.separator).map(|number| Some(Value::Number(number))),
            Type::Duration => self.duration(cell, header).map(Some),
            Type::Truth => sheet::truth(&cell.text).map(|truth| Some(Value::Truth(truth))),
            Type::Name(name_type) => Ok(self.name(cell, header, name_type)),
            Type::List(member_type) => {
                let is_numeric = matches!(value_type.member(), Type::Number | Type::Duration);
                let members = sheet::members(cell, is_numeric, self.separator)?;
                if members.len() > MAX_LIST_MEMBERS {
                    return Err(format!("a list has at most {MAX_LIST_MEMBERS} members"));
                }
                self.lowering
                    .findings
                    .may_copy(members.len() as u64, cell.span)
                    .then_some(())
                    .ok_or("there are too many members")?;
                let members: Vec<_> =
                    members.iter().map(|member| self.read(member, header, value_type.member())).collect();
                Ok(members
                    .into_iter()
                    .collect::<Option<_>>()
                    .map(|members| Value::List(member_type, Arc::new(members))))
            }
            Type::Text | Type::Unit | Type::Group | Type::Point => Ok(Some(Value::Text(cell.text.as_str().into()))),
        });
        value.unwrap_or_else(|cause| self.lowering.fail(error(cell, header, &cause)))
    }

    fn duration(&mut self, cell: &Cell, header: &Cell) -> Result<Value, String> {
        let (length, unit) = sheet::duration(&cell.text, self.separator)?;
        let ticks = self.lowering.ticks(length, unit).ok_or("this duration is too long to hold")?;
        if ticks != Number::whole(ticks.count()) && self.warned.insert(header.span) {
            let message = format!("column `{}`: this is {ticks} ticks, not a whole number of them", header.text);
            self.lowering
                .report(Diagnostic::warning(cell.span, message).hint("the column's other cells are not warned of"));
        }
        Ok(Value::Duration(ticks))
    }

    /// Finds the name or the row that a cell spells, exactly or else as a header is matched.
    fn name(&mut self, cell: &Cell, header: &Cell, name_type: NameType) -> Option<Value> {
        let (environment, text) = (self.lowering.environment, cell.text.as_str());
        let as_key = sheet::row_name(text).unwrap_or_default();
        let exact = [text, &as_key].into_iter().find_map(|name| environment.find_name(name_type, name));
        let index = match exact {
            Some(index) => index,
            None if text == "none" => return Some(Value::Name(name_type, None)),
            None => self.loose_name(cell, header, name_type, &as_key)?,
        };
        let name = environment.name_of(name_type, index);
        if name_type == NameType::Tag && *name.text == *text && self.lowering.sources.text(cell.span) == text {
            self.lowering.tag(&tree::Name { text: cell.text.clone(), span: cell.span });
        } else {
            let kind = SymbolKind::of(name_type);
            self.lowering.findings.references.push(Reference {
                span: cell.span,
                declaration: name.span,
                kind,
                value_type: None,
            });
        }
        Some(Value::Name(name_type, Some(index)))
    }

    fn loose_name(&mut self, cell: &Cell, header: &Cell, name_type: NameType, as_key: &str) -> Option<u32> {
        let environment = self.lowering.environment;
        let loose_names = self.loose_names.entry(name_type).or_insert_with(|| {
            let mut names: FxHashMap<_, Vec<_>> = FxHashMap::default();
            (0..)
                .zip(environment.names_of(name_type))
                .for_each(|(index, name)| names.entry(sheet::loose(&name.text)).or_default().push(index));
            names
        });
        let found = loose_names.get(&sheet::loose(as_key)).map_or(&[][..], Vec::as_slice);
        let problem = match *found {
            [only] => return Some(only),
            [first, second, ..] => {
                let [first, second] = [first, second].map(|index| environment.name_of(name_type, index));
                error(cell, header, &format!("`{}` could be `{first}` or `{second}`", cell.text))
                    .hint("spell it exactly")
            }
            [] if environment.has_missing_file => return None,
            [] => {
                let cause =
                    format!("`{}` is not the name of {}", cell.text, environment.describe(Type::Name(name_type)));
                let nested = if name_type == NameType::Tag { self.lowering.nested_tag(as_key) } else { None };
                let near =
                    self.lowering.findings.closest(as_key, environment.names_of(name_type).map(|name| &*name.text));
                nested.as_deref().or(near).into_iter().fold(error(cell, header, &cause), Diagnostic::suggest)
            }
        };
        self.lowering.fail(problem)
    }
}

fn error(cell: &Cell, header: &Cell, cause: &str) -> Diagnostic {
    match header.text.as_str() {
        "" => Diagnostic::error(cell.span, cause),
        header => Diagnostic::error(cell.span, format!("column `{header}`: {cause}")),
    }
}
