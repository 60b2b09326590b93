//! Journals the values that a line reads, at the explain level.

use std::sync::Arc;

use super::Run;
use crate::catalog::{
    Body, Call, Choice, DynamicExpr, GroupExpr, Id, ListOperation, LocalId, Node, NumberExpr, Operation, UnitExpr,
    Value, ValueExpr, Variable,
};
use crate::journal::{Cause, Entry, Journal, Level, Operand, Record};
use crate::syntax::Span;
use crate::world::World;
use crate::world::eval::{Eval, Frame};
use crate::world::event::Origin;
use crate::world::scratch::Scratch;

/// A sum or a product is explained for this many of its members.
const MAX_TERMS: usize = 8;

impl Run<'_> {
    /// Journals what an expression reads.
    #[cold]
    pub(super) fn explain(&mut self, expression: Node, frame: &Frame, origin: Origin) {
        self.explaining(origin, |explainer, eval| explainer.explain(eval, expression, frame));
    }

    /// Journals the value that a `let` has just taken, with what it read. One that only names a value has no entry.
    #[cold]
    #[inline(never)]
    pub(super) fn explain_let(&mut self, body: &Body, local: LocalId, frame: &Frame) {
        let Some((written, span)) = body.lines.iter().find_map(|line| match &line.operation {
            Operation::Let(own, written) if *own == local => Some((Node::from(written), &line.span)),
            _ => None,
        }) else {
            return;
        };
        let value = self.state.export(self.catalog, &self.scratch.locals[frame.locals + local.index()]);
        let mark = self.journal.open(Some(span), || Record::Binding(body.locals[local].name.clone(), value));
        self.explain(written, frame, Some(span));
        self.journal.close(mark);
        if !written.any(Node::rolls) {
            self.journal.forget_if_childless(mark);
        }
    }

    /// Journals the arguments of a `do`, which are the locals from `first` on.
    #[cold]
    pub(super) fn explain_arguments(
        &mut self,
        (arguments, body): (&[ValueExpr], &Body),
        first: usize,
        frame: &Frame,
        origin: Origin,
    ) {
        self.explaining(origin, |explainer, eval| {
            for (index, (written, local)) in arguments.iter().zip(body.locals.values()).enumerate() {
                let value = eval.state.export(eval.catalog, &eval.scratch.locals[first + index]);
                explainer.under(origin, Record::Binding(local.name.clone(), value), |explainer| {
                    explainer.explain(eval, written.into(), frame);
                });
            }
        });
    }

    /// Reads with meters and dice of its own, so the run cannot tell.
    fn explaining(&mut self, origin: Origin, explain: impl FnOnce(&mut Explainer, &mut Eval)) {
        let mut scratch = Scratch::default();
        scratch.swap_values(self.scratch);
        explain(&mut Explainer::new(self.journal, origin), &mut Eval::new(self.catalog, self.state, &mut scratch));
        scratch.swap_values(self.scratch);
    }
}

impl World {
    /// Gives what an expression outside any body reads, as a tree of entries under one cause.
    pub(in crate::world) fn explanation(&self, expression: Node, frame: &Frame, line: &Span) -> Vec<Entry> {
        let mut journal = Journal::default();
        journal.level = Level::Explain;
        journal.begin_cause(self.state.now, Some(line), Cause::Command);
        self.look(|eval| Explainer::new(&mut journal, Some(line)).explain(eval, expression, frame));
        journal.entries().to_vec()
    }
}

/// Writes the entries for one expression.
struct Explainer<'a> {
    journal: &'a mut Journal,
    /// The line being explained, or the formula that it has called.
    line: Option<Span>,
    /// What has been noted under the entry that is open, which is not noted again.
    seen: Vec<Record>,
    /// The locals of that formula whose values follow from a roll.
    rolled: Vec<LocalId>,
}

impl<'a> Explainer<'a> {
    fn new(journal: &'a mut Journal, origin: Origin) -> Self {
        Self { journal, line: origin.copied(), seen: Vec::new(), rolled: Vec::new() }
    }

    fn explain(&mut self, eval: &mut Eval, node: Node, frame: &Frame) {
        match node {
            _ if eval.scratch.is_cut() => {}
            Node::Number(number)
                if self.is_known(node)
                    && let Some(operand) = name_operand(eval, number, frame) =>
            {
                self.note(self.line, Record::Operand(operand, eval.number(number, frame)));
            }
            Node::Number(NumberExpr::Choice(choice))
                if let Choice::If(condition, then, otherwise) = &**choice
                    && self.is_known(Node::Condition(condition)) =>
            {
                self.explain(eval, Node::Condition(condition), frame);
                let taken = if eval.holds(condition, frame) { then } else { otherwise };
                self.explain(eval, Node::Number(taken), frame);
            }
            Node::Dynamic(DynamicExpr::Call(call)) => self.explain_call(eval, call, self.is_known(node), frame),
            Node::Dynamic(dynamic) if self.is_known(node) && self.explain_lookup(eval, dynamic, frame).is_some() => {}
            // What these evaluate for each member has no one value.
            Node::Group(GroupExpr::Select(_) | GroupExpr::Least(_)) => {}
            Node::Dynamic(DynamicExpr::OfList(of)) if !matches!(of.1, ListOperation::At(_)) => {
                self.explain(eval, Node::from(&of.0), frame);
                if let ListOperation::Sum(term) | ListOperation::Product(term) = &of.1
                    && self.is_known(Node::from(&of.0))
                {
                    let list = eval.value(&of.0, frame);
                    self.explain_terms(eval, &list, term, frame);
                }
            }
            _ => node.parts(&mut |part| self.explain(eval, part, frame)),
        }
    }

    /// Says whether working an expression out again gives the value that the run had, which a roll would not.
    fn is_known(&self, node: Node) -> bool {
        !node.any(Node::rolls) && (self.rolled.is_empty() || !self.reads_rolled(node))
    }

    fn reads_rolled(&self, node: Node) -> bool {
        // The locals inside another formula are that formula's own.
        if let Node::Dynamic(DynamicExpr::Call(call)) = node {
            return call.arguments.iter().any(|(_, argument)| self.reads_rolled(argument.into()));
        }
        let mut found = matches!(node.variable(), Some(Variable::Local(local)) if self.rolled.contains(&local));
        node.parts(&mut |part| found |= self.reads_rolled(part));
        found
    }

    fn explain_terms(&mut self, eval: &mut Eval, list: &Value, term: &NumberExpr, frame: &Frame) {
        if let Value::Group(units) = list {
            for &unit in units.iter().take(MAX_TERMS) {
                self.explain(eval, Node::Number(term), &Frame { it: Some(unit), ..*frame });
            }
        }
        for member in list.members().iter().take(MAX_TERMS) {
            let outer = std::mem::replace(&mut eval.scratch.member, member.clone());
            self.explain(eval, Node::Number(term), frame);
            eval.scratch.member = outer;
        }
    }

    fn explain_call(&mut self, eval: &mut Eval, call: &Call, is_known: bool, frame: &Frame) {
        eval.call(call, frame, |eval, inner| {
            let result = is_known.then(|| eval.value(&call.result, inner));
            let record = Record::Call(call.name.clone(), result.map(|result| eval.state.export(eval.catalog, &result)));
            // This gives the local back if its value follows from a roll.
            let bind = |explainer: &mut Self, eval: &mut Eval, index: usize, frame: &Frame| {
                let (name, written) = call.arguments.iter().chain(&call.lets).nth(index)?;
                if !explainer.is_known(written.into()) {
                    explainer.explain(eval, written.into(), frame);
                    return Some(LocalId::from_index(index));
                }
                let (line, value) = (explainer.line, &eval.scratch.locals[inner.locals + index]);
                let record = Record::Binding(name.clone(), eval.state.export(eval.catalog, value));
                explainer.under(line.as_ref(), record, |explainer| explainer.explain(eval, written.into(), frame));
                None
            };
            self.under(Some(&call.span), record, |explainer| {
                let count = call.arguments.len();
                let rolled = (0..count).filter_map(|index| bind(explainer, eval, index, frame)).collect();
                let caller = (explainer.line.replace(call.span), std::mem::replace(&mut explainer.rolled, rolled));
                for index in count..count + call.lets.len() {
                    let rolled = bind(explainer, eval, index, inner);
                    explainer.rolled.extend(rolled);
                }
                explainer.explain(eval, Node::from(&call.result), inner);
                (explainer.line, explainer.rolled) = caller;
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
                    self.line,
                    Record::Field(unit.number, *field, state.export(catalog, state.fields.get(unit, *field))),
                );
                return Some(());
            }
            _ => return None,
        };
        let value = state.export(catalog, &eval.dynamic(dynamic, frame));
        let default = if let DynamicExpr::Matrix(matrix, _) = dynamic { Some(matrix.name.span) } else { None };
        self.note(cell.map(|cell| cell.span).or(default), Record::Cell { name: Arc::from(name), value });
        Some(())
    }

    fn note(&mut self, span: Option<Span>, record: Record) {
        if !self.seen.contains(&record) {
            self.journal.note(span.as_ref(), || record.clone());
            self.seen.push(record);
        }
    }

    /// Notes an entry, and then its children.
    fn under(&mut self, origin: Origin, record: Record, explain: impl FnOnce(&mut Self)) {
        let (mark, seen) = (self.journal.open(origin, || record), std::mem::take(&mut self.seen));
        explain(self);
        self.seen = seen;
        self.journal.close(mark);
    }
}

fn name_operand(eval: &mut Eval, number: &NumberExpr, frame: &Frame) -> Option<Operand> {
    let whose = |eval: &mut Eval, unit: &UnitExpr| {
        let plain = !Node::Number(number).any(|node| matches!(node, Node::Group(GroupExpr::Select(_))));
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
