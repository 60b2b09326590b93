//! Walks the lines of a body.

use super::Run;
use crate::catalog::{Body, Id, Line, LocalId, Operation};
use crate::journal::{Fault, Outcome};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::limits::MAX_BODY_DEPTH;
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
    /// Runs a body that does not wait, with locals of its own.
    #[inline]
    pub(super) fn run_body(&mut self, body: &Body, frame: &Frame) {
        self.run_body_in(body, &mut Frame { done: false, ..*frame });
    }

    /// As [`Run::run_body`], in a frame that it may write to.
    #[inline(always)]
    pub(super) fn run_body_in(&mut self, body: &Body, frame: &mut Frame) {
        if body.locals.is_empty() {
            self.run_lines(body, 0, frame);
        } else {
            self.run_with_locals(body, frame);
        }
    }

    #[inline(never)]
    fn run_with_locals(&mut self, body: &Body, frame: &mut Frame) {
        frame.locals = self.scratch.locals.len();
        self.scratch.locals.resize(frame.locals + body.locals.len(), Value::UNSET);
        self.run_lines(body, 0, frame);
        self.scratch.locals.truncate(frame.locals);
    }

    pub(super) fn run_bodies(&mut self, bodies: &[Body], frame: &Frame) {
        bodies.iter().for_each(|body| self.run_body(body, frame));
    }

    /// Runs from a line to the body's end, or to a line that yields, whose index it returns.
    #[inline(never)]
    pub(super) fn run_lines(&mut self, body: &Body, mut index: usize, frame: &mut Frame) -> Option<usize> {
        if self.scratch.depth == MAX_BODY_DEPTH {
            self.scratch.cut_short(Fault::TooDeep);
            self.journal_notes(Some(&body.lines.get(index)?.span));
            return None;
        }
        self.scratch.depth += 1;
        self.scratch.stirred = true;
        let yielded = loop {
            let Some(line) = body.lines.get(index) else { break None };
            match self.run_line(line, frame) {
                Flow::Next => index += 1,
                Flow::Go(target) => index = target,
                Flow::End => break None,
                Flow::Yield => break Some(index),
            }
        };
        self.scratch.depth -= 1;
        yielded
    }

    #[inline(always)]
    pub fn run_line(&mut self, line: &Line, frame: &mut Frame) -> Flow {
        let Operation::Action(action) = &line.operation else { return self.run_control(line, frame) };
        if !self.spend_on(line) {
            return Flow::End;
        }
        frame.done = self.perform_in(action, frame, Some(&line.span)) == Outcome::Done;
        if frame.event.is_some_and(|event| event.prevented.get()) { Flow::End } else { Flow::Next }
    }

    #[inline(always)]
    pub(super) fn spend_on(&mut self, line: &Line) -> bool {
        self.scratch.spend(1) || {
            self.journal_notes(Some(&line.span));
            false
        }
    }

    #[inline(never)]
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
        if !self.spend_on(line) {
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
