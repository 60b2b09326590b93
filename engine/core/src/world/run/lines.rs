//! The tree walker for lines: it runs a play's lines, and those of a body that have no instructions of their own.

use super::Run;
use crate::catalog::{Id, Line, LocalId, Operation};
use crate::journal::Outcome;
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::state::Value;

/// Where a body goes after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Go(usize),
    End,
    /// The line is a `wait`, the end of one's block, or a play's step: for whoever is running the body to do.
    Yield,
}

impl Run<'_> {
    /// Runs one line, and says where the body goes next.
    #[inline(never)]
    pub fn run_line(&mut self, line: &Line, frame: &mut Frame) -> Flow {
        let Operation::Action(action) = &line.operation else { return self.run_control(line, frame) };
        if !self.count_line(line) {
            return Flow::End;
        }
        frame.done = self.perform(action, frame, Some(&line.span)) == Outcome::Done;
        if frame.event.is_some_and(|event| event.prevented.get()) { Flow::End } else { Flow::Next }
    }

    /// Counts a line as work, and says whether it may run.
    #[inline(always)]
    pub(super) fn count_line(&mut self, line: &Line) -> bool {
        self.scratch.count_work(1) || {
            self.journal_notes(Some(&line.span));
            false
        }
    }

    /// Runs a line that is not an action.
    fn run_control(&mut self, line: &Line, frame: &Frame) -> Flow {
        let origin = Some(&line.span);
        match &line.operation {
            Operation::Jump(target) => return Flow::Go(*target),
            Operation::WaitTurn => return Flow::Yield,
            Operation::RepeatTurn { left, exit } => match self.local(*left, frame) {
                Value::Number(left) if *left >= Number::ONE => *left = left.saturating_sub(Number::ONE),
                _ => return Flow::Go(*exit),
            },
            Operation::ForTurn { left, unit, exit } if !self.next_of_loop(*left, *unit, frame) => {
                return Flow::Go(*exit);
            }
            _ => {}
        }
        if !self.count_line(line) {
            return Flow::End;
        }
        match &line.operation {
            Operation::Let(local, value) => {
                *self.local(*local, frame) = self.read(origin, |eval| eval.value(value, frame))
            }
            Operation::If { condition, otherwise } if !self.read(origin, |eval| eval.holds(condition, frame)) => {
                return Flow::Go(*otherwise);
            }
            Operation::Repeat { count, left } => {
                *self.local(*left, frame) = Value::Number(self.number(count, frame, origin))
            }
            Operation::For { group, left } => {
                let mut units = self.read(origin, |eval| eval.group(group, frame));
                units.reverse();
                *self.local(*left, frame) = Value::Group(units);
            }
            Operation::Stop => return Flow::End,
            Operation::Wait(_) | Operation::Step(_) => return Flow::Yield,
            _ => {}
        }
        Flow::Next
    }

    /// Takes the next unit that is still there from those left, which are held last first.
    fn next_of_loop(&mut self, left: LocalId, unit: LocalId, frame: &Frame) -> bool {
        let Value::Group(left) = &mut self.scratch.locals[frame.locals + left.index()] else { return false };
        let next = std::iter::from_fn(|| left.pop()).find(|&unit| self.state.exists(unit));
        *self.local(unit, frame) = Value::Unit(next);
        next.is_some()
    }

    #[inline]
    pub(super) fn local(&mut self, local: LocalId, frame: &Frame) -> &mut Value {
        &mut self.scratch.locals[frame.locals + local.index()]
    }
}
