//! This module parses tables and matrices, with the cells that are written in place.

use super::Parser;
use crate::syntax::sheet::Cell;
use crate::syntax::token;
use crate::syntax::tree::{Cells, Declaration};
use crate::syntax::{Diagnostic, NameKind, Role};

impl Parser<'_> {
    pub(super) fn table(&mut self) -> Declaration {
        let name = self.new_name(NameKind::Table);
        if !self.at("(") {
            self.expected("its columns in brackets");
        }
        Declaration::Table { name, columns: self.typed_names(), cells: self.cells() }
    }

    pub(super) fn matrix(&mut self) -> Declaration {
        let name = self.new_name(NameKind::Variable);
        self.remark(&name, Role::Function);
        self.require("(");
        let mut arguments = vec![self.type_name()];
        self.require(",");
        arguments.push(self.type_name());
        self.require(")");
        Declaration::Matrix { name, arguments, default: self.after("="), cells: self.cells() }
    }

    /// Reads `from FILE`, or else the rows under the line.
    fn cells(&mut self) -> Cells {
        match self.clause("from", Self::path) {
            Some(path) => Cells::Sheet(path),
            None => Cells::InPlace(self.flat_block(Self::row)),
        }
    }

    /// Reads a line as cells between bars. It is not made of tokens.
    fn row(&mut self) -> Vec<Cell> {
        let rest = self.rest_of_line(self.line.taken_to);
        let code = self.written(rest).split('#').next().unwrap_or_default().trim_end_matches(token::is_space);
        let (mut cells, mut start) = (Vec::new(), rest.start);
        for written in code.split('|') {
            if !cells.is_empty() {
                self.mark(self.span(start - 1, start), Role::Punctuation);
            }
            let text = written.trim_start_matches(token::is_space);
            let (from, text) = (start + (written.len() - text.len()) as u32, text.trim_end_matches(token::is_space));
            let span = self.span(from, from + text.len() as u32);
            if !text.is_empty() {
                self.mark(span, Role::Cell);
            }
            cells.push(Cell { text: token::plain(text), span });
            start += written.len() as u32 + 1;
        }
        if cells.len() == 1 && code.contains('\t') {
            let warning =
                Diagnostic::warning(cells[0].span, "this is one cell: cells are separated by `|`, not by tabs");
            self.report(warning.fix("Change the tabs to `|`", cells[0].span, code.replace('\t', " | ")));
        }
        self.line.taken_to = rest.start + code.len() as u32;
        self.read_tokens_from(self.line.taken_to);
        cells
    }
}
