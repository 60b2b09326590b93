//! Reads a unit's abilities: what they take, whether they can be used, and how far along they are.

use ledger_core::catalog::{self, Refusal};
use ledger_core::journal::{CastState, ChargeState};
use ledger_core::world::{self, Costs, Event, Frame};

use crate::handles::sealed::{Handle, Identity};
use crate::numbers::float;
use crate::{Ability, Aim, Effect, Error, Pool, Side, Unit, World};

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

/// A `Cast` is an ability that a unit is in the middle of, at one of its `wait` lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cast {
    /// What it is a use of.
    pub ability: Ability,
    /// Until this `wait` ends. It stands still while the unit is paused, and is absent for a `wait while` with no time.
    pub ticks_left: Option<u64>,
    /// Since this `wait` began, less any pause; 0 if it has no time. With `ticks_left`, the whole of a bar.
    pub ticks_gone: u64,
}

/// An `AbilityInfo` is what an ability would take of one unit now, after that unit's modifiers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityInfo {
    /// What it costs in each pool. A cost that reads the target is worked out with none.
    pub costs: Vec<(Pool, f64)>,
    /// Whether the unit's pools hold enough for the costs.
    pub affordable: bool,
    /// How long a charge that was spent now would take to return, in ticks.
    pub cooldown_ticks: f64,
    /// What it is aimed at.
    pub targeting: Targeting,
    /// How far off that may be. Absent if there is no limit.
    pub range: Option<f64>,
}

/// A `Targeting` is an ability's `target` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Targeting {
    /// It has none.
    Nothing,
    /// It is aimed at units.
    #[non_exhaustive]
    Units {
        /// How many it takes.
        count: u32,
        /// Whether fewer will do.
        up_to: bool,
        /// Whom they must be among.
        side: Side,
        /// Whether they must be dead, rather than alive.
        dead: bool,
    },
    /// It is aimed at a point.
    Point,
}

impl Cooldown {
    #[inline]
    pub(crate) fn new(ChargeState { charges, max_charges, ticks_left, ticks_gone }: ChargeState) -> Self {
        Self { charges, max_charges, ticks_left, ticks_gone }
    }
}

impl Cast {
    #[inline]
    pub(crate) fn new(catalog: Identity, CastState { ability, ticks_left, ticks_gone }: CastState) -> Self {
        Self { ability: Ability::new(catalog, ability), ticks_left, ticks_gone }
    }
}

impl World {
    /// The ability that the unit is in the middle of, if it is busy.
    pub fn running_ability(&self, unit: Unit) -> Result<Option<Ability>, Error> {
        let running = self.inner.state.unit(self.find(unit)?).running.as_ref();
        Ok(running.map(|running| Ability::new(self.catalog.identity, running.ability)))
    }

    /// How far the unit is through its ability, if it is busy.
    pub fn cast(&self, unit: Unit) -> Result<Option<Cast>, Error> {
        Ok(self.inner.state.cast_state(self.find(unit)?).map(|state| Cast::new(self.catalog.identity, state)))
    }

    /// An ability's charges, and the time until the next returns.
    pub fn cooldown(&self, unit: Unit, ability: Ability) -> Result<Cooldown, Error> {
        let (unit, ability) = (self.find(unit)?, self.catalog.id(ability)?);
        Ok(Cooldown::new(self.inner.state.charge_state(&self.catalog.compiled, unit, ability)))
    }

    /// An ability's cost, cooldown, targeting and range, whether or not the unit is granted it.
    pub fn ability_info(&self, unit: Unit, ability: Ability) -> Result<AbilityInfo, Error> {
        let (unit, ability) = (self.find(unit)?, self.catalog.id(ability)?);
        let (state, frame, mut costs) = (self.inner.ability_state(unit, ability), Frame::of(unit), Costs::new());
        Ok(self.inner.look(|eval| {
            eval.add_costs(unit, ability, &frame, &mut costs);
            let targeting = match &self.catalog.compiled.abilities[ability].targeting {
                catalog::Targeting::None => Targeting::Nothing,
                catalog::Targeting::Point { .. } => Targeting::Point,
                catalog::Targeting::Units(line) => {
                    let count = eval.number(&line.count, &frame).count().clamp(0, u32::MAX.into()) as u32;
                    Targeting::Units { count, up_to: line.up_to, side: Side::of(line.side), dead: line.dead }
                }
            };
            AbilityInfo {
                affordable: eval.can_afford(unit, &costs),
                costs: costs
                    .iter()
                    .map(|&(pool, cost)| (Pool::new(self.catalog.identity, pool), float(cost)))
                    .collect(),
                cooldown_ticks: float(state.cooldown),
                targeting,
                range: state.range.map(float),
            }
        }))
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
