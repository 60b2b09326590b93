//! This module draws a measure's figures as a table, with a row for each combination.

use ledger_tools::play::{CombinationReport, MeasureUnit};

use super::ReportView;
use crate::icon::{CHECK, CROSS};
use crate::lab::dom::{Node, html, icon, span};
use crate::lab::figures::{INTERVAL, range, table, value};
use crate::lab::{Action, grouped};

const PERCENTILES: [u8; 3] = [5, 50, 95];
/// The table shows this many combinations at a time, since all of it is drawn again on every click.
const MAX_ROWS: usize = 400;

impl ReportView<'_> {
    pub(super) fn table(&self, name: &str) -> Node {
        let reports = &self.trial.combinations;
        let names: Vec<_> = self.trial.varies.iter().map(|(name, _)| name.as_str()).collect();
        let solved = reports.iter().find_map(|report| report.solve.as_ref()).map_or("", |solve| &solve.name);
        let titles = [&names.join(", "), solved, "Mean", "Change", INTERVAL, "p5", "p50", "p95", "Recorded", "Cut off"];
        let is_short = |(at, report): (_, &CombinationReport)| self.now(at).map_or(0, |now| now.count) < report.runs;
        let shows_counts = !name.is_empty() && reports.iter().enumerate().any(is_short);
        let shows_unmet = reports.iter().any(|report| report.unmet_runs > 0);

        let first_row = self.chosen / MAX_ROWS * MAX_ROWS;
        let has_expectations = !self.trial.passed() || !self.trial.passed_lines.is_empty();
        let row = |(combination, report): (usize, &CombinationReport)| {
            let now = self.now(combination);
            let mut cells = vec![
                Some(self.row_label(combination, has_expectations)),
                report.solve.as_ref().and_then(|solve| solve.taken()).map(|taken| span("lab-key", &taken.text)),
                now.map(|now| html("span", "lab-key").child(value(now.mean, self.unit))),
                self.change(combination),
                now.filter(|now| now.count > 1).map(|now| range(now.interval, now.unit)),
            ];
            // A truth's percentiles are all 0 or 1.
            let percentiles = now.filter(|now| now.unit != MeasureUnit::Share).map_or(&[][..], |now| &now.percentiles);
            cells.extend(PERCENTILES.map(|percent| {
                percentiles.iter().find(|(own, _)| *own == percent).map(|&(_, number)| value(number, self.unit))
            }));
            let counts = [(shows_counts, now.map_or(0, |now| now.count)), (shows_unmet, report.unmet_runs)];
            cells.extend(counts.map(|(is_shown, count)| is_shown.then(|| span("", &grouped(count.into())))));
            // Choosing a radio button by key clicks it too.
            (self.lab.on("click", Action::ShowCombination(combination), html("tr", "")), cells)
        };
        let rows = reports.iter().enumerate().skip(first_row).take(MAX_ROWS).map(row).collect();
        let frame = html("div", "lab-table");
        if reports.len() > MAX_ROWS {
            frame.add(self.pager(first_row, reports.len()));
        }
        frame.child(table(&format!("{name} for each combination"), &titles, rows))
    }

    /// Draws a combination's radio button and values, and whether it passes.
    fn row_label(&self, combination: usize, has_expectations: bool) -> Node {
        let report = &self.trial.combinations[combination];
        let values: Vec<_> = report.varied.iter().map(|(_, value)| value.as_str()).collect();
        let radio = html("input", "").with("type", "radio").with("name", "combination");
        let radio = radio.with("id", &format!("lab-row-{combination}")).flag("checked", combination == self.chosen);
        let label = html("label", "").child(radio).text(&values.join(", "));
        if has_expectations {
            let (class, path, word) =
                if report.passed() { ("good", CHECK, " passes") } else { ("bad", CROSS, " fails") };
            label.add(html("span", class).child(icon(path)).child(span("visually-hidden", word)));
        }
        label
    }

    /// Draws the controls of a table that is too long to show at once.
    fn pager(&self, first_row: usize, count: usize) -> Node {
        let end = count.min(first_row + MAX_ROWS);
        let turn = |name: &str, to: usize, is_possible: bool| {
            self.lab.button(name, "button small", Action::ShowCombination(to)).text(name).flag("disabled", !is_possible)
        };
        let [from, to, all] = [first_row + 1, end, count].map(|number| grouped(number as u64));
        html("div", "lab-pager")
            .child(span("muted", &format!("Combinations {from} to {to} of {all}")))
            .child(turn("Previous", first_row.saturating_sub(MAX_ROWS), first_row > 0))
            .child(turn("Next", end, end < count))
    }
}
