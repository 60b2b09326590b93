//! A worker's part in the Lab: it runs shares of a trial and, if it is the one asked to, tallies them all.

mod protocol;

use std::sync::Arc;

use ledger_core::catalog::Script;
use ledger_core::check::Compilation;
use ledger_core::syntax::Sources;
use ledger_tools::play::{CombinationReport, RunResult, Tally, TrialPlan};
pub use protocol::{Findings, News, Order, Share};

use crate::problems;
use crate::protocol::{Job, Sample, TrialSize};
use crate::trial_marks::TrialMarks;

/// The work after which a share is handed back, in the engine's units.
const SHARE_COST: u64 = 200_000;

/// The results of a combination's runs, from a first one on.
type Batch = (u32, u32, Vec<RunResult>);

#[derive(Default)]
pub struct Bench {
    trial: Option<Trial>,
}

struct Trial {
    play: usize,
    script: Arc<Script>,
    sources: Sources,
    plan: TrialPlan,
    /// For each combination: the runs tallied so far, and the report once that is all of them.
    tallies: Vec<(u32, Tally)>,
    reports: Vec<Option<CombinationReport>>,
}

/// Absent for a play.
pub(crate) fn size_of(script: &Script) -> Option<TrialSize> {
    let trial = script.trial.as_ref()?;
    let combinations = trial.varies.iter().map(|vary| vary.values.len() as u32).fold(1, u32::saturating_mul);
    Some(TrialSize { runs: trial.runs, combinations, measures: trial.measures.len() as u32 })
}

/// The nearest run that a trial has, since an edit may have taken the wanted one away, and its name.
pub(crate) fn sample_of(compilation: &Compilation, play: usize, wanted: Sample) -> Option<(Sample, String)> {
    let plan = plan(compilation, play)?;
    let combination = (wanted.combination as usize).min(plan.combinations() - 1);
    let run = wanted.run.min(plan.runs() - 1);
    let varied: String = plan.varied(combination).iter().map(|(name, value)| format!(", {name} = {value}")).collect();
    Some((Sample { combination: combination as u32, run }, format!("run {run}{varied}")))
}

fn plan(compilation: &Compilation, play: usize) -> Option<TrialPlan> {
    let script = compilation.plays.as_ref()?.get(play)?.clone();
    TrialPlan::new(compilation.catalog.clone()?, script, compilation.sources.clone())
}

impl Bench {
    /// An [`Order`] in, and perhaps [`News`] out, both as bytes.
    pub fn answer(&mut self, order: &[u8]) -> postcard::Result<Option<Vec<u8>>> {
        self.obey(postcard::from_bytes(order)?)?.as_ref().map(postcard::to_allocvec).transpose()
    }

    pub fn obey(&mut self, order: Order) -> postcard::Result<Option<News>> {
        match (order, &mut self.trial) {
            (Order::Open(job), trial) => {
                *trial = Trial::open(&job);
                Ok(None)
            }
            (Order::Run(share), Some(trial)) => trial.run(share).map(Some),
            (Order::Tally(batch), Some(trial)) => Ok(trial.tally(postcard::from_bytes(&batch)?).map(News::Found)),
            (_, None) => Err(postcard::Error::DeserializeBadOption),
        }
    }
}

impl Trial {
    fn open(job: &Job) -> Option<Self> {
        // Checked as the page's own worker checks it, so that spans name the same files.
        let compilation = problems::check(job).1?;
        let play = job.play as usize;
        let (plan, script) = (plan(&compilation, play)?, compilation.plays?.get(play)?.clone());
        let (tallies, reports) = (0..plan.combinations()).map(|_| Default::default()).unzip::<_, _, Vec<_>, Vec<_>>();
        Some(Self { play, script, sources: compilation.sources, plan, tallies, reports })
    }

    fn run(&self, mut share: Share) -> postcard::Result<News> {
        let (combination, first) = (share.combination, share.runs.start);
        let (mut results, mut cost) = (Vec::new(), 0);
        while cost < SHARE_COST
            && let Some(run) = share.runs.next()
        {
            let result = self.plan.run(combination as usize, run, true);
            if let Some(failure) = result.failure.as_deref().filter(|_| result.stopped) {
                let mut marks = TrialMarks::new(self.play);
                marks.fail(Sample { combination, run }, failure);
                return Ok(News::Stopped(Findings { marks: marks.into_failures(), ..Findings::default() }));
            }
            cost += result.cost;
            results.push(result);
        }
        let count = results.len() as u32;
        let batch: Batch = (combination, first, results);
        Ok(News::Ran { count, batch: postcard::to_allocvec(&batch)?, left: share })
    }

    fn tally(&mut self, (combination, first, results): Batch) -> Option<Findings> {
        let combination = combination as usize;
        let (count, tally) = self.tallies.get_mut(combination)?;
        *count += results.len() as u32;
        (first..).zip(results).for_each(|(run, result)| tally.add(run, result));
        if *count == self.plan.runs() {
            self.reports[combination] = Some(std::mem::take(tally).finish(&self.plan, combination));
        }
        self.reports.iter().all(Option::is_some).then(|| self.findings())
    }

    fn findings(&mut self) -> Findings {
        let reports: Vec<_> = self.reports.iter_mut().filter_map(Option::take).collect();
        let mut marks = TrialMarks::new(self.play);
        (0..).zip(&reports).for_each(|(combination, report)| marks.add(combination, report));
        let varies = self.script.trial.iter().flat_map(|trial| &trial.varies);
        let varies =
            varies.map(|vary| (vary.name.to_string(), vary.values.iter().map(|value| value.0.clone()).collect()));
        Findings { varies: varies.collect(), reports, marks: marks.finish(&self.script, &self.sources) }
    }
}
