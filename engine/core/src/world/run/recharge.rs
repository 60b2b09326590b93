//! Charges, and their return.

use super::Run;
use crate::catalog::{AbilityFilter, AbilityId};
use crate::journal::{Cause, Outcome, Record};
use crate::number::Number;
use crate::world::event::Origin;
use crate::world::state::{Recharge, UnitRef, carry_ticks, whole_ticks};

impl Run<'_> {
    pub(super) fn spend_charge(&mut self, unit: UnitRef, ability: AbilityId) {
        if self.catalog.abilities[ability].cooldown.is_none() {
            return;
        }
        let index = self.state.recharge_index(unit, ability);
        match self.state.unit(unit).recharges[index] {
            Recharge { spent: 0, .. } => self.start_recharge(unit, index, 1),
            last => self.state.set_recharge(unit, index, Recharge { spent: last.spent.saturating_add(1), ..last }),
        }
    }

    /// Starts the first of `spent` charges on its way back.
    fn start_recharge(&mut self, unit: UnitRef, index: usize, spent: u32) {
        let (now, last) = (self.state.now, self.state.unit(unit).recharges[index]);
        let line = self.catalog.abilities[last.ability].cooldown.as_ref().map(|cooldown| &cooldown.span);
        let length = self.read(line, |eval| eval.cooldown(unit, last.ability));
        let next = if length > Number::ZERO {
            let (ticks, remainder) =
                carry_ticks(length, if last.due_tick == now { last.remainder } else { Number::ZERO });
            Recharge { spent, since_tick: now, due_tick: now + ticks, remainder, ..last }
        } else {
            Recharge { spent: 0, due_tick: now, remainder: Number::ZERO, ..last }
        };
        self.state.set_recharge(unit, index, next);
    }

    /// Returns one charge now, and starts the next on its way.
    fn return_charge(&mut self, unit: UnitRef, index: usize) {
        let last = self.state.unit(unit).recharges[index];
        self.state.set_recharge(unit, index, Recharge { spent: last.spent - 1, due_tick: self.state.now, ..last });
        if last.spent > 1 {
            self.start_recharge(unit, index, last.spent - 1);
        }
    }

    /// Returns a charge, if the timer is still the one that it wants.
    pub(super) fn recharge_is_due(&mut self, slot: u32, ability: AbilityId) {
        let (now, unit) = (self.state.now, &self.state.units[slot as usize]);
        let is_due =
            |recharge: &Recharge| recharge.ability == ability && recharge.spent > 0 && recharge.due_tick == now;
        let (Some(id), Some(index)) = (unit.id, unit.recharges.iter().position(is_due)) else { return };
        // Only starting the next recharge evaluates anything, so the last charge needs no cause.
        if unit.recharges[index].spent == 1 {
            self.return_charge(id, index);
            self.report_changes_outside_cause(Cause::Recharge(id.number, ability));
        } else {
            let origin = self.catalog.abilities[ability].cooldown.as_ref().map(|cooldown| &cooldown.span);
            self.cause(origin, Cause::Recharge(id.number, ability), |run| run.return_charge(id, index));
        }
    }

    /// Returns all the charges of some abilities, or shortens their recharges.
    pub fn recharge(&mut self, unit: UnitRef, which: AbilityFilter, by: Option<Number>, origin: Origin) -> Outcome {
        let mut abilities: smallvec::SmallVec<[(AbilityId, usize); 4]> =
            (self.state.unit(unit).recharges.iter().enumerate())
                .filter(|(_, recharge)| recharge.spent > 0)
                .map(|(index, recharge)| (recharge.ability, index))
                .filter(|&(ability, _)| match which {
                    AbilityFilter::Named(named) => ability == named,
                    AbilityFilter::Tagged(tag) => self.catalog.abilities[ability].tags.contains(tag),
                })
                .collect();
        // Catalog order, since the order in which they were first used is not saved, and a cooldown may roll.
        abilities.sort_unstable();
        for (ability, index) in abilities {
            self.note(origin, || Record::Recharged { unit: unit.number, ability });
            match by {
                Some(by) => self.shorten(unit, index, whole_ticks(by)),
                None => {
                    let last = self.state.unit(unit).recharges[index];
                    self.state.set_recharge(unit, index, Recharge { spent: 0, remainder: Number::ZERO, ..last });
                }
            }
        }
        Outcome::Done
    }

    fn shorten(&mut self, unit: UnitRef, index: usize, mut ticks: u64) {
        while ticks > 0 && !self.scratch.is_cut() {
            self.scratch.count_effort(8);
            let now = self.state.now;
            let recharge = self.state.unit(unit).recharges[index];
            if recharge.spent == 0 {
                return;
            }
            let Some(surplus) = ticks.checked_sub(recharge.due_tick - now) else {
                return self.state.set_recharge(
                    unit,
                    index,
                    Recharge { due_tick: recharge.due_tick - ticks, ..recharge },
                );
            };
            ticks = surplus;
            self.return_charge(unit, index);
        }
    }
}
