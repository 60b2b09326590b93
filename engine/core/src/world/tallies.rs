//! What `dealt`, `taken`, `healed`, `uses` and `uptime` read. A play counts them from the journal, so a game pays nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::eval::{Eval, Frame};
use super::state::{State, Value};
use crate::catalog::{
    AbilityId, EffectId, EventKind, EventName, Id, TalliesRead, Tally, UnitExpr, UnitNumber, Variable,
};
use crate::journal::{Entry, EventRecord, Outcome, Record};
use crate::number::Number;

/// The tallies of every unit. Two that would read the same from now on are equal, however they came about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tallies {
    read: Arc<TalliesRead>,
    /// None of these is 0.
    sums: BTreeMap<(UnitNumber, Sum), Number>,
    /// These are kept only if `uptime` is read.
    lives: BTreeMap<UnitNumber, Life>,
}

/// A tally that only adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sum {
    Dealt,
    Taken,
    Healed,
    Uses(AbilityId),
}

/// When a unit was in the world, and for how long it held each effect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Life {
    made_tick: u64,
    despawned_tick: Option<u64>,
    effects: BTreeMap<EffectId, Uptime>,
}

/// How long an effect has been held, in a form that does not change as time passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Uptime {
    /// It is held, and has been for as many ticks as have passed since this one.
    Since(u64),
    /// It is not held, and was for this many ticks.
    Total(u64),
}

impl Tallies {
    pub fn new(read: TalliesRead) -> Self {
        Self { read: Arc::new(read), sums: BTreeMap::new(), lives: BTreeMap::new() }
    }

    /// Counts a piece of the journal, of any level but off. The piece must lie within the tick that the state is in.
    pub fn record(&mut self, entries: &[Entry], state: &State) {
        for entry in entries {
            match &entry.record {
                Record::Event(event) => self.record_event(event, state),
                Record::Made { unit, .. } if !self.read.uptime.is_empty() => {
                    let life = Life { made_tick: state.now, despawned_tick: None, effects: BTreeMap::new() };
                    self.lives.insert(*unit, life);
                    let held = state.find(*unit).into_iter().flat_map(|unit| &state.unit(unit).instances);
                    held.for_each(|&(effect, _)| self.follow_effect(*unit, effect, state));
                }
                Record::Despawned(unit) if let Some(life) = self.lives.get_mut(unit) => {
                    life.despawned_tick = Some(state.now);
                }
                _ => {}
            }
        }
    }

    fn record_event(&mut self, event: &EventRecord, state: &State) {
        match (event.kind, event.name) {
            (EventKind::Damage, _) => {
                let damage = event.absorbed.saturating_sub(event.delta);
                self.add(event.source.filter(|_| self.read.dealt), Sum::Dealt, damage);
                self.add(event.target.filter(|_| self.read.taken), Sum::Taken, damage);
            }
            (EventKind::Heal, _) if self.read.healed => self.add(event.source, Sum::Healed, event.delta),
            (EventKind::Activate, Some(EventName::Ability(ability)))
                if event.outcome == Outcome::Done && self.read.has_uses(ability) =>
            {
                self.add(event.source, Sum::Uses(ability), Number::ONE);
            }
            (EventKind::Apply | EventKind::Remove, Some(EventName::Effect(effect))) => {
                event.target.into_iter().for_each(|unit| self.follow_effect(unit, effect, state));
            }
            _ => {}
        }
    }

    fn add(&mut self, unit: Option<UnitNumber>, sum: Sum, amount: Number) {
        if let Some(unit) = unit.filter(|_| amount > Number::ZERO) {
            let total = self.sums.entry((unit, sum)).or_default();
            *total = total.saturating_add(amount);
        }
    }

    /// Notes whether the unit now holds the effect, which it then does at the start of the next tick.
    fn follow_effect(&mut self, unit: UnitNumber, effect: EffectId, state: &State) {
        let Some(life) = self.lives.get_mut(&unit).filter(|_| self.read.has_uptime(effect)) else { return };
        let ticks = life.ticks_held(effect, state.now);
        match state.find(unit).and_then(|unit| state.unit(unit).instances_of(effect).next()) {
            Some(_) => life.effects.insert(effect, Uptime::Since(state.now - ticks)),
            None if ticks == 0 => life.effects.remove(&effect),
            None => life.effects.insert(effect, Uptime::Total(ticks)),
        };
    }

    fn uptime(&self, unit: UnitNumber, effect: EffectId, now: u64) -> Option<Number> {
        let life = self.lives.get(&unit)?;
        let end = life.despawned_tick.unwrap_or(now);
        let held = i128::from(life.ticks_held(effect, end)) * i128::from(Number::SCALE);
        Number::from_ratio(held, (end - life.made_tick).into()).ok()
    }
}

impl Life {
    fn ticks_held(&self, effect: EffectId, now: u64) -> u64 {
        match self.effects.get(&effect) {
            Some(Uptime::Since(tick)) => now - tick,
            Some(Uptime::Total(ticks)) => *ticks,
            None => 0,
        }
    }
}

impl Eval<'_> {
    /// Reads a tally. A name still stands for its unit after that has despawned, as in `expect event`.
    pub(super) fn tally(&mut self, unit: &UnitExpr, tally: &Tally, frame: &Frame) -> Option<Number> {
        let unit = match unit {
            UnitExpr::Variable(Variable::Local(local))
                if let Some(Value::Unit(named)) = self.scratch.locals.get(frame.locals + local.index()) =>
            {
                *named
            }
            _ => self.unit(unit, frame),
        };
        let sum = match tally {
            Tally::Dealt => Sum::Dealt,
            Tally::Taken => Sum::Taken,
            Tally::Healed => Sum::Healed,
            Tally::Uses(ability) => Sum::Uses(self.named(ability, frame)?),
            Tally::Uptime(effect) => {
                let effect = self.named(effect, frame)?;
                return self.scratch.tallies.as_ref()?.uptime(unit?.number, effect, self.state.now);
            }
        };
        self.scratch.tallies.as_ref()?.sums.get(&(unit?.number, sum)).copied()
    }
}
