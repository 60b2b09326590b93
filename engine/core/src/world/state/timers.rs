//! The queue of what is due, so that idle time is free.
//!
//! A timer is never taken back. Whoever it wakes checks that it is still wanted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::growth;
use crate::number::Number;

/// Timers due within this many ticks go in a ring of lists, where adding one costs the same however many there are.
const RING: u64 = 128;
/// The end of a list of timers.
const END: u32 = u32::MAX;

/// What a timer is for, in the order of a tick. Motions come after `Recharge`, and behaviours last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimerKind {
    Recharge,
    Beat,
    Wait,
    Expiry,
}

/// Something that is due in a tick. Timers are ordered as a tick runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer {
    /// Its kind in the top two bits, and its age in the rest.
    order: u64,
    /// Which `every` block, or which ability.
    pub part: u32,
    /// The slot of the instance or unit.
    pub slot: u32,
}

impl Timer {
    const AGE_BITS: u32 = 62;

    /// The age is that of the instance or activation; for a recharge, the unit's number.
    #[inline]
    pub fn new(kind: TimerKind, age: u64, part: u32, slot: u32) -> Self {
        Self { order: (kind as u64) << Self::AGE_BITS | age, part, slot }
    }

    #[inline]
    pub fn kind(self) -> TimerKind {
        match self.order >> Self::AGE_BITS {
            0 => TimerKind::Recharge,
            1 => TimerKind::Beat,
            2 => TimerKind::Wait,
            _ => TimerKind::Expiry,
        }
    }

    #[inline]
    pub fn age(self) -> u64 {
        self.order % (1 << Self::AGE_BITS)
    }
}

/// All that is due, by tick.
#[derive(Clone, Debug)]
pub struct Timers {
    heads: [u32; RING as usize],
    /// A bit for each list that is not empty.
    occupied: u128,
    /// Each timer with the next in its list.
    nodes: Vec<(Timer, u32)>,
    free_node: u32,
    far: BinaryHeap<Reverse<(u64, Timer)>>,
    /// What is left of the tick under way, last first.
    due: Vec<Timer>,
}

impl Default for Timers {
    fn default() -> Self {
        let heads = [END; RING as usize];
        Self { heads, occupied: 0, nodes: Vec::new(), free_node: END, far: BinaryHeap::new(), due: Vec::new() }
    }
}

impl Timers {
    /// `tick` may be `now` only if the timer's turn in this tick is still to come.
    #[inline]
    pub fn add(&mut self, now: u64, tick: u64, timer: Timer) {
        match tick.saturating_sub(now) {
            0 => self.due.insert(self.due.partition_point(|other| *other > timer), timer),
            1..RING => self.add_near((tick % RING) as usize, timer),
            _ => {
                if self.far.len() == self.far.capacity() {
                    self.far.reserve_exact(growth::step(self.far.len()));
                }
                self.far.push(Reverse((tick, timer)));
            }
        }
    }

    fn add_near(&mut self, list: usize, timer: Timer) {
        let node = (timer, self.heads[list]);
        self.occupied |= 1 << list;
        if let Some(free) = self.nodes.get_mut(self.free_node as usize) {
            self.heads[list] = self.free_node;
            self.free_node = std::mem::replace(free, node).1;
        } else {
            self.heads[list] = self.nodes.len() as u32;
            growth::make_room(&mut self.nodes, 1);
            self.nodes.push(node);
        }
    }

    /// The first tick after `now` with a timer.
    #[inline]
    pub fn next_tick(&self, now: u64) -> u64 {
        let ahead = self.occupied.rotate_right((now % RING) as u32).trailing_zeros();
        let near = if self.occupied == 0 { u64::MAX } else { now + u64::from(ahead) };
        self.far.peek().map_or(near, |Reverse((tick, _))| near.min(*tick))
    }

    /// Lines up a tick's timers. No earlier tick may have any.
    #[inline]
    pub fn begin_tick(&mut self, now: u64) {
        let list = (now % RING) as usize;
        self.occupied &= !(1 << list);
        let mut next = std::mem::replace(&mut self.heads[list], END);
        while let Some((timer, link)) = self.nodes.get_mut(next as usize) {
            self.due.push(*timer);
            let freed = std::mem::replace(&mut self.free_node, next);
            next = std::mem::replace(link, freed);
        }
        while let Some(&Reverse((tick, timer))) = self.far.peek()
            && tick <= now
        {
            self.due.push(timer);
            self.far.pop();
        }
        if self.due.len() > 1 {
            self.due.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    /// Whether [`Timers::pop`] has one to give.
    #[inline]
    pub fn has_due(&self, last_kind: TimerKind) -> bool {
        self.due.last().is_some_and(|timer| timer.kind() <= last_kind)
    }

    /// The next timer of this tick, if it is of this kind or an earlier one.
    #[inline]
    pub fn pop(&mut self, last_kind: TimerKind) -> Option<Timer> {
        self.due.pop_if(|timer| timer.kind() <= last_kind)
    }

    /// How many timers there is room for, wanted or not.
    pub fn size(&self) -> usize {
        self.nodes.len() + self.far.len()
    }
}

/// A duration as whole ticks: the nearest, halves up, and at least 1 if it is above 0.
#[inline]
pub fn whole_ticks(duration: Number) -> u64 {
    if duration <= Number::ZERO { 0 } else { carry_ticks(duration, Number::ZERO).0 }
}

/// The whole ticks of a period, at least 1, and what rounding leaves over for the next.
#[inline]
pub fn carry_ticks(period: Number, remainder: Number) -> (u64, Number) {
    let exact = period.saturating_add(remainder);
    match exact.saturating_add(Number::from_millionths(Number::SCALE / 2)).count() {
        ticks @ 1.. => (ticks as u64, exact.saturating_sub(Number::whole(ticks))),
        _ => (1, Number::ZERO),
    }
}

/// A count of ticks as a duration.
#[inline]
pub fn duration_of(ticks: u64) -> Number {
    Number::whole(i64::try_from(ticks).unwrap_or(i64::MAX))
}
