//! This module runs the plays and trials of every play file in a project, for the marks and the status line.

use std::collections::{BTreeMap, VecDeque};

use ledger_core::check::Compilation;
use ledger_core::syntax::Sources;

use crate::file_tester::{FileTester, TestedFile};
use crate::protocol::{Job, Verdict};

/// A project tester works through a job's play files, the open one first.
///
/// It lasts from job to job, and does not run a file again while its text and its catalog's are unchanged.
#[derive(Default)]
pub struct ProjectTester {
    job: u32,
    open_file: String,
    waiting: VecDeque<FileTester>,
    /// These are the latest results of each file. Those of a file that is waiting are of older text.
    tested: BTreeMap<String, TestedFile>,
}

impl ProjectTester {
    /// Drops what is left of the last job, and takes up this one. A file with errors has nothing to run.
    pub fn start(&mut self, job: &Job, mut compilations: Vec<Compilation>) {
        compilations.retain(|compilation| compilation.plays.is_some());
        self.tested.retain(|path, _| compilations.iter().any(|compilation| compilation.path == *path));
        compilations
            .retain(|new| self.tested.get(&new.path).is_none_or(|old| !is_same_text(&old.sources, &new.sources)));
        let (open, others): (Vec<_>, _) = compilations.into_iter().partition(|file| file.path == job.play_file);
        self.waiting = open.into_iter().chain(others).map(FileTester::new).collect();
        (self.job, self.open_file) = (job.id, job.play_file.clone());
    }

    /// Does about this much work. It gives a verdict when the open file's plays have ended, when its trials have, and
    /// when every file has.
    pub fn work(&mut self, work: u64) -> Option<Verdict> {
        let Some(file) = self.waiting.front_mut() else { return Some(self.verdict()) };
        let had_plays = file.has_plays_to_run();
        file.work(work);
        let has_news = file.path() == self.open_file && (file.is_finished() || had_plays != file.has_plays_to_run());
        if file.is_finished() {
            self.tested.insert(file.path().to_owned(), file.results());
            self.waiting.pop_front();
        }
        (has_news || self.waiting.is_empty()).then(|| self.verdict())
    }

    /// Gives the verdict so far, if it already has the open file's marks and other files are still to run.
    pub fn early_verdict(&self) -> Option<Verdict> {
        self.waiting.front().filter(|file| file.path() != self.open_file).map(|_| self.verdict())
    }

    fn verdict(&self) -> Verdict {
        let marks = match self.waiting.front().filter(|file| file.path() == self.open_file) {
            Some(file) => file.results().marks,
            None => self.tested.get(&self.open_file).map(|file| file.marks.clone()).unwrap_or_default(),
        };
        let files = self.tested.values().map(|file| file.verdict.clone()).collect();
        Verdict { job: self.job, marks, files, complete: self.waiting.is_empty() }
    }
}

fn is_same_text(old: &Sources, new: &Sources) -> bool {
    let [old, new] = [old, new].map(|sources| sources.iter().map(|(_, source)| (&source.path, &source.text)));
    old.eq(new)
}

#[cfg(test)]
mod tests {
    use crate::Session;
    use crate::protocol::{Job, Reply, Request, Verdict};

    const RULES: &str = "const Answer = 1\n";
    const RIGHT: &str = "catalog a.ledger\nplay \"p\"\n  expect Answer = 1\n";
    const WRONG: &str = "catalog a.ledger\nplay \"p\"\n  expect Answer = 2\n  expect Answer = 3\n";

    /// The last verdict of a job whose open file is `a.play`, and how many slices it took.
    fn test(session: &mut Session, files: &[(&str, &str)]) -> (Verdict, usize) {
        let files = files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect();
        session.receive(Request::Run(Job { files, play_file: "a.play".to_owned(), ..Job::default() }));
        let replies: Vec<_> = std::iter::from_fn(|| session.is_busy().then(|| session.work())).collect();
        let Some(Some(Reply::Tested(verdict))) = replies.last() else { panic!("{replies:?}") };
        assert!(verdict.complete);
        (verdict.clone(), replies.len())
    }

    #[test]
    fn the_verdict_follows_every_file_as_it_is_edited_and_removed() {
        let mut session = Session::default();
        let mut summary = |files: &[_]| test(&mut session, files).0.summary();
        let (rules, open) = (("a.ledger", RULES), ("a.play", RIGHT));
        assert_eq!(summary(&[rules, open, ("b.play", WRONG)]), "2 plays, 3 steps, 1 failing");
        assert_eq!(summary(&[rules, open, ("b.play", RIGHT)]), "2 plays, 2 steps, all passing");
        assert_eq!(
            summary(&[("a.ledger", "const Answer = 4\n"), open, ("b.play", RIGHT)]),
            "2 plays, 2 steps, 2 failing"
        );
        assert_eq!(summary(&[rules, open]), "1 play, 1 step, all passing");
        assert_eq!(
            summary(&[rules, ("a.play", "catalog a.ledger\n"), ("b.play", WRONG)]),
            "1 play, 2 steps, 1 failing"
        );
    }

    #[test]
    fn a_file_whose_text_is_unchanged_is_not_run_again() {
        let long = "catalog a.ledger\ntrial \"t\" runs 20000\n  measure m = 1\n";
        let mut session = Session::default();
        let (first, slices) = test(&mut session, &[("a.ledger", RULES), ("a.play", WRONG), ("b.play", long)]);
        let (again, slices_again) = test(&mut session, &[("a.ledger", RULES), ("a.play", WRONG), ("b.play", long)]);
        assert_eq!((&again, again.marks.len()), (&first, 2));
        assert!(slices > 100 && slices_again < 5, "{slices} and {slices_again}");
    }

    #[test]
    fn a_search_counts_apart_and_marks_its_lines() {
        let search = |most: u32| format!("search \"s\"\n  moves up to 3\n    advance 1s\n  expect now <= {most}s\n");
        let text = format!("{RIGHT}{}{}", search(3), search(2));
        let (verdict, _) = test(&mut Session::default(), &[("a.ledger", RULES), ("a.play", &text)]);
        assert_eq!(verdict.summary(), "1 play, 1 step, 2 searches, 1 failing");
        let failing: Vec<_> = verdict.marks.iter().map(|mark| mark.failure.as_ref().map(|it| it.play)).collect();
        assert_eq!(failing, [None, None, Some(2)]);
    }

    #[test]
    fn a_trial_that_is_too_large_fails_as_it_does_in_the_cli() {
        let huge = "catalog a.ledger\ntrial \"t\" runs 1000000000\n  measure m = 1\n";
        let (verdict, _) = test(&mut Session::default(), &[("a.ledger", RULES), ("a.play", huge)]);
        assert_eq!(verdict.summary(), "1 trial, 1 failing");
        assert!(verdict.marks[0].failure.as_ref().unwrap().message.ends_with("over the limit of 10000000"));
    }
}
