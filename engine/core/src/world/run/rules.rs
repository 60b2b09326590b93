//! The phases of an event: which rules it meets, and in what order.

use super::instructions::Exit;
use super::{Attempt, Run, RunningBody};
use crate::catalog::{EventKind, EventName, Node, Phase, Refusal, Role, Rule};
use crate::journal::{Mark, Outcome, Record, Verdict};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::event::{Event, Listeners, Sender};
use crate::world::scratch::HeldRule;
use crate::world::state::{InstanceStatus, State, UnitRef};

impl Run<'_> {
    /// Raises an event of the game's own.
    pub fn raise(&mut self, name: EventName, target: UnitRef, amount: Number, sender: Sender) -> Outcome {
        let event = Event::new(EventKind::Custom, Some(name), Some(target), sender, amount);
        self.journalled(&event, |run| {
            run.before(&event, event.listeners(run.state))?;
            event.delta.set(event.amount.get());
            run.after(&event)
        })
    }

    /// Refuses the event if a `blocks` line matches it.
    #[inline(always)]
    pub(super) fn unless_blocked(&mut self, event: &Event, listeners: Listeners) -> Result<(), Refusal> {
        if listeners.in_phase(Phase::Blocks).is_empty() { Ok(()) } else { self.test_blocks(event) }
    }

    #[inline(never)]
    fn test_blocks(&mut self, event: &Event) -> Result<(), Refusal> {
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
    fn list_rules(&mut self, event: &Event, phase: Phase, listeners: Listeners) {
        let (state, list) = (&*self.state, &mut self.scratch.listed_rules);
        let start = list.len();
        let mut looked_at = list_hooks(list, state, event.source, (phase, Role::By), listeners);
        let middle = list.len();
        looked_at += list_hooks(list, state, event.target.get(), (phase, Role::Of), listeners);
        if middle > start && list.get(middle).is_some_and(|first_of| first_of.rule < list[middle - 1].rule) {
            merge(&mut list[start..]);
        }
        self.scratch.count_effort(looked_at);
    }

    /// Gives each rule of one phase its turn. This is the one way that a rule runs, at every journal level.
    #[inline(never)]
    fn run_phase(&mut self, event: &Event, phase: Phase, listeners: Listeners) {
        let start = self.scratch.listed_rules.len();
        self.list_rules(event, phase, listeners);
        let running = self.inner_body();
        let run = &mut self.inside(&running);
        let (rules, shows_causes) = (&run.catalog.rules, run.journal.shows_causes());
        let mut frame = Frame { event: Some(event), ..Frame::default() };
        let mut index = start;
        while let Some(&held) = run.scratch.listed_rules.get(index)
            && !run.scratch.is_cut()
        {
            index += 1;
            let rule = &rules[held.rule];
            if let Some(verdict) = run.reason_to_skip(held, rule, event, &running) {
                if shows_causes {
                    run.note_skip(held, event, verdict);
                }
                continue;
            }
            (frame.holder, frame.instance, frame.done) = (Some(held.holder), Some(held.instance), false);
            let mark = if shows_causes { run.open_turn(held, event, &frame) } else { Mark::UNRECORDED };
            let exit = run.with_locals(
                &rule.body,
                &mut frame,
                #[inline(always)]
                |run, frame| run.execute(&rule.body, &rule.body.code.instructions, running.depth, frame),
            );
            if shows_causes {
                run.close_turn(mark, event, exit != Exit::WhenFalse);
            }
        }
        run.scratch.listed_rules.truncate(start);
    }

    #[inline(always)]
    fn reason_to_skip(&self, held: HeldRule, rule: &Rule, event: &Event, running: &RunningBody) -> Option<Verdict> {
        match self.state.instance(held.instance).status {
            _ if event.prevented.get() => Some(Verdict::PhaseEnded),
            InstanceStatus::Removed => Some(Verdict::Removed),
            InstanceStatus::Resting => Some(Verdict::Resting),
            InstanceStatus::Active if rule.has_filter() && !event.passes(rule, &self.scratch.added_tags) => {
                Some(Verdict::TagsDiffer)
            }
            InstanceStatus::Active => (!running.begin_rule(held)).then_some(Verdict::StillRunning),
        }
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
        let mark = self.journal.open(Some(&rule.span), || turn_record(held, Verdict::WhenFalse, event.amount.get()));
        if let Some(when) = rule.when.as_ref().filter(|_| self.journal.explains()) {
            self.explain(Node::Condition(when), frame, Some(&rule.span));
        }
        mark
    }

    #[cold]
    #[inline(never)]
    fn close_turn(&mut self, mark: Mark, event: &Event, has_run: bool) {
        let Some(Record::Rule { verdict, amount_after, .. }) = self.journal.close(mark) else { return };
        if has_run {
            *verdict = if event.prevented.get() { Verdict::Prevented } else { Verdict::Ran };
            *amount_after = event.amount.get();
        } else if !self.journal.explains() {
            self.journal.forget_if_childless(mark);
        }
    }

    /// Journals a rule's turn that has no children.
    pub(super) fn note_verdict(&mut self, held: HeldRule, event: &Event, verdict: Verdict) {
        self.journal.note(Some(&self.catalog.rules[held.rule].span), || turn_record(held, verdict, event.amount.get()));
    }
}

/// Lists the rules that one of an event's units holds for it. Returns how many rules that unit holds in all.
#[inline(always)]
fn list_hooks(
    list: &mut Vec<HeldRule>,
    state: &State,
    unit: Option<UnitRef>,
    (phase, role): (Phase, Role),
    listeners: Listeners,
) -> usize {
    let (triggers @ 1.., Some(holder)) = (listeners.of_role(role), unit) else { return 0 };
    let hooks = &state.unit(holder).hooks;
    for hook in hooks.group(phase, role).iter().filter(|hook| hook.is_among(triggers)) {
        list.push(HeldRule { rule: hook.rule, instance: hook.instance, holder });
    }
    hooks.count()
}

/// Merges the source's rules with the target's. Each part is in order already and no rule is in both, so a stable sort
/// keeps the older instance first.
#[inline(never)]
fn merge(rules: &mut [HeldRule]) {
    rules.sort_by_key(|held| held.rule);
}

#[inline]
fn turn_record(held: HeldRule, verdict: Verdict, amount: Number) -> Record {
    Record::Rule { rule: held.rule, holder: held.holder.number, verdict, amount_before: amount, amount_after: amount }
}
