//! This module finds the changes to the rules that no test notices. A *mutant* is the rules with one such change.

use std::sync::Arc;

use ledger_core::catalog::Script;
use ledger_core::check::Compilation;
use ledger_core::journal::Level;
use ledger_core::number::Number;
use ledger_core::syntax::{FileId, Span};
use serde::{Deserialize, Serialize};

use super::changes::Candidate;
use super::play_file::Reach;
use super::{Change, ON_ONE_THREAD, PlayFile, Refusal, mutants};
use crate::play::{Runner, TrialDriver, TrialPlan, Until};

pub(super) const MAX_MUTANTS: usize = 100_000;
/// All the mutants may take this much work: a unit for each byte compiled, and the cost of each test that may be run.
const MAX_WORK: u64 = 300_000_000_000;
/// A test that does this many times its own work under a mutant has noticed it.
const WORK_FACTOR: u64 = 10;

/// A baseline is a play file whose tests pass, with what each of them costs and reaches.
pub struct Baseline {
    file: PlayFile,
    /// The cheapest comes first.
    tests: Vec<KnownTest>,
    bytes: u64,
}

/// This is what is known of one test under the rules as they are.
struct KnownTest {
    index: usize,
    cost: u64,
    reach: Reach,
}

/// A mutation is every mutant of some play files' rules. Threads may share it, and try the mutants in any order.
pub struct Mutation {
    baselines: Vec<Baseline>,
    /// Each comes with the index of the baseline that it was found through.
    mutants: Vec<(usize, Candidate)>,
}

/// A fate is what came of one mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fate {
    /// A test failed.
    Failed,
    /// A test did ten times its work.
    Overran,
    /// Every test that reaches it passed.
    Survived,
    Unreached,
    DoesNotCompile,
}

/// This is what came of all the mutants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MutationReport {
    pub caught: u32,
    /// This many of those were caught by their work, with no failure.
    pub overran: u32,
    /// This many did not compile, and count neither way.
    pub skipped: u32,
    /// These are ordered by file, and then by place.
    pub survivors: Vec<Survivor>,
}

/// A survivor is a change that no test noticed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Survivor {
    pub change: Change,
    /// This is false if no test reaches it at all.
    pub is_reached: bool,
}

impl Baseline {
    /// Runs a file's plays, and its trials if they are wanted. One that fails would seem to notice every change.
    pub fn new(file: PlayFile, with_trials: bool) -> Result<Self, Refusal> {
        let (mut tests, sources) = (Vec::new(), &file.compilation.sources);
        let is_wanted = |script: &Arc<Script>| script.search.is_none() && (with_trials || script.trial.is_none());
        for (index, script) in file.compilation.plays.iter().flatten().enumerate().filter(|(_, it)| is_wanted(it)) {
            let Ok(cost) = run_test(&file.compilation, index, u64::MAX) else {
                let (path, line, title) = (sources.path(script.span), sources.line(script.span), &script.title);
                return Err(Refusal(format!("{path}:{line}: \"{title}\" fails with nothing changed; mend it first")));
            };
            let _ = run_test(&file.traced, index, u64::MAX);
            tests.push(KnownTest { index, cost, reach: file.take_reach() });
        }
        tests.sort_by_key(|test| test.cost);
        let bytes = sources.iter().map(|(_, source)| source.text.len() as u64).sum();
        Ok(Self { file, tests, bytes })
    }

    pub fn has_tests(&self) -> bool {
        !self.tests.is_empty()
    }
}

impl Mutation {
    /// Lists the mutants, unless they are past a limit.
    pub fn new(baselines: Vec<Baseline>) -> Result<Self, Refusal> {
        const ADVICE: &str = "name fewer play files, or ones with smaller catalogs";
        let files: Vec<&PlayFile> = baselines.iter().map(|baseline| &baseline.file).collect();
        let mutants = mutants::list(&files, MAX_MUTANTS + 1);
        if mutants.len() > MAX_MUTANTS {
            return Err(Refusal(format!("these rules have more than the limit of {MAX_MUTANTS} changes; {ADVICE}")));
        }
        let mutation = Self { baselines, mutants };
        let readers = (0..mutation.count()).flat_map(|mutant| mutation.readers(mutant));
        let work = readers.fold(0_u64, |work, (baseline, _, tests)| {
            tests.iter().fold(work.saturating_add(baseline.bytes), |work, test| work.saturating_add(test.cost))
        });
        if work > MAX_WORK {
            let problem = format!("trying every change could take {work} units of work, over the limit of {MAX_WORK}");
            return Err(Refusal(format!("{problem}; {ADVICE}")));
        }
        Ok(mutation)
    }

    /// Counts the mutants, which are numbered from 0.
    pub fn count(&self) -> usize {
        self.mutants.len()
    }

    /// Compiles a mutant, and runs the tests that reach it until one notices.
    pub fn try_mutant(&self, mutant: usize) -> Fate {
        let (finder, candidate) = &self.mutants[mutant];
        let mut fate = Fate::Unreached;
        for (baseline, file, tests) in self.readers(mutant).filter(|(.., tests)| !tests.is_empty()) {
            let compilation = baseline.file.patched(file, &candidate.patch);
            if compilation.has_errors() {
                return Fate::DoesNotCompile;
            }
            let run = |test: &&KnownTest| run_test(&compilation, test.index, test.cost.max(1) * WORK_FACTOR).err();
            match tests.iter().find_map(run) {
                Some(caught) => return caught,
                None => fate = Fate::Survived,
            }
        }
        let has_errors = || self.baselines[*finder].file.patched(candidate.span.file, &candidate.patch).has_errors();
        if fate == Fate::Unreached && has_errors() { Fate::DoesNotCompile } else { fate }
    }

    /// Adds up the fates of all the mutants, given in their order.
    pub fn report(&self, fates: &[Fate]) -> MutationReport {
        let mut report = MutationReport::default();
        for ((_, candidate), &fate) in self.mutants.iter().zip(fates) {
            match fate {
                Fate::Failed | Fate::Overran => report.caught += 1,
                Fate::DoesNotCompile => report.skipped += 1,
                Fate::Survived | Fate::Unreached => {
                    let change = candidate.change.clone();
                    report.survivors.push(Survivor { change, is_reached: fate == Fate::Survived });
                }
            }
            report.overran += u32::from(fate == Fate::Overran);
        }
        report.survivors.sort_by(|a, b| (&a.change.file, a.change.bytes[0]).cmp(&(&b.change.file, b.change.bytes[0])));
        report
    }

    /// Gives each baseline that reads a mutant's file, with that file's id there and the tests that could notice.
    fn readers(&self, mutant: usize) -> impl Iterator<Item = (&Baseline, FileId, Vec<&KnownTest>)> {
        let (finder, candidate) = &self.mutants[mutant];
        let identity = self.baselines[*finder].file.identity(candidate.span.file);
        self.baselines.iter().filter_map(move |baseline| {
            let file = baseline.file.file_of(identity)?;
            let needed = candidate.must_reach(&baseline.file, Span { file, ..candidate.span });
            let tests = baseline.tests.iter().filter(|test| needed.is_none_or(|span| test.reach.contains(&span)));
            Some((baseline, file, tests.collect()))
        })
    }

    /// Does as [`Mutation::try_mutant`], but with every test. The two must agree on what is caught.
    #[cfg(test)]
    pub(super) fn is_caught_by_any_test(&self, mutant: usize) -> (bool, &Change) {
        let candidate = &self.mutants[mutant].1;
        let is_caught = self.readers(mutant).any(|(baseline, file, _)| {
            let compilation = baseline.file.patched(file, &candidate.patch);
            let notices = |test: &KnownTest| run_test(&compilation, test.index, test.cost * WORK_FACTOR).is_err();
            !compilation.has_errors() && baseline.tests.iter().any(notices)
        });
        (is_caught, &candidate.change)
    }
}

impl MutationReport {
    /// Counts the mutants that compiled.
    pub fn tried(&self) -> u32 {
        self.caught + self.survivors.len() as u32
    }

    /// Gives the share of those that was caught, rounded down. It is 1 if there were none.
    pub fn share(&self) -> Number {
        let share = (i64::from(self.caught) * Number::SCALE).checked_div(self.tried().into());
        share.map_or(Number::ONE, Number::from_millionths)
    }
}

/// Runs a play or a trial on this thread, and gives its cost if it passes within a limit.
fn run_test(compilation: &Compilation, index: usize, max_cost: u64) -> Result<u64, Fate> {
    let script = compilation.plays.as_ref().and_then(|plays| plays.get(index));
    let (catalog, script) = compilation.catalog.as_ref().zip(script).ok_or(Fate::DoesNotCompile)?;
    let (cost, has_failed) = if let Some(plan) = TrialPlan::new(compilation, script) {
        let mut driver = TrialDriver::new(plan, ON_ONE_THREAD);
        while driver.progress().cost < max_cost && driver.run_next_batch() {}
        (driver.progress().cost, driver.is_finished() && !driver.finish().passed())
    } else {
        let mut runner = Runner::new(catalog.clone(), script.clone(), compilation.sources.clone(), Level::Off);
        runner.run(Until { work: max_cost, ..Until::END }, &mut |_, _, _| {});
        (runner.cost(), !runner.report().passed())
    };
    if has_failed {
        Err(Fate::Failed)
    } else if cost >= max_cost {
        Err(Fate::Overran)
    } else {
        Ok(cost)
    }
}
