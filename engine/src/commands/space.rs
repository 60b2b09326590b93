//! Placing, moving and turning units.

use ledger_core::catalog::{Edit, NumberExpr, Verb};
use ledger_core::journal::Outcome;
use ledger_core::number::Facing;
use ledger_core::world::duration_of;

use super::values::verb_of;
use crate::numbers::{fixed, fixed_point};
use crate::{Error, Point, Unit, World};

impl World {
    /// Puts a unit somewhere at once. It ends any motion, and meets nothing.
    pub fn place(&mut self, unit: Unit, at: impl Into<Point>) -> Result<Outcome, Error> {
        let (unit, at) = (self.find(unit)?, fixed_point(at.into())?);
        self.note(|line| line.word("place").unit(unit).word("at").point(at));
        Ok(self.command(unit, |run| run.place(unit, at, None)))
    }

    /// Starts a `move`, in place of any other. It goes in an arc of this height, or in a straight line for 0.
    pub fn move_to(&mut self, unit: Unit, to: impl Into<Point>, ticks: u64, height: f64) -> Result<Outcome, Error> {
        let (unit, to, height, duration) =
            (self.find(unit)?, fixed_point(to.into())?, fixed(height)?, duration_of(ticks));
        self.note(|line| {
            line.word("move").unit(unit).word("to").point(to).ticks_after("over", Some(duration));
            if height.millionths() == 0 { line } else { line.word("height").word(height) }
        });
        Ok(self.command(unit, |run| run.start_motion(unit, to, duration, height, None)))
    }

    /// Ends a unit's motion where it stands.
    pub fn halt(&mut self, unit: Unit) -> Result<Outcome, Error> {
        let unit = self.find(unit)?;
        self.note(|line| line.word("halt").unit(unit));
        Ok(self.command(unit, |run| run.halt(unit, None)))
    }

    /// Turns a unit toward a point.
    pub fn face(&mut self, unit: Unit, toward: impl Into<Point>) -> Result<Outcome, Error> {
        let (unit, toward) = (self.find(unit)?, fixed_point(toward.into())?);
        self.note(|line| line.needs_facing().word("face").unit(unit).word("toward").point(toward));
        Ok(self.command(unit, |run| run.turn(unit, Facing::toward(run.state.unit(unit).position, toward), None)))
    }

    /// Has a unit face this way, in degrees from the `x` axis toward the `y` axis.
    pub fn set_facing(&mut self, unit: Unit, degrees: f64) -> Result<Outcome, Error> {
        self.edit_facing(unit, Edit::Set, degrees)
    }

    /// Turns a unit by so many degrees.
    pub fn add_facing(&mut self, unit: Unit, degrees: f64) -> Result<Outcome, Error> {
        self.edit_facing(unit, Edit::Add, degrees)
    }

    fn edit_facing(&mut self, unit: Unit, edit: Edit, degrees: f64) -> Result<Outcome, Error> {
        let (unit, degrees) = (self.find(unit)?, fixed(degrees)?);
        self.note(|line| line.needs_facing().word(verb_of(edit)).word("facing").word(degrees).word("on").unit(unit));
        Ok(self.perform(unit, Verb::SetFacing(edit, NumberExpr::Constant(degrees))))
    }
}
