//! The parts of a hit, each with its own amount and tags.
//!
//! An event has parts only from when it needs them: if it is dealt in several, or once a rule increases it, adds to it or
//! converts it. A hit of one part behaves as one with none.

use smallvec::SmallVec;

use super::event::Event;
use crate::catalog::{StageId, TagId};
use crate::number::{ArithmeticFault, Number};

/// Some tags, without repeats.
pub type TagList = SmallVec<[TagId; 4]>;

/// One part of a hit.
#[derive(Clone, Debug)]
pub struct Part {
    /// With every tag above them.
    pub tags: TagList,
    pub amount: Number,
    /// The sum of the `increased` and `reduced` lines of the stage under way.
    pub increase: Number,
    /// Its share of how far the pool moved.
    pub applied: Number,
    /// Whether the running rule sees it.
    pub is_seen: bool,
}

impl Part {
    pub fn new(amount: Number, tags: TagList) -> Self {
        Self { tags, amount: amount.max(Number::ZERO), increase: Number::ZERO, applied: Number::ZERO, is_seen: true }
    }
}

/// All the parts of one hit. There is always at least one.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub list: Vec<Part>,
    /// The tags after `as`, which an `extra` part has too.
    pub shared_tags: TagList,
    /// The stage of the rule that ran last.
    pub stage: Option<StageId>,
}

impl Parts {
    pub fn seen(&self) -> impl Iterator<Item = &Part> + Clone {
        self.list.iter().filter(|part| part.is_seen)
    }

    pub fn seen_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.list.iter_mut().filter(|part| part.is_seen)
    }

    pub fn total(&self) -> Number {
        sum(self.list.iter().map(|part| part.amount))
    }

    /// Has the event's amount, and what it applied, be those of the parts seen.
    pub fn show(&self, event: &Event) {
        event.amount.set(sum(self.seen().map(|part| part.amount)));
        event.unseen_delta.set(sum(self.list.iter().filter(|part| !part.is_seen).map(|part| part.applied)));
    }

    /// Sees the parts whose tags pass a test, and says whether there are any.
    pub fn see(&mut self, event: &Event, passes: impl Fn(&[TagId]) -> bool) -> bool {
        self.list.iter_mut().for_each(|part| part.is_seen = passes(&part.tags));
        self.show(event);
        self.seen().next().is_some()
    }

    /// Shares a sum among the parts seen, in proportion to their amounts, and hands each its share. The shares are of
    /// running totals, so that rounding loses nothing.
    pub fn share(&mut self, sum: Number, in_whole_points: bool, mut receive: impl FnMut(&mut Part, Number)) {
        let total: i128 = self.seen().map(|part| part.amount.wide()).sum();
        // A total too large for a number would overflow the product below.
        let excess = if total > Number::MAX.wide() { 7 } else { 0 };
        let grain = if in_whole_points { Number::SCALE } else { 1 };
        let (mut running, mut given) = (0, Number::ZERO);
        for part in self.seen_mut() {
            running += part.amount.wide();
            let grains = Number::from_ratio(sum.wide() * (running >> excess), (total >> excess) * i128::from(grain));
            let grains = grains.unwrap_or_else(ArithmeticFault::fallback).millionths();
            let due =
                if running == total { sum } else { Number::from_millionths(grains.saturating_mul(grain)).min(sum) };
            receive(part, due.saturating_sub(given));
            given = due;
        }
    }
}

/// The parts of the hits under way, innermost last. Finished lists are kept, so that a warm hit allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct PartStack {
    hits: Vec<Parts>,
    depth: u32,
}

impl PartStack {
    pub fn is_empty(&self) -> bool {
        self.depth == 0
    }

    /// Gives the innermost event an empty list of parts.
    pub fn open(&mut self, event: &Event, shared_tags: TagList) -> &mut Parts {
        self.depth += 1;
        event.parts.set(self.depth);
        if self.hits.len() < self.depth as usize {
            self.hits.push(Parts::default());
        }
        let parts = self.of_mut(event);
        parts.list.clear();
        parts.shared_tags = shared_tags;
        parts
    }

    /// Takes its parts from the innermost event that has some.
    pub fn close(&mut self, event: &Event) {
        debug_assert_eq!(event.parts.get(), self.depth, "an inner hit still has parts");
        self.depth = event.parts.take() - 1;
    }

    /// Gives the parts of an event that has some.
    pub fn of(&self, event: &Event) -> &Parts {
        &self.hits[event.parts.get() as usize - 1]
    }

    pub fn of_mut(&mut self, event: &Event) -> &mut Parts {
        &mut self.hits[event.parts.get() as usize - 1]
    }
}

/// Adds the tags that are not there yet.
pub fn add_tags(list: &mut TagList, tags: impl IntoIterator<Item = TagId>) {
    for tag in tags {
        if !list.contains(&tag) {
            list.push(tag);
        }
    }
}

fn sum(amounts: impl Iterator<Item = Number>) -> Number {
    amounts.fold(Number::ZERO, Number::saturating_add)
}
