//! This module builds expressions, working out at once those that are constant. One that would fault is left to fault
//! when it runs.

use crate::catalog::{
    Axis, Binary, Choice, Comparison, Condition, Equality, NumberExpr, PointExpr, TextExpr, Unary, UnitExpr, ValueExpr,
};
use crate::number::{Checked, Number, Point};

pub const ZERO: NumberExpr = NumberExpr::Constant(Number::ZERO);

pub fn constant(number: &NumberExpr) -> Option<Number> {
    match number {
        NumberExpr::Constant(value) => Some(*value),
        _ => None,
    }
}

pub fn constant_point(point: &PointExpr) -> Option<Point> {
    let PointExpr::Coordinates(parts) = point else { return None };
    Some(Point { x: constant(&parts[0])?, y: constant(&parts[1])?, z: constant(&parts[2])? })
}

/// Gives the outcome of this one operation, if its operands are constants.
fn evaluate(number: &NumberExpr) -> Option<Checked> {
    Some(match number {
        NumberExpr::Unary(operation, operand) => operation.apply(constant(operand)?),
        NumberExpr::Binary(operation, pair) => operation.apply(constant(&pair[0])?, constant(&pair[1])?),
        NumberExpr::Power(pair) => constant(&pair[0])?.pow(constant(&pair[1])?.count()),
        NumberExpr::Maths(operation, pair) => operation.apply(constant(&pair[0])?, constant(&pair[1])?),
        NumberExpr::Distance(pair) => constant_point(&pair[0])?.distance(constant_point(&pair[1])?),
        NumberExpr::Coordinate(axis, point) => {
            let point = constant_point(point)?;
            Ok(match axis {
                Axis::X => point.x,
                Axis::Y => point.y,
                Axis::Z => point.z,
            })
        }
        _ => return None,
    })
}

pub fn number(number: NumberExpr) -> NumberExpr {
    evaluate(&number).and_then(Result::ok).map_or(number, NumberExpr::Constant)
}

pub fn unary(operation: Unary, operand: NumberExpr) -> NumberExpr {
    number(NumberExpr::Unary(operation, Box::new(operand)))
}

pub fn binary(operation: Binary, left: NumberExpr, right: NumberExpr) -> NumberExpr {
    number(NumberExpr::Binary(operation, Box::new([left, right])))
}

pub fn toward(from: PointExpr, to: PointExpr, distance: NumberExpr) -> PointExpr {
    let folded = || match constant_point(&from)?.toward(constant_point(&to)?, constant(&distance)?) {
        (point, None) => Some(PointExpr::Coordinates(Box::new([point.x, point.y, point.z].map(NumberExpr::Constant)))),
        (_, Some(_)) => None,
    };
    folded().unwrap_or_else(|| PointExpr::Toward(Box::new([from, to]), Box::new(distance)))
}

pub fn not(condition: Condition) -> Condition {
    match condition {
        Condition::Constant(truth) => Condition::Constant(!truth),
        other => Condition::Not(Box::new(other)),
    }
}

pub fn and(left: Condition, right: Condition) -> Condition {
    match left {
        Condition::Constant(true) => right,
        Condition::Constant(false) => left,
        _ => Condition::And(Box::new([left, right])),
    }
}

pub fn or(left: Condition, right: Condition) -> Condition {
    match left {
        Condition::Constant(true) => left,
        Condition::Constant(false) => right,
        _ => Condition::Or(Box::new([left, right])),
    }
}

pub fn compare(comparison: &Comparison) -> Option<bool> {
    Some(comparison.relation.holds(constant(&comparison.sides[0])?, constant(&comparison.sides[1])?))
}

pub fn same(equality: &Equality) -> Option<bool> {
    use ValueExpr::{Point, Text, Truth, Unit};
    Some(match &equality.sides {
        [Truth(Condition::Constant(a)), Truth(Condition::Constant(b))] => a == b,
        [Text(TextExpr::Constant(a)), Text(TextExpr::Constant(b))] => a == b,
        [Unit(UnitExpr::None), Unit(UnitExpr::None)] => true,
        [Point(a), Point(b)] => constant_point(a)? == constant_point(b)?,
        _ => return None,
    })
}

pub fn choice<T>(choice: Choice<T>, wrap: impl FnOnce(Box<Choice<T>>) -> T) -> T {
    match choice {
        Choice::If(Condition::Constant(true), chosen, _) | Choice::If(Condition::Constant(false), _, chosen) => chosen,
        Choice::Pick(NumberExpr::Constant(index), mut options) => {
            options.swap_remove(index.count().clamp(1, options.len() as i64) as usize - 1)
        }
        open => wrap(Box::new(open)),
    }
}
