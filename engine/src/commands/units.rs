//! Making units, and taking them away.

use ledger_core::catalog;
use ledger_core::journal::Outcome;
use ledger_core::number::Facing;
use ledger_core::world::Settings;

use crate::numbers::{fixed, fixed_point};
use crate::{Error, NewUnit, Unit, World};

impl World {
    /// Makes a unit.
    pub fn make(&mut self, unit: impl Into<NewUnit>) -> Result<Unit, Error> {
        let new: NewUnit = unit.into();
        let (archetype, at) = (self.catalog.id(new.archetype)?, fixed_point(new.position)?);
        let settings = self.resolve_settings(new)?;
        self.note(|line| {
            let catalog = line.catalog;
            let links = settings.links.iter().map(|&(link, to)| (&catalog.links[link], catalog::Value::Unit(to)));
            let bases = settings.bases.iter().map(|&(stat, value)| (&catalog.stats[stat].name, value));
            let pools = settings.pools.iter().map(|&(pool, value)| (&catalog.pools[pool].name, value));
            let numbers = bases.chain(pools).map(|(name, value)| (name, catalog::Value::Number(value)));
            let fields = settings.fields.iter().map(|(field, value)| (&catalog.fields[*field].name, value.clone()));
            let mut with: Vec<_> =
                links.chain(numbers).chain(fields).map(|(name, value)| (&*name.text, value)).collect();
            if settings.facing != Facing::default() {
                with.push(("facing", catalog::Value::Number(settings.facing.degrees())));
                line.needs_facing();
            }
            line.word("make").new_unit(archetype).word(&catalog.archetypes[archetype].name);
            line.bindings(with.iter().map(|(name, value)| (*name, value))).word("at").point(at)
        });
        let origin = &self.catalog.compiled.archetypes[archetype].name.span;
        let made = self.inner.run().command(origin, |run| run.make(archetype, at, &settings, None, None));
        made.map(|unit| Unit(unit.number)).ok_or(Error::TooManyUnits)
    }

    /// Interrupts a unit's ability, removes its effects, and takes it out of the world.
    pub fn despawn(&mut self, unit: Unit) -> Result<Outcome, Error> {
        let unit = self.find(unit)?;
        self.note(|line| line.word("despawn").unit(unit));
        Ok(self.command(unit, |run| run.despawn(unit, None)))
    }

    fn resolve_settings(&self, new: NewUnit) -> Result<Settings, Error> {
        let mut settings = Settings { facing: Facing::from_degrees(fixed(new.facing)?), ..Settings::default() };
        for (link, to) in new.links {
            settings.links.push((self.catalog.id(link)?, Some(self.find(to)?)));
        }
        for (stat, value) in new.bases {
            settings.bases.push((self.catalog.id(stat)?, fixed(value)?));
        }
        for (pool, value) in new.pools {
            settings.pools.push((self.catalog.id(pool)?, fixed(value)?));
        }
        for (field, value) in &new.fields {
            settings.fields.push(self.resolve_field(*field, value)?);
        }
        Ok(settings)
    }
}
