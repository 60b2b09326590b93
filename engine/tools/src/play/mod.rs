//! Runs plays and trials, through the same interpreter as a game.

mod expectation;
mod figures;
mod history;
mod narrator;
mod report;
mod runner;
mod sightings;
mod tally;
mod trial;

pub use narrator::{Narrator, show_duration};
pub use report::{Failure, Remark, Report, Totals};
pub use runner::{MAX_PLAY_COST, MAX_PLAY_STEPS, Runner, StepInfo, StepKind, Stop, Until};
pub use tally::{Bucket, CombinationReport, DamageShare, MeasureReport, MeasureUnit, RunFailure, Tally};
pub use trial::{RunResult, TrialPlan};
