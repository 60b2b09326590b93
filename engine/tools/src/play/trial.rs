//! A trial: one play, run many times for each combination of its `vary` lines.

use std::sync::Arc;

use ledger_core::catalog::{Catalog, EventKind, EventName, Script, Trial, Vary};
use ledger_core::journal::{Cause, Entry, Level, Outcome, Record};
use ledger_core::number::Number;
use ledger_core::syntax::Sources;
use ledger_core::world::{Frame, World, derive_seed};
use serde::{Deserialize, Serialize};

use super::{Failure, Narrator, Runner, Until};

#[derive(Clone, Debug)]
pub struct TrialPlan {
    pub(super) catalog: Arc<Catalog>,
    pub(super) trial: Arc<Trial>,
    /// At the first line, with the journal off and with it on.
    starts: [Runner; 2],
    script: Arc<Script>,
    sources: Sources,
}

/// What one run came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    /// The last value of each measure, if its line ran.
    pub measures: Vec<Option<Number>>,
    /// The damage that landed or was absorbed: who dealt it, by what ability or effect, and how much.
    pub damage: Vec<(Arc<str>, Arc<str>, Number)>,
    /// Its first failure.
    pub failure: Option<Box<Failure>>,
    /// A limit ended it. Every other run would likely take as long, so the trial should end here.
    pub stopped: bool,
    pub cost: u64,
}

impl TrialPlan {
    /// Absent if the script is a play.
    pub fn new(catalog: Arc<Catalog>, script: Arc<Script>, sources: Sources) -> Option<Self> {
        let trial = Arc::new(script.trial.clone()?);
        let starts = [Level::Off, Level::Events].map(|level| {
            let mut runner = Runner::new(catalog.clone(), script.clone(), sources.clone(), level);
            runner.forget_history();
            runner
        });
        Some(Self { catalog, trial, starts, script, sources })
    }

    pub fn runs(&self) -> u32 {
        self.trial.runs
    }

    /// They are numbered from 0, the last `vary` changing fastest.
    pub fn combinations(&self) -> usize {
        self.trial.varies.iter().fold(1, |count, vary| count.saturating_mul(vary.values.len()))
    }

    /// Each `vary` name with its value as written.
    pub fn varied(&self, combination: usize) -> Vec<(String, String)> {
        self.choices(combination).map(|(vary, choice)| (vary.name.to_string(), vary.values[choice].0.clone())).collect()
    }

    /// A run at its first line, to be watched. Runs are numbered from 0.
    pub fn runner(&self, combination: usize, run: u32, level: Level) -> Runner {
        self.start(
            Runner::new(self.catalog.clone(), self.script.clone(), self.sources.clone(), level),
            combination,
            run,
        )
    }

    /// Counting damage by source needs the journal, so it takes longer.
    pub fn run(&self, combination: usize, run: u32, counts_damage: bool) -> RunResult {
        let mut runner = self.start(self.starts[usize::from(counts_damage)].clone(), combination, run);
        let mut result = RunResult::default();
        runner.run(Until::END, &mut |entries, narrator, _| {
            if counts_damage {
                self.count_damage(entries, narrator, &mut result);
            }
        });
        let report = runner.report();
        (result.failure, result.stopped) = (report.failures.first().cloned().map(Box::new), report.stopped);
        (result.measures, result.cost) = (runner.measures().collect(), runner.cost());
        result
    }

    fn start(&self, mut runner: Runner, combination: usize, run: u32) -> Runner {
        let constant = |world: &World, value| world.look(|eval| eval.value(value, &Frame::default()));
        let varied: Vec<_> =
            self.choices(combination).map(|(vary, choice)| constant(runner.world(), &vary.values[choice].1)).collect();
        runner.start_run(derive_seed(self.trial.seed, run.into()), varied.into_iter());
        runner
    }

    fn choices(&self, combination: usize) -> impl Iterator<Item = (&Vary, usize)> {
        let mut stride = self.combinations();
        self.trial.varies.iter().map(move |vary| {
            stride = (stride / vary.values.len()).max(1);
            (vary, combination / stride % vary.values.len())
        })
    }

    fn count_damage(&self, entries: &[Entry], narrator: &Narrator, result: &mut RunResult) {
        for (index, entry) in entries.iter().enumerate() {
            let Record::Event(event) = &entry.record else { continue };
            let dealt = event.absorbed.saturating_sub(event.delta);
            if event.kind != EventKind::Damage || (event.outcome != Outcome::Done && dealt == Number::ZERO) {
                continue;
            }
            let who = event.source.and_then(|source| narrator.made_as(source)).map_or("none", |name| name);
            let by = self.means(entries, index);
            match result.damage.iter_mut().find(|known| *known.0 == *who && *known.1 == *by) {
                Some((.., total)) => *total = total.saturating_add(dealt),
                None => result.damage.push((who.into(), by.into(), dealt)),
            }
        }
    }

    /// The ability or effect whose line dealt an entry's damage.
    fn means(&self, entries: &[Entry], mut index: usize) -> &str {
        let catalog = &*self.catalog;
        while entries[index].parent_offset != 0 {
            index -= entries[index].parent_offset as usize;
            return match &entries[index].record {
                Record::Rule { rule, .. } => &catalog.effects[catalog.rules[*rule].effect].name.text,
                Record::Cause(Cause::Beat(_, effect)) => &catalog.effects[*effect].name.text,
                Record::Cause(Cause::Resume(_, ability)) | Record::Interrupted { ability, .. } => {
                    &catalog.abilities[*ability].name.text
                }
                Record::Made { archetype, .. } => &catalog.archetypes[*archetype].name.text,
                Record::Event(event)
                    if let Some(name @ (EventName::Ability(_) | EventName::Effect(_))) = event.name =>
                {
                    &catalog.event_name(name).text
                }
                _ => continue,
            };
        }
        "deal"
    }
}
