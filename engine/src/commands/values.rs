//! Setting a unit's pools, bases, links and fields, and adding to them.

use ledger_core::catalog::{self, Edit, FieldId, Type, ValueEdit};
use ledger_core::journal::Outcome;
use ledger_core::world::Sender;

use crate::numbers::fixed;
use crate::{Error, Field, Link, Pool, Stat, Unit, Value, World};

impl World {
    /// Sets a pool, within its bounds. No `before` rule sees it.
    pub fn set_pool(&mut self, unit: Unit, pool: Pool, value: f64) -> Result<Outcome, Error> {
        self.edit_pool(unit, pool, Edit::Set, value, None)
    }

    /// Does as [`set_pool`](Self::set_pool) does, and credits a unit with it, and with any death that follows.
    pub fn set_pool_from(&mut self, unit: Unit, pool: Pool, value: f64, source: Unit) -> Result<Outcome, Error> {
        self.edit_pool(unit, pool, Edit::Set, value, Some(source))
    }

    /// Adds to a pool, within its bounds, or takes from it with a negative. No `before` rule sees it.
    pub fn add_pool(&mut self, unit: Unit, pool: Pool, by: f64) -> Result<Outcome, Error> {
        self.edit_pool(unit, pool, Edit::Add, by, None)
    }

    /// Does as [`add_pool`](Self::add_pool) does, and credits a unit with it.
    pub fn add_pool_from(&mut self, unit: Unit, pool: Pool, by: f64, source: Unit) -> Result<Outcome, Error> {
        self.edit_pool(unit, pool, Edit::Add, by, Some(source))
    }

    /// Replaces a stat's base.
    pub fn set_base(&mut self, unit: Unit, stat: Stat, value: f64) -> Result<Outcome, Error> {
        self.edit_base(unit, stat, Edit::Set, value)
    }

    /// Adds to a stat's base, for good. A base that is a formula goes on being one.
    pub fn add_base(&mut self, unit: Unit, stat: Stat, by: f64) -> Result<Outcome, Error> {
        self.edit_base(unit, stat, Edit::Add, by)
    }

    /// Sets a link, or clears it.
    pub fn set_link(&mut self, unit: Unit, link: Link, to: Option<Unit>) -> Result<Outcome, Error> {
        let (unit, link, to) = (self.find(unit)?, self.catalog.id(link)?, self.find_if_any(to)?);
        self.note(|line| {
            line.word("set").name(|it| &it.links[link]).value(&catalog::Value::Unit(to)).word("on").unit(unit)
        });
        Ok(self.command(unit, |run| run.set_link(unit, link, to, None)))
    }

    /// Replaces what a field holds.
    pub fn set_field(&mut self, unit: Unit, field: Field, value: impl Into<Value>) -> Result<Outcome, Error> {
        self.edit_field(unit, field, ValueEdit::Set, &value.into())
    }

    /// Adds to a field that is a number or a duration, or appends to one that is a group or a list.
    pub fn add_field(&mut self, unit: Unit, field: Field, value: impl Into<Value>) -> Result<Outcome, Error> {
        self.edit_field(unit, field, ValueEdit::Add, &value.into())
    }

    /// Takes members out of a field that is a group or a list.
    pub fn take_field(&mut self, unit: Unit, field: Field, value: impl Into<Value>) -> Result<Outcome, Error> {
        self.edit_field(unit, field, ValueEdit::Take, &value.into())
    }

    pub(super) fn resolve_field(&self, field: Field, value: &Value) -> Result<(FieldId, catalog::Value), Error> {
        let field = self.catalog.id(field)?;
        let declared = &self.catalog.compiled.fields[field];
        Ok((field, self.resolve_value(value, declared.default.value_type(), &declared.name.text)?))
    }

    #[inline]
    fn edit_pool(
        &mut self,
        unit: Unit,
        pool: Pool,
        edit: Edit,
        value: f64,
        source: Option<Unit>,
    ) -> Result<Outcome, Error> {
        let (unit, pool, value) = (self.find(unit)?, self.catalog.id(pool)?, fixed(value)?);
        let source = self.find_if_any(source)?;
        self.note(|line| {
            line.word(verb_of(edit)).name(|it| &it.pools[pool].name).word(value).word("on").unit(unit).source(source)
        });
        Ok(self.command(unit, |run| run.edit_pool(unit, pool, edit, value, Sender::new(source, &[], None))))
    }

    #[inline]
    fn edit_base(&mut self, unit: Unit, stat: Stat, edit: Edit, value: f64) -> Result<Outcome, Error> {
        let (unit, stat, value) = (self.find(unit)?, self.catalog.id(stat)?, fixed(value)?);
        self.note(|line| line.word(verb_of(edit)).name(|it| &it.stats[stat].name).word(value).word("on").unit(unit));
        Ok(self.command(unit, |run| run.edit_base(unit, stat, edit, value, None)))
    }

    fn edit_field(&mut self, unit: Unit, field: Field, edit: ValueEdit, value: &Value) -> Result<Outcome, Error> {
        let (unit, (field, value)) = (self.find(unit)?, self.resolve_field(field, value)?);
        let wanted = match (edit, value.value_type()) {
            (ValueEdit::Set, _)
            | (_, Type::Group | Type::List(_))
            | (ValueEdit::Add, Type::Number | Type::Duration) => None,
            (ValueEdit::Add, _) => Some("no `add`, since it is no number, duration, group or list"),
            (ValueEdit::Take, _) => Some("no `take`, since it is no group or list"),
        };
        if let Some(wanted) = wanted {
            return Err(Error::WrongType { name: self.catalog.compiled.fields[field].name.to_string(), wanted });
        }
        self.note(|line| {
            let name = &line.catalog.fields[field].name;
            let line = match edit {
                ValueEdit::Set => line.word("set").word(name).value(&value),
                ValueEdit::Add => line.word("add").word(name).value(&value),
                ValueEdit::Take => line.word("take").value(&value).word("from").word(name),
            };
            line.word("on").unit(unit)
        });
        Ok(self.command(unit, |run| run.edit_field(unit, field, edit, value, None)))
    }
}

/// Gives the word that a play's line starts with.
pub(super) fn verb_of(edit: Edit) -> &'static str {
    if edit == Edit::Set { "set" } else { "add" }
}
