//! Whether a rule or a `blocks` line meets an event: its name, its side, and its tags.

use super::{Eval, Frame};
use crate::catalog::{Hearing, Phase, Role, Rule, TagId, TagsExpr};
use crate::journal::Verdict;
use crate::world::event::Event;
use crate::world::scratch::HeldRule;
use crate::world::state::{InstanceStatus, Listing, UnitRef};

impl<'a> Eval<'a> {
    /// Tests all of a rule's filter but its `when`. Of an event with parts, the rule then sees those that pass.
    pub fn test_filter(&mut self, rule: &Rule, event: &Event, frame: &Frame) -> Result<(), Verdict> {
        if rule.name.is_some_and(|name| event.name != Some(name)) {
            return Err(Verdict::TagsDiffer);
        }
        let subject = event.subject(rule.trigger.role);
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
        let start = self.list_blocks_lines(event);
        let found = (start..self.scratch.listed_rules.len())
            .find(|&index| self.is_blocked_by(self.scratch.listed_rules[index], event));
        let found = found.map(|index| self.scratch.listed_rules[index]);
        self.scratch.listed_rules.truncate(start);
        found
    }

    /// Lists the `blocks` lines for this kind of event: its target's, its source's, and then those that hear others.
    /// Returns where they start among the listed rules.
    pub fn list_blocks_lines(&mut self, event: &Event) -> usize {
        let (state, listeners) = (self.state, event.listeners(self.state).in_phase(Phase::Blocks));
        let (list, mut listing) = (&mut self.scratch.listed_rules, Listing::default());
        let start = list.len();
        for role in [Role::Of, Role::By] {
            listing.effort +=
                state.list_hooks(list, event.subject(role), (Phase::Blocks, role), listeners.of_role(role));
        }
        for role in [Role::Of, Role::By].into_iter().filter(|_| !event.is_private()) {
            state.list_overhearing(self.catalog, (listeners.of_role(role), event.subject(role)), list, &mut listing);
        }
        self.scratch.count_effort(listing.effort);
        start
    }

    /// Whether a `blocks` line matches the event, or some of its parts.
    pub fn is_blocked_by(&mut self, held: HeldRule, event: &Event) -> bool {
        let (rule, frame) =
            (&self.catalog.rules[held.rule], Frame { event: Some(event), ..Frame::inside(held.instance, held.holder) });
        self.state.status(held.instance) == InstanceStatus::Active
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
        self.side_test(holder, hearing.side)(subject, state.unit(subject))
            && hearing.within.as_ref().is_none_or(|range| {
                state.unit(holder).position.is_within(self.number(range, frame), state.unit(subject).position)
            })
    }
}
