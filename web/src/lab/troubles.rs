//! This module lists what went wrong in a trial, and what makes its figures doubtful.

use ledger_core::syntax::Span;
use ledger_tools::play::{RunFailure, TrialEnding, TrialReport};
use ledger_tools::timeline::view::Position;
use ledger_worker::lab::TrialResults;
use ledger_worker::protocol::Sample;

use super::dom::{Node, html};
use super::figures::varied;
use super::{Action, Lab, counted, grouped};
use crate::state::Run;

/// Draws a paragraph in which code stands between backticks.
pub fn prose(text: &str) -> Node {
    let parts = text.split('`').zip(["span", "code"].into_iter().cycle());
    parts.fold(html("p", ""), |paragraph, (part, name)| paragraph.child(html(name, "").text(part)))
}

/// Lists an item for each line that failed. It tells of the chosen combination, if that is one that failed there.
pub fn failures(lab: Lab, source: &Run, results: &TrialResults, chosen: usize) -> Node {
    let list = html("ul", "lab-troubles");
    let (reports, ending) = (&results.report.combinations, results.report.ending);
    let last_failure = reports.last().and_then(|report| report.failures.last());
    for mark in results.marks.iter().filter(|mark| mark.failure.is_some()) {
        let failed_in = |combination: usize| {
            let report = reports.get(combination)?;
            Some((report, report.failures.iter().find(|it| it.failure.span == mark.span)?))
        };
        let stop = last_failure.filter(|last| ending == TrialEnding::Stopped && last.failure.span == mark.span);
        let found = stop.zip(reports.last()).map(|(stop, report)| (report, stop));
        let found = found.or_else(|| failed_in(chosen)).or_else(|| (0..reports.len()).find_map(failed_in));
        let Some((report, RunFailure { setting, run, failure })) = found else { continue };
        let circumstance = match run {
            _ if ending == TrialEnding::TooLarge => Some("This trial is too large to run".to_owned()),
            Some(run) if stop.is_some() => Some(format!("Run {run} ended the trial")),
            Some(_) if report.failed_runs > 0 => Some(format!("{} failed", counted(report.failed_runs, "run"))),
            _ => None,
        };
        let varied = Some(varied(report)).filter(|varied| !varied.is_empty() && ending != TrialEnding::TooLarge);
        let mut message: String = varied.into_iter().chain(circumstance).map(|part| part + ": ").collect();
        message += &failure.message;
        if let failing @ 2.. = (0..reports.len()).filter_map(failed_in).count() {
            message += &format!(" ({failing} combinations fail here)");
        }
        let run = run.map(|run| (Sample { combination: *setting, run }, failure.step as u32));
        let item = item(lab, source, "line", &message, mark.span);
        if let Some((sample, step)) = run {
            let action = Action::Open(sample, Position::after(step));
            let open = lab.button(&format!("failed-{}", mark.span.start), "button small", action);
            item.add(open.text(&format!("Open run {}", sample.run)));
        }
        list.add(item);
    }
    list
}

/// Lists each `advance` that used all its time before its `until` was true, since what those runs measured is cut off.
/// It tells of the chosen combination or, if that has none, of the one that has most.
pub fn unmet(lab: Lab, source: &Run, trial: &TrialReport, chosen: usize) -> Node {
    let list = html("ul", "lab-unmet");
    let affected = || trial.combinations.iter().filter(|report| report.unmet_runs > 0);
    let chosen = trial.combinations.get(chosen).filter(|report| report.unmet_runs > 0);
    let Some(report) = chosen.or_else(|| affected().max_by_key(|report| report.unmet_runs)) else { return list };
    let others = match affected().count() {
        1 => String::new(),
        count => format!(" ({} have such runs)", counted(count as u32, "combination")),
    };
    let varied = varied(report) + if report.values().is_empty() { "" } else { ": " };
    for &(span, runs) in &report.unmet_lines {
        let (runs, all, line) = (grouped(runs.into()), counted(report.runs, "run"), source.sources.text(span));
        let message =
            format!("{varied}{runs} of {all} reached the end of `{line}` with its condition still false{others}");
        list.add(item(lab, source, "unmet", &message, span));
    }
    list
}

/// Draws a message with a button that shows its line. `kind` tells that button from another list's for the same line.
pub fn item(lab: Lab, source: &Run, kind: &str, message: &str, span: Span) -> Node {
    let place = lab.button(&format!("{kind}-{}", span.start), "button quiet small", Action::Reveal(span));
    html("li", "").child(prose(message)).child(place.text(&source.place(span)))
}
