//! What surrounds a trial's figures: its title and controls, its progress, and what went wrong.

use ledger_tools::play::RunFailure;
use ledger_tools::timeline::view::Position;
use ledger_worker::protocol::Sample;
use leptos::prelude::document;
use web_sys::Element;

use super::dom::{Tag, html, icon, span};
use super::report::{self, Report};
use super::state::{Outcome, State, Trial};
use super::{Action, Lab, Schedule, counted, focus, grouped};
use crate::icon::{CHECK, CROSS};

const PIN: &str = "M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5V14";

/// The Lab's parts. They go into elements that last, so that the body keeps its scroll and the status is read out.
pub struct Drawn {
    bar: Tag,
    status: Tag,
    body: Tag,
}

pub fn show(root: &Element, drawn: Drawn) {
    if root.first_element_child().is_none() {
        let frame = Tag(root.clone());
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

pub fn show_progress(schedule: &Schedule) {
    if let Some(element) = document().get_element_by_id("lab-progress") {
        let _ = element.replace_with_with_node_1(&progress(schedule).0);
    }
}

pub fn draw(lab: Lab, state: &State) -> Drawn {
    let Some(trial) = state.trials.get(state.shown) else {
        return Drawn { bar: span("", ""), status: span("", ""), body: introduction(lab, state) };
    };
    let is_current = state.current_outcome(state.shown).is_some();
    let body = html("div", if is_current { "lab-results" } else { "lab-results outdated" });
    if let Some(outcome) = &trial.outcome {
        body.add(troubles(lab, outcome, state.combination));
        let pinned = trial.pinned.as_ref().map(|pinned| &pinned.findings);
        Report::new(lab, state, &outcome.findings, pinned).into_iter().for_each(|report| report.draw(&body));
    }
    Drawn { bar: bar(lab, state, trial), status: status(state, trial), body }
}

fn introduction(lab: Lab, state: &State) -> Tag {
    let can_add = state.is_current && !state.run.plays.is_empty();
    let add = lab.button("add", "button primary", Action::AddTrial).text("Make this play a trial");
    let example = lab.button("example", "button", Action::OpenExample).text("See an example");
    let about = "A trial is a play that runs hundreds of times with different luck. It answers “how long does this \
                 fight take, and what if armour were 50?”";
    let buttons = html("div", "lab-buttons").child(add.flag("disabled", !can_add)).child(example);
    html("div", "empty").child(html("p", "").text(about)).child(buttons)
}

fn bar(lab: Lab, state: &State, trial: &Trial) -> Tag {
    let bar = html("div", "toolbar");
    if state.trials.len() == 1 {
        bar.add(html("h2", "truncate").with("title", &trial.head.title).text(&trial.head.title));
    } else {
        let chooser = html("select", "field").with("id", "lab-trial").with("aria-label", "Trial");
        for (index, trial) in state.trials.iter().enumerate() {
            let failed = state.current_outcome(index).is_some_and(|outcome| !outcome.findings.passed());
            let option = html("option", "").text(if failed { "✗ " } else { "" }).text(&trial.head.title);
            chooser.add(option.flag("selected", index == state.shown));
        }
        bar.add(lab.on("change", Action::ShowTrial, chooser));
    }
    bar.add(span("spacer", ""));
    if state.running.is_some() {
        bar.add(progress(&state.crew.schedule));
        bar.add(lab.button("run", "button", Action::Cancel).text("Cancel"));
    } else if state.halted.is_some() {
        bar.add(lab.button("run", "button primary", Action::Run).text("Run"));
    }
    let is_pinned = trial.pinned.is_some();
    let can_pin = is_pinned || trial.outcome.as_ref().is_some_and(|outcome| !outcome.findings.reports.is_empty());
    let pin = lab.button("pin", "button", Action::TogglePin).child(icon(PIN)).text("Pin").flag("disabled", !can_pin);
    let pin = pin.with("title", "Keep these results, to compare with those after an edit");
    bar.child(pin.with("aria-pressed", if is_pinned { "true" } else { "false" }))
}

fn progress(schedule: &Schedule) -> Tag {
    let (done, total) = (schedule.done, schedule.total);
    let meter = html("progress", "").with("value", &done.to_string()).with("max", &total.to_string());
    let count = format!("{} of {}", grouped(done.into()), counted(total, "run"));
    html("label", "lab-progress").with("id", "lab-progress").child(span("", &count)).child(meter)
}

fn status(state: &State, trial: &Trial) -> Tag {
    let chip = match state.current_outcome(state.shown) {
        Some(Outcome { refusal: Some(_), .. }) => span("chip warn", "Too large"),
        Some(outcome) if outcome.findings.passed() => html("span", "chip good").child(icon(CHECK)).text("Passing"),
        Some(_) => html("span", "chip bad").child(icon(CROSS)).text("Failing"),
        None if state.is_current => state.halted.map_or_else(|| span("chip", "Running"), |why| span("chip warn", why)),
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

/// One item for each line that failed. It tells of the chosen combination, if that is one that failed there.
fn troubles(lab: Lab, outcome: &Outcome, chosen: usize) -> Tag {
    let list = html("ul", "lab-troubles");
    if let Some(refusal) = &outcome.refusal {
        list.add(html("li", "").text(refusal).text(" Make it smaller, or run it with “ledger sim”."));
    }
    let reports = &outcome.findings.reports;
    for mark in &outcome.findings.marks {
        let Some(first) = &mark.failure else { continue };
        let failed_in = |combination: usize| {
            let report = reports.get(combination)?;
            Some((combination as u32, report, report.failures.iter().find(|it| it.failure.span == mark.span)?))
        };
        let (message, run) = match failed_in(chosen).or_else(|| failed_in(first.sample.combination as usize)) {
            None => (
                format!("Run {} ended the trial: {}", first.sample.run, first.message),
                Some((first.sample, first.step)),
            ),
            Some((combination, report, RunFailure { run, failure })) => {
                let mut parts = vec![report::varied(report)];
                parts.extend(run.map(|_| format!("{} failed", counted(report.failed_runs, "run"))));
                parts.push(failure.message.clone());
                parts.retain(|part| !part.is_empty());
                let mut message = parts.join(": ");
                if let failing @ 2.. = (0..reports.len()).filter_map(failed_in).count() {
                    message += &format!(" ({failing} combinations fail here)");
                }
                (message, run.map(|run| (Sample { combination, run }, failure.step as u32)))
            }
        };
        let place = lab.button(&format!("line-{}", mark.span.start), "button quiet small", Action::Reveal(mark.span));
        let item = html("li", "").child(html("p", "").text(&message)).child(place.text(&outcome.run.place(mark.span)));
        if let Some((sample, step)) = run {
            let action = Action::Open(sample, Position::after(step));
            let open = lab.button(&format!("failed-{}", mark.span.start), "button small", action);
            item.add(open.text(&format!("Open run {}", sample.run)));
        }
        list.add(item);
    }
    list
}
