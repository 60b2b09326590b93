//! These types say what a trial came to.

use ledger_core::number::Number;
use ledger_core::syntax::Span;
use serde::{Deserialize, Serialize};

use super::Difference;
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
    /// This is the number of the setting whose runs are reported: nothing is raised, and a `solve` has its value.
    pub setting: u32,
    pub solve: Option<SolveReport>,
    /// This is 0 if the rules do not compile for the combination, or if its `solve` found no value.
    pub runs: u32,
    pub measures: Vec<MeasureReport>,
    /// The side that dealt most comes first, and within a side the largest.
    pub damage: Vec<DamageShare>,
    /// This many runs came to the end of an `advance` with its `until` still false.
    pub unmet_runs: u32,
    /// These are those lines, each with its own count of runs.
    pub unmet_lines: Vec<(Span, u32)>,
    pub failed_runs: u32,
    /// The first failure among the runs comes first, or else the first with a name raised. After it comes the limit that
    /// stopped a run, or else each failure of `overall`.
    pub failures: Vec<RunFailure>,
    /// These `expect` lines of `overall` were reached, and passed.
    pub passed_overall: Vec<Span>,
}

/// This is a failure in a trial, with the run that it came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunFailure {
    /// This is the number of the setting that it came from.
    pub setting: u32,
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
    /// This is the 95% interval of the mean. It means nothing unless at least two runs recorded the measure.
    pub interval: [Number; 2],
    pub deviation: Number,
    pub lowest: Number,
    pub highest: Number,
    pub percentiles: Vec<(u8, Number)>,
    pub histogram: Vec<Bucket>,
    /// These runs have the lowest, the median and the highest value.
    pub sample_runs: Option<[u32; 3]>,
    /// This is a series over time. The figures above are then of each run's last value.
    pub series: Vec<SeriesPoint>,
    /// There is one for each `weigh`. The one that moves the mean furthest, either way, comes first.
    pub weights: Vec<Weight>,
}

/// This is where a series stands at the end of one tick. Each run counts with the latest value that it has recorded.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesPoint {
    pub tick: u64,
    pub seconds: Number,
    /// This many runs have begun the series.
    pub count: u32,
    pub mean: Number,
    /// This is the 95% interval of the mean. One run gives none.
    pub interval: Option<[Number; 2]>,
    /// These are the 5th and the 95th percentile, so nine runs in ten lie within them.
    pub band: [Number; 2],
}

/// A weight is what raising one name does to one measure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    pub name: String,
    /// This is the number of the setting in which it is raised.
    pub setting: u32,
    /// This and the step are as they could be written.
    pub base: String,
    pub step: String,
    /// This has a 95% interval. It is absent if no pair of runs recorded the measure.
    pub difference: Option<Difference>,
}

/// This is what a `solve` came to for one combination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolveReport {
    pub name: String,
    /// This is the unit of each point's value.
    pub unit: MeasureUnit,
    /// This is as written, such as `mean(won)`.
    pub statistic: String,
    pub statistic_unit: MeasureUnit,
    /// If the name is a constant or a cell, this is where its value is written, which a point's text can replace.
    pub value_span: Option<Span>,
    /// These are the steps of the grid that were run, lowest first.
    pub points: Vec<SolvePoint>,
    pub solution: Option<Solution>,
}

/// This is one step of a `solve`'s grid, and the statistic there. Durations are in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SolvePoint {
    pub setting: u32,
    /// This is the value as it could be written.
    pub text: String,
    pub value: Number,
    pub statistic: Number,
    /// This is the statistic's 95% interval. One run gives none, and nor do `lowest`, `highest` and `deviation`.
    pub interval: Option<[Number; 2]>,
    pub goal: Number,
    /// These fail the trial only at the value taken.
    pub failed_runs: u32,
}

/// A solution is the crossing that a `solve` found. Each index is a place among its points.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solution {
    pub taken: usize,
    /// This is the value at which a straight line between the two neighbours meets the goal.
    pub crossing: Number,
    /// These are the outermost points around the crossing whose intervals hold the goal, if either neighbour's does.
    pub plausible: Option<[usize; 2]>,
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
    /// This names the unit that its allegiance link names, if it has one.
    pub side: Option<String>,
    /// This is the name that the unit was made under.
    pub source: String,
    /// This names the ability or effect whose line dealt it.
    pub by: String,
    /// This is that ability, or the one that applied the effect, made its holder or set it off.
    pub ability: Option<String>,
    /// This is the mean of a run.
    pub mean: Number,
    /// This is its share of its side's damage or, with no side, of its unit's.
    pub share: Number,
}

impl TrialReport {
    pub fn passed(&self) -> bool {
        self.combinations.iter().all(CombinationReport::passed)
    }
}

impl SolveReport {
    pub fn taken(&self) -> Option<&SolvePoint> {
        self.points.get(self.solution?.taken)
    }
}

impl DamageShare {
    /// Says who dealt it and how, such as `mage: Fireball (Burning)`.
    pub fn label(&self) -> String {
        match self.ability.as_ref().filter(|&ability| *ability != self.by) {
            Some(ability) => format!("{}: {ability} ({})", self.source, self.by),
            None => format!("{}: {}", self.source, self.by),
        }
    }
}

impl CombinationReport {
    /// Gives the `vary` names with their values, and then the solved name with the value taken.
    pub fn values(&self) -> Vec<(String, String)> {
        let solved = self.solve.as_ref().and_then(|solve| Some((solve.name.clone(), solve.taken()?.text.clone())));
        self.varied.iter().cloned().chain(solved).collect()
    }

    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}
