//! Groups and selectors.

use super::{Eval, Frame};
use crate::catalog::{GroupExpr, Least, Selector, Side};
use crate::number::{Number, Point};
use crate::world::state::{Area, Nearest, Summary, Unit};
use crate::world::state::{Group, UnitRef, Value};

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
        let (state, start) = (self.state, self.scratch.units.len());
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
        if self.scratch.notes_units {
            self.scratch.units_read.extend(&self.scratch.units[start..]);
        }
    }

    #[inline(always)]
    pub(super) fn side_test(&self, of: UnitRef, side: Side) -> impl Fn(UnitRef, &Unit) -> bool + use<> {
        let own = self.state.unit(of).team;
        #[inline(always)]
        move |id, unit| match side {
            Side::Anyone | Side::Anything => true,
            Side::Others => id != of,
            Side::Allies => id == of || (own != 0 && unit.team == own),
            Side::Enemies => unit.team != own && own != 0 && unit.team != 0,
        }
    }

    /// Gives a test that every node of the index passes if it may hold a unit that a selector wants.
    #[inline(always)]
    fn node_test(&self, of: UnitRef, selector: &Selector) -> impl Fn(&Summary) -> bool + use<> {
        let (own, side, dead) = (self.state.unit(of).team, selector.side, selector.dead);
        #[inline(always)]
        move |node| {
            let is_on_side = match side {
                Side::Anyone | Side::Anything | Side::Others => true,
                Side::Allies => (node.lowest_team <= own) & (own <= node.highest_team),
                Side::Enemies => {
                    (own != 0) & (node.highest_team != 0) & ((node.lowest_team != own) | (node.highest_team != own))
                }
            };
            is_on_side & if dead { node.has_dead } else { node.has_living }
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

        let wanted = count.unwrap_or(i64::MAX);
        if wanted <= 0 || self.must_stop() {
            return;
        }
        let (state, is_on_side, may_hold) =
            (self.state, self.side_test(of, selector.side), self.node_test(of, selector));
        let dead = selector.dead;
        let is_wanted = move |id: UnitRef, unit: &Unit| unit.dead == dead && is_on_side(id, unit);
        if let Some(crowd) = state.crowd().filter(|_| count.is_some()) {
            let queue = self.scratch.spare_queues.pop().unwrap_or_default();
            let mut nearest = Nearest::new((state, crowd), (centre, limit), may_hold, is_wanted, queue);
            self.pick(selector, frame, wanted, |eval| {
                let unit = nearest.find(|&unit| eval.can_be_picked(selector, unit));
                eval.scratch.count_effort(2 * std::mem::take(&mut nearest.looked_at));
                unit.inspect(|_| _ = eval.count_work(1))
            });
            return self.scratch.spare_queues.push(nearest.queue);
        }
        let (start, area, ranked) = (self.scratch.ranked.len(), Area::at(centre), &mut self.scratch.ranked);
        let looked_at = state.search(
            |node| node.is_near(area, within.unwrap_or(Number::MAX)) & may_hold(node),
            #[inline(always)]
            move |id, unit| {
                if is_wanted(id, unit) {
                    let distance = centre.distance_squared(unit.position);
                    if distance <= limit {
                        ranked.push((distance, id));
                    }
                }
            },
        );
        self.scratch.count_effort(looked_at);
        self.keep_pickable(selector, start);
        let candidates = &mut self.scratch.ranked[start..];
        if selector.filter.is_none() && wanted == 1 {
            let nearest =
                candidates.iter().min_by_key(|(distance, unit)| (*distance, unit.number)).map(|nearest| nearest.1);
            self.pick(selector, frame, wanted, |_| nearest);
        } else {
            candidates.sort_unstable_by_key(|&(distance, unit)| (distance, unit.number));
            let mut sorted = start..start + candidates.len();
            self.pick(selector, frame, wanted, |eval| Some(eval.scratch.ranked[sorted.next()?].1));
        }
        self.scratch.ranked.truncate(start);
    }

    #[inline]
    fn can_be_picked(&mut self, selector: &Selector, unit: UnitRef) -> bool {
        selector.side == Side::Anything || self.can_be_hurt(unit)
    }

    /// Keeps those of the ranked units from `start` on that can be picked, and counts the work of putting them in order.
    #[inline(always)]
    fn keep_pickable(&mut self, selector: &Selector, start: usize) {
        let mut ranked = std::mem::take(&mut self.scratch.ranked);
        ranked.extract_if(start.., |(_, unit)| !self.can_be_picked(selector, *unit)).for_each(drop);
        let count = ranked.len() - start;
        self.scratch.ranked = ranked;
        self.count_work(count as u64);
        if count > 1 {
            self.scratch.count_effort(4 * count);
        }
    }

    /// Picks units in the order that they come, until so many have passed the selector's `where`.
    #[inline(always)]
    fn pick(
        &mut self,
        selector: &Selector,
        frame: &Frame,
        mut wanted: i64,
        mut next: impl FnMut(&mut Self) -> Option<UnitRef>,
    ) {
        while wanted > 0
            && let Some(unit) = next(self)
            && !self.must_stop()
        {
            if self.allows(selector.filter.as_ref(), &frame.with_it(unit)) {
                self.scratch.units.push(unit);
                wanted -= 1;
            }
        }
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
