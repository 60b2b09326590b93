//! The questions that a timeline answers.

use serde::{Deserialize, Serialize};

use super::{
    Frame, Lanes, LanesWindow, LogFilter, LogFormat, LogSlice, Meters, MetersQuery, OverheadKind, Position, Repairs,
    Seek, Splice, Subject, Why, WriteMode,
};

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
    /// The first units made that are neither tokens nor short-lived, for choosing among.
    pub units: Vec<UnitSummary>,
    /// How many more such units there are.
    pub units_left_out: u32,
    /// How many short-lived units there are.
    pub short_lived: u32,
    /// Whether so many units stand in the arena at once that it must draw them small.
    pub is_crowd: bool,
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

/// One unit of the run, for a list to choose from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitSummary {
    pub label: String,
    /// The pools that ever held anything.
    pub pools: Vec<u32>,
}

/// Which units the views single out, and which they fold away.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitSelection {
    /// The label of the selected unit.
    pub unit: Option<String>,
    pub shows_short_lived: bool,
}

/// Something that may have a `says` line, as one unit sees it. Units are given by their labels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Described {
    pub unit: String,
    pub kind: DescribedKind,
    pub name: String,
    pub target: Option<String>,
}

/// The kinds of declaration that may have a `says` line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DescribedKind {
    Ability,
    Effect,
    Archetype,
}

/// A place in the world, as `x`, `y` and height in thousandths.
pub type Point = [i32; 3];

/// A question about a recorded run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    /// The world after a move, with one page of cards. With no page given, it is that of the selected unit.
    Frame {
        from: Position,
        seek: Seek,
        page: Option<u32>,
        selection: UnitSelection,
    },
    Lanes(LanesWindow),
    Log {
        filter: LogFilter,
        at: Position,
        first: u32,
        count: u32,
    },
    /// One piece of the log as a file. A long log takes several, so that the worker is never long silent.
    Export {
        filter: LogFilter,
        format: LogFormat,
        first: u32,
    },
    Why {
        at: Position,
        subject: Subject,
    },
    /// The text of a `says` line.
    Says {
        at: Position,
        described: Described,
    },
    Meters(MetersQuery),
    /// The edit that makes these steps happen at this position.
    Write {
        at: Position,
        steps: Vec<String>,
        mode: WriteMode,
    },
    /// The steps after a position that fail now, less the [`Splice::failing`] of the first edit of a takeover.
    Repairs {
        after: Position,
        failed_before: Vec<u32>,
    },
}

/// The answer to the [`Query`] of the same name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    Frame(Box<Frame>),
    Lanes(Lanes),
    Log(LogSlice),
    /// A piece of the file, and the row that the next one starts at.
    Export(String, Option<u32>),
    Why(Why),
    /// What was asked about and its text, unless it has none there.
    Says(Option<(Described, String)>),
    Meters(Meters),
    /// The edit, or a sentence that says why there can be none.
    Write(Result<Splice, String>),
    Repairs(Repairs),
}
