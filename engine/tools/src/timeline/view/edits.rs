//! The edits that the Sandbox makes to a play.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::Position;

/// How new steps relate to the step at the playhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WriteMode {
    /// They follow it.
    Insert,
    /// They take its place.
    Replace,
    /// They follow it and only look, so they must see this very world and change no later result.
    Observe,
}

/// A replacement in the play's file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub span: Span,
    pub text: String,
    /// Where the playhead belongs in the run of the edited play.
    pub then: Position,
    /// A hash of each line that failed before the edit, for [`super::Query::Repairs`].
    pub failing: Vec<u32>,
}

/// The later steps that a takeover has broken, and two ways to mend them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repairs {
    /// The text of each broken line.
    pub broken: Vec<String>,
    /// The edit that makes them expect what now happens, if any of them can.
    pub update: Option<Splice>,
    /// The edit that removes them, if any of them can go.
    pub drop: Option<Splice>,
}
