//! This module keeps formulas and actions, and checks each by itself before anything calls it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::declare::declared_twice;
use super::environment::{Environment, SymbolKind};
use super::findings::{Findings, Reference};
use super::graph::{self, Edge};
use super::lower::{Context, Lowering};
use super::parsing::SharedLine;
use crate::catalog::{Type, Value};
use crate::syntax::Sources;
use crate::syntax::tree::{Action, Block, Declaration, Expr, ExprKind, FormulaBody, Routine};

/// These are the formulas and the actions of a catalog, or of one play file.
#[derive(Default)]
pub struct Routines {
    pub formulas: RoutineList<FormulaBody>,
    pub actions: RoutineList<Block>,
}

/// These are the formulas, or the actions, in the order written.
pub struct RoutineList<B> {
    pub entries: Vec<RoutineEntry<B>>,
    indexes: FxHashMap<String, usize>,
}

/// This is a formula or an action, with what a call needs to know of it.
pub struct RoutineEntry<B> {
    pub written: Arc<Routine<B>>,
    /// This is absent until it has been checked, and if it has an error.
    pub signature: Option<Signature>,
}

/// This is what a formula or an action takes and gives.
pub struct Signature {
    /// This has the type of each parameter, and its default if it has one.
    pub parameters: Vec<(Type, Option<Value>)>,
    /// Only a formula has a result.
    pub result: Option<Type>,
}

impl<B> Default for RoutineList<B> {
    fn default() -> Self {
        Self { entries: Vec::new(), indexes: FxHashMap::default() }
    }
}

impl<B> RoutineList<B> {
    pub fn find(&self, name: &str) -> Option<&RoutineEntry<B>> {
        Some(&self.entries[*self.indexes.get(name)?])
    }

    pub(super) fn add(&mut self, written: &Arc<Routine<B>>) {
        self.indexes.insert(written.name.text.clone(), self.entries.len());
        self.entries.push(RoutineEntry { written: written.clone(), signature: None });
    }

    /// Adds one of a play file, unless its name is taken there or in the catalog.
    fn declare(
        &mut self,
        written: &Arc<Routine<B>>,
        kind: SymbolKind,
        environment: &Environment,
        findings: &mut Findings,
    ) {
        let name = &written.name;
        let in_catalog = environment.find(kind, &name.text).map(|symbol| (symbol.kind, environment.name(symbol).span));
        match in_catalog.or_else(|| Some((kind, self.find(&name.text)?.written.name.span))) {
            _ if name.text.is_empty() => {}
            Some((taken, first)) => findings.add(declared_twice(name, taken, first)),
            None => {
                findings.references.push(Reference { span: name.span, declaration: name.span, kind, value_type: None });
                self.add(written);
            }
        }
    }

    /// Gives their indexes, each after those that it calls, and reports any that calls itself. `calls` lists the names that
    /// one of them may call.
    fn sorted(
        &self,
        findings: &mut Findings,
        calls: impl Fn(&B, &mut dyn FnMut(&crate::syntax::tree::Name)),
    ) -> Vec<usize> {
        let edges = |entry: &RoutineEntry<B>| {
            let mut edges = Vec::new();
            calls(&entry.written.body, &mut |name| {
                edges.extend(self.indexes.get(&name.text).map(|&to| Edge { to, span: name.span }))
            });
            edges
        };
        let (order, cycles) = graph::sort(&self.entries.iter().map(edges).collect::<Vec<_>>());
        let name = |index: usize| self.entries[index].written.name.text.as_str();
        for cycle in cycles {
            findings.add(cycle.error(format!("`{}` calls itself", name(cycle.start)), "calls", name));
        }
        order
    }
}

impl RoutineList<Block> {
    /// Gives the actions' indexes, each after those that it does.
    pub(super) fn in_calling_order(&self, findings: &mut Findings) -> Vec<usize> {
        self.sorted(findings, |body, call| {
            for line in body {
                line.kind.walk(&mut |line| {
                    if let Action::Do { action, .. } = line {
                        call(action);
                    }
                });
            }
        })
    }
}

impl FormulaBody {
    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.lets.iter().map(|binding| &binding.value).chain([&self.result])
    }
}

impl Routines {
    /// Declares and checks the formulas and the actions of a play file.
    pub(super) fn of_play(
        lines: &[SharedLine],
        sources: &Sources,
        environment: &Environment,
        findings: &mut Findings,
    ) -> Self {
        let mut own = Self::default();
        for line in lines {
            match &line.kind {
                Declaration::Formula(formula) => {
                    own.formulas.declare(formula, SymbolKind::Formula, environment, findings)
                }
                Declaration::Action(action) => own.actions.declare(action, SymbolKind::Action, environment, findings),
                _ => {}
            }
        }
        for index in
            own.formulas.sorted(findings, |body, call| body.expressions().for_each(|expr| called_names(expr, call)))
        {
            let mut lowering = Lowering::new(sources, environment, findings, Context::play()).with_own(&own);
            own.formulas.entries[index].signature = lowering.check_formula(&own.formulas.entries[index].written);
        }
        for index in own.actions.in_calling_order(findings) {
            let mut lowering = Lowering::new(sources, environment, findings, Context::play()).with_own(&own);
            own.actions.entries[index].signature = lowering.check_action(&own.actions.entries[index].written);
        }
        own
    }
}

fn called_names(expr: &Expr, call: &mut dyn FnMut(&crate::syntax::tree::Name)) {
    if let ExprKind::Name(name) | ExprKind::Call(name, _) = &*expr.kind {
        call(name);
    }
    expr.kind.for_each_child(&mut |child| called_names(child, call));
}
