//! This module adds up the runs of one combination, and turns them into statistics. All of it is exact.

use std::collections::BTreeMap;
use std::sync::Arc;

use ledger_core::catalog::{Catalog, EventKind, EventName, Measure, Type};
use ledger_core::journal::{Cause, Entry, Level, Outcome, Record};
use ledger_core::number::{Number, statistics};
use serde::{Deserialize, Serialize};

use super::overall::{self, OverallResult};
use super::{Bucket, CombinationReport, DamageShare, MeasureReport, MeasureUnit, RunFailure, TrialPlan};
use crate::play::{Failure, Narrator, Stop, Until};

const PERCENTILES: [u8; 7] = [1, 5, 25, 50, 75, 95, 99];
const MAX_BUCKETS: i128 = 24;

/// A tally is the sum of some consecutive runs of one combination.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    runs: u32,
    /// For each measure, this holds each value with its run.
    samples: Vec<Vec<(Number, u32)>>,
    /// This is the damage in millionths, by who dealt it and then by what ability or effect.
    damage: BTreeMap<Arc<str>, BTreeMap<Arc<str>, i128>>,
    failed_runs: u32,
    first_failure: Option<(u32, Failure)>,
    /// A limit stopped the last run, with this failure.
    stop: Option<(u32, Failure)>,
}

impl Tally {
    pub fn runs(&self) -> u32 {
        self.runs
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some()
    }

    /// Makes the next run, adds it, and gives its cost.
    pub fn add_run(&mut self, plan: &TrialPlan, combination: usize, run: u32, counts_damage: bool) -> u64 {
        let mut runner = plan.runner_without_history(combination, run, counts_damage);
        runner.run(Until::END, &mut |entries, narrator, _| {
            if counts_damage {
                self.add_damage(&plan.catalog, entries, narrator);
            }
        });
        self.runs += 1;
        self.samples.resize(plan.trial.measures.len(), Vec::new());
        for (sample, value) in self.samples.iter_mut().zip(runner.measures()) {
            sample.extend(value.map(|value| (value, run)));
        }
        let report = runner.report();
        if let Some(first) = report.failures.first() {
            self.failed_runs += 1;
            self.first_failure.get_or_insert_with(|| (run, first.clone()));
            self.stop = report.failures.last().filter(|_| report.stopped).map(|stop| (run, stop.clone()));
        }
        runner.cost()
    }

    /// Adds the runs that come directly after these.
    pub fn append(&mut self, later: Self) {
        self.runs += later.runs;
        self.samples.resize(later.samples.len(), Vec::new());
        self.samples.iter_mut().zip(later.samples).for_each(|(sample, more)| sample.extend(more));
        for (source, totals) in later.damage {
            let own = self.damage.entry(source).or_default();
            totals.into_iter().for_each(|(by, total)| *own.entry(by).or_default() += total);
        }
        self.failed_runs += later.failed_runs;
        self.first_failure = self.first_failure.take().or(later.first_failure);
        self.stop = later.stop;
    }

    /// Works out the statistics of each measure.
    pub fn measures(&mut self, plan: &TrialPlan) -> Vec<MeasureReport> {
        self.samples.iter_mut().for_each(|sample| sample.sort_unstable());
        let measures = plan.trial.measures.values().zip(&self.samples);
        measures.map(|(measure, sample)| summarise(measure, sample, plan.catalog.rate)).collect()
    }

    /// Reports on the combination. `overall` is written for all of its runs, so it is not tested if one was stopped.
    pub fn finish(mut self, plan: &TrialPlan, combination: usize) -> CombinationReport {
        let measures = self.measures(plan);
        let values = self.samples.iter().map(|sample| sample.iter().map(|(value, _)| *value).collect());
        let overall = match self.stop {
            None => overall::run(plan, combination, values.collect()),
            Some(_) => OverallResult::default(),
        };
        let first = self.first_failure.filter(|first| Some(first) != self.stop.as_ref());
        let first = first.map(|(run, failure)| (run, explain_first_failure(plan, combination, run).unwrap_or(failure)));
        let of_runs = first.into_iter().chain(self.stop).map(|(run, failure)| RunFailure { run: Some(run), failure });
        let of_overall = overall.failures.into_iter().map(|failure| RunFailure { run: None, failure });

        let mut damage = Vec::new();
        for (source, totals) in &self.damage {
            damage.extend(totals.iter().map(|(by, &total)| DamageShare {
                source: source.to_string(),
                by: by.to_string(),
                mean: Number::from_ratio(total, self.runs.into()).unwrap_or_else(|fault| fault.fallback()),
            }));
        }
        damage.sort_by_key(|share| std::cmp::Reverse(share.mean));
        CombinationReport {
            varied: plan.varied(combination),
            runs: self.runs,
            measures,
            damage,
            failed_runs: self.failed_runs,
            failures: of_runs.chain(of_overall).collect(),
            passed_overall: overall.passed,
        }
    }

    /// Adds the damage that landed or was absorbed in a piece of the journal.
    fn add_damage(&mut self, catalog: &Catalog, entries: &[Entry], narrator: &Narrator) {
        for (index, entry) in entries.iter().enumerate() {
            let Record::Event(event) = &entry.record else { continue };
            let dealt = event.absorbed.saturating_sub(event.delta);
            if event.kind != EventKind::Damage || (event.outcome != Outcome::Done && dealt == Number::ZERO) {
                continue;
            }
            let source = event.source.and_then(|source| narrator.made_as(source)).map_or("none", |name| name);
            let by = damage_origin(catalog, entries, index);
            match self.damage.get_mut(source).and_then(|totals| totals.get_mut(by)) {
                Some(total) => *total += dealt.wide(),
                None => _ = self.damage.entry(source.into()).or_default().insert(by.into(), dealt.wide()),
            }
        }
    }
}

/// Plays a run again with its journal, as far as its first failure, so that the failure has names and causes.
fn explain_first_failure(plan: &TrialPlan, combination: usize, run: u32) -> Option<Failure> {
    let mut runner = plan.runner(combination, run, Level::Events);
    let one_step = Until { step_end: true, ..Until::END };
    while runner.report().passed() && runner.run(one_step, &mut |_, _, _| {}) != Stop::Finished {}
    runner.report().failures.first().cloned()
}

/// Names the ability or effect whose line dealt an entry's damage.
fn damage_origin<'a>(catalog: &'a Catalog, entries: &[Entry], mut index: usize) -> &'a str {
    while entries[index].parent_offset != 0 {
        index -= entries[index].parent_offset as usize;
        return match &entries[index].record {
            Record::Rule { rule, .. } => &catalog.effects[catalog.rules[*rule].effect].name.text,
            Record::Cause(Cause::Beat(_, effect)) => &catalog.effects[*effect].name.text,
            Record::Cause(Cause::Resume(_, ability))
            | Record::Interrupted { ability, .. }
            | Record::Triggered { ability, .. } => &catalog.abilities[*ability].name.text,
            Record::Made { archetype, .. } => &catalog.archetypes[*archetype].name.text,
            Record::Event(event) if let Some(name @ (EventName::Ability(_) | EventName::Effect(_))) = event.name => {
                &catalog.event_name(name).text
            }
            Record::Cause(..)
            | Record::Event(..)
            | Record::Moved { .. }
            | Record::Opened { .. }
            | Record::Despawned(..)
            | Record::Died(..)
            | Record::Revived(..)
            | Record::Recharged { .. }
            | Record::StacksRemoved { .. }
            | Record::BaseSet { .. }
            | Record::LinkSet { .. }
            | Record::Placed { .. }
            | Record::MotionStarted { .. }
            | Record::Halted(..)
            | Record::Cue { .. }
            | Record::Unmet(..)
            | Record::Fault(..)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => continue,
        };
    }
    "deal"
}

/// Works out a measure's statistics from its values, which are sorted, and each given with its run.
fn summarise(measure: &Measure, sample: &[(Number, u32)], rate: u32) -> MeasureReport {
    let (unit, divisor) = match measure.value_type {
        Type::Duration => (MeasureUnit::Seconds, Number::whole(rate.into())),
        Type::Truth => (MeasureUnit::Share, Number::ONE),
        _ => (MeasureUnit::Number, Number::ONE),
    };
    let in_unit = |value: Number| value.over(divisor).unwrap_or_default();
    let sorted: Vec<Number> = sample.iter().map(|(value, _)| *value).collect();
    let percentile =
        |percent: u8| in_unit(statistics::percentile(&sorted, Number::from_millionths(i64::from(percent) * 10_000)));
    MeasureReport {
        name: measure.name.to_string(),
        unit,
        count: sorted.len() as u32,
        mean: in_unit(statistics::mean(&sorted)),
        interval: match unit {
            MeasureUnit::Share => statistics::share_interval(&sorted),
            _ => statistics::interval(&sorted).map(in_unit),
        },
        deviation: in_unit(statistics::deviation(&sorted)),
        lowest: percentile(0),
        highest: percentile(100),
        percentiles: PERCENTILES.map(|percent| (percent, percentile(percent))).to_vec(),
        histogram: histogram(&sorted.iter().map(|&value| in_unit(value)).collect::<Vec<_>>()),
        sample_runs: sample.len().checked_sub(1).map(|last| [0, last / 2, last].map(|index| sample[index].1)),
    }
}

/// Counts values into buckets of a round width: 1, 2 or 5 times a power of ten, and no finer than the values themselves.
fn histogram(sorted: &[Number]) -> Vec<Bucket> {
    let (Some(lowest), Some(highest)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let is_grain = |grain: &i64| sorted.iter().all(|value| value.millionths() % grain == 0);
    let grain = (0..=6).rev().map(|power| 10_i64.pow(power)).find(is_grain).unwrap_or(1);
    let place = |value: &Number, width: i128| value.wide().div_euclid(width);
    let mut widths = (0..20).flat_map(|power| [1, 2, 5].map(|step| step * 10_i128.pow(power)));
    let fits = |&width: &i128| width >= i128::from(grain) && place(highest, width) - place(lowest, width) < MAX_BUCKETS;
    let width = widths.find(fits).unwrap_or(i128::MAX);
    let edge = |place: i128| Number::from_wide(place * width).unwrap_or_else(|fault| fault.fallback());
    let below = |end: i128| sorted.partition_point(|value| place(value, width) < end);
    (place(lowest, width)..=place(highest, width))
        .map(|place| Bucket {
            low: edge(place),
            high: edge(place + 1),
            count: (below(place + 1) - below(place)) as u32,
        })
        .collect()
}
