//! Which timers a state wants.

use super::{Aspect, InstanceId, Recharge, Rhythm, Running, State, Timer, TimerKind, Timers, UnitRef, Waiting};
use crate::catalog::{AbilityId, Catalog, Operation};
use crate::number::Number;

/// So few timers are not worth tidying.
pub const FEW_TIMERS: usize = 1024;

impl State {
    #[inline]
    pub(in crate::world) fn time_expiry(&mut self, id: InstanceId) {
        let instance = self.instance(id);
        if let Some(tick) = instance.expiry_tick {
            self.timers.add(self.now, tick, Timer::new(TimerKind::Expiry, instance.age, 0, id.0));
        }
    }

    /// Sets the timers of an instance's expiry and beats.
    pub(super) fn time_instance(&mut self, id: InstanceId) {
        self.time_expiry(id);
        (0..self.instance(id).beats.len()).for_each(|index| self.time_beat(id, index));
    }

    /// Gives a time to an instance that had none.
    pub(in crate::world) fn start_time(&mut self, id: InstanceId, ticks: u64) {
        let (now, instance) = (self.now, self.instance_mut(id));
        (instance.since_tick, instance.expiry_tick) = (now, Some(now + ticks));
        self.time_expiry(id);
    }

    /// Schedules the next beat of an `every` block. Blocks have their first beats scheduled in order.
    #[inline]
    pub(in crate::world) fn set_rhythm(&mut self, id: InstanceId, index: usize, rhythm: Rhythm) {
        let beats = &mut self.instance_mut(id).beats;
        match beats.get_mut(index) {
            Some(earlier) => *earlier = rhythm,
            None => beats.push(rhythm),
        }
        self.time_beat(id, index);
    }

    #[inline]
    fn time_beat(&mut self, id: InstanceId, index: usize) {
        let instance = self.instance(id);
        let timer = Timer::new(TimerKind::Beat, instance.age, index as u32, id.0);
        self.timers.add(self.now, instance.beats[index].due_tick, timer);
    }

    /// Gives the index of the unit's record of an ability's charges, adding one if there is none.
    pub(in crate::world) fn recharge_index(&mut self, unit: UnitRef, ability: AbilityId) -> usize {
        let recharges = &mut self.unit_mut(unit).recharges;
        recharges.iter().position(|recharge| recharge.ability == ability).unwrap_or_else(|| {
            recharges.push(Recharge { ability, spent: 0, since_tick: 0, due_tick: 0, remainder: Number::ZERO });
            recharges.len() - 1
        })
    }

    /// Replaces a record of charges, and sets a timer if the next one returns at a new time.
    #[inline]
    pub(in crate::world) fn set_recharge(&mut self, unit: UnitRef, index: usize, new: Recharge) {
        let old = std::mem::replace(&mut self.unit_mut(unit).recharges[index], new);
        if new.spent > 0 && new.due_tick > self.now && (old.spent == 0 || old.due_tick != new.due_tick) {
            self.time_recharge(unit, new.ability, new.due_tick);
        }
        self.note_change(unit, Aspect::Charges(new.ability));
        self.behaviours_are_idle = false;
    }

    #[inline]
    fn time_recharge(&mut self, unit: UnitRef, ability: AbilityId, due_tick: u64) {
        let timer = Timer::new(TimerKind::Recharge, unit.number.0.get().into(), ability.0, unit.slot);
        self.timers.add(self.now, due_tick, timer);
    }

    /// Gives the unit's running ability, to begin, interrupt or end. A body waits only through [`State::suspend`].
    #[inline]
    pub(in crate::world) fn running_mut(&mut self, unit: UnitRef) -> &mut Option<Running> {
        &mut self.unit_mut(unit).running
    }

    /// Notes that something is about to happen, so that nothing is known to be idle any more.
    #[inline]
    pub(in crate::world) fn end_idleness(&mut self) {
        (self.behaviours_are_idle, self.idle_until_tick) = (false, 0);
    }

    /// Jumps to this tick, if nothing can happen up to and in it.
    #[inline]
    pub(in crate::world) fn skip_idle_ticks(&mut self, last_tick: u64) {
        if last_tick < self.idle_until_tick {
            self.now = last_tick;
        }
    }

    /// Leaves a running ability at its `wait`.
    pub(in crate::world) fn suspend(&mut self, catalog: &Catalog, unit: UnitRef, mut waiting: Box<Waiting>) {
        (waiting.since_tick, waiting.paused_tick) = (self.now, Some(self.now));
        if let Some(running) = &mut self.unit_mut(unit).running {
            running.waiting = Some(waiting);
        }
        self.follow_pause(catalog, unit);
    }

    /// Stops or starts the clock of a unit's waiting ability, to match whether the unit is paused.
    pub(super) fn follow_pause(&mut self, catalog: &Catalog, id: UnitRef) {
        let unit = &mut self.units[id.index()];
        let Some(running) = &mut unit.running else { return };
        let Some(waiting) = &mut running.waiting else { return };
        // Whether this tick counts for the body depends on whether it is paused when its turn comes.
        let had_turn =
            waiting.since_tick == self.now || self.turn.is_none_or(|turn| turn >= (TimerKind::Wait, running.age));
        let counted_tick = self.now - u64::from(!had_turn);
        if unit.pauses > 0 {
            waiting.paused_tick.get_or_insert(counted_tick);
        } else if let Some(paused_tick) = waiting.paused_tick.take() {
            waiting.ends_tick = waiting.ends_tick.map(|ends| ends + counted_tick.saturating_sub(paused_tick));
            let line = catalog.abilities[running.ability].body.lines.get(waiting.line);
            let polls = line.is_some_and(|line| matches!(&line.operation, Operation::Wait(wait) if wait.polls));
            waiting.wake_tick = waiting.ends_tick.filter(|_| !polls).unwrap_or(counted_tick + 1);
            self.time_wait(id);
        }
    }

    fn time_wait(&mut self, id: UnitRef) {
        let unit = &self.units[id.index()];
        if let Some((running, waiting)) = unit.running.as_ref().zip(unit.waiting())
            && waiting.paused_tick.is_none()
        {
            let timer = Timer::new(TimerKind::Wait, running.age, 0, id.slot);
            self.timers.add(self.now, waiting.wake_tick, timer);
        }
    }

    /// Between ticks, drops the timers that nothing wants any more, once they outnumber the rest.
    #[inline]
    pub(in crate::world) fn tidy_timers(&mut self) {
        if self.timers.size() > self.timers_before_tidying {
            self.rebuild_timers();
        }
    }

    #[cold]
    fn rebuild_timers(&mut self) {
        self.timers = Timers::default();
        for slot in 0..self.units.len() {
            let Some(id) = self.units[slot].id else { continue };
            for (_, instance) in self.units[slot].instances.clone() {
                self.time_instance(instance);
            }
            for recharge in self.units[slot].recharges.clone().into_iter().filter(|recharge| recharge.spent > 0) {
                self.time_recharge(id, recharge.ability, recharge.due_tick);
            }
            self.time_wait(id);
        }
        self.timers_before_tidying = self.timers.size() * 2 + self.units.len() + self.instances.len() + FEW_TIMERS;
    }
}
