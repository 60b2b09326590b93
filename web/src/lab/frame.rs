//! This module draws what surrounds a trial's figures: its title and controls, its progress, and what went wrong.

use ledger_tools::play::{Progress, RunFailure, TrialEnding};
use ledger_tools::timeline::view::Position;
use ledger_worker::protocol::Sample;
use leptos::prelude::document;
use web_sys::Element;

use super::dom::{Node, html, icon, span};
use super::report::{self, ReportView};
use super::state::{Outcome, State, Trial};
use super::{Action, Lab, counted, focus, grouped};
use crate::icon::{CHECK, CROSS};

const PIN: &str = "M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5V14";

/// These are the Lab's parts, newly drawn. They go into elements that last, so that the body keeps its scroll and the status is read out.
pub struct Parts {
    bar: Node,
    status: Node,
    body: Node,
}

/// Puts new parts in the page, and keeps the focus on the control that had it.
pub fn show(root: &Element, drawn: Parts) {
    if root.first_element_child().is_none() {
        let frame = Node(root.clone());
        frame.add(html("div", "lab-bar"));
        frame.add(html("div", "lab-status").with("role", "status"));
        frame.add(html("div", "lab-body").with("tabindex", "0").with("role", "group").with("aria-label", "Results"));
    }
    let focused = document().active_element().filter(|element| root.contains(Some(element)));
    let mut slot = root.first_element_child();
    for part in [drawn.bar, drawn.status, drawn.body] {
        let Some(element) = slot else { break };
        element.replace_children_with_node_1(&part.0);
        slot = element.next_element_sibling();
    }
    if focused.is_some_and(|element| !focus(&format!("#{}", element.id()))) {
        focus(".lab-body");
    }
}

/// Redraws the progress alone, which changes with every batch.
pub fn show_progress(now: Progress) {
    if let Some(element) = document().get_element_by_id("lab-progress") {
        let _ = element.replace_with_with_node_1(&progress(now).0);
    }
}

pub fn draw(lab: Lab, state: &State) -> Parts {
    let Some(trial) = state.trials.get(state.shown) else {
        return Parts { bar: span("", ""), status: span("", ""), body: introduction(lab, state) };
    };
    let is_current = state.current_outcome(state.shown).is_some();
    let body = html("div", if is_current { "lab-results" } else { "lab-results outdated" });
    if let Some(outcome) = &trial.outcome {
        body.add(failures(lab, outcome, state.combination));
        let pinned = trial.pinned.as_ref().map(|pinned| &pinned.results.report);
        ReportView::new(lab, state, &outcome.results.report, pinned).into_iter().for_each(|report| report.draw(&body));
    }
    Parts { bar: bar(lab, state, trial), status: status(state, trial), body }
}

/// Draws what a file with no trial shows.
fn introduction(lab: Lab, state: &State) -> Node {
    let can_add = state.is_current && !state.run.plays.is_empty();
    let add = lab.button("add", "button primary", Action::AddTrial).text("Make this play a trial");
    let example = lab.button("example", "button", Action::OpenExample).text("See an example");
    let about = "A trial is a play that runs hundreds of times with different luck. It answers “how long does this \
                 fight take, and what if armour were 50?”";
    let buttons = html("div", "lab-buttons").child(add.flag("disabled", !can_add)).child(example);
    html("div", "empty").child(html("p", "").text(about)).child(buttons)
}

/// Draws the toolbar: the trial's title or a choice of trials, the progress, and the pin.
fn bar(lab: Lab, state: &State, trial: &Trial) -> Node {
    let bar = html("div", "toolbar");
    if state.trials.len() == 1 {
        bar.add(html("h2", "truncate").with("title", &trial.head.title).text(&trial.head.title));
    } else {
        let chooser = html("select", "field").with("id", "lab-trial").with("aria-label", "Trial");
        for (index, trial) in state.trials.iter().enumerate() {
            let failed = state.current_outcome(index).is_some_and(|outcome| !outcome.results.report.passed());
            let option = html("option", "").text(if failed { "✗ " } else { "" }).text(&trial.head.title);
            chooser.add(option.flag("selected", index == state.shown));
        }
        bar.add(lab.on("change", Action::ShowTrial, chooser));
    }
    bar.add(span("spacer", ""));
    if state.running.is_some() {
        bar.add(progress(state.pool.progress));
        bar.add(lab.button("run", "button", Action::Cancel).text("Cancel"));
    } else if state.paused.is_some() {
        bar.add(lab.button("run", "button primary", Action::Run).text("Run"));
    }
    let is_pinned = trial.pinned.is_some();
    let can_pin = is_pinned
        || trial.outcome.as_ref().is_some_and(|outcome| outcome.results.report.ending == TrialEnding::Complete);
    let pin = lab.button("pin", "button", Action::TogglePin).child(icon(PIN)).text("Pin").flag("disabled", !can_pin);
    let pin = pin.with("title", "Keep these results, to compare with those after an edit");
    bar.child(pin.with("aria-pressed", if is_pinned { "true" } else { "false" }))
}

fn progress(Progress { done, total, .. }: Progress) -> Node {
    let meter = html("progress", "").with("value", &done.to_string()).with("max", &total.to_string());
    let count =
        if total == 0 { "Starting".to_owned() } else { format!("{} of {}", grouped(done), counted(total, "run")) };
    html("label", "lab-progress").with("id", "lab-progress").child(span("", &count)).child(meter)
}

/// Draws the line that says how the trial went, and how large it is.
fn status(state: &State, trial: &Trial) -> Node {
    let chip = match state.current_outcome(state.shown) {
        Some(outcome) if outcome.results.report.ending == TrialEnding::TooLarge => span("chip warn", "Too large"),
        Some(outcome) if outcome.results.report.passed() => {
            html("span", "chip good").child(icon(CHECK)).text("Passing")
        }
        Some(_) => html("span", "chip bad").child(icon(CROSS)).text("Failing"),
        None if state.is_current => state.paused.map_or_else(|| span("chip", "Running"), |why| span("chip warn", why)),
        None => span("chip", "Edited"),
    };
    let size = trial.head.trial.unwrap_or_default();
    let line = html("p", "").child(chip).text(" ").text(&counted(size.runs, "run"));
    let line = match size.combinations {
        1 => line,
        combinations => line.text(" for each of ").text(&counted(combinations, "combination")),
    };
    line.text(match (&trial.outcome, &trial.pinned) {
        (Some(_), _) if state.current_outcome(state.shown).is_none() => " · showing earlier results",
        (Some(outcome), Some(pinned)) if std::rc::Rc::ptr_eq(outcome, pinned) => " · pinned: now make an edit",
        _ => "",
    })
}

/// Draws a paragraph in which code stands between backticks.
fn prose(text: &str) -> Node {
    let parts = text.split('`').zip(["span", "code"].into_iter().cycle());
    parts.fold(html("p", ""), |paragraph, (part, name)| paragraph.child(html(name, "").text(part)))
}

/// Lists an item for each line that failed. It tells of the chosen combination, if that is one that failed there.
fn failures(lab: Lab, outcome: &Outcome, chosen: usize) -> Node {
    let list = html("ul", "lab-troubles");
    let (reports, ending) = (&outcome.results.report.combinations, outcome.results.report.ending);
    let last_failure = reports.last().and_then(|report| report.failures.last());
    for mark in outcome.results.marks.iter().filter(|mark| mark.failure.is_some()) {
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
        let varied =
            Some(report::varied(report)).filter(|varied| !varied.is_empty() && ending != TrialEnding::TooLarge);
        let mut message: String = varied.into_iter().chain(circumstance).map(|part| part + ": ").collect();
        message += &failure.message;
        if let failing @ 2.. = (0..reports.len()).filter_map(failed_in).count() {
            message += &format!(" ({failing} combinations fail here)");
        }
        let run = run.map(|run| (Sample { combination: *setting, run }, failure.step as u32));
        let place = lab.button(&format!("line-{}", mark.span.start), "button quiet small", Action::Reveal(mark.span));
        let item = html("li", "").child(prose(&message)).child(place.text(&outcome.run.place(mark.span)));
        if let Some((sample, step)) = run {
            let action = Action::Open(sample, Position::after(step));
            let open = lab.button(&format!("failed-{}", mark.span.start), "button small", action);
            item.add(open.text(&format!("Open run {}", sample.run)));
        }
        list.add(item);
    }
    list
}
