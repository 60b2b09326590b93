//! What a host can read. None of it changes the world.

use ledger_core::catalog::Refusal;
use ledger_core::world::{self, Costs, Event};

use crate::handles::sealed::Handle;
use crate::numbers::{float, float_point};
use crate::{Ability, Aim, Archetype, Effect, Error, Link, Point, Pool, Stat, Tag, Unit, World};

/// Why an ability cannot be used now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Denial {
    /// The first reason that applies.
    pub reason: Refusal,
    /// For [`Refusal::Requirement`], the text after `else`.
    pub text: Option<String>,
    /// For [`Refusal::Blocked`], the effect that blocks it.
    pub blocked_by: Option<Effect>,
}

/// An instance of an effect on a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldEffect {
    /// What it is an instance of.
    pub effect: Effect,
    /// At least 1.
    pub stacks: u64,
    /// Absent if it is untimed.
    pub ticks_left: Option<u64>,
    /// Since its time last began. With `ticks_left`, the whole of a bar.
    pub ticks_gone: u64,
    /// Who applied it last, unless they have despawned.
    pub source: Option<Unit>,
}

/// The state of an ability's charges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cooldown {
    /// In hand.
    pub charges: u32,
    /// When full.
    pub max_charges: u32,
    /// Until the next charge returns; 0 when full.
    pub ticks_left: u64,
    /// Since that charge began to return; 0 when full. With `ticks_left`, the whole of a sweep.
    pub ticks_gone: u64,
}

impl World {
    /// Every unit, oldest first.
    pub fn units(&self) -> impl Iterator<Item = Unit> + use<> {
        self.inner.state.units_oldest_first().into_iter().map(|unit| Unit(unit.number))
    }

    /// Whether the unit has been made and has not despawned.
    pub fn contains(&self, unit: Unit) -> bool {
        self.find(unit).is_ok()
    }

    /// What the unit was made from.
    pub fn archetype(&self, unit: Unit) -> Result<Archetype, Error> {
        Ok(Archetype::new(self.catalog.identity, self.inner.state.unit(self.find(unit)?).archetype))
    }

    /// A stat's value, with its modifiers.
    #[inline]
    pub fn stat(&self, unit: Unit, stat: Stat) -> Result<f64, Error> {
        Ok(float(self.inner.stat(self.find(unit)?, self.catalog.id(stat)?)))
    }

    /// What a pool holds.
    #[inline]
    pub fn pool(&self, unit: Unit, pool: Pool) -> Result<f64, Error> {
        Ok(float(self.inner.state.pools.get(self.find(unit)?, self.catalog.id(pool)?).value))
    }

    /// The most that a pool can hold now.
    #[inline]
    pub fn pool_max(&self, unit: Unit, pool: Pool) -> Result<f64, Error> {
        Ok(float(self.inner.state.pools.get(self.find(unit)?, self.catalog.id(pool)?).max))
    }

    /// The unit that a link leads to, if any.
    pub fn link(&self, unit: Unit, link: Link) -> Result<Option<Unit>, Error> {
        let state = &self.inner.state;
        Ok(state.live(*state.links.get(self.find(unit)?, self.catalog.id(link)?)).map(|to| Unit(to.number)))
    }

    /// Where the unit stands.
    pub fn position(&self, unit: Unit) -> Result<Point, Error> {
        Ok(float_point(self.inner.state.unit(self.find(unit)?).position))
    }

    /// The radius of the unit's body, if it has one.
    pub fn radius(&self, unit: Unit) -> Result<Option<f64>, Error> {
        let unit = self.find(unit)?;
        Ok(self.inner.look(|eval| eval.radius(unit)).map(float))
    }

    /// Whether the unit is dead.
    #[inline]
    pub fn is_dead(&self, unit: Unit) -> Result<bool, Error> {
        Ok(self.inner.state.unit(self.find(unit)?).dead)
    }

    /// The ability that the unit is in the middle of, if it is busy.
    pub fn running_ability(&self, unit: Unit) -> Result<Option<Ability>, Error> {
        let running = self.inner.state.unit(self.find(unit)?).running.as_ref();
        Ok(running.map(|running| Ability::new(self.catalog.identity, running.ability)))
    }

    /// Whether the unit's archetype or effects carry the tag, or one below it.
    pub fn has_tag(&self, unit: Unit, tag: Tag) -> Result<bool, Error> {
        let (unit, tag) = (self.find(unit)?, self.catalog.id(tag)?);
        Ok(self.inner.look(|eval| eval.carries(unit, tag)))
    }

    /// The stacks of an effect on the unit, summed over its instances; 0 if it has none.
    pub fn stacks(&self, unit: Unit, effect: Effect) -> Result<u64, Error> {
        let state = &self.inner.state;
        let instances = state.unit(self.find(unit)?).instances_of(self.catalog.id(effect)?);
        Ok(instances.map(|id| state.instance(id).stacks.unsigned_abs()).sum())
    }

    /// The unit's effect instances, oldest first.
    pub fn effects(&self, unit: Unit) -> Result<impl Iterator<Item = HeldEffect> + '_, Error> {
        let state = &self.inner.state;
        Ok(state.unit(self.find(unit)?).instances.iter().map(|&(_, id)| state.instance(id)).map(|instance| {
            HeldEffect {
                effect: Effect::new(self.catalog.identity, instance.effect),
                stacks: instance.stacks.unsigned_abs(),
                ticks_left: instance.expiry_tick.map(|tick| tick.saturating_sub(state.now)),
                ticks_gone: state.now - instance.since_tick,
                source: state.live(instance.source).map(|source| Unit(source.number)),
            }
        }))
    }

    /// An ability's charges, and the time until the next returns.
    pub fn cooldown(&self, unit: Unit, ability: Ability) -> Result<Cooldown, Error> {
        let (unit, ability, now) = (self.find(unit)?, self.catalog.id(ability)?, self.now());
        let (charges, max_charges) =
            self.inner.look(|eval| (eval.charges_in_hand(unit, ability), eval.charge_limit(unit, ability)));
        let recharge = self.inner.state.unit(unit).recharging(ability);
        let (ticks_left, ticks_gone) = recharge.map_or((0, 0), |next| (next.due_tick - now, now - next.since_tick));
        Ok(Cooldown { charges: charges as u32, max_charges: max_charges as u32, ticks_left, ticks_gone })
    }

    /// The abilities that anything grants the unit, in catalog order.
    pub fn abilities(&self, unit: Unit) -> Result<impl Iterator<Item = Ability> + use<>, Error> {
        let catalog = self.catalog.identity;
        Ok(self
            .inner
            .granted_abilities(self.find(unit)?)
            .into_iter()
            .map(move |ability| Ability::new(catalog, ability)))
    }

    /// Why [`World::act`] would be refused, or nothing if it can be used. A `before` rule may still prevent it.
    pub fn why_not<'a>(&self, unit: Unit, ability: Ability, aim: impl Into<Aim<'a>>) -> Result<Option<Denial>, Error> {
        let (unit, ability, catalog) = (self.find(unit)?, self.catalog.id(ability)?, &*self.catalog.compiled);
        let aim = self.resolve_aim(ability, aim.into())?;
        let event = Event::activation(catalog, unit, ability, (aim.units.first().copied(), aim.point.as_ref()), None);
        let Err(found) = self.inner.look(|eval| eval.admit(unit, ability, &aim, &event, &mut Costs::new())) else {
            return Ok(None);
        };
        let mut denial = Denial { reason: found.refusal(), text: None, blocked_by: None };
        match found {
            world::Denial::Plain(_) | world::Denial::BadTarget(_) => {}
            world::Denial::Blocked(turn) => {
                denial.blocked_by = Some(Effect::new(self.catalog.identity, catalog.rules[turn.rule].effect))
            }
            world::Denial::Unmet(index) => {
                denial.text = Some(catalog.abilities[ability].requirements[index].text.to_string())
                    .filter(|text| !text.is_empty());
            }
        }
        Ok(Some(denial))
    }
}
