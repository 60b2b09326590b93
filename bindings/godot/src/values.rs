//! This module reads the arguments that scripts give as the engine's types.

use anyhow::{Context, Result, anyhow, bail};
use godot::meta::FromGodot;
use godot::prelude::*;
use ledger_engine::{Aim, Amount, Application, Hit, NewUnit, Reading, Selector, Side, Tag, Unit, Value};

use crate::simulation::Simulation;
use crate::unit::LedgerUnit;

pub fn unit(id: i64) -> Result<Unit> {
    id.try_into().ok().and_then(Unit::from_number).with_context(|| format!("no unit has the id {id}"))
}

/// Reads an id that may be 0, for none.
pub fn unit_if_any(id: i64) -> Result<Option<Unit>> {
    (id != 0).then(|| unit(id)).transpose()
}

pub fn units(ids: &PackedInt64Array) -> Result<Vec<Unit>> {
    ids.as_slice().iter().copied().map(unit).collect()
}

pub fn count<T: TryFrom<i64>>(count: i64) -> Result<T> {
    count.try_into().ok().with_context(|| format!("{count} is out of range for a count"))
}

/// Reads a value of any type that converts to this one, as an `int` does to a `float`.
pub fn typed<T: FromGodot + godot::meta::EngineFromGodot>(value: &Variant, wanted: &str) -> Result<T> {
    value.try_to_relaxed().map_err(|_| anyhow!("{wanted} is wanted, not {value}"))
}

fn unit_in(value: &Variant) -> Result<Unit> {
    unit(
        value
            .try_to()
            .or_else(|_| value.try_to::<Gd<LedgerUnit>>().map(|node| node.bind().id))
            .map_err(|_| anyhow!("{value} is no unit"))?,
    )
}

/// Gives a dictionary's entries, with their keys as text.
fn entries(dictionary: &AnyDictionary) -> Vec<(String, Variant)> {
    dictionary.iter_shared().map(|(key, value)| (key.to_string(), value)).collect()
}

impl Simulation {
    /// Reads a value for the rules. An `int` is a number, so a unit is its node, or a text such as `"#3"`.
    pub fn value(&self, value: &Variant) -> Result<Value> {
        let member = |value: &Variant| {
            Ok(match value.get_type() {
                VariantType::NIL => Value::Unit(None),
                VariantType::BOOL => Value::Truth(value.to()),
                VariantType::INT | VariantType::FLOAT => Value::Number(typed(value, "a number")?),
                VariantType::STRING | VariantType::STRING_NAME => value.to_string().as_str().into(),
                VariantType::VECTOR2 | VariantType::VECTOR3 => self.space.point(value)?.into(),
                VariantType::OBJECT => unit_in(value)?.into(),
                _ => bail!("the rules have no type for {value}"),
            })
        };
        match value.try_to::<AnyArray>() {
            Ok(members) => Ok(Value::List(members.iter_shared().map(|it| member(&it)).collect::<Result<_>>()?)),
            Err(_) => member(value),
        }
    }

    /// Runs a command with some values by name.
    pub fn with_values<T>(
        &mut self,
        values: &AnyDictionary,
        run: impl FnOnce(&mut Self, &[(&str, Value)]) -> Result<T>,
    ) -> Result<T> {
        let entries = entries(values);
        let values =
            entries.iter().map(|(name, value)| Ok((name.as_str(), self.value(value)?))).collect::<Result<Vec<_>>>()?;
        run(self, &values)
    }

    /// Runs a command with an aim: null, a unit or its id, an array of them, or a point.
    pub fn with_aim<T>(&mut self, aim: &Variant, run: impl FnOnce(&mut Self, Aim) -> Result<T>) -> Result<T> {
        match aim.get_type() {
            VariantType::NIL => run(self, Aim::Nothing),
            VariantType::VECTOR2 | VariantType::VECTOR3 => run(self, Aim::Point(self.space.point(aim)?)),
            VariantType::PACKED_INT64_ARRAY => run(self, Aim::Units(&units(&aim.to())?)),
            VariantType::ARRAY => {
                let units = aim.to::<AnyArray>().iter_shared().map(|it| unit_in(&it)).collect::<Result<Vec<_>>>()?;
                run(self, Aim::Units(&units))
            }
            _ => run(self, Aim::Unit(unit_in(aim)?)),
        }
    }

    fn tags(&self, names: &PackedStringArray) -> Result<Vec<Tag>> {
        names.as_slice().iter().map(|name| self.find(&name.into())).collect()
    }

    pub fn amount(&self, amount: f64, source: i64, tags: &PackedStringArray) -> Result<Amount> {
        let amount = unit_if_any(source)?.into_iter().fold(Amount::new(amount), Amount::source);
        Ok(self.tags(tags)?.into_iter().fold(amount, Amount::tag))
    }

    /// Reads a hit whose parts are arrays, each of an amount and then its tags.
    pub fn hit(&self, parts: &AnyArray, source: i64, tags: &PackedStringArray) -> Result<Hit> {
        let mut hit: Option<Hit> = None;
        for part in parts.iter_shared() {
            let part: AnyArray = typed(&part, "an array of an amount and its tags")?;
            let amount = typed(&part.get(0).unwrap_or_default(), "an amount")?;
            let own = self.tags(&part.iter_shared().skip(1).map(|tag| tag.stringify()).collect())?;
            hit = Some(match hit {
                Some(hit) => hit.part(amount, own),
                None => Hit::new(amount, own),
            });
        }
        let hit = unit_if_any(source)?.into_iter().fold(hit.context("a hit needs at least one part")?, Hit::source);
        Ok(self.tags(tags)?.into_iter().fold(hit, Hit::tag))
    }

    pub fn application(&self, effect: &StringName, source: i64, stacks: i64, ticks: i64) -> Result<Application> {
        let application = Application::new(self.find(effect)?).stacks(count(stacks)?);
        let application = unit_if_any(source)?.into_iter().fold(application, Application::source);
        Ok(u64::try_from(ticks).into_iter().fold(application, Application::for_ticks))
    }

    /// Adds what follows a `make`'s `with`: a link, stat, pool or field by its name, or `facing`.
    pub fn with_settings(&self, mut new: NewUnit, settings: &AnyDictionary) -> Result<NewUnit> {
        let catalog = self.world.catalog();
        for (name, value) in entries(settings) {
            new = match &*name {
                name if let Ok(link) = catalog.link(name) => new.link(link, unit_in(&value)?),
                name if let Ok(stat) = catalog.stat(name) => new.base(stat, typed(&value, "a number")?),
                name if let Ok(pool) = catalog.pool(name) => new.pool(pool, typed(&value, "a number")?),
                name if let Ok(field) = catalog.field(name) => new.field(field, self.value(&value)?),
                "facing" => new.facing(typed(&value, "a number")?),
                _ => bail!("there is no link, stat, pool or field named `{name}`"),
            };
        }
        Ok(new)
    }

    pub fn selector(&self, side: &str, options: &AnyDictionary) -> Result<Selector> {
        let sides = [Side::Enemies, Side::Allies, Side::Others, Side::Anyone, Side::Anything];
        let known = sides.into_iter().find(|known| format!("{known:?}") == side);
        let mut selector = Selector::new(known.with_context(|| format!("`{side}` is none of {sides:?}"))?);
        for (name, value) in entries(options) {
            selector = match &*name {
                "within" => selector.within(typed(&value, "a number")?),
                "nearest" => selector.nearest(count(typed(&value, "a count")?)?),
                "around" => selector.around(self.space.point(&value)?),
                "dead" if value.booleanize() => selector.dead(),
                "dead" => selector,
                _ => bail!("`{name}` is none of the options: within, nearest, around, dead"),
            };
        }
        Ok(selector)
    }

    pub fn reading(&self, name: &str) -> Result<Reading> {
        let catalog = self.world.catalog();
        Ok(match name {
            _ if let Ok(stat) = catalog.stat(name) => Reading::Stat(stat),
            _ if let Ok(pool) = catalog.pool(name) => Reading::Pool(pool),
            _ if let Ok(effect) = catalog.effect(name) => Reading::Stacks(effect),
            _ if let Some(pool) = name.strip_prefix("max ") => Reading::PoolMax(catalog.pool(pool)?),
            "x" => Reading::X,
            "y" => Reading::Y,
            "z" => Reading::Z,
            "facing" => Reading::Facing,
            "dead" => Reading::Dead,
            _ => bail!("there is no stat, pool or effect named `{name}`"),
        })
    }
}
