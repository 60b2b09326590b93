//! The expressions that only a traced catalog has.

use super::{Eval, Frame};
use crate::catalog::{Cell, DynamicExpr, Node, NumberExpr, PointKind, TraceNote, Traced, Value};

impl Eval<'_> {
    /// Evaluates an expression as if it stood alone, and notes that in the catalog's trace.
    #[cold]
    #[inline(never)]
    pub(super) fn traced(&mut self, Traced { value, note }: &Traced, frame: &Frame) -> Value {
        let Some(trace) = &self.catalog.trace else { return self.value(value, frame) };
        match note {
            TraceNote::Reached(marker) => {
                trace.reach(marker);
                self.value(value, frame)
            }
            TraceNote::Outcome(markers) => {
                let outcome = self.value(value, frame);
                trace.reach(&markers[usize::from(outcome == Value::Truth(true))]);
                outcome
            }
            TraceNote::Cell => {
                let note = |cell: &Cell| trace.reach_point(cell.span, PointKind::Value);
                let read = match Node::from(value) {
                    Node::Number(NumberExpr::Dynamic(read)) => &**read,
                    Node::Dynamic(read) => read,
                    _ => return self.value(value, frame),
                };
                match read {
                    DynamicExpr::Cell(row, table, column) => self.table_cell(row, (table, *column), frame, note),
                    DynamicExpr::Matrix(matrix, arguments) => self.matrix_cell(matrix, arguments, frame, note),
                    _ => self.value(value, frame),
                }
            }
        }
    }
}
