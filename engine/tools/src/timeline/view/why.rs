//! The cause of a number, as a tree.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::LogRow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// The step at the playhead.
    #[default]
    Step,
    Entry(u32),
    /// Where a unit stands.
    Place {
        unit: u32,
    },
    /// Its latest change, unless `entry` names another.
    Pool {
        unit: u32,
        pool: u32,
        entry: Option<u32>,
    },
    Stat {
        unit: u32,
        stat: u32,
    },
    Effect {
        unit: u32,
        effect: u32,
    },
    Ability {
        unit: u32,
        ability: u32,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Why {
    pub title: String,
    /// For a pool: the balance before the first row of `history`, and what to call it.
    pub brought_forward: Option<(String, String)>,
    /// For a pool: its latest changes, oldest first.
    pub history: Vec<LogRow>,
    /// The entry that the tree explains.
    pub entry: Option<u32>,
    /// The tree, each row before its children.
    pub rows: Vec<WhyRow>,
    pub rows_left_out: u32,
}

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhyKind {
    Step,
    #[default]
    Event,
    Rule,
    Skipped,
    Refusal,
    Fault,
    /// A step that failed.
    Failure,
}
