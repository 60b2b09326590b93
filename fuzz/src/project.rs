//! Several files as one text, so that a fuzzer can change a play and its catalog together.

use std::collections::BTreeMap;
use std::fmt;

use ledger_core::check::{Compilation, Files, check};
use ledger_core::journal::{Entry, Level};
use ledger_tools::play::{Runner, Stop, TrialPlan, Until};

/// Starts a line that names the file below it.
const HEADING: &str = "\n=== ";
/// Keeps one input to a few milliseconds.
const MAX_WORK: u64 = 20_000;

/// The text above the first heading is the file [`Project::PLAY`].
#[derive(Clone, Debug)]
pub struct Project {
    pub files: BTreeMap<String, String>,
}

impl Project {
    pub const PLAY: &str = "main.play";

    pub fn parse(text: &str) -> Self {
        let mut parts = text.split(HEADING);
        let play = (Self::PLAY, parts.next().unwrap_or_default());
        let others = parts.filter_map(|part| part.split_once('\n'));
        Self { files: others.chain([play]).map(|(path, text)| (path.to_owned(), text.to_owned())).collect() }
    }

    pub fn check(&self) -> Compilation {
        check(Self::PLAY, &self.files)
    }

    /// The catalog as a game has it.
    pub fn catalog(&self) -> Option<ledger_engine::Catalog> {
        let compilation = self.check();
        let (_, root) = compilation.catalog.as_ref()?.sources.iter().next()?;
        ledger_engine::Catalog::compile_files(&root.path, |path| self.files.read(path).map(|file| file.text)).ok()
    }

    /// Each play and trial at its first line.
    pub fn runners(compilation: &Compilation, level: Level) -> impl Iterator<Item = Runner> {
        let scripts = compilation.catalog.iter().zip(&compilation.plays);
        scripts.flat_map(move |(catalog, scripts)| {
            scripts.iter().filter_map(move |script| match TrialPlan::new(compilation, script) {
                Some(trial) => trial.runner(trial.settings() - 1, 0, level).ok(),
                None => Some(Runner::new(catalog.clone(), script.clone(), compilation.sources.clone(), level)),
            })
        })
    }
}

impl fmt::Display for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.files[Self::PLAY])?;
        let mut others = self.files.iter().filter(|(path, _)| *path != Self::PLAY);
        others.try_for_each(|(path, text)| write!(f, "{HEADING}{path}\n{text}"))
    }
}

/// Runs the start of a play, showing the journal and a way to save the world. Returns whether that was all of it.
pub fn play_briefly(runner: &mut Runner, mut observe: impl FnMut(&[Entry], &dyn Fn() -> Vec<u8>)) -> bool {
    let until = Until { work: MAX_WORK, ..Until::END };
    runner.run(until, &mut |entries, _, world| observe(entries, &|| world.save())) == Stop::Finished
}
