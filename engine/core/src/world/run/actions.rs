//! Works out an action's operands, and hands them to whatever does it.

use super::{Applying, NO_TARGET, Run, Settings};
use crate::catalog::{
    Action, AimExpr, Application, EventKind, EventName, GroupExpr, Make, Node, NumberExpr, PointExpr, Sending, Setting,
    ValueExpr, Variable, Verb,
};
use crate::journal::{Outcome, Record};
use crate::number::{Number, Point};
use crate::world::eval::Frame;
use crate::world::event::{Origin, Sender};
use crate::world::state::{Aim, Group, UnitRef, Value};

impl Run<'_> {
    /// Performs an action. The frame's `it` is left as the last unit that the action was for.
    #[inline]
    pub fn perform(&mut self, action: &Action, frame: &mut Frame, origin: Origin) -> Outcome {
        match action {
            Action::On(GroupExpr::One(unit), verb) => match self.unit(unit, frame, origin) {
                Some(unit) => self.perform_on(unit, verb, frame, origin),
                None => NO_TARGET,
            },
            Action::On(group, verb) => self.perform_on_each(group, verb, frame, origin),
            Action::Alter(alteration) => {
                let operand = alteration.operand().map(|operand| self.eval().number(operand, frame));
                self.alter(alteration, operand.unwrap_or_default(), frame, origin)
            }
            Action::Assign(variable, value) => self.assign(*variable, value, frame, origin),
            Action::Append(variable, group) => self.append(*variable, group, frame, origin),
            Action::RemoveSelf => match frame.instance.filter(|&id| self.state.instance(id).is_held()) {
                Some(instance) => self.remove_instance(instance, false, origin),
                None => Outcome::Already,
            },
            Action::Make(make) => self.perform_make(make, frame, origin),
            Action::Chase { toward, speed } => self.perform_chase(toward, speed, frame, origin),
        }
    }

    #[inline(never)]
    fn assign(&mut self, variable: Variable, value: &ValueExpr, frame: &Frame, origin: Origin) -> Outcome {
        let value = self.read(origin, |eval| eval.value(value, frame));
        self.edit_variable(variable, frame, |variable| *variable = value)
    }

    #[inline(never)]
    fn append(&mut self, variable: Variable, group: &GroupExpr, frame: &Frame, origin: Origin) -> Outcome {
        let added = self.read(origin, |eval| eval.group(group, frame));
        let mut effort = 0;
        let outcome = self.edit_variable(variable, frame, |variable| {
            if let Value::Group(units) = variable {
                effort = units.len() * added.len() / 8;
                join(units, &added);
            }
        });
        self.scratch.count_effort(effort);
        outcome
    }

    #[inline(never)]
    fn perform_chase(&mut self, toward: &PointExpr, speed: &NumberExpr, frame: &Frame, origin: Origin) -> Outcome {
        let (toward, speed) = self.read(origin, |eval| (eval.point(toward, frame), eval.number(speed, frame)));
        match (self.state.live(frame.holder), toward) {
            (Some(holder), Some(toward)) if !self.scratch.is_cut() => self.chase(holder, toward, speed, origin),
            _ => NO_TARGET,
        }
    }

    /// Performs a verb for each unit of a group. The outcome is `done` if any was, and otherwise the first's.
    #[inline(never)]
    fn perform_on_each(&mut self, group: &GroupExpr, verb: &Verb, frame: &mut Frame, origin: Origin) -> Outcome {
        let start = self.scratch.units.len();
        self.read(origin, |eval| eval.push_group(group, frame));
        let (mut outcome, mut first_unmet) = (None, None);
        for index in start..self.scratch.units.len() {
            let unit = self.scratch.units[index];
            self.scratch.count_effort(8);
            if self.scratch.is_cut() {
                break;
            }
            if self.state.exists(unit) {
                let result = self.perform_on(unit, verb, frame, origin);
                self.scratch.note_outcome(result);
                if outcome.is_none() || result == Outcome::Done {
                    (outcome, first_unmet) = (Some(result), self.scratch.unmet);
                }
            }
        }
        self.scratch.units.truncate(start);
        self.scratch.unmet = first_unmet;
        outcome.unwrap_or(NO_TARGET)
    }

    #[inline(always)]
    fn perform_on(&mut self, unit: UnitRef, verb: &Verb, frame: &mut Frame, origin: Origin) -> Outcome {
        frame.it = Some(unit);
        self.perform_verb(unit, verb, frame, origin).unwrap_or(NO_TARGET)
    }

    /// Works out a verb's operands, and does it. There is no outcome if they passed a limit, or gave the position of `none`.
    #[inline(never)]
    fn perform_verb(&mut self, unit: UnitRef, verb: &Verb, frame: &Frame, origin: Origin) -> Option<Outcome> {
        Some(match verb {
            Verb::Deal(sending) | Verb::Heal(sending) => {
                let (amount, sender) = self.sending(sending, frame, origin)?;
                let kind = if matches!(verb, Verb::Deal(_)) { EventKind::Damage } else { EventKind::Heal };
                self.send(kind, unit, amount, sender)
            }
            Verb::Raise(event, sending) => {
                let (amount, sender) = self.sending(sending, frame, origin)?;
                self.raise(EventName::Custom(*event), unit, amount, sender)
            }
            Verb::Apply(application) => self.perform_apply(unit, application, frame, origin)?,
            Verb::Remove { effect, stacks } => {
                let stacks =
                    self.operands(origin, |eval| stacks.as_ref().map(|stacks| eval.number(stacks, frame).count()))?;
                self.remove(unit, *effect, stacks, origin)
            }
            Verb::RemoveTagged(tag) => self.remove_tagged(unit, *tag, origin),
            Verb::SetPool { pool, edit, value, source } => {
                let (value, source) =
                    self.operands(origin, |eval| (eval.number(value, frame), eval.unit(source, frame)))?;
                self.edit_pool(unit, *pool, *edit, value, Sender::new(source, &[], origin))
            }
            Verb::SetStat { stat, edit, value } => {
                let value = self.operands(origin, |eval| eval.number(value, frame))?;
                self.edit_base(unit, *stat, *edit, value, origin)
            }
            Verb::SetLink { link, value } => {
                let to = self.operands(origin, |eval| eval.unit(value, frame))?;
                self.set_link(unit, *link, to, origin)
            }
            Verb::Act { ability, aim } => {
                let aim = self.aim(aim, frame, origin)?;
                self.activate(unit, *ability, aim, origin)
            }
            Verb::Recharge { which, by } => {
                let by = self.operands(origin, |eval| by.as_ref().map(|by| eval.number(by, frame)))?;
                self.recharge(unit, *which, by, origin)
            }
            Verb::Interrupt => self.interrupt(unit, origin),
            Verb::Revive(health) => {
                let health = self.operands(origin, |eval| eval.number(health, frame))?;
                self.revive(unit, health, Sender::new(self.state.live(frame.holder), &[], origin))
            }
            Verb::Despawn => self.despawn(unit, origin),
            Verb::Cue { text, values } => {
                // Evaluated at every level, since it may roll or fault.
                let (text, values) = self.operands(origin, |eval| {
                    let (text, state) = (eval.text(text, frame), eval.state);
                    (
                        text,
                        values
                            .iter()
                            .map(|(name, value)| (name.clone(), state.export(&eval.value(value, frame))))
                            .collect(),
                    )
                })?;
                let (by, at) = (frame.holder.map(|holder| holder.number), self.state.unit(unit).position);
                self.note(origin, || Record::Cue { unit: unit.number, by, at, text, values });
                Outcome::Done
            }
            Verb::Place(point) => {
                let point = self.operands(origin, |eval| eval.point(point, frame))??;
                self.place(unit, point, origin)
            }
            Verb::Move(movement) => {
                let (to, duration, height) = self.operands(origin, |eval| {
                    let (to, duration) = (eval.point(&movement.to, frame), eval.number(&movement.duration, frame));
                    (to, duration, movement.height.as_ref().map_or(Number::ZERO, |height| eval.number(height, frame)))
                })?;
                self.start_motion(unit, to?, duration, height, origin)
            }
            Verb::Halt => self.halt(unit, origin),
        })
    }

    /// Evaluates an action's operands. There are none if the cause has been cut short, in which case the action is dropped.
    #[inline(always)]
    pub(super) fn operands<T>(&mut self, origin: Origin, evaluate: impl FnOnce(&mut super::Eval) -> T) -> Option<T> {
        Some(self.read(origin, evaluate)).filter(|_| !self.scratch.is_cut())
    }

    #[inline(always)]
    fn sending<'s>(&mut self, sending: &'s Sending, frame: &Frame, origin: Origin<'s>) -> Option<(Number, Sender<'s>)> {
        if self.journal.explains() {
            self.explain(Node::Number(&sending.amount), frame, origin);
        }
        let (amount, source) =
            self.operands(origin, |eval| (eval.number(&sending.amount, frame), eval.unit(&sending.source, frame)))?;
        Some((amount, Sender::new(source, &sending.tags.0, origin)))
    }

    fn perform_apply(
        &mut self,
        unit: UnitRef,
        application: &Application,
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        let (stacks, source) = self.operands(origin, |eval| {
            let stacks = application.stacks.as_ref().map_or(1, |stacks| eval.number(stacks, frame).count());
            (stacks, eval.unit(&application.source, frame))
        })?;
        let (duration, values) = (application.duration.as_ref(), application.values.as_slice());
        Some(
            self.apply(unit, &Applying { effect: application.effect, stacks, source, duration, values, frame, origin }),
        )
    }

    fn aim(&mut self, aim: &AimExpr, frame: &Frame, origin: Origin) -> Option<Aim> {
        self.operands(origin, |eval| match aim {
            AimExpr::Point(point) => Aim { units: Group::new(), point: eval.point(point, frame) },
            AimExpr::Units(groups) => {
                let mut groups = groups.iter().map(|group| eval.group(group, frame));
                let mut units = groups.next().unwrap_or_default();
                groups.for_each(|group| join(&mut units, &group));
                Aim { units, point: None }
            }
        })
    }

    #[inline(never)]
    fn perform_make(&mut self, make: &Make, frame: &Frame, origin: Origin) -> Outcome {
        let operands = self.operands(origin, |eval| {
            let mut settings = Settings::default();
            for setting in &make.settings {
                match setting {
                    Setting::Link(link, unit) => settings.links.push((*link, eval.unit(unit, frame))),
                    Setting::Base(stat, value) => settings.bases.push((*stat, eval.number(value, frame))),
                    Setting::Pool(pool, value) => settings.pools.push((*pool, eval.number(value, frame))),
                }
            }
            Some((make.at.as_ref().map_or(Some(Point::default()), |at| eval.point(at, frame))?, settings))
        });
        let unit = operands
            .flatten()
            .and_then(|(at, settings)| self.make(make.archetype, at, &settings, Some(&make.name), origin));
        *self.local(make.local, frame) = Value::Unit(unit);
        unit.map_or(NO_TARGET, |_| Outcome::Done)
    }

    pub(super) fn edit_variable(
        &mut self,
        variable: Variable,
        frame: &Frame,
        edit: impl FnOnce(&mut Value),
    ) -> Outcome {
        match (variable, frame.instance) {
            _ if self.scratch.is_cut() => {}
            (Variable::Local(local), _) => edit(self.local(local, frame)),
            (Variable::Effect(index), Some(id)) => {
                self.state.edit_instance(self.catalog, id, |instance| edit(&mut instance.lets[index as usize]));
            }
            (Variable::Effect(_), None) => {}
        }
        Outcome::Done
    }
}

/// Appends the units that are not there yet.
fn join(units: &mut Group, added: &[UnitRef]) {
    let before = units.len();
    for unit in added {
        if !units[..before].contains(unit) {
            units.push(*unit);
        }
    }
}
