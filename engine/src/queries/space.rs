//! Reads where units are, how they move, and who is near.

use ledger_core::catalog::{self, GroupExpr, NumberExpr, PointExpr, UnitExpr};
use ledger_core::journal::MotionState;
use ledger_core::number::Number;
use ledger_core::world::Frame;

use crate::numbers::{fixed, fixed_point, float, float_point};
use crate::{Error, Point, Unit, World};

/// A `Motion` is a `move` that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// Where it began.
    pub from: Point,
    /// Where it ends.
    pub to: Point,
    /// The top of its arc; 0 for a straight line.
    pub height: f64,
    /// The steps still to make, one a tick. It stands still while the unit is paused.
    pub ticks_left: u64,
    /// The steps made.
    pub ticks_gone: u64,
}

/// A `Side` is whom a selector or a `target` line picks among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// The units of another team.
    Enemies,
    /// The unit itself, and its team.
    Allies,
    /// All but the unit itself.
    Others,
    /// All that have health.
    Anyone,
    /// All, with or without health.
    Anything,
}

/// A `Selector` picks units as the language's do: `Selector::new(Side::Enemies).within(5.0).nearest(2)`. A [`Side`]
/// converts into one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Selector {
    side: Side,
    dead: bool,
    nearest: Option<u32>,
    within: Option<f64>,
    centre: Option<Point>,
}

impl Selector {
    /// Picks every living unit of a side.
    pub fn new(side: Side) -> Self {
        Self { side, dead: false, nearest: None, within: None, centre: None }
    }

    /// Picks the dead instead.
    pub fn dead(self) -> Self {
        Self { dead: true, ..self }
    }

    /// Picks no more than this many.
    pub fn nearest(self, count: u32) -> Self {
        Self { nearest: Some(count), ..self }
    }

    /// Picks none that is further off than this.
    pub fn within(self, range: f64) -> Self {
        Self { within: Some(range), ..self }
    }

    /// Measures from this point, rather than from the unit.
    pub fn around(self, centre: impl Into<Point>) -> Self {
        Self { centre: Some(centre.into()), ..self }
    }
}

impl From<Side> for Selector {
    fn from(side: Side) -> Self {
        Self::new(side)
    }
}

impl Side {
    pub(crate) fn of(side: catalog::Side) -> Self {
        match side {
            catalog::Side::Enemies => Self::Enemies,
            catalog::Side::Allies => Self::Allies,
            catalog::Side::Others => Self::Others,
            catalog::Side::Anyone => Self::Anyone,
            catalog::Side::Anything => Self::Anything,
        }
    }

    fn in_rules(self) -> catalog::Side {
        match self {
            Self::Enemies => catalog::Side::Enemies,
            Self::Allies => catalog::Side::Allies,
            Self::Others => catalog::Side::Others,
            Self::Anyone => catalog::Side::Anyone,
            Self::Anything => catalog::Side::Anything,
        }
    }
}

impl Motion {
    pub(crate) fn new(&MotionState { from, to, height, ticks_left, ticks_gone }: &MotionState) -> Self {
        Self { from: float_point(from), to: float_point(to), height: float(height), ticks_left, ticks_gone }
    }
}

impl World {
    /// Where the unit stands.
    pub fn position(&self, unit: Unit) -> Result<Point, Error> {
        Ok(float_point(self.inner.state.unit(self.find(unit)?).position))
    }

    /// The radius of the unit's body, if it has one.
    pub fn radius(&self, unit: Unit) -> Result<Option<f64>, Error> {
        let unit = self.find(unit)?;
        Ok(self.inner.look(|eval| eval.radius(unit)).map(float))
    }

    /// Which way the unit faces, in degrees from the `x` axis toward the `y` axis.
    pub fn facing(&self, unit: Unit) -> Result<f64, Error> {
        Ok(float(self.inner.state.unit(self.find(unit)?).facing.degrees()))
    }

    /// The `move` that the unit is making, if any. A `chase` is no motion: it is one step at a time.
    pub fn motion(&self, unit: Unit) -> Result<Option<Motion>, Error> {
        Ok(self.inner.state.motion_state(self.find(unit)?).as_ref().map(Motion::new))
    }

    /// The units that a selector picks for this one, nearest first and then oldest first.
    pub fn select(&self, of: Unit, selector: impl Into<Selector>) -> Result<Vec<Unit>, Error> {
        let (of, Selector { side, dead, nearest, within, centre }) = (self.find(of)?, selector.into());
        let coordinates = |at: ledger_core::number::Point| Box::new([at.x, at.y, at.z].map(NumberExpr::Constant));
        let selector = GroupExpr::Select(Box::new(catalog::Selector {
            nearest: nearest.map(|count| NumberExpr::Constant(Number::whole(count.into()))),
            dead,
            side: side.in_rules(),
            of: UnitExpr::Holder,
            within: within.map(fixed).transpose()?.map(NumberExpr::Constant),
            centre: centre.map(fixed_point).transpose()?.map(|at| PointExpr::Coordinates(coordinates(at))),
            filter: None,
        }));
        Ok(self.inner.look(|eval| eval.group(&selector, &Frame::of(of))).iter().map(|unit| Unit(unit.number)).collect())
    }
}
