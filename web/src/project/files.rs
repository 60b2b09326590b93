//! These commands change which files there are. A refusal is a sentence for the user.

use ledger_core::syntax::sheet::is_sheet;
use ledger_tools::share::MAX_LINK_FILES;
use ledger_worker::protocol::Files;
use leptos::prelude::*;

use crate::paths;
use crate::state::App;

impl App {
    /// Adds a file and shows it. A new play file starts with a `catalog` line for the rules in view.
    pub fn add_file(self, path: &str) -> Result<(), String> {
        self.check_new_path(path, None)?;
        if self.files.read_untracked().len() >= MAX_LINK_FILES {
            return Err(format!("The limit is {MAX_LINK_FILES} files."));
        }
        let catalog = paths::catalog_of(&self.files.read_untracked(), &self.play_file.read_untracked());
        let catalog = catalog.unwrap_or_else(|| self.rules_file.get_untracked());
        let text = match paths::is_play(path) && !catalog.is_empty() {
            true => format!("catalog {}\n\n", paths::reference(path, &catalog)),
            false => String::new(),
        };
        self.files.write().insert(path.to_owned(), text);
        self.show_file(path);
        self.run_now();
        Ok(())
    }

    /// Renames a file. The lines that name it, and those in it that name other files, follow it.
    pub fn rename_file(self, from: &str, to: &str) -> Result<(), String> {
        if from == to {
            return Ok(());
        }
        self.check_new_path(to, Some(from))?;
        let before = self.snapshot();
        let renamed = |path: &str| if path == from { to.to_owned() } else { path.to_owned() };
        let mut after = Files::new();
        for (path, text) in &before.files {
            let mut new_text = text.clone();
            let references: Vec<_> = paths::references(path, text).collect();
            for (range, named) in references.into_iter().rev().filter(|(_, named)| path == from || named == from) {
                new_text.replace_range(range, &paths::reference(&renamed(path), &renamed(&named)));
            }
            after.insert(renamed(path), new_text);
        }
        for path in after.keys().map(String::as_str).chain([from]) {
            self.set_file(path, &after, None);
        }
        // The old path keeps its form too, for an undo.
        self.forms.update_value(|forms| drop(forms.get(from).cloned().map(|form| forms.insert(to.to_owned(), form))));
        for shown in [self.rules_file, self.play_file] {
            shown.update(|path| *path = renamed(path));
        }
        self.record_change(format!("Renamed {from} to {to}"), before);
        self.run_now();
        Ok(())
    }

    pub fn remove_file(self, path: &str) {
        let before = self.snapshot();
        if before.files.contains_key(path) {
            self.files.write().remove(path);
            self.show_files_that_exist();
            self.record_change(format!("Removed {path}"), before);
            self.run_now();
        }
    }

    /// Says why a file cannot be given this path, if it cannot.
    fn check_new_path(self, path: &str, replacing: Option<&str>) -> Result<(), String> {
        if let Some(objection) = paths::objection(path) {
            return Err(objection);
        }
        if replacing.is_some_and(|old| is_sheet(old) != is_sheet(path)) {
            return Err("Only a sheet’s name ends in .csv or .tsv.".to_owned());
        }
        if replacing.is_some_and(|old| paths::is_play(old) != paths::is_play(path)) {
            return Err("A file cannot change between .ledger and .play.".to_owned());
        }
        // Names that differ only by case would be one file on most disks.
        let files = self.files.read_untracked();
        match files.keys().find(|&own| Some(own.as_str()) != replacing && own.eq_ignore_ascii_case(path)) {
            Some(own) => Err(format!("There is already a file named “{own}”.")),
            None => Ok(()),
        }
    }
}
