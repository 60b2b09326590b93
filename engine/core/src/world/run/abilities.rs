//! Activating an ability.

use super::{Attempt, Run};
use crate::catalog::{AbilityId, Catalog, EventKind, EventName, Phase, Targeting};
use crate::journal::{Outcome, Record, Verdict};
use crate::number::Number;
use crate::world::eval::{Costs, Denial, Frame};
use crate::world::event::{Event, Origin, Sender};
use crate::world::state::{Aim, Running, UnitRef};

impl Run<'_> {
    pub fn activate(&mut self, actor: UnitRef, id: AbilityId, mut aim: Aim, origin: Origin) -> Outcome {
        let event = Event::activation(self.catalog, actor, id, &aim, origin);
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
                if matches!(run.catalog.abilities[id].targeting, Targeting::Units(_)) {
                    retarget(&mut aim, event.target.get());
                }
            }
            run.commit(actor, id, aim, &costs, &event)
        })
    }

    fn note_denial(&mut self, denial: Denial, ability: AbilityId, event: &Event) {
        match denial {
            Denial::Plain(_) => {}
            Denial::Blocked(blocker) => self.note_verdict(blocker, event, Verdict::Blocked),
            Denial::Unmet(index) => {
                let requirement = &self.catalog.abilities[ability].requirements[index];
                self.scratch.unmet = Some((ability, index));
                self.note(Some(&requirement.span), || Record::Unmet(requirement.text.clone()));
            }
        }
    }

    fn commit(&mut self, actor: UnitRef, id: AbilityId, aim: Aim, costs: &Costs, event: &Event) -> Attempt {
        let (ability, waits) = (&self.catalog.abilities[id], self.catalog.plans.waits[id]);
        let frame = Frame { aim: Some(&aim), ..Frame::of(actor) };
        if waits {
            let age = self.state.take_age();
            *self.state.running_mut(actor) = Some(Running { ability: id, age, interrupted: false, waiting: None });
        }
        self.spend_charge(actor, id, &frame);
        for &(pool, cost) in costs {
            self.settle_if_needed(actor, pool);
            self.change(actor, pool, -cost, Sender::new(Some(actor), &[], event.origin));
        }
        if waits {
            self.begin_waiting_body(actor, id, aim);
        } else {
            self.run_body(&ability.body, &frame);
            self.run_bodies(&ability.end, &frame);
        }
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

impl<'a> Event<'a> {
    #[inline]
    pub fn activation(catalog: &'a Catalog, actor: UnitRef, ability: AbilityId, aim: &Aim, origin: Origin<'a>) -> Self {
        let sender = Sender::new(Some(actor), &catalog.abilities[ability].tags.0, origin);
        Self::new(
            EventKind::Activate,
            Some(EventName::Ability(ability)),
            aim.units.first().copied(),
            sender,
            Number::ZERO,
        )
    }
}

/// Puts the target that `before` rules left in place of the first one named.
fn retarget(aim: &mut Aim, first: Option<UnitRef>) {
    if aim.units.first().copied() != first {
        let rest = aim.units.iter().skip(1).copied().filter(|&unit| Some(unit) != first);
        aim.units = first.into_iter().chain(rest).collect();
    }
}
