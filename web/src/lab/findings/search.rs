//! This module draws how a search ended, and the moves that it found.

use ledger_tools::play::SearchReport;

use super::list;
use crate::lab::dom::{Node, html};
use crate::lab::figures::figure;
use crate::lab::{Action, Lab};
use crate::state::Run;

pub fn draw(lab: Lab, run: &Run, report: &SearchReport, is_current: bool, body: &Node) {
    let failure = report.failure().map(|it| (it.message.clone(), run.sources.path(it.span), run.sources.line(it.span)));
    body.add(list(lab, "lab-troubles", "failure", failure.into_iter()));
    let verdict = html("ul", "lab-verdict");
    report.verdict().iter().for_each(|line| verdict.add(html("li", "").text(line)));
    body.add(verdict);
    let Some(found) = report.play() else { return };
    let moves = html("ol", "lab-moves");
    found.moves.iter().for_each(|text| moves.add(html("li", "").child(html("code", "").text(text))));
    let open = lab.button("found", "button primary", Action::OpenFound).flag("disabled", !is_current);
    let open = open.with("title", "Write these moves as a play below the search. Undo takes it out again.");
    let title = if report.passed() { "The moves that reach it" } else { "The moves that break it" };
    body.add(figure(title, "").with("class", "lab-wide").child(open.text("Open as a play")).child(moves));
}
