//! These types say what a trial came to.

use ledger_core::number::Number;
use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use crate::play::Failure;

/// This is what a whole trial came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrialReport {
    /// These are the `vary` names, each with its values as written.
    pub varies: Vec<(String, Vec<String>)>,
    /// These are the combinations that were reached, the last `vary` changing fastest.
    pub combinations: Vec<CombinationReport>,
    pub ending: TrialEnding,
    /// These `expect` lines are known to have failed nowhere.
    pub passed_lines: Vec<Span>,
}

/// This says why a trial ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TrialEnding {
    /// Every run was made.
    #[default]
    Complete,
    /// A run reached a play's limits. The last failure of the last combination says which.
    Stopped,
    /// No run was made. The one failure of the one combination says why.
    TooLarge,
}

/// This is what the runs of one combination came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CombinationReport {
    /// These are the `vary` names, each with its value as written.
    pub varied: Vec<(String, String)>,
    pub runs: u32,
    pub measures: Vec<MeasureReport>,
    /// The largest comes first.
    pub damage: Vec<DamageShare>,
    pub failed_runs: u32,
    /// The first failure among the runs comes first. After it comes the limit that stopped a run, or else each failure
    /// of `overall`.
    pub failures: Vec<RunFailure>,
    /// These `expect` lines of `overall` were reached, and passed.
    pub passed_overall: Vec<Span>,
}

/// This is a failure in a trial, with the run that it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunFailure {
    /// A failure in `overall` has no run.
    pub run: Option<u32>,
    pub failure: Failure,
}

/// These are the statistics of one measure. Durations are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureReport {
    pub name: String,
    pub unit: MeasureUnit,
    /// This many runs recorded it. If none did, the figures below mean nothing.
    pub count: u32,
    pub mean: Number,
    /// This is the 95% interval of the mean.
    pub interval: [Number; 2],
    pub deviation: Number,
    pub lowest: Number,
    pub highest: Number,
    pub percentiles: Vec<(u8, Number)>,
    pub histogram: Vec<Bucket>,
    /// These runs have the lowest, the median and the highest value.
    pub sample_runs: Option<[u32; 3]>,
}

/// This says what a measure's figures count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MeasureUnit {
    Number,
    Seconds,
    /// The measure is a truth, counted as 1 or 0.
    Share,
}

/// A histogram's bucket counts the values from `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub low: Number,
    pub high: Number,
    pub count: u32,
}

/// This is the damage that one unit dealt by one ability or effect, whether it landed or was absorbed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DamageShare {
    /// This is the name that the unit was made under.
    pub source: String,
    /// This names the ability or effect.
    pub by: String,
    /// This is the mean of a run.
    pub mean: Number,
}

impl TrialReport {
    pub fn passed(&self) -> bool {
        self.combinations.iter().all(CombinationReport::passed)
    }
}

impl CombinationReport {
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}
