//! Checks a job's files, and puts what is wrong in the page's terms.

use ledger_core::check::{Compilation, check_together};
use ledger_core::syntax::sheet::is_sheet;
use ledger_core::syntax::{Diagnostic, Sources};

use crate::protocol::{Edit, Fix, Job, Problem};

/// Gives the problems and the compilation of every file. A sheet is checked as part of the catalog that reads it.
pub fn check(job: &Job) -> (Vec<Problem>, Vec<Compilation>) {
    let paths: Vec<_> = job.files.keys().map(String::as_str).filter(|path| !is_sheet(path)).collect();
    let compilations = check_together(&paths, &job.files);
    let problems = compilations.iter().flat_map(|compilation| {
        compilation.diagnostics.iter().map(|diagnostic| problem(diagnostic, &compilation.sources))
    });
    (problems.collect(), compilations)
}

/// Compiles a job's play file along with the others, so that its spans name the same files as those of the page's run.
pub fn check_open_file(job: &Job) -> Option<Compilation> {
    check(job).1.into_iter().find(|compilation| compilation.path == job.play_file)
}

fn problem(diagnostic: &Diagnostic, sources: &Sources) -> Problem {
    let Diagnostic { message, span, labels, hints, fix, .. } = diagnostic;
    let elsewhere = labels
        .iter()
        .map(|label| format!("{}:{}: {}", sources.path(label.span), sources.line(label.span), label.message));
    let fix = fix.as_ref().map(|fix| {
        let edits = fix.edits.iter().map(|edit| Edit {
            path: sources.path(edit.span).to_owned(),
            range: edit.span.start..edit.span.end,
            text: edit.text.clone(),
        });
        Fix { title: fix.title.clone(), edits: edits.collect() }
    });
    Problem {
        path: sources.path(*span).to_owned(),
        range: span.start..span.end,
        is_error: diagnostic.is_error(),
        message: message.clone(),
        hints: elsewhere.chain(hints.iter().cloned()).collect(),
        fix,
    }
}
