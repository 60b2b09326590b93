//! Names, fields, cells and calls.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::{Eval, Frame};
use crate::catalog::{
    AbilityId, ArchetypeId, Call, Cell, DataTable, DynamicExpr, EffectId, EventName, Id, Matrix, MemberType, NameType,
    Named, TagId, TagsExpr, UnitNumber, Value, ValueExpr,
};
use crate::world::parts::{TagList, add_tags};
use crate::world::state::UnitRef;

impl Eval<'_> {
    #[inline(never)]
    pub fn dynamic(&mut self, expression: &DynamicExpr, frame: &Frame) -> Value {
        match expression {
            DynamicExpr::Constant(value) => value.clone(),
            DynamicExpr::Variable(variable) => self.variable(*variable, frame).clone(),
            DynamicExpr::Member => self.scratch.member.clone(),
            DynamicExpr::Call(call) => self.call(call, frame, |eval, inner| eval.value(&call.result, inner)),
            DynamicExpr::Field(unit, field) => match self.unit(unit, frame) {
                Some(unit) => self.state.fields.get(unit, *field).clone(),
                None => self.catalog.fields[*field].default.value_type().empty_value(),
            },
            DynamicExpr::Cell(row, table, column) => self.table_cell(row, (table, *column), frame, |_| {}),
            DynamicExpr::OfList(of) => self.of_list(&of.0, &of.1, frame),
            _ => self.rarer_dynamic(expression, frame),
        }
    }

    /// Apart from [`Eval::dynamic`] so that its stack frame stays small.
    #[inline(never)]
    fn rarer_dynamic(&mut self, expression: &DynamicExpr, frame: &Frame) -> Value {
        let state = self.state;
        match expression {
            DynamicExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.value(chosen, frame)
            }
            DynamicExpr::Archetype(unit) => {
                Value::Name(NameType::Archetype, self.unit(unit, frame).map(|unit| state.unit(unit).archetype.0))
            }
            DynamicExpr::Abilities(unit) => {
                let granted = self.unit(unit, frame).map(|unit| self.granted_abilities(unit)).unwrap_or_default();
                self.names(NameType::Ability, granted.iter().map(|ability| ability.0))
            }
            DynamicExpr::Effects(unit) => {
                let held = self.unit(unit, frame).map_or(&[][..], |unit| &state.unit(unit).instances);
                self.scratch.count_effort(held.len());
                let mut seen = rustc_hash::FxHashSet::default();
                self.names(
                    NameType::Effect,
                    held.iter().map(|(effect, _)| effect.0).filter(|&effect| seen.insert(effect)),
                )
            }
            DynamicExpr::EventAbility => {
                Value::Name(NameType::Ability, frame.event.and_then(|event| Some(event.ability?.0)))
            }
            DynamicExpr::EventEffect => match frame.event.and_then(|event| event.name) {
                Some(EventName::Effect(effect)) => Value::Name(NameType::Effect, Some(effect.0)),
                _ => Value::Name(NameType::Effect, None),
            },
            DynamicExpr::EventPoint => Value::Point(frame.event.and_then(|event| {
                event.point.copied().or_else(|| Some(state.unit(state.live(event.target.get())?).position))
            })),
            DynamicExpr::Matrix(matrix, arguments) => self.matrix_cell(matrix, arguments, frame, |_| {}),
            DynamicExpr::Traced(traced) => self.traced(traced, frame),
            DynamicExpr::Namesake(inner, name_type, indexes) => {
                let namesake =
                    |value: &Value| Value::Name(*name_type, value.name().and_then(|index| indexes[index as usize]));
                match self.dynamic(inner, frame) {
                    Value::List(_, members) => {
                        let members = if self.visit(members.len()) { &members[..] } else { &[] };
                        Value::List(MemberType::Name(*name_type), Arc::new(members.iter().map(namesake).collect()))
                    }
                    name => namesake(&name),
                }
            }
            DynamicExpr::List(list_type, members) => self.written_list(*list_type, members, frame),
            DynamicExpr::Numbered(number) => {
                let number = u32::try_from(self.number(number, frame).count()).ok().and_then(NonZeroU32::new);
                Value::Unit(number.and_then(|number| state.find(UnitNumber(number))))
            }
            DynamicExpr::Range(ends) => self.range(ends, frame),
            DynamicExpr::Says(says) => {
                let (unit, name, target) =
                    (self.unit(&says.0, frame), self.dynamic(&says.1, frame), self.unit(&says.2, frame));
                Value::Text(unit.and_then(|unit| self.describe(unit, &name, target)).unwrap_or_default().into())
            }
            DynamicExpr::Constant(_)
            | DynamicExpr::Variable(_)
            | DynamicExpr::Member
            | DynamicExpr::Call(_)
            | DynamicExpr::Field(..)
            | DynamicExpr::Cell(..)
            | DynamicExpr::OfList(_) => self.dynamic(expression, frame),
        }
    }

    /// Reads a column of a row, and tells `note` which cell that was.
    pub(super) fn table_cell(
        &mut self,
        row: &DynamicExpr,
        (table, column): (&DataTable, u32),
        frame: &Frame,
        note: impl FnOnce(&Cell),
    ) -> Value {
        let cell = self.dynamic(row, frame).name().map(|row| table.cell(row, column)).inspect(|cell| note(cell));
        cell.map_or_else(|| table.columns[column as usize].value_type.empty_value(), |cell| cell.value.clone())
    }

    /// Reads a matrix, and tells `note` which cell that was, unless it gave its default.
    pub(super) fn matrix_cell(
        &mut self,
        matrix: &Matrix,
        arguments: &[ValueExpr; 2],
        frame: &Frame,
        note: impl FnOnce(&Cell),
    ) -> Value {
        let arguments = arguments.each_ref().map(|argument| self.value(argument, frame));
        self.count_work(1);
        matrix.cell(&arguments).inspect(|cell| note(cell)).map_or(&matrix.default, |cell| &cell.value).clone()
    }

    /// Gives a formula its arguments and its `let` values as locals, and then runs `inside` in its frame.
    #[inline(never)]
    pub fn call<T>(&mut self, call: &Call, frame: &Frame, inside: impl FnOnce(&mut Self, &Frame) -> T) -> T {
        self.count_work(1);
        let inner = Frame { holder: frame.holder, locals: self.scratch.locals.len(), ..Frame::default() };
        for (values, frame) in [(&call.arguments, frame), (&call.lets, &inner)] {
            for (_, value) in values {
                let value = self.value(value, frame);
                self.scratch.locals.push(value);
            }
        }
        let result = inside(self, &inner);
        self.scratch.locals.truncate(inner.locals);
        result
    }

    /// Gives what a line names, unless that is `none`.
    #[inline(always)]
    pub fn named<I: Id>(&mut self, named: &Named<I>, frame: &Frame) -> Option<I> {
        match named {
            Named::Fixed(id) => Some(*id),
            Named::Path(path) => self.index_of_name(path, frame).map(|index| I::from_index(index as usize)),
        }
    }

    #[inline(never)]
    fn index_of_name(&mut self, path: &DynamicExpr, frame: &Frame) -> Option<u32> {
        self.dynamic(path, frame).name()
    }

    /// Gives the tags that an event is to carry, with every tag above them.
    pub fn carried_tags(&mut self, tags: &TagsExpr, frame: &Frame) -> TagList {
        let mut list = TagList::from_slice(&tags.fixed.0);
        for path in &tags.paths {
            let value = self.dynamic(path, frame);
            self.scratch.count_effort(value.members().len().saturating_pow(2) / 8);
            if !self.scratch.is_cut() {
                add_tags(&mut list, value.names().flat_map(|tag| self.catalog.names.tag_and_ancestors(TagId(tag))));
            }
        }
        list
    }

    /// Gives the tags that are tested for, and whether any of them was `none` and so is left out.
    pub fn tested_tags(&mut self, tags: &TagsExpr, frame: &Frame) -> (TagList, bool) {
        let (mut list, mut has_none) = (TagList::from_slice(&tags.fixed.0), false);
        for path in &tags.paths {
            let value = self.dynamic(path, frame);
            self.scratch.count_effort(value.members().len());
            has_none |= [&value].into_iter().chain(value.members()).any(|tag| matches!(tag, Value::Name(_, None)));
            list.extend(value.names().map(TagId));
        }
        (list, has_none)
    }

    /// Whether a tag is or is below this one, or another name carries it.
    pub(super) fn name_is(&self, name: &Value, tag: TagId) -> bool {
        let (catalog, &Value::Name(name_type, Some(index))) = (self.catalog, name) else { return false };
        match name_type {
            NameType::Tag => catalog.names.tag_and_ancestors(TagId(index)).any(|own| own == tag),
            NameType::Effect => catalog.effects[EffectId(index)].tags.contains(tag),
            NameType::Ability => catalog.abilities[AbilityId(index)].tags.contains(tag),
            NameType::Archetype => catalog.archetypes[ArchetypeId(index)].tags.contains(tag),
            NameType::Behaviour | NameType::Row(_) => false,
        }
    }

    /// Gives the abilities that anything grants the unit, in catalog order.
    pub fn granted_abilities(&mut self, unit: UnitRef) -> Vec<AbilityId> {
        let unit = self.state.unit(unit);
        let from_effects = unit.instances.iter().flat_map(|&(effect, _)| &self.catalog.effects[effect].grants);
        let mut granted: Vec<AbilityId> =
            self.catalog.archetypes[unit.archetype].grants.iter().chain(from_effects).copied().collect();
        self.scratch.count_effort(unit.instances.len() + granted.len());
        granted.sort_unstable();
        granted.dedup();
        granted
    }

    fn names(&mut self, name_type: NameType, indexes: impl Iterator<Item = u32>) -> Value {
        self.list(
            crate::catalog::Type::Name(name_type).list(),
            indexes.map(|index| Value::Name(name_type, Some(index))),
        )
    }
}
