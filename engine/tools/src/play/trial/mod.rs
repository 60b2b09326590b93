//! A trial is one play, run many times for each combination of its `vary` lines.
//!
//! A *setting* gives every name of the trial one value: it is a combination, with a step of the `solve` grid if there is
//! one, and with at most one `weigh` name raised. Every setting is run on the same seeds.
//!
//! A [`TrialDriver`] decides which runs are made, and hands them out in batches. Any thread or web worker that holds the
//! same [`TrialPlan`] can run a batch. The driver adds up what comes back, and ends with a [`TrialReport`].

mod agenda;
mod bisection;
mod damage;
mod driver;
mod figures;
mod overall;
mod paired;
mod plan;
mod report;
mod runs;
mod series;
mod settings;
mod solving;
mod summary;
mod variants;

#[cfg(test)]
mod tests;

pub use driver::{Batch, BatchResult, Progress, TrialDriver, TrialOptions};
pub use paired::{Difference, MeasureChange, Samples};
pub use plan::TrialPlan;
pub use report::{
    Bucket, CombinationReport, DamageShare, MeasureReport, MeasureUnit, RunFailure, SeriesPoint, Solution, SolvePoint,
    SolveReport, TrialEnding, TrialReport, Weight,
};
