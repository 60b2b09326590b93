//! Fits a loaded world to a catalog that may have been edited since it was saved.

use rustc_hash::{FxHashMap, FxHashSet};

use super::beats::{Pairing, pair_by_text};
use super::format::{Name, Outline, Save};
use super::losses::{LoadReport, LossReason, Losses};
use super::outline::{beat_outline, charges_hash, stacking_hash};
use crate::catalog::{AbilityId, Catalog, EffectId, Operation, PoolId};
use crate::journal::{Cause, Record};
use crate::number::Number;
use crate::world::eval::Frame;
use crate::world::run::Run;
use crate::world::state::{Instance, InstanceId, PoolLevel, Recharge, UnitRef, whole_ticks};

/// How the catalog differs from the one that a save was made under, and what that leaves to do once the saved state is in
/// place.
#[derive(Default)]
pub struct Refit {
    /// These are the units that were loaded, oldest first.
    pub units: Vec<UnitRef>,
    /// This says whether they come from another world, so that no cast of theirs goes on.
    pub is_carried: bool,
    /// This says whether the journal is to tell of each as if it had been made.
    pub announces: bool,
    /// These are the units whose ability goes on from its `wait`.
    pub waits: Vec<UnitRef>,
    /// The effects whose `stack` line is known to have been edited.
    pub edited_stacking: FxHashSet<EffectId>,
    /// The abilities whose `charges` line is known to have been edited.
    edited_charges: FxHashSet<AbilityId>,
    /// Which saved rhythm goes to each `every` block, for the effects that the save outlines.
    pub pairings: FxHashMap<EffectId, Pairing>,

    pub losses: Losses,
    pub interrupts: Vec<UnitRef>,
    pub fills: Vec<(UnitRef, PoolId)>,
    pub new_lets: Vec<(InstanceId, usize)>,
    pub new_beats: Vec<(InstanceId, usize)>,
    /// The untimed instances of effects that now have a `lasts` line.
    pub new_times: Vec<InstanceId>,
}

impl Refit {
    /// Compares a catalog with the outline in a save.
    pub fn new(catalog: &Catalog, outline: &Outline) -> Self {
        let mut refit = Self::default();
        for saved in &outline.effects {
            let Some(&id) = catalog.names.effects.get(&saved.name) else { continue };
            let effect = &catalog.effects[id];
            refit.edited_stacking.extend((stacking_hash(catalog, effect) != saved.stacking).then_some(id));
            let beats: Vec<_> = effect.beats.iter().map(|beat| beat_outline(catalog, beat)).collect();
            refit.pairings.insert(id, pair_by_text(&saved.beats, &beats));
        }
        for (name, saved) in &outline.charges {
            let id = catalog.names.abilities.get(name);
            refit.edited_charges.extend(id.filter(|&&id| charges_hash(catalog, &catalog.abilities[id]) != *saved));
        }
        refit
    }
}

impl Run<'_> {
    /// Makes the loaded world one that the catalog allows. Under an unchanged catalog this finds nothing to do.
    pub(super) fn refit(&mut self, save: &Save, mut refit: Refit) -> LoadReport {
        let units = std::mem::take(&mut refit.units);
        let first_new_age = self.state.next_age;
        let saved_innate: FxHashMap<&Name, &Vec<Name>> =
            save.archetypes.iter().map(|(name, innate)| (name, innate)).collect();
        // All is put in place before any rule runs, and no pool settles until then.
        let origin = units.first().map(|&unit| &self.catalog.archetypes[self.state.unit(unit).archetype].name.span);
        self.cause(origin, Cause::Load, |run| {
            units.iter().filter(|_| refit.announces).for_each(|&unit| run.announce(unit));
            refit.waits.iter().for_each(|&unit| run.guess_wait_length(unit));
            refit.new_lets.iter().for_each(|&(instance, index)| run.evaluate_let(instance, index));
            refit.new_times.iter().for_each(|&instance| run.start_time(instance));
            refit.new_beats.iter().for_each(|&(instance, index)| run.schedule_beat(instance, index, Number::ZERO));
            for &unit in &units {
                run.restack(unit, &mut refit);
                let archetype = &run.catalog.archetypes[run.state.unit(unit).archetype];
                run.add_new_innate(unit, saved_innate.get(&archetype.name.text).map_or(&[], |innate| innate));
                run.state.queue_settling(unit);
            }
            refit.fills.iter().for_each(|&(unit, pool)| run.fill(unit, pool));
            units.iter().for_each(|&unit| run.limit_spent_charges(unit, &mut refit));
            for &unit in &refit.interrupts {
                run.interrupt(unit, None);
            }
            for &unit in &units {
                let is_new = |instance: &Instance| instance.innate && instance.age >= first_new_age;
                run.for_each_instance(unit, is_new, Self::start_instance);
            }
        });
        refit.losses.report()
    }

    /// Journals a loaded unit as one that was made, with its pools as they open.
    fn announce(&mut self, unit: UnitRef) {
        let archetype = self.state.unit(unit).archetype;
        let origin = Some(&self.catalog.archetypes[archetype].name.span);
        let mark = self.journal.open(origin, || Record::Made { unit: unit.number, archetype, name: None });
        self.note_opening_pools(unit, origin);
        self.journal.close(mark);
        self.state.note_reset(self.catalog, unit);
    }

    /// Gives a wait the length that its line has now, for a cast bar, since a save holds only the time left.
    fn guess_wait_length(&mut self, unit: UnitRef) {
        let Some(mut waiting) = self.state.running_mut(unit).as_mut().and_then(|running| running.waiting.take()) else {
            return;
        };
        let body = self.state.unit(unit).running.as_ref().map(|running| &self.catalog.abilities[running.ability].body);
        if let Some(Operation::Wait(wait)) = body.map(|body| &body.lines[waiting.line].operation) {
            waiting.length = wait.duration.as_ref().map(|duration| {
                whole_ticks(self.state.look(self.catalog, |eval| {
                    eval.scratch.locals.clone_from(&waiting.locals);
                    eval.number(duration, &Frame { aim: Some(&waiting.aim), ..Frame::of(unit) })
                }))
            });
        }
        if let Some(running) = self.state.running_mut(unit) {
            running.waiting = Some(waiting);
        }
    }

    /// Evaluates as an application does, before its instance exists: the instance's values are the locals.
    pub(super) fn before_instance<T>(&mut self, id: InstanceId, evaluate: impl FnOnce(&mut Self, &Frame) -> T) -> T {
        let Instance { holder, source, ref lets, .. } = *self.state.instance(id);
        let frame = Frame { source, locals: self.scratch.locals.len(), ..Frame::of(holder) };
        self.scratch.locals.extend_from_slice(lets);
        let result = evaluate(self, &frame);
        self.scratch.locals.truncate(frame.locals);
        result
    }

    fn evaluate_let(&mut self, id: InstanceId, index: usize) {
        let declared = &self.catalog.effects[self.state.instance(id).effect].lets[index];
        let origin = Some(&declared.name.span);
        let value = self.before_instance(id, |run, frame| run.read(origin, |eval| eval.value(&declared.value, frame)));
        self.state.edit_instance(self.catalog, id, |instance| instance.lets[index] = value);
    }

    fn start_time(&mut self, id: InstanceId) {
        if let Some(lasts) = &self.catalog.effects[self.state.instance(id).effect].lasts {
            let duration = self.before_instance(id, |run, frame| run.formula(lasts, frame));
            self.state.start_time(id, whole_ticks(duration).max(1));
        }
    }

    /// Gives a unit the innate effects that its archetype did not have when it was saved.
    fn add_new_innate(&mut self, unit: UnitRef, had: &[Name]) {
        let catalog = self.catalog;
        let innate = &catalog.archetypes[self.state.unit(unit).archetype].innate;
        for &effect in innate.iter().filter(|&&effect| !had.contains(&catalog.effects[effect].name.text)) {
            self.apply_innate(unit, effect, None);
            // If that only renewed an instance that the unit held already, that one is now its own.
            let held: Vec<InstanceId> = self.state.unit(unit).instances_of(effect).collect();
            if let Some(&oldest) = held.first().filter(|_| !held.iter().any(|&id| self.state.instance(id).innate)) {
                self.state.edit_instance(catalog, oldest, |instance| instance.innate = true);
            }
        }
    }

    fn fill(&mut self, unit: UnitRef, pool: PoolId) {
        let max = self.eval().maximum(unit, pool);
        self.state.open_pool(self.catalog, unit, pool, PoolLevel { value: max, max });
        self.note(None, || Record::Opened { unit: unit.number, pool, value: max });
    }

    /// Leaves no more charges on their way back than each ability now has.
    fn limit_spent_charges(&mut self, unit: UnitRef, refit: &mut Refit) {
        for index in 0..self.state.unit(unit).recharges.len() {
            let saved = self.state.unit(unit).recharges[index];
            let ability = &self.catalog.abilities[saved.ability];
            let limit = match &ability.charges {
                _ if ability.cooldown.is_none() => 0,
                // A count that is a formula may have fallen below the charges spent in play, which the rules allow.
                Some(charges) if !charges.is_constant() && !refit.edited_charges.contains(&saved.ability) => continue,
                _ => self.read(None, |eval| eval.charge_limit(unit, saved.ability)) as u32,
            };
            if saved.spent > limit {
                refit.losses.add(LossReason::SpentCharges, &ability.name.text, (saved.spent - limit).into());
                self.state.set_recharge(unit, index, Recharge { spent: limit, ..saved });
            }
        }
    }
}
