//! This module writes a trial's report for people: its tables, each `until` that was not met, and its failures.

use anyhow::Result;
use ledger_tools::play::Totals;

use super::Simulated;
use super::tables;
use crate::output::{FAINT, Output, STRONG, counted, marked, printable};
use crate::running::Status;
use crate::running::text::varied;

pub fn write(trial: &Simulated, output: &mut Output) {
    let Simulated { test, combinations, .. } = trial;
    let Some(runs) = combinations.iter().map(|report| report.runs).max() else { return };
    let each = if combinations.len() > 1 {
        format!(" for each of {} combinations", combinations.len())
    } else {
        String::new()
    };
    let about = format!("{}, {}{each}", printable(&test.compilation.path), counted(runs, "run"));
    output.line(format_args!("{STRONG}{}{STRONG:#} {FAINT}({about}){FAINT:#}\n", printable(&test.script.title)));

    tables::of(combinations).iter().for_each(|table| table.write(output));
    write_unmet(trial, output);
    let mut has_failures = false;
    for failure in trial.failures() {
        has_failures = true;
        output.line(failure + "\n");
    }
    if has_failures && trial.passed() {
        output.line("note: `overall` was written for another number of runs, so this does not fail the trial\n");
    }
    output.show();
}

pub fn finish(trials: &[Simulated], mut output: Output) -> Result<()> {
    let mut totals = Totals::default();
    trials.iter().for_each(|trial| totals.add_trial(trial.passed()));
    let status = Status { totals, broken_files: 0 };
    output.line(marked(status.passed(), status.summary()));
    output.finish()
}

/// Says how many runs used all the time of each `advance ... until`, since what they then measured is cut off.
fn write_unmet(Simulated { test, combinations, .. }: &Simulated, output: &mut Output) {
    for report in combinations {
        let label =
            Some(varied(&report.values())).filter(|label| !label.is_empty()).map(|label| format!("with {label}, "));
        for &(span, runs) in &report.unmet_lines {
            let (sources, of) = (&test.compilation.sources, counted(report.runs, "run"));
            output.line(format_args!(
                "note: {}{runs} of {of} reached the end of `{}` with its condition still false (line {})",
                label.as_deref().unwrap_or_default(),
                printable(sources.text(span)),
                sources.line(span),
            ));
        }
    }
    if combinations.iter().any(|report| report.unmet_runs > 0) {
        output.line("");
    }
}
