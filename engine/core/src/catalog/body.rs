//! A body as a flat list of operations, so that a place in it is a number that can be cloned and saved.

use std::sync::Arc;

use super::{Action, Code, Condition, GroupExpr, Id, LocalId, NumberExpr, Step, Table, Type, ValueExpr};
use crate::syntax::Span;

/// The lines of an ability, a rule, an effect's block or a play, with their `let` names.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub lines: Vec<Line>,
    pub locals: Table<LocalId, Local>,
    /// What the world runs, which [`Catalog::new`](super::Catalog::new) compiles. A play has none: it goes line by line.
    pub code: Code,
}

/// A `let` of a body.
#[derive(Clone, Debug)]
pub struct Local {
    /// A loop keeps its state in a local whose name no `let` can have.
    pub name: Arc<str>,
    pub value_type: Type,
}

/// One line of a body.
#[derive(Clone, Debug)]
pub struct Line {
    pub operation: Operation,
    /// The whole source line, less its indentation and comment.
    pub span: Span,
    /// How many blocks of the body it is inside.
    pub depth: u32,
}

/// What a line is. Each `usize` is an index into [`Body::lines`].
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Operation {
    Action(Action),
    Let(LocalId, ValueExpr),
    Stop,
    If {
        condition: Condition,
        otherwise: usize,
    },
    Jump(usize),
    Repeat {
        count: NumberExpr,
        left: LocalId,
    },
    RepeatTurn {
        left: LocalId,
        exit: usize,
    },
    For {
        group: GroupExpr,
        left: LocalId,
    },
    ForTurn {
        left: LocalId,
        unit: LocalId,
        exit: usize,
    },
    /// Followed by its block, if it has one, and then by `WaitTurn`.
    Wait(Box<Wait>),
    WaitTurn,
    /// Only in a play or a trial.
    Step(Box<Step>),
}

/// The operands of a `wait`, and what a body needs to go on from it.
#[derive(Clone, Debug)]
pub struct Wait {
    pub duration: Option<NumberExpr>,
    pub condition: Option<Condition>,
    pub exit: usize,
    /// Whether it has a condition or a block, and so must be visited on every tick.
    pub polls: bool,
    /// The locals in scope, oldest first: all that a save must carry.
    pub scope: Vec<LocalId>,
}

impl Body {
    /// Gives each `wait` with its index, in source order.
    pub fn waits(&self) -> impl Iterator<Item = (usize, &Wait)> {
        self.lines.iter().enumerate().filter_map(|(index, line)| match &line.operation {
            Operation::Wait(wait) => Some((index, wait.as_ref())),
            _ => None,
        })
    }

    pub fn actions(&self) -> impl Iterator<Item = (&Action, &Line)> {
        self.lines.iter().filter_map(|line| match &line.operation {
            Operation::Action(action) => Some((action, line)),
            _ => None,
        })
    }
}

/// Builds a [`Body`] from its lines in source order. Each `open_*` is matched by one [`BodyBuilder::close`].
#[derive(Default)]
pub struct BodyBuilder {
    body: Body,
    scope: Vec<LocalId>,
    blocks: Vec<Block>,
}

/// A block that is still being built.
struct Block {
    /// The line whose forward jump is set when the block closes.
    head: usize,
    scope_length: usize,
}

impl BodyBuilder {
    /// Brings a new local into scope, until the innermost open block closes.
    pub fn declare(&mut self, name: Arc<str>, value_type: Type) -> LocalId {
        let local = self.body.locals.push(Local { name, value_type });
        self.scope.push(local);
        local
    }

    /// Adds an `Action`, a `Let`, a `Stop` or a `Step`.
    pub fn push(&mut self, operation: Operation, span: Span) {
        self.body.lines.push(Line { operation, span, depth: self.blocks.len() as u32 });
    }

    pub fn open_if(&mut self, condition: Condition, span: Span) {
        self.open(Operation::If { condition, otherwise: 0 }, span);
    }

    /// Takes the place of the `close` of an `if`. For `else if`, open an `if` inside it, and close both.
    pub fn open_else(&mut self, span: Span) {
        let jump = self.body.lines.len();
        self.push(Operation::Jump(0), span);
        self.close();
        self.blocks.push(Block { head: jump, scope_length: self.scope.len() });
    }

    pub fn open_repeat(&mut self, count: NumberExpr, span: Span) {
        let left = self.body.locals.push(Local { name: "#repeat".into(), value_type: Type::Number });
        self.push(Operation::Repeat { count, left }, span);
        self.open(Operation::RepeatTurn { left, exit: 0 }, span);
        self.scope.push(left);
    }

    /// Opens a `for`, and returns the local of its unit.
    pub fn open_for(&mut self, name: Arc<str>, group: GroupExpr, span: Span) -> LocalId {
        let left = self.body.locals.push(Local { name: "#for".into(), value_type: Type::Group });
        let unit = LocalId::from_index(self.body.locals.len());
        self.push(Operation::For { group, left }, span);
        self.open(Operation::ForTurn { left, unit, exit: 0 }, span);
        self.scope.push(left);
        self.declare(name, Type::Unit)
    }

    /// Opened and closed even without a block. A `wait`'s block holds no other `wait`.
    pub fn open_wait(&mut self, duration: Option<NumberExpr>, condition: Option<Condition>, span: Span) {
        let wait = Wait { duration, condition, exit: 0, polls: false, scope: self.scope.clone() };
        self.open(Operation::Wait(Box::new(wait)), span);
    }

    pub fn close(&mut self) {
        let Some(Block { head, scope_length }) = self.blocks.pop() else { return };
        self.scope.truncate(scope_length);
        let span = self.body.lines[head].span;
        match self.body.lines[head].operation {
            Operation::RepeatTurn { .. } | Operation::ForTurn { .. } => self.push(Operation::Jump(head), span),
            Operation::Wait(_) => self.push(Operation::WaitTurn, span),
            _ => {}
        }
        let end = self.body.lines.len();
        match &mut self.body.lines[head].operation {
            Operation::If { otherwise: exit, .. }
            | Operation::Jump(exit)
            | Operation::RepeatTurn { exit, .. }
            | Operation::ForTurn { exit, .. } => *exit = end,
            Operation::Wait(wait) => {
                wait.exit = end;
                wait.polls = wait.condition.is_some() || end > head + 2;
            }
            _ => {}
        }
    }

    pub fn finish(self) -> Body {
        self.body
    }

    fn open(&mut self, head: Operation, span: Span) {
        self.push(head, span);
        self.blocks.push(Block { head: self.body.lines.len() - 1, scope_length: self.scope.len() });
    }
}
