//! The messages between the Lab and its workers. They cross as postcard bytes, which keep all 64 bits of a number and
//! let the page pass a batch of results along unread.

use std::ops::Range;

use ledger_tools::play::CombinationReport;
use serde::{Deserialize, Serialize};

use crate::protocol::{Job, Mark};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Order {
    /// Take up the trial that is this job's play.
    Open(Job),
    /// Answered with [`News::Ran`] or [`News::Stopped`].
    Run(Share),
    /// One worker is given every batch, in any order. The last is answered with [`News::Found`].
    Tally(Vec<u8>),
}

/// Some runs of one combination.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    pub combination: u32,
    pub runs: Range<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News {
    /// A worker hands back what is `left` of a share that proves long, so that progress shows and none is left idle.
    Ran {
        count: u32,
        batch: Vec<u8>,
        left: Share,
    },
    /// A limit ended a run. The others would take as long, so this is the end of the trial.
    Stopped(Findings),
    Found(Findings),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// Each `vary` name, with its values as written.
    pub varies: Vec<(String, Vec<String>)>,
    /// One for each combination, the last `vary` changing fastest. None if a run was stopped.
    pub reports: Vec<CombinationReport>,
    pub marks: Vec<Mark>,
}

impl Findings {
    pub fn passed(&self) -> bool {
        self.marks.iter().all(|mark| mark.failure.is_none())
    }
}
