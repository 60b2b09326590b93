//! Activating an ability.

use super::casting::Cast;
use super::{Attempt, Run};
use crate::catalog::{Ability, AbilityId, Catalog, EventKind, EventName, Phase, Targeting};
use crate::journal::{Outcome, Record, Verdict};
use crate::number::{Number, Point};
use crate::world::eval::{Costs, Denial};
use crate::world::event::{Event, Origin, Sender};
use crate::world::state::{Aim, UnitRef};

impl Run<'_> {
    pub fn activate(&mut self, actor: UnitRef, id: AbilityId, mut aim: Aim, origin: Origin) -> Outcome {
        let point = aim.point;
        let event = Event::activation(self.catalog, actor, id, (aim.units.first().copied(), point.as_ref()), origin);
        self.journalled(&event, |run| {
            let mut costs = Costs::new();
            if let Err(denial) = run.read(origin, |eval| eval.admit(actor, id, &aim, &event, &mut costs)) {
                run.note_denial(denial, id, &event);
                return Err(denial.refusal());
            }
            let listeners = event.listeners(run.state);
            if !listeners.in_phase(Phase::Before).is_empty() {
                run.before(&event, listeners)?;
                run.read(origin, |eval| eval.readmit(actor, id, &costs))?;
                retarget(&run.catalog.abilities[id], &mut aim, event.target.get());
            }
            run.commit(Cast { unit: actor, ability: id, is_triggered: false }, aim, &costs, &event)
        })
    }

    fn note_denial(&mut self, denial: Denial, id: AbilityId, event: &Event) {
        let ability = &self.catalog.abilities[id];
        match denial {
            Denial::Plain(_) => {}
            Denial::Blocked(blocker) => self.note_verdict(blocker, event, Verdict::Blocked),
            Denial::Unmet(index) => {
                let requirement = &ability.requirements[index];
                self.scratch.unmet = Some((id, index));
                self.note(Some(&requirement.span), || Record::Unmet(requirement.text.clone()));
            }
            Denial::BadTarget(flaw) => {
                let line = if let Targeting::Units(targeting) = &ability.targeting {
                    &targeting.span
                } else {
                    &ability.name.span
                };
                self.note(Some(line), || Record::BadTarget(flaw));
            }
        }
    }

    fn commit(&mut self, cast: Cast, aim: Aim, costs: &Costs, event: &Event) -> Attempt {
        self.become_busy(cast);
        self.spend_charge(cast.unit, cast.ability);
        for &(pool, cost) in costs {
            self.settle_if_needed(cast.unit, pool);
            // An earlier cost's rules may have drained this pool, and a cost stops at 0 even where the pool does not.
            let (held, goes_lower) =
                (self.state.pools.get(cast.unit, pool).value, self.catalog.pools[pool].min < Number::ZERO);
            let cost = if goes_lower { cost.min(held.max(Number::ZERO)) } else { cost };
            self.change(cast.unit, pool, -cost, Sender::new(Some(cast.unit), &[], event.origin));
        }
        self.cast(cast, aim, event.origin);
        self.after(event)
    }

    pub fn interrupt(&mut self, unit: UnitRef, origin: Origin) -> Outcome {
        let Some(running) = self.state.running_mut(unit) else { return Outcome::Already };
        if std::mem::replace(&mut running.interrupted, true) {
            return Outcome::Done;
        }
        let (ability, waiting) = (running.ability, running.waiting.take());
        let mark = self.journal.open(origin, || Record::Interrupted { unit: unit.number, ability });
        if let Some(waiting) = waiting {
            self.end_waiting_body(unit, ability, waiting);
        }
        self.journal.close(mark);
        Outcome::Done
    }
}

/// What an ability's event is aimed at: its first target, and its point.
type Aimed<'a> = (Option<UnitRef>, Option<&'a Point>);

impl<'a> Event<'a> {
    #[inline]
    pub fn activation(
        catalog: &'a Catalog,
        unit: UnitRef,
        ability: AbilityId,
        aimed: Aimed<'a>,
        origin: Origin<'a>,
    ) -> Self {
        Self::of_ability(EventKind::Activate, catalog, Cast { unit, ability, is_triggered: false }, aimed, origin)
    }

    /// Makes an `Activate` or a `Land`.
    #[inline]
    pub(super) fn of_ability(
        kind: EventKind,
        catalog: &'a Catalog,
        cast: Cast,
        aimed: Aimed<'a>,
        origin: Origin<'a>,
    ) -> Self {
        let sender = Sender::new(Some(cast.unit), &catalog.abilities[cast.ability].tags.0, origin);
        let mut event = Self::new(kind, Some(EventName::Ability(cast.ability)), aimed.0, sender, Number::ZERO);
        (event.ability, event.point) = (Some(cast.ability), aimed.1);
        event
    }
}

/// Puts the target that `before` rules left in place of the first one named, if the ability is aimed at units.
pub(super) fn retarget(ability: &Ability, aim: &mut Aim, first: Option<UnitRef>) {
    if matches!(ability.targeting, Targeting::Units(_)) && aim.units.first().copied() != first {
        let rest = aim.units.iter().skip(1).copied().filter(|&unit| Some(unit) != first);
        aim.units = first.into_iter().chain(rest).collect();
    }
}
