//! This module ranks what each `weigh` does to a measure in the chosen combination.

use ledger_tools::play::Weight;

use super::ReportView;
use crate::lab::charts;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{INTERVAL, difference_cells, figure, table, varied};

impl ReportView<'_> {
    pub(super) fn weights(&self) -> Option<Node> {
        let report = &self.trial.combinations[self.chosen];
        let measure = report.measures.get(self.measure).filter(|measure| !measure.weights.is_empty())?;
        let differences: Vec<_> = measure.weights.iter().map(|weight| weight.difference).collect();
        let row = |(Weight { name, base, step, difference, .. }, bar): (&Weight, Node)| {
            let label = html("span", "lab-name").child(span("lab-key", name));
            let label = label.child(span("muted", &format!(" from {base} by {step}")));
            (
                html("tr", ""),
                [Some(label), Some(bar)].into_iter().chain(difference_cells(*difference, self.unit)).collect(),
            )
        };
        let rows = measure.weights.iter().zip(charts::difference_bars(&differences)).map(row).collect();
        let title = format!("Weights on {}", measure.name);
        let table = table(&title, &["Raised", "Effect", "Change", INTERVAL, "Pairs"], rows);
        Some(figure(&title, &varied(report)).with("class", "lab-weights").child(table))
    }
}
