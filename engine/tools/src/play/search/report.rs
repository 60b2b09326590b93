//! These types say what a search comes to.

use ledger_core::number::Number;
use ledger_core::syntax::token;
use serde::{Deserialize, Serialize};

use crate::play::{Failure, counted};

/// A report is what one search came to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchReport {
    pub ending: SearchEnding,
    /// This counts the moves that were tried, refused ones included. Each ends a different sequence.
    pub tried: u32,
    /// This counts the different states that were reached, the first included.
    pub states: u32,
    /// This is the length of the longest sequence that was tried.
    pub deepest: u32,
    /// This is the `N` of `moves up to N`.
    pub max_depth: u32,
    /// Only a search that passes, and has a `seek`, has this.
    pub best: Option<Best>,
    /// If it passed, these are the first few moves that were refused whenever they were tried.
    pub always_refused: Vec<String>,
    /// If any move drew, this is the one seed that the report holds for.
    pub seed: Option<u64>,
}

/// This says why a search ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SearchEnding {
    /// Every sequence was tried, and none fails.
    Exhausted,
    /// Its tries ran out, and none failed. Every sequence of up to `complete_depth` moves was among them.
    OutOfTries { complete_depth: u32 },
    /// A sequence fails, and so does this play.
    Failed { failure: Failure, play: FoundPlay },
    /// It passed a limit, which fails it.
    Stopped(Failure),
}

/// This is the best value that a `seek` found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Best {
    pub is_highest: bool,
    /// This is what is sought, as written.
    pub expression: String,
    /// A duration is in ticks.
    pub value: Number,
    pub is_duration: bool,
    /// This is the value as a play would have it.
    pub shown: String,
    /// This play passes, and ends by expecting the value.
    pub play: FoundPlay,
}

/// This is a sequence of moves, written as an ordinary play.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundPlay {
    /// This has the text of each move, which is seldom more than a line.
    pub moves: Vec<String>,
    /// This is the play as it would stand just below the search, in the search's own file.
    pub text: String,
    /// These are the formulas, the actions and the `setup` that it needs from that file.
    pub needs: String,
    /// This is the byte of that file at which the search's last line ends.
    pub search_end: u32,
}

/// This says how far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchProgress {
    pub tried: u32,
    /// It ends when `tried` comes to this, if not before.
    pub tries: u32,
    pub work: u64,
}

impl SearchReport {
    pub fn passed(&self) -> bool {
        self.failure().is_none()
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.ending {
            SearchEnding::Failed { failure, .. } | SearchEnding::Stopped(failure) => Some(failure),
            SearchEnding::Exhausted | SearchEnding::OutOfTries { .. } => None,
        }
    }

    /// Gives the play that fails or, with none, the one that reaches the best value.
    pub fn play(&self) -> Option<&FoundPlay> {
        match &self.ending {
            SearchEnding::Failed { play, .. } => Some(play),
            _ => self.best.as_ref().map(|best| &best.play),
        }
    }

    /// Says how much was done, such as `412 moves tried, 97 states`.
    pub fn size(&self) -> String {
        format!("{} tried, {}", counted(self.tried, "move"), counted(self.states, "state"))
    }

    /// Says how it ended, the best value, whether that holds for one seed only, and which moves were never made.
    pub fn verdict(&self) -> Vec<String> {
        let lines = [Some(self.summary()), self.best.as_ref().map(Best::summary), self.caveat()];
        lines
            .into_iter()
            .flatten()
            .chain(self.always_refused.iter().map(|line| format!("always refused: {line}")))
            .collect()
    }

    /// Says how it ended, such as `every sequence of up to 8 moves was tried`.
    pub fn summary(&self) -> String {
        let (tried, deepest) = (counted(self.tried, "sequence"), counted(self.deepest, "move"));
        match &self.ending {
            SearchEnding::Exhausted => format!("every sequence of up to {} was tried", counted(self.max_depth, "move")),
            SearchEnding::OutOfTries { complete_depth: 0 } => {
                format!("its tries ran out: {tried}, up to {deepest} deep")
            }
            SearchEnding::OutOfTries { complete_depth } => {
                let complete = counted(*complete_depth, "move");
                format!("its tries ran out: {tried}, up to {deepest} deep, and complete only to {complete}")
            }
            SearchEnding::Failed { play, .. } if play.moves.is_empty() => "it fails before any move".to_owned(),
            SearchEnding::Failed { play, .. } => format!("it fails after {}", counted(play.moves.len() as u32, "move")),
            SearchEnding::Stopped(_) => format!("it was stopped after {tried}"),
        }
    }

    /// Says that the report holds for one seed only, if that is so.
    fn caveat(&self) -> Option<String> {
        self.seed.map(|seed| format!("a move drew, so this holds for this seed only (seed {})", seed as i64))
    }
}

impl Best {
    /// Says what was found, such as `highest dealt(hero) found: 60, in 7 moves`.
    pub fn summary(&self) -> String {
        let (end, moves) = (if self.is_highest { "highest" } else { "lowest" }, self.play.moves.len() as u32);
        format!("{end} {} found: {}, in {}", self.expression, self.shown, counted(moves, "move"))
    }
}

impl FoundPlay {
    /// Writes it as a whole `.play` file, given the path of the catalog from there.
    pub fn file(&self, catalog: &str) -> String {
        let is_plain = |letter: char| token::is_name_part(letter) || matches!(letter, '.' | '/' | '-');
        let quote = if catalog.chars().all(is_plain) { "" } else { "\"" };
        let gap = if self.needs.is_empty() { "" } else { "\n" };
        format!("catalog {quote}{catalog}{quote}\n\n{}{gap}{}", self.needs, self.text)
    }
}
