//! A trial is one play, run many times for each combination of its `vary` lines.
//!
//! A [`TrialDriver`] decides which runs are made, and hands them out in batches. Any thread or web worker that holds the
//! same [`TrialPlan`] can run a batch. The driver adds up what comes back, and ends with a [`TrialReport`].

mod driver;
mod figures;
mod overall;
mod plan;
mod report;
mod tally;

#[cfg(test)]
mod tests;

pub use driver::{Batch, BatchResult, Progress, TrialDriver, TrialOptions};
pub use plan::TrialPlan;
pub use report::{
    Bucket, CombinationReport, DamageShare, MeasureReport, MeasureUnit, RunFailure, TrialEnding, TrialReport,
};
