//! This module makes the playhead follow the line that is being typed in a play.

use ledger_tools::timeline::source::play_for;
use ledger_tools::timeline::view::Seek;
use ledger_worker::protocol::Sample;
use leptos::prelude::*;

use super::Editor;
use crate::state::Move;

/// This is how text came into an editor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Typed,
    Pasted,
}

/// This is the last line of code that starts at or before the cursor.
struct CodeLine {
    play: u32,
    /// The line is counted from 1.
    number: usize,
    start: u32,
    is_title: bool,
}

fn code_line(text: &str, cursor: usize, current_play: u32) -> Option<CodeLine> {
    let (mut found, mut start) = (None, 0);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        if start > cursor {
            break;
        }
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            found =
                Some((number, start as u32, ["play ", "trial ", "search "].iter().any(|head| line.starts_with(head))));
        }
        start += line.len();
    }
    let (number, start, is_title) = found?;
    Some(CodeLine { play: play_for(text, start, current_play)?, number, start, is_title })
}

impl Editor {
    /// Says where the next run should land. Pasting keeps the playhead's place, if it has one in the same play.
    pub(super) fn land_on_cursor(&self, input: Input) {
        let (app, cursor) = (self.app, self.cursor());
        let line = self.with_text(|text| code_line(text, cursor as usize, app.play.get_untracked()));
        let Some(line) = line.filter(|_| app.play_file.get_untracked() == self.path) else { return };
        let run = app.run.get_untracked().filter(|run| run.play == line.play);
        let frame = app.frame.get_untracked().unwrap_or_default();
        let current_line = run.zip(frame.step.as_ref()).map(|(run, step)| run.sources.line(step.span) as usize);
        let seek = match current_line {
            // Staying put keeps the turn of a loop, and the tick of an `advance`.
            Some(current) if current == line.number || line.is_title || input == Input::Pasted => {
                Seek::Anchor(frame.anchor)
            }
            None if line.is_title => Seek::Opening,
            _ => Seek::Line(line.start),
        };
        if app.play.get_untracked() != line.play {
            app.play.set(line.play);
            app.sample.set_value(Sample::default());
        }
        app.move_playhead(Move::InNextRun(seek));
    }
}
