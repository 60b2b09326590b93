//! The cause of a number, as a tree.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::LogRow;

/// What Why is asked to explain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The step at the playhead.
    #[default]
    Step,
    /// One line of the log.
    Entry(u32),
    /// Something about a unit. For a pool or a death, a line of its history may be chosen in place of the latest.
    Readout(Readout, Option<u32>),
}

/// Something about one unit, given by names so that it means the same after an edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readout {
    /// The unit's label.
    pub unit: String,
    pub kind: ReadoutKind,
    /// The name of the pool, stat, field, effect, ability or coordinate.
    pub name: String,
}

/// The kinds of thing that can be asked about a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReadoutKind {
    Pool,
    Stat,
    Field,
    Effect,
    Ability,
    Coordinate,
    Facing,
    /// How it dies or, if it never does, the state of its damage pool.
    Death,
}

/// The explanation of one [`Subject`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Why {
    pub title: String,
    /// For a pool, this is the balance before the first row of `history`, and what to call it.
    pub brought_forward: Option<(String, String)>,
    /// For a pool, these are its latest changes, oldest first.
    pub history: Vec<LogRow>,
    /// The entry that the tree explains.
    pub entry: Option<u32>,
    /// The tree, each row before its children.
    pub rows: Vec<WhyRow>,
    pub rows_left_out: u32,
}

/// One row of a tree of causes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WhyRow {
    pub depth: u16,
    pub kind: WhyKind,
    pub stage: Option<String>,
    pub text: String,
    /// The amount before and after a rule.
    pub amounts: Option<(String, String)>,
    /// Why a rule did not run, or a step failed.
    pub remark: Option<String>,
    pub span: Option<Span>,
    /// The span as `file:line`.
    pub place: String,
    /// Whether this is the row that was asked about.
    pub asked: bool,
}

/// What a row of the tree stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhyKind {
    Step,
    #[default]
    Event,
    Rule,
    Skipped,
    /// A value that a line read or an event carried: a `let`, an argument, a cell or a part of a hit.
    Value,
    /// A call of a formula, whose name starts its text. The rows beneath it are folded away until it is opened.
    Formula,
    Refusal,
    Fault,
    /// A step that failed.
    Failure,
}
