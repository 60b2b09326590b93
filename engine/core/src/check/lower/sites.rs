//! This module finds the constant or the cell that a trial's line names.

use super::Lowering;
use crate::catalog::{Input, NameType, Site, Value};
use crate::check::environment::SymbolKind;
use crate::check::fixed::Read;
use crate::syntax::tree::{ExprKind, Path};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    /// Finds the site that a path names. The inner option is absent for a bare name that is no constant.
    pub fn site(&mut self, path: &Path) -> Option<Option<Site>> {
        match &*path.kind {
            ExprKind::Name(name) => {
                let symbol = self.environment.find(SymbolKind::Constant, &name.text);
                let constant = symbol.filter(|symbol| symbol.kind == SymbolKind::Constant);
                constant.into_iter().for_each(|symbol| self.refer(name.span, symbol));
                Some(constant.map(|symbol| Site::Constant(symbol.index)))
            }
            _ => self.among_constants(|lowering| lowering.cell_site(path)).map(Some),
        }
    }

    fn cell_site(&mut self, path: &Path) -> Option<Site> {
        let error = Diagnostic::error(path.span, "expected a name, or a cell of a table")
            .hint("a cell is written with its table, its row and its column, as in `Moves.Jab.Power`");
        let mut root = path;
        while let ExprKind::Field(before, _) | ExprKind::Index(before, _) = &*root.kind {
            root = before;
        }
        if let ExprKind::Name(name) = &*root.kind
            && self.own_value(&name.text).is_none()
            && self
                .findings
                .closest(&name.text, self.environment.names(SymbolKind::Table).iter().map(|it| &*it.text))
                .is_none()
        {
            return self.fail(error);
        }
        self.constant(path, None)?;
        let ExprKind::Field(row, column) = &*path.kind else { return self.fail(error) };
        let references = self.findings.references.len();
        let row = self.constant(row, None)?;
        self.findings.references.truncate(references);
        let Value::Name(NameType::Row(table), Some(row)) = row else { return self.fail(error) };
        let columns = &self.environment.tables[table].table.as_ref()?.columns;
        let column = columns.iter().position(|own| *own.name.text == column.text)? as u32;
        Some(Site::Cell { table, row, column })
    }

    /// Gives the value at a site and where it is written, unless its declaration has an error.
    pub fn value_at(&self, site: Site) -> Option<(Value, Span)> {
        let environment = self.environment;
        match site {
            Site::Constant(index) => Some((environment.constants[index].clone()?, environment.constant_spans[index])),
            Site::Cell { table, row, column } => {
                let cell = environment.tables[table].table.as_ref()?.cell(row, column);
                Some((cell.value.clone(), cell.span))
            }
        }
    }

    /// Reports an input whose site decides what is declared, or how long a tick is.
    pub fn refuse_fixed(&mut self, Input { name, span, site, .. }: &Input) {
        let environment = self.environment;
        let reads = match *site {
            Some(Site::Constant(index)) => vec![Read::Constant(environment.names(SymbolKind::Constant)[index].span)],
            Some(Site::Cell { table, row, column }) if let Some(table) = &environment.tables[table].table => {
                let (cell, row) = (table.cell(row, column), &table.rows.list[row as usize]);
                if cell.span == row.name.span && cell.value == Value::Text(row.key.clone()) {
                    let error = Diagnostic::error(*span, format!("`{name}` cannot be varied, since it names its row"));
                    return self.report(error.hint(format!("to try each row, write `vary row over {}`", table.name)));
                }
                let column = table.columns[column as usize].name.span;
                vec![Read::Cell { row: row.name.span, column }, Read::Column(column)]
            }
            _ => return,
        };
        if let Some(&(line, place)) = reads.iter().find_map(|read| environment.fixed.get(read)) {
            let error = Diagnostic::error(*span, format!("`{name}` cannot be varied, since {line} reads it"));
            let hint = "every run of a trial has the same declarations and the same length of tick";
            self.report(error.label(place, "here").hint(hint));
        }
    }
}
