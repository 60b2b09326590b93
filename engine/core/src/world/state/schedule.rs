//! Which timers a state wants.

use super::{InstanceId, State, Timer, TimerKind, Timers, UnitRef, Waiting};
use crate::catalog::{AbilityId, Catalog, Operation};

/// So few timers are not worth tidying.
pub const FEW_TIMERS: usize = 1024;

impl State {
    #[inline]
    pub fn time_expiry(&mut self, id: InstanceId) {
        let instance = self.instance(id);
        if let Some(tick) = instance.expiry_tick {
            self.timers.add(self.now, tick, Timer::new(TimerKind::Expiry, instance.age, 0, id.0));
        }
    }

    #[inline]
    pub fn time_beat(&mut self, id: InstanceId, index: usize) {
        let instance = self.instance(id);
        let timer = Timer::new(TimerKind::Beat, instance.age, index as u32, id.0);
        self.timers.add(self.now, instance.beats[index].due_tick, timer);
    }

    #[inline]
    pub fn time_recharge(&mut self, unit: UnitRef, ability: AbilityId, due_tick: u64) {
        let timer = Timer::new(TimerKind::Recharge, unit.number.0.get().into(), ability.0, unit.slot);
        self.timers.add(self.now, due_tick, timer);
    }

    /// Leaves a running ability at its `wait`.
    pub fn suspend(&mut self, catalog: &Catalog, unit: UnitRef, mut waiting: Box<Waiting>) {
        (waiting.since_tick, waiting.paused_tick) = (self.now, Some(self.now));
        if let Some(running) = &mut self.unit_mut(unit).running {
            running.waiting = Some(waiting);
        }
        self.follow_pause(catalog, unit);
    }

    /// Stops or starts the clock of a unit's waiting ability, to match whether the unit is paused.
    pub fn follow_pause(&mut self, catalog: &Catalog, id: UnitRef) {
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
    pub fn tidy_timers(&mut self) {
        if self.timers.size() > self.timers_before_tidying {
            self.rebuild_timers();
        }
    }

    #[cold]
    pub fn rebuild_timers(&mut self) {
        self.timers = Timers::default();
        for slot in 0..self.units.len() {
            let Some(id) = self.units[slot].id else { continue };
            for (_, instance) in self.units[slot].instances.clone() {
                self.time_expiry(instance);
                (0..self.instance(instance).beats.len()).for_each(|index| self.time_beat(instance, index));
            }
            for recharge in self.units[slot].recharges.clone().into_iter().filter(|recharge| recharge.spent > 0) {
                self.time_recharge(id, recharge.ability, recharge.due_tick);
            }
            self.time_wait(id);
        }
        self.timers_before_tidying = self.timers.size() * 2 + self.units.len() + self.instances.len() + FEW_TIMERS;
    }
}
