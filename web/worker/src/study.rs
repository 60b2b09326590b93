//! A study is one long question of the Lab's. It has a worker to itself, which never pauses, so the page cancels it by
//! ending that worker.

use std::cell::Cell;

use ledger_core::check::{Compilation, check};
use ledger_core::syntax::FileKind;
use ledger_tools::balance::{
    Baseline, Comparison, Mutation, MutationReport, ON_ONE_THREAD, PatchReport, PlayFile, Refusal, Rules, WeighAll,
    WeightsReport,
};
use ledger_tools::play::{SearchPlan, SearchReport, Searcher, TrialDriver};
use serde::{Deserialize, Serialize};

use crate::protocol::{Files, Job, Mark};
use crate::{marks, problems};

/// A search says how far it has come after each this many units of work.
const SEARCH_SLICE: u64 = 100_000;

/// These are the questions, each that of a command of `ledger`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Study {
    /// Run the search that is this job's play.
    Search(Job),
    /// Weigh every number that the trial reaches which is this job's play.
    WeighAll(Job),
    Mutate(Files),
    Diff {
        old: Files,
        new: Files,
    },
}

/// A finding is the answer to a study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Finding {
    Search(Box<SearchReport>, Vec<Mark>),
    WeighAll(WeightsReport),
    Mutate(MutationReport),
    Diff(PatchReport),
}

/// This is what a study's worker sends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum StudyReply {
    Progress(StudyProgress),
    Finished(Result<Finding, Refusal>),
}

/// This counts the moves, numbers, changes or runs that a study has done. Its total is 0 while that is not known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StudyProgress {
    pub done: u64,
    pub total: u64,
}

/// This is told of a study's progress, far more often than it can be shown.
type Report<'a> = &'a dyn Fn(StudyProgress);

impl Study {
    pub fn run(&self, progress: Report) -> Result<Finding, Refusal> {
        match self {
            Self::Search(job) => search(job, progress).ok_or_else(|| Refusal("this is no search".to_owned())),
            Self::WeighAll(job) => {
                let file = play_file(&job.play_file, &job.files)?;
                let weighing = WeighAll::new(&file, job.play as usize, ON_ONE_THREAD, &|driver| driver)?;
                let weighed = each(weighing.count(), progress, |number| weighing.weigh(number));
                Ok(Finding::WeighAll(weighing.report(weighed)))
            }
            Self::Mutate(files) => mutate(files, progress),
            Self::Diff { old, new } => diff(old, new, progress),
        }
    }
}

fn search(job: &Job, progress: Report) -> Option<Finding> {
    let (compilation, index) = (problems::check_open_file(job)?, job.play as usize);
    let mut searcher = Searcher::new(SearchPlan::of(&compilation, index)?);
    loop {
        if let Some(report) = searcher.run(SEARCH_SLICE) {
            let marks = marks::of_search(index, compilation.plays.as_ref()?.get(index)?, &report);
            return Some(Finding::Search(Box::new(report), marks));
        }
        progress(StudyProgress { done: searcher.progress().tried.into(), total: searcher.progress().tries.into() });
    }
}

fn mutate(files: &Files, progress: Report) -> Result<Finding, Refusal> {
    let baselines = paths_of(files, FileKind::Play).map(|path| Baseline::new(play_file(path, files)?, false));
    let baselines: Vec<_> = baselines.collect::<Result<_, _>>()?;
    if !baselines.iter().any(Baseline::has_tests) {
        return Err(Refusal("the project has no play, and trials are not tried here".to_owned()));
    }
    let mutation = Mutation::new(baselines)?;
    Ok(Finding::Mutate(mutation.report(&each(mutation.count(), progress, |mutant| mutation.try_mutant(mutant)))))
}

fn diff(old: &Files, new: &Files, progress: Report) -> Result<Finding, Refusal> {
    let rules = |files: &Files| {
        let paths: Vec<_> = paths_of(files, FileKind::Ledger).collect();
        Rules::read("", &paths, files).map_err(|broken| has_errors(broken.first()))
    };
    let mut report = PatchReport { changes: rules(old)?.changes_to(&rules(new)?), ..PatchReport::default() };
    let runs = Cell::new(0);
    let drive = |mut driver: TrialDriver, _: &str| {
        while driver.run_next_batch() {
            progress(StudyProgress { done: runs.get() + driver.progress().done, total: 0 });
        }
        runs.set(runs.get() + driver.progress().done);
        driver
    };
    let comparison = Comparison { old_files: old, folders: [""; 2], options: ON_ONE_THREAD, drive: &drive };
    paths_of(new, FileKind::Play).for_each(|path| comparison.add_file(&check(path, new), &mut report));
    Ok(Finding::Diff(report))
}

/// Does so many pieces of work in order, and reports before each.
fn each<T>(count: usize, progress: Report, work: impl Fn(usize) -> T) -> Vec<T> {
    let report = |done: &usize| progress(StudyProgress { done: *done as u64, total: count as u64 });
    (0..count).inspect(report).map(work).collect()
}

pub(crate) fn paths_of(files: &Files, kind: FileKind) -> impl Iterator<Item = &str> {
    files.keys().map(String::as_str).filter(move |path| FileKind::of(path) == Some(kind))
}

fn play_file(path: &str, files: &Files) -> Result<PlayFile, Refusal> {
    PlayFile::read(path, files).map_err(|broken| has_errors(Some(&broken)))
}

fn has_errors(broken: Option<&Compilation>) -> Refusal {
    Refusal(format!("{} has errors", broken.map_or("a file", |compilation| &compilation.path)))
}
