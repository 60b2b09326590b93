//! Executes a body's [instructions](crate::catalog::Instruction). Every rule, beat, block and ability runs through here,
//! in a game and in a play alike.

use super::{Flow, NO_TARGET, Run};
use crate::catalog::{
    Action, Body, Branch, Condition, Instruction, Line, Node, NumberExpr, Operation, Party, StatId, UnitExpr, Verb,
};
use crate::journal::Fault;
use crate::number::{ArithmeticFault, Checked, Number};
use crate::world::eval::Frame;
use crate::world::limits::MAX_BODY_DEPTH;
use crate::world::state::{UnitRef, Value};

/// How a body's instructions came to a stop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Ended,
    /// The rule's `when` is false, so its body did not run.
    WhenFalse,
    /// This line is a `wait`, the end of one's block, or a `land`.
    Yielded(u32),
}

impl Run<'_> {
    /// Executes some of a body's instructions, up to its end. `depth` counts the bodies under way, this one included.
    #[inline(always)]
    pub(super) fn execute(&mut self, body: &Body, instructions: &[Instruction], depth: u32, frame: &mut Frame) -> Exit {
        let (mut before, mut value) = (Number::ZERO, Number::ZERO);
        let mut rest = instructions.iter();
        macro_rules! go_to {
            ($line:expr) => {
                rest = body.code.starting_at($line as usize).iter()
            };
        }
        macro_rules! branch {
            ($holds:expr, $branch:expr) => {
                match (self.end_test($holds, $branch), $branch.otherwise) {
                    (true, _) => {}
                    (false, Some(line)) => go_to!(line),
                    (false, None) => return Exit::WhenFalse,
                }
            };
        }
        while let Some(instruction) = rest.next() {
            match instruction {
                Instruction::LoadConstant(number) => (before, value) = (value, *number),
                Instruction::LoadEvent(field) => {
                    (before, value) = (value, frame.event.map_or(Number::ZERO, |event| event.field(*field)));
                }
                Instruction::LoadStat(stat) => {
                    // A holder that has despawned has empty pools and nothing cached.
                    let cached = frame.holder.and_then(|holder| self.state.cached_stat(holder, *stat));
                    (before, value) = (value, cached.unwrap_or_else(|| self.uncached_stat(frame.holder, *stat)));
                }
                Instruction::LoadPool(pool) => {
                    let level = frame.holder.map(|holder| self.state.pools.get(holder, *pool));
                    (before, value) = (value, level.map_or(Number::ZERO, |level| level.value));
                }
                Instruction::LoadLocal(local) => (before, value) = (value, self.local(*local, frame).number()),
                Instruction::Load(number) => (before, value) = (value, self.walk_number(number, frame)),

                Instruction::Plus(by) => value = self.checked(value.plus(*by)),
                Instruction::Times(by) => value = self.checked(value.times(*by)),
                Instruction::Over(by) => value = self.checked(value.over(*by)),
                Instruction::Under(above) => value = self.checked(above.over(value)),
                Instruction::Combine(operator) => value = self.checked(operator.apply(before, value)),

                Instruction::Compare(relation, branch) => branch!(relation.holds(before, value), branch),
                Instruction::CompareWith(relation, constant, branch) => {
                    branch!(relation.holds(value, *constant), branch)
                }
                Instruction::Chance(branch) => {
                    let draw = self.scratch.draw(frame.holder);
                    branch!(draw < value, branch)
                }
                Instruction::Test(condition, branch) => {
                    let holds = self.walk_condition(condition, frame);
                    branch!(holds, branch)
                }

                Instruction::Begin(line) => {
                    if !self.begin_line(body, *line, depth) {
                        break;
                    }
                    self.explain_if_wanted(body, *line, frame);
                }
                Instruction::BeginSend(line, to) => {
                    if !self.begin_line(body, *line, depth) {
                        break;
                    }
                    frame.it = self.party(to, frame);
                    if !self.scratch.notes.is_empty() {
                        self.write_notes(Some(&body.lines[*line as usize].span));
                    }
                    if frame.it.is_some() {
                        self.explain_if_wanted(body, *line, frame);
                    } else {
                        frame.outcome = Some(NO_TARGET);
                        go_to!(*line + 1);
                    }
                }
                Instruction::Send(hit) => {
                    let source = self.party(&hit.source, frame);
                    let sender = self.sender(source, &hit.tags.0, Some(&hit.span));
                    self.journal_notes(sender.origin);
                    let to = frame.it.filter(|_| !self.scratch.is_cut());
                    frame.outcome = Some(to.map_or(NO_TARGET, |to| self.send(hit.kind, to, value, sender)));
                }
                Instruction::Scale(span) => frame.outcome = Some(self.scale(value, frame, Some(span))),
                Instruction::Alter(line) => {
                    frame.outcome = Some(self.alter(&line.0, value, frame, Some(&line.1)));
                    if frame.event.is_some_and(|event| event.prevented.get()) {
                        break;
                    }
                }
                Instruction::Store(local, span) => {
                    self.journal_notes(Some(span));
                    *self.local(*local, frame) = Value::Number(value);
                    if self.journal.explains() {
                        self.explain_let(body, *local, frame);
                    }
                }
                Instruction::Jump(line) => go_to!(*line),
                Instruction::Reach(marker) => self.catalog.trace.iter().for_each(|trace| trace.reach(marker)),
                Instruction::Line(line) => match self.walk_line(&body.lines[*line as usize], depth, frame) {
                    Flow::Next if self.journal.explains() => {
                        if let Operation::Let(local, _) = body.lines[*line as usize].operation {
                            self.explain_let(body, local, frame);
                        }
                    }
                    Flow::Next => {}
                    Flow::Go(target) => go_to!(target),
                    Flow::End => break,
                    Flow::Yield => return Exit::Yielded(*line),
                },
            }
        }
        Exit::Ended
    }

    /// Counts a line as work, and says whether it may run.
    #[inline(always)]
    fn begin_line(&mut self, body: &Body, line: u32, depth: u32) -> bool {
        self.scratch.note_line();
        (depth <= MAX_BODY_DEPTH && self.scratch.count_work(1)) || self.drop_line(&body.lines[line as usize], depth)
    }

    /// Journals the limit that a line may not run past. It always returns false.
    #[cold]
    #[inline(never)]
    fn drop_line(&mut self, line: &Line, depth: u32) -> bool {
        if depth > MAX_BODY_DEPTH {
            self.scratch.cut_short(Fault::TooDeep);
        }
        self.journal_notes(Some(&line.span));
        false
    }

    /// Journals what a condition met, once it is decided. Returns whether the test held.
    #[inline(always)]
    fn end_test(&mut self, holds: bool, branch: &Branch) -> bool {
        if !self.scratch.notes.is_empty() && (branch.is_last || !holds) {
            self.write_notes(Some(&branch.span));
        }
        holds
    }

    #[inline(always)]
    fn explain_if_wanted(&mut self, body: &Body, line: u32, frame: &Frame) {
        if self.journal.explains() {
            self.explain_line(&body.lines[line as usize], frame);
        }
    }

    /// Journals the values that a line's amount reads.
    #[cold]
    #[inline(never)]
    fn explain_line(&mut self, line: &Line, frame: &Frame) {
        let amount = match &line.operation {
            Operation::Action(Action::On(_, Verb::Deal(sending) | Verb::Heal(sending))) => Some(&sending.amount),
            Operation::Action(Action::Alter(alteration)) => alteration.operand(),
            _ => None,
        };
        if let Some(amount) = amount {
            self.explain(Node::Number(amount), frame, Some(&line.span));
        }
    }

    /// Gives the result of an operation, or notes its fault and gives what the world goes on with.
    #[inline(always)]
    pub(super) fn checked(&mut self, result: Checked) -> Number {
        result.unwrap_or_else(|fault| self.arithmetic_fault(fault))
    }

    #[cold]
    #[inline(never)]
    fn arithmetic_fault(&mut self, fault: ArithmeticFault) -> Number {
        self.eval().arithmetic_fault(fault)
    }

    #[inline(never)]
    fn uncached_stat(&mut self, holder: Option<UnitRef>, stat: StatId) -> Number {
        self.state.live(holder).map_or(Number::ZERO, |holder| self.eval().stat(holder, stat))
    }

    /// Finds a unit, unless it is `none` or has despawned.
    #[inline(always)]
    fn party(&mut self, party: &Party, frame: &Frame) -> Option<UnitRef> {
        match party {
            Party::Holder => self.state.live(frame.holder),
            Party::EventSource => self.state.live(frame.event?.source),
            Party::Other(unit) => self.walk_unit(unit, frame),
        }
    }

    #[inline(never)]
    fn walk_unit(&mut self, unit: &UnitExpr, frame: &Frame) -> Option<UnitRef> {
        self.eval().unit(unit, frame)
    }

    #[inline(never)]
    fn walk_number(&mut self, number: &NumberExpr, frame: &Frame) -> Number {
        self.eval().number(number, frame)
    }

    #[inline(never)]
    fn walk_condition(&mut self, condition: &Condition, frame: &Frame) -> bool {
        self.eval().holds(condition, frame)
    }

    #[inline(always)]
    fn walk_line(&mut self, line: &Line, depth: u32, frame: &mut Frame) -> Flow {
        self.scratch.note_line();
        if depth <= MAX_BODY_DEPTH || self.drop_line(line, depth) { self.run_line(line, frame) } else { Flow::End }
    }
}
