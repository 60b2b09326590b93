//! The filters and rows of the battle log.

use serde::{Deserialize, Serialize};

use super::{Position, UnitSelection};

/// The conditions that a line must meet to be listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogFilter {
    /// With a unit selected, only what it did and what was done to it passes.
    pub selection: UnitSelection,
    pub kind: Option<LogKind>,
    /// Words that must all be in the sentence, in any case.
    pub text: String,
    /// A pool of the selected unit. Every change to it passes, whatever the other fields say, so that they add up.
    pub account: Option<String>,
}

/// What a line of the log tells of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogKind {
    Damage,
    Healing,
    Pool,
    Effect,
    Ability,
    Refusal,
    Death,
    Fault,
    #[default]
    Other,
}

impl LogKind {
    pub const ALL: [Self; 9] = [
        Self::Damage,
        Self::Healing,
        Self::Pool,
        Self::Effect,
        Self::Ability,
        Self::Refusal,
        Self::Death,
        Self::Fault,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Damage => "damage",
            Self::Healing => "healing",
            Self::Pool => "pool",
            Self::Effect => "effect",
            Self::Ability => "ability",
            Self::Refusal => "refusal",
            Self::Death => "death",
            Self::Fault => "fault",
            Self::Other => "other",
        }
    }
}

/// A format that the log can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogFormat {
    Text,
    Csv,
    Json,
}

/// The rows of the filtered log that are in view.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogSlice {
    /// How many rows pass the filter.
    pub total: u32,
    /// How many more would pass, if short-lived units were shown.
    pub folded: u32,
    /// How many of the rows that pass are at or before the playhead.
    pub reached: u32,
    pub first: u32,
    pub rows: Vec<LogRow>,
    pub account: Option<Account>,
}

/// One line of the log, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogRow {
    pub entry: u32,
    pub position: Position,
    pub tick: u64,
    pub kind: LogKind,
    pub text: String,
    /// The signed change and the balance after it, where a pool moved.
    pub movement: Option<(String, String)>,
}

/// The books of one unit's pool, where `opening + gained - lost = closing`.
/// The closing balance is read from the world, not summed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub opening: String,
    pub gained: String,
    pub lost: String,
    pub closing: String,
}
