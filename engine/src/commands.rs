//! What a host can do to a world. Each is the action of the same name in a play, and a cause of its own.

use ledger_core::catalog::{AbilityId, Edit, EffectId, EventKind, NumberExpr, TagId, Targeting, Type, ValueExpr};
use ledger_core::journal::{Cause, Outcome};
use ledger_core::number::Number;
use ledger_core::world::{self, Applying, Frame, Run, Sender, Settings, UnitRef, duration_of};
use smallvec::SmallVec;

use crate::numbers::{fixed, fixed_point};
use crate::{
    Ability, Aim, Amount, Application, Effect, Error, GameEvent, Link, NewUnit, Point, Pool, Stat, Unit, World,
};

impl World {
    /// Makes a unit.
    pub fn make(&mut self, unit: impl Into<NewUnit>) -> Result<Unit, Error> {
        let new: NewUnit = unit.into();
        let (archetype, at) = (self.catalog.id(new.archetype)?, fixed_point(new.position)?);
        let mut settings = Settings::default();
        for (link, to) in new.links {
            settings.links.push((self.catalog.id(link)?, Some(self.find(to)?)));
        }
        for (stat, value) in new.bases {
            settings.bases.push((self.catalog.id(stat)?, fixed(value)?));
        }
        for (pool, value) in new.pools {
            settings.pools.push((self.catalog.id(pool)?, fixed(value)?));
        }
        let made = self.command(|run| run.make(archetype, at, &settings, None, None));
        made.map(|unit| Unit(unit.number)).ok_or(Error::TooManyUnits)
    }

    /// Interrupts a unit's ability, removes its effects, and takes it out of the world.
    pub fn despawn(&mut self, unit: Unit) -> Result<Outcome, Error> {
        let unit = self.find(unit)?;
        Ok(self.command(|run| run.despawn(unit, None)))
    }

    /// Uses an ability.
    pub fn act<'a>(&mut self, unit: Unit, ability: Ability, aim: impl Into<Aim<'a>>) -> Result<Outcome, Error> {
        let (unit, ability) = (self.find(unit)?, self.catalog.id(ability)?);
        let aim = self.resolve_aim(ability, aim.into())?;
        Ok(self.command(|run| run.activate(unit, ability, aim, None)))
    }

    /// Ends the ability that a unit is in the middle of.
    pub fn interrupt(&mut self, unit: Unit) -> Result<Outcome, Error> {
        let unit = self.find(unit)?;
        Ok(self.command(|run| run.interrupt(unit, None)))
    }

    /// Deals damage.
    #[inline]
    pub fn deal(&mut self, to: Unit, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        self.send_to_damage_pool(EventKind::Damage, to, &amount.into())
    }

    /// Heals.
    #[inline]
    pub fn heal(&mut self, to: Unit, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        self.send_to_damage_pool(EventKind::Heal, to, &amount.into())
    }

    /// Raises an event of the game's own.
    pub fn raise(&mut self, on: Unit, event: GameEvent, amount: impl Into<Amount>) -> Result<Outcome, Error> {
        let event = self.catalog.id(event)?;
        self.send(on, &amount.into(), |run, unit, amount, sender| run.raise(event, unit, amount, sender, []))
    }

    /// Brings a dead unit back with this much in its damage pool.
    pub fn revive(&mut self, unit: Unit, health: f64) -> Result<Outcome, Error> {
        self.needs_damage_pool()?;
        let (unit, health) = (self.find(unit)?, fixed(health)?);
        Ok(self.command(|run| run.revive(unit, health, Sender::default())))
    }

    /// Applies an effect.
    #[inline]
    pub fn apply(&mut self, to: Unit, application: impl Into<Application>) -> Result<Outcome, Error> {
        self.apply_effect(to, &application.into())
    }

    /// Removes every instance of an effect.
    pub fn remove(&mut self, from: Unit, effect: Effect) -> Result<Outcome, Error> {
        let (unit, effect) = (self.find(from)?, self.catalog.id(effect)?);
        Ok(self.command(|run| run.remove(unit, effect, None, None)))
    }

    /// Puts a unit somewhere at once. It ends any motion, and meets nothing.
    pub fn place(&mut self, unit: Unit, at: impl Into<Point>) -> Result<Outcome, Error> {
        let (unit, at) = (self.find(unit)?, fixed_point(at.into())?);
        Ok(self.command(|run| run.place(unit, at, None)))
    }

    /// Sets a pool, within its bounds. No `before` rule sees it.
    pub fn set_pool(&mut self, unit: Unit, pool: Pool, value: f64) -> Result<Outcome, Error> {
        let (unit, pool, value) = (self.find(unit)?, self.catalog.id(pool)?, fixed(value)?);
        Ok(self.command(|run| run.edit_pool(unit, pool, Edit::Set, value, Sender::default())))
    }

    /// Replaces a stat's base.
    pub fn set_base(&mut self, unit: Unit, stat: Stat, value: f64) -> Result<Outcome, Error> {
        let (unit, stat, value) = (self.find(unit)?, self.catalog.id(stat)?, fixed(value)?);
        Ok(self.command(|run| run.edit_base(unit, stat, Edit::Set, value, None)))
    }

    /// Sets a link, or clears it.
    pub fn set_link(&mut self, unit: Unit, link: Link, to: Option<Unit>) -> Result<Outcome, Error> {
        let (unit, link, to) = (self.find(unit)?, self.catalog.id(link)?, self.find_if_any(to)?);
        Ok(self.command(|run| run.set_link(unit, link, to, None)))
    }

    #[inline]
    fn command<T>(&mut self, act: impl FnOnce(&mut Run) -> T) -> T {
        self.inner.run().cause(None, Cause::Command, act)
    }

    #[inline]
    fn needs_damage_pool(&self) -> Result<(), Error> {
        if self.catalog.compiled.damage.is_some() { Ok(()) } else { Err(Error::NoDamagePool) }
    }

    fn send_to_damage_pool(&mut self, kind: EventKind, to: Unit, amount: &Amount) -> Result<Outcome, Error> {
        self.needs_damage_pool()?;
        self.send(to, amount, |run, unit, amount, sender| run.send(kind, unit, amount, sender))
    }

    #[inline]
    fn send(
        &mut self,
        to: Unit,
        amount: &Amount,
        act: impl FnOnce(&mut Run, UnitRef, Number, Sender) -> Outcome,
    ) -> Result<Outcome, Error> {
        let (unit, source, value) = (self.find(to)?, self.find_if_any(amount.source)?, fixed(amount.value)?);
        let mut tags: SmallVec<[TagId; 8]> = SmallVec::new();
        for &tag in &amount.tags {
            let parents = &self.catalog.compiled.names.tag_parents;
            for tag in std::iter::successors(Some(self.catalog.id(tag)?), |&tag| parents[tag]) {
                if !tags.contains(&tag) {
                    tags.push(tag);
                }
            }
        }
        Ok(self.command(|run| act(run, unit, value, Sender::new(source, &tags, None))))
    }

    fn apply_effect(&mut self, to: Unit, application: &Application) -> Result<Outcome, Error> {
        let (unit, source) = (self.find(to)?, self.find_if_any(application.source)?);
        let (effect, stacks) = (self.catalog.id(application.effect)?, application.stacks.into());
        let mut values = Vec::new();
        for (name, value) in &application.values {
            values.push(self.given_value(effect, name, *value)?);
        }
        let duration = application.ticks.map(|ticks| NumberExpr::Constant(duration_of(ticks)));
        let (duration, frame) = (duration.as_ref(), &Frame::default());
        Ok(self.command(|run| {
            run.apply(unit, &Applying { effect, stacks, source, duration, values: &values, frame, origin: None })
        }))
    }

    fn given_value(&self, effect: EffectId, name: &str, value: f64) -> Result<(u32, ValueExpr), Error> {
        let mut lets = self.catalog.compiled.effects[effect].lets.iter();
        let index = lets.position(|own| &*own.name.text == name && own.value.value_type() == Type::Number);
        let index = index.ok_or_else(|| Error::UnknownName { kind: "number in this effect", name: name.to_owned() })?;
        Ok((index as u32, ValueExpr::Number(NumberExpr::Constant(fixed(value)?))))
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
