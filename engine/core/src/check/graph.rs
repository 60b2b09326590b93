//! This module orders things that depend on each other, without recursion: a chain may be as long as the catalog.

use crate::syntax::{Diagnostic, Span};

/// An edge says that one node needs another, and the text that says so.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    pub span: Span,
}

/// A cycle is given by the first edges of a way from a node back to itself.
pub struct Cycle {
    pub start: usize,
    pub edges: Vec<Edge>,
    pub is_whole: bool,
}

const EDGES_SHOWN: usize = 8;

/// Gives every node, each after all that it needs unless it is on a cycle; and at most one cycle from each node.
pub fn sort(edges: &[Vec<Edge>]) -> (Vec<usize>, Vec<Cycle>) {
    /// This says how far the search has come with a node.
    #[derive(Clone, Copy)]
    enum State {
        New,
        OnPath(usize),
        Done,
    }
    let mut states = vec![State::New; edges.len()];
    let (mut order, mut cycles) = (Vec::with_capacity(edges.len()), Vec::new());
    // Each node of the path, with how many of its edges have been taken.
    let mut path: Vec<(usize, usize)> = Vec::new();
    for root in 0..edges.len() {
        if matches!(states[root], State::New) {
            states[root] = State::OnPath(0);
            path.push((root, 0));
        }
        while let Some((node, taken)) = path.last_mut() {
            let Some(edge) = edges[*node].get(*taken) else {
                states[*node] = State::Done;
                order.push(*node);
                path.pop();
                continue;
            };
            *taken += 1;
            match states[edge.to] {
                State::New => {
                    states[edge.to] = State::OnPath(path.len());
                    path.push((edge.to, 0));
                }
                State::OnPath(place) => {
                    let way = path[place..].iter().take(EDGES_SHOWN).map(|&(node, taken)| edges[node][taken - 1]);
                    cycles.push(Cycle {
                        start: edge.to,
                        edges: way.collect(),
                        is_whole: path.len() - place <= EDGES_SHOWN,
                    });
                    states[edge.to] = State::Done;
                }
                State::Done => {}
            }
        }
    }
    (order, cycles)
}

impl Cycle {
    /// Gives an error at the first edge, with a label such as "`B` reads `A`" at each of the others.
    pub fn error<'a>(&self, message: String, verb: &str, name: impl Fn(usize) -> &'a str) -> Diagnostic {
        let error = self.edges.windows(2).fold(Diagnostic::error(self.edges[0].span, message), |error, pair| {
            error.label(pair[1].span, format!("`{}` {verb} `{}`", name(pair[0].to), name(pair[1].to)))
        });
        if self.is_whole { error } else { error.hint(format!("and so on, back to `{}`", name(self.start))) }
    }
}
