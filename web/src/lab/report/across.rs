//! This module draws a measure's mean across the combinations: as curves, and as a heat map.

use ledger_tools::play::TrialReport;

use super::ReportView;
use crate::lab::Action;
use crate::lab::charts::{self, Dot, Extent, float, percent};
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{figure, value, varied};

/// More lines than this are a tangle, so only the one through the chosen combination is drawn.
const MAX_LINES: usize = 6;
/// A heat map with more columns or rows than these has no room for its numbers, and labels only some of them.
const MAX_LABELLED: [usize; 2] = [8, 16];

impl ReportView<'_> {
    /// Draws the measure's mean over the values of one `vary`, if it has several.
    pub(super) fn curve(&self, vary: usize, name: &str) -> Option<Node> {
        let TrialReport { varies, combinations: reports, .. } = self.trial;
        let (vary_name, values) = varies.get(vary).filter(|(_, values)| values.len() > 1)?;
        let stride = self.stride(vary);
        let first_of = |combination: usize| combination - combination / stride % values.len() * stride;
        let others = || varies.iter().enumerate().filter(|(other, (_, values))| *other != vary && values.len() > 1);
        let shows_all = others().count() == 1 && reports.len() / values.len() <= MAX_LINES;
        let mut lines = Vec::new();
        for first in (0..reports.len()).filter(|&at| first_of(if shows_all { at } else { self.chosen }) == at) {
            let dot = |combination: usize| Dot {
                now: self.now(combination),
                then: self.then(combination),
                about: varied(&reports[combination]),
                is_chosen: combination == self.chosen,
                action: Action::ShowCombination(combination),
            };
            let label = others().find(|_| shows_all).map_or("", |(other, _)| &reports[first].varied[other].1);
            lines.push((label, (0..values.len()).map(|place| dot(first + place * stride)).collect()));
        }
        let mut notes = Vec::new();
        for (other, (name, _)) in others() {
            let value = &reports[self.chosen].varied[other].1;
            notes.push(if shows_all { format!("a line for each {name}") } else { format!("{name} = {value}") });
        }
        notes.extend(self.pinned.map(|_| "dashed: pinned".to_owned()));
        let chart = charts::curve(self.lab, values, &lines, self.unit)?;
        Some(figure(&format!("Mean {name} by {vary_name}"), &notes.join("; ")).child(chart))
    }

    /// Draws the measure's mean over the first two `vary` names that have several values. Any others are as chosen.
    pub(super) fn heat_map(&self, name: &str) -> Option<Node> {
        let TrialReport { varies, combinations: reports, .. } = self.trial;
        let mut several = (0..varies.len()).filter(|&vary| varies[vary].1.len() > 1);
        let (down, across) = (several.next()?, several.next()?);
        let [(row_name, rows), (column_name, columns)] = [&varies[down], &varies[across]];
        // The names that follow the second change fastest, and those before it have one value or are the first.
        let at =
            |row, column| row * self.stride(down) + column * self.stride(across) + self.chosen % self.stride(across);
        let cells = (0..rows.len()).flat_map(|row| (0..columns.len()).map(move |column| at(row, column)));
        let means = cells.filter_map(|combination| Some(self.now(combination)?.mean));
        let (lowest, highest) = (means.clone().min()?, means.max()?);
        let mut extent = Extent::EMPTY;
        [lowest, highest].into_iter().for_each(|end| extent.hold(float(end)));

        let [column_gap, row_gap] = [columns.len().div_ceil(MAX_LABELLED[0]), rows.len().div_ceil(MAX_LABELLED[1])];
        let is_dense = column_gap > 1 || row_gap > 1;
        let label = |scope, text: &str, is_shown: bool| {
            let text = span(if is_shown { "" } else { "visually-hidden" }, text).with("title", text);
            html("th", "").with("scope", scope).child(text)
        };
        let (head, body) = (html("tr", "").child(html("td", "")), html("tbody", ""));
        columns.iter().enumerate().for_each(|(column, text)| head.add(label("col", text, column % column_gap == 0)));
        for (row, text) in rows.iter().enumerate() {
            let line = html("tr", "").child(label("row", text, row % row_gap == 0));
            for combination in (0..columns.len()).map(|column| at(row, column)) {
                let mean = self.now(combination).map(|now| now.mean);
                let shown = mean.map_or("–".to_owned(), |mean| self.unit.show(mean));
                let cell = html("td", if combination == self.chosen { "chosen" } else { "" });
                let cell = cell.with("title", &format!("{}: {shown}", varied(&reports[combination])));
                let heat = mean.map(|mean| format!("--heat:{}", percent(extent.part(float(mean)))));
                let cell = cell.with("style", &heat.unwrap_or_default());
                let cell = cell.child(span(if is_dense { "visually-hidden" } else { "" }, &shown));
                line.add(self.lab.on("click", Action::ShowCombination(combination), cell));
            }
            body.add(line);
        }
        let title = format!("Mean {name} by {row_name} and {column_name}");
        let longest = rows.iter().map(|text| text.chars().count()).max().unwrap_or_default();
        let table = html("table", if is_dense { "lab-heat dense" } else { "lab-heat" }).with("aria-label", &title);
        let table = table.with("style", &format!("--label-length:{longest};--rows:{}", rows.len()));
        let mut note = format!("{row_name} down, {column_name} across");
        for (name, value) in several.map(|other| &reports[self.chosen].varied[other]) {
            note += &format!("; {name} = {value}");
        }
        let legend = html("p", "lab-legend").child(value(lowest, self.unit)).child(span("", ""));
        let map = figure(&title, &note).child(table.child(html("thead", "").child(head)).child(body));
        Some(map.child(legend.child(value(highest, self.unit))))
    }

    /// Says how many combinations apart the neighbouring values of one `vary` are.
    fn stride(&self, vary: usize) -> usize {
        self.trial.varies[vary + 1..].iter().map(|(_, values)| values.len()).product()
    }
}
