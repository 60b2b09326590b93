//! What a host can do to a world. Each is the action of the same name in a play, and a cause of its own.
//!
//! Each command checks all its arguments, notes its line for a [capture](crate::capture), and only then runs.

mod abilities;
mod effects;
mod hits;
mod space;
mod units;
mod values;

use std::sync::Arc;

use ledger_core::catalog::{self, DynamicExpr, GroupExpr, Type, UnitExpr, ValueExpr, Verb};
use ledger_core::journal::Outcome;
use ledger_core::number::Number;

use ledger_core::world::{Frame, Run, UnitRef};

use crate::numbers::fixed;
use crate::{Action, Error, Unit, Value, World};

impl World {
    /// Runs an action, as `do` does. Arguments at the end that have defaults may be left out.
    pub fn run_action(&mut self, action: Action, arguments: &[Value]) -> Result<Outcome, Error> {
        let rules = self.catalog.compiled.clone();
        let action = &rules.host_actions[self.catalog.id(action)?];
        let wrong_count = |wanted| Error::WrongType { name: action.name.to_string(), wanted };
        if arguments.len() > action.parameters.len() {
            return Err(wrong_count("fewer arguments"));
        }
        let parameters = action.parameters.iter().zip(action.body.locals.values()).enumerate();
        let values = parameters.map(|(index, ((wanted, default), local))| match arguments.get(index) {
            Some(given) => self.resolve_value(given, *wanted, &local.name),
            None => default.clone().ok_or_else(|| wrong_count("more arguments")),
        });
        let values: Vec<_> = values.collect::<Result<_, _>>()?;
        self.note(|line| line.word("do").word(&action.name.text).arguments(&values));
        let arguments: Vec<_> = values.into_iter().map(constant).collect();
        let origin = &action.name.span;
        Ok(self.inner.run().command(origin, |run| {
            run.invoke((&action.name.text, &action.body), &arguments, &Frame::default(), Some(origin))
        }))
    }

    /// Raises a cue, as a rule would. It changes nothing, but marks the moment in the events and in a capture.
    pub fn cue(&mut self, on: Unit, text: &str, values: &[(&str, Value)]) -> Result<Outcome, Error> {
        let unit = self.find(on)?;
        let resolve =
            |(name, value): &(&str, Value)| Ok(((*name).into(), self.resolve_value(value, value.own_type(), name)?));
        let values: Vec<(Arc<str>, _)> = values.iter().map(resolve).collect::<Result<_, Error>>()?;
        self.note(|line| {
            let named = values.iter().map(|(name, value)| (&**name, value));
            line.word("cue").text(text).word("on").unit(unit).bindings(named)
        });
        let values = values.into_iter().map(|(name, value)| (name, constant(value))).collect();
        Ok(self.perform(unit, Verb::Cue { text: catalog::TextExpr::Constant(text.into()), values }))
    }

    /// Starts every random stream again from this seed.
    pub fn reseed(&mut self, seed: u64) {
        let written = i64::try_from(seed).ok().filter(|&seed| seed <= Number::MAX.count());
        self.note(|line| line.word("seed").word(seed).only_if(written.is_some()));
        self.inner.scratch.dice.reseed(seed);
    }

    /// Rigs the next random draw that is not rigged yet, as `rolls` does. It is at least 0 and below 1.
    pub fn rig_roll(&mut self, draw: f64) -> Result<(), Error> {
        let draw =
            Some(fixed(draw)?).filter(|draw| (Number::ZERO..Number::ONE).contains(draw)).ok_or(Error::BadNumber)?;
        self.note(|line| line.word("rolls").word(draw));
        self.inner.scratch.dice.rig(draw);
        Ok(())
    }

    /// Runs a cause about a unit. A fault with no line of its own is given that of the unit's archetype.
    #[inline]
    fn command<T>(&mut self, unit: UnitRef, act: impl FnOnce(&mut Run) -> T) -> T {
        let origin = &self.catalog.compiled.archetypes[self.inner.state.unit(unit).archetype].name.span;
        self.inner.run().command(origin, act)
    }

    /// Runs a verb as a play's line would, for the commands that are too rare to need a way of their own.
    fn perform(&mut self, unit: UnitRef, verb: Verb) -> Outcome {
        let action = catalog::Action::On(GroupExpr::One(constant_unit(Some(unit))), verb);
        self.command(unit, |run| run.perform(&action, &mut Frame::default(), None))
    }
}

/// Gives the expression of a value, which may hold units.
fn constant(value: catalog::Value) -> ValueExpr {
    match value.value_type() {
        Type::Unit | Type::Point => ValueExpr::typed(value.value_type(), DynamicExpr::Constant(value)),
        _ => ValueExpr::constant(value),
    }
}

fn constant_unit(unit: Option<UnitRef>) -> UnitExpr {
    UnitExpr::Dynamic(Box::new(DynamicExpr::Constant(catalog::Value::Unit(unit))))
}

/// Adds a pair to a list, in place of any with the same key, since a line may name a thing only once.
fn set_last<Key: PartialEq, T>(pairs: &mut Vec<(Key, T)>, key: Key, value: T) {
    pairs.retain(|pair| pair.0 != key);
    pairs.push((key, value));
}
