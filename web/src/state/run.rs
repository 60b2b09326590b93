//! These types hold the worker's replies, each beside the text that it is about.

use std::sync::Arc;

use ledger_core::syntax::{Source, Sources, Span};
use ledger_tools::timeline::source::play_for;
use ledger_tools::timeline::view::Summary;
use ledger_worker::protocol::{Covered, Job, PlayHead, Problem, Recorded};

pub struct Problems {
    pub job: Arc<Job>,
    pub list: Vec<Problem>,
    /// This says whether the job had a play that could run.
    pub runs: bool,
}

#[derive(Default)]
pub struct Run {
    pub id: u32,
    pub summary: Summary,
    /// This is the text that every span of this run points into.
    pub sources: Sources,
    pub pools: Vec<String>,
    pub plays: Vec<PlayHead>,
    pub play: u32,
    /// This says which run of a trial it is, in words.
    pub sample: String,
    pub job: Arc<Job>,
}

impl Run {
    pub fn new(job: Arc<Job>, recorded: Recorded) -> Self {
        let Recorded { paths, pools, plays, play, sample, summary, .. } = recorded;
        let mut sources = Sources::default();
        for path in paths {
            let text = job.files.get(&path).cloned().unwrap_or_default();
            sources.add(Source::new(path, text));
        }
        Self { id: job.id, summary, sources, pools, plays, play, sample, job }
    }

    /// Says where a span is, such as `dodge.ledger:30`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.sources.path(span), self.sources.line(span))
    }

    /// Gives the play to show for a byte of the play's file.
    pub fn play_at(&self, offset: u32) -> Option<u32> {
        play_for(self.job.files.get(&self.job.play_file)?, offset, self.play)
    }
}

/// An overlay is a set of marks on the rules, with the text that they are about.
pub struct Overlay {
    pub job: Arc<Job>,
    pub marks: Vec<OverlayMark>,
}

/// This gives a class to some bytes of a file, and a sentence to show on hover.
pub struct OverlayMark {
    pub path: String,
    pub bytes: [u32; 2],
    pub class: &'static str,
    pub title: String,
}

impl Overlay {
    /// Marks the text of each line that no test ran.
    pub fn of_unrun(job: Arc<Job>, covered: &Covered) -> Self {
        let mut marks = Vec::new();
        for (path, text) in &job.files {
            let (unrun, mut end) = (covered.unrun.get(path).map_or(&[][..], Vec::as_slice), 0);
            for (number, line) in (1..).zip(text.split_inclusive('\n')).filter(|_| !unrun.is_empty()) {
                end += line.len();
                if unrun.binary_search(&number).is_ok() {
                    let start = end - line.trim_start().len();
                    let bytes = [start, start + line.trim().len()].map(|byte| byte as u32);
                    let title = "No play, trial or search runs this line".to_owned();
                    marks.push(OverlayMark { path: path.clone(), bytes, class: "code-unrun", title });
                }
            }
        }
        Self { job, marks }
    }
}
