//! This module says what a search counts as one state.

use std::hash::Hash;

use ledger_core::catalog::{
    Catalog, DynamicExpr, Expectation, Node, NumberExpr, Operation, Search, SearchLine, Step, Tally, Value,
};
use ledger_core::world::Fingerprinter;

use super::SearchPlan;
use crate::play::Runner;

/// A state's key is 96 bits of its hash. Among the most states that a search can reach, the chance that any two share one
/// is under one in 10^15.
pub type StateKey = [u32; 3];

/// A state reader gives states their keys.
pub struct StateReader {
    fingerprinter: Fingerprinter,
    /// The opening's locals come first, and are the play's `let` values. The rest last only for a move.
    opening_locals: usize,
}

impl StateReader {
    pub fn new(plan: &SearchPlan) -> Self {
        Self { fingerprinter: Fingerprinter::default(), opening_locals: plan.script.body.locals.len() }
    }

    /// Gives the key of a runner's state, and about how many bytes a copy of the runner holds.
    pub fn read(&mut self, runner: &Runner) -> (StateKey, usize) {
        let world = runner.world();
        self.fingerprinter.begin(world);
        for value in world.scratch.locals.iter().take(self.opening_locals) {
            self.fingerprinter.value(&world.state, value);
            // To a tally and to `expect event`, a name still stands for a unit that has despawned.
            if let Value::Unit(unit) = value {
                unit.map_or(0, |unit| unit.number.0.get()).hash(&mut self.fingerprinter);
            }
        }
        world.scratch.tallies.hash(&mut self.fingerprinter);
        let hash = self.fingerprinter.fingerprint();
        ([hash as u32, (hash >> 32) as u32, (hash >> 64) as u32], world.footprint() + 2 * self.fingerprinter.size())
    }
}

/// Gives the fingerprint of a runner's world alone, to compare with another play's.
pub fn world_fingerprint(runner: &Runner) -> u128 {
    let mut fingerprinter = Fingerprinter::default();
    fingerprinter.begin(runner.world());
    fingerprinter.fingerprint()
}

/// Says whether an `expect` could turn false in a tick in which nothing happens. If none could, such ticks are passed over.
pub fn needs_every_tick(search: &Search, catalog: &Catalog) -> bool {
    let reads_time = |node: Node| match node {
        Node::Number(NumberExpr::Stat(..) | NumberExpr::Charges(..)) => catalog.plans.stats_read_time,
        Node::Number(NumberExpr::Tally(_, tally)) => matches!(**tally, Tally::Uptime(_)),
        // These run rules, which may read anything.
        Node::Number(NumberExpr::Preview(_)) | Node::Dynamic(DynamicExpr::Says(_)) => true,
        _ => node.reads_time(),
    };
    let is_steady = |line: &SearchLine| {
        let SearchLine::Leaf(leaf) = line else { return false };
        search.body.lines[leaf.lines.clone()].iter().all(|line| match &line.operation {
            Operation::Step(step) if let Step::Expect { expectation: Expectation::Holds(condition), .. } = &**step => {
                !Node::Condition(condition).any(reads_time)
            }
            _ => false,
        })
    };
    !search.expects.iter().all(is_steady)
}
