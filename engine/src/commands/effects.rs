//! Applying effects, changing their time, and removing them.

use ledger_core::catalog::{self, EffectId, NumberExpr};
use ledger_core::journal::Outcome;
use ledger_core::world::{Applying, Frame, duration_of};

use super::{constant, set_last};
use crate::{Application, Effect, Error, Tag, Unit, Value, World};

impl World {
    /// Applies an effect.
    #[inline]
    pub fn apply(&mut self, to: Unit, application: impl Into<Application>) -> Result<Outcome, Error> {
        self.apply_effect(to, &application.into())
    }

    /// Removes every instance of an effect.
    pub fn remove(&mut self, from: Unit, effect: Effect) -> Result<Outcome, Error> {
        self.remove_some(from, effect, None)
    }

    /// Removes so many stacks of an effect, from its oldest instance first.
    pub fn remove_stacks(&mut self, from: Unit, effect: Effect, stacks: u32) -> Result<Outcome, Error> {
        self.remove_some(from, effect, Some(stacks.into()))
    }

    /// Removes every instance of every effect with a tag.
    pub fn remove_tagged(&mut self, from: Unit, tag: Tag) -> Result<Outcome, Error> {
        let (unit, tag) = (self.find(from)?, self.catalog.id(tag)?);
        self.note(|line| line.word("remove tagged").name(|it| &it.tags[tag]).word("from").unit(unit));
        Ok(self.command(unit, |run| run.remove_tagged(unit, tag, None)))
    }

    /// Adds to the time left of each timed instance of an effect. A negative takes away, leaving at least a tick.
    pub fn extend(&mut self, unit: Unit, effect: Effect, by_ticks: i64) -> Result<Outcome, Error> {
        let (unit, effect, length) = (self.find(unit)?, self.catalog.id(effect)?, duration_of(by_ticks.unsigned_abs()));
        let by = if by_ticks < 0 { -length } else { length };
        self.note(|line| {
            line.word("extend").name(|it| &it.effects[effect].name).ticks_after("by", Some(by)).word("on").unit(unit)
        });
        Ok(self.command(unit, |run| run.extend(unit, effect, by, None)))
    }

    fn remove_some(&mut self, from: Unit, effect: Effect, stacks: Option<i64>) -> Result<Outcome, Error> {
        let (unit, effect) = (self.find(from)?, self.catalog.id(effect)?);
        self.note(|line| line.word("remove").words(stacks).name(|it| &it.effects[effect].name).word("from").unit(unit));
        Ok(self.command(unit, |run| run.remove(unit, effect, stacks, None)))
    }

    fn apply_effect(&mut self, to: Unit, application: &Application) -> Result<Outcome, Error> {
        let (unit, source) = (self.find(to)?, self.find_if_any(application.source)?);
        let (effect, duration) = (self.catalog.id(application.effect)?, application.ticks.map(duration_of));
        let takes_stacks = self.catalog.compiled.effects[effect].takes_stacks();
        let stacks = i64::from(if takes_stacks { application.stacks } else { application.stacks.min(1) });
        let mut given = Vec::new();
        for (name, value) in &application.values {
            let (index, value) = self.resolve_let(effect, name, value)?;
            set_last(&mut given, index, value);
        }
        self.note(|line| {
            let declared = &line.catalog.effects[effect];
            let values = given.iter().map(|(index, value)| (&*declared.lets[*index as usize].name.text, value));
            line.word("apply").words(Some(stacks).filter(|&stacks| stacks != 1)).only_if(takes_stacks || stacks == 1);
            line.word(&declared.name).word("to").unit(unit).source(source).ticks_after("for", duration).bindings(values)
        });
        let values: Vec<_> = given.into_iter().map(|(index, value)| (index, constant(value))).collect();
        let (duration, frame) = (duration.map(NumberExpr::Constant), &Frame::default());
        let applying =
            Applying { effect, stacks, source, duration: duration.as_ref(), values: &values, frame, origin: None };
        Ok(self.command(unit, |run| run.apply(unit, &applying)))
    }

    fn resolve_let(&self, effect: EffectId, name: &str, value: &Value) -> Result<(u32, catalog::Value), Error> {
        let kind = if matches!(value, Value::Number(_)) { "number in this effect" } else { "value in this effect" };
        let unknown = || Error::UnknownName { kind, name: name.to_owned() };
        let mut lets = (0..).zip(&self.catalog.compiled.effects[effect].lets);
        let (index, own) = lets.find(|(_, own)| &*own.name.text == name).ok_or_else(unknown)?;
        match self.resolve_value(value, own.value.value_type(), name) {
            // `Application::with` promises this error for a `let` that is no number.
            Err(Error::WrongType { .. }) if matches!(value, Value::Number(_)) => Err(unknown()),
            resolved => Ok((index, resolved?)),
        }
    }
}
