//! This module lowers blocks, and the lines that steer them.

use super::{Context, Lowering};
use crate::catalog::{Body, GroupExpr, Operation, Step, ValueExpr, Variable};
use crate::check::each::RowBindings;
use crate::check::environment::SymbolKind;
use crate::syntax::tree::{Action, Branch, Expr, SyntaxLine};
use crate::syntax::{Diagnostic, Span};

impl Lowering<'_> {
    pub fn body(&mut self, lines: &[SyntaxLine<Action>]) -> Body {
        let context = Context { in_body: true, ..self.context };
        self.within(context, |lowering| lowering.in_new_body(|lowering| lowering.block(lines)).1)
    }

    /// Runs with no locals yet, and gives the body that was built meanwhile.
    pub fn in_new_body<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Body) {
        let names = self.scope.len();
        let lowered = lower(self);
        self.scope.truncate(names);
        (lowered, std::mem::take(&mut self.builder).finish())
    }

    pub fn block(&mut self, lines: &[SyntaxLine<Action>]) {
        self.statements(lines.iter().map(|line| (line.span, &line.kind, &line.kind, None)));
    }

    /// Lowers the lines of a `setup`, whose names stay in scope. It has been checked by itself.
    pub fn setup(&mut self, lines: &[SyntaxLine<Action>]) {
        let (references, tokens) =
            (self.findings.references.len(), lines.iter().map(|line| u64::from(line.tokens)).sum());
        if lines.first().is_some_and(|first| self.findings.may_copy(tokens, first.span)) {
            lines.iter().for_each(|line| self.statement(line.span, &line.kind, &line.kind));
            self.findings.references.truncate(references);
        }
    }

    /// Lowers a block's lines. Each comes with the parent's line that it stands in for, which may be itself; and
    /// with the rows that it sees, if those are not its block's.
    pub fn statements<'t>(
        &mut self,
        lines: impl Iterator<Item = (Span, &'t Action, &'t Action, Option<&'t RowBindings>)>,
    ) {
        let names = self.scope.len();
        (self.depth, self.nesting) = (self.depth + 1, self.nesting + 1);
        let mut ending = None;
        for (span, action, origin, rows) in lines {
            rows.into_iter().for_each(|rows| self.rows.clone_from(rows));
            if let Some((keyword, end)) = ending.take().filter(|_| !matches!(action, Action::Overall(_))) {
                let warning = Diagnostic::warning(span, format!("this line comes after `{keyword}`, so it never runs"));
                self.report(warning.label(end, "the block ends here"));
            }
            let endings = [("stop", matches!(action, Action::Stop)), ("prevent", matches!(action, Action::Prevent))];
            ending = endings.into_iter().find(|&(_, ends)| ends).map(|(keyword, _)| (keyword, span));
            self.outline.push((span, self.depth));
            if let Action::If(branches) = action {
                self.branches(branches);
            } else {
                let (outer, index) = (self.begin_reads(), self.builder.body().lines.len());
                self.statement(span, action, origin);
                self.trace_line(outer, span, index);
            }
        }
        (self.depth, self.nesting) = (self.depth - 1, self.nesting - 1);
        self.scope.truncate(names);
    }

    /// Lowers one line, with its block, onto the end of the body.
    pub(super) fn statement(&mut self, span: Span, action: &Action, origin: &Action) {
        match action {
            Action::Vary { .. } | Action::Solve(_) | Action::Weigh { .. } | Action::Overall(_) => {}
            Action::Stop => self.builder.push_stop(span),
            Action::Land => {
                if let Some(event) = self.environment.find(SymbolKind::Event, "Land") {
                    let error = Diagnostic::error(span, "`land` cannot be used beside an event named `Land`");
                    self.report(error.label(self.environment.name(event).span, "rename this"));
                }
                self.builder.push(Operation::Land, span);
            }
            Action::While { condition, body } => {
                let condition = self.condition(condition);
                self.builder.open_while(condition, span);
                self.block(body);
                self.builder.close();
            }
            Action::Let(binding) => {
                let (value, value_type) = self.bound_value(binding);
                let declaration = if let Action::Let(origin) = origin { origin.name.span } else { binding.name.span };
                let local = self.declare_local(&binding.name, declaration, value_type);
                if let Some(value) = value {
                    self.builder.push(Operation::Let(local, value), span);
                }
            }
            Action::If(branches) => self.branches(branches),
            Action::Repeat { count, body } => {
                let count = self.number(count);
                self.builder.open_repeat(count, span);
                self.block(body);
                self.builder.close();
            }
            Action::For { name, list, body } => {
                let (list, names) = (self.list(list, None), self.scope.len());
                let member_type = list.as_ref().map(|list| list.value_type().member());
                let list = list.unwrap_or(ValueExpr::Group(GroupExpr::Targets));
                let member = self.builder.open_for(name.text.as_str().into(), list, span);
                self.bind(name, name.span, member_type, Variable::Local(member));
                self.block(body);
                self.builder.close();
                self.scope.truncate(names);
            }
            Action::Wait { time, condition, body } => self.wait(time.as_ref(), condition.as_ref(), body, span),
            Action::Advance { time, until } => self.step(span, |it| Some(it.advance(time, until.as_ref()))),
            Action::Save => self.step(span, |_| Some(Step::Save)),
            Action::Load(packed) => self.step(span, |it| it.load(packed, span)),
            Action::Seed(seed) => self.step(span, |it| Some(Step::Seed(it.number(seed)))),
            Action::Rolls(draws) => {
                self.step(span, |it| Some(Step::Rolls(draws.iter().map(|draw| it.draw(draw)).collect())))
            }
            Action::Measure { binding, period } => self.step(span, |it| it.measure(binding, period.as_ref())),
            Action::Expect { what, note } => self.step(span, |it| it.expect(what, note, span)),
            Action::Missing
            | Action::Hit(_)
            | Action::Extend { .. }
            | Action::SetEventValue { .. }
            | Action::Take { .. }
            | Action::Do { .. }
            | Action::Face { .. }
            | Action::Increase { .. }
            | Action::Extra(_)
            | Action::Convert { .. }
            | Action::Apply { .. }
            | Action::Remove { .. }
            | Action::RemoveSelf
            | Action::Set { .. }
            | Action::Act { .. }
            | Action::Recharge { .. }
            | Action::Interrupt(..)
            | Action::Revive { .. }
            | Action::Make { .. }
            | Action::Despawn(..)
            | Action::Raise { .. }
            | Action::Cue { .. }
            | Action::Place { .. }
            | Action::Move { .. }
            | Action::Halt(..)
            | Action::Chase { .. }
            | Action::Prevent
            | Action::Scale(..)
            | Action::Amount(..)
            | Action::Absorb { .. }
            | Action::Redirect { .. }
            | Action::Lasts(..)
            | Action::Tag(..) => {
                if let Some(action) = self.action(action, span) {
                    self.builder.push(Operation::Action(action), span);
                }
            }
        }
    }

    /// Adds a play's step to the body, unless it has an error.
    fn step(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Option<Step>) {
        let Some(step) = lower(self) else { return };
        // The parser has seen to these, except in an action that a `do` has brought here.
        if self.context.is_overall() && !matches!(step, Step::Expect { .. }) {
            self.report(Diagnostic::error(span, "in `overall` the runs are over, so nothing can be done"));
        } else if matches!(step, Step::Measure(..)) && !self.may_measure {
            self.report(Diagnostic::error(span, "`measure` belongs in a trial"));
        } else {
            self.builder.push(Operation::Step(Box::new(step)), span);
        }
    }

    fn branches(&mut self, branches: &[Branch]) {
        let mut open = 0;
        for (index, Branch { span, condition, body }) in branches.iter().enumerate() {
            if index > 0 {
                self.outline.push((*span, self.depth));
                self.builder.open_else(*span);
            }
            if let Some(condition) = condition {
                let (outer, index) = (self.begin_reads(), self.builder.body().lines.len());
                let condition = self.condition(condition);
                self.builder.open_if(condition, *span);
                self.trace_line(outer, *span, index);
                open += 1;
            }
            self.block(body);
        }
        (0..open).for_each(|_| self.builder.close());
    }

    fn wait(&mut self, time: Option<&Expr>, condition: Option<&Expr>, body: &[SyntaxLine<Action>], span: Span) {
        if self.in_wait {
            let error = Diagnostic::error(span, "a `wait` cannot stand in the block of another");
            self.report(error.hint("that block runs within each tick of the outer wait"));
        }
        let (time, condition) = (time.map(|time| self.duration(time)), condition.map(|it| self.condition(it)));
        if self.findings.may_copy(self.scope.len() as u64, span) {
            self.builder.open_wait(time, condition, span);
            let outer = std::mem::replace(&mut self.in_wait, true);
            self.block(body);
            self.in_wait = outer;
            self.builder.close();
        }
    }
}
