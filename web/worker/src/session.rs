//! The job in hand and the last good run. It has no clock: its caller decides how many slices to work.

use ledger_core::check::Compilation;

use ledger_tools::listing;
use ledger_tools::timeline::{Baseline, Timeline};

use crate::coverage::CoverageTester;
use crate::project_tester::ProjectTester;
use crate::protocol::{Checked, Job, PlayHead, Question, Recorded, Reply, Request, Response};
use crate::{assist, lab, problems};

/// The work of one slice, in the engine's units: about a millisecond.
const SLICE: u32 = 5_000;

#[derive(Default)]
pub struct Session {
    task: Option<Task>,
    last_good: Option<Run>,
    tester: ProjectTester,
    /// The job whose run the lanes show as a ghost.
    baseline_job: Option<u32>,
    /// The lanes of that job's run, and of the run that was last replaced, which the page may yet ask for.
    earlier: Vec<(u32, Baseline)>,
}

/// A job's phases, in order.
enum Task {
    Check(Job),
    Record(Box<Run>),
    /// This reports the marks that the tester already has, if it has them.
    Recall,
    Test,
    /// The page asks for this apart, once the edits have paused.
    Cover(Box<CoverageTester>),
}

struct Run {
    job: u32,
    play: usize,
    sample: String,
    compilation: Compilation,
    timeline: Timeline,
}

impl Session {
    /// Answers a question at once. A job only takes the place of the last, so a queue of them costs nothing.
    pub fn receive(&mut self, request: Request) -> Option<Reply> {
        match request {
            Request::Run(job) => {
                self.task = Some(Task::Check(job));
                None
            }
            Request::Cover(job) => {
                self.task.get_or_insert_with(|| Task::Cover(Box::new(CoverageTester::new(job))));
                None
            }
            Request::Ask { ticket, question } => Some(Reply::Response { ticket, response: self.answer(question) }),
        }
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// Does one slice of the job.
    pub fn work(&mut self) -> Option<Reply> {
        let (next, reply) = match self.task.take()? {
            Task::Check(job) => check(&job, &mut self.tester),
            Task::Record(mut run) => {
                if run.timeline.work(SLICE) {
                    let recorded = run.recorded();
                    self.replace_run(*run);
                    (Some(Task::Recall), Some(Reply::Recorded(recorded)))
                } else {
                    (Some(Task::Record(run)), None)
                }
            }
            Task::Recall => (Some(Task::Test), self.tester.early_verdict().map(Reply::Tested)),
            Task::Test => {
                let verdict = self.tester.work(SLICE.into());
                let is_over = verdict.as_ref().is_some_and(|verdict| verdict.complete);
                ((!is_over).then_some(Task::Test), verdict.map(Reply::Tested))
            }
            Task::Cover(mut tester) => match tester.work(SLICE.into()) {
                Some(covered) => (None, Some(Reply::Covered(covered))),
                None => (Some(Task::Cover(tester)), None),
            },
        };
        self.task = next;
        reply
    }

    fn replace_run(&mut self, run: Run) {
        self.earlier.retain(|(job, _)| Some(*job) == self.baseline_job);
        self.earlier.extend(self.last_good.replace(run).map(|old| (old.job, old.timeline.into_baseline())));
        self.show_ghosts();
    }

    fn show_ghosts(&mut self) {
        let baseline =
            self.earlier.iter().find(|(job, _)| Some(*job) == self.baseline_job).map(|(_, baseline)| baseline);
        self.last_good.iter_mut().for_each(|run| run.timeline.compare_with(baseline));
    }

    fn answer(&mut self, question: Question) -> Option<Response> {
        match question {
            Question::View(query) => Some(Response::View(self.last_good.as_mut()?.timeline.answer(query))),
            Question::Pipeline(pool) => {
                let catalog = self.last_good.as_ref()?.compilation.catalog.as_ref()?;
                Some(Response::Pipeline(listing::pipeline(catalog, &pool)?.lines()))
            }
            Question::Baseline(job) => {
                self.baseline_job = job;
                self.show_ghosts();
                None
            }
            Question::Assist { files, path, offset, service } => Some(assist::answer(&files, &path, offset, service)),
            Question::WriteSolved(job) => Some(Response::Solved(lab::write_solved(&job))),
        }
    }
}

fn check(job: &Job, tester: &mut ProjectTester) -> (Option<Task>, Option<Reply>) {
    let (problems, compilations) = problems::check(job);
    let chosen = compilations.iter().find(|compilation| compilation.path == job.play_file).cloned();
    tester.start(job, compilations);
    let run = chosen.and_then(|compilation| {
        let play = (job.play as usize).min(compilation.plays.as_ref()?.len().checked_sub(1)?);
        let (sample, label) = lab::sample_of(&compilation, play, job.sample).unwrap_or_default();
        let timeline = Timeline::of_run(&compilation, play, sample.combination as usize, sample.run)?;
        Some(Run { job: job.id, play, sample: label, timeline, compilation })
    });
    let checked = Checked { job: job.id, problems, runs: run.is_some() };
    (Some(run.map(Box::new).map_or(Task::Test, Task::Record)), Some(Reply::Checked(checked)))
}

impl Run {
    fn recorded(&self) -> Recorded {
        let Compilation { sources, catalog, plays, .. } = &self.compilation;
        let pools = catalog.as_deref().map(listing::pool_names).unwrap_or_default();
        Recorded {
            job: self.job,
            paths: sources.iter().map(|(_, source)| source.path.clone()).collect(),
            pools: pools.into_iter().map(str::to_owned).collect(),
            plays: plays
                .iter()
                .flatten()
                .map(|play| PlayHead {
                    title: play.title.clone(),
                    span: play.span,
                    trial: lab::size_of(play),
                    is_search: play.search.is_some(),
                })
                .collect(),
            play: self.play as u32,
            sample: self.sample.clone(),
            summary: self.timeline.summary(),
        }
    }
}
