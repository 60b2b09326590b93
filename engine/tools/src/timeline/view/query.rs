//! The questions that a timeline answers.

use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::{Frame, Lanes, LanesWindow, LogFilter, LogFormat, LogSlice, OverheadKind, Position, Seek, Subject, Why};

/// What is true of the whole run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub steps: u32,
    pub failures: u32,
    /// Ticks in a second.
    pub rate: u32,
    pub axis_length: u64,
    /// How long playback takes.
    pub clock_ms: u64,
    /// The first units made, for choosing among.
    pub units: Vec<UnitSummary>,
    /// Every pool's name, by its number.
    pub pools: Vec<String>,
    pub damage_pool: Option<u32>,
    /// The lowest and highest corners of a box that holds every unit throughout, but for projectiles.
    pub bounds: [Point; 2],
    /// The kinds that the run shows, for the legend.
    pub overhead_kinds: Vec<OverheadKind>,
    /// Why the timeline ends before the play does.
    pub cut_short: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitSummary {
    pub unit: u32,
    pub label: String,
    /// The pools that ever held anything.
    pub pools: Vec<u32>,
}

/// `x`, `y` and height, in thousandths.
pub type Point = [i32; 3];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    /// `page` says which units are given in detail.
    Frame {
        from: Position,
        seek: Seek,
        page: u32,
    },
    Lanes(LanesWindow),
    Log {
        filter: LogFilter,
        at: Position,
        first: u32,
        count: u32,
    },
    /// A long log is written a piece at a time, so that the worker is never long silent.
    Export {
        filter: LogFilter,
        format: LogFormat,
        first: u32,
    },
    Why {
        at: Position,
        subject: Subject,
    },
    /// The edit that makes these steps happen at this position, in place of the step there if `replace` is set.
    Write {
        at: Position,
        steps: Vec<String>,
        replace: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Frame(Box<Frame>),
    Lanes(Lanes),
    Log(LogSlice),
    /// A piece of the file, and the row that the next one starts at.
    Export(String, Option<u32>),
    Why(Why),
    /// `None` where the timeline cannot tell what the edit should be.
    Write(Option<Splice>),
}

/// A replacement in the play's file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub span: Span,
    pub text: String,
    /// The last of the new steps, in the run of the edited play.
    pub then: Position,
    /// Whether they come later than asked, after the rest of a block, when the world is no longer the same.
    pub is_late: bool,
}
