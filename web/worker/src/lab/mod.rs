//! This module is a worker's part in the Lab: it either holds a trial's driver, or runs the batches that it hands out.

mod protocol;
mod solved;

use ledger_core::catalog::Script;
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_tools::play::{TrialDriver, TrialOptions, TrialPlan};
pub use protocol::{LabReply, LabRequest, TrialResults};
pub use solved::write_solved;

use crate::protocol::{Job, Sample, TrialSize};
use crate::{marks, problems};

/// A batch costs about this much: enough to outweigh its four messages, and little enough for progress to show.
const BATCH_COST: u64 = 200_000;
/// The timeline tries this many of a trial's settings, to find one that compiles.
const MAX_SETTINGS_TRIED: usize = 16;

/// This is what a worker holds for the Lab.
#[derive(Default)]
pub struct LabWorker {
    /// This is the trial whose batches it runs.
    plan: Option<TrialPlan>,
    /// This is the trial that it drives, with its place in its file.
    driver: Option<(usize, TrialDriver)>,
}

/// A request could not be read, or does not fit the trial in hand.
#[derive(Debug)]
pub struct BadRequest;

impl From<postcard::Error> for BadRequest {
    fn from(_: postcard::Error) -> Self {
        Self
    }
}

impl LabWorker {
    /// Carries out a request, and gives its reply if it has one.
    pub fn answer(&mut self, request: LabRequest) -> Result<Option<LabReply>, BadRequest> {
        match request {
            LabRequest::Drive { job, max_batches } => {
                let max_batches = max_batches as usize;
                let options = TrialOptions { runs: None, counts_damage: true, max_batches, batch_cost: BATCH_COST };
                Ok(Some(self.drive(job.play as usize, TrialDriver::new(plan(&job)?, options))))
            }
            LabRequest::Accept(result) => {
                // A result may still come after a stopped run has ended the trial.
                let Some((play, mut driver)) = self.driver.take() else { return Ok(None) };
                driver.accept(postcard::from_bytes(&result)?);
                Ok(Some(self.drive(play, driver)))
            }
            LabRequest::Prepare(job) => {
                self.plan = Some(plan(&job)?);
                Ok(None)
            }
            LabRequest::Run(batch) => {
                let result = self.plan.as_ref().ok_or(BadRequest)?.run_batch(batch);
                Ok(Some(LabReply::Ran(postcard::to_allocvec(&result)?)))
            }
        }
    }

    /// Says what the driver wants next, and keeps it unless it has finished.
    fn drive(&mut self, play: usize, mut driver: TrialDriver) -> LabReply {
        if driver.is_finished() {
            let report = driver.finish();
            return LabReply::Finished(TrialResults { marks: marks::of_trial(play, &report), report });
        }
        let batches = std::iter::from_fn(|| driver.next_batch()).collect();
        let progress = driver.progress();
        self.driver = Some((play, driver));
        LabReply::Assigned { batches, progress }
    }
}

/// Plans a job's trial.
fn plan(job: &Job) -> Result<TrialPlan, BadRequest> {
    problems::check_open_file(job)
        .and_then(|compilation| TrialPlan::of(&compilation, job.play as usize))
        .ok_or(BadRequest)
}

/// Gives a trial's size, or `None` if the script is a play.
pub(crate) fn size_of(script: &Script) -> Option<TrialSize> {
    let trial = script.trial.as_ref()?;
    let combinations = trial.varies.iter().map(|vary| vary.values.len() as u32).fold(1, u32::saturating_mul);
    Some(TrialSize { runs: trial.runs, combinations })
}

/// Gives the nearest run that a trial has, and that run's name. An edit may have taken the wanted one away, or left it with
/// a value that does not compile.
pub(crate) fn sample_of(compilation: &Compilation, play: usize, wanted: Sample) -> Option<(Sample, String)> {
    let plan = TrialPlan::of(compilation, play)?;
    let wanted_setting = (wanted.combination as usize).min(plan.settings() - 1);
    let mut nearest = (wanted_setting..plan.settings()).chain(0..wanted_setting).take(MAX_SETTINGS_TRIED);
    let combination = nearest.find(|&setting| plan.runner(setting, 0, Level::Off).is_ok())?;
    let run = wanted.run.min(plan.runs() - 1);
    let varied: String = plan.varied(combination).iter().map(|(name, value)| format!(", {name} = {value}")).collect();
    Some((Sample { combination: combination as u32, run }, format!("run {run}{varied}")))
}
