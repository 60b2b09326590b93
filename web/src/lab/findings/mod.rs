//! This module draws what a study found.

mod changes;
mod search;
mod untested;
mod weights;

use ledger_worker::study::Finding;

use super::dom::{Node, html, span};
use super::frame::{verdict_chip, waiting_chip};
use super::state::State;
use super::studies::Topic;
use super::troubles::prose;
use super::{Action, Lab, counted};
use crate::state::Overlay;

/// A list shows this many items, since all of it is drawn again on every click. It says how many more there are.
const MAX_ITEMS: usize = 500;

/// Draws a study's status line and its body.
pub fn draw(lab: Lab, state: &State, topic: &Topic) -> (Node, Node) {
    let is_current = state.current_study(topic).is_some();
    let body = html("div", if is_current { "lab-results" } else { "lab-results outdated" });
    let Some(studied) = state.studies.found(topic) else { return (html("p", "").child(waiting_chip(state)), body) };
    let (chip, summary) = match &studied.finding {
        Ok(Finding::Search(report, _)) => {
            search::draw(lab, &studied.run, report, is_current, &body);
            (Some(verdict_chip(report.passed())), report.size())
        }
        Ok(Finding::WeighAll(report)) => {
            weights::draw(lab, state, report, &body);
            (
                None,
                format!(
                    "{} for each of {}",
                    counted(report.runs, "run"),
                    counted(report.numbers.len() as u64, "number")
                ),
            )
        }
        Ok(Finding::Mutate(report)) => {
            untested::draw(lab, report, &body);
            (
                None,
                format!(
                    "The plays catch {} of {}",
                    super::grouped(report.caught.into()),
                    counted(report.tried(), "change")
                ),
            )
        }
        Ok(Finding::Diff(report)) => {
            changes::draw(lab, report, &body);
            (None, report.summary())
        }
        Err(refusal) => {
            body.add(html("ul", "lab-troubles").child(html("li", "").child(prose(&refusal.0))));
            (Some(span("chip warn", "Not run")), String::new())
        }
    };
    let (chip, note) = if is_current { (chip, "") } else { (Some(waiting_chip(state)), " · showing earlier results") };
    (chip.into_iter().fold(html("p", ""), Node::child).text(" ").text(&summary).text(note), body)
}

/// Gives the editors' marks for the study that is shown, if it has any and is of their text.
pub fn overlay(state: &State) -> Option<Overlay> {
    let studied = state.current_study(&state.topic()?)?;
    let marks = match studied.finding.as_ref().ok()? {
        Finding::WeighAll(report) => weights::marks(state, report),
        Finding::Mutate(report) => untested::marks(report),
        Finding::Search(..) | Finding::Diff(_) => return None,
    };
    Some(Overlay { job: studied.run.job.clone(), marks })
}

/// Draws a button that shows a line. `id` tells it from the others in the Lab.
fn place(lab: Lab, id: &str, file: &str, line: u32) -> Node {
    let button = lab.button(id, "button quiet small", Action::RevealLine(line)).with("value", file);
    button.text(&format!("{file}:{line}"))
}

/// Draws a list of sentences, each about a line of a file, in which code stands between backticks.
fn list<'a>(lab: Lab, class: &str, id: &str, items: impl ExactSizeIterator<Item = (String, &'a str, u32)>) -> Node {
    let (list, count) = (html("ul", class), items.len());
    for (index, (text, file, line)) in items.take(MAX_ITEMS).enumerate() {
        list.add(html("li", "").child(prose(&text)).child(place(lab, &format!("{id}-{index}"), file, line)));
    }
    left_out(count).into_iter().for_each(|note| list.add(html("li", "").child(note)));
    list
}

/// Says how many of so many items are not shown, if any are not.
fn left_out(count: usize) -> Option<Node> {
    let more = count.checked_sub(MAX_ITEMS).filter(|&more| more > 0)?;
    Some(
        html("p", "lab-note")
            .text(&format!("{} not shown. The command line lists them all.", counted(more as u64, "other"))),
    )
}
