//! The preview is the opening recipe's run as the build recorded it. A first visit shows it while the engine downloads.
//!
//! The worker runs the same job as soon as it is ready, and its run takes this one's place.

use ledger_tools::timeline::view::{Answer, Lanes, Query, Seek, Subject};
use ledger_worker::protocol::{Question, Reply, Response};
use leptos::prelude::*;

use crate::state::App;

impl App {
    /// Shows the preview. Call it just after the page's first job, if that is the opening recipe.
    pub fn show_preview(self) {
        for reply in recorded().unwrap_or_default() {
            match reply {
                Reply::Response { response: Some(Response::View(answer)), .. } => {
                    self.client().write_value().preview.push(answer);
                }
                reply => super::receive(self, reply),
            }
        }
    }
}

/// Gives what the worker said to `js/preview.ts`.
fn recorded() -> Option<Vec<Reply>> {
    let base64 = document().get_element_by_id("preview")?.text_content()?;
    let bytes: Vec<_> = window().atob(&base64).ok()?.chars().map(|byte| byte as u8).collect();
    postcard::from_bytes(&bytes).ok()
}

/// Answers a question about the opening view. The views ask anything else again of the worker's own run.
pub fn answer(recorded: &[Answer], question: &Question) -> Option<Answer> {
    let Question::View(query) = question else { return None };
    recorded.iter().find_map(|answer| match (query, answer) {
        (Query::Frame { seek: Seek::Opening, .. }, Answer::Frame(_))
        | (Query::Why { subject: Subject::Step, .. }, Answer::Why(_)) => Some(answer.clone()),
        (Query::Lanes(window), Answer::Lanes(lanes)) if (window.from, window.to) == (0, lanes.window.to) => {
            Some(Answer::Lanes(stretched(lanes.clone(), window.columns)))
        }
        _ => None,
    })
}

fn stretched(mut lanes: Lanes, columns: u16) -> Lanes {
    let recorded = std::mem::replace(&mut lanes.window.columns, columns).max(1);
    let stretch = |column: &mut u16| *column = (u32::from(*column) * u32::from(columns) / u32::from(recorded)) as u16;
    lanes.steps.iter_mut().flat_map(|step| [&mut step.from, &mut step.to]).for_each(stretch);
    for lane in &mut lanes.lanes {
        lane.levels.iter_mut().map(|level| &mut level.column).for_each(stretch);
        lane.beats.iter_mut().chain(&mut lane.refusals).for_each(stretch);
    }
    lanes
}
