//! This module draws one measure of a trial: across all its combinations, and in full for the chosen one.

use ledger_core::number::Number;
use ledger_tools::play::{CombinationReport, MeasureReport, MeasureUnit, TrialEnding, TrialReport};
use ledger_tools::timeline::view::Position;
use ledger_worker::protocol::Sample;

use super::charts::{self, Dot};
use super::dom::{Node, html, icon, span};
use super::state::State;
use super::{Action, Lab, counted, grouped};
use crate::icon::{CHECK, CROSS};

const TABLE_PERCENTILES: [u8; 3] = [5, 50, 95];
/// More lines than this are a tangle, so only the one through the chosen combination is drawn.
const MAX_LINES: usize = 6;
const MAX_SOURCES: usize = 12;
/// The table shows this many combinations at a time, since all of it is drawn again on every click.
const MAX_ROWS: usize = 400;

/// This is a trial's report, with the measure and the combination that are chosen in it.
pub struct ReportView<'a> {
    lab: Lab,
    trial: &'a TrialReport,
    pinned: Option<&'a TrialReport>,
    chosen: usize,
    measure: usize,
    unit: MeasureUnit,
}

impl<'a> ReportView<'a> {
    /// Gives `None` unless the trial ran to its end.
    pub fn new(lab: Lab, state: &State, trial: &'a TrialReport, pinned: Option<&'a TrialReport>) -> Option<Self> {
        if trial.ending != TrialEnding::Complete {
            return None;
        }
        let chosen = state.combination.min(trial.combinations.len().checked_sub(1)?);
        let measures = &trial.combinations[chosen].measures;
        let measure = state.measure.min(measures.len().saturating_sub(1));
        let unit = measures.get(measure).map_or(MeasureUnit::Number, |measure| measure.unit);
        let pinned = pinned.filter(|&pinned| !std::ptr::eq(pinned, trial));
        Some(Self { lab, trial, pinned, chosen, measure, unit })
    }

    pub fn draw(&self, body: &Node) {
        let measures = &self.trial.combinations[self.chosen].measures;
        let chooser = html("div", "lab-measures").with("role", "group").with("aria-label", "Measure");
        for (index, measure) in measures.iter().enumerate() {
            let button = self.lab.button(&format!("measure-{index}"), "button small", Action::ShowMeasure(index));
            chooser.add(button.with("aria-pressed", &(index == self.measure).to_string()).text(&measure.name));
        }
        body.add(chooser.flag("hidden", measures.len() < 2));
        let name = measures.get(self.measure).map_or("", |measure| &measure.name);
        if self.trial.combinations.len() > 1 {
            let curves = html("div", "lab-curves");
            (0..self.trial.varies.len()).filter_map(|vary| self.curve(vary, name)).for_each(|curve| curves.add(curve));
            body.add(html("div", "lab-across").child(curves).child(self.table(name)));
        }
        body.add(html("div", "lab-detail").child(self.distribution(name)).child(self.damage()));
    }

    /// Gives the chosen measure in a combination, if any run recorded it.
    fn now(&self, combination: usize) -> Option<&'a MeasureReport> {
        self.trial.combinations[combination].measures.get(self.measure).filter(|measure| measure.count > 0)
    }

    /// Gives the same measure as it was pinned. It is matched by name and value, since the edit may have changed the `vary` and `measure` lines too.
    fn then(&self, combination: usize) -> Option<&'a MeasureReport> {
        let now = self.now(combination)?;
        let mut measures = self.pinned_report(combination)?.measures.iter();
        measures.find(|then| then.name == now.name && then.unit == now.unit && then.count > 0)
    }

    fn pinned_report(&self, combination: usize) -> Option<&'a CombinationReport> {
        let is_same = |report: &&CombinationReport| report.varied == self.trial.combinations[combination].varied;
        // Its own place is tried first, since an edit seldom moves it and there may be thousands.
        let pinned = &self.pinned?.combinations;
        pinned.get(combination).into_iter().chain(pinned).find(is_same)
    }

    /// Draws the measure's mean over the values of one `vary`, if it has several.
    fn curve(&self, vary: usize, name: &str) -> Option<Node> {
        let TrialReport { varies, combinations: reports, .. } = self.trial;
        let (vary_name, values) = varies.get(vary).filter(|(_, values)| values.len() > 1)?;
        let stride: usize = varies[vary + 1..].iter().map(|(_, values)| values.len()).product();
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

    /// Draws the measure's figures as a table, with a row for each combination.
    fn table(&self, name: &str) -> Node {
        // A truth's percentiles are all 0 or 1.
        let percentiles = if self.unit == MeasureUnit::Share { &[][..] } else { &TABLE_PERCENTILES };
        let names: Vec<_> = self.trial.varies.iter().map(|(name, _)| name.as_str()).collect();
        let head = html("tr", "");
        let column = |title: &str| head.add(html("th", "").with("scope", "col").text(title));
        [&names.join(", "), "Mean"].into_iter().for_each(column);
        self.pinned.iter().for_each(|_| column("Change"));
        column("95% interval");
        percentiles.iter().for_each(|percent| column(&format!("p{percent}")));

        let (rows, count) = (html("tbody", ""), self.trial.combinations.len());
        let first_row = self.chosen / MAX_ROWS * MAX_ROWS;
        let has_expectations = !self.trial.passed() || !self.trial.passed_lines.is_empty();
        for (combination, report) in self.trial.combinations.iter().enumerate().skip(first_row).take(MAX_ROWS) {
            let values: Vec<_> = report.varied.iter().map(|(_, value)| value.as_str()).collect();
            let radio = html("input", "").with("type", "radio").with("name", "combination");
            let radio = radio.with("id", &format!("lab-row-{combination}")).flag("checked", combination == self.chosen);
            let label = html("label", "").child(radio).text(&values.join(", "));
            if has_expectations {
                let (class, path, word) =
                    if report.passed() { ("good", CHECK, " passes") } else { ("bad", CROSS, " fails") };
                label.add(html("span", class).child(icon(path)).child(span("visually-hidden", word)));
            }
            // Choosing a radio button by key clicks it too.
            let row = self.lab.on("click", Action::ShowCombination(combination), html("tr", ""));
            row.add(html("th", "").with("scope", "row").child(label));
            let now = self.now(combination);
            let cell = |content: Option<Node>| row.add(html("td", "").child(content.unwrap_or_else(|| span("", "–"))));
            cell(now.map(|now| value(now.mean, self.unit)));
            self.pinned.iter().for_each(|_| cell(self.change(combination)));
            cell(now.filter(|now| now.count > 1).map(interval));
            for percent in percentiles {
                let found = now.and_then(|now| now.percentiles.iter().find(|(own, _)| own == percent));
                cell(found.map(|&(_, number)| value(number, self.unit)));
            }
            rows.add(row);
        }
        let table = html("table", "").with("aria-label", &format!("{name} for each combination"));
        let frame = html("div", "lab-table");
        if count > MAX_ROWS {
            frame.add(self.pager(first_row, count));
        }
        frame.child(table.child(html("thead", "").child(head)).child(rows))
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

    fn change(&self, combination: usize) -> Option<Node> {
        Some(change(self.now(combination)?.mean, self.then(combination)?.mean, self.unit))
    }

    /// Draws the measure in the chosen combination: its mean, histogram and percentiles.
    fn distribution(&self, name: &str) -> Node {
        let report = &self.trial.combinations[self.chosen];
        let Some(now) = self.now(self.chosen) else {
            let why =
                if name.is_empty() { "Add a line such as “measure time = now”." } else { "No run measured it." };
            return figure(if name.is_empty() { "Nothing is measured" } else { name }, why).child(self.runs(None));
        };
        let headline = html("p", "lab-headline").child(html("strong", "").child(value(now.mean, self.unit)));
        self.change(self.chosen).into_iter().for_each(|change| headline.add(change));
        if now.count > 1 {
            headline.add(html("span", "muted").text("mean; 95% interval ").child(interval(now)));
        }
        if now.count < report.runs {
            headline.add(span("muted", &format!("measured in {}", counted(now.count, "run"))));
        }
        let figure = figure(name, &varied(report)).child(headline);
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

    /// Draws the chosen combination's damage by source.
    fn damage(&self) -> Node {
        let shares = &self.trial.combinations[self.chosen].damage;
        let (list, pinned) = (html("ul", "lab-bars"), self.pinned_report(self.chosen));
        for share in shares.iter().take(MAX_SOURCES) {
            let figures = html("span", "").child(value(share.mean, MeasureUnit::Number));
            if let Some(pinned) = pinned {
                let then = pinned.damage.iter().find(|then| then.side == share.side && then.label() == share.label());
                figures.add(change(share.mean, then.map_or(Number::ZERO, |then| then.mean), MeasureUnit::Number));
            }
            let label = share.side.iter().fold(share.label(), |label, side| format!("{side} · {label}"));
            list.add(charts::bar(&label, figures, share.share.millionths(), Number::SCALE));
        }
        if let Some(rest) = shares.get(MAX_SOURCES..).filter(|rest| !rest.is_empty()) {
            let mean = rest.iter().fold(Number::ZERO, |total, share| total.saturating_add(share.mean));
            let others = span("", &format!("{}: ", counted(rest.len() as u32, "other")));
            list.add(html("li", "muted").child(others).child(value(mean, MeasureUnit::Number)));
        }
        figure("Damage by source", "mean of a run, and share of its side").child(list).flag("hidden", shares.is_empty())
    }
}

/// Names a combination, such as `odds = 10%, multiplier = 200%`.
pub fn varied(report: &CombinationReport) -> String {
    report.values().iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
}

fn figure(title: &str, note: &str) -> Node {
    let caption = html("figcaption", "").child(html("strong", "").text(title)).text(" ").child(span("muted", note));
    html("figure", "").child(caption)
}

/// Draws a figure rounded to be read, with all its digits a hover away.
fn value(number: Number, unit: MeasureUnit) -> Node {
    let exact = number.to_string();
    html("data", "").with("value", &exact).with("title", &exact).text(&unit.show(number))
}

fn interval(measure: &MeasureReport) -> Node {
    let [low, high] = measure.interval.map(|end| value(end, measure.unit));
    html("span", "lab-interval").child(low).text(" to ").child(high)
}

/// Draws the change from a pinned figure. It is uncoloured, since more is not always better.
fn change(now: Number, then: Number, unit: MeasureUnit) -> Node {
    let text = match now.cmp(&then) {
        std::cmp::Ordering::Less => format!("−{}", unit.show(then.saturating_sub(now))),
        std::cmp::Ordering::Equal => "same".to_owned(),
        std::cmp::Ordering::Greater => format!("+{}", unit.show(now.saturating_sub(then))),
    };
    span(if now == then { "chip" } else { "chip accent" }, &text).with("title", &format!("Pinned: {}", unit.show(then)))
}
