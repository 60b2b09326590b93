//! Truths.

use super::{Eval, Frame};
use crate::catalog::{Comparison, Condition, TagId, UnitState, ValueExpr};
use crate::journal::Outcome;
use crate::world::state::{UnitRef, Value};

impl Eval<'_> {
    #[inline(always)]
    pub fn holds(&mut self, condition: &Condition, frame: &Frame) -> bool {
        match condition {
            Condition::Compare(comparison) => self.compare(comparison, frame),
            _ => self.decide(condition, frame),
        }
    }

    #[inline(never)]
    fn compare(&mut self, comparison: &Comparison, frame: &Frame) -> bool {
        let left = self.operand(&comparison.sides[0], frame);
        comparison.relation.holds(left, self.operand(&comparison.sides[1], frame))
    }

    /// Tests a condition that may be left out, in which case it holds.
    #[inline(always)]
    pub fn allows(&mut self, condition: Option<&Condition>, frame: &Frame) -> bool {
        condition.is_none_or(|condition| self.holds(condition, frame))
    }

    #[inline(never)]
    fn decide(&mut self, condition: &Condition, frame: &Frame) -> bool {
        let state = self.state;
        match condition {
            Condition::Constant(truth) => *truth,
            Condition::Variable(variable) => matches!(self.variable(*variable, frame), Value::Truth(true)),
            Condition::Done => frame.outcome == Some(Outcome::Done),
            Condition::Not(inner) => !self.holds(inner, frame),
            Condition::And(pair) => self.holds(&pair[0], frame) && self.holds(&pair[1], frame),
            Condition::Or(pair) => self.holds(&pair[0], frame) || self.holds(&pair[1], frame),
            Condition::Compare(comparison) => self.compare(comparison, frame),
            Condition::Same(equality) => self.are_same(&equality.sides, frame),
            Condition::Has(unit, effect) => {
                let asked = self.unit(unit, frame).zip(self.named(effect, frame));
                asked.is_some_and(|(unit, effect)| self.scanned(unit).instances_of(effect).next().is_some())
            }
            Condition::In(unit, group) => {
                let unit = self.unit(unit, frame);
                self.with_group(group, frame, |units| unit.is_some_and(|unit| units.contains(&unit)))
            }
            Condition::Is(unit, tag) => {
                self.unit(unit, frame).zip(self.named(tag, frame)).is_some_and(|(unit, tag)| self.carries(unit, tag))
            }
            Condition::NameIs(_, name, tag) => {
                let name = self.dynamic(name, frame);
                self.named(tag, frame).is_some_and(|tag| self.name_is(&name, tag))
            }
            Condition::Dynamic(dynamic) => self.dynamic(dynamic, frame) == Value::Truth(true),
            Condition::InState(unit, wanted) => self.unit(unit, frame).is_some_and(|unit| match wanted {
                UnitState::Dead => state.unit(unit).dead,
                UnitState::Busy => state.unit(unit).running.is_some(),
                UnitState::Moving => state.unit(unit).motion.is_some(),
            }),
            Condition::EventIs(tag) => {
                frame.event.zip(self.named(tag, frame)).is_some_and(|(event, tag)| self.event_is(event, tag))
            }
            Condition::Chance(probability) => {
                let probability = self.number(probability, frame);
                self.scratch.draw(frame.holder) < probability
            }
            Condition::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.holds(chosen, frame)
            }
        }
    }

    #[inline(never)]
    fn are_same(&mut self, sides: &[ValueExpr; 2], frame: &Frame) -> bool {
        let [left, right] = sides.each_ref().map(|side| self.value(side, frame));
        let compared = left.members().len().min(right.members().len());
        (compared == 0 || self.visit(compared)) && left == right
    }

    pub fn carries(&mut self, unit: UnitRef, tag: TagId) -> bool {
        let unit = self.scanned(unit);
        self.catalog.archetypes[unit.archetype].tags.contains(tag)
            || unit.instances.iter().any(|&(effect, _)| self.catalog.effects[effect].tags.contains(tag))
    }
}
