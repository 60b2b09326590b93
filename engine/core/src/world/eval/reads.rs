//! The bookkeeping of one read of a stat and all the reads inside it: its depth, its cycles, and what may be cached.
//!
//! Cycles are found as in Tarjan's algorithm, so that every stat on one reads 0 wherever the read began. A value that
//! cannot be cached is remembered until the outermost read ends, so that no read takes exponential time.

use rustc_hash::FxHashMap;

use super::{Eval, Own};
use crate::catalog::{AbilityId, MAX_STAT_DEPTH, StatId};
use crate::journal::Fault;
use crate::number::Number;
use crate::world::state::UnitRef;

/// What is being read, with its unit's slot. A count of charges can be on a cycle just as a stat can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Stat(u32, StatId),
    Charges(u32, AbilityId),
}

#[derive(Clone, Debug, Default)]
pub struct Reads {
    /// The reads under way, outermost first.
    stack: Vec<Reading>,
    remembered: FxHashMap<Subject, Remembered>,
    /// Finished reads on a cycle through one that is still under way, each with its `order`.
    open: Vec<(u32, Subject)>,
    begun: u32,
    effort_before: u64,
    /// A limit was passed, so the outermost read gives 0.
    pub abandoned: bool,
}

#[derive(Clone, Copy, Debug)]
struct Reading {
    subject: Subject,
    order: u32,
    /// The `order` of the earliest read that this one leads back to.
    leads_back_to: Option<u32>,
    /// How deep the reads inside it went.
    below: u32,
    cacheable: bool,
}

#[derive(Clone, Copy, Debug)]
struct Remembered {
    value: Number,
    height: u32,
    leads_back_to: Option<u32>,
}

impl Reads {
    #[inline]
    pub fn is_under_way(&self) -> bool {
        !self.stack.is_empty()
    }

    #[inline]
    pub fn effort_before(&self) -> Option<u64> {
        self.is_under_way().then_some(self.effort_before)
    }

    /// Keeps the read under way out of the cache. Returns whether there is one.
    #[inline]
    pub fn spoil(&mut self) -> bool {
        self.stack.last_mut().map(|reading| reading.cacheable = false).is_some()
    }

    /// Tells the read under way of one that has finished inside it.
    #[inline]
    fn absorb(&mut self, height: u32, leads_back_to: Option<u32>) {
        if let Some(outer) = self.stack.last_mut() {
            outer.below = outer.below.max(height);
            if let Some(order) = leads_back_to {
                outer.leads_back_to = Some(outer.leads_back_to.map_or(order, |earlier| earlier.min(order)));
            }
        }
    }
}

impl Eval<'_> {
    #[inline]
    pub fn stat(&mut self, unit: UnitRef, stat: StatId) -> Number {
        match self.state.stats.get(unit, stat).get() {
            Some(value) if !self.scratch.reads.is_under_way() => value,
            cached => self.read_stat(unit, stat, cached),
        }
    }

    #[inline(never)]
    fn read_stat(&mut self, unit: UnitRef, stat: StatId, cached: Option<Number>) -> Number {
        if !self.scratch.reads.is_under_way()
            && let Some(value) = Own::new(self.catalog, self.state, unit).fresh_stat(stat)
        {
            return value;
        }
        let plan = &self.catalog.plans.stat_plans[stat];
        // The cache is used only where computing afresh could not pass the nesting limit, so it cannot hide that fault.
        let fits = self.scratch.reads.stack.len() as u32 + plan.height <= MAX_STAT_DEPTH;
        let value = match cached {
            Some(value) if fits => value,
            _ => match self
                .tracked(Subject::Stat(unit.slot, stat), fits && !plan.volatile, |eval| eval.fresh_stat(unit, stat))
            {
                (value, true) => {
                    self.state.stats.get(unit, stat).set(value);
                    value
                }
                (value, false) => return value,
            },
        };
        self.scratch.reads.absorb(plan.height, None);
        value
    }

    /// Computes a value as one read. Returns it, and whether it may be cached.
    #[inline]
    pub(super) fn tracked(
        &mut self,
        subject: Subject,
        cacheable: bool,
        compute: impl FnOnce(&mut Self) -> Number,
    ) -> (Number, bool) {
        if !self.scratch.reads.is_under_way() {
            (self.scratch.reads.begun, self.scratch.reads.effort_before) = (0, self.scratch.effort);
        } else if let Some(value) = self.known(subject) {
            self.scratch.reads.spoil();
            return (value, false);
        }
        let reads = &mut self.scratch.reads;
        reads.begun = reads.begun.wrapping_add(1);
        reads.stack.push(Reading { subject, order: reads.begun, leads_back_to: None, below: 0, cacheable });
        let value = compute(self);
        match self.scratch.reads.stack.pop() {
            Some(reading) if !reading.cacheable => (self.finish_uncacheable(reading, value), false),
            _ => (value, true),
        }
    }

    /// The value of an inner read that must not or need not be computed.
    #[inline]
    fn known(&mut self, subject: Subject) -> Option<Number> {
        let reads = &self.scratch.reads;
        let under_way = reads.stack.iter().find(|reading| reading.subject == subject);
        let known = match under_way {
            Some(reading) => Some(Remembered { value: Number::ZERO, height: 0, leads_back_to: Some(reading.order) }),
            None if reads.remembered.is_empty() => None,
            None => reads.remembered.get(&subject).copied(),
        };
        if reads.stack.len() as u32 + known.map_or(1, |known| known.height) > MAX_STAT_DEPTH {
            self.scratch.abandon_read(Fault::StatsTooDeep);
        }
        if self.scratch.must_stop() {
            return Some(Number::ZERO);
        }
        let known = known?;
        if known.leads_back_to.is_some() {
            self.scratch.fault(Fault::StatCycle);
        }
        self.scratch.reads.absorb(known.height, known.leads_back_to);
        Some(known.value)
    }

    #[inline(never)]
    fn finish_uncacheable(&mut self, reading: Reading, value: Number) -> Number {
        self.scratch.exert(8);
        let reads = &mut self.scratch.reads;
        let value = if reading.leads_back_to.is_some() || reads.abandoned { Number::ZERO } else { value };
        if !reads.spoil() {
            reads.abandoned = false;
            reads.open.clear();
            if !reads.remembered.is_empty() {
                reads.remembered.clear();
            }
            return value;
        }
        let leads_back_to = reading.leads_back_to.filter(|&order| order < reading.order);
        if leads_back_to.is_some() {
            reads.open.push((reading.order, reading.subject));
        } else {
            while let Some((_, closed)) = reads.open.pop_if(|(order, _)| *order > reading.order) {
                reads.remembered.entry(closed).and_modify(|known| known.leads_back_to = None);
            }
        }
        let height = reading.below + 1;
        reads.remembered.insert(reading.subject, Remembered { value, height, leads_back_to });
        reads.absorb(height, leads_back_to);
        value
    }
}
