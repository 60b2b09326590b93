//! This module reports what stats and maxima may not depend on.

use super::findings::Findings;
use super::graph::{self, Edge};
use crate::catalog::{
    Condition, Declarations, GroupExpr, Id, Modifier, Node, NumberExpr, PointExpr, PoolId, StatId, Table, UnitExpr,
    UnitState,
};
use crate::syntax::{Diagnostic, Span};

/// This lists every expression that a stat's value may be made from, with its line.
type Inputs<'a> = Table<StatId, Vec<(Node<'a>, Span)>>;

pub fn check(declared: &Declarations, modifiers: &[Modifier], findings: &mut Findings) {
    let mut inputs: Inputs = declared.stats.ids().map(|_| Vec::new()).collect();
    let own = declared.stats.iter().flat_map(|(id, stat)| {
        [&stat.base, &stat.min, &stat.max].into_iter().flatten().map(move |formula| (id, formula))
    });
    let bases = declared.archetypes.values().flat_map(|archetype| &archetype.bases);
    for (stat, formula) in own.chain(bases.map(|(stat, formula)| (*stat, formula))) {
        inputs[stat].push((Node::Number(&formula.value), formula.span));
    }
    for modifier in modifiers {
        let nodes = modifier.when.iter().map(Node::Condition).chain([Node::Number(&modifier.value)]);
        modifier
            .stat()
            .into_iter()
            .for_each(|stat| inputs[stat].extend(nodes.clone().map(|node| (node, modifier.span))));
    }
    refuse_cycles(declared, &inputs, findings);
    refuse_drifting_maxima(declared, &inputs, findings);
}

/// Reports stats and maxima that depend on themselves. The nodes are the pools, each of which needs its maximum, and
/// then the stats.
fn refuse_cycles(declared: &Declarations, inputs: &Inputs, findings: &mut Findings) {
    let pools = declared.pools.len();
    let needs = |inputs: &[(Node, Span)]| {
        let mut edges = Vec::new();
        for &(node, span) in inputs {
            node.walk(&mut |part| match part {
                Node::Number(NumberExpr::Stat(UnitExpr::Holder, stat)) => {
                    edges.push(Edge { to: pools + stat.index(), span })
                }
                Node::Number(NumberExpr::Pool(UnitExpr::Holder, pool)) => edges.push(Edge { to: pool.index(), span }),
                _ => {}
            });
        }
        edges
    };
    let of_pools = declared.pools.values().map(|pool| needs(&[(Node::Number(&pool.max), pool.name.span)]));
    let edges: Vec<_> = of_pools.chain(inputs.values().map(|inputs| needs(inputs))).collect();
    let name = |node: usize| match node.checked_sub(pools) {
        Some(stat) => &*declared.stats[StatId::from_index(stat)].name.text,
        None => &*declared.pools[PoolId::from_index(node)].name.text,
    };
    for cycle in graph::sort(&edges).1 {
        let on_cycle = std::iter::once(cycle.start).chain(cycle.edges.iter().map(|edge| edge.to));
        let message = match on_cycle.min().filter(|&node| node < pools) {
            Some(pool) => format!("the maximum of `{}` depends on the pool itself", name(pool)),
            None => format!("`{}` depends on itself", name(cycle.start)),
        };
        let error = cycle.error(message, "depends on", name);
        findings.add(error.hint("in an effect, a `let` takes a snapshot, which breaks the cycle"));
    }
}

/// Reports a pool's maximum that could move with no cause to settle it, as one that reads the time would.
fn refuse_drifting_maxima(declared: &Declarations, inputs: &Inputs, findings: &mut Findings) {
    let mut is_visited: Table<StatId, bool> = declared.stats.ids().map(|_| false).collect();
    for pool in declared.pools.values() {
        let mut pending = vec![(Node::Number(&pool.max), pool.name.span)];
        while let Some((node, span)) = pending.pop() {
            let mut drift = None;
            node.walk(&mut |part| match part {
                Node::Number(NumberExpr::Stat(_, stat)) if !is_visited[*stat] => {
                    is_visited[*stat] = true;
                    pending.extend(&inputs[*stat]);
                }
                _ => drift = drift.or(drifting(part)),
            });
            if let Some(what) = drift {
                let error = Diagnostic::error(span, format!("a pool's maximum cannot depend on {what}"))
                    .label(pool.name.span, format!("the maximum of `{}` depends on that line", pool.name));
                findings.add(error.hint("take a snapshot with an effect's `let`, or `set` a stat on a beat"));
            }
        }
    }
}

fn drifting(node: Node) -> Option<&'static str> {
    Some(match node {
        Node::Number(NumberExpr::Now) => "`now`",
        Node::Number(NumberExpr::Remaining(..) | NumberExpr::SelfRemaining) => "`remaining`",
        Node::Number(NumberExpr::Cooldown(..)) => "`cooldown`",
        Node::Number(NumberExpr::Charges(..)) => "`charges`",
        Node::Condition(Condition::InState(_, UnitState::Busy)) => "`busy`",
        Node::Condition(Condition::InState(_, UnitState::Moving)) => "`moving`",
        Node::Point(PointExpr::Position(_) | PointExpr::Home(_)) => "a position",
        Node::Group(GroupExpr::Select(_)) => "a selector",
        Node::Number(NumberExpr::Total(..)) => "`total`",
        _ if node.reads_facing() => "facing or geometry",
        _ => return None,
    })
}
