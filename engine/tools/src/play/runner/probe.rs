//! Questions put to a copy of a runner, in the terms of its play. They may use up rolls, so the copy must not run on.

use ledger_core::catalog::{EventPattern, NumberExpr};
use ledger_core::number::Number;

use super::Runner;

impl Runner {
    /// Evaluates an expression of the play, as an `expect` at this point would.
    pub(crate) fn evaluate(&mut self, number: &NumberExpr) -> Number {
        let frame = self.frame();
        self.world.run().ask(None, |eval| eval.number(number, &frame))
    }

    /// Counts the events that the latest action or `advance` has raised so far, as `expect event` would.
    pub(crate) fn count_events(&mut self, pattern: &EventPattern) -> u64 {
        let (frame, latest) = (self.frame(), &self.latest);
        self.world.run().ask(None, |eval| latest.event_counts.count(pattern, eval, &frame))
    }
}
