//! Reads what a `says` line says, for a tooltip.

use std::fmt::Write;

use ledger_core::catalog;

use crate::{Error, Subject, Unit, Value, World};

/// A `Description` is a `says` line with its values worked out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Description {
    /// The whole of it, such as `Deals 42 damage over 3s.`
    pub text: String,
    /// The same with each value's place in braces, such as `Deals {0} damage over {1}.`, as a key for a translation. A
    /// brace of the line's own is doubled.
    pub template: String,
    /// The values, in order.
    pub values: Vec<SaidValue>,
}

/// A `SaidValue` is one value of a [`Description`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SaidValue {
    /// The value itself, for a game that formats its own numbers. A percentage is its share, so 25% is 0.25.
    pub value: Value,
    /// How the description shows it, such as `25%` or `3s`.
    pub text: String,
}

impl World {
    /// The `says` line of an ability, an effect or an archetype, if it has one, with this unit's numbers. An ability's
    /// previews are worked out against `target`.
    pub fn says(
        &self,
        unit: Unit,
        subject: impl Into<Subject>,
        target: Option<Unit>,
    ) -> Result<Option<Description>, Error> {
        let (unit, target) = (self.find(unit)?, self.find_if_any(target)?);
        let (name_type, index) = self.catalog.subject(subject.into())?;
        let name = catalog::Value::Name(name_type, Some(index));
        let Some(pieces) = self.inner.look(|eval| eval.describe_in_pieces(unit, &name, target)) else {
            return Ok(None);
        };
        let mut description = Description::default();
        for piece in pieces {
            description.text.push_str(&piece.text);
            if let Some(value) = &piece.value {
                _ = write!(description.template, "{{{}}}", description.values.len());
                description.values.push(SaidValue { value: Value::of(value), text: piece.text });
            } else {
                description.template.push_str(&piece.text.replace('{', "{{").replace('}', "}}"));
            }
        }
        Ok(Some(description))
    }
}
