//! This module draws what the edits since the pin have done to the tests, the measures and the rules.

use ledger_tools::balance::{MeasureDifference, PatchReport, TestName, TestProblem};
use ledger_tools::play::MeasureUnit;

use super::{MAX_ITEMS, left_out, list};
use crate::lab::Lab;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{INTERVAL, difference_cells, figure, setting, signed, table, value};

pub fn draw(lab: Lab, report: &PatchReport, body: &Node) {
    body.add(problems(lab, "lab-troubles", "Now failing", &report.failing));
    body.add(problems(lab, "lab-unmet", "Not compared", &report.not_compared));
    if !report.measures.is_empty() {
        let titles = ["Measure", "Pinned", "Now", "Relative", "Change", INTERVAL, "Pairs"];
        let table = table("Measures", &titles, report.measures.iter().take(MAX_ITEMS).map(row).collect());
        body.add(
            figure("Measures", "each run against the same seed's").with("class", "lab-changes lab-wide").child(table),
        );
        left_out(report.measures.len()).into_iter().for_each(|note| body.add(note));
    }
    if !report.changes.is_empty() {
        let changes = report.changes.iter().map(|it| (it.words(|code| format!("`{code}`")), it.file.as_str(), it.line));
        body.add(figure("Rules", "").with("class", "lab-wide").child(list(lab, "lab-list", "change", changes)));
    }
}

fn problems(lab: Lab, class: &str, heading: &str, problems: &[TestProblem]) -> Node {
    let items = problems.iter().map(|TestProblem { test: TestName { title, file, line }, message }| {
        let title = title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
        (format!("{heading}: {title}{message}"), file.as_str(), *line)
    });
    list(lab, class, class, items)
}

fn row((trial, measure): &(TestName, MeasureDifference)) -> (Node, Vec<Option<Node>>) {
    let &MeasureDifference { difference, unit, .. } = measure;
    let comma = if measure.varied.is_empty() { "" } else { ", " };
    let of = format!(" {}{comma}{}", trial.title.as_deref().unwrap_or_default(), setting(&measure.varied));
    let cells = [
        Some(html("div", "lab-subject").child(span("lab-key", &measure.name)).child(span("muted", &of))),
        difference.map(|it| value(it.before, unit)),
        difference.map(|it| value(it.after, unit)),
        measure.relative().map(|share| signed(share, MeasureUnit::Share)),
    ];
    (html("tr", ""), cells.into_iter().chain(difference_cells(difference, unit)).collect())
}
