//! This module draws what a `solve` found for the chosen combination.

use ledger_tools::play::{SolvePoint, SolveReport};

use super::ReportView;
use crate::lab::dom::{Node, html, span};
use crate::lab::figures::{INTERVAL, figure, folded, range, table, value};
use crate::lab::{Action, charts, counted, grouped};

impl ReportView<'_> {
    pub(super) fn solve(&self) -> Option<Node> {
        let solve = self.trial.combinations[self.chosen].solve.as_ref()?;
        let pinned = self.pinned_report(self.chosen).and_then(|report| report.solve.as_ref());
        let pinned = pinned.filter(|pinned| pinned.name == solve.name && pinned.statistic == solve.statistic);
        let unit = solve.statistic_unit;
        let goal = unit.show(solve.taken().or(solve.points.first())?.goal);
        let title = format!("{} for {} = {goal}", solve.name, solve.statistic);
        let figure = figure(&title, pinned.map_or("", |_| "dashed: pinned")).with("class", "lab-solve");
        if let Some(taken) = solve.taken() {
            figure.add(self.answer(solve, taken, pinned.and_then(SolveReport::taken)));
            figure.add(html("p", "muted").text(&certainty(solve, taken)));
        }
        let about = format!("{} by {}. The steps are listed below.", solve.statistic, solve.name);
        figure.add(charts::crossing(solve, pinned.map_or(&[], |pinned| &pinned.points), &about)?);

        let row = |point: &SolvePoint| {
            let cells = vec![
                Some(span("", &point.text)),
                Some(value(point.statistic, unit)),
                point.interval.map(|ends| range(ends, unit)),
                (point.failed_runs > 0).then(|| span("", &grouped(point.failed_runs.into()))),
            ];
            (html("tr", ""), cells)
        };
        let titles = [&solve.name, &solve.statistic, INTERVAL, "Failed runs"];
        let steps = table("The steps that were run", &titles, solve.points.iter().map(row).collect());
        Some(figure.child(folded("steps", &format!("{} tried", counted(solve.points.len() as u32, "step")), steps)))
    }

    /// Draws the value taken and, if the rules hold the name, a button that writes it there.
    fn answer(&self, solve: &SolveReport, taken: &SolvePoint, pinned: Option<&SolvePoint>) -> Node {
        let answer = html("p", "lab-answer").child(html("strong", "").text(&taken.text));
        if let Some(pinned) = pinned {
            let is_same = pinned.text == taken.text;
            answer.add(if is_same {
                span("chip", "same")
            } else {
                span("chip accent", &format!("was {}", pinned.text))
            });
        }
        if let Some(place) = solve.value_span {
            let written = self.run.sources.text(place);
            let now = format!("{} has {}", self.run.place(place), if written.is_empty() { "a blank" } else { written });
            let link = self.lab.button("written", "button quiet small", Action::Reveal(place));
            answer.add(link.child(span("truncate", &now)));
            if written != taken.text {
                let write = self.lab.button("write", "button primary small", Action::WriteSolved(taken.setting));
                answer.add(write.text(&format!("Write {} there", taken.text)).flag("disabled", !self.is_current));
            }
        }
        answer
    }
}

/// Says what the statistic is at the step taken, and which other steps the runs cannot tell from it.
fn certainty(solve: &SolveReport, taken: &SolvePoint) -> String {
    let [statistic, goal] = [taken.statistic, taken.goal].map(|number| solve.statistic_unit.show(number));
    let plausible = solve.solution.and_then(|solution| solution.plausible);
    let mut told = match plausible.map(|ends| ends.map(|end| solve.points.get(end).map_or("", |point| &point.text))) {
        Some([low, high]) if low == high => {
            format!("It gives {statistic}. Only at {low} does the 95% interval hold {goal}.")
        }
        Some([low, high]) => format!("It gives {statistic}. From {low} to {high}, the 95% interval holds {goal}."),
        None => format!("It gives {statistic}, and is the nearest step to {goal}."),
    };
    if taken.failed_runs == 0 && solve.points.iter().any(|point| point.failed_runs > 0) {
        told += " Runs failed at other steps.";
    }
    told
}
