//! This module writes what the Lab has found into the files. Each edit is one undo, which a banner offers.

use ledger_worker::protocol::{Edit, Job, Question, Response, Sample};
use ledger_worker::study::Finding;

use super::studies::Studied;
use crate::state::{App, Run};

const OUTDATED: &str = "The files have been edited since this was found";

/// Gives a solved constant or cell the value that it has in one setting of a trial.
pub fn write_solved(app: App, run: &Run, play: u32, setting: u32) {
    let job = Job { play, sample: Sample { combination: setting, run: 0 }, ..Job::clone(&run.job) };
    let asked_of = run.job.clone();
    app.ask_worker(Question::WriteSolved(job), move |response| match response {
        Response::Solved(Ok((label, edit))) => _ = change(app, &asked_of, label, edit),
        Response::Solved(Err(why)) => app.notify(why),
        _ => {}
    });
}

/// Writes the play that a search found below that search, unless the file has it already, and gives its place there.
pub fn keep_found(app: App, Studied { run, finding }: &Studied, search: u32) -> Option<u32> {
    let Ok(Finding::Search(report, _)) = finding else { return None };
    let (found, path) = (report.play()?, &run.job.play_file);
    let (text, at) = (found.text.trim_end(), found.search_end);
    if let Some(start) = run.job.files.get(path)?.find(text) {
        return run.play_at(start as u32);
    }
    let edit = Edit { path: path.clone(), range: at..at, text: format!("\n\n{text}") };
    change(app, &run.job, "Added the play that the search found".to_owned(), edit).then_some(search + 1)
}

/// Makes an edit that is measured in a job's text, and says whether it did. It does not if the text has moved on.
fn change(app: App, job: &Job, label: String, edit: Edit) -> bool {
    let before = app.snapshot();
    if before.files != job.files {
        app.notify(OUTDATED);
        return false;
    }
    app.apply(&[edit]);
    app.record_change(label, before);
    true
}
