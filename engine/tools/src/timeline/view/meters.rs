//! The totals of a fight, as tables.

use serde::{Deserialize, Serialize};

use super::{Position, UnitSelection};

/// A death's recap counts the hits of this many seconds before it.
pub const RECAP_SECONDS: u64 = 10;

/// A request for one page of the meters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MetersQuery {
    pub meter: Meter,
    pub grouping: Grouping,
    /// The first and last points of the axis that count, or `None` for the whole play.
    pub range: Option<(u64, u64)>,
    pub selection: UnitSelection,
}

/// What the meters add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Meter {
    #[default]
    Damage,
    Healing,
    Uptime,
    Deaths,
}

/// What a row of damage or healing stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    #[default]
    Source,
    Ability,
    Target,
}

/// The answer to a [`MetersQuery`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Meters {
    /// The times that the range starts and ends at, in words.
    pub period: String,
    pub tables: Vec<MeterTable>,
    /// What the tables leave out, or why there are none.
    pub notes: Vec<String>,
}

/// One ranking, or the recap of one death.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeterTable {
    pub title: String,
    /// For a recap, this is who died and where.
    pub death: Option<(String, Position)>,
    pub columns: Vec<String>,
    /// The rows, greatest first.
    pub rows: Vec<MeterRow>,
    /// The sum of each column, or nothing where a sum has no meaning.
    pub total: Vec<String>,
}

/// One bar of a meter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MeterRow {
    pub label: String,
    /// A second name that tells rows apart, such as the ability that the unit used.
    pub detail: String,
    /// Whether `label` is that of a unit, which can be selected.
    pub is_unit: bool,
    /// The bar's length, in parts of [`super::FULL`].
    pub fill: u16,
    /// An exact figure for each column.
    pub cells: Vec<String>,
}
