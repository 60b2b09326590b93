//! The phases of an event: which rules it meets, and in what order.

use super::instructions::Exit;
use super::overhearing::Nearby;
use super::{Attempt, Run, RunningBody};
use crate::catalog::{EventId, EventKind, EventName, Node, Phase, PointKind, Refusal, Role, Rule};
use crate::journal::{Mark, Outcome, Record, Verdict};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Listeners, Sender};
use crate::world::scratch::HeldRule;
use crate::world::state::{InstanceStatus, UnitRef, Value};

impl Run<'_> {
    /// Raises an event of the game's own. Each value comes with its index, and the others have their defaults.
    pub fn raise(
        &mut self,
        id: EventId,
        target: UnitRef,
        amount: Number,
        sender: Sender,
        values: impl IntoIterator<Item = (u32, Value)>,
    ) -> Outcome {
        let event = Event::new(EventKind::Custom, Some(EventName::Custom(id)), Some(target), sender, amount);
        let (declared, start) = (&self.catalog.events[id].values, self.scratch.locals.len());
        event.values.set(start);
        self.scratch.count_effort(declared.iter().map(|value| 1 + value.default.members().len()).sum());
        self.scratch.locals.extend(declared.iter().map(|value| value.default.clone()));
        values.into_iter().for_each(|(index, value)| self.scratch.locals[start + index as usize] = value);
        let outcome = self.journalled(&event, |run| {
            run.before(&event, event.listeners(run.state))?;
            event.delta.set(event.amount.get());
            for (declared, value) in declared.iter().zip(&run.scratch.locals[start..]) {
                run.journal.note(event.origin, || {
                    Record::Carried(declared.name.text.clone(), run.state.export(run.catalog, value))
                });
            }
            run.after(&event)
        });
        self.scratch.locals.truncate(start);
        outcome
    }

    /// Refuses the event if a `blocks` line matches it.
    #[inline(always)]
    pub(super) fn unless_blocked(&mut self, event: &Event, listeners: Listeners) -> Result<(), Refusal> {
        if listeners.in_phase(Phase::Blocks).is_empty() { Ok(()) } else { self.test_blocks(event) }
    }

    #[inline(never)]
    fn test_blocks(&mut self, event: &Event) -> Result<(), Refusal> {
        if event.has_parts() {
            return self.block_parts(event);
        }
        let Some(blocker) = self.read(event.origin, |eval| eval.blocker(event)) else { return Ok(()) };
        self.note_verdict(blocker, event, Verdict::Blocked);
        Err(Refusal::Blocked)
    }

    /// Runs the event's `before` rules.
    #[inline(always)]
    pub(super) fn before(&mut self, event: &Event, listeners: Listeners) -> Result<(), Refusal> {
        self.phase(event, Phase::Before, listeners);
        if event.prevented.get() { Err(Refusal::Prevented) } else { Ok(()) }
    }

    /// Runs the event's `after` rules.
    #[inline(always)]
    pub(super) fn after(&mut self, event: &Event) -> Attempt {
        self.after_among(event, event.listeners(self.state))
    }

    /// Runs the event's `after` rules, given listeners that are up to date.
    #[inline(always)]
    pub(super) fn after_among(&mut self, event: &Event, listeners: Listeners) -> Attempt {
        self.phase(event, Phase::After, listeners);
        Ok(Outcome::Done)
    }

    #[inline(always)]
    fn phase(&mut self, event: &Event, phase: Phase, listeners: Listeners) {
        debug_assert_eq!(listeners, event.listeners(self.state), "the listeners are stale");
        if !listeners.in_phase(phase).is_empty() {
            self.run_phase(event, phase, listeners.in_phase(phase));
        }
    }

    /// Lists the source's rules and the target's as one, in running order. The list is a copy, because it is fixed as the
    /// phase starts, while the rules on it may apply and remove effects.
    #[inline(always)]
    fn list_rules(&mut self, event: &Event, phase: Phase, listeners: Listeners) -> Option<Nearby> {
        let (state, list) = (&*self.state, &mut self.scratch.listed_rules);
        let start = list.len();
        let mut looked_at = state.list_hooks(list, event.source, (phase, Role::By), listeners.of_role(Role::By));
        let middle = list.len();
        looked_at += state.list_hooks(list, event.target.get(), (phase, Role::Of), listeners.of_role(Role::Of));
        if middle > start && list.get(middle).is_some_and(|first_of| first_of.rule < list[middle - 1].rule) {
            merge(&mut list[start..]);
        }
        self.scratch.count_effort(looked_at);
        listeners.any_in(state.overhearing.triggers()).then(|| self.list_overhearing_rules(start, event, listeners))?
    }

    /// Gives each rule of one phase its turn. This is the one way that a rule runs, at every journal level.
    #[inline(never)]
    fn run_phase(&mut self, event: &Event, phase: Phase, listeners: Listeners) {
        let start = self.scratch.listed_rules.len();
        let mut nearby = self.list_rules(event, phase, listeners);
        let running = self.inner_body(None, None);
        let run = &mut self.inside(&running);
        let (rules, shows_causes) = (&run.catalog.rules, run.journal.shows_causes());
        let mut frame = Frame { event: Some(event), ..Frame::default() };
        let mut index = start;
        while let Some(&held) = run.scratch.listed_rules.get(index)
            && !run.scratch.is_cut()
        {
            run.scratch.count_cost(1);
            index += 1;
            let rule = &rules[held.rule];
            if let Some(verdict) = run.reason_to_skip(held, rule, event, &running) {
                if shows_causes {
                    run.note_skip(held, event, verdict);
                }
                continue;
            }
            (frame.holder, frame.instance, frame.outcome) = (Some(held.holder), Some(held.instance), None);
            let mark = if shows_causes { run.open_turn(held, event, &frame) } else { Mark::UNRECORDED };
            let exit = run.with_locals(
                &rule.body,
                &mut frame,
                #[inline(always)]
                |run, frame| run.execute(&rule.body, &rule.body.code.instructions, running.depth, frame),
            );
            if event.has_parts() {
                run.end_turn_on_parts(rule, event);
            }
            if shows_causes {
                run.close_turn(mark, event, exit != Exit::WhenFalse);
            }
            if let Some(nearby) = &mut nearby {
                run.follow_nearby(nearby, (index, held), event, listeners);
            }
        }
        run.scratch.listed_rules.truncate(start);
        if event.has_parts() {
            run.end_phase_on_parts(phase, event);
        }
    }

    #[inline(always)]
    fn reason_to_skip(&mut self, held: HeldRule, rule: &Rule, event: &Event, running: &RunningBody) -> Option<Verdict> {
        match self.state.status(held.instance) {
            _ if event.prevented.get() => return Some(Verdict::PhaseEnded),
            InstanceStatus::Removed => return Some(Verdict::Removed),
            InstanceStatus::Resting => return Some(Verdict::Resting),
            InstanceStatus::Active => {}
        }
        if event.has_parts() || (rule.is_filtered && rule.has_live_filter()) {
            if let Err(verdict) = self.test_filter(held, rule, event) {
                return Some(verdict);
            }
        } else if rule.is_filtered && !event.passes(rule, &self.scratch.added_tags) {
            return Some(Verdict::TagsDiffer);
        }
        if running.begin_rule(held, rule) {
            return None;
        }
        self.catalog.trace.iter().for_each(|trace| trace.reach_point(rule.span, PointKind::StillRunning));
        Some(Verdict::StillRunning)
    }

    /// Tests a filter that has something to evaluate, or that picks among an event's parts.
    #[inline(never)]
    fn test_filter(&mut self, held: HeldRule, rule: &Rule, event: &Event) -> Result<(), Verdict> {
        if event.has_parts() {
            self.begin_turn_on_parts(rule, event);
        }
        let frame = Frame { event: Some(event), ..Frame::inside(held.instance, held.holder) };
        self.read(Some(&rule.span), |eval| eval.test_filter(rule, event, &frame))
    }

    /// Journals why a rule did not run. A rule for another pool, effect or ability is not worth a word.
    #[cold]
    #[inline(never)]
    fn note_skip(&mut self, held: HeldRule, event: &Event, verdict: Verdict) {
        let is_about_it = self.catalog.rules[held.rule].name.is_none_or(|name| event.name == Some(name));
        if is_about_it && (self.journal.explains() || verdict == Verdict::StillRunning) {
            self.note_verdict(held, event, verdict);
        }
    }

    /// Opens the entry of a rule's turn, with the values that its `when` reads if they are wanted.
    #[cold]
    #[inline(never)]
    fn open_turn(&mut self, held: HeldRule, event: &Event, frame: &Frame) -> Mark {
        let rule = &self.catalog.rules[held.rule];
        let amount = self.whole_amount(event);
        let mark = self.journal.open(Some(&rule.span), || turn_record(held, Verdict::WhenFalse, [amount; 2]));
        if let Some(when) = rule.when.as_ref().filter(|_| self.journal.explains()) {
            self.explain(Node::Condition(when), frame, Some(&rule.span));
        }
        mark
    }

    #[cold]
    #[inline(never)]
    fn close_turn(&mut self, mark: Mark, event: &Event, has_run: bool) {
        let amount = self.whole_amount(event);
        let Some(Record::Rule { verdict, amount_after, .. }) = self.journal.close(mark) else { return };
        if has_run {
            *verdict = if event.prevented.get() { Verdict::Prevented } else { Verdict::Ran };
            *amount_after = amount;
        } else if !self.journal.explains() {
            self.journal.forget_if_childless(mark);
        }
    }

    /// Journals a rule's turn that has no children.
    pub(super) fn note_verdict(&mut self, held: HeldRule, event: &Event, verdict: Verdict) {
        self.note_turn(held, verdict, [self.whole_amount(event); 2]);
    }

    /// Journals such a turn, with the event's amount before and after it.
    pub(super) fn note_turn(&mut self, held: HeldRule, verdict: Verdict, amounts: [Number; 2]) {
        self.journal.note(Some(&self.catalog.rules[held.rule].span), || turn_record(held, verdict, amounts));
    }
}

/// Merges the source's rules with the target's. Each part is in order already and no rule is in both, so a stable sort
/// keeps the older instance first.
#[inline(never)]
pub(super) fn merge(rules: &mut [HeldRule]) {
    rules.sort_by_key(|held| held.rule);
}

#[inline]
fn turn_record(held: HeldRule, verdict: Verdict, [amount_before, amount_after]: [Number; 2]) -> Record {
    Record::Rule { rule: held.rule, holder: held.holder.number, verdict, amount_before, amount_after }
}
