//! This module writes a trial's statistics, for people: a table and histograms for each measure, then damage by source.

use anyhow::Result;
use ledger_tools::play::{Bucket, CombinationReport, MeasureReport, MeasureUnit, Totals};

use super::{Simulated, float};
use crate::output::{FAINT, Output, STRONG, counted, marked, printable};
use crate::running::Status;
use crate::running::text::varied;

const SHOWN_PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub fn write(trial: &Simulated, output: &mut Output) {
    let Simulated { test, combinations, .. } = trial;
    let Some(first) = combinations.first() else { return };
    let each = if combinations.len() > 1 {
        format!(" for each of {} combinations", combinations.len())
    } else {
        String::new()
    };
    let about = format!("{}, {}{each}", printable(&test.compilation.path), counted(first.runs, "run"));
    output.line(format_args!("{STRONG}{}{STRONG:#} {FAINT}({about}){FAINT:#}\n", printable(&test.script.title)));

    for (index, measure) in first.measures.iter().enumerate() {
        let rows = combinations.iter().filter_map(|report| Some(measure_row(report, report.measures.get(index)?)));
        write_table(measure_head(measure), rows.collect(), output);
    }
    let damage: Vec<_> = combinations.iter().flat_map(damage_rows).collect();
    if !damage.is_empty() {
        write_table(["damage", "a run", "share", "source"].map(str::to_owned).into(), damage, output);
    }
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

fn measure_head(measure: &MeasureReport) -> Vec<String> {
    let mut head = vec![measure.name.clone(), "mean".to_owned(), "95% interval".to_owned()];
    if measure.unit != MeasureUnit::Share {
        head.extend(SHOWN_PERCENTILES.map(|percent| format!("p{percent}")));
    }
    head.push("histogram".to_owned());
    head
}

fn measure_row(report: &CombinationReport, measure: &MeasureReport) -> Vec<String> {
    let mut row = vec![varied(&report.varied)];
    if measure.count == 0 {
        row.resize(measure_head(measure).len() - 1, "-".to_owned());
        row.push("no run measured it".to_owned());
        return row;
    }
    let show = |value| measure.unit.show(value);
    let [low, high] = measure.interval.map(show);
    row.extend([show(measure.mean), format!("{low} to {high}")]);
    if measure.unit != MeasureUnit::Share {
        let shown = measure.percentiles.iter().filter(|(percent, _)| SHOWN_PERCENTILES.contains(percent));
        row.extend(shown.map(|&(_, value)| show(value)));
    }
    let some =
        if measure.count < report.runs { format!("  (in {})", counted(measure.count, "run")) } else { String::new() };
    row.push(format!("{} {} {}{some}", show(measure.lowest), bars(&measure.histogram), show(measure.highest)));
    row
}

fn damage_rows(report: &CombinationReport) -> impl Iterator<Item = Vec<String>> {
    let total: f64 = report.damage.iter().map(|share| float(share.mean)).sum();
    report.damage.iter().enumerate().map(move |(index, share)| {
        vec![
            if index == 0 { varied(&report.varied) } else { String::new() },
            MeasureUnit::Number.show(share.mean),
            format!("{:.1}%", 100.0 * float(share.mean) / total.max(f64::MIN_POSITIVE)),
            format!("{}: {}", share.source, share.by),
        ]
    })
}

/// Draws a histogram. An empty bucket is a gap, and any other shows at least the lowest bar.
fn bars(buckets: &[Bucket]) -> String {
    let tallest = buckets.iter().map(|bucket| bucket.count as usize).max().unwrap_or(1);
    let height = |bucket: &Bucket| (bucket.count as usize * BARS.len()).div_ceil(tallest.max(1));
    buckets.iter().map(|bucket| height(bucket).checked_sub(1).map_or(' ', |level| BARS[level])).collect()
}

/// Writes a table whose first and last columns hold words, and whose others hold numbers.
fn write_table(head: Vec<String>, rows: Vec<Vec<String>>, output: &mut Output) {
    let width = |column: usize| rows.iter().chain([&head]).map(|row| row[column].chars().count()).max().unwrap_or(0);
    // A format's width is 16 bits, and a line this long has no use for more.
    let widths: Vec<_> = (0..head.len()).map(|column| width(column).min(200)).collect();
    let line = |row: &[String]| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match column {
            0 => format!("  {cell:width$}"),
            _ if column + 1 == row.len() => format!("  {cell}"),
            _ => format!("  {cell:>width$}"),
        });
        cells.collect::<String>()
    };
    output.line(format_args!("{STRONG}{}{STRONG:#}", line(&head)));
    rows.iter().for_each(|row| output.line(line(row)));
    output.line("");
}
