//! Generated catalogs and plays, as text that a person can run.

mod grammar;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use grammar::Writer;
use ledger_core::catalog::Catalog;
use ledger_core::check::{Compilation, check};
use ledger_core::journal::Level;
use ledger_tools::play::Runner;
use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

#[derive(Clone)]
pub struct Case {
    pub catalog: String,
    pub play: String,
}

impl Case {
    fn generate(seed: u64, [catalog, play]: [&'static str; 2]) -> Self {
        let mut writer = Writer::new(seed);
        let tidy = |text: String| {
            join(text.lines().filter(|line| !line.trim().is_empty())).replace("<<", "{").replace(">>", "}")
        };
        Self { catalog: tidy(writer.write(catalog)), play: tidy(writer.write(play)) }
    }

    pub fn compile(&self) -> Compilation {
        let files = [("case.ledger", &self.catalog), ("case.play", &self.play)];
        check("case.play", &BTreeMap::from(files.map(|(path, text)| (path.to_owned(), text.clone()))))
    }

    pub fn runner(&self, level: Level) -> Runner {
        start(self.compile(), level)
    }

    /// A runner whose compiled catalog has been edited. It panics if the edit cannot be made, since a test would then
    /// compare a run with itself.
    pub fn runner_under(&self, level: Level, edit: impl FnOnce(&mut Catalog)) -> Runner {
        let mut compilation = self.compile();
        edit(compilation.catalog.as_mut().and_then(Arc::get_mut).expect("the catalog is not shared yet"));
        start(compilation, level)
    }

    /// Replaces each line of the play that is not a block's head. `rewrite` gives whole lines, with no margin.
    pub fn with_steps(&self, rewrite: impl Fn(&str) -> String) -> Self {
        let lines: Vec<&str> = self.play.lines().collect();
        let rewritten = lines.iter().enumerate().map(|(index, line)| match margin(line) {
            0 => format!("{line}\n"),
            _ if block_length(&lines[index..]) > 1 => format!("{line}\n"),
            width => rewrite(&line[width..]).lines().map(|new| format!("{}{new}\n", &line[..width])).collect(),
        });
        Self { play: rewritten.collect(), ..self.clone() }
    }

    /// Edits the catalog. `edit` is given each line without its margin, and gives its replacement; with none, the line is
    /// dropped with its block.
    pub fn with_rules(&self, mut edit: impl FnMut(&str) -> Option<String>) -> Self {
        let (lines, mut catalog, mut index): (Vec<&str>, _, _) = (self.catalog.lines().collect(), String::new(), 0);
        while let Some(line) = lines.get(index) {
            let (indent, text) = line.split_at(margin(line));
            let edited = edit(text);
            index += if edited.is_some() { 1 } else { block_length(&lines[index..]) };
            catalog.extend(edited.map(|text| format!("{indent}{text}\n")));
        }
        Self { catalog, ..self.clone() }
    }

    /// Lines are counted back from the end of the play to the top of the catalog. A head takes its block with it.
    fn without_line(&self, from_end: usize) -> Option<Self> {
        let (mut catalog, mut play): (Vec<_>, Vec<_>) = (self.catalog.lines().collect(), self.play.lines().collect());
        let (from_end, lines) = match from_end.checked_sub(play.len()) {
            Some(rest) => (rest, &mut catalog),
            None => (from_end, &mut play),
        };
        let index = lines.len().checked_sub(from_end + 1)?;
        lines.drain(index..index + block_length(&lines[index..]));
        Some(Self { catalog: join(catalog), play: join(play) })
    }

    fn line_count(&self) -> usize {
        self.catalog.lines().count() + self.play.lines().count()
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n# case.ledger\n{}\n# case.play\n{}", self.catalog, self.play)
    }
}

fn start(compilation: Compilation, level: Level) -> Runner {
    let errors = compilation.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
    let errors: Vec<_> = errors.map(|error| (&error.message, compilation.sources.line(error.span))).collect();
    assert!(errors.is_empty(), "the generated text does not compile: {errors:?}");
    let script = compilation.plays.unwrap().remove(0);
    let mut runner = Runner::new(compilation.catalog.unwrap(), script, compilation.sources, level);
    runner.forget_history();
    runner
}

fn join<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The first line, and those indented under it.
fn block_length(lines: &[&str]) -> usize {
    1 + lines[1..].iter().take_while(|line| margin(line) > margin(lines[0])).count()
}

#[derive(Clone, Copy, Debug)]
pub struct Cases {
    /// The grammar's rules for a catalog and its play. Each case picks one pair.
    starts: &'static [[&'static str; 2]],
}

impl Cases {
    const SOUND: [&str; 2] = ["catalog rank=9", "play rank=9 play=1"];
    const FAULTY: [&str; 2] = ["catalog rank=9 faulty=1", "play rank=9 play=1 faulty=1"];
    pub const ANY: Self = Self { starts: &[Self::FAULTY, Self::SOUND, Self::SOUND, Self::SOUND] };
    pub const HITS: Self = Self { starts: &[["hits-catalog", "hits-play"]] };
}

impl Strategy for Cases {
    type Tree = Shrinker;
    type Value = Case;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = any::<u64>().new_tree(runner)?.current();
        let failing = Case::generate(seed, self.starts[seed as usize % self.starts.len()]);
        Ok(Shrinker { failing, trying: None, next: 0, has_shrunk: false })
    }
}

/// Drops lines while the case still compiles and still fails.
pub struct Shrinker {
    failing: Case,
    trying: Option<Case>,
    /// The line to drop next, counted from the end.
    next: usize,
    /// Whether this pass over the lines has dropped any.
    has_shrunk: bool,
}

impl ValueTree for Shrinker {
    type Value = Case;

    fn current(&self) -> Case {
        self.trying.as_ref().unwrap_or(&self.failing).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(smaller) = self.trying.take() {
            self.next = self.next.saturating_sub(self.failing.line_count() - smaller.line_count());
            (self.failing, self.has_shrunk) = (smaller, true);
        }
        while self.trying.is_none() {
            self.next += 1;
            match self.failing.without_line(self.next - 1) {
                Some(case) if case.compile().plays.is_some_and(|plays| !plays.is_empty()) => self.trying = Some(case),
                Some(_) => {}
                None if std::mem::take(&mut self.has_shrunk) => self.next = 0,
                None => return false,
            }
        }
        true
    }

    fn complicate(&mut self) -> bool {
        self.trying.take().is_some() && self.simplify()
    }
}
