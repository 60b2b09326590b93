//! This module works the rules that hear other units into a phase.

use super::Run;
use super::rules::merge;
use crate::catalog::{Role, UnitRef};

use crate::world::event::{Event, Listeners};
use crate::world::scratch::HeldRule;
use crate::world::state::Listing;

/// This is what a phase's list rests on, if it leaves out the rules that are too far away to hear.
///
/// A rule's range is tested at its turn, so the rest of the list is made again whenever an earlier rule may have brought
/// one of them near.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Nearby {
    changes: u64,
    target: Option<UnitRef>,
    /// An instance of this age or more came after the phase began, and takes no part in it.
    next_age: u64,
}

impl Run<'_> {
    /// Works the rules that hear other units' events into the list from `start` on.
    #[inline(never)]
    pub(super) fn list_overhearing_rules(
        &mut self,
        start: usize,
        event: &Event,
        listeners: Listeners,
    ) -> Option<Nearby> {
        let (list, mut listing) = (&mut self.scratch.listed_rules, Listing::default());
        for role in [Role::Of, Role::By].into_iter().filter(|_| !event.is_private()) {
            self.state.list_overhearing(
                self.catalog,
                (listeners.of_role(role), event.subject(role)),
                list,
                &mut listing,
            );
        }
        merge(&mut list[start..]);
        self.scratch.count_effort(listing.effort);
        self.nearby(event, self.state.next_age).filter(|_| listing.is_partial)
    }

    /// Makes the list from `start` on again if it has gone stale, given the rule that has just run.
    #[inline(never)]
    pub(super) fn follow_nearby(
        &mut self,
        nearby: &mut Nearby,
        (start, latest): (usize, HeldRule),
        event: &Event,
        listeners: Listeners,
    ) {
        let Some(now) = self.nearby(event, nearby.next_age).filter(|now| now != nearby) else { return };
        *nearby = now;
        let overhears = |held: &HeldRule| self.catalog.rules[held.rule].hearing.is_some();
        self.scratch.listed_rules.extract_if(start.., |held| overhears(held)).for_each(drop);
        self.list_overhearing_rules(start, event, listeners);
        let turn = |held: &HeldRule| (held.rule, self.state.instance(held.instance).age);
        let has_no_turn = |held: &mut HeldRule| {
            self.catalog.rules[held.rule].hearing.is_some()
                && (turn(held) <= turn(&latest) || turn(held).1 >= now.next_age)
        };
        self.scratch.listed_rules.extract_if(start.., has_no_turn).for_each(drop);
    }

    fn nearby(&self, event: &Event, next_age: u64) -> Option<Nearby> {
        Some(Nearby { changes: self.state.crowd()?.changes(), target: event.target.get(), next_age })
    }
}
