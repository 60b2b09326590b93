//! The phases of an event: which rules it meets, and in what order.

use super::{Attempt, Run};
use crate::catalog::{EventKind, EventName, Node, Phase, Refusal, Rule};
use crate::journal::{Outcome, Record, Verdict};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Sender};
use crate::world::scratch::Turn;
use crate::world::state::UnitRef;

impl Run<'_> {
    /// Raises an event of the game's own.
    pub fn raise(&mut self, name: EventName, target: UnitRef, amount: Number, sender: Sender) -> Outcome {
        let event = Event::new(EventKind::Custom, Some(name), Some(target), sender, amount);
        self.journalled(&event, |run| {
            run.before(&event)?;
            event.delta.set(event.amount.get());
            run.after(&event)
        })
    }

    #[inline(always)]
    pub(super) fn unless_blocked(&mut self, event: &Event) -> Result<(), Refusal> {
        let Some(turn) = self.read(event.origin, |eval| eval.blocker(event)) else { return Ok(()) };
        self.note_turn(turn, event, Verdict::Blocked);
        Err(Refusal::Blocked)
    }

    #[inline(always)]
    pub(super) fn before(&mut self, event: &Event) -> Result<(), Refusal> {
        self.phase(event, Phase::Before);
        if event.prevented.get() { Err(Refusal::Prevented) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn after(&mut self, event: &Event) -> Attempt {
        self.phase(event, Phase::After);
        Ok(Outcome::Done)
    }

    #[inline]
    pub(super) fn listens_before(&self, event: &Event) -> bool {
        self.listeners(event, Phase::Before).iter().any(|(unit, _)| unit.is_some())
    }

    #[inline(always)]
    fn phase(&mut self, event: &Event, phase: Phase) {
        let listeners = self.listeners(event, phase);
        if listeners[0].0.is_some() || listeners[1].0.is_some() {
            self.run_phase(event, listeners);
        }
    }

    /// The target and the source, each if it holds a rule for this phase, with the triggers to look for.
    #[inline(always)]
    fn listeners(&self, event: &Event, phase: Phase) -> [(Option<UnitRef>, u64); 2] {
        let (of, by) = event.triggers(phase);
        let listens =
            |unit: Option<UnitRef>, triggers| unit.filter(|&unit| self.state.unit(unit).triggers & triggers != 0);
        [(listens(event.target.get(), of), of), (listens(event.source, by), by)]
    }

    fn run_phase(&mut self, event: &Event, listeners: [(Option<UnitRef>, u64); 2]) {
        let start = self.scratch.turns.len();
        for (unit, triggers) in listeners {
            let Some(unit) = unit else { continue };
            let hooks = self.state.unit(unit).hooks.as_slice();
            self.scratch.exert(hooks.len());
            for hook in hooks.iter().filter(|hook| hook.trigger & triggers != 0) {
                self.scratch.turns.push(Turn { rule: hook.rule, instance: hook.instance });
            }
        }
        // Each unit's hooks are in order already, and no rule is in both lists, so a stable sort keeps the older first.
        if listeners[0].0.is_some() && listeners[1].0.is_some() {
            self.scratch.turns[start..].sort_by_key(|turn| turn.rule);
        }
        for index in start..self.scratch.turns.len() {
            if self.scratch.cut || (event.prevented.get() && !self.journal.explains()) {
                break;
            }
            self.take_turn(self.scratch.turns[index], event);
        }
        self.scratch.turns.truncate(start);
    }

    #[inline(always)]
    fn take_turn(&mut self, turn: Turn, event: &Event) {
        let rule = &self.catalog.rules[turn.rule];
        if rule.name.is_some_and(|name| event.name != Some(name)) {
            return;
        }
        if let Some(verdict) = self.reason_to_skip(turn, rule, event) {
            if self.journal.explains() || verdict == Verdict::StillRunning {
                self.note_turn(turn, event, verdict);
            }
            return;
        }
        let holder = self.state.instance(turn.instance).holder;
        let frame = Frame { event: Some(event), ..Frame::inside(turn.instance, holder) };
        let amount_before = event.amount.get();
        let mark = self.journal.open(Some(rule.span), || turn_record(turn, holder, Verdict::WhenFalse, amount_before));
        let runs = rule.when.as_ref().is_none_or(|when| {
            if self.journal.explains() {
                self.explain(Node::Condition(when), &frame, Some(&rule.span));
            }
            self.read(Some(&rule.span), |eval| eval.holds(when, &frame))
        });
        if runs {
            self.scratch.running_rules.push(turn);
            self.run_body(&rule.body, &frame);
            self.scratch.running_rules.pop();
        }
        if let Some(Record::Rule { verdict, amount_after, .. }) = self.journal.close(mark) {
            if runs {
                *verdict = if event.prevented.get() { Verdict::Prevented } else { Verdict::Ran };
                *amount_after = event.amount.get();
            } else if !self.journal.explains() {
                self.journal.forget_if_childless(mark);
            }
        }
    }

    #[inline(always)]
    fn reason_to_skip(&mut self, turn: Turn, rule: &Rule, event: &Event) -> Option<Verdict> {
        let instance = self.state.instance(turn.instance);
        if event.prevented.get() {
            Some(Verdict::PhaseEnded)
        } else if !instance.held {
            Some(Verdict::Removed)
        } else if self.state.rests(self.catalog, instance) {
            Some(Verdict::Resting)
        } else if !self.eval().tags_match(rule, event) {
            Some(Verdict::TagsDiffer)
        } else {
            self.scratch.running_rules.contains(&turn).then_some(Verdict::StillRunning)
        }
    }

    pub(super) fn note_turn(&mut self, turn: Turn, event: &Event, verdict: Verdict) {
        let holder = self.state.instance(turn.instance).holder;
        self.journal
            .note(Some(self.catalog.rules[turn.rule].span), || turn_record(turn, holder, verdict, event.amount.get()));
    }
}

#[inline]
fn turn_record(turn: Turn, holder: UnitRef, verdict: Verdict, amount: Number) -> Record {
    Record::Rule { rule: turn.rule, holder: holder.number, verdict, amount_before: amount, amount_after: amount }
}
