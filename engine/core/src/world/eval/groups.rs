//! Groups and selectors.

use super::{Eval, Frame};
use crate::catalog::{GroupExpr, Least, Selector, Side};
use crate::number::{Number, Point};
use crate::world::state::{Group, UnitRef, Value};

/// How far `nearest` looks first in a crowd. It then looks twice as far each time.
const FIRST_RING: Number = Number::whole(2);

impl<'a> Eval<'a> {
    pub fn group(&mut self, expression: &GroupExpr, frame: &Frame) -> Group {
        self.with_group(expression, frame, Group::from_slice)
    }

    pub(super) fn first(&mut self, expression: &GroupExpr, frame: &Frame) -> Option<UnitRef> {
        self.with_group(expression, frame, |units| units.first().copied())
    }

    #[inline]
    pub(super) fn with_group<T>(&mut self, group: &GroupExpr, frame: &Frame, read: impl FnOnce(&[UnitRef]) -> T) -> T {
        let start = self.scratch.units.len();
        self.push_group(group, frame);
        let result = read(&self.scratch.units[start..]);
        self.scratch.units.truncate(start);
        result
    }

    /// Puts the group's units on the scratch stack.
    pub fn push_group(&mut self, expression: &GroupExpr, frame: &Frame) {
        let state = self.state;
        match expression {
            GroupExpr::One(unit) => {
                let unit = self.unit(unit, frame);
                self.scratch.units.extend(unit);
            }
            GroupExpr::Targets => {
                let named = frame.aim.map_or(&[][..], |aim| &aim.units);
                self.scratch.units.extend(named.iter().filter(|&&unit| state.exists(unit)));
            }
            GroupExpr::Variable(variable) => {
                let mut units = std::mem::take(&mut self.scratch.units);
                if let Value::Group(group) = self.variable(*variable, frame) {
                    let before = units.len();
                    units.extend(group.iter().filter(|&&unit| state.exists(unit)));
                    self.scratch.count_effort(units.len() - before);
                }
                self.scratch.units = units;
            }
            GroupExpr::Dynamic(dynamic) => {
                if let Value::Group(group) = self.dynamic(dynamic, frame) {
                    let before = self.scratch.units.len();
                    self.scratch.units.extend(group.into_iter().filter(|&unit| state.exists(unit)));
                    self.scratch.count_effort(self.scratch.units.len() - before);
                }
            }
            GroupExpr::Select(selector) => self.select(selector, frame),
            GroupExpr::Least(least) => self.least(least, frame),
            GroupExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.push_group(chosen, frame);
            }
        }
    }

    #[inline(always)]
    pub(super) fn side_test(&self, of: UnitRef, side: Side) -> impl Fn(UnitRef) -> bool + use<'a> {
        let (state, allegiance) = (self.state, self.catalog.allegiance);
        let team = move |unit| *state.links.get(unit, allegiance?);
        let own = state.live(team(of));
        #[inline(always)]
        move |candidate| match side {
            Side::Anyone | Side::Anything => true,
            Side::Others => candidate != of,
            Side::Allies => candidate == of || (own.is_some() && team(candidate) == own),
            Side::Enemies => {
                own.is_some() && team(candidate).is_some_and(|other| Some(other) != own && state.exists(other))
            }
        }
    }

    /// Whether the unit's damage pool has a maximum above 0. With no damage pool, every unit counts.
    #[inline]
    pub(super) fn can_be_hurt(&mut self, unit: UnitRef) -> bool {
        self.catalog.damage.is_none_or(|pool| self.level(unit, pool).max > Number::ZERO)
    }

    fn select(&mut self, selector: &Selector, frame: &Frame) {
        let count = selector.nearest.as_ref().map(|count| self.number(count, frame).count());
        let of = self.unit(&selector.of, frame);
        let within = selector.within.as_ref().map(|range| self.number(range, frame));
        let centre = match &selector.centre {
            Some(centre) => self.point(centre, frame),
            None => of.map(|of| self.state.unit(of).position),
        };
        let (Some(of), Some(centre)) = (of, centre) else { return };
        let Some(limit) = within.map_or(Some(u128::MAX), Point::reach_squared) else { return };

        let mut wanted = count.unwrap_or(i64::MAX);
        let mut ring = (count.is_some() && self.state.is_crowded()).then_some(FIRST_RING);
        let (mut nearest, is_on_side) = (0, self.side_test(of, selector.side));
        while wanted > 0 && !self.must_stop() {
            ring = ring.filter(|&ring| within.is_none_or(|within| ring < within));
            let start = self.scratch.ranked.len();
            let (ranked, mut looked_at) = (&mut self.scratch.ranked, 0);
            let saw_all = self.state.near(centre, centre, ring.or(within), |id, unit| {
                looked_at += 1;
                if is_on_side(id) && unit.dead == selector.dead {
                    let distance = centre.distance_squared(unit.position);
                    if (nearest..=limit).contains(&distance) {
                        ranked.push((distance, id));
                    }
                }
            });
            self.scratch.count_effort(looked_at);
            let furthest = ring.filter(|_| !saw_all).and_then(Point::reach_squared);
            wanted -= self.pick_ranked(selector, frame, start, furthest.unwrap_or(limit), wanted);
            let Some(furthest) = furthest else { break };
            (nearest, ring) = (furthest + 1, ring.map(|ring| ring.saturating_add(ring)));
        }
    }

    /// Takes the ranked units from `start` on, and picks the nearest that pass. Returns how many it picked.
    fn pick_ranked(&mut self, selector: &Selector, frame: &Frame, start: usize, reach: u128, wanted: i64) -> i64 {
        let mut end = start;
        for index in start..self.scratch.ranked.len() {
            let (distance, unit) = self.scratch.ranked[index];
            if distance <= reach && (selector.side == Side::Anything || self.can_be_hurt(unit)) {
                self.scratch.ranked[end] = (distance, unit);
                end += 1;
            }
        }
        self.scratch.ranked.truncate(end);
        self.count_work((end - start) as u64);
        if end - start > 1 {
            self.scratch.ranked[start..].sort_unstable();
            self.scratch.count_effort(4 * (end - start));
        }
        let mut picked = 0;
        for index in start..end {
            let (_, unit) = self.scratch.ranked[index];
            if picked == wanted || self.must_stop() {
                break;
            }
            if self.allows(selector.filter.as_ref(), &frame.with_it(unit)) {
                self.scratch.units.push(unit);
                picked += 1;
            }
        }
        self.scratch.ranked.truncate(start);
        picked
    }

    fn least(&mut self, least: &Least, frame: &Frame) {
        let count = usize::try_from(self.number(&least.count, frame).count().max(0)).unwrap_or(usize::MAX);
        let (first, start) = (self.scratch.units.len(), self.scratch.ranked.len());
        self.push_group(&least.group, frame);
        for index in first..self.scratch.units.len() {
            if self.must_stop() {
                break;
            }
            let unit = self.scratch.units[index];
            let key = self.number(&least.key, &frame.with_it(unit));
            // The place in the group goes below the key, so that ties keep their order.
            let above_lowest = (key.wide() - Number::MIN.wide()) as u128;
            self.scratch.ranked.push((above_lowest << 32 | (index - first) as u128, unit));
        }
        self.scratch.units.truncate(first);
        self.scratch.ranked[start..].sort_unstable();
        self.scratch.units.extend(self.scratch.ranked.drain(start..).take(count).map(|(_, unit)| unit));
    }
}
