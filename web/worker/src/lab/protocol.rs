//! These are the messages between the Lab and its workers. They cross as postcard bytes, which keep all 64 bits of a
//! number and let the page pass a batch's result along unread.

use ledger_tools::play::{Batch, Progress, TrialReport};
use serde::{Deserialize, Serialize};

use crate::protocol::{Job, Mark};

/// This is what the Lab asks of a worker. One worker holds the trial's driver, and the others run its batches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LabRequest {
    /// Drive the trial that is this job's play, with so many batches out at once.
    Drive {
        job: Job,
        max_batches: u32,
    },
    /// Give the driver the bytes of a [`LabReply::Ran`].
    Accept(Vec<u8>),
    /// Get ready to run batches of the trial that is this job's play. There is no reply.
    Prepare(Job),
    Run(Batch),
}

/// This is a worker's answer to the Lab.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LabReply {
    /// The driver wants these further batches run.
    Assigned { batches: Vec<Batch>, progress: Progress },
    /// A batch has been run, with this encoded result.
    Ran(Vec<u8>),
    /// The driver has finished.
    Finished(TrialResults),
}

/// These are a trial's report and the editor's marks for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrialResults {
    pub report: TrialReport,
    pub marks: Vec<Mark>,
}
