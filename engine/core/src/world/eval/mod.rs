//! Evaluates expressions. Nothing here can change a world's state: only its dice, and only by a roll.

mod abilities;
mod admission;
mod conditions;
mod dynamic;
mod filters;
mod groups;
mod lists;
mod numbers;
mod pools;
mod reach;
mod reads;
mod stats;
mod traced;

pub use abilities::Costs;
pub use admission::Denial;
use reads::Reading;
pub use reads::Reads;
use stats::Term;
pub use stats::Terms;

use super::cost::GEOMETRY_COST;
use super::event::Event;
use super::scratch::Scratch;
use super::state::{Aim, InstanceId, State, Unit, UnitRef, Value};
use crate::catalog::{Catalog, Choice, Id, PointExpr, TextExpr, UnitExpr, ValueExpr, Variable};
use crate::journal::Outcome;
use crate::number::{ArithmeticFault, Checked, Number, Point};
use crate::syntax::Span;

/// The evaluator of expressions.
pub struct Eval<'a> {
    pub catalog: &'a Catalog,
    pub state: &'a State,
    pub scratch: &'a mut Scratch,
    /// The innermost read of a stat that is under way.
    reading: Option<&'a Reading<'a>>,
}

impl<'a> Eval<'a> {
    #[inline(always)]
    pub(super) fn new(catalog: &'a Catalog, state: &'a State, scratch: &'a mut Scratch) -> Self {
        Self { catalog, state, scratch, reading: None }
    }

    /// Gives a unit whose instances are about to be looked through, and counts the cost of that.
    #[inline]
    fn scanned(&mut self, unit: UnitRef) -> &'a Unit {
        let unit = self.state.unit(unit);
        self.scratch.count_scan(4 * unit.instances.len());
        unit
    }
}

/// What the words of an expression stand for.
#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    pub holder: Option<UnitRef>,
    /// Used only where there is no instance.
    pub source: Option<UnitRef>,
    pub instance: Option<InstanceId>,
    pub it: Option<UnitRef>,
    pub event: Option<&'a Event<'a>>,
    pub aim: Option<&'a Aim>,
    /// Where this body's locals start.
    pub locals: usize,
    /// That of the body's latest action, if it has run one.
    pub outcome: Option<Outcome>,
}

impl Frame<'_> {
    #[inline]
    pub fn of(holder: UnitRef) -> Self {
        Self { holder: Some(holder), source: Some(holder), ..Self::default() }
    }

    #[inline]
    pub fn inside(instance: InstanceId, holder: UnitRef) -> Self {
        Self { holder: Some(holder), instance: Some(instance), ..Self::default() }
    }

    #[inline]
    pub fn with_it(&self, it: UnitRef) -> Self {
        Self { it: Some(it), ..*self }
    }
}

impl Eval<'_> {
    pub fn value(&mut self, expression: &ValueExpr, frame: &Frame) -> Value {
        match expression {
            ValueExpr::Number(number) => Value::Number(self.number(number, frame)),
            ValueExpr::Duration(ticks) => Value::Duration(self.number(ticks, frame)),
            ValueExpr::Truth(condition) => Value::Truth(self.holds(condition, frame)),
            ValueExpr::Text(text) => Value::Text(self.text(text, frame)),
            ValueExpr::Unit(unit) => Value::Unit(self.unit(unit, frame)),
            ValueExpr::Group(group) => Value::Group(self.group(group, frame)),
            ValueExpr::Point(point) => Value::Point(self.point(point, frame)),
            ValueExpr::Dynamic(_, dynamic) => self.dynamic(dynamic, frame),
        }
    }

    /// Evaluates a value that will be kept. A list then counts as effort, since a save or a change will copy its members.
    pub fn kept_value(&mut self, expression: &ValueExpr, frame: &Frame) -> Value {
        let value = self.value(expression, frame);
        self.scratch.count_kept(value.members().len());
        value
    }

    /// Evaluates to a unit. One that has despawned is `none`.
    #[inline(always)]
    pub fn unit(&mut self, expression: &UnitExpr, frame: &Frame) -> Option<UnitRef> {
        match expression {
            UnitExpr::Holder => self.state.live(frame.holder),
            UnitExpr::EventSource => self.state.live(frame.event?.source),
            _ => self.other_unit(expression, frame),
        }
    }

    #[inline(never)]
    fn other_unit(&mut self, expression: &UnitExpr, frame: &Frame) -> Option<UnitRef> {
        let unit = match expression {
            UnitExpr::None => None,
            UnitExpr::Holder => frame.holder,
            UnitExpr::Source => frame.instance.map_or(frame.source, |instance| self.state.instance(instance).source),
            UnitExpr::It => frame.it,
            UnitExpr::Target => frame.aim?.units.first().copied(),
            UnitExpr::EventTarget => frame.event?.target.get(),
            UnitExpr::EventSource => frame.event?.source,
            UnitExpr::Variable(variable) => match self.variable(*variable, frame) {
                Value::Unit(unit) => *unit,
                _ => None,
            },
            UnitExpr::Link(unit, link) => *self.state.links.get(self.unit(unit, frame)?, *link),
            UnitExpr::Dynamic(dynamic) => match self.dynamic(dynamic, frame) {
                Value::Unit(unit) => unit,
                _ => None,
            },
            UnitExpr::First(group) => self.first(group, frame),
            UnitExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.unit(chosen, frame)
            }
        };
        let unit = self.state.live(unit);
        if self.scratch.notes_units {
            self.scratch.units_read.extend(unit);
        }
        unit
    }

    /// Evaluates, and leaves in the scratch every unit that the result can depend on, besides the holder.
    #[inline]
    pub fn noting_units<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        self.scratch.units_read.clear();
        self.scratch.notes_units = true;
        let result = evaluate(self);
        self.scratch.notes_units = false;
        result
    }

    /// Evaluates to a point. The position of `none` is absent.
    pub fn point(&mut self, expression: &PointExpr, frame: &Frame) -> Option<Point> {
        match expression {
            PointExpr::Coordinates(parts) => {
                let [x, y, z] = parts.each_ref().map(|part| self.number(part, frame));
                Some(Point { x, y, z })
            }
            PointExpr::Variable(variable) => match self.variable(*variable, frame) {
                Value::Point(point) => *point,
                _ => None,
            },
            PointExpr::Position(unit) => Some(self.state.unit(self.unit(unit, frame)?).position),
            PointExpr::Home(unit) => Some(self.state.unit(self.unit(unit, frame)?).home),
            PointExpr::Target => frame.aim?.point,
            PointExpr::Toward(points, distance) => {
                self.scratch.count_cost(GEOMETRY_COST);
                let [from, to] = points.each_ref().map(|point| self.point(point, frame));
                let distance = self.number(distance, frame);
                let (point, fault) = from?.toward(to?, distance);
                fault.into_iter().for_each(|fault| self.fault(fault.into()));
                Some(point)
            }
            PointExpr::Ahead(unit, numbers) => {
                self.scratch.count_cost(GEOMETRY_COST);
                let (unit, [distance, turn]) = (self.unit(unit, frame), self.pair(numbers, frame));
                let unit = self.state.unit(unit?);
                let (point, fault) = unit.facing.ahead(unit.position, distance, turn);
                fault.into_iter().for_each(|fault| self.fault(fault.into()));
                Some(point)
            }
            PointExpr::Dynamic(dynamic) => match self.dynamic(dynamic, frame) {
                Value::Point(point) => point,
                _ => None,
            },
            PointExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.point(chosen, frame)
            }
        }
    }

    pub fn text(&mut self, expression: &TextExpr, frame: &Frame) -> std::sync::Arc<str> {
        match expression {
            TextExpr::Constant(text) => text.clone(),
            TextExpr::Variable(variable) => match self.variable(*variable, frame) {
                Value::Text(text) => text.clone(),
                _ => "".into(),
            },
            TextExpr::Dynamic(dynamic) => match self.dynamic(dynamic, frame) {
                Value::Text(text) => text,
                _ => "".into(),
            },
            TextExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.text(chosen, frame)
            }
        }
    }

    /// The result of an operation, or what the world goes on with after its fault.
    #[inline(always)]
    pub fn checked(&mut self, result: Checked) -> Number {
        result.unwrap_or_else(|fault| self.arithmetic_fault(fault))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn arithmetic_fault(&mut self, fault: ArithmeticFault) -> Number {
        self.fault(fault.into());
        fault.fallback()
    }

    #[inline]
    fn variable(&self, variable: Variable, frame: &Frame) -> &Value {
        let value = match variable {
            Variable::Local(local) => self.scratch.locals.get(frame.locals + local.index()),
            Variable::Effect(index) => frame.instance.and_then(|id| self.state.instance(id).lets.get(index as usize)),
            Variable::Event(index) => {
                frame.event.and_then(|event| self.scratch.locals.get(event.values.get() + index as usize))
            }
        };
        value.unwrap_or(const { &Value::UNSET })
    }

    /// Gives the option that an `if()` or a `pick()` chooses.
    pub fn choose<'e, T>(&mut self, choice: &'e Choice<T>, frame: &Frame) -> &'e T {
        match choice {
            Choice::If(condition, yes, no) => [no, yes][usize::from(self.holds(condition, frame))],
            Choice::Pick(index, options) => {
                &options[self.number(index, frame).count().clamp(1, options.len() as i64) as usize - 1]
            }
        }
    }

    /// Evaluates a line other than the running one, so that its faults name it.
    #[inline]
    pub(super) fn at<T>(&mut self, span: &Span, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scratch.notes.len();
        let result = evaluate(self);
        self.scratch.place_notes(before, span);
        result
    }

    /// Counts work as the language does: none inside a stat.
    #[inline]
    fn count_work(&mut self, work: u64) -> bool {
        self.reading.is_some() || self.scratch.count_work(work)
    }
}
