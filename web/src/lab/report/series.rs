//! This module draws a measure that is a series, in the chosen combination.

use ledger_tools::play::{MeasureUnit, SeriesPoint};

use super::ReportView;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{INTERVAL, figure, folded, range, table, value};
use crate::lab::{charts, grouped};

/// The table lists no more than this many of the times that the chart has.
const MAX_ROWS: usize = 21;

impl ReportView<'_> {
    pub(super) fn series(&self) -> Option<Node> {
        let (now, unit) = (self.now(self.chosen)?, self.unit);
        let then = self.then(self.chosen).map_or(&[][..], |then| &then.series);
        let (last, runs) = (now.series.len().checked_sub(1)?, self.trial.combinations[self.chosen].runs);
        let title = format!("{} over time", now.name);
        let note = match unit {
            _ if now.count == 1 => "in one run",
            MeasureUnit::Share => "the mean, in its 95% interval",
            _ => "the mean, in a band that holds nine runs in ten",
        };
        let note = format!("{note}{}", if then.is_empty() { "" } else { "; dashed: pinned" });
        let chart = charts::band(&now.series, then, unit, &format!("{title}. The figures are listed below."))?;

        let starts_late = now.series.iter().any(|point| point.count < runs);
        let row = |(_, point): (usize, &SeriesPoint)| {
            let cells = vec![
                Some(value(point.seconds, MeasureUnit::Seconds)),
                Some(value(point.mean, unit)),
                point.interval.map(|ends| range(ends, unit)),
                (point.count > 1 && unit != MeasureUnit::Share).then(|| range(point.band, unit)),
                starts_late.then(|| span("", &grouped(point.count.into()))),
            ];
            (html("tr", ""), cells)
        };
        let stride = last.div_ceil(MAX_ROWS - 1).max(1);
        let rows = now.series.iter().enumerate().filter(|(index, _)| index % stride == 0 || *index == last).map(row);
        let table = table(&title, &["Time", "Mean", INTERVAL, "p5 to p95", "Recorded"], rows.collect());
        Some(figure(&title, &note).with("class", "lab-series").child(chart).child(folded("series", "Figures", table)))
    }
}
