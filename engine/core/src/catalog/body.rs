//! A body as a flat list of operations, so that a place in it is a number that can be cloned and saved.

use std::sync::Arc;

use super::{Action, Code, Condition, Id, LocalId, Marker, NumberExpr, Step, Table, Type, ValueExpr};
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
    /// Only in a traced catalog.
    pub marker: Option<Arc<Marker>>,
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
        list: ValueExpr,
        left: LocalId,
    },
    ForTurn {
        left: LocalId,
        member: LocalId,
        exit: usize,
    },
    /// Followed by its block, if it has one, and then by `WaitTurn`.
    Wait(Box<Wait>),
    WaitTurn,
    Land,
    /// Only in a play or a trial, as are those below.
    Step(Box<Step>),
    /// Begins an action of the play's own file, whose lines follow as steps, by giving its parameters their values.
    Enter(Vec<(LocalId, ValueExpr)>),
    /// A `stop` in such an action, which goes to its `Leave`.
    Return(usize),
    Leave,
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

    /// Gives the index of its first `land` line.
    pub fn first_land(&self) -> Option<usize> {
        self.lines.iter().position(|line| matches!(line.operation, Operation::Land))
    }

    /// Gives its own actions, without those of the bodies that it runs by `do`.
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
    /// For each action of a play's file that is being entered, the lines that return from it.
    returns: Vec<Vec<usize>>,
}

/// A block that is still being built.
struct Block {
    /// The line whose forward jump is set when the block closes.
    head: usize,
    scope_length: usize,
    is_loop: bool,
}

impl BodyBuilder {
    /// Brings a new local into scope, until the innermost open block closes.
    pub fn declare(&mut self, name: Arc<str>, value_type: Type) -> LocalId {
        let local = self.body.locals.push(Local { name, value_type });
        self.scope.push(local);
        local
    }

    /// Adds an `Action`, a `Let`, a `Land` or a `Step`.
    pub fn push(&mut self, operation: Operation, span: Span) {
        self.body.lines.push(Line { operation, span, depth: self.blocks.len() as u32, marker: None });
    }

    /// Gives a marker to the line with this index, if there is one.
    pub fn mark(&mut self, index: usize, marker: Arc<Marker>) {
        if let Some(line) = self.body.lines.get_mut(index) {
            line.marker = Some(marker);
        }
    }

    /// Adds a `stop`.
    pub fn push_stop(&mut self, span: Span) {
        let operation = self.returns.last_mut().map_or(Operation::Stop, |returns| {
            returns.push(self.body.lines.len());
            Operation::Return(0)
        });
        self.push(operation, span);
    }

    /// Opens an action of a play's own file, and returns the locals of its parameters.
    pub fn open_action(&mut self, arguments: Vec<(Arc<str>, ValueExpr)>, span: Span) -> Vec<LocalId> {
        let declare = |(name, value): (_, ValueExpr)| {
            (self.body.locals.push(Local { name, value_type: value.value_type() }), value)
        };
        let arguments: Vec<_> = arguments.into_iter().map(declare).collect();
        let locals = arguments.iter().map(|&(local, _)| local).collect();
        self.open(Operation::Enter(arguments), span, false);
        self.returns.push(Vec::new());
        locals
    }

    pub fn open_while(&mut self, condition: Condition, span: Span) {
        self.open(Operation::If { condition, otherwise: 0 }, span, true);
    }

    pub fn open_if(&mut self, condition: Condition, span: Span) {
        self.open(Operation::If { condition, otherwise: 0 }, span, false);
    }

    /// Takes the place of the `close` of an `if`. For `else if`, open an `if` inside it, and close both.
    pub fn open_else(&mut self, span: Span) {
        let jump = self.body.lines.len();
        self.push(Operation::Jump(0), span);
        self.close();
        self.blocks.push(Block { head: jump, scope_length: self.scope.len(), is_loop: false });
    }

    pub fn open_repeat(&mut self, count: NumberExpr, span: Span) {
        let left = self.body.locals.push(Local { name: "#repeat".into(), value_type: Type::Number });
        self.push(Operation::Repeat { count, left }, span);
        self.open(Operation::RepeatTurn { left, exit: 0 }, span, true);
        self.scope.push(left);
    }

    /// Opens a `for`, and returns the local of its member.
    pub fn open_for(&mut self, name: Arc<str>, list: ValueExpr, span: Span) -> LocalId {
        let value_type = list.value_type();
        let left = self.body.locals.push(Local { name: "#for".into(), value_type });
        let member = LocalId::from_index(self.body.locals.len());
        self.push(Operation::For { list, left }, span);
        self.open(Operation::ForTurn { left, member, exit: 0 }, span, true);
        self.scope.push(left);
        self.declare(name, value_type.member())
    }

    /// Opened and closed even without a block. A `wait`'s block holds no other `wait`.
    pub fn open_wait(&mut self, duration: Option<NumberExpr>, condition: Option<Condition>, span: Span) {
        let wait = Wait { duration, condition, exit: 0, polls: false, scope: self.scope.clone() };
        self.open(Operation::Wait(Box::new(wait)), span, false);
    }

    pub fn close(&mut self) {
        let Some(Block { head, scope_length, is_loop }) = self.blocks.pop() else { return };
        self.scope.truncate(scope_length);
        let span = self.body.lines[head].span;
        match self.body.lines[head].operation {
            _ if is_loop => self.push(Operation::Jump(head), span),
            Operation::Enter(_) => {
                for line in self.returns.pop().unwrap_or_default() {
                    self.body.lines[line].operation = Operation::Return(self.body.lines.len());
                }
                self.push(Operation::Leave, span);
            }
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

    /// Gives the lines and locals so far.
    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn finish(self) -> Body {
        self.body
    }

    fn open(&mut self, head: Operation, span: Span, is_loop: bool) {
        self.push(head, span);
        self.blocks.push(Block { head: self.body.lines.len() - 1, scope_length: self.scope.len(), is_loop });
    }
}
