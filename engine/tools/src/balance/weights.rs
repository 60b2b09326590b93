//! This module weighs every number that a trial reaches: it moves each by itself, and runs again on the same seeds.

use std::cmp::Reverse;

use ledger_core::catalog::Catalog;
use ledger_core::number::{Confidence, Number};
use ledger_core::syntax::Span;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::changes::Candidate;
use super::outline::outline;
use super::play_file::Reach;
use super::{Change, Drive, ON_ONE_THREAD, PlayFile, Refusal, numbers};
use crate::play::{Difference, MeasureChange, MeasureUnit, Samples, TrialDriver, TrialOptions, TrialPlan};

const MAX_NUMBERS: usize = 1000;
/// This bounds the numbers times the combinations, and so the size of a report.
const MAX_SETTINGS: usize = 100_000;
const MAX_RUNS: u64 = 1_000_000_000;
/// All of one measure's intervals hold their true values together at least this often.
const CONFIDENCE: Number = Number::from_millionths(950_000);

/// This is a trial whose numbers are ready to be weighed. Threads may share it, and weigh them in any order.
pub struct WeighAll<'a> {
    file: &'a PlayFile,
    index: usize,
    plan: TrialPlan,
    runs: u32,
    /// There is one for each combination, and these are its values with nothing moved.
    settings: Vec<usize>,
    base: Vec<Samples>,
    numbers: Vec<Candidate>,
    confidence: Confidence,
}

/// This is what moving one number did to each measure of each combination, or why it could not be tried.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weighed(Result<Vec<Vec<MeasureChange>>, String>);

/// This is what came of weighing all the numbers of one trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightsReport {
    pub runs: u32,
    /// These are the numbers that were tried, for whose count the intervals are widened.
    pub numbers: Vec<Change>,
    pub combinations: Vec<SettingWeights>,
    pub left_out: Vec<LeftOut>,
}

/// These are the weights in one combination.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SettingWeights {
    /// These are the `vary` names and the solved one, each with its value.
    pub varied: Vec<(String, String)>,
    /// This many runs failed with nothing moved.
    pub failed_runs: u32,
    pub measures: Vec<MeasureWeights>,
}

/// These are the weights on one measure. The number that moves its mean furthest, either way, comes first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasureWeights {
    pub name: String,
    pub unit: MeasureUnit,
    pub weights: Vec<NumberWeight>,
}

/// This is what moving one number does to one measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumberWeight {
    /// This is an index into [`WeightsReport::numbers`].
    pub number: u32,
    /// This is absent if no pair of runs recorded the measure.
    pub difference: Option<Difference>,
}

impl NumberWeight {
    /// Says whether moving the number changed the measure in no run.
    pub fn is_idle(&self) -> bool {
        self.difference.is_some_and(|it| it.mean == Number::ZERO && it.interval.is_none_or(|[low, high]| low == high))
    }
}

/// This is a number that has no weights, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    /// This is an index into [`WeightsReport::numbers`].
    pub number: u32,
    pub reason: String,
}

impl<'a> WeighAll<'a> {
    /// Runs the trial at this place among a file's tests, to find its numbers and what they are weighed against.
    pub fn new(file: &'a PlayFile, index: usize, options: TrialOptions, drive: Drive) -> Result<Self, Refusal> {
        let plans = TrialPlan::of(&file.compilation, index).zip(TrialPlan::of(&file.traced, index));
        let (plan, traced) = plans.ok_or_else(|| Refusal("this is no trial".to_owned()))?;
        let settings = settings_to_weigh(&plan, options, drive)?;
        let sample =
            |plan: &TrialPlan| drive(TrialDriver::sampling(plan.clone(), options, &settings)).finish_sampling();
        let base = sample(&plan);
        if let Some(failure) = base.iter().find_map(|samples| samples.cut_short.as_ref()) {
            return Err(Refusal(failure.message.clone()));
        }
        sample(&traced);
        let numbers = reached_numbers(file, index, &file.take_reach());
        let (runs, count) = (options.runs.unwrap_or(plan.runs()), numbers.len() * settings.len());
        let problem = if numbers.len() > MAX_NUMBERS {
            format!("it reaches more than the limit of {MAX_NUMBERS} numbers")
        } else if count > MAX_SETTINGS {
            format!("its numbers times its combinations come to {count}, over the limit of {MAX_SETTINGS}")
        } else if count as u64 * u64::from(runs) > MAX_RUNS {
            format!("that would take {} runs, over the limit of {MAX_RUNS}", count as u64 * u64::from(runs))
        } else {
            let confidence = Confidence::new(CONFIDENCE, numbers.len() as u32);
            return Ok(Self { file, index, plan, runs, settings, base, numbers, confidence });
        };
        Err(Refusal(format!("{problem}; name the numbers that you want in `weigh` lines")))
    }

    /// Counts the numbers, which are numbered from 0.
    pub fn count(&self) -> usize {
        self.numbers.len()
    }

    /// Moves one number, and makes all its runs on this thread.
    pub fn weigh(&self, number: usize) -> Weighed {
        Weighed(self.samples_with(&self.numbers[number]).map(|moved| {
            self.base.iter().zip(&moved).map(|(base, moved)| base.changes_to(moved, &self.confidence)).collect()
        }))
    }

    fn samples_with(&self, number: &Candidate) -> Result<Vec<Samples>, String> {
        let compilation = self.file.patched(number.span.file, &number.patch);
        let Some(plan) = TrialPlan::of(&compilation, self.index) else {
            let error = compilation.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
            return Err(format!("the rules do not compile: {}", error.map_or("", |error| &error.message)));
        };
        if compilation.catalog.as_deref().map(frame) != self.file.compilation.catalog.as_deref().map(frame) {
            return Err("it changes the rate, or what an `each` declares".to_owned());
        }
        let is_same = |&setting: &usize| plan.varied(setting) == self.plan.varied(setting);
        if plan.settings() != self.plan.settings() || !self.settings.iter().all(is_same) {
            return Err("it changes the values that the trial varies".to_owned());
        }
        let options = TrialOptions { runs: Some(self.runs), ..ON_ONE_THREAD };
        let samples = TrialDriver::sampling(plan, options, &self.settings).finish_sampling();
        let problem = samples.iter().find_map(|samples| Some(samples.cut_short.as_ref()?.message.clone()));
        problem.map_or(Ok(samples), Err)
    }

    /// Ranks what came of all the numbers, given in their order.
    pub fn report(&self, weighed: Vec<Weighed>) -> WeightsReport {
        let unweighed = |(&setting, base): (&usize, &Samples)| {
            let measure = |it: MeasureChange| MeasureWeights { name: it.name, unit: it.unit, weights: Vec::new() };
            let measures = base.changes_to(base, &self.confidence).into_iter().map(measure).collect();
            SettingWeights { varied: self.plan.varied(setting), failed_runs: base.failed_runs, measures }
        };
        let mut combinations: Vec<_> = self.settings.iter().zip(&self.base).map(unweighed).collect();
        let mut left_out = Vec::new();
        for (number, Weighed(result)) in (0..).zip(weighed) {
            match result {
                Ok(changes) => {
                    let measures = combinations.iter_mut().flat_map(|combination| &mut combination.measures);
                    for (measure, change) in measures.zip(changes.into_iter().flatten()) {
                        measure.weights.push(NumberWeight { number, difference: change.difference });
                    }
                }
                Err(reason) => left_out.push(LeftOut { number, reason }),
            }
        }
        for measure in combinations.iter_mut().flat_map(|combination| &mut combination.measures) {
            measure.weights.sort_by_key(|weight| Reverse(weight.difference.map(|it| it.mean.abs())));
        }
        let numbers = self.numbers.iter().map(|number| number.change.clone()).collect();
        WeightsReport { runs: self.runs, numbers, combinations, left_out }
    }
}

/// Gives each combination's setting, in which a `solve` has the value that it takes.
fn settings_to_weigh(plan: &TrialPlan, options: TrialOptions, drive: Drive) -> Result<Vec<usize>, Refusal> {
    if !plan.solves() {
        return Ok((0..plan.combinations()).collect());
    }
    let combinations = drive(TrialDriver::new(plan.clone(), options)).finish().combinations;
    let unsolved = combinations.iter().filter(|it| it.solve.as_ref().is_none_or(|solve| solve.solution.is_none()));
    match unsolved.flat_map(|it| &it.failures).next() {
        Some(found) => Err(Refusal(found.failure.message.clone())),
        None => Ok(combinations.iter().map(|it| it.setting as usize).collect()),
    }
}

/// Gives the numbers that a trial reaches, up to one past the limit. Those that it gives other values are left out.
fn reached_numbers(file: &PlayFile, index: usize, reach: &Reach) -> Vec<Candidate> {
    let trial = file.compilation.plays.iter().flat_map(|plays| plays.get(index)).flat_map(|script| &script.trial);
    let replaced_in = |trial: &'_ ledger_core::catalog::Trial| -> Vec<Span> {
        let weighed = trial.weighs.iter().filter(|weigh| weigh.base.is_some()).map(|weigh| weigh.input);
        let inputs = trial.varies.iter().map(|vary| vary.input).chain(trial.solve.iter().map(|solve| solve.input));
        inputs.chain(weighed).filter_map(|input| trial.inputs[input].value_span).collect()
    };
    let replaced: Vec<Span> = trial.flat_map(replaced_in).collect();
    let outlines: Vec<_> = file.rules().map(|(id, source)| outline(source, id)).collect();
    let lines = outlines.iter().flatten().filter(|line| line.keyword != "rate");
    let mut seen = FxHashSet::default();
    let is_wanted = |number: &Candidate| {
        let span = number.span;
        number.must_reach(file, span).is_none_or(|needed| reach.contains(&needed))
            && !replaced.iter().any(|value| value.file == span.file && value.touches(span.start))
            && seen.insert(span)
    };
    let all = lines.flat_map(|line| numbers::in_line(file, line)).chain(numbers::in_cells(file));
    all.filter(is_wanted).take(MAX_NUMBERS + 1).collect()
}

/// Gives what every run of a trial must share: the rate, and how much is declared.
fn frame(catalog: &Catalog) -> [usize; 4] {
    [catalog.rate as usize, catalog.effects.len(), catalog.abilities.len(), catalog.archetypes.len()]
}
