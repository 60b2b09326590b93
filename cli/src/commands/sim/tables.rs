//! This module makes the tables of a trial's report for people. Each is a head, and rows of as many cells.

use ledger_tools::play::{
    Bucket, CombinationReport, DamageShare, MeasureReport, MeasureUnit, SeriesPoint, SolveReport, Weight,
};

use crate::figures::{NONE, figures, float, range};
use crate::output::{counted, printable};
use crate::running::text::varied;
use crate::table::Table;

const SHOWN_PERCENTILES: [u8; 5] = [5, 25, 50, 75, 95];
/// A series is shown at no more than this many times. JSON and CSV have more.
const SHOWN_TIMES: usize = 11;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const INTERVAL: &str = "95% interval";

/// Gives the tables that have any rows, in the order that they are shown.
pub fn of(reports: &[CombinationReport]) -> Vec<Table> {
    let mut tables = Vec::from_iter(solved(reports));
    for (index, first) in reports.iter().take(1).flat_map(|report| report.measures.iter().enumerate()) {
        let measures = || reports.iter().filter_map(move |report| Some((report, report.measures.get(index)?)));
        tables.extend([statistics(first, measures()), series(first, measures()), weights(first, measures())]);
    }
    tables.push(damage(reports));
    tables.retain(|table| !table.rows.is_empty());
    tables.iter_mut().for_each(Table::drop_empty_intervals);
    tables
}

impl Table {
    fn new<const N: usize>(head: [&str; N]) -> Self {
        Self { head: head.map(str::to_owned).into(), rows: Vec::new() }
    }

    /// Adds the rows of one combination, which is named in the first of them.
    fn add(&mut self, report: &CombinationReport, rows: impl IntoIterator<Item = Vec<String>>) {
        let mut label = varied(&report.values());
        self.rows.extend(rows.into_iter().map(|row| [vec![std::mem::take(&mut label)], row].concat()));
    }

    /// Takes out the column of intervals if it has none, as after one run.
    fn drop_empty_intervals(&mut self) {
        if let Some(column) = self.head.iter().position(|title| title == INTERVAL)
            && self.rows.iter().all(|row| row[column] == NONE)
        {
            self.rows.iter_mut().chain([&mut self.head]).for_each(|row| _ = row.remove(column));
        }
    }
}

fn solved(reports: &[CombinationReport]) -> Option<Table> {
    let first = reports.iter().find_map(|report| report.solve.as_ref())?;
    let row = |report: &CombinationReport, solve: &SolveReport| {
        let (unit, taken) = (solve.statistic_unit, solve.taken()?);
        let plausible = solve.solution?.plausible.map(|ends| ends.map(|end| &solve.points[end].text));
        let goal = unit.show(taken.goal);
        let mut note = match plausible {
            Some([low, high]) if low == high => format!("{goal} is in the interval at {low} only"),
            Some([low, high]) => format!("{goal} is in the interval from {low} to {high}"),
            None => format!("the nearest step to {goal}"),
        };
        if taken.failed_runs == 0 && solve.points.iter().any(|point| point.failed_runs > 0) {
            note += "; runs failed at other steps";
        }
        let label = varied(&report.varied);
        Some(vec![label, taken.text.clone(), unit.show(taken.statistic), range(taken.interval, unit), note])
    };
    let mut table = Table::new(["solved", &printable(&first.name), &printable(&first.statistic), INTERVAL, ""]);
    table.rows.extend(reports.iter().filter_map(|report| row(report, report.solve.as_ref()?)));
    Some(table)
}

fn statistics<'a>(
    first: &MeasureReport,
    all: impl Iterator<Item = (&'a CombinationReport, &'a MeasureReport)>,
) -> Table {
    let percentiles = if first.unit == MeasureUnit::Share { &[][..] } else { &SHOWN_PERCENTILES };
    let mut table = Table::new([&first.name, "mean", INTERVAL]);
    table.head.extend(percentiles.iter().map(|percent| format!("p{percent}")).chain(["histogram".to_owned()]));
    for (report, measure) in all {
        let show = |value| measure.unit.show(value);
        let mut row = vec![NONE.to_owned(); 2 + percentiles.len()];
        if measure.count == 0 {
            row.push(if report.runs == 0 { "no run was made" } else { "no run measured it" }.to_owned());
        } else {
            row = vec![show(measure.mean), range((measure.count > 1).then_some(measure.interval), measure.unit)];
            let shown = measure.percentiles.iter().filter(|(percent, _)| percentiles.contains(percent));
            row.extend(shown.map(|&(_, value)| show(value)));
            let some = some_of(measure.count, report.runs);
            row.push(format!("{} {} {}{some}", show(measure.lowest), bars(&measure.histogram), show(measure.highest)));
        }
        table.add(report, [row]);
    }
    table
}

fn series<'a>(first: &MeasureReport, all: impl Iterator<Item = (&'a CombinationReport, &'a MeasureReport)>) -> Table {
    let mut table = Table::new([&format!("{} over time", first.name), "at", "mean", INTERVAL, "p5 to p95"]);
    for (report, MeasureReport { series, unit, .. }) in all {
        let stride = series.len().saturating_sub(1).div_ceil(SHOWN_TIMES - 1).max(1);
        let shown = series.iter().enumerate().filter(|(index, _)| index % stride == 0 || index + 1 == series.len());
        let row = |(_, point): (usize, &SeriesPoint)| {
            let band = range(Some(point.band), *unit) + &some_of(point.count, report.runs);
            vec![MeasureUnit::Seconds.show(point.seconds), unit.show(point.mean), range(point.interval, *unit), band]
        };
        table.add(report, shown.map(row));
    }
    table
}

fn weights<'a>(first: &MeasureReport, all: impl Iterator<Item = (&'a CombinationReport, &'a MeasureReport)>) -> Table {
    let mut table = Table::new([&format!("weights on {}", first.name), "change", INTERVAL, "pairs", "raised"]);
    for (report, &MeasureReport { ref weights, unit, .. }) in all {
        let row = |Weight { name, base, step, difference, .. }: &Weight| {
            let raised = printable(&format!("{name} from {base} by {step}"));
            let is_unclear =
                difference.is_some_and(|it| !it.is_clear() && it.interval.is_some_and(|[low, high]| low < high));
            figures(*difference, unit)
                .into_iter()
                .chain([raised + if is_unclear { "  (unclear)" } else { "" }])
                .collect()
        };
        table.add(report, weights.iter().map(row));
    }
    table
}

fn damage(reports: &[CombinationReport]) -> Table {
    let row = |share: &DamageShare| {
        let source = share.side.iter().fold(share.label(), |label, side| format!("{side} · {label}"));
        vec![MeasureUnit::Number.show(share.mean), format!("{:.1}%", 100.0 * float(share.share)), source]
    };
    let mut table = Table::new(["damage", "a run", "share", "source"]);
    reports.iter().for_each(|report| table.add(report, report.damage.iter().map(row)));
    table
}

/// Says how many runs there were, unless that is all of them.
fn some_of(count: u32, all: u32) -> String {
    if count < all { format!("  (in {})", counted(count, "run")) } else { String::new() }
}

/// Draws a histogram. An empty bucket is a gap, and any other shows at least the lowest bar.
fn bars(buckets: &[Bucket]) -> String {
    let tallest = buckets.iter().map(|bucket| bucket.count as usize).max().unwrap_or(1);
    let height = |bucket: &Bucket| (bucket.count as usize * BARS.len()).div_ceil(tallest.max(1));
    buckets.iter().map(|bucket| height(bucket).checked_sub(1).map_or(' ', |level| BARS[level])).collect()
}
