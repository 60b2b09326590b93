//! This module finds the lines of the rules that no test runs, a slice at a time.

use ledger_core::syntax::FileKind;
use ledger_tools::balance::{Coverage, PlayFile};

use crate::file_tester::FileTester;
use crate::protocol::{Covered, Job};
use crate::study::paths_of;

/// A coverage tester runs every play file's tests again, under rules that are compiled with markers.
pub struct CoverageTester {
    job: Job,
    /// These play files have not been started.
    waiting: Vec<String>,
    current: Option<(PlayFile, FileTester)>,
    coverage: Coverage,
    /// This is false once a file has errors or a test too long to try, since a line may then be run after all.
    is_complete: bool,
}

impl CoverageTester {
    pub fn new(job: Job) -> Self {
        let waiting = paths_of(&job.files, FileKind::Play).map(str::to_owned).collect();
        Self { job, waiting, current: None, coverage: Coverage::default(), is_complete: true }
    }

    /// Does about this much work, and gives the result once there is no more.
    pub fn work(&mut self, work: u64) -> Option<Covered> {
        if let Some((file, tester)) = self.current.take_if(|(_, tester)| tester.is_finished()) {
            self.is_complete = tester.results().verdict.left_out.is_empty();
            self.coverage.add_test(&file);
        } else if let Some((_, tester)) = &mut self.current {
            tester.work(work);
        } else if let Some(path) = self.waiting.pop().filter(|_| self.is_complete) {
            self.start(&path);
        } else {
            let files = std::mem::take(&mut self.coverage).report().files.into_iter().filter(|_| self.is_complete);
            let unrun =
                files.map(|it| (it.file, it.lines.iter().filter(|it| it.tests == 0).map(|it| it.line).collect()));
            return Some(Covered { job: self.job.id, unrun: unrun.collect() });
        }
        None
    }

    fn start(&mut self, path: &str) {
        match PlayFile::read(path, &self.job.files) {
            // Rules that have no test yet would be dim from top to bottom.
            Ok(file) if file.compilation.plays.as_ref().is_none_or(|plays| plays.is_empty()) => {}
            Ok(file) => {
                self.coverage.add_file(&file);
                let tester = FileTester::new(file.traced.clone());
                self.current = Some((file, tester));
            }
            Err(_) => self.is_complete = false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &str = "ability One\n  add Power 1\nability Two\n  add Power 2\nstat Power\narchetype Hero\n";

    fn unrun(plays: &[&str]) -> Vec<u32> {
        let plays =
            plays.iter().enumerate().map(|(at, text)| (format!("{at}.play"), format!("catalog a.ledger\n{text}")));
        let files = plays.chain([("a.ledger".to_owned(), RULES.to_owned())]).collect();
        let mut tester = CoverageTester::new(Job { files, ..Job::default() });
        let covered = std::iter::repeat_with(|| tester.work(100_000)).flatten().next().unwrap();
        covered.unrun.get("a.ledger").cloned().unwrap_or_default()
    }

    #[test]
    fn a_line_counts_as_run_if_any_test_of_any_file_runs_it() {
        let one = "play \"p\"\n  make h Hero\n  trigger h One\n";
        let two = "trial \"t\" runs 2\n  make h Hero\n  trigger h Two\n";
        assert_eq!(unrun(&[one]), [4]);
        assert_eq!(unrun(&[two]), [2]);
        assert!(unrun(&[one, two]).is_empty());
    }

    #[test]
    fn nothing_is_claimed_with_no_test_or_with_a_file_that_cannot_run() {
        assert!(unrun(&[""]).is_empty());
        assert!(unrun(&["play \"p\"\n  make h Hero\n", "play \"q\"\n  make h Nobody\n"]).is_empty());
    }
}
