//! This module runs plays, trials and searches, through the same interpreter as a game.

mod budget;
mod event_counts;
mod expectation;
mod history;
mod narrator;
mod report;
mod runner;
mod search;
mod trial;

pub use budget::{MAX_PLAY_COST, max_play_cost, set_max_play_cost};
pub use narrator::{Narrator, show_duration};
pub(crate) use report::counted;
pub use report::{Failure, Remark, Report, Totals};
pub use runner::{MAX_PLAY_STEPS, Runner, StepInfo, StepKind, Stop, Until};
pub use search::{Best, FoundPlay, SearchEnding, SearchPlan, SearchProgress, SearchReport, Searcher};
pub use trial::{
    Batch, BatchResult, Bucket, CombinationReport, DamageShare, Difference, MeasureChange, MeasureReport, MeasureUnit,
    Progress, RunFailure, Samples, SeriesPoint, Solution, SolvePoint, SolveReport, TrialDriver, TrialEnding,
    TrialOptions, TrialPlan, TrialReport, Weight,
};
