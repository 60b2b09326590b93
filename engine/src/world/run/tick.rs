//! The passing of time.

use super::Run;
use crate::catalog::{AbilityId, Action, AimExpr, Behaviour, GroupExpr, UnitExpr, Verb};
use crate::journal::{Cause, Outcome};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::state::{Instance, InstanceId, Rhythm, Timer, TimerKind, UnitRef, Value, carry_ticks};

impl Run<'_> {
    /// Moves on to the next tick in which anything may happen, or to `last_tick` if that is sooner, and runs it.
    /// Once the world's total cost passes `most_cost`, the rest of the tick is lost.
    #[inline]
    pub fn run_next_tick(&mut self, last_tick: u64, most_cost: u64) {
        let state = &mut *self.state;
        let is_active = |unit: &UnitRef| state.exists(*unit) && state.unit(*unit).pauses == 0;
        let is_idle = !state.movers.iter().any(is_active) && (state.actors.is_empty() || state.actors_are_stuck);
        let (next, soonest) = (if is_idle { state.timers.next_tick(state.now) } else { 0 }, state.now + 1);
        self.scratch.total_cost += 1;
        if next > last_tick.max(soonest) {
            state.now = last_tick.max(soonest);
            state.tidy_timers();
        } else {
            self.run_tick(next.max(soonest), most_cost);
        }
    }

    fn run_tick(&mut self, tick: u64, most_cost: u64) {
        self.state.tidy_timers();
        self.state.now = tick;
        self.state.timers.begin_tick(tick);
        self.scratch.total_cost += self.state.movers.len() as u64 / 8;

        self.state.turn = Some((TimerKind::Recharge, 0));
        self.run_timers(TimerKind::Recharge, most_cost);
        if !self.state.movers.is_empty() {
            self.run_motions(most_cost);
        }
        self.run_timers(TimerKind::Expiry, most_cost);
        self.state.turn = None;
        if !self.state.actors.is_empty() && !self.state.actors_are_stuck {
            self.run_behaviours(most_cost);
        }
    }

    #[inline]
    fn run_timers(&mut self, last_kind: TimerKind, most_cost: u64) {
        while let Some(timer) = self.state.timers.pop(last_kind) {
            self.state.turn = Some((timer.kind, timer.age));
            match timer.kind {
                _ if self.scratch.total_cost > most_cost => {}
                TimerKind::Recharge => self.recharge_is_due(timer.slot, AbilityId(timer.part)),
                TimerKind::Beat => self.beat(timer),
                TimerKind::Wait => self.wake(timer.slot, timer.age),
                TimerKind::Expiry => self.expire(timer),
            }
        }
    }

    /// The instance that a timer was set for, if it is still held.
    #[inline]
    fn timed_instance(&self, timer: Timer) -> Option<&Instance> {
        Some(self.state.instance(InstanceId(timer.slot))).filter(|instance| instance.held && instance.age == timer.age)
    }

    fn beat(&mut self, timer: Timer) {
        let (id, index, now) = (InstanceId(timer.slot), timer.part as usize, self.state.now);
        let is_due = |instance: &&Instance| instance.held && instance.beats[index].due_tick == now;
        let Some(instance) = self.timed_instance(timer).filter(is_due) else { return };
        let (holder, effect, rests) = (instance.holder, instance.effect, self.state.rests(self.catalog, instance));
        let beat = &self.catalog.effects[effect].beats[index];
        self.cause(Some(&beat.period.span), Cause::Beat(holder.number, effect), |run| {
            if !rests {
                run.run_body(&beat.body, &Frame::inside(id, holder));
            }
            // The body may have removed the instance, or restarted its rhythm.
            if let Some(instance) = Some(run.state.instance(id)).filter(is_due) {
                run.schedule_beat(id, index, instance.beats[index].remainder);
            }
        });
    }

    /// Schedules the first beat of each `every` block that has had none.
    pub(in crate::world) fn start_beats(&mut self, id: InstanceId) {
        let instance = self.state.instance(id);
        for index in instance.beats.len()..self.catalog.effects[instance.effect].beats.len() {
            self.state.instance_mut(id).beats.push(Rhythm::default());
            self.schedule_beat(id, index, Number::ZERO);
        }
    }

    #[inline(always)]
    pub(super) fn schedule_beat(&mut self, id: InstanceId, index: usize, remainder: Number) {
        let Instance { effect, holder, .. } = *self.state.instance(id);
        let period = self.formula(&self.catalog.effects[effect].beats[index].period, &Frame::inside(id, holder));
        let (ticks, remainder) = carry_ticks(period, remainder);
        self.state.instance_mut(id).beats[index] = Rhythm { due_tick: self.state.now + ticks, remainder };
        self.state.time_beat(id, index);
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

    fn run_behaviours(&mut self, most_cost: u64) {
        let mut any_gone = false;
        self.scratch.stirred = false;
        self.scratch.total_cost += self.state.actors.len() as u64 / 8;
        for index in 0..self.state.actors.len() {
            let unit = self.state.actors[index];
            if !self.state.exists(unit) {
                any_gone = true;
            } else if self.state.unit(unit).is_free()
                && self.scratch.total_cost <= most_cost
                && let Some(behaviour) = self.catalog.archetypes[self.state.unit(unit).archetype].behaviour
            {
                let behaviour = &self.catalog.behaviours[behaviour];
                self.cause(Some(&behaviour.name.span), Cause::Behaviour(unit.number), |run| {
                    run.behave(unit, behaviour)
                });
            }
        }
        self.state.actors_are_stuck = !self.scratch.stirred;
        if any_gone {
            let mut actors = std::mem::take(&mut self.state.actors);
            actors.retain(|&unit| self.state.exists(unit));
            self.state.actors = actors;
        }
    }

    fn behave(&mut self, unit: UnitRef, behaviour: &Behaviour) {
        let frame = Frame { locals: self.scratch.locals.len(), ..Frame::of(unit) };
        self.scratch.locals.push(Value::UNSET);
        for line in &behaviour.lines {
            let origin = Some(&line.span);
            if !self.scratch.spend(1) {
                break;
            }
            if self.read(origin, |eval| eval.allows(line.when.as_ref(), &frame))
                && !self.is_surely_refused(unit, &line.action)
            {
                let entries_before = self.journal.entries().len();
                let outcome = self.perform(&line.action, &frame, origin);
                self.scratch.stirred |= !matches!(outcome, Outcome::Refused(_));
                if outcome == Outcome::Done {
                    break;
                }
                self.journal.forget_bare_refusals(entries_before);
            }
        }
        self.scratch.locals.truncate(frame.locals);
    }

    /// Whether the action is an `act` of an ability with no charge, and nothing on the way to that refusal could roll
    /// or fault. A behaviour tries such lines on most of its turns, and picking their targets is most of its cost.
    #[inline]
    fn is_surely_refused(&self, unit: UnitRef, action: &Action) -> bool {
        let Action::On(GroupExpr::One(UnitExpr::Holder), Verb::Act { ability, aim: AimExpr::Units(aim) }) = action
        else {
            return false;
        };
        self.state.unit(unit).recharging(*ability).is_some()
            && self.catalog.abilities[*ability].charges.is_none()
            && !self.catalog.plans.blocks_activation_conditionally
            && aim.iter().all(|group| matches!(group, GroupExpr::Select(selector) if selector.is_constant()))
    }
}
