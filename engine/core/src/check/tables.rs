//! This module reads tables and matrices: first their cells as text and their rows' names, and later their values.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cells::CellReader;
use super::environment::SymbolKind;
use super::findings::{Findings, Reference};
use super::lower::{Context, Lowering};
use super::parsing::SharedLine;
use crate::catalog::{Cell, Column, DataTable, Heading, MAX_LIST_MEMBERS, Matrix, Name, Row, Rows, Type, Value};
use crate::syntax::sheet::{self, Grid, Separator};
use crate::syntax::tree::{self, Cells, Declaration, Expr, TypeName, TypedName};
use crate::syntax::{Diagnostic, FileId, MAX_NAME_BYTES, Source, Sources, Span};

/// All the tables and matrices of a catalog may have this many cells.
const MAX_CELLS: usize = 2_000_000;
/// A catalog may have this many tables and matrices, and may read this many bytes of sheets for them.
const MAX_TABLES: usize = 1000;
const MAX_SHEET_BYTES: usize = 64 << 20;

/// This is the text of a table's or a matrix's cells.
pub struct WrittenCells {
    /// This is absent if the cells could not be read.
    pub grid: Option<Grid>,
    /// This and the next are empty for a matrix.
    pub rows: Arc<Rows>,
    pub key_column: Option<usize>,
}

/// This gives the cells of each table and matrix, by the place of its name.
pub type AllCells = FxHashMap<Span, WrittenCells>;

/// Reads the cells of every table and matrix as text, and names the tables' rows.
pub fn read_all(
    lines: &[SharedLine],
    sheets: &FxHashMap<Span, FileId>,
    sources: &Sources,
    findings: &mut Findings,
) -> AllCells {
    let (mut all, mut cells_left, mut bytes_left) = (AllCells::default(), Some(MAX_CELLS), Some(MAX_SHEET_BYTES));
    for line in lines {
        let (name, columns, cells) = match &line.kind {
            Declaration::Table { name, columns, cells } => (name, Some(&columns[..]), cells),
            Declaration::Matrix { name, cells, .. } => (name, None, cells),
            _ => continue,
        };
        let past_limit =
            |what: String| Err(Diagnostic::error(name.span, format!("the catalog has more than the limit of {what}")));
        let sheet = if let Cells::Sheet(path) = cells {
            sheets.get(&path.span).and_then(|&file| Some((sources.get(file)?, file)))
        } else {
            None
        };
        bytes_left = bytes_left.and_then(|left| left.checked_sub(sheet.map_or(0, |(source, _)| source.text.len())));
        let too_many_cells = || past_limit(format!("{MAX_CELLS} cells"));
        let grid = match (cells, sheet) {
            _ if all.len() >= MAX_TABLES => Some(past_limit(format!("{MAX_TABLES} tables and matrices"))),
            _ if bytes_left.is_none() => Some(past_limit(format!("{} MiB of sheets", MAX_SHEET_BYTES >> 20))),
            (Cells::InPlace(rows), _) => {
                let width = columns.map_or_else(|| rows.first().map_or(0, Vec::len), <[_]>::len);
                let fits = cells_left.is_some_and(|left| rows.len().saturating_mul(width) <= left);
                Some(if fits { Ok(grid_in_place(rows, columns, findings)) } else { too_many_cells() })
            }
            (Cells::Sheet(_), sheet) => sheet.map(|(source, file)| read_sheet(source, file, columns, name)),
        };
        let grid = grid.map(|grid| {
            let grid = grid?;
            cells_left = cells_left.and_then(|left| left.checked_sub(grid.rows.len() * grid.header.len()));
            match grid.rows.get(MAX_LIST_MEMBERS).and_then(|row| row.first()) {
                Some(first) => Err(Diagnostic::error(
                    first.span,
                    format!("`{}` has more than the limit of {MAX_LIST_MEMBERS} rows", name.text),
                )),
                None if cells_left.is_none() => too_many_cells(),
                None => Ok(grid),
            }
        });
        let mut grid = grid.and_then(|grid| grid.map_err(|error| findings.add(error)).ok());
        grid.iter_mut().flat_map(|grid| grid.warnings.drain(..)).for_each(|warning| findings.add(warning));
        let key_column = columns.and_then(|columns| columns.iter().position(is_key));
        let rows = grid.as_ref().filter(|_| columns.is_some()).map(|grid| name_rows(grid, key_column, findings));
        all.insert(name.span, WrittenCells { grid, rows: Arc::new(rows.unwrap_or_default()), key_column });
    }
    all
}

fn read_sheet(
    source: &Source,
    file: FileId,
    columns: Option<&[TypedName]>,
    name: &tree::Name,
) -> Result<Grid, Diagnostic> {
    let headers = columns.map(|columns| columns.iter().map(|column| column.name.text.as_str()).collect::<Vec<_>>());
    let grid =
        headers.map_or_else(|| sheet::read_matrix(source, file), |headers| sheet::read_table(source, file, &headers));
    grid.map_err(|error| error.label(name.span, "it is read for this"))
}

/// Squares off the rows written under a table or, with no columns, under a matrix, whose first row is its header.
fn grid_in_place(rows: &[Vec<sheet::Cell>], columns: Option<&[TypedName]>, findings: &mut Findings) -> Grid {
    let header_of = |column: &TypedName| sheet::Cell { text: column.name.text.clone(), span: column.name.span };
    let (header, rows): (Vec<_>, _) = match (columns, rows) {
        (Some(columns), _) => (columns.iter().map(header_of).collect(), rows),
        (None, [header, rows @ ..]) => (header.clone(), rows),
        (None, []) => (Vec::new(), rows),
    };
    let square = |row: &Vec<sheet::Cell>| {
        if let Some(extra) = row.iter().skip(header.len()).find(|cell| !cell.text.is_empty()) {
            findings.add(Diagnostic::error(
                extra.span,
                format!("this row has more cells than the {} columns", header.len()),
            ));
        }
        let end = row.last().map(|last| Span { start: last.span.end, ..last.span }).unwrap_or_default();
        let blanks = std::iter::repeat(sheet::Cell { text: String::new(), span: end });
        row.iter().cloned().chain(blanks).take(header.len()).collect()
    };
    let rows = rows.iter().filter(|_| !header.is_empty()).map(square).collect();
    Grid { separator: Separator::Comma, header, rows, warnings: Vec::new() }
}

fn is_key(column: &TypedName) -> bool {
    column.written_type.as_ref().is_some_and(|written| !written.is_list && written.name.text == "key")
}

/// Names each row by its key or, with no key column, by its number.
fn name_rows(grid: &Grid, key_column: Option<usize>, findings: &mut Findings) -> Rows {
    let mut rows = Rows::default();
    for (index, cells) in (0..).zip(&grid.rows) {
        let (cell, number) = (&cells[key_column.unwrap_or(0)], || (index + 1).to_string());
        let error = |cause: String| {
            Diagnostic::error(cell.span, format!("column `{}`: {cause}", grid.header[key_column.unwrap_or(0)].text))
        };
        let name =
            key_column.map(|_| match sheet::refuse_error_value(&cell.text).map(|()| sheet::row_name(&cell.text)) {
                _ if cell.text.is_empty() => Err(error("this row's key is blank".to_owned())),
                Err(cause) => Err(error(cause)),
                Ok(None) => Err(error(format!("`{}` has no letter or digit to make a name of", cell.text))),
                Ok(Some(name)) if name.len() > MAX_NAME_BYTES => {
                    Err(error(format!("this key makes a name of more than {MAX_NAME_BYTES} bytes")))
                }
                Ok(Some(name)) => match rows.by_name.get(name.as_str()) {
                    Some(&first) => Err(error(format!("two rows are named `{name}`"))
                        .label(rows.list[first as usize].name.span, "the first is here")),
                    None => Ok(name),
                },
            });
        let name = name.and_then(|name| name.map_err(|error| findings.add(error)).ok());
        let key = if name.is_some() { cell.text.as_str().into() } else { number().into() };
        let text: Arc<str> = name.unwrap_or_else(number).into();
        rows.by_name.insert(text.clone(), index);
        rows.list.push(Row { name: Name { text, span: cell.span }, key });
    }
    rows
}

impl Lowering<'_> {
    /// Reads a table's cells as values. A cell with an error holds its empty value, so that it hides no other mistake.
    pub(super) fn table(&mut self, name: &Name, written: &[TypedName], cells: &WrittenCells) -> Option<DataTable> {
        self.context = Context::constant("a column's default");
        self.refuse_repeated_names(written);
        let columns: Vec<_> = written
            .iter()
            .enumerate()
            .map(|(index, column)| self.column(column, cells.key_column == Some(index)))
            .collect();
        let (columns, defaults): (Vec<_>, Vec<_>) =
            columns.into_iter().collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let mut values = Vec::new();
        if let Some(grid) = &cells.grid {
            for (column, header) in columns.iter().zip(&grid.header).filter(|(it, header)| it.name.span != header.span)
            {
                let (declaration, value_type) = (column.name.span, Some(column.value_type));
                self.findings.references.push(Reference {
                    span: header.span,
                    declaration,
                    kind: SymbolKind::Column,
                    value_type,
                });
            }
            let mut reader = CellReader::new(self, grid.separator);
            for row in &grid.rows {
                for (index, cell) in row.iter().enumerate() {
                    let (value_type, default) = (columns[index].value_type, defaults[index].as_ref());
                    let value = match cells.key_column == Some(index) {
                        true => Some(Value::Text(cell.text.as_str().into())),
                        false => reader.read_or(cell, &grid.header[index], value_type, default),
                    };
                    values.push(Cell { value: value.unwrap_or_else(|| value_type.empty_value()), span: cell.span });
                }
            }
        }
        Some(DataTable { name: name.clone(), columns, rows: cells.rows.clone(), cells: values })
    }

    /// Gives a column, with its default if it has one.
    fn column(&mut self, written: &TypedName, is_the_key: bool) -> Option<(Column, Option<Value>)> {
        let name = Name { text: written.name.text.as_str().into(), span: written.name.span };
        let (value_type, default) = match &written.default {
            _ if !is_key(written) => self.typed_name(written)?,
            _ if !is_the_key => return self.fail(Diagnostic::error(name.span, "a table has only one `key` column")),
            Some(default) => return self.fail(Diagnostic::error(default.span, "a `key` column has no default")),
            None => (Type::Text, None),
        };
        self.findings.references.push(Reference {
            span: name.span,
            declaration: name.span,
            kind: SymbolKind::Column,
            value_type: Some(value_type),
        });
        self.refuse_in_cells(value_type, name.span)?;
        Some((Column { name, value_type }, default))
    }

    fn refuse_in_cells(&mut self, value_type: Type, span: Span) -> Option<()> {
        if matches!(value_type.member(), Type::Unit | Type::Point) {
            return self.fail(Diagnostic::error(span, "no cell holds a unit, a point or a group"));
        }
        Some(())
    }

    pub(super) fn matrix(
        &mut self,
        name: &Name,
        arguments: &[TypeName],
        default: &Expr,
        cells: &WrittenCells,
    ) -> Option<Matrix> {
        self.context = Context::constant("a matrix's default");
        let argument_types =
            [arguments.first()?, arguments.get(1)?].map(|written| match self.written_type(written)? {
                argument @ (Type::Number | Type::Text | Type::Name(_)) => Some(argument),
                _ => self.fail(Diagnostic::error(
                    written.name.span,
                    "a matrix's arguments are names, rows, texts or numbers",
                )),
            });
        let default_value = self.constant(default, None)?;
        self.refuse_in_cells(default_value.value_type(), default.span)?;
        let argument_types = [argument_types[0]?, argument_types[1]?];
        let mut matrix = Matrix {
            name: name.clone(),
            argument_types,
            default: default_value,
            headings: Default::default(),
            cells: Vec::new(),
        };
        let Some((grid, (corner, header))) =
            cells.grid.as_ref().and_then(|grid| Some((grid, grid.header.split_first()?)))
        else {
            return Some(matrix);
        };
        let mut reader = CellReader::new(self, grid.separator);
        let columns: Vec<bool> = header
            .iter()
            .map(|cell| reader.add_heading(cell, cell, argument_types[1], &mut matrix.headings[1]))
            .collect();
        for (first, cells) in grid.rows.iter().filter_map(|row| row.split_first()) {
            if !reader.add_heading(first, corner, argument_types[0], &mut matrix.headings[0]) {
                continue;
            }
            for ((cell, header), _) in cells.iter().zip(header).zip(&columns).filter(|(_, is_kept)| **is_kept) {
                let value =
                    (!cell.text.is_empty()).then(|| reader.read(cell, header, matrix.default.value_type())).flatten();
                matrix.cells.push(value.map(|value| Cell { value, span: cell.span }));
            }
        }
        Some(matrix)
    }
}

impl CellReader<'_, '_> {
    /// Reads the heading of a matrix's row or column, and says whether it is a good and new one.
    fn add_heading(
        &mut self,
        cell: &sheet::Cell,
        header: &sheet::Cell,
        value_type: Type,
        headings: &mut FxHashMap<Heading, usize>,
    ) -> bool {
        let cause = match (!cell.text.is_empty()).then(|| self.read(cell, header, value_type)) {
            Some(None) => return false,
            None => "this heading is blank".to_owned(),
            Some(Some(value)) => match Heading::of(&value) {
                None => "a heading cannot be `none`".to_owned(),
                Some(heading) if headings.contains_key(&heading) => format!("`{}` is a heading twice", cell.text),
                Some(heading) => return headings.insert(heading, headings.len()).is_none(),
            },
        };
        self.lowering.report(Diagnostic::error(cell.span, cause));
        false
    }
}
