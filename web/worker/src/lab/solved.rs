//! This module writes the value that a `solve` found in the place of its constant or cell.

use ledger_core::catalog::{Input, Trial};
use ledger_core::check::{Compilation, check};
use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::play::TrialPlan;

use crate::protocol::{Edit, Job};

/// A row may end this many cells before the one to be written.
const MAX_MISSING_CELLS: usize = 8;

/// Gives the edit for the setting that is a job's sample, after a phrase that says what it does.
///
/// How a value must be spelt depends on the sheet, and a row may stop short of the cell. So each spelling is compiled,
/// and the first that gives the name that value is taken.
pub fn write_solved(job: &Job) -> Result<(String, Edit), String> {
    const NO_PLACE: &str = "The rules have no place for this value";
    let compilation = check(&job.play_file, &job.files);
    let (trial, input) = solved(&compilation, job.play).ok_or(NO_PLACE)?;
    let plan = TrialPlan::of(&compilation, job.play as usize).ok_or(NO_PLACE)?;
    let (solve, span) = trial.solve.as_ref().zip(input.value_span).ok_or(NO_PLACE)?;
    let step = job.sample.combination / plan.combinations() as u32 % solve.grid.count;
    let (name, text, wanted) = (&input.name, solve.grid.text(step), Some(solve.grid.value(step)));
    if input.value == wanted {
        return Err(format!("{name} is {text} already"));
    }
    let path = compilation.sources.path(span);
    let old = job.files.get(path).ok_or(NO_PLACE)?;
    let (before, after) = old.get(..span.start as usize).zip(old.get(span.end as usize..)).ok_or(NO_PLACE)?;
    let mut files = job.files.clone();
    let fits = |spelling: &String| {
        files.insert(path.to_owned(), format!("{before}{spelling}{after}"));
        solved(&check(&job.play_file, &files), job.play).is_some_and(|(_, input)| input.value == wanted)
    };
    let Some(spelling) = spellings(&text, path, old, span.start == span.end).into_iter().find(fits) else {
        return Err(format!("The rules would not compile with {text} written there"));
    };
    let edit = Edit { path: path.to_owned(), range: span.start..span.end, text: spelling };
    Ok((format!("Set {name} to {text}"), edit))
}

/// Gives the trial at this place in a file, and the name that it solves for.
fn solved(compilation: &Compilation, play: u32) -> Option<(&Trial, &Input)> {
    let trial = compilation.plays.as_ref()?.get(play as usize)?.trial.as_ref()?;
    Some((trial, trial.inputs.get(trial.solve.as_ref()?.input)?))
}

/// Lists the ways in which a value might be written in a file, likeliest first.
fn spellings(value: &str, path: &str, file: &str, is_blank: bool) -> Vec<String> {
    let separators = if is_sheet(path) { &[",", ";", "\t"][..] } else { &[" | "] };
    let mut marks = vec![value.to_owned()];
    if is_sheet(path) && value.contains('.') {
        let has_semicolons = file.lines().next().is_some_and(|header| header.contains(';'));
        marks.insert(usize::from(!has_semicolons), value.replace('.', ","));
        // In a sheet of commas, a second mark would start a new cell.
        marks.truncate(if file.contains(';') { 2 } else { 1 });
    }
    let mut all = marks.clone();
    for missing in (1..=MAX_MISSING_CELLS).filter(|_| is_blank) {
        for separator in
            separators.iter().filter(|separator| file.contains(separator.trim_matches(' ')) || !is_sheet(path))
        {
            all.extend(marks.iter().map(|value| separator.repeat(missing) + value));
        }
    }
    all
}
