//! The battle log.

use serde::{Deserialize, Serialize};

use super::Position;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogFilter {
    /// What it did, and what was done to it.
    pub unit: Option<u32>,
    pub kind: Option<LogKind>,
    /// Words that must all be in the sentence, in any case.
    pub text: String,
    /// A unit and a pool. It shows every change to that pool, whatever the other fields say, so that they add up.
    pub account: Option<(u32, u32)>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LogFormat {
    Text,
    Csv,
    Json,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogSlice {
    /// How many rows pass the filter.
    pub total: u32,
    /// How many of them are at or before the playhead.
    pub reached: u32,
    pub first: u32,
    pub rows: Vec<LogRow>,
    pub account: Option<Account>,
}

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

/// `opening + gained - lost = closing`. The closing balance is read from the world, not summed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub opening: String,
    pub gained: String,
    pub lost: String,
    pub closing: String,
}
