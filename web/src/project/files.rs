//! Changing which files there are. A refusal is a sentence for the user.

use ledger_tools::share::MAX_LINK_FILES;
use ledger_worker::protocol::Edit;
use leptos::prelude::*;

use crate::paths;
use crate::state::App;

impl App {
    /// With no text given, a new play file starts with a `catalog` line for the rules in view.
    pub fn add_file(self, path: &str, text: Option<String>) -> Result<(), String> {
        self.admit(path, None)?;
        if self.files.read_untracked().len() >= MAX_LINK_FILES {
            return Err(format!("The limit is {MAX_LINK_FILES} files."));
        }
        let text = text.unwrap_or_else(|| {
            let catalog = paths::catalog_of(&self.files.read_untracked(), &self.play_file.read_untracked());
            let catalog = catalog.unwrap_or_else(|| self.rules_file.get_untracked());
            match paths::is_play(path) && !catalog.is_empty() {
                true => format!("catalog {}\n\n", paths::reference(path, &catalog)),
                false => String::new(),
            }
        });
        self.files.write().insert(path.to_owned(), text);
        self.show_file(path);
        self.run_now();
        Ok(())
    }

    /// The `catalog` and `include` lines that name the file, or that it holds, follow it.
    pub fn rename_file(self, from: &str, to: &str) -> Result<(), String> {
        if from == to {
            return Ok(());
        }
        self.admit(to, Some(from))?;
        let renamed = |path: &str| if path == from { to.to_owned() } else { path.to_owned() };
        let mut edits = Vec::new();
        for (path, text) in self.files.read_untracked().iter() {
            for (range, named) in paths::references(path, text).filter(|(_, named)| path == from || named == from) {
                let text = paths::reference(&renamed(path), &renamed(&named));
                edits.push(Edit { path: path.clone(), range: range.start as u32..range.end as u32, text });
            }
        }
        self.apply(&edits);
        self.files.update(|files| {
            let moved = files.remove(from).map(|text| (to.to_owned(), text));
            files.extend(moved);
        });
        for shown in [self.rules_file, self.play_file] {
            shown.update(|path| *path = renamed(path));
        }
        self.run_now();
        Ok(())
    }

    /// Returns the file's path and text, with which it can be added again.
    pub fn remove_file(self, path: &str) -> Option<(String, String)> {
        let removed = self.files.write().remove_entry(path);
        self.show_files_that_exist();
        self.run_now();
        removed
    }

    fn admit(self, path: &str, replacing: Option<&str>) -> Result<(), String> {
        if let Some(objection) = paths::objection(path) {
            return Err(objection);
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
