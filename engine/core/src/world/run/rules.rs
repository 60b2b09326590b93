//! The phases of an event: which rules it meets, and in what order.

use super::{Attempt, Run};
use crate::catalog::{Action, EventKind, EventName, Line, Node, Operation, Phase, Refusal, Rule};
use crate::journal::{Outcome, Record, Verdict};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Sender, of_triggers};
use crate::world::limits::MAX_BODY_DEPTH;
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
        if self.listeners(event, Phase::Blocks) == (0, 0) {
            return Ok(());
        }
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

    /// Whether either unit holds any rule or `blocks` line for this kind of event.
    #[inline(always)]
    pub(super) fn is_heard(&self, kind: EventKind, target: UnitRef, source: Option<UnitRef>) -> bool {
        let by = source.map_or(0, |source| self.state.unit(source).triggers);
        (self.state.unit(target).triggers | by >> 1) & of_triggers(kind) != 0
    }

    #[inline]
    pub(super) fn listens_before(&self, event: &Event) -> bool {
        self.listeners(event, Phase::Before) != (0, 0)
    }

    #[inline(always)]
    fn phase(&mut self, event: &Event, phase: Phase) {
        let (of, by) = self.listeners(event, phase);
        if of | by != 0 {
            self.run_phase(event, of, by);
        }
    }

    /// The triggers of this phase for which the target holds a rule, and those for which the source does.
    #[inline(always)]
    fn listeners(&self, event: &Event, phase: Phase) -> (u64, u64) {
        let (of, by) = event.triggers(phase);
        let held = |unit: Option<UnitRef>| unit.map_or(0, |unit| self.state.unit(unit).triggers);
        (of & held(event.target.get()), by & held(event.source))
    }

    #[inline(never)]
    fn run_phase(&mut self, event: &Event, of: u64, by: u64) {
        let start = self.scratch.turns.len();
        self.line_up(event.target.get(), of, start);
        self.line_up(event.source, by, start);
        let turns = start..self.scratch.turns.len();
        if self.journal.shows_causes() {
            turns.for_each(|index| self.take_journalled_turn(self.scratch.turns[index], event));
        } else {
            let mut frame = Frame { event: Some(event), ..Frame::default() };
            for index in turns {
                let turn = self.scratch.turns[index];
                let rule = &self.catalog.rules[turn.rule];
                if self.scratch.cut || event.prevented.get() {
                    break;
                }
                if self.reason_to_skip(turn, rule, event).is_none() {
                    self.take_turn(turn, rule, &mut frame);
                }
            }
        }
        self.scratch.turns.truncate(start);
    }

    /// Merges a unit's rules for these triggers into the turns from `start` on.
    #[inline(always)]
    fn line_up(&mut self, unit: Option<UnitRef>, triggers: u64, start: usize) {
        let Some(unit) = unit.filter(|_| triggers != 0) else { return };
        let (hooks, merges) = (self.state.unit(unit).hooks.as_slice(), self.scratch.turns.len() > start);
        self.scratch.exert(hooks.len());
        let turns = &mut self.scratch.turns;
        for hook in hooks.iter().filter(|hook| hook.is_among(triggers)) {
            turns.push(Turn { rule: hook.rule, instance: hook.instance, holder: unit });
        }
        // A unit's hooks are in order already, and no rule is in both lists, so a stable sort keeps the older first.
        match &mut turns[start..] {
            _ if !merges => {}
            [first, second] if first.rule > second.rule => std::mem::swap(first, second),
            [_, _] => {}
            several => several.sort_by_key(|turn| turn.rule),
        }
    }

    /// Runs a rule if its `when` holds, and says whether it did.
    #[inline(always)]
    fn take_turn(&mut self, turn: Turn, rule: &Rule, frame: &mut Frame) -> bool {
        (frame.holder, frame.instance) = (Some(turn.holder), Some(turn.instance));
        (frame.it, frame.done) = (None, false);
        if !self.read(Some(&rule.span), |eval| eval.allows(rule.when.as_ref(), frame)) {
            return false;
        }
        match rule.body.lines.as_slice() {
            // Most `before` rules are one such line. It can set off no other rule, so nothing need know that it is running.
            [line @ Line { operation: Operation::Action(Action::Alter(alteration)), .. }]
                if !alteration.can_raise_events() && self.scratch.depth < MAX_BODY_DEPTH =>
            {
                if self.spend_on(line) {
                    self.scratch.stirred = true;
                    self.alter(alteration, frame, Some(&line.span));
                }
            }
            _ => {
                self.scratch.running_rules.push(turn);
                self.run_body_in(&rule.body, frame);
                self.scratch.running_rules.pop();
            }
        }
        true
    }

    #[inline(never)]
    fn take_journalled_turn(&mut self, turn: Turn, event: &Event) {
        let rule = &self.catalog.rules[turn.rule];
        if self.scratch.cut || rule.name.is_some_and(|name| event.name != Some(name)) {
            return;
        }
        let phase_ended = event.prevented.get().then_some(Verdict::PhaseEnded);
        if let Some(verdict) = phase_ended.or_else(|| self.reason_to_skip(turn, rule, event)) {
            if self.journal.explains() || verdict == Verdict::StillRunning {
                self.note_turn(turn, event, verdict);
            }
            return;
        }
        let mut frame = Frame { event: Some(event), ..Frame::inside(turn.instance, turn.holder) };
        let mark = self.journal.open(Some(&rule.span), || turn_record(turn, Verdict::WhenFalse, event.amount.get()));
        if let Some(when) = rule.when.as_ref().filter(|_| self.journal.explains()) {
            self.explain(Node::Condition(when), &frame, Some(&rule.span));
        }
        let ran = self.take_turn(turn, rule, &mut frame);
        if let Some(Record::Rule { verdict, amount_after, .. }) = self.journal.close(mark) {
            if ran {
                *verdict = if event.prevented.get() { Verdict::Prevented } else { Verdict::Ran };
                *amount_after = event.amount.get();
            } else if !self.journal.explains() {
                self.journal.forget_if_childless(mark);
            }
        }
    }

    #[inline(always)]
    fn reason_to_skip(&mut self, turn: Turn, rule: &Rule, event: &Event) -> Option<Verdict> {
        // The instance is likely far away in memory, so it is looked at only when there is reason to.
        let instance = || self.state.instance(turn.instance);
        if self.state.has_ended_slots() && !instance().held {
            Some(Verdict::Removed)
        } else if self.state.unit(turn.holder).resting && self.state.rests(self.catalog, instance()) {
            Some(Verdict::Resting)
        } else if !self.eval().passes_filter(rule, event) {
            Some(Verdict::TagsDiffer)
        } else {
            self.scratch
                .running_rules
                .iter()
                .any(|running| running.rule == turn.rule && running.instance == turn.instance)
                .then_some(Verdict::StillRunning)
        }
    }

    pub(super) fn note_turn(&mut self, turn: Turn, event: &Event, verdict: Verdict) {
        self.journal.note(Some(&self.catalog.rules[turn.rule].span), || turn_record(turn, verdict, event.amount.get()));
    }
}

#[inline]
fn turn_record(turn: Turn, verdict: Verdict, amount: Number) -> Record {
    Record::Rule { rule: turn.rule, holder: turn.holder.number, verdict, amount_before: amount, amount_after: amount }
}
