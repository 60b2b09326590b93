//! The tree walker for lines: it runs a play's lines, and those of a body that have no instructions of their own.

use std::sync::Arc;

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
    /// The line is a `wait`, the end of one's block, a `land` or a play's step: for whoever is running the body to do.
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
        frame.outcome = Some(self.perform(action, frame, Some(&line.span)));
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
    fn run_control(&mut self, line: &Line, frame: &mut Frame) -> Flow {
        let origin = Some(&line.span);
        match &line.operation {
            Operation::Jump(target) => return Flow::Go(*target),
            Operation::WaitTurn => return Flow::Yield,
            Operation::Leave => {
                frame.outcome.get_or_insert(Outcome::Done);
                return Flow::Next;
            }
            Operation::RepeatTurn { left, exit } => match self.local(*left, frame) {
                Value::Number(left) if *left >= Number::ONE => *left = left.saturating_sub(Number::ONE),
                _ => return Flow::Go(*exit),
            },
            Operation::ForTurn { left, member, exit } if !self.next_of_loop(*left, *member, frame) => {
                return Flow::Go(*exit);
            }
            _ => {}
        }
        if !self.count_line(line) {
            return Flow::End;
        }
        match &line.operation {
            Operation::Let(local, value) => {
                *self.local(*local, frame) = self.read(origin, |eval| eval.kept_value(value, frame))
            }
            Operation::If { condition, otherwise } if !self.read(origin, |eval| eval.holds(condition, frame)) => {
                return Flow::Go(*otherwise);
            }
            Operation::Repeat { count, left } => {
                *self.local(*left, frame) = Value::Number(self.number(count, frame, origin))
            }
            Operation::For { list, left } => {
                let mut members = self.read(origin, |eval| eval.kept_value(list, frame));
                match &mut members {
                    Value::Group(units) => units.reverse(),
                    Value::List(_, members) => Arc::make_mut(members).reverse(),
                    _ => {}
                }
                *self.local(*left, frame) = members;
            }
            Operation::Stop => return Flow::End,
            Operation::Enter(arguments) => {
                for (local, value) in arguments {
                    *self.local(*local, frame) = self.read(origin, |eval| eval.kept_value(value, frame));
                }
                frame.outcome = None;
            }
            Operation::Return(target) => return Flow::Go(*target),
            Operation::Wait(_) | Operation::Land | Operation::Step(_) => return Flow::Yield,
            _ => {}
        }
        Flow::Next
    }

    /// Takes the next member from those left, which are held last first. A unit that has despawned is passed over.
    fn next_of_loop(&mut self, left: LocalId, member: LocalId, frame: &Frame) -> bool {
        let next = match &mut self.scratch.locals[frame.locals + left.index()] {
            Value::Group(left) => std::iter::from_fn(|| left.pop())
                .find(|&unit| self.state.exists(unit))
                .map(|unit| Value::Unit(Some(unit))),
            Value::List(_, left) => Arc::make_mut(left).pop(),
            _ => None,
        };
        next.map(|next| *self.local(member, frame) = next).is_some()
    }

    #[inline]
    pub(super) fn local(&mut self, local: LocalId, frame: &Frame) -> &mut Value {
        &mut self.scratch.locals[frame.locals + local.index()]
    }
}
