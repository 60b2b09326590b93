//! Walks over expressions, for whatever needs to know what they read.

use super::{
    Choice, Condition, DynamicExpr, GroupExpr, ListOperation, Named, NumberExpr, PointExpr, Selector, Statistic, Tally,
    TextExpr, UnitExpr, ValueExpr, Variable, Verb,
};

/// Any part of an expression.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Number(&'a NumberExpr),
    Condition(&'a Condition),
    Text(&'a TextExpr),
    Unit(&'a UnitExpr),
    Group(&'a GroupExpr),
    Point(&'a PointExpr),
    Dynamic(&'a DynamicExpr),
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
            ValueExpr::Dynamic(_, dynamic) => Self::Dynamic(dynamic),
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
        match self {
            Self::Dynamic(DynamicExpr::OfList(of)) => {
                matches!(of.1, ListOperation::Choose(_) | ListOperation::Shuffled)
            }
            _ => matches!(
                self,
                Self::Number(NumberExpr::Random(_) | NumberExpr::Roll(_)) | Self::Condition(Condition::Chance(_))
            ),
        }
    }

    /// Whether this node itself reads which way a unit faces, or is `aside(...)`.
    pub fn reads_facing(self) -> bool {
        use NumberExpr::{Angle, Aside, Facing};
        matches!(self, Self::Number(Facing(_) | Angle(..) | Aside(_)) | Self::Point(PointExpr::Ahead(..)))
    }

    /// Gives the variable that this node is, if it is one.
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Number(NumberExpr::Variable(variable))
            | Self::Condition(Condition::Variable(variable))
            | Self::Text(TextExpr::Variable(variable))
            | Self::Unit(UnitExpr::Variable(variable))
            | Self::Group(GroupExpr::Variable(variable))
            | Self::Point(PointExpr::Variable(variable))
            | Self::Dynamic(DynamicExpr::Variable(variable)) => Some(*variable),
            _ => None,
        }
    }

    /// Visits the nodes directly inside this one.
    pub fn parts(self, visit: &mut dyn FnMut(Self)) {
        match self {
            Self::Number(number) => number_parts(number, visit),
            Self::Condition(condition) => condition_parts(condition, visit),
            Self::Dynamic(dynamic) => dynamic_parts(dynamic, visit),
            Self::Text(TextExpr::Dynamic(dynamic))
            | Self::Unit(UnitExpr::Dynamic(dynamic))
            | Self::Group(GroupExpr::Dynamic(dynamic))
            | Self::Point(PointExpr::Dynamic(dynamic)) => visit(Self::Dynamic(dynamic)),
            Self::Point(PointExpr::Ahead(unit, numbers)) => {
                [Self::Unit(unit)].into_iter().chain(numbers.iter().map(Self::Number)).for_each(visit);
            }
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
        N::OfAbility(..) => {}
        N::Stat(unit, _) | N::Pool(unit, _) | N::Total(unit, ..) | N::Facing(unit) => visit(Node::Unit(unit)),
        N::Stacks(unit, effect) | N::Remaining(unit, effect) => with_name(Node::Unit(unit), effect, visit),
        N::Cooldown(unit, ability) | N::Charges(unit, ability) => with_name(Node::Unit(unit), ability, visit),
        N::Angle(unit, point) => [Node::Unit(unit), Node::Point(point)].into_iter().for_each(visit),
        N::Aside(points) => points.iter().map(Node::Point).for_each(visit),
        N::Dynamic(dynamic) => visit(Node::Dynamic(dynamic)),
        N::Preview(preview) => {
            visit(Node::Unit(&preview.0));
            match &preview.1 {
                Verb::Deal(sending) | Verb::Heal(sending) => visit(Node::Number(&sending.amount)),
                Verb::DealParts(sending) => sending.parts.iter().map(|part| Node::Number(&part.0)).for_each(visit),
                _ => {}
            }
        }
        N::Unary(_, operand) => visit(Node::Number(operand)),
        N::Binary(_, pair) | N::Power(pair) | N::Maths(_, pair) | N::Random(pair) | N::Roll(pair) => {
            pair.iter().map(Node::Number).for_each(visit);
        }
        N::Count(group) => visit(Node::Group(group)),
        N::Coordinate(_, point) => visit(Node::Point(point)),
        N::Distance(points) => points.iter().map(Node::Point).for_each(visit),
        N::Choice(choice) => choice_parts(choice, Node::Number, visit),
        N::Tally(unit, tally) => match &**tally {
            Tally::Dealt | Tally::Taken | Tally::Healed => visit(Node::Unit(unit)),
            Tally::Uses(ability) => with_name(Node::Unit(unit), ability, visit),
            Tally::Uptime(effect) => with_name(Node::Unit(unit), effect, visit),
        },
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
        C::Constant(_) | C::Variable(_) | C::Done => {}
        C::EventIs(tag) => tag.path().map(Node::Dynamic).into_iter().for_each(visit),
        C::NameIs(_, name, tag) => with_name(Node::Dynamic(name), tag, visit),
        C::Dynamic(dynamic) => visit(Node::Dynamic(dynamic)),
        C::Not(inner) => visit(Node::Condition(inner)),
        C::And(pair) | C::Or(pair) => pair.iter().map(Node::Condition).for_each(visit),
        C::Compare(comparison) => comparison.sides.iter().map(Node::Number).for_each(visit),
        C::Same(equality) => equality.sides.iter().map(Node::from).for_each(visit),
        C::Has(unit, effect) => with_name(Node::Unit(unit), effect, visit),
        C::Is(unit, tag) => with_name(Node::Unit(unit), tag, visit),
        C::InState(unit, _) => visit(Node::Unit(unit)),
        C::In(unit, group) => [Node::Unit(unit), Node::Group(group)].into_iter().for_each(visit),
        C::Chance(probability) => visit(Node::Number(probability)),
        C::Choice(choice) => choice_parts(choice, Node::Condition, visit),
    }
}

fn dynamic_parts<'a>(dynamic: &'a DynamicExpr, visit: &mut dyn FnMut(Node<'a>)) {
    use DynamicExpr as D;
    match dynamic {
        D::Constant(_) | D::Variable(_) | D::Member | D::EventAbility | D::EventEffect | D::EventPoint => {}
        D::Choice(choice) => choice_parts(choice, Node::from, visit),
        D::Call(call) => {
            let values = call.arguments.iter().chain(&call.lets).map(|(_, value)| value);
            values.chain([&call.result]).map(Node::from).for_each(visit);
        }
        D::Field(unit, _) | D::Archetype(unit) | D::Abilities(unit) | D::Effects(unit) => visit(Node::Unit(unit)),
        D::Cell(inner, ..) | D::Namesake(inner, ..) => visit(Node::Dynamic(inner)),
        D::Matrix(_, arguments) => arguments.iter().map(Node::from).for_each(visit),
        D::List(_, members) => members.iter().map(Node::from).for_each(visit),
        D::Range(ends) => ends.iter().map(Node::Number).for_each(visit),
        D::OfList(of) => {
            visit(Node::from(&of.0));
            operation_parts(&of.1, visit);
        }
        D::Numbered(number) => visit(Node::Number(number)),
        D::Traced(traced) => visit(Node::from(&traced.value)),
        D::Says(says) => [Node::Unit(&says.0), Node::Dynamic(&says.1), Node::Unit(&says.2)].into_iter().for_each(visit),
    }
}

fn operation_parts<'a>(operation: &'a ListOperation, visit: &mut dyn FnMut(Node<'a>)) {
    use ListOperation as L;
    match operation {
        L::Count | L::Shuffled => {}
        L::At(number) | L::First(number) | L::Sum(number) | L::Product(number) | L::Choose(number) => {
            visit(Node::Number(number));
        }
        L::Contains(value) | L::IndexOf(value) | L::Join(value) => visit(Node::from(value)),
        L::Where(condition) => visit(Node::Condition(condition)),
        L::Sorted { count, key, .. } => [count, key].into_iter().map(Node::Number).for_each(visit),
    }
}

/// Visits a node, and then the path of the name that is asked of it.
fn with_name<'a, I: Copy>(node: Node<'a>, named: &'a Named<I>, visit: &mut dyn FnMut(Node<'a>)) {
    [node].into_iter().chain(named.path().map(Node::Dynamic)).for_each(visit);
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
