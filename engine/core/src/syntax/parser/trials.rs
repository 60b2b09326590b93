//! This module parses the lines that give values to a trial's names.

use super::Parser;
use super::expressions::Level;
use crate::syntax::NameKind;
use crate::syntax::tree::{Action, Expr, Grid, Path, Solve, Values};

impl Parser<'_> {
    pub(super) fn vary(&mut self) -> Action {
        let (name, written_type) = (self.input(), self.clause(":", Self::type_name));
        let values = match self.choose(&[("over", true), ("from", false)]) {
            true => Values::Listed(self.list()),
            false => Values::Grid(Box::new(self.grid())),
        };
        Action::Vary { name, written_type, values }
    }

    pub(super) fn solve(&mut self) -> Action {
        let name = self.input();
        self.require("from");
        let grid = self.grid();
        self.require("for");
        let statistic = self.expr_at(Level::Sum);
        Action::Solve(Box::new(Solve { name, grid, statistic, goal: self.after("=") }))
    }

    pub(super) fn weigh(&mut self) -> Action {
        Action::Weigh { name: self.input(), base: self.optional("="), step: self.after("by") }
    }

    /// Reads a name, new or a constant's, or the path to a cell.
    fn input(&mut self) -> Path {
        if self.is_joined(1) && matches!(self.ahead(1).word, "." | "[") {
            self.path_to(NameKind::Table)
        } else {
            Expr::from_name(self.new_name(NameKind::Variable))
        }
    }

    /// Reads a grid, whose `from` has been taken.
    fn grid(&mut self) -> Grid {
        Grid { from: self.expr(), to: self.after("to"), by: self.after("by") }
    }
}
