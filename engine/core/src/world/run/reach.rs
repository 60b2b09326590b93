//! This module keeps the index of a crowd told of how far each unit reaches.

use super::Run;
use crate::catalog::UnitRef;
use crate::world::Eval;
use crate::world::scratch::Scratch;

impl Run<'_> {
    /// Tells the index of one unit's reach. It has meters of its own, since a small world does none of this.
    #[inline(never)]
    pub(super) fn measure_reach(&mut self, unit: UnitRef) {
        if self.state.exists(unit) {
            let mut scratch = Scratch::default();
            std::mem::swap(&mut scratch.units_read, &mut self.scratch.units_read);
            let reach = Eval::new(self.catalog, self.state, &mut scratch).noting_units(|eval| eval.reach(unit));
            self.state.set_reach(unit, reach, &scratch.units_read);
            self.scratch.total_cost += scratch.total_cost + scratch.cost_of_cause();
            self.scratch.units_read = scratch.units_read;
        }
    }
}
