//! A change is an edit to the whole project that is undone as one, such as a removal or a rename across files.

use ledger_worker::protocol::Files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Clone)]
pub struct Snapshot {
    pub files: Files,
    /// These are the paths of the rules file and the play file in the editors.
    pub shown: [String; 2],
}

#[derive(Clone)]
pub struct Change {
    pub label: String,
    pub before: Snapshot,
    pub after: Snapshot,
    pub is_undone: bool,
}

impl Change {
    /// Gives the project that a step in this direction leaves, and the one that it reaches.
    pub fn ends(&self, direction: Direction) -> (&Snapshot, &Snapshot) {
        match direction {
            Direction::Undo => (&self.after, &self.before),
            Direction::Redo => (&self.before, &self.after),
        }
    }

    pub fn touches(&self, path: &str) -> bool {
        self.before.files.get(path) != self.after.files.get(path)
    }

    /// Gives the path of every file that the change edited, removed or added.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let added = self.after.files.keys().filter(|&path| !self.before.files.contains_key(path));
        self.before.files.keys().filter(|path| self.touches(path)).chain(added)
    }

    /// Says whether a file is as a step in this direction expects to find it.
    pub fn finds_unedited(&self, direction: Direction, files: &Files, path: &str) -> bool {
        self.ends(direction).0.files.get(path) == files.get(path)
    }

    /// A step may not throw away a later edit, so every file that it touches must be unedited.
    pub fn can_step(&self, direction: Direction, files: &Files) -> bool {
        self.is_undone == (direction == Direction::Redo)
            && self.paths().all(|path| self.finds_unedited(direction, files, path))
    }
}
