//! Applying an effect: its values, its rules, and the stacking table.

use smallvec::SmallVec;

use super::{Attempt, Run};
use crate::catalog::{Effect, EffectId, EventKind, EventName, Formula, NumberExpr, Refusal, Stacking, ValueExpr};
use crate::journal::{Fault, Outcome, Record};
use crate::number::Number;
use crate::world::cost::INSTANCE_COST;
use crate::world::eval::Frame;
use crate::world::event::{Event, Origin};
use crate::world::limits::LONGEST_TICKS;
use crate::world::state::{Instance, InstanceId, UnitRef, Value, whole_ticks};

/// An `apply`, with the parts that wait for `blocks` still unevaluated.
pub struct Applying<'a> {
    pub effect: EffectId,
    pub stacks: i64,
    pub source: Option<UnitRef>,
    pub duration: Option<&'a NumberExpr>,
    pub values: &'a [(u32, ValueExpr)],
    /// The applier's.
    pub frame: &'a Frame<'a>,
    pub origin: Origin<'a>,
}

/// An application that has passed its rules.
#[derive(Clone, Copy)]
struct Stacked<'a> {
    effect: EffectId,
    holder: UnitRef,
    source: Option<UnitRef>,
    stacks: i64,
    /// Absent if it is untimed.
    ticks: Option<u64>,
    /// Where its values start among the locals.
    values: usize,
    innate: bool,
    origin: Origin<'a>,
}

impl Run<'_> {
    pub fn apply(&mut self, holder: UnitRef, applying: &Applying) -> Outcome {
        let id = applying.effect;
        let sender = self.sender(applying.source, &self.catalog.effects[id].tags.0, applying.origin);
        let event = Event::new(
            EventKind::Apply,
            Some(EventName::Effect(id)),
            Some(holder),
            sender,
            Number::whole(applying.stacks),
        );
        let values = self.scratch.locals.len();
        event.values.set(values);
        let outcome = self.journalled(&event, |run| {
            run.unless_closed_to(holder, id)?;
            run.unless_blocked(&event, event.listeners(run.state))?;
            event.duration.set(run.push_values(holder, applying));
            run.finish_applying(holder, id, &event)
        });
        self.scratch.locals.truncate(values);
        outcome
    }

    pub(super) fn apply_redirected(&mut self, holder: UnitRef, event: &Event) {
        let Some(EventName::Effect(id)) = event.name else { return };
        self.journalled(event, |run| {
            run.unless_blocked(event, event.listeners(run.state))?;
            run.finish_applying(holder, id, event)
        });
    }

    /// Puts on an innate effect with no event. Its instance is left for the caller to start.
    pub(in crate::world) fn apply_innate(&mut self, holder: UnitRef, effect: EffectId, origin: Origin) {
        let (source, values) = (Some(holder), self.scratch.locals.len());
        let applying =
            Applying { effect, stacks: 1, source, duration: None, values: &[], frame: &Frame::default(), origin };
        let ticks = self.push_values(holder, &applying).map(whole_ticks);
        self.stack(&Stacked { effect, holder, source, stacks: 1, ticks, values, innate: true, origin });
        self.scratch.locals.truncate(values);
    }

    /// Gives the instance that an application would make if no rule met it, without putting it on.
    pub(in crate::world) fn untouched_instance(&mut self, holder: UnitRef, applying: &Applying) -> Instance {
        let (&Applying { effect, source, stacks, origin, .. }, values) = (applying, self.scratch.locals.len());
        let ticks = self.push_values(holder, applying).map(whole_ticks);
        self.new_instance(&Stacked { effect, holder, source, stacks, ticks, values, innate: false, origin }, stacks)
    }

    /// Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick.
    pub fn extend(&mut self, unit: UnitRef, effect: EffectId, by: Number, origin: Origin) -> Outcome {
        let (now, ticks) = (self.state.now, whole_ticks(by.abs()));
        let is_timed = |instance: &Instance| instance.effect == effect && instance.expiry_tick.is_some();
        self.for_each_instance(unit, is_timed, |run, id| {
            let left = run.state.instance(id).expiry_tick.unwrap_or(now).saturating_sub(now);
            let ticks_left = match by < Number::ZERO {
                true => left.saturating_sub(ticks).max(left.min(1)),
                false => (left + ticks).min(LONGEST_TICKS),
            };
            run.state.set_expiry(id, now + ticks_left);
            run.scratch.count_effort(16);
            run.note(origin, || Record::Extended { unit: unit.number, effect, ticks_left });
        })
    }

    fn unless_closed_to(&self, holder: UnitRef, effect: EffectId) -> Result<(), Refusal> {
        match self.unless_dead(holder) {
            Err(Refusal::Dead) if self.catalog.effects[effect].persists => Ok(()),
            other => other,
        }
    }

    /// Puts the application's values on the locals, and returns its time.
    fn push_values(&mut self, holder: UnitRef, applying: &Applying) -> Option<Number> {
        let effect = &self.catalog.effects[applying.effect];
        if let (None, true) = (applying.duration, effect.lets.is_empty()) {
            match &effect.lasts {
                None => return None,
                Some(Formula { value: NumberExpr::Constant(duration), .. }) => return Some(at_least_a_tick(*duration)),
                Some(_) => {}
            }
        }
        let start = self.scratch.locals.len();
        self.scratch.locals.resize(start + effect.lets.len(), Value::UNSET);
        let given = applying.duration.map(|duration| self.number(duration, applying.frame, applying.origin));
        for (index, value) in applying.values {
            self.scratch.locals[start + *index as usize] =
                self.read(applying.origin, |eval| eval.kept_value(value, applying.frame));
        }

        let renewed = match effect.stacking {
            Stacking::Separate(_) => None,
            _ => self.peers(holder, applying.effect, applying.source).next(),
        };
        self.mute(renewed, true);
        let frame = Frame { source: applying.source, locals: start, ..Frame::of(holder) };
        for (index, own) in effect.lets.iter().enumerate() {
            if !applying.values.iter().any(|given| given.0 as usize == index) {
                self.scratch.locals[start + index] =
                    self.read(Some(&own.name.span), |eval| eval.kept_value(&own.value, &frame));
            }
        }
        let duration = given.or_else(|| effect.lasts.as_ref().map(|lasts| self.formula(lasts, &frame)));
        self.mute(renewed, false);
        duration.map(at_least_a_tick)
    }

    fn mute(&mut self, instance: Option<InstanceId>, muted: bool) {
        if let Some(id) = instance {
            self.state.set_muted(self.catalog, id, muted);
        }
    }

    fn finish_applying(&mut self, holder: UnitRef, effect: EffectId, event: &Event) -> Attempt {
        self.before(event, event.listeners(self.state))?;
        let (stacks, ticks) = (event.amount.get().count(), event.duration.get().map(whole_ticks));
        if stacks == 0 || ticks == Some(0) {
            return Err(Refusal::Prevented);
        }
        self.unless_closed_to(holder, effect)?;
        event.amount.set(Number::whole(stacks));
        let (source, values, origin) = (event.source, event.values.get(), event.origin);
        let Some(gained) =
            self.stack(&Stacked { effect, holder, source, stacks, ticks, values, innate: false, origin })
        else {
            return Ok(Outcome::Already);
        };
        event.delta.set(Number::whole(gained));
        self.after(event)?;
        let counts_stacks = self.catalog.effects[effect].takes_stacks();
        Ok(if gained == 0 && counts_stacks { Outcome::Already } else { Outcome::Done })
    }

    /// The instances that the stacking policy weighs this application against, oldest first.
    #[inline]
    fn peers(&self, holder: UnitRef, effect: EffectId, source: Option<UnitRef>) -> impl Iterator<Item = InstanceId> {
        let (state, per_source) = (&*self.state, self.catalog.effects[effect].per_source);
        let is_peer =
            move |&id: &InstanceId| !per_source || state.live(state.instance(id).source) == state.live(source);
        state.unit(holder).instances_of(effect).filter(is_peer)
    }

    /// Follows the stacking table. Returns the stacks gained, or nothing if the application was ignored.
    fn stack(&mut self, new: &Stacked) -> Option<i64> {
        let (effect, now) = (&self.catalog.effects[new.effect], self.state.now);
        if let Stacking::Separate(cap) = &effect.stacking {
            return Some(self.stack_separately(new, cap));
        }
        self.scratch.count_effort(self.state.unit(new.holder).instances.len());
        let held = self.peers(new.holder, new.effect, new.source).next();
        let mut expiry_tick = new.ticks.map(|ticks| now + ticks);
        let gained = match (&effect.stacking, held) {
            (Stacking::Ignore, Some(_)) => return None,
            (Stacking::Add(cap), _) => {
                let cap = self.cap(cap, new).unwrap_or(Number::MAX).count();
                new.stacks.min(cap - held.map_or(0, |id| self.state.instance(id).stacks)).max(0)
            }
            (Stacking::Extend(cap), Some(held)) => {
                let extended = self
                    .state
                    .instance(held)
                    .expiry_tick
                    .zip(new.ticks)
                    .map(|(end, more)| (end + more).min(now + LONGEST_TICKS));
                let latest = self.cap(cap, new).map(|cap| now + whole_ticks(cap));
                expiry_tick = extended.into_iter().chain(latest).min();
                0
            }
            (_, held) => i64::from(held.is_none()),
        };
        match held {
            Some(held) => self.renew(held, effect, new, gained, expiry_tick),
            None if gained > 0 => return Some(if self.add_instance(new, gained) { gained } else { 0 }),
            None => {}
        }
        Some(gained)
    }

    /// Adds an instance for each stack, just as that many applications of one would. Returns how many it added.
    fn stack_separately(&mut self, new: &Stacked, cap: &Option<Formula>) -> i64 {
        let mut gained = 0;
        for _ in 0..new.stacks {
            // The last stack may have moved the cap, by its modifiers or its `start` block.
            let cap = self.cap(cap, new).map(|cap| usize::try_from(cap.count().max(0)).unwrap_or(usize::MAX));
            self.scratch.count_effort(16 + cap.map_or(0, |_| self.state.unit(new.holder).instances.len()));
            if cap == Some(0) {
                break;
            }
            let is_full =
                |run: &Self| cap.is_some_and(|cap| run.peers(new.holder, new.effect, new.source).count() >= cap);
            if is_full(self) {
                let peers = self.peers(new.holder, new.effect, new.source);
                let shortest = peers.min_by_key(|&id| self.state.instance(id).expiry_tick.unwrap_or(u64::MAX));
                shortest.map(|id| self.remove_instance(id, false, new.origin));
            }
            if !new.innate && self.unless_closed_to(new.holder, new.effect).is_err() {
                break;
            }
            // Under a cap that has fallen, one removal may leave no room. That turns this stack away, but not the next.
            if !is_full(self) {
                gained += i64::from(self.add_instance(new, 1));
            }
            if self.scratch.is_cut() {
                break;
            }
        }
        gained
    }

    fn cap(&mut self, cap: &Option<Formula>, new: &Stacked) -> Option<Number> {
        let frame = Frame { source: new.source, locals: new.values, ..Frame::of(new.holder) };
        cap.as_ref().map(|cap| self.formula(cap, &frame))
    }

    fn renew(&mut self, id: InstanceId, effect: &Effect, new: &Stacked, gained: i64, expiry_tick: Option<u64>) {
        let (now, values) = (self.state.now, &self.scratch.locals[new.values..][..effect.lets.len()]);
        self.state.edit_instance(self.catalog, id, |instance| {
            instance.source = new.source;
            instance.stacks += gained;
            instance.lets.clone_from_slice(values);
            if instance.expiry_tick.is_some_and(|old| expiry_tick.is_none_or(|new| new > old)) {
                (instance.expiry_tick, instance.since_tick) = (expiry_tick, now);
            }
        });
        for (index, beat) in effect.beats.iter().enumerate() {
            if beat.restart && index < self.state.instance(id).beats.len() {
                self.schedule_beat(id, index, Number::ZERO);
            }
        }
    }

    /// Adds an instance and starts it. Returns false if there is no room for another.
    fn add_instance(&mut self, new: &Stacked, stacks: i64) -> bool {
        if !self.state.has_room_for_instance(new.holder) {
            self.scratch.cut_short(Fault::TooManyInstances);
            self.journal_notes(new.origin);
            return false;
        }

        self.scratch.count_cost(INSTANCE_COST);
        self.scratch.count_scan(self.state.unit(new.holder).listed() / 8);
        let instance = self.new_instance(new, stacks);
        let id = self.state.attach(self.catalog, instance);
        if !new.innate {
            self.start_instance(id);
        }
        true
    }

    #[inline]
    fn new_instance(&mut self, new: &Stacked, stacks: i64) -> Instance {
        Instance {
            effect: new.effect,
            holder: new.holder,
            source: new.source,
            age: self.state.take_age(),
            stacks,

            innate: new.innate,
            since_tick: self.state.now,
            expiry_tick: new.ticks.map(|ticks| self.state.now + ticks),
            lets: self.scratch.locals[new.values..][..self.catalog.effects[new.effect].lets.len()].into(),
            beats: SmallVec::new(),
        }
    }

    pub(in crate::world) fn start_instance(&mut self, id: InstanceId) {
        let Instance { effect, holder, .. } = *self.state.instance(id);
        self.start_beats(id);
        self.run_bodies(&self.catalog.effects[effect].start, None, &Frame::inside(id, holder));
    }
}

fn at_least_a_tick(duration: Number) -> Number {
    if duration > Number::ZERO { duration } else { Number::ONE }
}
