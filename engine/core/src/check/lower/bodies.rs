//! This module lowers blocks, and the lines that steer them.

use super::{Context, Lowering};
use crate::catalog::{Body, Operation, Step, Type, Variable};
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
        self.statements(lines.iter().map(|line| (line.span, &line.kind, &line.kind)));
    }

    /// Lowers a block's lines. Each comes with the parent's line that it stands in for, which may be itself.
    pub fn statements<'t>(&mut self, lines: impl Iterator<Item = (Span, &'t Action, &'t Action)>) {
        let names = self.scope.len();
        self.depth += 1;
        let mut ending = None;
        for (span, action, origin) in lines {
            if let Some((keyword, end)) = ending.take().filter(|_| !matches!(action, Action::Overall(_))) {
                let warning = Diagnostic::warning(span, format!("this line comes after `{keyword}`, so it never runs"));
                self.report(warning.label(end, "the block ends here"));
            }
            let endings = [("stop", matches!(action, Action::Stop)), ("prevent", matches!(action, Action::Prevent))];
            ending = endings.into_iter().find(|&(_, ends)| ends).map(|(keyword, _)| (keyword, span));
            self.outline.push((span, self.depth));
            self.statement(span, action, origin);
        }
        self.depth -= 1;
        self.scope.truncate(names);
    }

    /// Lowers one line, with its block, onto the end of the body.
    fn statement(&mut self, span: Span, action: &Action, origin: &Action) {
        match action {
            Action::Vary { .. } | Action::Overall(_) => {}
            Action::Stop => self.builder.push(Operation::Stop, span),
            Action::Let(binding) => {
                let value = self.value(&binding.value);
                let declaration = if let Action::Let(origin) = origin { origin.name.span } else { binding.name.span };
                let local =
                    self.declare_local(&binding.name, declaration, value.as_ref().map(|value| value.value_type()));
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
            Action::For { name, group, body } => {
                let (group, names) = (self.group(group), self.scope.len());
                let unit = self.builder.open_for(name.text.as_str().into(), group, span);
                self.bind(name, name.span, Some(Type::Unit), Variable::Local(unit));
                self.block(body);
                self.builder.close();
                self.scope.truncate(names);
            }
            Action::Wait { time, condition, body } => self.wait(time.as_ref(), condition.as_ref(), body, span),
            Action::Advance { time, until } => self.step(span, |it| Some(it.advance(time, until.as_ref()))),
            Action::Save => self.step(span, |_| Some(Step::Save)),
            Action::Seed(seed) => self.step(span, |it| Some(Step::Seed(it.number(seed)))),
            Action::Rolls(draws) => {
                self.step(span, |it| Some(Step::Rolls(draws.iter().map(|draw| it.draw(draw)).collect())))
            }
            Action::Measure(binding) => self.step(span, |it| it.measure(binding)),
            Action::Expect { what, note } => self.step(span, |it| it.expect(what, note, span)),
            Action::Missing
            | Action::Hit { .. }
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
        if let Some(step) = lower(self) {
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
                let condition = self.condition(condition);
                self.builder.open_if(condition, *span);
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
