//! Works out an action's operands, and hands them to whatever does it.

use super::{Applying, NO_TARGET, Run, Settings};
use crate::catalog::{
    AbilityFilter, AbilityId, Action, AimExpr, Application, Edit, GroupExpr, Make, Named, Node, NumberExpr, PointExpr,
    Setting, Targeting, Verb,
};
use crate::journal::{Outcome, Record};
use crate::number::{Facing, Number, Point};
use crate::world::eval::Frame;
use crate::world::event::Origin;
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
            Action::Assign(variable, edit, value) => {
                let value = self.read(origin, |eval| eval.kept_value(value, frame));
                self.edit_variable(*variable, *edit, value, frame, origin)
            }
            Action::Do(invocation) => {
                self.invoke((&invocation.name, &invocation.body), &invocation.arguments, frame, origin)
            }
            Action::RemoveSelf => match frame.instance.filter(|&id| self.state.is_held(id)) {
                Some(instance) => self.remove_instance(instance, false, origin),
                None => Outcome::Already,
            },
            Action::Make(make) => self.perform_make(make, frame, origin),
            Action::Chase { toward, speed } => self.perform_chase(toward, speed, frame, origin),
        }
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

    /// Works out a verb's operands, and does it. There is no outcome if they passed a limit, or gave the name or the
    /// position of `none`.
    #[inline(never)]
    fn perform_verb(&mut self, unit: UnitRef, verb: &Verb, frame: &Frame, origin: Origin) -> Option<Outcome> {
        Some(match verb {
            Verb::Deal(_) | Verb::Heal(_) | Verb::DealParts(_) => self.perform_hit(unit, verb, frame, origin)?,
            Verb::Raise(event, sending, values) => {
                self.perform_raise(unit, (*event, sending, values), frame, origin)?
            }
            Verb::Apply(application) => self.perform_apply(unit, application, frame, origin)?,
            Verb::Remove { effect, stacks } => {
                let (stacks, effect) = self.operands(origin, |eval| {
                    (stacks.as_ref().map(|stacks| eval.number(stacks, frame).count()), eval.named(effect, frame))
                })?;
                self.remove(unit, effect?, stacks, origin)
            }
            Verb::RemoveTagged(tag) => {
                let tag = self.operands(origin, |eval| eval.named(tag, frame))??;
                self.remove_tagged(unit, tag, origin)
            }
            Verb::Extend(effect, by) => {
                let (effect, by) = self.operands(origin, |eval| (eval.named(effect, frame), eval.number(by, frame)))?;
                self.extend(unit, effect?, by, origin)
            }
            Verb::SetPool { pool, edit, value, source } => {
                if self.journal.explains() {
                    self.explain(Node::Number(value), frame, origin);
                }
                let (value, source) =
                    self.operands(origin, |eval| (eval.number(value, frame), eval.unit(source, frame)))?;
                self.edit_pool(unit, *pool, *edit, value, self.sender(source, &[], origin))
            }
            Verb::SetStat { stat, edit, value } => {
                if self.journal.explains() {
                    self.explain(Node::Number(value), frame, origin);
                }
                let value = self.operands(origin, |eval| eval.number(value, frame))?;
                self.edit_base(unit, *stat, *edit, value, origin)
            }
            Verb::SetLink { link, value } => {
                let to = self.operands(origin, |eval| eval.unit(value, frame))?;
                self.set_link(unit, *link, to, origin)
            }
            Verb::SetField(field, edit, value) => {
                if self.journal.explains() {
                    self.explain(value.into(), frame, origin);
                }
                let value = self.operands(origin, |eval| eval.kept_value(value, frame))?;
                self.edit_field(unit, *field, *edit, value, origin)
            }
            Verb::SetFacing(edit, degrees) => {
                let degrees = self.operands(origin, |eval| eval.number(degrees, frame))?.wrapped_degrees();
                let from = if *edit == Edit::Add { self.state.unit(unit).facing.degrees() } else { Number::ZERO };
                self.turn(unit, Some(Facing::from_degrees(from.saturating_add(degrees))), origin)
            }
            Verb::Face(point) => {
                let point = self.operands(origin, |eval| eval.point(point, frame))??;
                self.turn(unit, Facing::toward(self.state.unit(unit).position, point), origin)
            }
            Verb::Act { ability, aim } => {
                let (ability, aim) = self.aim(ability, aim, frame, origin)?;
                self.activate(unit, ability, aim, origin)
            }
            Verb::Trigger { ability, aim } => {
                let (ability, aim) = self.aim(ability, aim, frame, origin)?;
                self.trigger(unit, ability, aim, origin)
            }
            Verb::Recharge { which, by } => {
                let (which, by) = self.operands(origin, |eval| {
                    let which = match which {
                        AbilityFilter::Named(ability) => eval.named(ability, frame).map(AbilityFilter::Named),
                        AbilityFilter::Tagged(tag) => eval.named(tag, frame).map(AbilityFilter::Tagged),
                    };
                    (which, by.as_ref().map(|by| eval.number(by, frame)))
                })?;
                self.recharge(unit, which?, by, origin)
            }
            Verb::Interrupt => self.interrupt(unit, origin),
            Verb::Revive(health) => {
                let health = self.operands(origin, |eval| eval.number(health, frame))?;
                self.revive(unit, health, self.sender(self.state.live(frame.holder), &[], origin))
            }
            Verb::Despawn => self.despawn(unit, origin),
            Verb::Cue { text, values } => {
                // Evaluated at every level, since it may roll or fault.
                let (text, values) = self.operands(origin, |eval| {
                    let (text, catalog, state) = (eval.text(text, frame), eval.catalog, eval.state);
                    (
                        text,
                        values
                            .iter()
                            .map(|(name, value)| (name.clone(), state.export(catalog, &eval.kept_value(value, frame))))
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

    fn perform_apply(
        &mut self,
        unit: UnitRef,
        application: &Application,
        frame: &Frame,
        origin: Origin,
    ) -> Option<Outcome> {
        let (stacks, effect, source) = self.operands(origin, |eval| {
            let stacks = application.stacks.as_ref().map_or(1, |stacks| eval.number(stacks, frame).count());
            (stacks, eval.named(&application.effect, frame), eval.unit(&application.source, frame))
        })?;
        let effect = effect?;
        let stacks = if stacks > 1 && !self.catalog.effects[effect].takes_stacks() { 1 } else { stacks };
        let (duration, values) = (application.duration.as_ref(), application.values.as_slice());
        Some(self.apply(unit, &Applying { effect, stacks, source, duration, values, frame, origin }))
    }

    /// Works out an ability, and what it is aimed at.
    fn aim(
        &mut self,
        ability: &Named<AbilityId>,
        aim: &AimExpr,
        frame: &Frame,
        origin: Origin,
    ) -> Option<(AbilityId, Aim)> {
        self.operands(origin, |eval| {
            let id = eval.named(ability, frame)?;
            let aim = match aim {
                AimExpr::Point(point) => Aim { units: Group::new(), point: eval.point(point, frame) },
                // Only now is it known that an ability given by a path wants the unit's position.
                AimExpr::Units(groups)
                    if groups.len() == 1 && matches!(eval.catalog.abilities[id].targeting, Targeting::Point { .. }) =>
                {
                    let unit = eval.group(&groups[0], frame).first().copied();
                    Aim { units: Group::new(), point: unit.map(|unit| eval.state.unit(unit).position) }
                }
                AimExpr::Units(groups) => {
                    let mut groups = groups.iter().map(|group| eval.group(group, frame));
                    let mut units = groups.next().unwrap_or_default();
                    groups.for_each(|group| join(&mut units, &group));
                    Aim { units, point: None }
                }
            };
            Some((id, aim))
        })?
    }

    #[inline(never)]
    fn perform_make(&mut self, make: &Make, frame: &Frame, origin: Origin) -> Outcome {
        let operands = self.operands(origin, |eval| {
            let (archetype, mut settings) = (eval.named(&make.archetype, frame)?, Settings::default());
            for setting in &make.settings {
                match setting {
                    Setting::Link(link, unit) => settings.links.push((*link, eval.unit(unit, frame))),
                    Setting::Base(stat, value) => settings.bases.push((*stat, eval.number(value, frame))),
                    Setting::Pool(pool, value) => settings.pools.push((*pool, eval.number(value, frame))),
                    Setting::Field(field, value) => settings.fields.push((*field, eval.kept_value(value, frame))),
                    Setting::Facing(degrees) => settings.facing = Facing::from_degrees(eval.number(degrees, frame)),
                }
            }
            Some((archetype, make.at.as_ref().map_or(Some(Point::default()), |at| eval.point(at, frame))?, settings))
        });
        let unit = operands
            .flatten()
            .and_then(|(archetype, at, settings)| self.make(archetype, at, &settings, Some(&make.name), origin));
        *self.local(make.local, frame) = Value::Unit(unit);
        unit.map_or(NO_TARGET, |_| Outcome::Done)
    }
}

/// Appends the units that are not there yet.
pub(super) fn join(units: &mut Group, added: &[UnitRef]) {
    let before = units.len();
    for unit in added {
        if !units[..before].contains(unit) {
            units.push(*unit);
        }
    }
}
