//! Whether an event may go ahead, as far as that can be told without running a rule.

use smallvec::SmallVec;

use super::{Eval, Frame};
use crate::catalog::{Ability, AbilityId, Phase, PoolId, Refusal, Role, Targeting, UnitTargeting};
use crate::number::{ArithmeticFault, Number};
use crate::syntax::Span;
use crate::world::event::Event;
use crate::world::scratch::HeldRule;
use crate::world::state::{Aim, InstanceStatus, UnitRef};

/// What an activation will pay, once for each pool.
pub type Costs = SmallVec<[(PoolId, Number); 2]>;

/// A refusal, with the line behind it where there is one.
#[derive(Clone, Copy, Debug)]
pub enum Denial {
    Plain(Refusal),
    Blocked(HeldRule),
    /// This entry of the ability's requirements.
    Unmet(usize),
}

impl Denial {
    pub fn refusal(self) -> Refusal {
        match self {
            Self::Plain(refusal) => refusal,
            Self::Blocked(_) => Refusal::Blocked,
            Self::Unmet(_) => Refusal::Requirement,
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
    /// A `blocks` line that refuses the event.
    #[inline]
    pub fn blocker(&mut self, event: &Event) -> Option<HeldRule> {
        let listeners = event.listeners(self.state).in_phase(Phase::Blocks);
        let mut blocker_on = |unit: Option<UnitRef>, role| {
            self.find_blocker(unit.filter(|_| listeners.of_role(role) != 0)?, role, listeners.of_role(role), event)
        };
        blocker_on(event.target.get(), Role::Of).or_else(|| blocker_on(event.source, Role::By))
    }

    #[inline(never)]
    fn find_blocker(&mut self, unit: UnitRef, role: Role, triggers: u64, event: &Event) -> Option<HeldRule> {
        let (catalog, state) = (self.catalog, self.state);
        let hooks = &state.unit(unit).hooks;
        self.scratch.count_effort(hooks.count());
        let blocker = hooks.group(Phase::Blocks, role).iter().filter(|hook| hook.is_among(triggers)).find(|hook| {
            let rule = &catalog.rules[hook.rule];
            let frame = Frame { event: Some(event), ..Frame::inside(hook.instance, unit) };
            event.passes(rule, &self.scratch.added_tags)
                && state.instance(hook.instance).status == InstanceStatus::Active
                && self.at(&rule.span, |eval| eval.allows(rule.when.as_ref(), &frame))
        });
        blocker.map(|hook| HeldRule { rule: hook.rule, instance: hook.instance, holder: unit })
    }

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
        self.add_costs(ability, &frame, costs);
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
        self.state.unit(actor).running.is_some() && self.catalog.plans.waits[ability]
    }

    fn admit_aim(&mut self, actor: UnitRef, ability: &Ability, aim: &Aim, frame: &Frame) -> Result<(), Refusal> {
        match &ability.targeting {
            Targeting::None => refuse_if(!aim.units.is_empty() || aim.point.is_some(), Refusal::BadTarget),
            Targeting::Units(targeting) => {
                self.at(&targeting.span, |eval| eval.admit_units(actor, targeting, aim, frame))
            }
            Targeting::Point { within } => {
                refuse_if(!aim.units.is_empty(), Refusal::BadTarget)?;
                let point = aim.point.ok_or(Refusal::NoTarget)?;
                let range = within.as_ref().map(|range| self.at(&range.span, |eval| eval.number(&range.value, frame)));
                let position = self.state.unit(actor).position;
                refuse_if(range.is_some_and(|range| !position.is_within(range, point)), Refusal::OutOfRange)
            }
        }
    }

    fn admit_units(
        &mut self,
        actor: UnitRef,
        targeting: &UnitTargeting,
        aim: &Aim,
        frame: &Frame,
    ) -> Result<(), Refusal> {
        refuse_if(aim.point.is_some(), Refusal::BadTarget)?;
        let (named, count) = (aim.units.len() as i64, self.number(&targeting.count, frame).count().max(0));
        refuse_if(named < count && !targeting.up_to, Refusal::NoTarget)?;
        refuse_if(named > count, Refusal::BadTarget)?;
        for &unit in &aim.units {
            let passes = self.is_candidate(actor, targeting.side, targeting.dead, unit)
                && self.allows(targeting.filter.as_ref(), &frame.with_it(unit));
            refuse_if(!passes, Refusal::BadTarget)?;
        }
        let Some(range) = targeting.within.as_ref().map(|range| self.number(range, frame)) else { return Ok(()) };
        let position = self.state.unit(actor).position;
        refuse_if(
            aim.units.iter().any(|&unit| !position.is_within(range, self.state.unit(unit).position)),
            Refusal::OutOfRange,
        )
    }

    fn add_costs(&mut self, ability: &Ability, frame: &Frame, costs: &mut Costs) {
        for (pool, cost) in &ability.costs {
            let cost = self.at(&cost.span, |eval| eval.number(&cost.value, frame)).max(Number::ZERO);
            match costs.iter_mut().find(|sum| sum.0 == *pool) {
                Some((_, sum)) => *sum = self.checked(sum.plus(cost)),
                None => costs.push((*pool, cost)),
            }
        }
        for (_, sum) in costs.iter_mut().filter(|(pool, _)| self.catalog.pools[*pool].whole) {
            *sum = sum.round().unwrap_or_else(ArithmeticFault::fallback);
        }
    }

    fn can_afford(&mut self, actor: UnitRef, costs: &Costs) -> bool {
        costs.iter().all(|&(pool, cost)| {
            let held = self.level(actor, pool).value;
            if self.catalog.damage == Some(pool) { held > cost } else { held >= cost }
        })
    }

    /// Evaluates a line other than the running one, so that its faults name it.
    #[inline]
    fn at<T>(&mut self, span: &Span, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scratch.notes.len();
        let result = evaluate(self);
        self.scratch.place_notes(before, span);
        result
    }
}
