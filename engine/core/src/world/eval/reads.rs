//! The bookkeeping of one read of a stat and all the reads inside it: its depth, its cycles, and what may be cached.
//!
//! Cycles are found as in Tarjan's algorithm, so that every stat on one reads 0 wherever the read began. A value that
//! cannot be cached is remembered until the outermost read ends, so that no read takes exponential time.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::Eval;
use crate::catalog::{AbilityId, MAX_STAT_DEPTH, StatId};
use crate::journal::Fault;
use crate::number::Number;
use crate::world::limits::MAX_READ_EFFORT;
use crate::world::scratch::Note;
use crate::world::state::UnitRef;

/// What is being read, with its unit's slot. A count of charges can be on a cycle just as a stat can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Stat(u32, StatId),
    Charges(u32, AbilityId),
}

/// What the reads inside one outermost read share.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    remembered: FxHashMap<Subject, Remembered>,
    /// The finished reads on a cycle through one that is still under way, each with its `order`.
    open: Vec<(u32, Subject)>,
    /// How many reads have begun.
    begun: u32,
    effort_before: u64,
    /// Whether a limit was passed, so that the outermost read gives 0.
    is_abandoned: bool,
}

/// A read that is under way. It lives on the call stack, so that reading allocates nothing.
pub struct Reading<'a> {
    subject: Subject,
    outer: Option<&'a Reading<'a>>,
    /// How many reads are under way, this one included.
    depth: u32,
    /// Its place among the reads in the order that they began.
    order: u32,
    /// The `order` of the earliest read that this one leads back to.
    leads_back_to: Cell<Option<u32>>,
    /// How deep the reads inside it went.
    below: Cell<u32>,
    is_cacheable: Cell<bool>,
}

/// A finished read whose value could not be cached.
#[derive(Clone, Copy, Debug)]
struct Remembered {
    value: Number,
    height: u32,
    leads_back_to: Option<u32>,
}

impl Eval<'_> {
    #[inline(always)]
    pub fn stat(&mut self, unit: UnitRef, stat: StatId) -> Number {
        match self.state.cached_stat(unit, stat) {
            Some(value) if self.reading.is_none() => value,
            cached => self.read_stat(unit, stat, cached),
        }
    }

    #[inline(never)]
    fn read_stat(&mut self, unit: UnitRef, stat: StatId, cached: Option<Number>) -> Number {
        let plan = &self.catalog.plans.stat_plans[stat];
        // The cache is used only where computing afresh could not pass the nesting limit, so it cannot hide that fault.
        let fits = self.read_depth() + plan.height <= MAX_STAT_DEPTH;
        let value = match cached {
            Some(value) if fits => value,
            _ => {
                let subject = Subject::Stat(unit.slot, stat);
                let (value, is_cacheable) =
                    self.track(subject, fits && !plan.volatile, |eval| eval.fresh_stat(unit, stat));
                if !is_cacheable {
                    return value;
                }
                self.state.cache_stat(unit, stat, value);
                value
            }
        };
        self.note_inner_read(plan.height, None);
        value
    }

    /// Computes a value as one read. Returns it, and whether it may be cached.
    #[inline(always)]
    pub(super) fn track(
        &mut self,
        subject: Subject,
        is_cacheable: bool,
        compute: impl FnOnce(&mut Eval) -> Number,
    ) -> (Number, bool) {
        if self.reading.is_none() {
            (self.scratch.reads.begun, self.scratch.reads.effort_before) = (0, self.scratch.effort());
        } else if let Some(value) = self.known_value(subject) {
            self.mark_uncacheable();
            return (value, false);
        }
        self.scratch.reads.begun = self.scratch.reads.begun.wrapping_add(1);
        let reading = Reading {
            subject,
            outer: self.reading,
            depth: self.read_depth() + 1,
            order: self.scratch.reads.begun,
            leads_back_to: Cell::new(None),
            below: Cell::new(0),
            is_cacheable: Cell::new(is_cacheable),
        };
        let value = compute(&mut Eval { reading: Some(&reading), ..Eval::new(self.catalog, self.state, self.scratch) });
        if reading.is_cacheable.get() { (value, true) } else { (self.finish_uncacheable(&reading, value), false) }
    }

    /// Notes a fault. One inside a stat keeps that stat out of the cache, so that every read of it meets the fault.
    #[cold]
    pub(in crate::world) fn fault(&mut self, fault: Fault) {
        self.mark_uncacheable();
        self.scratch.note(if self.reading.is_some() { Note::StatFault(fault, None) } else { Note::Fault(fault, None) });
    }

    /// Keeps the read under way, if there is one, out of the cache.
    #[inline]
    pub(super) fn mark_uncacheable(&self) {
        if let Some(reading) = self.reading {
            reading.is_cacheable.set(false);
        }
    }

    /// Whether an expression should give up its loops. A stat goes on after a cut, since pools must still settle.
    #[inline]
    pub(super) fn must_stop(&mut self) -> bool {
        if self.reading.is_none() {
            return self.scratch.is_cut();
        }
        if self.scratch.effort() - self.scratch.reads.effort_before > MAX_READ_EFFORT {
            self.abandon_read(Fault::TooMuchWork);
        }
        self.scratch.reads.is_abandoned
    }

    #[cold]
    fn abandon_read(&mut self, fault: Fault) {
        if !std::mem::replace(&mut self.scratch.reads.is_abandoned, true) {
            self.fault(fault);
        }
    }

    #[inline(always)]
    fn read_depth(&self) -> u32 {
        self.reading.map_or(0, |reading| reading.depth)
    }

    /// Tells the read under way of one that has finished inside it.
    #[inline(always)]
    fn note_inner_read(&self, height: u32, leads_back_to: Option<u32>) {
        if let Some(outer) = self.reading {
            outer.below.set(outer.below.get().max(height));
            if let Some(order) = leads_back_to {
                outer.leads_back_to.set(Some(outer.leads_back_to.get().map_or(order, |earlier| earlier.min(order))));
            }
        }
    }

    /// Gives the value of an inner read that must not or need not be computed.
    #[inline(always)]
    fn known_value(&mut self, subject: Subject) -> Option<Number> {
        let remembered = &self.scratch.reads.remembered;
        let mut under_way = std::iter::successors(self.reading, |reading| reading.outer);
        let known = match under_way.find(|reading| reading.subject == subject) {
            Some(reading) => Some(Remembered { value: Number::ZERO, height: 0, leads_back_to: Some(reading.order) }),
            None if remembered.is_empty() => None,
            None => remembered.get(&subject).copied(),
        };
        if self.read_depth() + known.map_or(1, |known| known.height) > MAX_STAT_DEPTH {
            self.abandon_read(Fault::StatsTooDeep);
        }
        if self.must_stop() {
            return Some(Number::ZERO);
        }
        let known = known?;
        if known.leads_back_to.is_some() {
            self.fault(Fault::StatCycle);
        }
        self.note_inner_read(known.height, known.leads_back_to);
        Some(known.value)
    }

    /// Ends a read that cannot be cached, and gives its value: 0 on a cycle or past a limit.
    #[inline(never)]
    fn finish_uncacheable(&mut self, reading: &Reading, value: Number) -> Number {
        self.scratch.count_effort(8);
        self.mark_uncacheable();
        let reads = &mut self.scratch.reads;
        let value = if reading.leads_back_to.get().is_some() || reads.is_abandoned { Number::ZERO } else { value };
        if self.reading.is_none() {
            reads.is_abandoned = false;
            reads.open.clear();
            if !reads.remembered.is_empty() {
                reads.remembered.clear();
            }
            return value;
        }
        let leads_back_to = reading.leads_back_to.get().filter(|&order| order < reading.order);
        if leads_back_to.is_some() {
            reads.open.push((reading.order, reading.subject));
        } else {
            while let Some((_, closed)) = reads.open.pop_if(|(order, _)| *order > reading.order) {
                reads.remembered.entry(closed).and_modify(|known| known.leads_back_to = None);
            }
        }
        let height = reading.below.get() + 1;
        reads.remembered.insert(reading.subject, Remembered { value, height, leads_back_to });
        self.note_inner_read(height, leads_back_to);
        value
    }
}
