//! This module finds the moves, or the `expect` lines, that a search's `for` and `if` lines reach in a state.

use std::rc::Rc;

use ledger_core::catalog::{Binder, Guard, Leaf, SearchLine};
use ledger_core::syntax::Span;
use ledger_core::world::{Eval, Frame, Value};

use super::meter::Stopped;
use crate::play::{Failure, Runner};

/// In one state, the block of `moves` may come to this many lines, and so may the lines below it.
pub const MAX_REACHED_LINES: u32 = 100_000;

/// This is a move or an `expect`, with the values of the names above it.
#[derive(Clone)]
pub struct Reached<'a> {
    pub leaf: &'a Leaf,
    pub bound: Bindings<'a>,
}

/// These are the `for` and `let` names in reach, newest first. Lines that have the same names above them share them.
#[derive(Clone, Default)]
pub struct Bindings<'a>(Option<Rc<Binding<'a>>>);

/// This is one name with its value.
pub struct Binding<'a> {
    pub binder: &'a Binder,
    pub value: Value,
    /// For a `for`, this is which member it is, from 1.
    pub position: Option<usize>,
    outer: Bindings<'a>,
}

/// This is a fault in an expression that steers a search.
pub struct GuardFault<'a> {
    pub failure: Failure,
    pub text: Span,
    pub bound: Bindings<'a>,
}

/// This says why the lines could not be listed.
pub enum Unreached<'a> {
    Fault(Box<GuardFault<'a>>),
    Stopped(Stopped),
}

impl<'a> Bindings<'a> {
    pub fn newest_first(&self) -> impl Iterator<Item = &Binding<'a>> {
        std::iter::successors(self.0.as_deref(), |binding| binding.outer.0.as_deref())
    }

    /// Gives the names their values in a runner.
    pub fn apply(&self, runner: &mut Runner) {
        self.newest_first().for_each(|binding| runner.set_local(binding.binder.local, binding.value.clone()));
    }

    fn with(&self, binder: &'a Binder, value: Value, position: Option<usize>, runner: &mut Runner) -> Self {
        runner.set_local(binder.local, value.clone());
        Self(Some(Rc::new(Binding { binder, value, position, outer: self.clone() })))
    }
}

/// A block may hold any number of `let` lines, so their chain is freed by a loop and not by recursion.
impl Drop for Binding<'_> {
    fn drop(&mut self) {
        let mut next = self.outer.0.take();
        while let Some(mut binding) = next.and_then(Rc::into_inner) {
            next = binding.outer.0.take();
        }
    }
}

impl Reached<'_> {
    /// Says whether it is the same line for the same members, whatever the state.
    pub fn is_same(&self, other: &Reached) -> bool {
        let is_same = |(own, other): (&Binding, &Binding)| match (&own.value, &other.value) {
            (Value::Unit(Some(own)), Value::Unit(Some(other))) if own.number == other.number => true,
            (value, other) => own.position.is_none() || value == other,
        };
        self.leaf.span == other.leaf.span && self.bound.newest_first().zip(other.bound.newest_first()).all(is_same)
    }
}

/// Lists what these lines reach, in order. It changes nothing that is part of a state.
pub fn reach<'a>(runner: &mut Runner, lines: &'a [SearchLine]) -> Result<Vec<Reached<'a>>, Unreached<'a>> {
    let max_cost = runner.cost() + MAX_REACH_COST;
    let mut walker = Walker { runner, reached: Vec::new(), lines_left: MAX_REACHED_LINES, max_cost };
    walker.block(lines, Bindings::default())?;
    Ok(walker.reached)
}

/// Listing cannot be paused, so its work is bounded as well as its lines.
const MAX_REACH_COST: u64 = 4_000_000;

/// Evaluates one guard.
pub fn read<'a, E, T>(
    runner: &mut Runner,
    guard: &Guard<E>,
    bound: &Bindings<'a>,
    evaluate: impl FnOnce(&mut Eval, &E, &Frame) -> T,
) -> Result<T, Box<GuardFault<'a>>> {
    let value = runner.read_for(&guard.line, |eval, frame| evaluate(eval, &guard.value, frame));
    value.map_err(|failure| Box::new(GuardFault { failure: *failure, text: guard.text, bound: bound.clone() }))
}

/// A walker goes through the lines once.
struct Walker<'r, 'a> {
    runner: &'r mut Runner,
    reached: Vec<Reached<'a>>,
    lines_left: u32,
    max_cost: u64,
}

impl<'a> Walker<'_, 'a> {
    fn block(&mut self, lines: &'a [SearchLine], mut bound: Bindings<'a>) -> Result<(), Unreached<'a>> {
        for line in lines {
            match line {
                SearchLine::Leaf(leaf) => {
                    self.count_line(leaf.span)?;
                    self.reached.push(Reached { leaf, bound: bound.clone() });
                }
                SearchLine::Let(binder) => {
                    let value = self.read(&binder.guard, &bound, |eval, value, frame| eval.kept_value(value, frame))?;
                    bound = bound.with(binder, value, None, self.runner);
                }
                SearchLine::For(binder, body) => {
                    let list = self.read(&binder.guard, &bound, |eval, list, frame| eval.kept_value(list, frame))?;
                    let units = if let Value::Group(units) = &list { &units[..] } else { &[] };
                    let members =
                        units.iter().map(|&unit| Value::Unit(Some(unit))).chain(list.members().iter().cloned());
                    for (position, member) in (1..).zip(members) {
                        let bound = bound.with(binder, member, Some(position), self.runner);
                        self.block(body, bound)?;
                    }
                }
                SearchLine::If(branches) => {
                    for (condition, body) in branches {
                        let holds = condition.as_ref().map_or(Ok(true), |condition| {
                            self.read(condition, &bound, |eval, condition, frame| eval.holds(condition, frame))
                        });
                        if holds? {
                            self.block(body, bound.clone())?;
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    fn read<E, T>(
        &mut self,
        guard: &Guard<E>,
        bound: &Bindings<'a>,
        evaluate: impl FnOnce(&mut Eval, &E, &Frame) -> T,
    ) -> Result<T, Unreached<'a>> {
        self.count_line(guard.line)?;
        read(self.runner, guard, bound, evaluate).map_err(Unreached::Fault)
    }

    fn count_line(&mut self, line: Span) -> Result<(), Unreached<'a>> {
        let excess = match self.lines_left.checked_sub(1) {
            None => format!("come to more than {MAX_REACHED_LINES} lines"),
            Some(_) if self.runner.cost() > self.max_cost => format!("do more than {MAX_REACH_COST} units of work"),
            Some(left) => {
                self.lines_left = left;
                return Ok(());
            }
        };
        Err(Unreached::Stopped(Stopped::new(line, &format!("in one state, its `for`, `if` and `let` lines {excess}"))))
    }
}
