//! This module writes trials' statistics as one table. Its `kind` column says what each row is.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use ledger_core::number::Number;
use ledger_tools::play::{CombinationReport, DamageShare, MeasureReport, SolvePoint, SolveReport, Weight};

use super::{Simulated, unit_name};
use crate::output;
use crate::spreadsheet::{text_cell, value_cell};

/// These follow `file`, `trial` and a column for each `vary` name.
const COLUMNS: &str = "kind name unit count mean mean_low mean_high deviation lowest p1 p5 p25 p50 p75 p95 p99 highest \
                       from below source side ability time input value value_low value_high step";

/// A `Row` holds cells by the name of their column. The other columns are empty.
type Row = BTreeMap<String, String>;

pub fn print(results: &[Simulated]) -> Result<()> {
    let combinations = || results.iter().flat_map(|trial| trial.combinations.iter().map(|report| (trial.test, report)));
    let varied = combinations().flat_map(|(_, report)| &report.varied);
    let varied: BTreeSet<_> = varied.map(|(name, _)| format!("vary_{name}")).collect();
    let columns = ["file", "trial"].into_iter().chain(varied.iter().map(String::as_str)).chain(COLUMNS.split(' '));
    let columns: Vec<&str> = columns.collect();

    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&columns)?;
    for (test, report) in combinations() {
        let mut shared = row([("file", text_cell(&test.compilation.path)), ("trial", text_cell(&test.script.title))]);
        shared.extend(report.varied.iter().map(|(name, value)| (format!("vary_{name}"), value_cell(value))));
        for row in rows(report) {
            let cell = |column: &&str| row.get(*column).or(shared.get(*column)).map_or("", String::as_str);
            writer.write_record(columns.iter().map(cell))?;
        }
    }
    let table = String::from_utf8(writer.into_inner()?)?;
    // Without a byte order mark Excel does not take a file for UTF-8; with one, simple readers stumble.
    output::print_raw(format_args!("{}{}", if table.is_ascii() { "" } else { "\u{feff}" }, table.trim_end()))
}

fn rows(report: &CombinationReport) -> Vec<Row> {
    let measures = || report.measures.iter();
    let mut rows: Vec<Row> = measures().map(measure_row).chain(report.damage.iter().map(damage_row)).collect();
    rows.extend(measures().flat_map(bucket_rows).chain(measures().flat_map(series_rows)));
    rows.extend(measures().flat_map(weight_rows).chain(report.solve.iter().flat_map(solve_rows)));
    rows.extend((report.unmet_runs > 0).then(|| row([("kind", "unmet"), ("count", &report.unmet_runs.to_string())])));
    rows
}

fn damage_row(share: &DamageShare) -> Row {
    let mut cells = row([("kind", "damage"), ("mean", &share.mean.to_string())]);
    let names = [
        ("name", Some(&share.by)),
        ("source", Some(&share.source)),
        ("side", share.side.as_ref()),
        ("ability", share.ability.as_ref()),
    ];
    cells.extend(names.into_iter().filter_map(|(column, name)| Some((column.to_owned(), text_cell(name?)))));
    cells
}

fn series_rows(measure: &MeasureReport) -> impl Iterator<Item = Row> {
    measure.series.iter().map(|point| {
        let mut cells = start_row("series", measure, point.count);
        cells.extend(mean_cells(point.mean, point.interval));
        cells.extend(row([("time", point.seconds), ("p5", point.band[0]), ("p95", point.band[1])]));
        cells
    })
}

fn weight_rows(measure: &MeasureReport) -> impl Iterator<Item = Row> {
    measure.weights.iter().map(|Weight { name, base, step, difference, .. }| {
        let mut cells = start_row("weight", measure, difference.map_or(0, |difference| difference.pairs));
        cells.extend(difference.iter().flat_map(|difference| mean_cells(difference.mean, difference.interval)));
        cells.extend(row([("input", text_cell(name)), ("value", value_cell(base)), ("step", value_cell(step))]));
        cells
    })
}

/// Gives a row for the step that was taken, and then one for each that was tried.
fn solve_rows(solve: &SolveReport) -> impl Iterator<Item = Row> {
    let point_row = |kind: &str, point: &SolvePoint| {
        let mut cells = row([("kind", kind), ("unit", unit_name(solve.statistic_unit))]);
        cells.extend(row([("name", text_cell(&solve.statistic)), ("input", text_cell(&solve.name))]));
        cells.extend(
            row([("value", value_cell(&point.text))]).into_iter().chain(mean_cells(point.statistic, point.interval)),
        );
        cells
    };
    let taken = solve.taken().map(|point| {
        let mut cells = point_row("solved", point);
        let ends =
            solve.solution.and_then(|it| it.plausible).map(|ends| ends.map(|end| value_cell(&solve.points[end].text)));
        cells.extend(ends.into_iter().flat_map(|[low, high]| row([("value_low", low), ("value_high", high)])));
        cells
    });
    taken.into_iter().chain(solve.points.iter().map(move |point| point_row("tried", point)))
}

fn mean_cells(mean: Number, interval: Option<[Number; 2]>) -> Row {
    let ends = interval.into_iter().flat_map(|[low, high]| row([("mean_low", low), ("mean_high", high)]));
    ends.chain(row([("mean", mean)])).collect()
}

fn measure_row(measure: &MeasureReport) -> Row {
    let mut cells = start_row("measure", measure, measure.count);
    if measure.count > 0 {
        let MeasureReport { mean, deviation, lowest, highest, .. } = *measure;
        cells.extend(mean_cells(mean, (measure.count > 1).then_some(measure.interval)));
        cells.extend(row([("deviation", deviation), ("lowest", lowest), ("highest", highest)]));
        cells.extend(measure.percentiles.iter().map(|(percent, value)| (format!("p{percent}"), value.to_string())));
    }
    cells
}

fn bucket_rows(measure: &MeasureReport) -> impl Iterator<Item = Row> {
    measure.histogram.iter().map(|bucket| {
        let mut cells = start_row("bucket", measure, bucket.count);
        cells.extend(row([("from", bucket.low), ("below", bucket.high)]));
        cells
    })
}

/// Starts a row with the cells that say which measure it is about.
fn start_row(kind: &str, measure: &MeasureReport, count: u32) -> Row {
    row([
        ("kind", kind),
        ("name", &text_cell(&measure.name)),
        ("unit", unit_name(measure.unit)),
        ("count", &count.to_string()),
    ])
}

fn row<const N: usize>(cells: [(&str, impl ToString); N]) -> Row {
    cells.into_iter().map(|(column, value)| (column.to_owned(), value.to_string())).collect()
}
