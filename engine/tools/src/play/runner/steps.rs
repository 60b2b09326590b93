//! This module carries out each kind of step.

use ledger_core::catalog::{Action, Condition, Expectation, Line, Node, NumberExpr, Operation, Step};

use ledger_core::syntax::Span;
use ledger_core::world::limits::MAX_TICK;
use ledger_core::world::{Eval, Flow, Frame, UnitRef, Value, World, whole_ticks};

use super::{Advancing, Runner, StepKind};
use crate::play::expectation::ExpectationChecker;

use crate::play::{Failure, Report};

pub fn kind_of(step: &Step) -> StepKind {
    match step {
        Step::Advance { .. } => StepKind::Advance,
        Step::Expect { .. } => StepKind::Expect,
        Step::Save | Step::Load(..) => StepKind::Save,
        Step::Seed(_) | Step::Rolls(_) | Step::Measure(..) => StepKind::Other,
    }
}

impl Runner {
    pub(super) fn act(&mut self, action: &Action, span: &Span) -> Flow {
        let mut frame = self.frame();
        let (outcome, unmet) =
            self.world.run().command(span, |run| (run.perform(action, &mut frame, Some(span)), run.scratch.unmet));
        (self.latest.outcome, self.latest.unmet, self.outcome) = (Some(outcome), unmet, Some(outcome));
        if let Some(step) = &mut self.step {
            step.outcome = Some(outcome);
        }
        if let Some(history) = &mut self.history {
            history.record_action(self.world.journal.entries());
        }
        Flow::Next
    }

    /// Takes a step that is not an action. An `advance` yields until its last tick has run.
    pub(super) fn take_step(&mut self, step: &Step, span: &Span) -> Flow {
        match step {
            Step::Advance { duration, until } => return self.begin_advance(duration, until.as_ref(), span),
            Step::Save => self.save_and_load(span),
            Step::Load(save, _) => return self.load(save, span),
            Step::Seed(seed) => {
                let seed = self.read(span, |eval, frame| eval.number(seed, frame)).count();
                self.world.scratch.dice.reseed(seed as u64);
            }
            Step::Rolls(draws) => {
                let draws: Vec<_> =
                    self.read(span, |eval, frame| draws.iter().map(|draw| eval.number(draw, frame)).collect());
                self.world.scratch.total_cost += 4 * draws.len() as u64;
                draws.into_iter().for_each(|draw| self.world.scratch.dice.rig(draw));
            }
            Step::Measure(measure, value, period) => self.measure(*measure, value, period.as_ref(), span),
            Step::Expect { expectation, note } => self.expect(expectation, note, span),
        }
        Flow::Next
    }

    pub(super) fn read<T>(&mut self, span: &Span, evaluate: impl FnOnce(&mut Eval, &Frame) -> T) -> T {
        let frame = self.frame();
        self.world.run().ask(Some(span), |eval| evaluate(eval, &frame))
    }

    fn expect(&mut self, expectation: &Expectation, note: &Option<String>, span: &Span) {
        let (frame, narrator, latest) = (&self.frame(), &self.narrator, &self.latest);
        let check = |eval: &mut Eval| ExpectationChecker { eval, frame, narrator, latest }.check(expectation);
        let Some(mismatch) = self.world.run().ask(Some(span), check) else {
            return;
        };
        if let Some(step) = &mut self.step {
            step.passed = false;
        }
        let mut failure = Failure {
            step: self.report.steps,
            span: *span,
            message: format!("expected {}, found {}", mismatch.expected, mismatch.actual),
            expected: Some(mismatch.expected.clone()),
            actual: Some(mismatch.actual.clone()),
            note: note.clone(),
            causes: Vec::new(),
        };
        if let Some(history) = self.history.as_ref().filter(|_| self.report.failures.len() < Report::MAX_FAILURES) {
            failure.causes = mismatch.causes(&self.world, history, &self.narrator);
            failure.causes.extend(history.skipped_rule(&self.narrator));
        }
        self.fail(failure);
    }

    /// Starts an `advance`, unless it has nothing to wait for.
    fn begin_advance(&mut self, duration: &NumberExpr, until: Option<&Condition>, span: &Span) -> Flow {
        let last_tick = self.world.state.now + whole_ticks(self.read(span, |eval, frame| eval.number(duration, frame)));
        if last_tick > MAX_TICK {
            self.stop_at_limit(format!("time cannot pass tick {MAX_TICK}"));
            return Flow::End;
        }
        let stats_read_time = self.world.catalog.plans.stats_read_time;
        let reads_time = |node: Node| {
            node.reads_time()
                || (stats_read_time && matches!(node, Node::Number(NumberExpr::Stat(..) | NumberExpr::Charges(..))))
        };
        let tests_every_tick =
            until.is_some_and(|until| Node::Condition(until).any(|node| reads_time(node) || node.rolls()));
        if self.has_arrived(last_tick, until, span) {
            return Flow::Next;
        }
        self.advancing = Some(Advancing { last_tick, tests_every_tick });
        Flow::Yield
    }

    /// Runs the next tick in which anything may happen.
    pub(super) fn advance(&mut self, advancing: Advancing, line: &Line, pause_tick: Option<u64>) {
        let until = match &line.operation {
            Operation::Step(step) if let Step::Advance { until, .. } = step.as_ref() => until.as_ref(),
            _ => None,
        };
        let limit = if advancing.tests_every_tick { 0 } else { advancing.last_tick.min(self.recorded.next_due_tick()) };
        self.world.run().run_next_tick(limit.min(pause_tick.unwrap_or(u64::MAX)));
        if self.has_arrived(advancing.last_tick, until, &line.span) {
            self.advancing = None;
            self.next_line += 1;
        }
        self.note_fault(line.span);
    }

    fn has_arrived(&mut self, last_tick: u64, until: Option<&Condition>, span: &Span) -> bool {
        if self.world.state.now >= last_tick {
            until.into_iter().for_each(|until| self.note_if_unmet(until, span));
            return true;
        }
        until.is_some_and(|until| self.read(span, |eval, frame| eval.unseen(|eval| eval.holds(until, frame))))
    }

    /// Fills the empty world from a save. The step fails if the rules have no place for some of it.
    fn load(&mut self, save: &[u8], span: &Span) -> Flow {
        let seed = self.world.scratch.dice.seed;
        let loaded = self.world.fill_from_save(save, true);
        self.world.scratch.total_cost += save.len() as u64 / 4;
        self.narrator.label_by_number();
        // Each run of a trial goes its own way from the same moment.
        if self.script.trial.is_some() {
            self.world.scratch.dice.reseed(seed);
        }
        let (message, flow) = match loaded {
            Ok(report) if report.losses.is_empty() => return Flow::Next,
            Ok(report) => {
                (format!("the saved world does not fit these rules: {}", report.losses.join("; ")), Flow::Next)
            }
            Err(error) => (error.to_string(), Flow::End),
        };
        let span = Span { end: span.start + "load".len() as u32, ..*span };
        self.fail(Failure { step: self.report.steps, span, message, ..Failure::default() });
        flow
    }

    /// Replaces the world with one loaded from its own save.
    fn save_and_load(&mut self, span: &Span) {
        let (old, bytes) = (&self.world, self.world.save());
        match World::load(old.catalog.clone(), &bytes, old.journal.level) {
            Ok((mut new, _)) => {
                new.scratch.locals = old.scratch.locals.iter().map(|value| carry(value, &new)).collect();
                new.scratch.samples.clone_from(&old.scratch.samples);
                new.scratch.tallies.clone_from(&old.scratch.tallies);
                new.scratch.max_cost = self.world.scratch.max_cost;
                new.scratch.total_cost = self.cost() + (bytes.len() + new.scratch.locals.len()) as u64 / 4;
                self.world = new;
            }
            Err(error) => {
                self.fail(Failure {
                    step: self.report.steps,
                    span: *span,
                    message: error.to_string(),
                    ..Failure::default()
                });
            }
        }
    }
}

/// Carries a play's value over to the world that the play goes on in.
fn carry(value: &Value, new: &World) -> Value {
    match value {
        // One that has despawned keeps its number, for `expect event`.
        Value::Unit(Some(unit)) => {
            Value::Unit(new.state.find(unit.number).or(Some(UnitRef { slot: u32::MAX, ..*unit })))
        }
        Value::Group(units) => Value::Group(units.iter().filter_map(|unit| new.state.find(unit.number)).collect()),
        other => other.clone(),
    }
}
