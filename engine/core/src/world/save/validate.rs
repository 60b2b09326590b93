//! Refuses a save that no world could have written. A checksum catches accidents, but anyone can compute one.

use rustc_hash::FxHashMap;

use super::LoadError;
use super::format::{Instance, Save, Unit};
use crate::catalog::Catalog;
use crate::number::Number;
use crate::world::limits::{LONGEST_TICKS, MAX_INSTANCES, MAX_INSTANCES_ON_UNIT, MAX_TICK, max_units};

impl Save {
    pub fn validate(&self, catalog: &Catalog) -> Result<(), LoadError> {
        let mut waiting: Vec<_> = self.waits.iter().map(|wait| wait.unit).collect();
        waiting.sort_unstable();
        let is_whole = self.now <= MAX_TICK
            && self.units.is_sorted_by(|a, b| a.number < b.number)
            && self.units.iter().all(|unit| unit.number.0.get() <= self.units_made && unit.is_whole())
            && self.instances.iter().all(Instance::is_whole)
            && waiting.is_sorted_by(|a, b| a < b)
            && self.waits.iter().all(|wait| wait.ticks_left.is_none_or(is_ahead));
        if !is_whole {
            return Err(LoadError::Damaged);
        }
        if self.rate != catalog.rate {
            return Err(LoadError::RateChanged { saved: self.rate, catalog: catalog.rate });
        }
        let mut held: FxHashMap<_, usize> = FxHashMap::default();
        self.instances.iter().for_each(|instance| *held.entry(instance.holder).or_default() += 1);
        let fits = self.units.len() <= max_units(catalog)
            && self.instances.len() <= MAX_INSTANCES
            && held.values().all(|&count| count <= MAX_INSTANCES_ON_UNIT);
        if fits { Ok(()) } else { Err(LoadError::TooLarge) }
    }
}

impl Unit {
    fn is_whole(&self) -> bool {
        self.pools.iter().all(|pool| pool.max >= pool.value.max(Number::ZERO))
            && self.bases.is_sorted_by(|a, b| a.stat < b.stat)
            && self.recharges.is_sorted_by(|a, b| a.ability < b.ability)
            && (self.recharges.iter()).all(|recharge| {
                if recharge.spent == 0 { recharge.ticks_left == 0 } else { is_ahead(recharge.ticks_left) }
            })
            && self.motion.as_ref().is_none_or(|motion| is_ahead(motion.steps) && motion.steps_made < motion.steps)
            && self.met.is_sorted_by(|a, b| a < b)
            && !self.met.contains(&self.number)
    }
}

impl Instance {
    fn is_whole(&self) -> bool {
        (1..=Number::MAX.count()).contains(&self.stacks)
            && self.ticks_left.is_none_or(is_ahead)
            && self.beats.iter().all(|&(ticks_left, _)| is_ahead(ticks_left))
    }
}

fn is_ahead(ticks: u64) -> bool {
    (1..=LONGEST_TICKS).contains(&ticks)
}
