//! Journals the values that a line reads, at the explain level.

use std::sync::Arc;

use super::Run;
use crate::catalog::{Call, DynamicExpr, GroupExpr, ListOperation, Node, NumberExpr, UnitExpr, Value, Variable};
use crate::journal::{Journal, Operand, Record};
use crate::world::eval::{Eval, Frame};
use crate::world::event::Origin;
use crate::world::scratch::Scratch;

impl Run<'_> {
    /// Reads with meters of its own and rolls nothing, so the run cannot tell.
    #[cold]
    pub(super) fn explain(&mut self, expression: Node, frame: &Frame, origin: Origin) {
        let mut scratch = Scratch::default();
        scratch.swap_values(self.scratch);
        Explainer { journal: self.journal, origin, seen: Vec::new() }.explain(
            &mut Eval::new(self.catalog, self.state, &mut scratch),
            expression,
            frame,
        );
        scratch.swap_values(self.scratch);
    }
}

/// Writes the entries for one expression.
struct Explainer<'a> {
    journal: &'a mut Journal,
    origin: Origin<'a>,
    /// What has been noted under the entry that is open, which is not noted again.
    seen: Vec<Record>,
}

impl Explainer<'_> {
    fn explain(&mut self, eval: &mut Eval, node: Node, frame: &Frame) {
        match node {
            Node::Number(number) if let Some(operand) = name_operand(eval, number, frame) => {
                self.note(self.origin, Record::Operand(operand, eval.number(number, frame)));
            }
            Node::Dynamic(DynamicExpr::Call(call)) if !node.any(Node::rolls) => self.explain_call(eval, call, frame),
            Node::Dynamic(DynamicExpr::Call(call)) => {
                let mark = self.journal.open(self.origin, || Record::Call(call.name.clone(), None));
                call.arguments.iter().for_each(|(_, argument)| self.explain(eval, argument.into(), frame));
                self.journal.close(mark);
            }
            Node::Dynamic(dynamic) if !node.any(Node::rolls) && self.explain_lookup(eval, dynamic, frame).is_some() => {
            }
            // What these evaluate for each member has no one value.
            Node::Group(GroupExpr::Select(_) | GroupExpr::Least(_)) => {}
            Node::Dynamic(DynamicExpr::OfList(of)) if !matches!(of.1, ListOperation::At(_)) => {
                self.explain(eval, Node::from(&of.0), frame);
            }
            _ => node.parts(&mut |part| self.explain(eval, part, frame)),
        }
    }

    fn explain_call(&mut self, eval: &mut Eval, call: &Call, frame: &Frame) {
        eval.call(call, frame, |eval, inner| {
            let result = eval.value(&call.result, inner);
            let record = Record::Call(call.name.clone(), Some(eval.state.export(eval.catalog, &result)));
            self.under(record, |explainer| {
                let arguments = call.arguments.iter().map(|argument| (argument, frame));
                for (index, ((name, written), frame)) in
                    arguments.chain(call.lets.iter().map(|own| (own, inner))).enumerate()
                {
                    let value = eval.state.export(eval.catalog, &eval.scratch.locals[inner.locals + index]);
                    explainer.under(Record::Binding(name.clone(), value), |explainer| {
                        explainer.explain(eval, written.into(), frame)
                    });
                }
                explainer.explain(eval, Node::from(&call.result), inner);
            });
        });
    }

    /// Notes a cell or a field, if the expression is one.
    fn explain_lookup(&mut self, eval: &mut Eval, dynamic: &DynamicExpr, frame: &Frame) -> Option<()> {
        let (catalog, state) = (eval.catalog, eval.state);
        let (name, cell) = match dynamic {
            DynamicExpr::Cell(row, table, column) => {
                let row = eval.dynamic(row, frame).name()?;
                let (row_name, column_name) =
                    (&table.rows.list[row as usize].name, &table.columns[*column as usize].name);
                let is_numbered = row_name.text.starts_with(|first: char| first.is_ascii_digit());
                let row_name = if is_numbered { format!("[{row_name}]") } else { format!(".{row_name}") };
                (format!("{}{row_name}.{column_name}", table.name), Some(table.cell(row, *column)))
            }
            DynamicExpr::Matrix(matrix, arguments) => {
                let arguments = arguments.each_ref().map(|argument| eval.value(argument, frame));
                let [row, column] = arguments.each_ref().map(|argument| match argument {
                    Value::Name(name_type, Some(index)) => catalog.name_of(*name_type, *index).to_string(),
                    Value::Name(_, None) => "none".to_owned(),
                    Value::Text(text) => format!("\"{text}\""),
                    other => other.number().to_string(),
                });
                (format!("{}({row}, {column})", matrix.name), matrix.cell(&arguments))
            }
            DynamicExpr::Field(unit, field) => {
                let unit = eval.unit(unit, frame)?;
                self.note(
                    self.origin,
                    Record::Field(unit.number, *field, state.export(catalog, state.fields.get(unit, *field))),
                );
                return Some(());
            }
            _ => return None,
        };
        let value = state.export(catalog, &eval.dynamic(dynamic, frame));
        let default = if let DynamicExpr::Matrix(matrix, _) = dynamic { Some(&matrix.name.span) } else { None };
        self.note(cell.map(|cell| &cell.span).or(default), Record::Cell { name: Arc::from(name), value });
        Some(())
    }

    fn note(&mut self, origin: Origin, record: Record) {
        if !self.seen.contains(&record) {
            self.journal.note(origin, || record.clone());
            self.seen.push(record);
        }
    }

    /// Notes an entry, and then its children.
    fn under(&mut self, record: Record, explain: impl FnOnce(&mut Self)) {
        let (mark, seen) = (self.journal.open(self.origin, || record), std::mem::take(&mut self.seen));
        explain(self);
        self.seen = seen;
        self.journal.close(mark);
    }
}

fn name_operand(eval: &mut Eval, number: &NumberExpr, frame: &Frame) -> Option<Operand> {
    let whose = |eval: &mut Eval, unit: &UnitExpr| {
        let plain = !Node::Number(number).any(|node| node.rolls() || matches!(node, Node::Group(GroupExpr::Select(_))));
        Some(plain.then(|| eval.unit(unit, frame))??.number)
    };
    Some(match number {
        NumberExpr::Stat(unit, stat) => Operand::Stat(whose(eval, unit)?, *stat),
        NumberExpr::Pool(unit, pool) => Operand::Pool(whose(eval, unit)?, *pool),
        NumberExpr::Stacks(unit, effect) => Operand::Stacks(whose(eval, unit)?, eval.named(effect, frame)?),
        NumberExpr::Event(field) => Operand::Event(*field),
        NumberExpr::SelfStacks => Operand::SelfStacks,
        NumberExpr::Variable(Variable::Effect(index)) => {
            let effect = &eval.catalog.effects[eval.state.instance(frame.instance?).effect];
            Operand::Let(effect.lets.get(*index as usize)?.name.text.clone())
        }
        _ => return None,
    })
}
