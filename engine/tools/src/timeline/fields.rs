//! Builds the view of a unit's field, with the claim that an `expect` of it would make.

use ledger_core::catalog::{FieldId, NameType, UnitRef, Value};
use ledger_core::journal::Datum;

use super::readouts::ReadoutBuilder;
use super::view::{FieldView, ListView};

/// A card lists this many members of a list.
const MAX_MEMBERS: usize = 40;
/// An `expect` of a longer list, or of a larger group, gives only its count.
const MAX_CLAIMED_MEMBERS: usize = 20;
const MAX_CLAIMED_UNITS: usize = 4;

impl ReadoutBuilder<'_> {
    /// Gives `None` for a field that holds its default throughout the run.
    pub(super) fn field(&self, unit: UnitRef, field: FieldId) -> Option<FieldView> {
        let (declared, value) = (&self.world.catalog.fields[field], self.world.state.fields.get(unit, field));
        if *value == declared.default && !self.timeline.recording.written_fields.contains(&(unit.number, field)) {
            return None;
        }
        let members = match value {
            Value::Group(units) => {
                let present = units.iter().filter(|&&unit| self.world.state.live(Some(unit)).is_some());
                Some(present.map(|&unit| Value::Unit(Some(unit))).collect::<Vec<_>>().into())
            }
            Value::List(_, members) => Some(members.clone()),
            _ => None,
        };
        let earlier = self.before.state.find(unit.number).map(|unit| self.before.state.fields.get(unit, field));
        let has_changed = earlier.is_some_and(|earlier| match (earlier, value) {
            // A `save` may give a unit another slot.
            (Value::Group(_), _) => self.before.state.export(&self.before.catalog, earlier) != self.datum(value),
            _ => earlier != value,
        });
        let path = self.names.get(&unit.number).map(|name| format!("{name}.{}", declared.name));
        Some(FieldView {
            name: declared.name.to_string(),
            value: if members.is_none() { self.shown(value) } else { String::new() },
            is_number: matches!(value, Value::Number(_)),
            list: members.as_deref().map(|members: &Vec<Value>| ListView {
                count: members.len() as u32,
                members: members.iter().take(MAX_MEMBERS).map(|member| self.shown(member)).collect(),
            }),
            has_changed,
            claim: path.and_then(|path| match &members {
                Some(members) => Some(self.list_claim(&path, members)),
                None => Some(format!("{path} = {}", self.literal(value)?)),
            }),
        })
    }

    fn datum(&self, value: &Value) -> Datum {
        self.world.state.export(&self.world.catalog, value)
    }

    /// Writes a value that is no list for a person to read.
    fn shown(&self, value: &Value) -> String {
        match *value {
            Value::Name(name_type, Some(index)) => self.world.catalog.shown_name(name_type, index).to_string(),
            _ => self.timeline.narrator().datum(&self.datum(value)),
        }
    }

    fn list_claim(&self, path: &str, members: &[Value]) -> String {
        let (count, is_group) =
            (format!("count({path}) = {}", members.len()), matches!(members.first(), Some(Value::Unit(_))));
        let is_short = (1..=if is_group { MAX_CLAIMED_UNITS } else { MAX_CLAIMED_MEMBERS }).contains(&members.len());
        let literals = is_short.then(|| members.iter().map(|member| self.literal(member)).collect::<Option<Vec<_>>>());
        match literals.flatten() {
            // The language compares no group with a list.
            Some(units) if is_group => {
                (1..).zip(units).fold(count, |claim, (place, unit)| format!("{claim} and {path}[{place}] = {unit}"))
            }
            Some(literals) => format!("{path} = [{}]", literals.join(", ")),
            None => count,
        }
    }

    /// Writes a value that is no list as a step of the play would, if one can.
    fn literal(&self, value: &Value) -> Option<String> {
        let catalog = &self.world.catalog;
        Some(match *value {
            Value::Text(ref text) if text.contains(['"', '\n', '\r']) => return None,
            Value::Unit(unit) if let Some(unit) = self.world.state.live(unit) => {
                self.names.get(&unit.number)?.to_string()
            }
            Value::Point(point) => point.map(|point| format!("point({}, {}, {})", point.x, point.y, point.z))?,
            Value::Name(row @ NameType::Row(table), Some(index)) => {
                let (table, name) = (&catalog.tables[table].name, &catalog.name_of(row, index).text);
                let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
                if is_numbered { format!("{table}[{name}]") } else { format!("{table}.{name}") }
            }
            _ => self.timeline.narrator().datum(&self.datum(value)),
        })
    }
}
