//! Fits a loaded world to a catalog that may have been edited since it was saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::{Name, Save};
use crate::catalog::PoolId;
use crate::journal::{Cause, Record};
use crate::world::eval::Frame;
use crate::world::run::Run;
use crate::world::state::{Instance, InstanceId, PoolLevel, UnitRef};

/// What a load could not keep, because the catalog has been edited.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadReport {
    /// A sentence for each thing dropped or interrupted. The wording is for people, and may change.
    pub losses: Vec<String>,
}

/// What is left to do once the saved state is in place.
#[derive(Default)]
pub struct Refit {
    dropped: BTreeMap<(&'static str, Name), usize>,
    interrupted: BTreeMap<Name, usize>,
    interrupts: Vec<UnitRef>,
    pub fills: Vec<(UnitRef, PoolId)>,
    pub new_lets: Vec<(InstanceId, usize)>,
    pub new_beats: Vec<InstanceId>,
}

impl Refit {
    pub fn drop(&mut self, kind: &'static str, name: &Name) {
        *self.dropped.entry((kind, name.clone())).or_default() += 1;
    }

    /// Looks a name up, and counts it as dropped if it is gone.
    pub fn find<I: Copy>(&mut self, kind: &'static str, index: &FxHashMap<Arc<str>, I>, name: &Name) -> Option<I> {
        let found = index.get(name).copied();
        if found.is_none() {
            self.drop(kind, name);
        }
        found
    }

    pub fn interrupt(&mut self, unit: UnitRef, ability: &Name) {
        self.interrupts.push(unit);
        *self.interrupted.entry(ability.clone()).or_default() += 1;
    }

    fn report(&self) -> LoadReport {
        let dropped =
            self.dropped.iter().map(|((kind, name), count)| format!("{kind} {name} is gone: dropped {count}"));
        let interrupted =
            self.interrupted.iter().map(|(name, count)| format!("ability {name} has changed: interrupted {count}"));
        LoadReport { losses: dropped.chain(interrupted).collect() }
    }
}

impl Run<'_> {
    /// Under an unchanged catalog this finds nothing to do.
    pub(super) fn refit(&mut self, save: &Save, refit: Refit) -> LoadReport {
        let units = self.state.units_oldest_first();
        let first_new_age = self.state.next_age;
        let saved_innate: FxHashMap<&Name, &Vec<Name>> =
            save.archetypes.iter().map(|(name, innate)| (name, innate)).collect();
        // All is put in place before any rule runs, and no pool settles until then.
        self.cause(None, Cause::Load, |run| {
            refit.new_lets.iter().for_each(|&(instance, index)| run.evaluate_let(instance, index));
            refit.new_beats.iter().for_each(|&instance| run.start_beats(instance));
            for &unit in &units {
                let archetype = &run.catalog.archetypes[run.state.unit(unit).archetype];
                let had = saved_innate.get(&archetype.name.text).map_or(&[][..], |innate| innate);
                for &effect in
                    archetype.innate.iter().filter(|&&effect| !had.contains(&run.catalog.effects[effect].name.text))
                {
                    run.apply_innate(unit, effect, None);
                }
                run.state.queue_settling(unit);
            }
            refit.fills.iter().for_each(|&(unit, pool)| run.fill(unit, pool));
            for &unit in &refit.interrupts {
                run.interrupt(unit, None);
            }
            for &unit in &units {
                run.for_each_instance(
                    unit,
                    |instance| instance.innate && instance.age >= first_new_age,
                    Self::start_instance,
                );
            }
        });
        refit.report()
    }

    fn evaluate_let(&mut self, id: InstanceId, index: usize) {
        let Instance { effect, holder, source, ref lets, .. } = *self.state.instance(id);
        let frame = Frame { source, locals: self.scratch.locals.len(), ..Frame::of(holder) };
        self.scratch.locals.extend_from_slice(lets);
        let declared = &self.catalog.effects[effect].lets[index];
        self.state.instance_mut(id).lets[index] =
            self.read(Some(&declared.name.span), |eval| eval.value(&declared.value, &frame));
        self.scratch.locals.truncate(frame.locals);
        self.state.instance_changed(self.catalog, holder, effect);
    }

    fn fill(&mut self, unit: UnitRef, pool: PoolId) {
        let max = self.eval().maximum(unit, pool);
        *self.state.pools.get_mut(unit, pool) = PoolLevel { value: max, max };
        self.pool_changed(unit, pool);
        self.note(None, || Record::Opened { unit: unit.number, pool, value: max });
    }
}
