//! This module works out all that is known before anything runs: the rate, the constants, the tables and matrices, the
//! fields' types and the formulas' signatures. Each comes after those that it reads.

use std::sync::Arc;

use super::declare::Declared;
use super::environment::{Environment, SymbolKind};
use super::findings::Findings;
use super::graph::{self, Edge};
use super::lower::{Context, Lowering};
use super::recompile::Override;
use crate::catalog::{DataTable, FieldId, Id, Site, TableId};
use crate::syntax::Sources;
use crate::syntax::tree::{Expr, ExprKind, Name, TimeUnit, TypeName, TypedName};

const DEFAULT_RATE: u32 = 60;
const MAX_RATE: u32 = 1_000_000;
/// These are the kinds that have a node for each declaration, in the order of the nodes. The rate's node comes last.
const KINDS: [SymbolKind; 5] =
    [SymbolKind::Constant, SymbolKind::Formula, SymbolKind::Table, SymbolKind::Matrix, SymbolKind::Field];

/// Works them all out, and puts them in the environment. What reads an overridden value reads the new one.
pub fn evaluate(
    declared: &Declared,
    overrides: &[Override],
    sources: &Sources,
    environment: &mut Environment,
    findings: &mut Findings,
) {
    let nodes: Vec<_> = KINDS
        .iter()
        .flat_map(|&kind| (0..environment.names(kind).len()).map(move |index| Some((kind, index))))
        .chain([None])
        .collect();
    let mut needs = Needs::new(declared, environment);
    let (order, cycles) = graph::sort(&nodes.iter().map(|&node| needs.of(node)).collect::<Vec<_>>());
    let name = |node: usize| nodes[node].map_or("rate", |(kind, index)| &environment.names(kind)[index].text);
    for cycle in cycles {
        let is_formula = matches!(nodes[cycle.start], Some((SymbolKind::Formula, _)));
        let (problem, verb) = if is_formula { ("calls itself", "calls") } else { ("depends on itself", "reads") };
        findings.add(cycle.error(format!("`{}` {problem}", name(cycle.start)), verb, name));
    }

    environment.rate = DEFAULT_RATE;
    environment.constants = vec![None; declared.constants.len()];
    environment.constant_spans = declared.constants.iter().map(|binding| binding.value.span).collect();
    environment.matrices = vec![None; declared.matrices.len()];
    environment.fields = declared.fields.iter().map(|_| None).collect();
    for node in order {
        let mut lowering = Lowering::new(sources, environment, findings, Context::constant("a constant"));
        let Some((kind, index)) = nodes[node] else {
            let rate = declared.rate.and_then(|rate| lowering.whole_constant(rate, "the rate", 1, MAX_RATE.into()));
            environment.rate = rate.map_or(DEFAULT_RATE, |rate| rate as u32);
            continue;
        };
        let name = &environment.names(kind)[index];
        match kind {
            SymbolKind::Constant => {
                let outer = lowering.begin_reads();
                let mut value = lowering.constant_binding(declared.constants[index]);
                lowering.trace_constant(outer, declared.constants[index].value.span);
                let own = overrides.iter().find(|it| it.site == Site::Constant(index));
                own.zip(value.as_mut()).into_iter().for_each(|(own, value)| own.apply(value));
                environment.constants[index] = value;
            }
            SymbolKind::Formula => {
                lowering.context = Context::unit("a formula");
                let signature = lowering.check_formula(&environment.routines.formulas.entries[index].written);
                environment.routines.formulas.entries[index].signature = signature;
            }
            SymbolKind::Table => {
                let (columns, cells) = declared.tables[index];
                let (id, table) = (TableId::from_index(index), lowering.table(name, columns, cells));
                environment.tables[id].table = table.map(|table| Arc::new(with_overrides(table, id, overrides)));
            }
            SymbolKind::Matrix => {
                let (arguments, default, cells) = declared.matrices[index];
                environment.matrices[index] = lowering.matrix(name, arguments, default, cells).map(Arc::new);
            }
            _ => environment.fields[FieldId::from_index(index)] = lowering.default_of(declared.fields[index]),
        }
    }
}

fn with_overrides(mut table: DataTable, id: TableId, overrides: &[Override]) -> DataTable {
    for own in overrides {
        if let Site::Cell { table: named, row, column } = own.site
            && named == id
            && let Some(cell) = table.cells.get_mut(row as usize * table.columns.len() + column as usize)
        {
            own.apply(&mut cell.value);
        }
    }
    table
}

/// This finds the nodes that one node needs.
struct Needs<'a> {
    declared: &'a Declared<'a>,
    environment: &'a Environment,
    /// These are, for each table, itself and all the tables whose rows can be reached through its cells.
    reachable: Vec<Vec<usize>>,
    /// This says for which node each table was last listed, so that no node lists one twice.
    listed_for: Vec<usize>,
    edges: Vec<Edge>,
    node: usize,
}

impl<'a> Needs<'a> {
    fn new(declared: &'a Declared<'a>, environment: &'a Environment) -> Self {
        let table_of = |column: &TypedName| {
            let symbol = environment.find(SymbolKind::Table, &column.written_type.as_ref()?.name.text)?;
            (symbol.kind == SymbolKind::Table).then_some(symbol.index)
        };
        let linked: Vec<Vec<usize>> =
            declared.tables.iter().map(|(columns, _)| columns.iter().filter_map(table_of).collect()).collect();
        let reach = |start: usize| {
            let (mut reached, mut is_reached, mut next) = (vec![start], vec![false; linked.len()], 0);
            is_reached[start] = true;
            while let Some(&table) = reached.get(next) {
                reached.extend(linked[table].iter().filter(|&&other| !std::mem::replace(&mut is_reached[other], true)));
                next += 1;
            }
            reached
        };
        let reachable = (0..linked.len()).map(reach).collect();
        Self { declared, environment, reachable, listed_for: vec![0; linked.len()], edges: Vec::new(), node: 0 }
    }

    fn of(&mut self, node: Option<(SymbolKind, usize)>) -> Vec<Edge> {
        let (declared, environment) = (self.declared, self.environment);
        self.node += 1;
        match node {
            None => declared.rate.into_iter().for_each(|rate| self.expr(rate)),
            Some((SymbolKind::Constant, index)) => {
                self.written_type(declared.constants[index].written_type.as_ref());
                self.expr(&declared.constants[index].value);
            }
            Some((SymbolKind::Formula, index)) => {
                let formula = &environment.routines.formulas.entries[index].written;
                formula.parameters.iter().for_each(|parameter| self.typed_name(parameter));
                formula.body.lets.iter().for_each(|binding| self.written_type(binding.written_type.as_ref()));
                formula.body.expressions().for_each(|expr| self.expr(expr));
            }
            Some((SymbolKind::Table, index)) => declared.tables[index].0.iter().for_each(|column| self.column(column)),
            Some((SymbolKind::Matrix, index)) => self.expr(declared.matrices[index].1),
            Some((_, index)) => self.typed_name(declared.fields[index]),
        }
        std::mem::take(&mut self.edges)
    }

    fn column(&mut self, column: &TypedName) {
        if let Some(written) = column.written_type.as_ref().filter(|written| written.name.text == "duration") {
            self.edges.push(Edge { to: self.first_node(None), span: written.name.span });
        }
        // A default such as `Moves.Tackle` needs only the rows' names, so it may be a row of this same table.
        let is_row = |default: &&Expr| {
            column.written_type.is_some()
                && matches!(&*default.kind, ExprKind::Field(table, _) if self.table_named(table))
        };
        column
            .default
            .iter()
            .filter(|default| !is_row(default))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|default| self.expr(default));
    }

    fn table_named(&self, expr: &Expr) -> bool {
        matches!(&*expr.kind, ExprKind::Name(name) if self.environment.find(SymbolKind::Table, &name.text).is_some_and(|it| it.kind == SymbolKind::Table))
    }

    fn typed_name(&mut self, name: &TypedName) {
        self.written_type(name.written_type.as_ref());
        name.default.iter().for_each(|default| self.expr(default));
    }

    fn written_type(&mut self, written: Option<&TypeName>) {
        written.into_iter().for_each(|written| self.name(&written.name, &[SymbolKind::Table]));
    }

    fn expr(&mut self, expr: &Expr) {
        match &*expr.kind {
            ExprKind::Duration(_, TimeUnit::Seconds | TimeUnit::Milliseconds) => {
                self.edges.push(Edge { to: self.first_node(None), span: expr.span });
            }
            ExprKind::Name(name) => self.name(name, &[SymbolKind::Constant, SymbolKind::Formula, SymbolKind::Table]),
            ExprKind::Call(name, _) => self.name(name, &[SymbolKind::Formula, SymbolKind::Matrix]),
            ExprKind::Field(_, name) => self.name(name, &[SymbolKind::Field]),
            _ => {}
        }
        expr.kind.for_each_child(&mut |child| self.expr(child));
    }

    /// Adds what a name stands for, if it is of one of these kinds.
    fn name(&mut self, name: &Name, kinds: &[SymbolKind]) {
        let Some(symbol) = self.environment.find(kinds[0], &name.text).filter(|symbol| kinds.contains(&symbol.kind))
        else {
            return;
        };
        let first = self.first_node(Some(symbol.kind));
        let edge = |index: usize| Edge { to: first + index, span: name.span };
        if symbol.kind != SymbolKind::Table {
            self.edges.push(edge(symbol.index));
        } else if self.listed_for[symbol.index] != self.node {
            let is_new = |table: &usize| std::mem::replace(&mut self.listed_for[*table], self.node) != self.node;
            self.edges.extend(self.reachable[symbol.index].iter().copied().filter(is_new).map(edge));
        }
    }

    /// Gives the first node of a kind or, with none, the rate's.
    fn first_node(&self, kind: Option<SymbolKind>) -> usize {
        KINDS.iter().take_while(|&&other| Some(other) != kind).map(|&other| self.environment.names(other).len()).sum()
    }
}
