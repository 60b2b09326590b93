//! This module draws how a measure is spread over the runs of the chosen combination, and opens those runs.

use ledger_core::number::Number;
use ledger_tools::play::{MeasureReport, MeasureUnit};
use ledger_tools::timeline::view::Position;
use ledger_worker::protocol::Sample;

use super::ReportView;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{figure, range, value, varied};
use crate::lab::{Action, charts, counted, grouped};

impl ReportView<'_> {
    /// Draws the measure in the chosen combination: its mean, histogram and percentiles.
    pub(super) fn distribution(&self, name: &str) -> Node {
        let report = &self.trial.combinations[self.chosen];
        if report.runs == 0 {
            return figure("No run was made", &varied(report));
        }
        let Some(now) = self.now(self.chosen) else {
            let why =
                if name.is_empty() { "Add a line such as “measure time = now”." } else { "No run recorded it." };
            return figure(if name.is_empty() { "Nothing is measured" } else { name }, why).child(self.runs(None));
        };
        let headline = html("p", "lab-headline").child(html("strong", "").child(value(now.mean, self.unit)));
        self.change(self.chosen).into_iter().for_each(|change| headline.add(change));
        if now.count > 1 {
            headline.add(html("span", "muted").text("mean; 95% interval ").child(range(now.interval, now.unit)));
        }
        if now.count < report.runs {
            headline.add(span(
                "muted",
                &format!("recorded in {} of {}", grouped(now.count.into()), counted(report.runs, "run")),
            ));
        }
        let title = if now.series.is_empty() { name.to_owned() } else { format!("Last {name}") };
        let figure = figure(&title, &varied(report)).child(headline);
        if self.unit == MeasureUnit::Share {
            let count =
                |truth| now.histogram.iter().find(|bucket| bucket.low == truth).map_or(0, |bucket| bucket.count);
            let bar = |label, count: u32| {
                charts::bar(label, span("", &counted(count, "run")), count.into(), now.count.into())
            };
            figure.add(
                html("ul", "lab-bars").child(bar("Yes", count(Number::ONE))).child(bar("No", count(Number::ZERO))),
            );
        } else {
            let then = self.then(self.chosen);
            figure.add(html("p", "lab-note").text("Share of runs").text(then.map_or("", |_| "; dashed: pinned")));
            figure.add(charts::histogram(now, then));
            let percentiles = html("dl", "lab-percentiles");
            for &(percent, number) in &now.percentiles {
                let (term, number) = (html("dt", "").text(&format!("p{percent}")), value(number, self.unit));
                percentiles.add(html("div", "").child(term).child(html("dd", "").child(number)));
            }
            figure.add(percentiles);
        }
        figure.child(self.runs(Some(now)))
    }

    /// Draws the buttons that open a run. Whether the lowest is the best or the worst is for the designer to know.
    fn runs(&self, now: Option<&MeasureReport>) -> Node {
        let combination = self.trial.combinations[self.chosen].setting;
        let group = html("div", "lab-runs").with("role", "group").with("aria-labelledby", "lab-open");
        group.add(html("p", "lab-note").with("id", "lab-open").text("Open a run in the timeline"));
        if let Some(now) = now {
            let median = now.percentiles.iter().find(|(percent, _)| *percent == 50).map_or(now.mean, |found| found.1);
            let samples = [("Lowest", now.lowest), ("Median", median), ("Highest", now.highest)];
            for ((name, number), run) in samples.into_iter().zip(now.sample_runs.unwrap_or_default()) {
                let shown = match self.unit {
                    MeasureUnit::Share => span("", if number == Number::ZERO { "No" } else { "Yes" }),
                    unit => value(number, unit),
                };
                let button = self.lab.button(name, "button", Action::Open(Sample { combination, run }, Position::END));
                let button = button.with("title", &format!("Open run {run} in the timeline"));
                group.add(button.child(span("muted", &format!("{name} run "))).child(shown));
            }
        }
        let last = self.trial.combinations[self.chosen].runs.saturating_sub(1).to_string();
        let number = html("input", "field small").with("id", "lab-number").with("name", "run").with("type", "number");
        let number = number.with("min", "0").with("max", &last).with("placeholder", &format!("0–{last}"));
        let label = html("label", "muted").text("Or any run").child(number.flag("required", true));
        let form = html("form", "").child(label).child(html("button", "button small").text("Open"));
        group.child(self.lab.on("submit", Action::OpenNumbered(combination), form))
    }
}
