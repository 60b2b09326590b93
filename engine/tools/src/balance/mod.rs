//! This module says what the tests miss, which numbers matter, and what an edit did.
//!
//! All of it rests on compiling the rules again: with markers, to learn what a test reaches, or with one change to their
//! text. Work comes in pieces that any thread may do in any order, and each report is plain data.

mod cells;
mod changes;
mod coverage;
mod diff;
mod measures;
mod mutants;
mod mutation;
mod numbers;
mod outline;
mod pairing;
mod patch;
mod play_file;
mod weights;

#[cfg(test)]
mod tests;

use std::fmt;

pub use changes::{Change, ChangeKind};
pub use coverage::{ConditionCoverage, Coverage, CoverageReport, FileCoverage, LineCoverage};
pub use diff::{Rules, RulesChange, RulesChangeKind};
pub use measures::MeasureDifference;
pub use mutation::{Baseline, Fate, Mutation, MutationReport, Survivor};
pub use patch::{Comparison, PatchReport, TestName, TestProblem};
pub use play_file::PlayFile;
use serde::{Deserialize, Serialize};
pub use weights::{LeftOut, MeasureWeights, NumberWeight, SettingWeights, WeighAll, Weighed, WeightsReport};

use crate::play::{TrialDriver, TrialOptions};

/// This makes some or all of a driver's runs, as on many threads, and gives it back. The rest are made by the caller.
pub type Drive<'a> = &'a dyn Fn(TrialDriver) -> TrialDriver;

/// These options suit a trial whose runs are all made on one thread.
pub const ON_ONE_THREAD: TrialOptions =
    TrialOptions { runs: None, counts_damage: false, max_batches: 1, batch_cost: 20_000 };

/// A refusal says, in a sentence, why a question cannot be answered: it is past a limit, or its tests do not pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
