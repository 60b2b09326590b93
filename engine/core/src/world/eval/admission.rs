//! Whether an event may go ahead, as far as that can be told without running a rule.

use super::{Costs, Eval, Frame};
use crate::catalog::{Ability, AbilityId, Refusal, Side, Targeting, UnitTargeting};
use crate::journal::TargetFlaw;
use crate::number::Number;
use crate::world::event::Event;
use crate::world::scratch::HeldRule;
use crate::world::state::{Aim, UnitRef};

/// A refusal, with the line behind it where there is one.
#[derive(Clone, Copy, Debug)]
pub enum Denial {
    Plain(Refusal),
    Blocked(HeldRule),
    /// This entry of the ability's requirements.
    Unmet(usize),
    BadTarget(TargetFlaw),
}

impl Denial {
    pub fn refusal(self) -> Refusal {
        match self {
            Self::Plain(refusal) => refusal,
            Self::Blocked(_) => Refusal::Blocked,
            Self::Unmet(_) => Refusal::Requirement,
            Self::BadTarget(_) => Refusal::BadTarget,
        }
    }
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Self {
        Self::Plain(refusal)
    }
}

#[inline]
fn refuse_if(condition: bool, refusal: Refusal) -> Result<(), Refusal> {
    if condition { Err(refusal) } else { Ok(()) }
}

impl Eval<'_> {
    pub fn is_granted(&self, unit: UnitRef, ability: AbilityId) -> bool {
        let unit = self.state.unit(unit);
        self.catalog.archetypes[unit.archetype].grants.contains(&ability)
            || unit.instances.iter().any(|&(effect, _)| self.catalog.effects[effect].grants.contains(&ability))
    }

    /// Tests an activation in the language's order, up to its `before` rules.
    #[inline]
    pub fn admit(
        &mut self,
        actor: UnitRef,
        id: AbilityId,
        aim: &Aim,
        event: &Event,
        costs: &mut Costs,
    ) -> Result<(), Denial> {
        refuse_if(self.state.unit(actor).dead, Refusal::Dead)?;
        self.scanned(actor);
        refuse_if(!self.is_granted(actor, id), Refusal::NotGranted)?;
        refuse_if(self.is_too_busy(actor, id), Refusal::Busy)?;
        if let Some(turn) = self.blocker(event) {
            return Err(Denial::Blocked(turn));
        }
        refuse_if(self.charges_in_hand(actor, id) == 0, Refusal::OnCooldown)?;

        let ability = &self.catalog.abilities[id];
        let frame = Frame { aim: Some(aim), ..Frame::of(actor) };
        self.admit_aim(actor, ability, aim, &frame)?;
        for (index, requirement) in ability.requirements.iter().enumerate() {
            if !self.at(&requirement.span, |eval| eval.holds(&requirement.condition, &frame)) {
                return Err(Denial::Unmet(index));
            }
        }
        self.add_costs(actor, id, &frame, costs);
        Ok(refuse_if(!self.can_afford(actor, costs), Refusal::CannotAfford)?)
    }

    /// Tests again what `before` rules may have changed.
    pub fn readmit(&mut self, actor: UnitRef, ability: AbilityId, costs: &Costs) -> Result<(), Refusal> {
        refuse_if(!self.state.exists(actor), Refusal::NoTarget)?;
        refuse_if(self.state.unit(actor).dead, Refusal::Dead)?;
        refuse_if(self.is_too_busy(actor, ability), Refusal::Busy)?;
        refuse_if(self.charges_in_hand(actor, ability) == 0, Refusal::OnCooldown)?;
        refuse_if(!self.can_afford(actor, costs), Refusal::CannotAfford)
    }

    #[inline]
    fn is_too_busy(&self, actor: UnitRef, ability: AbilityId) -> bool {
        self.state.unit(actor).running.is_some() && self.catalog.plans.ability_plans[ability].waits
    }

    fn admit_aim(&mut self, actor: UnitRef, ability: &Ability, aim: &Aim, frame: &Frame) -> Result<(), Denial> {
        match &ability.targeting {
            Targeting::None if aim.units.is_empty() && aim.point.is_none() => Ok(()),
            Targeting::None => Err(Denial::BadTarget(TargetFlaw::TakesNone)),
            Targeting::Units(_) if aim.point.is_some() => Err(Denial::BadTarget(TargetFlaw::WantsUnits)),
            Targeting::Units(targeting) => {
                self.at(&targeting.span, |eval| eval.admit_units(actor, targeting, aim, frame))
            }
            Targeting::Point { .. } if !aim.units.is_empty() => Err(Denial::BadTarget(TargetFlaw::WantsPoint)),
            Targeting::Point { within } => {
                let point = aim.point.ok_or(Refusal::NoTarget)?;
                let range = within.as_ref().map(|range| self.at(&range.span, |eval| eval.number(&range.value, frame)));
                let position = self.state.unit(actor).position;
                Ok(refuse_if(range.is_some_and(|range| !position.is_within(range, point)), Refusal::OutOfRange)?)
            }
        }
    }

    fn admit_units(
        &mut self,
        actor: UnitRef,
        targeting: &UnitTargeting,
        aim: &Aim,
        frame: &Frame,
    ) -> Result<(), Denial> {
        let (named, count) = (aim.units.len() as i64, self.number(&targeting.count, frame).count().max(0));
        refuse_if(named < count && !targeting.up_to, Refusal::NoTarget)?;
        if named > count {
            return Err(Denial::BadTarget(TargetFlaw::TooMany(count)));
        }
        if let Some(flaw) = aim.units.iter().find_map(|&unit| self.flaw_of(unit, actor, targeting, frame)) {
            return Err(Denial::BadTarget(flaw));
        }
        let Some(range) = targeting.within.as_ref().map(|range| self.number(range, frame)) else { return Ok(()) };
        let position = self.state.unit(actor).position;
        let is_too_far = aim.units.iter().any(|&unit| !position.is_within(range, self.state.unit(unit).position));
        Ok(refuse_if(is_too_far, Refusal::OutOfRange)?)
    }

    /// Gives the first test of a `target` line that a unit fails, range aside.
    #[inline]
    fn flaw_of(
        &mut self,
        unit: UnitRef,
        actor: UnitRef,
        targeting: &UnitTargeting,
        frame: &Frame,
    ) -> Option<TargetFlaw> {
        if self.state.unit(unit).dead != targeting.dead {
            Some(if targeting.dead { TargetFlaw::Alive(unit.number) } else { TargetFlaw::Dead(unit.number) })
        } else if !self.side_test(actor, targeting.side)(unit, self.state.unit(unit)) {
            Some(TargetFlaw::WrongSide(unit.number, targeting.side))
        } else if targeting.side != Side::Anything && !self.can_be_hurt(unit) {
            Some(TargetFlaw::NoHealth(unit.number))
        } else {
            (!self.allows(targeting.filter.as_ref(), &frame.with_it(unit)))
                .then_some(TargetFlaw::WhereFalse(unit.number))
        }
    }

    pub fn can_afford(&mut self, actor: UnitRef, costs: &Costs) -> bool {
        costs.iter().all(|&(pool, cost)| {
            let held = self.level(actor, pool).value;
            if self.catalog.damage == Some(pool) { held > cost } else { held.max(Number::ZERO) >= cost }
        })
    }
}
