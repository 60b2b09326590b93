//! This module works out how far from its position a unit matters, for the index of a crowd.

use super::{Eval, Frame};
use crate::catalog::{NumberExpr, UnitRef};
use crate::number::Number;
use crate::world::state::Reach;

impl Eval<'_> {
    /// Gives a reach that holds until a write invalidates it.
    pub fn reach(&mut self, id: UnitRef) -> Reach {
        let (catalog, unit) = (self.catalog, self.state.unit(id));
        let body = catalog.archetypes[unit.archetype].radius.as_ref().map_or(Reach::NONE.body, |radius| {
            let is_tracked = catalog.plans.tracked_radii[unit.archetype];
            if is_tracked { self.bound(&radius.value, &Frame::of(id)) } else { Number::MAX }
        });
        let mut hearing = Reach::NONE.hearing;
        for &(effect, instance) in &unit.instances {
            for &rule in
                catalog.plans.effect_plans[effect].rules.iter().filter(|&&rule| catalog.plans.ranged_rules[rule])
            {
                let range = catalog.rules[rule].range().map(|range| self.bound(range, &Frame::inside(instance, id)));
                hearing = range.map_or(hearing, |range| hearing.max(range));
            }
        }
        self.scratch.count_effort(unit.instances.len());
        Reach { body, hearing }
    }

    /// Evaluates a distance. One with a fault has no bound, so that whatever might read it still does, and tells of it.
    fn bound(&mut self, distance: &NumberExpr, frame: &Frame) -> Number {
        let distance = self.number(distance, frame);
        if self.scratch.notes.is_empty() { distance.max(Number::ZERO) } else { Number::MAX }
    }
}
