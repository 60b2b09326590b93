//! This module works out the rate and every `const`, each after those that it reads.

use super::declare::Declared;
use super::environment::{Environment, SymbolKind};
use super::findings::Findings;
use super::graph::{self, Edge};
use super::lower::{Context, Lowering};
use crate::syntax::Sources;
use crate::syntax::tree::{Expr, ExprKind, TimeUnit};

const DEFAULT_RATE: u32 = 60;
const MAX_RATE: u32 = 1_000_000;

/// Works out the rate and the constants, and puts them in the environment.
pub fn evaluate(declared: &Declared, sources: &Sources, environment: &mut Environment, findings: &mut Findings) {
    // The rate is one more node: a duration in seconds needs it, and it may be a constant's value.
    let rate_node = declared.constants.len();
    let values = declared.constants.iter().copied().map(Some).chain([declared.rate]);
    let needs = |value: Option<&Expr>| {
        let mut edges = Vec::new();
        value.inspect(|value| collect_needs(value, environment, rate_node, &mut edges));
        edges
    };
    let (order, cycles) = graph::sort(&values.map(needs).collect::<Vec<_>>());
    let name = |node: usize| environment.names(SymbolKind::Constant).get(node).map_or("rate", |name| &name.text);
    for cycle in cycles {
        findings.add(cycle.error(format!("`{}` depends on itself", name(cycle.start)), "reads", name));
    }

    environment.rate = DEFAULT_RATE;
    environment.constants = vec![None; rate_node];
    for node in order {
        let mut lowering = Lowering::new(sources, environment, findings, Context::constant("a constant"));
        if node < rate_node {
            environment.constants[node] = lowering.constant(declared.constants[node]);
        } else if let Some(rate) =
            declared.rate.and_then(|rate| lowering.whole_constant(rate, "the rate", 1, MAX_RATE.into()))
        {
            environment.rate = rate as u32;
        }
    }
}

fn collect_needs(expr: &Expr, environment: &Environment, rate_node: usize, edges: &mut Vec<Edge>) {
    let node = match &*expr.kind {
        ExprKind::Duration(_, TimeUnit::Seconds | TimeUnit::Milliseconds) => Some(rate_node),
        ExprKind::Name(name) => {
            let symbol = environment.find(SymbolKind::Constant, &name.text);
            symbol.filter(|symbol| symbol.kind == SymbolKind::Constant).map(|symbol| symbol.index)
        }
        _ => None,
    };
    edges.extend(node.map(|to| Edge { to, span: expr.span }));
    expr.kind.for_each_child(&mut |child| collect_needs(child, environment, rate_node, edges));
}
