//! `set`, `add` and `take`, on a `let`, an event's value or a field.

use std::sync::Arc;

use super::Run;
use crate::catalog::{FieldId, MAX_LIST_MEMBERS, ValueEdit, Variable};
use crate::journal::{Fault, Outcome, Record};
use crate::world::eval::Frame;
use crate::world::event::Origin;
use crate::world::state::{UnitRef, Value};

impl Run<'_> {
    pub fn edit_field(
        &mut self,
        unit: UnitRef,
        field: FieldId,
        edit: ValueEdit,
        operand: Value,
        origin: Origin,
    ) -> Outcome {
        // Both the world and the journal keep a list's members, so this bounds a play's memory.
        self.scratch.count_effort(16 * operand.members().len());
        let exported = self.journal.is_on().then(|| self.state.export(self.catalog, &operand));
        let mut value = self.state.replace_field(self.catalog, unit, field, Value::UNSET);
        let outcome = self.edit_value(&mut value, edit, operand, origin);
        self.state.replace_field(self.catalog, unit, field, value);
        if let Some(value) = exported.filter(|_| outcome == Outcome::Done) {
            self.note(origin, || Record::FieldSet { unit: unit.number, field, edit, value });
        }
        outcome
    }

    pub(super) fn edit_variable(
        &mut self,
        variable: Variable,
        edit: ValueEdit,
        operand: Value,
        frame: &Frame,
        origin: Origin,
    ) -> Outcome {
        if self.scratch.is_cut() {
            return Outcome::Done;
        }
        let mut value = self.replace_variable(variable, frame, Value::UNSET);
        let outcome = self.edit_value(&mut value, edit, operand, origin);
        self.replace_variable(variable, frame, value);
        outcome
    }

    /// Puts a value in a variable, and gives the one that it held.
    pub(super) fn replace_variable(&mut self, variable: Variable, frame: &Frame, mut value: Value) -> Value {
        match (variable, frame.instance, frame.event) {
            (Variable::Local(local), ..) => std::mem::swap(self.local(local, frame), &mut value),
            (Variable::Effect(index), Some(id), _) => self.state.edit_instance(self.catalog, id, |instance| {
                std::mem::swap(&mut instance.lets[index as usize], &mut value);
            }),
            (Variable::Event(index), _, Some(event)) => {
                std::mem::swap(&mut self.scratch.locals[event.values.get() + index as usize], &mut value);
            }
            (Variable::Effect(_) | Variable::Event(_), ..) => {}
        }
        value
    }

    fn edit_value(&mut self, value: &mut Value, edit: ValueEdit, operand: Value, origin: Origin) -> Outcome {
        let mut has_changed = true;
        match (edit, value, operand) {
            (ValueEdit::Add, Value::Number(sum) | Value::Duration(sum), more) => {
                *sum = self.checked(sum.plus(more.number()))
            }
            (ValueEdit::Add | ValueEdit::Take, Value::Group(units), Value::Group(others)) => {
                units.retain(|unit| self.state.exists(*unit));
                let before = units.len();
                if self.may_compare(before, others.len()) && edit == ValueEdit::Take {
                    units.retain(|unit| !others.contains(unit));
                    has_changed = units.len() < before;
                } else if !self.scratch.is_cut() {
                    super::actions::join(units, &others);
                }
            }
            (ValueEdit::Add, Value::List(_, members), Value::List(_, more))
                if self.scratch.count_work(more.len() as u64) =>
            {
                let room = MAX_LIST_MEMBERS - members.len();
                let members = Arc::make_mut(members);
                // Doubling would let many long lists take twice the memory that was counted for them.
                if members.capacity() - members.len() < more.len() {
                    members.reserve_exact(more.len().max(members.len() / 4));
                }
                members.extend(more.iter().take(room).cloned());
                if more.len() > room {
                    self.eval().fault(Fault::ListTooLong);
                }
            }
            (ValueEdit::Take, Value::List(_, members), Value::List(_, others))
                if self.scratch.count_work(others.len() as u64) && self.may_compare(members.len(), others.len()) =>
            {
                let before = members.len();
                for other in others.iter() {
                    if let Some(index) = members.iter().position(|member| member == other) {
                        Arc::make_mut(members).remove(index);
                    }
                }
                has_changed = members.len() < before;
            }
            (ValueEdit::Set, value, operand) => *value = operand,
            (ValueEdit::Add | ValueEdit::Take, ..) => {}
        }
        self.journal_notes(origin);
        if has_changed { Outcome::Done } else { Outcome::Already }
    }

    /// Counts the effort of comparing every member of one list with every member of another, and says whether it may be made.
    fn may_compare(&mut self, members: usize, others: usize) -> bool {
        self.scratch.count_effort(members.saturating_mul(others.max(1)) / 8);
        !self.scratch.is_cut()
    }
}
