//! Plain arithmetic: that on the holder's own stats and pools and on the running event, as a list and not a tree.

use super::{Binary, Condition, EventField, NumberExpr, PoolId, Relation, StatId, UnitExpr};
use crate::number::Number;

/// A first value, and the steps that work on it in turn.
#[derive(Debug)]
pub struct Chain {
    first: Leaf,
    steps: Vec<Step>,
}

#[derive(Debug)]
#[repr(u8)]
enum Leaf {
    Constant(Number),
    Event(EventField),
    Stat(StatId),
    Pool(PoolId),
    SelfStacks,
}

#[derive(Debug)]
#[repr(u8)]
enum Step {
    Plus(Number),
    Times(Number),
    Over(Number),
    /// The constant over the value.
    Under(Number),
    /// The chain is the right operand.
    With(Binary, Box<Chain>),
}

#[derive(Debug)]
pub struct ChainTest {
    relation: Relation,
    sides: [Chain; 2],
}

/// What a chain reads. Each gives up, with `None`, on what it cannot tell at once.
pub trait Leaves: Copy {
    fn event(self, field: EventField) -> Option<Number>;
    fn stat(self, stat: StatId) -> Option<Number>;
    fn pool(self, pool: PoolId) -> Number;
    fn stacks(self) -> Option<i64>;
}

impl Chain {
    /// Absent if the expression is not plain.
    pub fn new(expression: &NumberExpr) -> Option<Self> {
        let first = match expression {
            NumberExpr::Constant(number) => Leaf::Constant(*number),
            NumberExpr::Event(field) => Leaf::Event(*field),
            NumberExpr::Stat(UnitExpr::Holder, stat) => Leaf::Stat(*stat),
            NumberExpr::Pool(UnitExpr::Holder, pool) => Leaf::Pool(*pool),
            NumberExpr::SelfStacks => Leaf::SelfStacks,
            NumberExpr::Binary(operator, sides) => return Self::binary(*operator, sides),
            _ => return None,
        };
        Some(Self { first, steps: Vec::new() })
    }

    fn binary(operator: Binary, [left, right]: &[NumberExpr; 2]) -> Option<Self> {
        use NumberExpr::Constant;
        let (rest, step) = match (operator, left, right) {
            (Binary::Add, rest, Constant(by)) | (Binary::Add, Constant(by), rest) => (rest, Step::Plus(*by)),
            (Binary::Subtract, rest, Constant(by)) => (rest, Step::Plus(-*by)),
            (Binary::Multiply, rest, Constant(by)) | (Binary::Multiply, Constant(by), rest) => (rest, Step::Times(*by)),
            (Binary::Divide, rest, Constant(by)) => (rest, Step::Over(*by)),
            (Binary::Divide, Constant(above), rest) => (rest, Step::Under(*above)),
            _ => (left, Step::With(operator, Box::new(Self::new(right)?))),
        };
        let mut chain = Self::new(rest)?;
        chain.steps.push(step);
        Some(chain)
    }

    /// Absent on a fault, or where the leaves give up.
    #[inline(always)]
    pub fn value(&self, leaves: impl Leaves) -> Option<Number> {
        let mut value = match self.first {
            Leaf::Constant(number) => number,
            Leaf::Event(field) => leaves.event(field)?,
            Leaf::Stat(stat) => leaves.stat(stat)?,
            Leaf::Pool(pool) => leaves.pool(pool),
            Leaf::SelfStacks => Number::whole(leaves.stacks()?),
        };
        for step in &self.steps {
            value = match *step {
                Step::Plus(by) => value.plus(by).ok()?,
                Step::Times(by) => value.times(by).ok()?,
                Step::Over(by) => value.over(by).ok()?,
                Step::Under(above) => above.over(value).ok()?,
                Step::With(operator, ref right) => right.as_right_operand(value, operator, leaves)?,
            };
        }
        Some(value)
    }

    #[inline(never)]
    fn as_right_operand(&self, left: Number, operator: Binary, leaves: impl Leaves) -> Option<Number> {
        operator.apply(left, self.value(leaves)?).ok()
    }
}

impl ChainTest {
    /// Absent unless the condition compares two plain numbers.
    pub fn new(condition: &Condition) -> Option<Self> {
        let Condition::Compare(comparison) = condition else { return None };
        let [left, right] = &comparison.sides;
        Some(Self { relation: comparison.relation, sides: [Chain::new(left)?, Chain::new(right)?] })
    }

    #[inline(always)]
    pub fn holds(&self, leaves: impl Leaves) -> Option<bool> {
        Some(self.relation.holds(self.sides[0].value(leaves)?, self.sides[1].value(leaves)?))
    }
}
