//! The passing of time.

use super::Run;
use crate::catalog::AbilityId;
use crate::journal::Cause;
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::state::{Instance, InstanceId, InstanceStatus, Rhythm, Timer, TimerKind, UnitRef, carry_ticks};

impl Run<'_> {
    /// Moves on to the next tick in which anything may happen, or to `last_tick` if that is sooner, and runs it.
    /// Once the world's total cost passes its budget, the rest of the tick is lost.
    #[inline(never)]
    pub fn run_next_tick(&mut self, last_tick: u64) {
        let state = &mut *self.state;
        let is_active = |unit: &UnitRef| state.exists(*unit) && state.unit(*unit).pauses == 0;
        let is_idle = !state.movers.iter().any(is_active) && (state.actors.is_empty() || state.behaviours_are_idle);
        let (next, soonest) = (if is_idle { state.timers.next_tick(state.now) } else { 0 }, state.now + 1);
        self.scratch.total_cost += 1;
        if next > last_tick.max(soonest) {
            (state.now, state.idle_until_tick) = (last_tick.max(soonest), next);
            state.tidy_timers();
        } else {
            self.run_tick(next.max(soonest));
        }
    }

    fn run_tick(&mut self, tick: u64) {
        self.state.tidy_timers();
        self.state.now = tick;
        self.state.timers.begin_tick(tick);
        self.scratch.total_cost += self.state.movers.len() as u64 / 8;

        self.state.turn = Some((TimerKind::Recharge, 0));
        self.run_timers(TimerKind::Recharge);
        if !self.state.movers.is_empty() {
            self.run_motions();
        }
        self.run_timers(TimerKind::Expiry);
        self.state.turn = None;
        if !self.state.actors.is_empty() && !self.state.behaviours_are_idle {
            self.run_behaviours();
        }
    }

    #[inline(always)]
    fn run_timers(&mut self, last_kind: TimerKind) {
        if self.state.timers.has_due(last_kind) {
            self.run_due_timers(last_kind);
        }
    }

    #[inline(never)]
    fn run_due_timers(&mut self, last_kind: TimerKind) {
        while let Some(timer) = self.state.timers.pop(last_kind) {
            self.state.turn = Some((timer.kind(), timer.age()));
            match timer.kind() {
                _ if self.scratch.is_over_budget() => {}
                TimerKind::Recharge => self.recharge_is_due(timer.slot, AbilityId(timer.part)),
                TimerKind::Beat => self.beat(timer),
                TimerKind::Wait => self.wake(timer.slot, timer.age()),
                TimerKind::Expiry => self.expire(timer),
            }
        }
    }

    /// The instance that a timer was set for, if it is still held.
    #[inline]
    fn timed_instance(&self, timer: Timer) -> Option<&Instance> {
        let id = InstanceId(timer.slot);
        Some(self.state.instance(id)).filter(|instance| self.state.is_held(id) && instance.age == timer.age())
    }

    fn beat(&mut self, timer: Timer) {
        let (id, index, now) = (InstanceId(timer.slot), timer.part as usize, self.state.now);
        let is_due = |instance: &&Instance| instance.beats[index].due_tick == now;
        let Some(instance) = self.timed_instance(timer).filter(is_due) else { return };
        let (holder, effect, rests) =
            (instance.holder, instance.effect, self.state.status(id) == InstanceStatus::Resting);
        let beat = &self.catalog.effects[effect].beats[index];
        self.cause(Some(&beat.period.span), Cause::Beat(holder.number, effect), |run| {
            if !rests {
                run.run_body(&beat.body, None, &Frame::inside(id, holder));
            }
            // The body may have removed the instance, or restarted its rhythm.
            if let Some(instance) = run.timed_instance(timer).filter(is_due) {
                run.schedule_beat(id, index, instance.beats[index].remainder);
            }
        });
    }

    /// Schedules the first beat of each `every` block.
    pub(super) fn start_beats(&mut self, id: InstanceId) {
        for index in 0..self.catalog.effects[self.state.instance(id).effect].beats.len() {
            self.schedule_beat(id, index, Number::ZERO);
        }
    }

    #[inline(always)]
    pub(in crate::world) fn schedule_beat(&mut self, id: InstanceId, index: usize, remainder: Number) {
        let Instance { effect, holder, .. } = *self.state.instance(id);
        let period = self.formula(&self.catalog.effects[effect].beats[index].period, &Frame::inside(id, holder));
        let (ticks, remainder) = carry_ticks(period, remainder);
        self.state.set_rhythm(id, index, Rhythm { due_tick: self.state.now + ticks, remainder });
    }

    fn expire(&mut self, timer: Timer) {
        let id = InstanceId(timer.slot);
        let Some(&Instance { effect, holder, expiry_tick, .. }) = self.timed_instance(timer) else { return };
        if expiry_tick != Some(self.state.now) {
            return self.state.time_expiry(id);
        }
        let declared = &self.catalog.effects[effect];
        let origin = Some(declared.lasts.as_ref().map_or(&declared.name.span, |lasts| &lasts.span));
        self.cause(origin, Cause::Expiry(holder.number, effect), |run| run.remove_instance(id, true, origin));
    }
}
