//! These are the commands that open a project, choose what of it to show, and change its files.

mod files;
mod undo;

use ledger_tools::share::{Moment, Project};
use ledger_tools::timeline::view::Seek;
use ledger_worker::protocol::Sample;
use leptos::prelude::*;

use crate::paths;
use crate::state::{App, Move, Pane};

/// Gives a text with `\n` line ends. CodeMirror would do the same, and its offsets must be those of the checked text.
pub fn with_plain_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

impl App {
    /// Puts a project in the editors. The caller sees to the drafts, and runs it.
    pub fn load(self, project: Project) {
        let Project { mut files, play_file, moment } = project;
        files.values_mut().for_each(|text| *text = with_plain_line_ends(std::mem::take(text)));
        self.files.set(files);
        self.folder.set(None);
        self.forms.write_value().clear();
        self.changes.set(Vec::new());
        self.opened.update(|count| *count += 1);
        self.problems.set(None);
        self.run.set(None);
        self.verdict.set(None);
        self.unrun_lines.set(None);
        self.frame.set(None);
        self.stale.set(false);
        self.look_at(String::new(), play_file, moment);
    }

    /// Chooses the files in the editors, and the moment at which the next run opens.
    pub fn look_at(self, rules_file: String, play_file: String, moment: Moment) {
        let Moment { play, position, combination, run } = moment;
        self.rules_file.set(rules_file);
        self.play_file.set(play_file);
        self.show_files_that_exist();
        self.play.set(play);
        self.sample.set_value(Sample { combination, run });
        self.position.set(position.unwrap_or_default());
        self.move_playhead(Move::InNextRun(position.map_or(Seek::Opening, Seek::To)));
    }

    /// Points each editor at another file of its kind, if its own is gone.
    pub fn show_files_that_exist(self) {
        self.files.with_untracked(|files| {
            let first = |plays| files.keys().find(|path| paths::is_play(path) == plays).cloned().unwrap_or_default();
            if !self.play_file.with_untracked(|path| files.contains_key(path) && paths::is_play(path)) {
                self.play_file.set(first(true));
            }
            if !self.rules_file.with_untracked(|path| files.contains_key(path)) {
                let catalog = self.play_file.with_untracked(|play_file| paths::catalog_of(files, play_file));
                let any_rules = || files.keys().find(|path| paths::is_rules(path)).cloned();
                self.rules_file.set(catalog.or_else(any_rules).unwrap_or_else(|| first(false)));
            }
        });
    }

    /// Brings a file's editor into view. Showing a play file runs it.
    pub fn show_file(self, path: &str) {
        let is_play = paths::is_play(path);
        let (shown, pane) = if is_play { (self.play_file, Pane::Play) } else { (self.rules_file, Pane::Rules) };
        self.pane.set(pane);
        if shown.with_untracked(|shown| shown != path) {
            shown.set(path.to_owned());
            if is_play {
                self.choose_play(0, Seek::Opening);
            }
        }
    }

    pub fn choose_play(self, play: u32, landing: Seek) {
        self.choose_run(play, Sample::default(), landing);
    }

    pub fn choose_run(self, play: u32, sample: Sample, landing: Seek) {
        self.play.set(play);
        self.sample.set_value(sample);
        self.move_playhead(Move::InNextRun(landing));
        self.run_now();
    }

    /// Moves the playhead within any play of the file.
    pub fn go_to(self, play: u32, seek: Seek) {
        if self.run.with_untracked(|run| run.as_ref().is_some_and(|run| run.play == play)) {
            self.move_playhead(Move::Now(seek));
        } else if !self.stale.get_untracked() {
            self.choose_play(play, seek);
        }
    }
}
