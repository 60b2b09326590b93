//! This module lists the changes to the rules that no play notices, and marks their numbers in the editors.

use ledger_tools::balance::{ChangeKind, MutationReport, Survivor};

use super::list;
use crate::lab::Lab;
use crate::lab::dom::{Node, html};
use crate::state::OverlayMark;

pub fn draw(lab: Lab, report: &MutationReport, body: &Node) {
    let about = match report.survivors.len() {
        0 => "Each number was moved, each comparison turned and each line dropped, and every time a play failed.",
        _ => {
            "The plays still pass after any one of these. Each is a play to write, or a line that makes no difference."
        }
    };
    body.add(html("p", "lab-wide muted").text(about));
    let items = report.survivors.iter().map(|Survivor { change, is_reached }| {
        (change.to_string() + if *is_reached { "" } else { " (never reached)" }, change.file.as_str(), change.line)
    });
    body.add(list(lab, "lab-list", "survivor", items));
}

pub fn marks(report: &MutationReport) -> Vec<OverlayMark> {
    let changes = report.survivors.iter().map(|survivor| &survivor.change);
    let marks = changes.filter(|it| matches!(it.kind, ChangeKind::Number | ChangeKind::Comparison)).map(|it| {
        let title = format!("No play would notice {} here", it.after);
        OverlayMark { path: it.file.clone(), bytes: it.bytes, class: "code-untested", title }
    });
    marks.collect()
}
