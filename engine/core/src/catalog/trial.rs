//! What a compiled trial has that a play does not.

use std::sync::Arc;

use super::{Body, MeasureId, NumberExpr, Statistic, Table, TableId, Type, Value};
use crate::number::Number;
use crate::syntax::Span;

/// A trial's head, the lines that hold for all of it, and its `overall` block.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// At least 1.
    pub runs: u32,
    pub seed: u64,
    /// Those with no site are the first locals declared, in this order, in both the script's body and `overall`.
    pub inputs: Vec<Input>,
    pub varies: Vec<Vary>,
    pub solve: Option<Solve>,
    pub weighs: Vec<Weigh>,
    pub measures: Table<MeasureId, Measure>,
    pub overall: Body,
}

/// A name that a `vary`, a `solve` or a `weigh` gives values to.
#[derive(Clone, Debug)]
pub struct Input {
    /// As it was first written.
    pub name: Arc<str>,
    pub span: Span,
    /// Absent if the name is the trial's own.
    pub site: Option<Site>,
    /// What the catalog has at the site, or else the name's first value. Absent only if its line has an error.
    pub value: Option<Value>,
    /// Where the catalog's value is written.
    pub value_span: Option<Span>,
}

/// A place in a catalog whose value a trial can replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// The `const` at this place in catalog order.
    Constant(usize),
    Cell {
        table: TableId,
        row: u32,
        column: u32,
    },
}

/// A `vary` line.
#[derive(Clone, Debug)]
pub struct Vary {
    /// An index into [`Trial::inputs`], as it is in a `solve` and a `weigh`.
    pub input: usize,
    /// At least one. Constants of one type, each with its text as written.
    pub values: Vec<(String, Value)>,
}

/// A `solve` line.
#[derive(Clone, Debug)]
pub struct Solve {
    pub input: usize,
    pub span: Span,
    /// It ascends.
    pub grid: Grid,
    pub measure: MeasureId,
    pub statistic: Statistic,
    pub statistic_span: Span,
    /// The value that the statistic should have. It reads what `overall` can, apart from statistics.
    pub goal: NumberExpr,
}

/// A `weigh` line.
#[derive(Clone, Debug)]
pub struct Weigh {
    pub input: usize,
    /// Absent where the catalog, a `vary` or the `solve` gives it.
    pub base: Option<Value>,
    pub step: Number,
    pub notation: Notation,
}

/// Evenly spaced numbers or durations.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub first: Number,
    pub step: Number,
    /// At least 1.
    pub count: u32,
    pub notation: Notation,
}

/// How a line writes its numbers, so that a report can write others in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Plain,
    Percent,
    /// At this many ticks a second.
    Seconds(u32),
    Ticks,
}

/// A name that a trial's `measure` lines record.
#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Arc<str>,
    /// A number, a duration or a truth.
    pub value_type: Type,
    /// Whether one of its lines has `every`.
    pub is_series: bool,
}

/// What `overall` knows of one measure.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub sorted: Vec<Number>,
    /// For each `weigh`, the mean of the paired differences, if there was a pair.
    pub changes: Vec<Option<Number>>,
}

impl Grid {
    pub fn number(&self, index: u32) -> Number {
        Number::from_wide(self.first.wide() + self.step.wide() * i128::from(index))
            .unwrap_or_else(|fault| fault.fallback())
    }

    pub fn value(&self, index: u32) -> Value {
        match self.notation {
            Notation::Plain | Notation::Percent => Value::Number(self.number(index)),
            Notation::Seconds(_) | Notation::Ticks => Value::Duration(self.number(index)),
        }
    }

    pub fn text(&self, index: u32) -> String {
        self.notation.write(self.number(index))
    }
}

impl Notation {
    /// Writes a number, or a duration's ticks, as a literal that gives exactly that value.
    pub fn write(self, number: Number) -> String {
        match self {
            Self::Percent if let Ok(percent) = number.times(Number::whole(100)) => format!("{percent}%"),
            Self::Plain | Self::Percent => number.to_string(),
            Self::Seconds(rate) if number.millionths() % i64::from(rate) == 0 => {
                format!("{}s", Number::from_millionths(number.millionths() / i64::from(rate)))
            }
            Self::Seconds(_) | Self::Ticks => format!("{number}t"),
        }
    }
}
