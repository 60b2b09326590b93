//! Puts a save's units into a world. No rule runs here.

use super::beats::pair_by_time;
use super::format;
use super::losses::{LoadReport, LossReason};
use super::refit::Refit;
use crate::catalog::{Ability, Effect, Id, NameType, Type};
use crate::journal::{Datum, UnitNumber};
use crate::number::{Facing, Number};
use crate::world::run::Run;
use crate::world::state::{Aim, Base, Instance, Motion, PoolLevel, Recharge, Rhythm, Running, UnitRef, Value, Waiting};

/// Stands for a target that has despawned: no unit has this slot.
const GONE: UnitRef = UnitRef { number: UnitNumber(std::num::NonZeroU32::MAX), slot: u32::MAX };

impl Run<'_> {
    /// Adds the units of a save, whose numbers must be above those of all that the world has.
    pub(super) fn restore(
        &mut self,
        save: &format::Save,
        additions: &format::Additions,
        mut refit: Refit,
    ) -> LoadReport {
        for saved in &save.units {
            if let Some(archetype) = refit.losses.find("archetype", &self.catalog.names.archetypes, &saved.archetype) {
                refit.units.push(self.state.add_unit(self.catalog, saved.number, archetype, saved.position));
            }
        }
        // Links and values may name any unit, so all are made first.
        for saved in &save.units {
            if let Some(unit) = self.state.find(saved.number) {
                self.restore_unit(unit, saved, &mut refit);
                self.restore_pools(unit, saved, &mut refit);
            }
        }
        self.restore_additions(additions, &mut refit);
        for saved in &save.instances {
            self.restore_instance(saved, &mut refit);
        }
        for saved in &save.waits {
            self.restore_wait(saved, additions.triggered.binary_search(&saved.unit).is_ok(), &mut refit);
        }
        self.refit(save, refit)
    }

    fn restore_unit(&mut self, id: UnitRef, saved: &format::Unit, refit: &mut Refit) {
        let (names, now) = (&self.catalog.names, self.state.now);
        self.scratch.dice.skip(Some(id), saved.draws);
        self.state.set_home(id, saved.home);
        self.state.set_dead(self.catalog, id, saved.dead);
        self.state.set_resting(self.catalog, id, saved.dead);
        for &format::Base { ref stat, replaced, added } in &saved.bases {
            if let Some(stat) = refit.losses.find("stat", &names.stats, stat) {
                self.state.edit_base(self.catalog, id, stat, |base| *base = Base { stat, replaced, added });
            }
        }
        for &format::Recharge { ref ability, spent, ticks_gone, ticks_left, remainder } in &saved.recharges {
            if let Some(ability) = refit.losses.find("ability", &names.abilities, ability) {
                let (since_tick, due_tick) = (now.saturating_sub(ticks_gone), now + ticks_left);
                let index = self.state.recharge_index(id, ability);
                self.state.set_recharge(id, index, Recharge { ability, spent, since_tick, due_tick, remainder });
            }
        }
        for (name, to) in &saved.links {
            if let Some(link) = refit.losses.find("link", &names.links, name) {
                self.state.set_link(self.catalog, id, link, self.state.find(*to));
            }
        }
        if let Some(format::Motion { from, to, height, steps_made, steps }) = saved.motion {
            self.state.set_motion(id, Motion { from, to, height, steps_made, steps, since_tick: now });
        }
        for &other in &saved.met {
            if let Some(other) = self.state.find(other) {
                self.state.meet(id, other);
            }
        }
    }

    fn restore_additions(&mut self, additions: &format::Additions, refit: &mut Refit) {
        for (unit, name, datum) in &additions.fields {
            let Some(unit) = self.state.find(*unit) else { continue };
            let Some(field) = refit.losses.find("field", &self.catalog.names.fields, name) else { continue };
            match self.import(datum, self.catalog.fields[field].default.value_type(), refit) {
                Some(value) => _ = self.state.replace_field(self.catalog, unit, field, value),
                None => refit.losses.gone("value of field", name),
            }
        }
        for &(unit, degrees) in &additions.facings {
            self.state
                .find(unit)
                .into_iter()
                .for_each(|unit| self.state.set_facing(unit, Facing::from_degrees(degrees)));
        }
    }

    /// Gives a saved value, if it is of this type, and counts each name in it that the catalog has lost.
    fn import(&self, datum: &Datum, wanted: Type, refit: &mut Refit) -> Option<Value> {
        self.state.import(self.catalog, datum, wanted, &mut |name_type, name| {
            let name = match name_type {
                NameType::Row(table) => format!("{name} of {}", self.catalog.tables[table].name).into(),
                _ => name.clone(),
            };
            refit.losses.gone(name_type.word(), &name);
        })
    }

    fn restore_pools(&mut self, unit: UnitRef, saved: &format::Unit, refit: &mut Refit) {
        let mut is_new = vec![true; self.catalog.pools.len()];
        for format::Pool { name, value, max } in &saved.pools {
            let Some(pool) = refit.losses.find("pool", &self.catalog.names.pools, name) else { continue };
            let value = match self.catalog.pools[pool].whole {
                _ if saved.dead && self.catalog.damage == Some(pool) => {
                    refit.losses.add(LossReason::PoolOfTheDead, name, (*value > Number::ZERO).into());
                    Number::ZERO
                }
                true => value.ceil().unwrap_or(Number::whole(value.count())),
                false => *value,
            };
            refit.losses.add(LossReason::BelowMinimum, name, (value < self.catalog.pools[pool].min).into());
            let value = value.max(self.catalog.pools[pool].min);
            self.state.open_pool(self.catalog, unit, pool, PoolLevel { value, max: value.max(*max) });
            is_new[pool.index()] = false;
        }
        let full = &self.catalog.archetypes[self.state.unit(unit).archetype].full;
        let fills =
            full.iter().filter(|&&pool| is_new[pool.index()] && !(saved.dead && self.catalog.damage == Some(pool)));
        refit.fills.extend(fills.map(|&pool| (unit, pool)));
    }

    fn restore_instance(&mut self, saved: &format::Instance, refit: &mut Refit) -> Option<()> {
        let (holder, now) = (self.state.find(saved.holder)?, self.state.now);
        let id = refit.losses.find("effect", &self.catalog.names.effects, &saved.effect)?;
        if saved.innate && !self.catalog.archetypes[self.state.unit(holder).archetype].innate.contains(&id) {
            refit.losses.gone("innate effect", &saved.effect);
            return None;
        }
        let effect = &self.catalog.effects[id];
        if self.state.unit(holder).dead && !saved.innate && !effect.persists {
            refit.losses.add(LossReason::OnTheDead, &saved.effect, 1);
            return None;
        }
        let lets = self.kept_lets(effect, saved, refit);
        let pairing = refit.pairings.get(&id).cloned().unwrap_or_else(|| pair_by_time(&saved.beats, &effect.beats));
        let beats: Vec<Option<Rhythm>> = (pairing.into_iter())
            .map(|index| saved.beats.get(index?).map(|&(ticks, remainder)| Rhythm { due_tick: now + ticks, remainder }))
            .collect();
        refit.losses.add(
            LossReason::Rhythms,
            &saved.effect,
            (saved.beats.len() - beats.iter().flatten().count()) as u64,
        );
        // What is new in the effect gets a stand-in here, and its value once the whole world is in place.
        let new_rhythm = Rhythm { due_tick: now + 1, remainder: Number::ZERO };
        let instance = Instance {
            effect: id,
            holder,
            source: saved.source.and_then(|source| self.state.find(source)),
            age: self.state.take_age(),
            stacks: saved.stacks,

            innate: saved.innate,
            since_tick: now.saturating_sub(saved.ticks_gone),
            expiry_tick: saved.ticks_left.map(|ticks| now + ticks),
            lets: lets.iter().map(|value| value.clone().unwrap_or(Value::UNSET)).collect(),
            beats: beats.iter().map(|rhythm| rhythm.unwrap_or(new_rhythm)).collect(),
        };
        let instance = self.state.attach(self.catalog, instance);
        refit.new_lets.extend((0..lets.len()).filter(|&index| lets[index].is_none()).map(|index| (instance, index)));
        refit.new_beats.extend((0..beats.len()).filter(|&index| beats[index].is_none()).map(|index| (instance, index)));
        if saved.ticks_left.is_none() && effect.lasts.is_some() {
            refit.new_times.push(instance);
            refit.losses.add(LossReason::Untimed, &saved.effect, 1);
        }
        Some(())
    }

    /// Gives the saved value of each of an effect's `let` lines, where there is one of its name and type.
    fn kept_lets(&self, effect: &Effect, saved: &format::Instance, refit: &mut Refit) -> Vec<Option<Value>> {
        let lets: Vec<Option<Value>> = (effect.lets.iter())
            .map(|declared| {
                let (_, datum) = saved.lets.iter().find(|(name, _)| *name == declared.name.text)?;
                self.import(datum, declared.value.value_type(), refit)
            })
            .collect();
        for (name, _) in &saved.lets {
            if !effect.lets.iter().zip(&lets).any(|(declared, kept)| declared.name.text == *name && kept.is_some()) {
                refit.losses.gone("value", &format!("{name} of {}", effect.name).into());
            }
        }
        lets
    }

    fn restore_wait(&mut self, saved: &format::Wait, is_triggered: bool, refit: &mut Refit) -> Option<()> {
        let unit = self.state.find(saved.unit)?;
        let ability = refit.losses.find("ability", &self.catalog.names.abilities, &saved.ability)?;
        let targets =
            saved.targets.iter().map(|target| target.and_then(|number| self.state.find(number)).unwrap_or(GONE));
        let mut waiting = Box::new(Waiting {
            aim: Aim { units: targets.collect(), point: saved.point },
            done: saved.done,
            is_triggered,
            ends_tick: saved.ticks_left.map(|ticks| self.state.now + ticks),
            ..Waiting::default()
        });
        let mut running = Running { ability, age: self.state.take_age(), interrupted: false, waiting: None };
        let declared = &self.catalog.abilities[ability];
        let place = if refit.is_carried { None } else { self.place_in_body(declared, saved, refit) };
        if let Some(place) = place {
            (waiting.line, waiting.locals) = place;
            refit.waits.push(unit);
            *self.state.running_mut(unit) = Some(running);
            self.state.suspend(self.catalog, unit, waiting);
        } else {
            // It has no place to go on from, so it is held still until it is interrupted.
            waiting.paused_tick = Some(self.state.now);
            running.waiting = Some(waiting);
            *self.state.running_mut(unit) = Some(running);
            refit.interrupts.push(unit);
            let reason = if refit.is_carried { LossReason::CarriedAway } else { LossReason::Interrupted };
            refit.losses.add(reason, &saved.ability, 1);
        }
        Some(())
    }

    /// The line and locals of a waiting body, if only numbers, comments or layout have changed in it.
    fn place_in_body(&self, ability: &Ability, saved: &format::Wait, refit: &mut Refit) -> Option<(usize, Vec<Value>)> {
        let (line, wait) = ability.body.waits().nth(saved.wait as usize)?;
        if ability.shape != saved.shape || wait.scope.len() != saved.locals.len() {
            return None;
        }
        let mut locals = vec![Value::UNSET; ability.body.locals.len()];
        for (&local, (name, datum)) in wait.scope.iter().zip(&saved.locals) {
            let declared = Some(&ability.body.locals[local]).filter(|declared| declared.name == *name)?;
            locals[local.index()] = self.import(datum, declared.value_type, refit)?;
        }
        Some((line, locals))
    }
}
