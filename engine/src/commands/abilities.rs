//! Using abilities, ending them, and returning their charges.

use ledger_core::catalog::{AbilityFilter, AbilityId, Targeting};
use ledger_core::journal::Outcome;
use ledger_core::world::{self, UnitRef, duration_of};

use crate::numbers::fixed_point;
use crate::{Ability, Aim, Error, Tag, Unit, World};

impl World {
    /// Uses an ability.
    pub fn act<'a>(&mut self, unit: Unit, ability: Ability, aim: impl Into<Aim<'a>>) -> Result<Outcome, Error> {
        let (unit, ability, aim) = self.prepare_use("act", unit, ability, aim.into())?;
        Ok(self.command(unit, |run| run.activate(unit, ability, aim, None)))
    }

    /// Runs an ability's body with nothing paid, and no test but that the unit is alive and free.
    pub fn trigger<'a>(&mut self, unit: Unit, ability: Ability, aim: impl Into<Aim<'a>>) -> Result<Outcome, Error> {
        let (unit, ability, aim) = self.prepare_use("trigger", unit, ability, aim.into())?;
        Ok(self.command(unit, |run| run.trigger(unit, ability, aim, None)))
    }

    /// Ends the ability that a unit is in the middle of.
    pub fn interrupt(&mut self, unit: Unit) -> Result<Outcome, Error> {
        let unit = self.find(unit)?;
        self.note(|line| line.word("interrupt").unit(unit));
        Ok(self.command(unit, |run| run.interrupt(unit, None)))
    }

    /// Brings an ability's charges back sooner by so many ticks or, with none given, brings them all back now.
    pub fn recharge(&mut self, unit: Unit, ability: Ability, by_ticks: Option<u64>) -> Result<Outcome, Error> {
        self.recharge_some(unit, AbilityFilter::Named(self.catalog.id(ability)?), by_ticks)
    }

    /// Does as [`recharge`](Self::recharge) does, to every ability with a tag.
    pub fn recharge_tagged(&mut self, unit: Unit, tag: Tag, by_ticks: Option<u64>) -> Result<Outcome, Error> {
        self.recharge_some(unit, AbilityFilter::Tagged(self.catalog.id(tag)?), by_ticks)
    }

    fn recharge_some(&mut self, unit: Unit, which: AbilityFilter, by_ticks: Option<u64>) -> Result<Outcome, Error> {
        let (unit, by) = (self.find(unit)?, by_ticks.map(duration_of));
        self.note(|line| {
            let catalog = line.catalog;
            match which {
                AbilityFilter::Named(ability) => line.word("recharge").word(&catalog.abilities[ability].name),
                AbilityFilter::Tagged(tag) => line.word("recharge tagged").word(&catalog.tags[tag]),
            };
            line.ticks_after("by", by).word("on").unit(unit)
        });
        Ok(self.command(unit, |run| run.recharge(unit, which, by, None)))
    }

    #[inline]
    fn prepare_use(
        &mut self,
        verb: &str,
        unit: Unit,
        ability: Ability,
        aim: Aim,
    ) -> Result<(UnitRef, AbilityId, world::Aim), Error> {
        let (unit, ability) = (self.find(unit)?, self.catalog.id(ability)?);
        let aim = self.resolve_aim(ability, aim)?;
        self.note(|line| {
            let declared = &line.catalog.abilities[ability];
            let wants_point = matches!(declared.targeting, Targeting::Point { .. });
            line.word(verb).unit(unit).word(&declared.name);
            match aim.point {
                Some(point) => line.word("at").point(point).only_if(wants_point),
                None if aim.units.is_empty() => line,
                None => line.word("at").units(&aim.units).only_if(!wants_point),
            }
        });
        Ok((unit, ability, aim))
    }

    pub(crate) fn resolve_aim(&self, ability: AbilityId, aim: Aim) -> Result<world::Aim, Error> {
        let named = match &aim {
            Aim::Nothing => &[],
            Aim::Unit(unit) => std::slice::from_ref(unit),
            Aim::Units(units) => units,
            Aim::Point(point) => return Ok(world::Aim { point: Some(fixed_point(*point)?), ..world::Aim::default() }),
        };
        let mut resolved = world::Aim::default();
        for &unit in named {
            let unit = self.find(unit)?;
            if !resolved.units.contains(&unit) {
                resolved.units.push(unit);
            }
        }
        if let (Targeting::Point { .. }, 1) =
            (&self.catalog.compiled.abilities[ability].targeting, resolved.units.len())
        {
            resolved.point = resolved.units.pop().map(|unit| self.inner.state.unit(unit).position);
        }
        Ok(resolved)
    }
}
