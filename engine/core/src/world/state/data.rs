//! Turns values into data that can leave their world, and back.

use std::sync::Arc;

use super::{State, UnitRef, Value};
use crate::catalog::{Catalog, MAX_LIST_MEMBERS, NameType, Type};
use crate::journal::Datum;

impl State {
    /// Gives a value in a form that can leave this world.
    pub fn export(&self, catalog: &Catalog, value: &Value) -> Datum {
        let number = |unit: Option<UnitRef>| self.live(unit).map(|unit| unit.number);
        match value {
            Value::Number(number) => Datum::Number(*number),
            Value::Duration(ticks) => Datum::Duration(*ticks),
            Value::Truth(truth) => Datum::Truth(*truth),
            Value::Text(text) => Datum::Text(text.clone()),
            Value::Unit(unit) => Datum::Unit(number(*unit)),
            Value::Group(units) => Datum::Group(units.iter().filter_map(|&unit| number(Some(unit))).collect()),
            Value::Point(point) => Datum::Point(*point),
            Value::Name(name_type, index) => {
                Datum::Name(index.map(|index| catalog.name_of(*name_type, index).text.clone()))
            }
            Value::List(_, members) => {
                Datum::List(members.iter().filter_map(|member| self.export(catalog, member).into_member()).collect())
            }
        }
    }

    /// Gives a datum as a value of this type, unless it is of another. A name that the catalog lacks is handed to `lost`,
    /// and is `none` or drops out of its list.
    pub fn import(
        &self,
        catalog: &Catalog,
        datum: &Datum,
        wanted: Type,
        lost: &mut dyn FnMut(NameType, &Arc<str>),
    ) -> Option<Value> {
        Some(match (datum, wanted) {
            (Datum::Number(number), Type::Number) => Value::Number(*number),
            (Datum::Duration(ticks), Type::Duration) => Value::Duration(*ticks),
            (Datum::Truth(truth), Type::Truth) => Value::Truth(*truth),
            (Datum::Text(text), Type::Text) => Value::Text(text.clone()),
            (Datum::Unit(unit), Type::Unit) => Value::Unit(unit.and_then(|number| self.find(number))),
            (Datum::Group(units), Type::Group) => {
                Value::Group(units.iter().filter_map(|&number| self.find(number)).collect())
            }
            (Datum::Point(point), Type::Point) => Value::Point(*point),
            (Datum::Name(name), Type::Name(name_type)) => {
                let index = name.as_ref().and_then(|name| catalog.find_name(name_type, name));
                name.iter().filter(|_| index.is_none()).for_each(|name| lost(name_type, name));
                Value::Name(name_type, index)
            }
            (Datum::List(saved), Type::List(member_type)) => {
                let mut members = Vec::new();
                for datum in saved.iter().take(MAX_LIST_MEMBERS).map(Datum::from) {
                    let member = self.import(catalog, &datum, wanted.member(), lost)?;
                    let is_lost = matches!((&datum, &member), (Datum::Name(Some(_)), Value::Name(_, None)));
                    members.extend((!is_lost).then_some(member));
                }
                Value::List(member_type, Arc::new(members))
            }
            _ => return None,
        })
    }
}
