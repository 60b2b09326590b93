//! This module draws what surrounds the figures: the views, the title, the controls and the progress.

use ledger_tools::play::TrialEnding;
use ledger_worker::study::StudyProgress;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::Element;

use super::dom::{Node, html, icon, span};
use super::report::ReportView;
use super::state::{State, Trial, View};
use super::studies::Topic;
use super::{Action, Lab, counted, findings, focus, grouped, troubles};
use crate::icon::{CHECK, CROSS};

const PIN: &str = "M5.5 2.5h5M6.3 2.5v4L4 9.5h8L9.7 6.5v-4M8 9.5V14";

/// These are the Lab's parts, newly drawn. They go into elements that last, so that the body keeps its scroll and the status is read out.
pub struct Parts {
    bar: Node,
    status: Node,
    body: Node,
}

/// Puts new parts in the page, keeps open what was unfolded, and keeps the focus on the control that had it.
pub fn show(root: &Element, drawn: Parts) {
    if root.first_element_child().is_none() {
        let frame = Node(root.clone());
        frame.add(html("div", "lab-bar"));
        frame.add(html("div", "lab-status").with("role", "status"));
        frame.add(html("div", "lab-body").with("tabindex", "0").with("role", "group").with("aria-label", "Results"));
    }
    let focused = document().active_element().filter(|element| root.contains(Some(element)));
    if let Ok(unfolded) = root.query_selector_all("details[open] > summary") {
        for summary in (0..unfolded.length()).filter_map(|index| unfolded.item(index)) {
            let same = format!("details:has(> #{})", summary.unchecked_ref::<Element>().id());
            drawn
                .body
                .0
                .query_selector(&same)
                .into_iter()
                .flatten()
                .for_each(|details| _ = Node(details).flag("open", true));
        }
    }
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
pub fn show_progress(state: &State) {
    if let Some((element, now)) = document().get_element_by_id("lab-progress").zip(progress(state)) {
        let _ = element.replace_with_with_node_1(&now.0);
    }
}

pub fn draw(lab: Lab, state: &State) -> Parts {
    let trial = state.trials.get(state.shown);
    let (status, body) = match (state.topic(), state.view, trial) {
        (Some(topic), ..) => findings::draw(lab, state, &topic),
        (None, View::Results, Some(trial)) => (status(state, trial), results(lab, state, trial)),
        (None, View::Results | View::Weights, None) => (span("", ""), introduction(lab, state)),
        (None, View::Weights, Some(_)) => (span("", ""), hint("Only a trial has measures to weigh its numbers by.")),
        (None, ..) if state.pin.is_some() => (span("", ""), hint("Pinned. Now make an edit, to see what it does.")),
        (None, ..) => (span("", ""), hint("Press Pin, and then edit. Every trial of the project is run both ways.")),
    };
    Parts { bar: html("div", "").child(views(lab, state)).child(bar(lab, state)), status, body }
}

fn results(lab: Lab, state: &State, trial: &Trial) -> Node {
    let is_current = state.current_outcome(state.shown).is_some();
    let body = html("div", if is_current { "lab-results" } else { "lab-results outdated" });
    if let Some(outcome) = &trial.outcome {
        body.add(troubles::failures(lab, &outcome.run, &outcome.results, state.combination));
        body.add(troubles::unmet(lab, &outcome.run, &outcome.results.report, state.combination));
        let pinned = trial.pinned.as_ref().map(|pinned| &pinned.results.report);
        ReportView::new(lab, state, &outcome.run, &outcome.results.report, pinned)
            .into_iter()
            .for_each(|report| report.draw(&body));
    }
    body
}

/// Says what to do for a view to have something to show. It takes the room of results, so that the views stay in place.
fn hint(text: &str) -> Node {
    html("div", "lab-results").child(html("p", "empty").text(text))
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

/// Draws the choice of views, and the pin.
fn views(lab: Lab, state: &State) -> Node {
    let views = html("div", "lab-views").with("role", "group").with("aria-label", "View");
    for (view, name, about) in [
        (View::Results, "Results", "The trials and searches of the open play file"),
        (View::Weights, "Weights", "Which numbers in the rules move a measure most"),
        (View::Changes, "Changes", "What the edits since the pin have done"),
        (View::Untested, "Untested", "Which changes to the rules no play would notice"),
    ] {
        let button = lab.button(name, "button quiet small", Action::ShowView(view)).with("title", about);
        views.add(button.with("aria-pressed", &(view == state.view).to_string()).text(name));
    }
    let pin = lab.button("pin", "button small", Action::TogglePin).child(icon(PIN)).text("Pin");
    let pin = pin.with("title", "Keep the project as it is, to compare with after an edit");
    let pin = pin.flag("disabled", state.pin.is_none() && !state.is_current);
    views.child(span("spacer", "")).child(pin.with("aria-pressed", &state.pin.is_some().to_string()))
}

/// Draws the toolbar: a title or a choice of trials and searches, and the progress.
fn bar(lab: Lab, state: &State) -> Node {
    let heading = |title: &str| html("h2", "truncate").with("title", title).text(title);
    let title = match (state.view, &state.trials[..]) {
        (View::Changes, _) => heading("What the edits since the pin have done"),
        (View::Untested, _) => heading("Changes that no play would notice"),
        (_, []) => return span("", ""),
        (_, [only]) => heading(&only.head.title),
        _ => chooser(lab, state),
    };
    let bar = html("div", "toolbar").child(title).child(span("spacer", ""));
    if let Some(progress) = progress(state) {
        bar.add(progress);
        bar.add(lab.button("run", "button", Action::Cancel).text("Cancel"));
    } else if state.paused.is_some() {
        bar.add(lab.button("run", "button primary", Action::Run).text("Run"));
    }
    bar
}

fn chooser(lab: Lab, state: &State) -> Node {
    let chooser = html("select", "field").with("id", "lab-trial").with("aria-label", "Trial or search");
    for (index, trial) in state.trials.iter().enumerate() {
        let failed = state.current_marks(index).is_some_and(|marks| marks.iter().any(|mark| mark.failure.is_some()));
        let option = html("option", "").text(if failed { "✗ " } else { "" }).text(&trial.head.title);
        chooser.add(option.flag("selected", index == state.shown));
    }
    lab.on("change", Action::ShowTrial, chooser)
}

/// Draws the progress of the study under way or, with none, of the trial.
fn progress(state: &State) -> Option<Node> {
    let (StudyProgress { done, total }, noun) = match &state.studies.running {
        Some((Topic::Search(..), _)) => (state.studies.progress, "move"),
        Some((Topic::Weights(..), _)) => (state.studies.progress, "number"),
        Some((Topic::Untested, _)) => (state.studies.progress, "change"),
        Some((Topic::Changes, _)) => (state.studies.progress, "run"),
        None => state
            .running
            .map(|_| state.pool.progress)
            .map(|it| (StudyProgress { done: it.done, total: it.total }, "run"))?,
    };
    let meter = html("progress", "").with("value", &done.to_string()).with("max", &total.to_string());
    let (count, is_known) = match (done, total) {
        (0, 0) => ("Starting".to_owned(), true),
        (_, 0) => (counted(done, noun), false),
        _ => (format!("{} of {}", grouped(done), counted(total, noun)), true),
    };
    let label = html("label", "lab-progress").with("id", "lab-progress").child(span("", &count));
    Some(if is_known { label.child(meter) } else { label })
}

/// Draws a chip that says whether something passes.
pub fn verdict_chip(passes: bool) -> Node {
    let (class, path, word) = if passes { ("chip good", CHECK, "Passing") } else { ("chip bad", CROSS, "Failing") };
    html("span", class).child(icon(path)).text(word)
}

/// Draws a chip that says why there are no current results.
pub fn waiting_chip(state: &State) -> Node {
    match state.paused {
        _ if !state.is_current => span("chip", "Edited"),
        Some(why) => span("chip warn", why),
        None => span("chip", "Running"),
    }
}

/// Draws the line that says how the trial went, and how large it is.
fn status(state: &State, trial: &Trial) -> Node {
    let chip = match state.current_outcome(state.shown) {
        Some(outcome) if outcome.results.report.ending == TrialEnding::TooLarge => span("chip warn", "Too large"),
        Some(outcome) => verdict_chip(outcome.results.report.passed()),
        None => waiting_chip(state),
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
