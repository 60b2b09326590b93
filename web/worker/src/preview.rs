//! Records the opening view of a recipe, which the page shows on a first visit while the engine downloads.

use ledger_tools::timeline::view::{Answer, LanesWindow, Position, Query, Seek, Subject, UnitSelection};

use crate::Session;
use crate::protocol::{Files, Job, Question, Reply, Request, Response};

/// The lanes are recorded this wide, and the page stretches them to fit.
const COLUMNS: u16 = 1200;
const LANE_COUNT: u32 = 8;

/// Gives the replies to a page's first job and to its views' first questions, or `None` if the recipe does not run.
pub fn record(name: &str, rules: String, plays: String) -> Option<Vec<Reply>> {
    let (mut session, mut replies, play_file) = (Session::default(), Vec::new(), format!("{name}.play"));
    let mut files = Files::new();
    files.extend([(format!("{name}.ledger"), rules), (play_file.clone(), plays)]);
    session.receive(Request::Run(Job { id: 1, files, play_file, ..Job::default() }));
    while session.is_busy() {
        replies.extend(session.work());
    }
    let to = replies.iter().find_map(|reply| match reply {
        Reply::Recorded(recorded) => Some(recorded.summary.axis_length),
        _ => None,
    })?;

    let mut ask = |query| session.receive(Request::Ask { ticket: 0, question: Question::View(query) });
    let selection = UnitSelection::default();
    let opening = ask(Query::Frame { from: Position::START, seek: Seek::Opening, page: Some(0), selection })?;
    let Reply::Response { response: Some(Response::View(Answer::Frame(frame))), .. } = &opening else { return None };
    let why = ask(Query::Why { at: frame.position, subject: Subject::Step })?;
    let lanes =
        ask(Query::Lanes(LanesWindow { to, columns: COLUMNS, lane_count: LANE_COUNT, ..LanesWindow::default() }))?;
    replies.extend([opening, why, lanes]);
    Some(replies)
}
