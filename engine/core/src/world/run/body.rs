//! Bodies under way: how deep they nest, whose they are, and their locals.

use std::cell::Cell;
use std::sync::Arc;

use super::instructions::Exit;
use super::{NO_TARGET, Run};
use crate::catalog::{AbilityId, Body, EffectId, Rule, ValueExpr};
use crate::journal::{Mark, Outcome, Record};
use crate::world::eval::Frame;
use crate::world::event::Origin;
use crate::world::scratch::HeldRule;
use crate::world::state::Value;

/// A body that is under way, linked to the one that it runs inside. It lives on the call stack, and the rules of one
/// phase share one, each in its turn.
pub struct RunningBody<'a> {
    outer: Option<&'a RunningBody<'a>>,
    /// How many bodies are under way, this one included.
    pub depth: u32,
    /// The rule that it belongs to, as a [`rule_key`], or else [`NO_RULE`].
    rule: Cell<u64>,
    /// The ability that it belongs to, directly or through `do`.
    ability: Option<AbilityId>,
    /// The effect that it belongs to, likewise.
    effect: Cell<Option<EffectId>>,
}

impl RunningBody<'_> {
    /// Makes this the body of a rule, unless it would run inside that same rule of that same instance more often
    /// than its `again` allows.
    #[inline(always)]
    pub fn begin_rule(&self, held: HeldRule, rule: &Rule) -> bool {
        self.rule.set(rule_key(held));
        self.effect.set(Some(rule.effect));
        let mut runs =
            std::iter::successors(self.outer, |body| body.outer).filter(|body| body.rule.get() == rule_key(held));
        runs.next().is_none() || runs.count() < rule.again as usize
    }
}

/// The key of a body that is an ability's or an effect's block.
const NO_RULE: u64 = u64::MAX;

/// Packs a rule and its instance into one word, since every rule's turn compares it with those under way.
#[inline(always)]
fn rule_key(held: HeldRule) -> u64 {
    u64::from(held.instance.0) << 32 | u64::from(held.rule.0)
}

impl<'a> Run<'a> {
    /// Makes the record of a body that is about to run inside those under way.
    #[inline(always)]
    pub(super) fn inner_body(&self, ability: Option<AbilityId>, effect: Option<EffectId>) -> RunningBody<'a> {
        let depth = self.body.map_or(0, |outer| outer.depth) + 1;
        RunningBody { outer: self.body, depth, rule: Cell::new(NO_RULE), ability, effect: Cell::new(effect) }
    }

    /// Gives the ability whose body or `end` is the innermost under way.
    #[inline(always)]
    pub(super) fn ability(&self) -> Option<AbilityId> {
        self.body?.ability
    }

    /// Gives the effect whose rule or block is the innermost under way.
    #[inline(always)]
    pub(super) fn effect(&self) -> Option<EffectId> {
        self.body?.effect.get()
    }

    /// Gives an interpreter for what happens inside a body.
    #[inline(always)]
    pub(super) fn inside<'b>(&'b mut self, body: &'b RunningBody<'b>) -> Run<'b> {
        Run { body: Some(body), ..Run::new(self.catalog, self.state, self.scratch, self.journal) }
    }

    /// Runs a body that does not wait and is no rule's.
    #[inline]
    pub(super) fn run_body(&mut self, body: &Body, ability: Option<AbilityId>, frame: &Frame) {
        let mut frame = Frame { outcome: None, ..*frame };
        let effect = frame.instance.map(|id| self.state.instance(id).effect);
        self.with_locals(body, &mut frame, |run, frame| run.run_from_line(body, (ability, effect), 0, frame));
    }

    #[inline]
    pub(super) fn run_bodies(&mut self, bodies: &[Body], ability: Option<AbilityId>, frame: &Frame) {
        bodies.iter().for_each(|body| self.run_body(body, ability, frame));
    }

    /// Runs an action for a `do`. Its outcome is that of the last action that it ran.
    #[inline(never)]
    pub fn invoke(
        &mut self,
        (name, body): (&Arc<str>, &Body),
        arguments: &[ValueExpr],
        frame: &Frame,
        origin: Origin,
    ) -> Outcome {
        let mut inner = Frame { holder: frame.holder, locals: self.scratch.locals.len(), ..Frame::default() };
        for argument in arguments {
            let value = self.read(origin, |eval| eval.kept_value(argument, frame));
            self.scratch.locals.push(value);
        }
        if self.scratch.is_cut() {
            inner.outcome = Some(NO_TARGET);
        } else {
            self.scratch.locals.resize(inner.locals + body.locals.len(), Value::UNSET);
            let mark = match self.journal.shows_causes() {
                true => self.journal.open(origin, || Record::Did(name.clone())),
                false => Mark::UNRECORDED,
            };
            if self.journal.explains() {
                self.explain_arguments((arguments, body), inner.locals, frame, origin);
            }
            self.run_from_line(body, (self.ability(), self.effect()), 0, &mut inner);
            self.journal.close(mark);
        }
        self.scratch.locals.truncate(inner.locals);
        inner.outcome.unwrap_or(Outcome::Done)
    }

    /// Runs a body that is no rule's from a line on. If it comes to a line that yields, it returns that line's index.
    #[inline(never)]
    pub(super) fn run_from_line(
        &mut self,
        body: &Body,
        (ability, effect): (Option<AbilityId>, Option<EffectId>),
        line: usize,
        frame: &mut Frame,
    ) -> Option<usize> {
        let running = self.inner_body(ability, effect);
        match self.inside(&running).execute(body, body.code.starting_at(line), running.depth, frame) {
            Exit::Yielded(line) => Some(line as usize),
            Exit::Ended | Exit::WhenFalse => None,
        }
    }

    /// Gives a body locals of its own while it runs.
    #[inline(always)]
    pub(super) fn with_locals<T>(
        &mut self,
        body: &Body,
        frame: &mut Frame,
        run: impl FnOnce(&mut Self, &mut Frame) -> T,
    ) -> T {
        if !body.locals.is_empty() {
            self.push_locals(body, frame);
        }
        let result = run(self, frame);
        if !body.locals.is_empty() {
            self.pop_locals(frame);
        }
        result
    }

    #[inline(never)]
    fn push_locals(&mut self, body: &Body, frame: &mut Frame) {
        frame.locals = self.scratch.locals.len();
        self.scratch.locals.extend((0..body.locals.len()).map(|_| Value::UNSET));
    }

    #[inline(never)]
    fn pop_locals(&mut self, frame: &Frame) {
        self.scratch.locals.truncate(frame.locals);
    }
}
