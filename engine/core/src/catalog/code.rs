//! The flat list of instructions that a body runs as, after its rule's `when` if it has one.
//!
//! Instructions work on two registers: the *value*, and the value *before* it. Each load moves the first into the second.
//! Whatever has no instruction of its own goes to the tree walker, for one operand, one test or one line, so that a rare
//! feature slows only itself.

use std::sync::Arc;

use super::{
    Action, Alteration, Binary, Body, Condition, EventField, EventKind, GroupExpr, LocalId, Marker, NumberExpr,
    Operation, PoolId, Relation, StatId, TagSet, UnitExpr, ValueExpr, Variable, Verb,
};
use crate::number::Number;
use crate::syntax::Span;

/// A compiled body.
#[derive(Clone, Debug, Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    /// The index of each line's first instruction, and then that of the end.
    line_starts: Vec<u32>,
}

/// One step of a body. Each `u32` is an index into [`Body::lines`].
#[derive(Clone, Debug)]
#[repr(u8)]
pub enum Instruction {
    LoadConstant(Number),
    LoadEvent(EventField),
    /// Loads a stat of the holder.
    LoadStat(StatId),
    /// Loads a pool of the holder.
    LoadPool(PoolId),
    LoadLocal(LocalId),
    /// Loads any other number, by the tree walker.
    Load(Box<NumberExpr>),

    Plus(Number),
    Times(Number),
    Over(Number),
    /// Divides the constant by the value.
    Under(Number),
    /// Combines the value before with the value.
    Combine(Binary),

    /// Tests the value before against the value.
    Compare(Relation, Branch),
    /// Tests the value against a constant.
    CompareWith(Relation, Number, Branch),
    /// Draws, and tests that the draw is under the value.
    Chance(Branch),
    /// Tests any other condition, by the tree walker.
    Test(Box<Condition>, Branch),

    /// Begins a line whose operand comes next.
    Begin(u32),
    /// Begins a `deal` or a `heal` by finding its one unit. If that is `none`, the rest of the line is skipped.
    BeginSend(u32, Party),
    /// Deals or heals the value.
    Send(Box<Hit>),
    /// Scales the event's amount by the value.
    Scale(Span),
    /// Makes any other alteration, with the value as its operand.
    Alter(Box<(Alteration, Span)>),
    /// Gives the value to a `let`.
    Store(LocalId, Span),
    Jump(u32),
    /// Runs any other line, by the tree walker.
    Line(u32),
    /// Notes that the next line has been reached. Only a traced catalog has these.
    Reach(Arc<Marker>),
}

/// A unit that a `deal` or a `heal` names.
#[derive(Clone, Debug)]
pub enum Party {
    Holder,
    EventSource,
    /// Any other, which the tree walker finds.
    Other(Box<UnitExpr>),
}

impl From<&UnitExpr> for Party {
    fn from(unit: &UnitExpr) -> Self {
        match unit {
            UnitExpr::Holder => Self::Holder,
            UnitExpr::EventSource => Self::EventSource,
            _ => Self::Other(Box::new(unit.clone())),
        }
    }
}

/// A `deal` or a `heal`, less its target and its amount.
#[derive(Clone, Debug)]
pub struct Hit {
    pub kind: EventKind,
    pub tags: TagSet,
    pub source: Party,
    pub span: Span,
}

/// What follows a test.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    /// The line to go to if the test fails. A rule's `when` has none, since the rule then does not run.
    pub otherwise: Option<u32>,
    /// Whether it ends its condition, so that the faults met on the way are due to be journalled.
    pub is_last: bool,
    /// The line that the condition stands on.
    pub span: Span,
}

impl Code {
    /// Compiles a body, after a `when` with the span of its rule.
    pub fn new(when: Option<(&Condition, Span)>, body: &Body) -> Self {
        let mut code = Self::default();
        if let Some((condition, span)) = when {
            code.test(condition, Branch { otherwise: None, is_last: true, span });
        }
        for (index, line) in (0..).zip(&body.lines) {
            code.line_starts.push(code.instructions.len() as u32);
            code.instructions.extend(line.marker.clone().map(Instruction::Reach));
            code.line(index, &line.operation, line.span);
        }
        code.line_starts.push(code.instructions.len() as u32);
        code
    }

    /// Compiles as [`Code::new`] does, but leaves everything to the tree walker. The property tests compare the two.
    pub fn for_tree_walker(when: Option<(&Condition, Span)>, body: &Body) -> Self {
        let test = when.map(|(condition, span)| {
            Instruction::Test(Box::new(condition.clone()), Branch { otherwise: None, is_last: true, span })
        });
        let (first, lines) = (u32::from(test.is_some()), body.lines.len() as u32);
        let instructions = test.into_iter().chain((0..lines).map(Instruction::Line)).collect();
        Self { instructions, line_starts: (first..=first + lines).collect() }
    }

    /// Gives the instructions from a line on.
    #[inline(always)]
    pub fn starting_at(&self, line: usize) -> &[Instruction] {
        &self.instructions[self.line_starts[line] as usize..]
    }

    fn line(&mut self, index: u32, operation: &Operation, span: Span) {
        match operation {
            Operation::Action(Action::On(GroupExpr::One(to), verb @ (Verb::Deal(sending) | Verb::Heal(sending))))
                if sending.tags.paths.is_empty() =>
            {
                let kind = if matches!(verb, Verb::Deal(_)) { EventKind::Damage } else { EventKind::Heal };
                self.push(Instruction::BeginSend(index, to.into()));
                self.number(&sending.amount);
                let hit = Hit { kind, tags: sending.tags.fixed.clone(), source: (&sending.source).into(), span };
                self.push(Instruction::Send(Box::new(hit)));
            }
            Operation::Action(Action::Alter(alteration)) => {
                self.push(Instruction::Begin(index));
                alteration.operand().into_iter().for_each(|operand| self.number(operand));
                self.push(match alteration {
                    Alteration::Scale(_) => Instruction::Scale(span),
                    _ => Instruction::Alter(Box::new((alteration.clone(), span))),
                });
            }
            Operation::Let(local, ValueExpr::Number(value)) => {
                self.push(Instruction::Begin(index));
                self.number(value);
                self.push(Instruction::Store(*local, span));
            }
            Operation::If { condition, otherwise } => {
                self.push(Instruction::Begin(index));
                self.test(condition, Branch { otherwise: Some(*otherwise as u32), is_last: true, span });
            }
            Operation::Jump(target) => self.push(Instruction::Jump(*target as u32)),
            _ => self.push(Instruction::Line(index)),
        }
    }

    fn test(&mut self, condition: &Condition, branch: Branch) {
        match condition {
            Condition::And(pair) => {
                self.test(&pair[0], Branch { is_last: false, ..branch });
                self.test(&pair[1], branch);
            }
            Condition::Compare(comparison) => {
                self.number(&comparison.sides[0]);
                if let NumberExpr::Constant(constant) = comparison.sides[1] {
                    return self.push(Instruction::CompareWith(comparison.relation, constant, branch));
                }
                self.load(&comparison.sides[1]);
                self.push(Instruction::Compare(comparison.relation, branch));
            }
            Condition::Chance(probability) => {
                self.number(probability);
                self.push(Instruction::Chance(branch));
            }
            _ => self.push(Instruction::Test(Box::new(condition.clone()), branch)),
        }
    }

    /// Leaves a number in the value. A constant can be taken out of turn, since it neither rolls nor faults.
    fn number(&mut self, number: &NumberExpr) {
        use NumberExpr::Constant;
        let NumberExpr::Binary(operator, sides) = number else { return self.load(number) };
        let (first, step) = match (*operator, &sides[0], &sides[1]) {
            (Binary::Add, rest, Constant(by)) | (Binary::Add, Constant(by), rest) => (rest, Instruction::Plus(*by)),
            (Binary::Subtract, rest, Constant(by)) => (rest, Instruction::Plus(-*by)),
            (Binary::Multiply, rest, Constant(by)) | (Binary::Multiply, Constant(by), rest) => {
                (rest, Instruction::Times(*by))
            }
            (Binary::Divide, rest, Constant(by)) => (rest, Instruction::Over(*by)),
            (Binary::Divide, Constant(above), rest) => (rest, Instruction::Under(*above)),
            (operator, left, right) => {
                self.number(left);
                self.load(right);
                return self.push(Instruction::Combine(operator));
            }
        };
        self.number(first);
        self.push(step);
    }

    /// Loads a number in one instruction, so that the value before it survives.
    fn load(&mut self, number: &NumberExpr) {
        self.push(match *number {
            NumberExpr::Constant(number) => Instruction::LoadConstant(number),
            NumberExpr::Event(field) => Instruction::LoadEvent(field),
            NumberExpr::Stat(UnitExpr::Holder, stat) => Instruction::LoadStat(stat),
            NumberExpr::Pool(UnitExpr::Holder, pool) => Instruction::LoadPool(pool),
            NumberExpr::Variable(Variable::Local(local)) => Instruction::LoadLocal(local),
            _ => Instruction::Load(Box::new(number.clone())),
        });
    }

    fn push(&mut self, instruction: Instruction) {
        self.instructions.push(instruction);
    }
}
