//! Whether a rule or a `blocks` line meets an event: its name, its side, and its tags.

use super::{Eval, Frame};
use crate::catalog::{Hearing, Phase, Role, Rule, TagId, TagsExpr};
use crate::journal::Verdict;
use crate::world::event::Event;
use crate::world::scratch::HeldRule;
use crate::world::state::{InstanceStatus, UnitRef};

impl<'a> Eval<'a> {
    /// Tests all of a rule's filter but its `when`. Of an event with parts, the rule then sees those that pass.
    pub fn test_filter(&mut self, rule: &Rule, event: &Event, frame: &Frame) -> Result<(), Verdict> {
        if rule.name.is_some_and(|name| event.name != Some(name)) {
            return Err(Verdict::TagsDiffer);
        }
        let subject = if rule.trigger.role == Role::Of { event.target.get() } else { event.source };
        if rule.hearing.as_ref().is_some_and(|hearing| !self.hears(hearing, subject, frame)) {
            return Err(Verdict::OutOfReach);
        }
        let passes = self.tag_test(&rule.having, &rule.lacking, frame);
        let sees_any = match event.has_parts() {
            true => self.scratch.parts.of_mut(event).see(event, passes),
            false => passes(&self.scratch.added_tags.all(event.tags())),
        };
        sees_any.then_some(()).ok_or(Verdict::TagsDiffer)
    }

    /// Evaluates a `having` and a `lacking`, and gives the test that they make.
    pub(super) fn tag_test(
        &mut self,
        having: &TagsExpr,
        lacking: &TagsExpr,
        frame: &Frame,
    ) -> impl Fn(&[TagId]) -> bool + use<> {
        let ((having, has_none), (lacking, _)) = (self.tested_tags(having, frame), self.tested_tags(lacking, frame));
        move |tags| {
            !has_none && having.iter().all(|tag| tags.contains(tag)) && !lacking.iter().any(|tag| tags.contains(tag))
        }
    }

    /// Whether the event, or a part of it that the running rule sees, has the tag.
    pub(super) fn event_is(&self, event: &Event, tag: TagId) -> bool {
        match event.has_parts() {
            true => self.scratch.parts.of(event).seen().any(|part| part.tags.contains(&tag)),
            false => self.scratch.added_tags.contains(event.tags(), tag),
        }
    }

    /// Finds a `blocks` line that refuses an event with no parts.
    #[inline]
    pub fn blocker(&mut self, event: &Event) -> Option<HeldRule> {
        if event.listeners(self.state).in_phase(Phase::Blocks).is_empty() { None } else { self.find_blocker(event) }
    }

    #[inline(never)]
    fn find_blocker(&mut self, event: &Event) -> Option<HeldRule> {
        self.blocks_lines(event).find(|&held| self.is_blocked_by(held, event))
    }

    /// Lists the `blocks` lines for this kind of event: its target's, its source's, and then those that hear others.
    pub fn blocks_lines(&mut self, event: &Event) -> impl Iterator<Item = HeldRule> + use<'a> {
        let (state, listeners) = (self.state, event.listeners(self.state).in_phase(Phase::Blocks));
        let hooks_of = |unit: Option<UnitRef>| unit.map(|unit| &state.unit(unit).hooks);
        let overhearing = Some(&state.overhearing).filter(|_| !event.is_private());
        let groups = [
            (hooks_of(event.target.get()), Role::Of),
            (hooks_of(event.source), Role::By),
            (overhearing, Role::Of),
            (overhearing, Role::By),
        ];
        let groups = groups
            .into_iter()
            .filter_map(move |(hooks, role)| Some((hooks.filter(|_| listeners.of_role(role) != 0)?, role)));
        self.scratch.count_effort(groups.clone().map(|(hooks, _)| hooks.count()).sum());
        groups.flat_map(move |(hooks, role)| {
            let hooks =
                hooks.group(Phase::Blocks, role).iter().filter(move |hook| hook.is_among(listeners.of_role(role)));
            hooks.map(|hook| HeldRule {
                rule: hook.rule,
                instance: hook.instance,
                holder: state.instance(hook.instance).holder,
            })
        })
    }

    /// Whether a `blocks` line matches the event, or some of its parts.
    pub fn is_blocked_by(&mut self, held: HeldRule, event: &Event) -> bool {
        let (rule, frame) =
            (&self.catalog.rules[held.rule], Frame { event: Some(event), ..Frame::inside(held.instance, held.holder) });
        self.state.instance(held.instance).status == InstanceStatus::Active
            && self.at(&rule.span, |eval| {
                let passes = match event.has_parts() || rule.has_live_filter() {
                    true => eval.test_filter(rule, event, &frame).is_ok(),
                    false => event.passes(rule, &eval.scratch.added_tags),
                };
                passes && eval.allows(rule.when.as_ref(), &frame)
            })
    }

    /// Whether a unit is on a rule's side and within its range, be it dead or alive.
    fn hears(&mut self, hearing: &Hearing, subject: Option<UnitRef>, frame: &Frame) -> bool {
        let state = self.state;
        let (Some(holder), Some(subject)) = (frame.holder, state.live(subject)) else { return false };
        self.side_test(holder, hearing.side)(subject)
            && hearing.within.as_ref().is_none_or(|range| {
                state.unit(holder).position.is_within(self.number(range, frame), state.unit(subject).position)
            })
    }
}
