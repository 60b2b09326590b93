//! This module writes trials' statistics as one table, with a row for each measure, histogram bucket and source of
//! damage.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use ledger_tools::play::{CombinationReport, MeasureReport};

use super::{Simulated, unit_name};
use crate::output;
use crate::spreadsheet::{text_cell, value_cell};

/// These follow `file`, `trial` and a column for each `vary` name.
const COLUMNS: &str =
    "kind name unit count mean mean_low mean_high deviation lowest p1 p5 p25 p50 p75 p95 p99 highest from below source";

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

fn rows(report: &CombinationReport) -> impl Iterator<Item = Row> {
    let damage = report.damage.iter().map(|share| {
        let (name, source) = (text_cell(&share.by), text_cell(&share.source));
        row([("kind", "damage".to_owned()), ("name", name), ("mean", share.mean.to_string()), ("source", source)])
    });
    report.measures.iter().map(measure_row).chain(damage).chain(report.measures.iter().flat_map(bucket_rows))
}

fn measure_row(measure: &MeasureReport) -> Row {
    let mut cells = start_row("measure", measure, measure.count);
    if measure.count > 0 {
        let [low, high] = measure.interval;
        let MeasureReport { mean, deviation, lowest, highest, .. } = *measure;
        cells.extend(row([("mean", mean), ("mean_low", low), ("mean_high", high), ("deviation", deviation)]));
        cells.extend(row([("lowest", lowest), ("highest", highest)]));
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
        ("unit", unit_name(measure)),
        ("count", &count.to_string()),
    ])
}

fn row<const N: usize>(cells: [(&str, impl ToString); N]) -> Row {
    cells.into_iter().map(|(column, value)| (column.to_owned(), value.to_string())).collect()
}
