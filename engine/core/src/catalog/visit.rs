//! Walks over expressions, for whatever needs to know what they read.

use super::{Choice, Condition, GroupExpr, NumberExpr, PointExpr, Selector, Statistic, TextExpr, UnitExpr, ValueExpr};

/// Any part of an expression.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Number(&'a NumberExpr),
    Condition(&'a Condition),
    Text(&'a TextExpr),
    Unit(&'a UnitExpr),
    Group(&'a GroupExpr),
    Point(&'a PointExpr),
}

impl<'a> From<&'a ValueExpr> for Node<'a> {
    fn from(value: &'a ValueExpr) -> Self {
        match value {
            ValueExpr::Number(number) | ValueExpr::Duration(number) => Self::Number(number),
            ValueExpr::Truth(condition) => Self::Condition(condition),
            ValueExpr::Text(text) => Self::Text(text),
            ValueExpr::Unit(unit) => Self::Unit(unit),
            ValueExpr::Group(group) => Self::Group(group),
            ValueExpr::Point(point) => Self::Point(point),
        }
    }
}

impl<'a> Node<'a> {
    /// Visits this node and everything in it, left to right, each before its parts.
    pub fn walk(self, visit: &mut dyn FnMut(Self)) {
        visit(self);
        self.parts(&mut |part| part.walk(visit));
    }

    /// Whether this node or anything in it passes the test.
    pub fn any(self, test: impl Fn(Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= test(node));
        found
    }

    /// Whether this node's own value changes as time passes.
    #[inline]
    pub fn reads_time(self) -> bool {
        use NumberExpr::{Cooldown, Now, Remaining, SelfRemaining};
        matches!(self, Self::Number(Now | SelfRemaining | Remaining(..) | Cooldown(..)))
    }

    /// Whether this node itself draws a random value.
    pub fn rolls(self) -> bool {
        matches!(
            self,
            Self::Number(NumberExpr::Random(_) | NumberExpr::Roll(_)) | Self::Condition(Condition::Chance(_))
        )
    }

    /// Visits the nodes directly inside this one.
    pub fn parts(self, visit: &mut dyn FnMut(Self)) {
        match self {
            Self::Number(number) => number_parts(number, visit),
            Self::Condition(condition) => condition_parts(condition, visit),
            Self::Text(TextExpr::Choice(choice)) => choice_parts(choice, Self::Text, visit),
            Self::Unit(UnitExpr::Link(unit, _)) => visit(Self::Unit(unit)),
            Self::Unit(UnitExpr::First(group)) => visit(Self::Group(group)),
            Self::Unit(UnitExpr::Choice(choice)) => choice_parts(choice, Self::Unit, visit),
            Self::Group(GroupExpr::One(unit)) => visit(Self::Unit(unit)),
            Self::Group(GroupExpr::Select(selector)) => selector_parts(selector, visit),
            Self::Group(GroupExpr::Least(least)) => {
                visit(Self::Number(&least.count));
                visit(Self::Group(&least.group));
                visit(Self::Number(&least.key));
            }
            Self::Group(GroupExpr::Choice(choice)) => choice_parts(choice, Self::Group, visit),
            Self::Point(PointExpr::Coordinates(numbers)) => numbers.iter().map(Self::Number).for_each(visit),
            Self::Point(PointExpr::Position(unit) | PointExpr::Home(unit)) => visit(Self::Unit(unit)),
            Self::Point(PointExpr::Toward(points, distance)) => {
                points.iter().map(Self::Point).chain([Self::Number(distance)]).for_each(visit);
            }
            Self::Point(PointExpr::Choice(choice)) => choice_parts(choice, Self::Point, visit),
            Self::Text(_) | Self::Unit(_) | Self::Group(_) | Self::Point(_) => {}
        }
    }
}

fn number_parts<'a>(number: &'a NumberExpr, visit: &mut dyn FnMut(Node<'a>)) {
    use NumberExpr as N;
    match number {
        N::Constant(_) | N::Variable(_) | N::Event(_) | N::SelfStacks | N::SelfRemaining | N::Now => {}
        N::Stat(unit, _)
        | N::Pool(unit, _)
        | N::Stacks(unit, _)
        | N::Remaining(unit, _)
        | N::Cooldown(unit, _)
        | N::Charges(unit, _) => visit(Node::Unit(unit)),
        N::Unary(_, operand) => visit(Node::Number(operand)),
        N::Binary(_, pair) | N::Power(pair) | N::Random(pair) | N::Roll(pair) => {
            pair.iter().map(Node::Number).for_each(visit);
        }
        N::Count(group) => visit(Node::Group(group)),
        N::Coordinate(_, point) => visit(Node::Point(point)),
        N::Distance(points) => points.iter().map(Node::Point).for_each(visit),
        N::Choice(choice) => choice_parts(choice, Node::Number, visit),
        N::Statistic(_, statistic) => {
            if let Statistic::Percentile(share) = statistic.as_ref() {
                visit(Node::Number(share));
            }
        }
    }
}

fn condition_parts<'a>(condition: &'a Condition, visit: &mut dyn FnMut(Node<'a>)) {
    use Condition as C;
    match condition {
        C::Constant(_) | C::Variable(_) | C::Done | C::EventIs(_) => {}
        C::Not(inner) => visit(Node::Condition(inner)),
        C::And(pair) | C::Or(pair) => pair.iter().map(Node::Condition).for_each(visit),
        C::Compare(comparison) => comparison.sides.iter().map(Node::Number).for_each(visit),
        C::Same(equality) => equality.sides.iter().map(Node::from).for_each(visit),
        C::Has(unit, _) | C::Is(unit, _) | C::InState(unit, _) => visit(Node::Unit(unit)),
        C::In(unit, group) => [Node::Unit(unit), Node::Group(group)].into_iter().for_each(visit),
        C::Chance(probability) => visit(Node::Number(probability)),
        C::Choice(choice) => choice_parts(choice, Node::Condition, visit),
    }
}

fn selector_parts<'a>(selector: &'a Selector, visit: &mut dyn FnMut(Node<'a>)) {
    let parts = [
        selector.nearest.as_ref().map(Node::Number),
        Some(Node::Unit(&selector.of)),
        selector.within.as_ref().map(Node::Number),
        selector.centre.as_ref().map(Node::Point),
        selector.filter.as_ref().map(Node::Condition),
    ];
    parts.into_iter().flatten().for_each(visit);
}

fn choice_parts<'a, T>(choice: &'a Choice<T>, node: fn(&'a T) -> Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    match choice {
        Choice::If(condition, yes, no) => [Node::Condition(condition), node(yes), node(no)].into_iter().for_each(visit),
        Choice::Pick(index, options) => {
            visit(Node::Number(index));
            options.iter().map(node).for_each(visit);
        }
    }
}
