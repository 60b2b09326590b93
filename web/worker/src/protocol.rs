//! The messages between the page and the worker, which travel as postcard bytes. Offsets are in bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use ledger_core::syntax::Span;
use ledger_tools::ide::{Completions, Hover, Location};
use ledger_tools::listing;
use ledger_tools::play::Totals;
use ledger_tools::timeline::view::{Answer, Query, Summary};
use serde::{Deserialize, Serialize};

use crate::lab::LabRequest;
use crate::study::Study;

pub type Files = BTreeMap<String, String>;

/// This is all that the page can send. A worker serves a session, the Lab's trials or its studies, and after
/// [`Reply::Ready`] sends only that one's replies.
#[derive(Serialize, Deserialize)]
pub enum Message {
    Session(Request),
    Lab(LabRequest),
    Study(Study),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Cancels the job in hand.
    Run(Job),
    /// This asks which lines of a job's rules no test runs. A job in hand or a later one cancels it.
    Cover(Job),
    /// Every question gets one [`Reply::Response`] with its ticket.
    Ask { ticket: u32, question: Question },
}

/// Check these files, record one play's timeline, and test every play file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub id: u32,
    pub files: Files,
    pub play_file: String,
    pub play: u32,
    /// The run to record, if the play is a trial.
    pub sample: Sample,
}

/// One run of a trial. Both are counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    /// This is the number of a setting, which is that of a combination unless the trial solves or weighs.
    pub combination: u32,
    pub run: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Question {
    /// Of the last good run.
    View(Query),
    /// Of the last good run: the listing for a pool.
    Pipeline(String),
    /// The job whose run the lanes are to show as a ghost, or none. It must be the last good run or the one before.
    Baseline(Option<u32>),
    /// Of the text as it stands, which may be ahead of any job.
    Assist { files: Files, path: String, offset: u32, service: Service },

    /// Asks how to write into the rules the value that the `solve` of this job's trial has in the job's sample.
    WriteSolved(Job),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Service {
    Complete,
    Hover,
    Definition,
    References,
    /// Where the name is that a rename would change.
    Renamable,
    Rename(String),
    Format,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Response {
    View(Answer),
    Pipeline(Vec<listing::ListingLine>),
    Completions(Completions),
    Hover(Option<Hover>),
    Places(Vec<Location>),
    /// The edits, or why there can be none.
    Edits(Result<Vec<Edit>, String>),

    /// This is the edit, after a phrase that says what it does, or else why there can be none.
    Solved(Result<(String, Edit), String>),
}

/// The text of a file that is being opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DecodedFile {
    pub text: String,
    /// This names the encoding that was assumed, if the file is not Unicode.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// The worker has loaded. Anything sent before this is lost.
    Ready,
    /// Sent between slices of long work, so that the page can tell busy from stuck.
    Working,
    Checked(Checked),
    Recorded(Recorded),
    Tested(Verdict),
    Covered(Covered),
    Response {
        ticket: u32,
        response: Option<Response>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checked {
    pub job: u32,
    pub problems: Vec<Problem>,
    /// Whether a run follows.
    pub runs: bool,
}

/// An error or a warning.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub path: String,
    pub range: Range<u32>,
    pub is_error: bool,
    pub message: String,
    pub hints: Vec<String>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub path: String,
    pub range: Range<u32>,
    pub text: String,
}

/// A job's timeline is ready for questions.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    pub job: u32,
    /// The path of each file that a span can name, by its number.
    pub paths: Vec<String>,
    /// The damage pool, then the others.
    pub pools: Vec<String>,
    pub plays: Vec<PlayHead>,
    /// The play that was recorded: the one asked for, or the last if there are fewer.
    pub play: u32,
    /// Which run of a trial it is, such as `run 57, plating = 25`. Empty for a play.
    pub sample: String,
    pub summary: Summary,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayHead {
    pub title: String,
    pub span: Span,
    pub trial: Option<TrialSize>,
    pub is_search: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrialSize {
    /// For each combination.
    pub runs: u32,
    pub combinations: u32,
}

/// A verdict says how the plays and trials of every file went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub job: u32,
    /// These are the marks of the job's play file, in its order.
    pub marks: Vec<Mark>,
    /// These are the play files that have no errors, by path. Until the verdict is complete, some are of older text.
    pub files: Vec<FileVerdict>,
    /// This is false while anything is still running, and another verdict then follows.
    pub complete: bool,
}

/// This says which lines of a job's rules no test ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Covered {
    pub job: u32,
    /// These are the numbers of those lines, by path.
    pub unrun: BTreeMap<String, Vec<u32>>,
}

/// This says how the plays and trials of one file went.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileVerdict {
    pub path: String,
    pub totals: Totals,
    /// These are the places in the file of the trials that are too long to try on every edit.
    pub left_out: Vec<u32>,
    pub first_failure: Option<Failure>,
}

impl Verdict {
    pub fn file(&self, path: &str) -> Option<&FileVerdict> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Adds up all files.
    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        self.files.iter().for_each(|file| totals += file.totals);
        totals
    }

    /// Counts the trials, in all files, that are too long to try on every edit.
    pub fn left_out(&self) -> usize {
        self.files.iter().map(|file| file.left_out.len()).sum()
    }

    /// Says what ran and how it went, such as `1 play, 21 steps, all passing`.
    pub fn summary(&self) -> String {
        match self.left_out() {
            0 => self.totals().summary(),
            count => format!("{} ({count} not run: too long to try on every edit)", self.totals().summary()),
        }
    }

    /// Fills in a trial or a search that was left out of the job's play file, which has this path.
    pub fn fill_in(&mut self, path: &str, play: u32, is_search: bool, marks: &[Mark]) {
        for mark in marks {
            let place = self.marks.partition_point(|other| other.span.start < mark.span.start);
            self.marks.insert(place, mark.clone());
        }
        if let Some(file) = self.files.iter_mut().find(|file| file.path == path) {
            file.left_out.retain(|&other| other != play);
            let add = if is_search { Totals::add_search } else { Totals::add_trial };
            add(&mut file.totals, marks.iter().all(|mark| mark.failure.is_none()));
            file.first_failure = self.marks.iter().find_map(|mark| mark.failure.clone());
        }
    }
}

/// An `expect` that ran, or another step that failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub span: Span,
    /// The first time that it failed.
    pub failure: Option<Failure>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub play: u32,
    /// The run that it failed in, if the play is a trial.
    pub sample: Sample,
    pub step: u32,
    pub message: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub note: Option<String>,
}
