//! This module writes what the engine gives as dictionaries, whose keys are the names of its fields in Rust.

use std::fmt::Debug;

use godot::prelude::*;
use ledger_engine::{
    AbilityInfo, Cast, Catalog, Cooldown, Denial, Description, HeldEffect, LoadReport, Motion, Named, NamedValues,
    Outcome, StatParts, Tags, Targeting, Unit, Value,
};

use crate::space::Space;

/// This is what a record's entry can hold.
pub trait Entry {
    fn entry(&self) -> Variant;
}

macro_rules! entries {
    ($($type:ty => $convert:expr;)*) => {$(
        impl Entry for $type {
            fn entry(&self) -> Variant {
                let convert: fn(&$type) -> Variant = $convert;
                convert(self)
            }
        }
    )*};
}

entries! {
    bool => ToGodot::to_variant;
    f64 => ToGodot::to_variant;
    u32 => ToGodot::to_variant;
    u64 => |&count| (count as i64).to_variant();
    str => |text| text.to_variant();
    String => ToGodot::to_variant;
    StringName => ToGodot::to_variant;
    PackedStringArray => ToGodot::to_variant;
    VarDictionary => ToGodot::to_variant;
    Variant => Variant::clone;
    Unit => |&unit| id(unit).to_variant();
}

impl<T: Entry> Entry for Option<T> {
    fn entry(&self) -> Variant {
        self.as_ref().map(T::entry).unwrap_or_default()
    }
}

impl<T: Entry> Entry for Vec<T> {
    fn entry(&self) -> Variant {
        self.iter().map(T::entry).collect::<VarArray>().to_variant()
    }
}

/// Builds a dictionary. As in a struct, a key alone stands for the variable of that name.
macro_rules! record {
    ($($key:ident $(: $value:expr)?),* $(,)?) => {
        $crate::records::dictionary([$((stringify!($key), $crate::records::record!(@entry $key $($value)?))),*])
    };
    (@entry $key:ident) => { $crate::records::Entry::entry(&$key) };
    (@entry $key:ident $value:expr) => { $crate::records::Entry::entry(&$value) };
}
pub(crate) use record;

pub fn dictionary<'a>(entries: impl IntoIterator<Item = (&'a str, Variant)>) -> VarDictionary {
    let mut dictionary = VarDictionary::new();
    entries.into_iter().for_each(|(key, value)| dictionary.set(key, &value));
    dictionary
}

/// Gives a unit's id, or 0 for none.
pub fn id(unit: impl Into<Option<Unit>>) -> i64 {
    unit.into().map_or(0, |unit| unit.number().into())
}

/// Gives the name of an enum's variant that has no fields, which is the word that every binding uses for it.
pub fn word(variant: impl Debug) -> StringName {
    StringName::from(&format!("{variant:?}"))
}

pub fn outcome(outcome: Outcome) -> StringName {
    if let Outcome::Refused(reason) = outcome { word(reason) } else { word(outcome) }
}

pub fn cooldown(Cooldown { charges, max_charges, ticks_left, ticks_gone, .. }: Cooldown) -> VarDictionary {
    record! { charges, max_charges, ticks_left, ticks_gone }
}

pub fn losses(report: &LoadReport) -> Vec<VarDictionary> {
    let losses = report.details.iter();
    losses.map(|loss| record! { reason: word(loss.reason), kind: *loss.kind, name: *loss.name, count: loss.count, message: loss.to_string() }).collect()
}

/// A writer writes what has names or points in it.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    catalog: &'a Catalog,
    pub space: Space,
}

impl<'a> Writer<'a> {
    pub fn new(catalog: &'a Catalog, space: Space) -> Self {
        Self { catalog, space }
    }

    pub fn name(self, handle: impl Named) -> StringName {
        self.catalog.name(handle).unwrap_or_default().into()
    }

    /// Gives an empty name for none.
    pub fn name_if_any(self, handle: Option<impl Named>) -> StringName {
        handle.map(|handle| self.name(handle)).unwrap_or_default()
    }

    pub fn tags(self, tags: &Tags) -> PackedStringArray {
        tags.iter().map(|tag| GString::from(&self.name(tag))).collect()
    }

    pub fn value(self, value: &Value) -> Variant {
        match value {
            Value::Number(number) | Value::Ticks(number) => number.entry(),
            Value::Truth(truth) => truth.entry(),
            Value::Text(text) | Value::Name(Some(text)) => text.entry(),
            Value::Unit(Some(unit)) => unit.entry(),
            Value::Units(units) => units.entry(),
            Value::Point(Some(point)) => self.space.vector(*point),
            Value::List(members) => members.iter().map(|member| self.value(member)).collect::<Vec<_>>().entry(),
            _ => Variant::nil(),
        }
    }

    pub fn values(self, values: &NamedValues) -> VarDictionary {
        dictionary(values.iter().map(|(name, value)| (&**name, self.value(value))))
    }

    pub fn held(
        self,
        HeldEffect { effect, stacks, ticks_left, ticks_gone, source, innate, .. }: HeldEffect,
    ) -> VarDictionary {
        record! { effect: self.name(effect), stacks, ticks_left, ticks_gone, source: source.map_or(0, Unit::number), innate }
    }

    pub fn cast(self, Cast { ability, ticks_left, ticks_gone, .. }: Cast) -> VarDictionary {
        record! { ability: self.name(ability), ticks_left, ticks_gone }
    }

    pub fn motion(self, Motion { from, to, height, ticks_left, ticks_gone, .. }: Motion) -> VarDictionary {
        record! { from: self.space.vector(from), to: self.space.vector(to), height, ticks_left, ticks_gone }
    }

    pub fn denial(self, Denial { reason, text, blocked_by, .. }: Denial) -> VarDictionary {
        record! { reason: word(reason), text: text.unwrap_or_default(), blocked_by: self.name_if_any(blocked_by) }
    }

    pub fn ability_info(
        self,
        AbilityInfo { costs, affordable, cooldown_ticks, targeting, range, .. }: AbilityInfo,
    ) -> VarDictionary {
        let costs =
            dictionary(costs.iter().map(|&(pool, cost)| (self.catalog.name(pool).unwrap_or_default(), cost.entry())));
        let targeting = match targeting {
            Targeting::Units { count, up_to, side, dead, .. } => {
                record! { type: *"Units", count, up_to, side: word(side), dead }
            }
            other => record! { type: word(other) },
        };
        record! { costs, affordable, cooldown_ticks, targeting, range }
    }

    pub fn stat_parts(self, StatParts { value, base, modifiers, min, max, .. }: StatParts) -> VarDictionary {
        let modifiers = modifiers.iter().map(
            |it| record! { effect: self.name(it.effect), kind: word(it.kind), value: it.value, counts: it.counts },
        );
        record! { value, base, modifiers: modifiers.collect::<Vec<_>>(), min, max }
    }

    pub fn description(self, Description { text, template, values, .. }: Description) -> VarDictionary {
        let values: Vec<_> = values.iter().map(|it| record! { value: self.value(&it.value), text: it.text }).collect();
        record! { text, template, values }
    }
}
