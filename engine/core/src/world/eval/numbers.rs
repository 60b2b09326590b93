//! Numbers and durations.

use super::{Eval, Frame};
use crate::catalog::{AbilityId, Axis, Binary, MeasureId, Node, NumberExpr, Statistic, UnitExpr};
use crate::number::{Number, statistics};
use crate::world::cost::GEOMETRY_COST;
use crate::world::state::{Instance, UnitRef, duration_of};

impl Eval<'_> {
    #[inline(always)]
    pub fn number(&mut self, expression: &NumberExpr, frame: &Frame) -> Number {
        match expression {
            NumberExpr::Constant(number) => *number,
            NumberExpr::Binary(operator, operands) => self.binary(*operator, operands, frame),
            _ => self.compute(expression, frame),
        }
    }

    /// As [`Eval::number`], with the commonest leaves read in place. That saves a call for most operands.
    ///
    /// A pool needs no test that its holder is still there, since despawning empties it.
    #[inline(always)]
    pub(super) fn operand(&mut self, expression: &NumberExpr, frame: &Frame) -> Number {
        match (expression, frame.holder, frame.event) {
            (NumberExpr::Constant(number), ..) => return *number,
            (NumberExpr::Event(field), _, Some(event)) => return event.field(*field),
            (NumberExpr::Pool(UnitExpr::Holder, pool), Some(holder), _) => {
                return self.state.pools.get(holder, *pool).value;
            }
            (NumberExpr::Stat(UnitExpr::Holder, stat), holder, _) => {
                return self.state.live(holder).map_or(Number::ZERO, |holder| self.stat(holder, *stat));
            }
            _ => {}
        }
        self.number(expression, frame)
    }

    #[inline(never)]
    fn binary(&mut self, operator: Binary, [left, right]: &[NumberExpr; 2], frame: &Frame) -> Number {
        let (left, right) = (self.operand(left, frame), self.operand(right, frame));
        self.checked(operator.apply(left, right))
    }

    #[inline(never)]
    fn compute(&mut self, expression: &NumberExpr, frame: &Frame) -> Number {
        match expression {
            NumberExpr::Variable(variable) => self.variable(*variable, frame).number(),
            NumberExpr::Stat(unit, stat) => self.unit(unit, frame).map_or(Number::ZERO, |unit| self.stat(unit, *stat)),
            NumberExpr::Pool(unit, pool) => {
                self.unit(unit, frame).map_or(Number::ZERO, |unit| self.state.pools.get(unit, *pool).value)
            }
            NumberExpr::Event(field) => frame.event.map_or(Number::ZERO, |event| event.field(*field)),
            NumberExpr::SelfStacks => Number::whole(frame.instance.map_or(0, |id| self.state.instance(id).stacks)),
            NumberExpr::Dynamic(dynamic) => self.dynamic(dynamic, frame).number(),
            _ => self.compute_rarer(expression, frame).unwrap_or_default(),
        }
    }

    /// Apart from [`Eval::compute`] so that its stack frame stays small. Absent for a number read from `none`.
    #[inline(never)]
    fn compute_rarer(&mut self, expression: &NumberExpr, frame: &Frame) -> Option<Number> {
        let state = self.state;
        if let NumberExpr::Maths(..)
        | NumberExpr::Distance(_)
        | NumberExpr::Angle(..)
        | NumberExpr::Aside(_)
        | NumberExpr::Facing(_) = expression
        {
            self.scratch.count_cost(GEOMETRY_COST);
        }
        if Node::Number(expression).reads_time() {
            self.scratch.note_time_read();
        }
        Some(match expression {
            NumberExpr::Now => duration_of(state.now),
            NumberExpr::SelfRemaining => self.remaining(state.instance(frame.instance?)),
            NumberExpr::Stacks(unit, effect) => {
                let (unit, effect) = self.unit(unit, frame).zip(self.named(effect, frame))?;
                let instances = self.scanned(unit).instances_of(effect);
                Number::whole(instances.fold(0, |sum, id| state.instance(id).stacks.saturating_add(sum)))
            }
            NumberExpr::Remaining(unit, effect) => {
                let (unit, effect) = self.unit(unit, frame).zip(self.named(effect, frame))?;
                self.scanned(unit).instances_of(effect).map(|id| self.remaining(state.instance(id))).max()?
            }
            NumberExpr::Cooldown(unit, ability) => {
                let (unit, ability) = self.unit(unit, frame).zip(self.named(ability, frame))?;
                duration_of(state.unit(unit).recharging(ability)?.due_tick.saturating_sub(state.now))
            }
            NumberExpr::Charges(unit, ability) => {
                let (unit, ability) = self.unit(unit, frame).zip(self.named(ability, frame))?;
                Number::whole(self.charges_in_hand(unit, ability))
            }
            NumberExpr::Unary(operator, operand) => {
                let operand = self.number(operand, frame);
                self.checked(operator.apply(operand))
            }
            NumberExpr::Power(operands) => {
                let [base, exponent] = self.pair(operands, frame);
                self.count_work(exponent.count().unsigned_abs());
                self.checked(base.pow(exponent.count()))
            }
            NumberExpr::Maths(operation, operands) => {
                let [left, right] = self.pair(operands, frame);
                self.checked(operation.apply(left, right))
            }
            NumberExpr::Total(unit, effect, name) => {
                let index = self.catalog.effects[*effect].lets.iter().position(|own| own.name.text == *name)?;
                let unit = self.unit(unit, frame)?;
                let instances = self.scanned(unit).instances_of(*effect);
                self.checked(Number::from_wide(
                    instances.map(|id| state.instance(id).lets[index].number().wide()).sum(),
                ))
            }
            NumberExpr::Facing(unit) => state.unit(self.unit(unit, frame)?).facing.degrees(),
            NumberExpr::Angle(unit, point) => match (self.unit(unit, frame), self.point(point, frame)) {
                (Some(unit), Some(point)) => state.unit(unit).facing.angle_to(state.unit(unit).position, point),
                _ => Number::whole(180),
            },
            NumberExpr::Aside(points) => match points.each_ref().map(|point| self.point(point, frame)) {
                [Some(point), Some(from), Some(to)] => self.checked(point.distance_to_segment(from, to)),
                _ => Number::MAX,
            },
            NumberExpr::Preview(preview) => self.preview(&preview.0, &preview.1, preview.2, frame),
            NumberExpr::OfAbility(ability, None) => self.cooldown(frame.holder?, *ability),
            NumberExpr::OfAbility(ability, Some(pool)) => {
                let mut costs = super::Costs::new();
                self.add_costs(frame.holder?, *ability, frame, &mut costs);
                costs.iter().find(|cost| cost.0 == *pool)?.1
            }
            NumberExpr::Random(bounds) => {
                let [low, high] = self.pair(bounds, frame);
                let (draw, width) = (self.scratch.draw(frame.holder), self.checked(high.minus(low)));
                let above = self.checked(draw.times(width));
                self.checked(low.plus(above))
            }
            NumberExpr::Roll(operands) => {
                let [dice, sides] = self.pair(operands, frame).map(|operand| operand.count().max(0));
                self.count_work(dice as u64).then(|| self.roll(dice, sides, frame))?
            }
            NumberExpr::Count(group) => Number::whole(self.with_group(group, frame, <[UnitRef]>::len) as i64),
            NumberExpr::Coordinate(axis, point) => {
                let point = self.point(point, frame)?;
                match axis {
                    Axis::X => point.x,
                    Axis::Y => point.y,
                    Axis::Z => point.z,
                }
            }
            NumberExpr::Distance(points) => match points.each_ref().map(|point| self.point(point, frame)) {
                [Some(from), Some(to)] => self.checked(from.distance(to)),
                _ => Number::MAX,
            },
            NumberExpr::Choice(choice) => {
                let chosen = self.choose(choice, frame);
                self.number(chosen, frame)
            }
            NumberExpr::Tally(unit, tally) => self.tally(unit, tally, frame)?,
            NumberExpr::Statistic(measure, statistic) => self.statistic(*measure, statistic, frame)?,
            NumberExpr::Constant(_)
            | NumberExpr::Variable(_)
            | NumberExpr::Stat(..)
            | NumberExpr::Pool(..)
            | NumberExpr::Event(_)
            | NumberExpr::SelfStacks
            | NumberExpr::Dynamic(_)
            | NumberExpr::Binary(..) => self.number(expression, frame),
        })
    }

    #[inline]
    pub fn charges_in_hand(&mut self, unit: UnitRef, ability: AbilityId) -> i64 {
        let spent = self.state.unit(unit).recharging(ability).map_or(0, |recharge| recharge.spent);
        (self.charge_limit(unit, ability) - i64::from(spent)).max(0)
    }

    #[inline(always)]
    pub(super) fn pair(&mut self, [left, right]: &[NumberExpr; 2], frame: &Frame) -> [Number; 2] {
        [self.number(left, frame), self.number(right, frame)]
    }

    fn remaining(&self, instance: &Instance) -> Number {
        duration_of(instance.expiry_tick.map_or(0, |tick| tick.saturating_sub(self.state.now)))
    }

    fn roll(&mut self, dice: i64, sides: i64, frame: &Frame) -> Number {
        let scale = i128::from(Number::SCALE);
        let total: i128 =
            (0..dice).map(|_| self.scratch.draw(frame.holder).wide() * i128::from(sides) / scale + 1).sum();
        self.checked(Number::from_wide(total * scale))
    }

    fn statistic(&mut self, measure: MeasureId, statistic: &Statistic, frame: &Frame) -> Option<Number> {
        let samples = self.scratch.samples.clone()?;
        let sorted = samples[measure].sorted.as_slice();
        self.scratch.count_effort(sorted.len() / 8);
        Some(match statistic {
            Statistic::Mean => statistics::mean(sorted),
            Statistic::Lowest => *sorted.first()?,
            Statistic::Highest => *sorted.last()?,
            Statistic::Median => statistics::median(sorted),
            Statistic::Percentile(share) => statistics::percentile(sorted, self.number(share, frame)),
            Statistic::Deviation => statistics::deviation(sorted),
            Statistic::Recorded => Number::whole(sorted.len() as i64),
            Statistic::Change(weigh) => (*samples[measure].changes.get(*weigh)?)?,
        })
    }
}
