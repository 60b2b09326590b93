//! This module lets a search take a runner through the lines of its body in any order.

use ledger_core::catalog::{Line, LocalId, Operation, Step};
use ledger_core::journal::Outcome;
use ledger_core::syntax::Span;
use ledger_core::world::{Eval, Frame, Value};

use super::{Runner, Until};
use crate::play::Failure;

impl Runner {
    /// Makes this line the next to run.
    pub(in crate::play) fn go_to(&mut self, line: usize) {
        self.next_line = line;
    }

    /// Runs one line or, in an `advance`, up to the next tick in which anything may happen. With `one_tick`, it passes
    /// over no idle tick.
    pub(in crate::play) fn run_once(&mut self, one_tick: bool) {
        let tick = one_tick.then_some(self.world.state.now + 1);
        self.run(Until { work: 0, step_end: false, tick }, &mut |_, _, _| {});
    }

    pub(in crate::play) fn set_local(&mut self, local: LocalId, value: Value) {
        self.world.scratch.locals[local.0 as usize] = value;
    }

    pub(in crate::play) fn was_refused(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Refused(_)))
    }

    /// Says whether a step has failed, or met a fault that the next step may yet expect.
    pub(in crate::play) fn has_failed(&self) -> bool {
        self.report.failure_count > 0 || self.pending_fault.is_some()
    }

    /// Gives the failures so far, oldest first, and forgets them. No later step can then expect a fault.
    pub(in crate::play) fn take_failures(&mut self) -> Vec<Failure> {
        let mut failures = std::mem::take(&mut self.report.failures);
        failures.extend(self.pending_fault.take().map(|(_, failure)| failure));
        self.report.failure_count = 0;
        failures
    }

    /// Tests an `expect` line, as no step, even in the middle of an `advance`. The runner must not have failed.
    pub(in crate::play) fn test(&mut self, line: &Line) -> Option<Failure> {
        if let Operation::Step(step) = &line.operation {
            debug_assert!(matches!(**step, Step::Expect { .. }));
            self.take_step(step, &line.span);
            self.note_fault(line.span);
        }
        // A fault comes first, since it is why the value was wrong.
        if self.has_failed() { self.take_failures().pop() } else { None }
    }

    /// Evaluates for a line that is no step, and fails if that meets a fault. The runner must not have failed.
    pub(in crate::play) fn read_for<T>(
        &mut self,
        line: &Span,
        evaluate: impl FnOnce(&mut Eval, &Frame) -> T,
    ) -> Result<T, Box<Failure>> {
        let frame = self.frame();
        let value = self.world.run().ask(Some(line), |eval| eval.unseen(|eval| evaluate(eval, &frame)));
        self.note_fault(*line);
        self.pending_fault.take().map_or(Ok(value), |(_, failure)| Err(Box::new(failure)))
    }
}
