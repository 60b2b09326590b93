//! One run of a play that can be looked at anywhere: checkpoints plus replay, answered as plain data.
//!
//! Recording keeps the steps, the lines of the log and the lanes. The world at a position, and the rules behind a
//! line, come from replaying the nearest checkpoint. Everything kept has a bound, past which the timeline ends early.

mod baseline;
mod checkpoints;
mod deaths;
mod descriptions;
mod edits;
mod export;
mod fields;
mod frame;
mod lanes;
mod log;
mod meters;
mod overheads;
mod readouts;
mod record;
mod seek;
pub mod source;
mod steps;
mod tree;
pub mod view;
mod why;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use ledger_core::catalog::{Catalog, Script};
use ledger_core::check::Compilation;
use ledger_core::journal::{Level, UnitNumber};
use ledger_core::number::Number;

pub use self::baseline::Baseline;
use self::baseline::Ghosts;
use self::checkpoints::Checkpoints;
use self::log::FilteredLog;
use self::record::Recording;
use self::view::{Answer, Query, Summary, UnitSelection};
use crate::play::{Narrator, Runner, Stop, TrialPlan, Until};

/// The runner is looked at after this much work at most, so that a checkpoint is never long overdue.
const SLICE_COST: u64 = 1024;

/// One run of a play, recorded so that any moment of it can be shown.
pub struct Timeline {
    catalog: Arc<Catalog>,
    script: Arc<Script>,
    /// The runner, which is as far as the run has been recorded.
    runner: Runner,
    recording: Recording,
    checkpoints: Checkpoints,
    /// The lines that passed the last filter, since scrolling asks for them again and again.
    filtered_log: Option<FilteredLog>,
    ghosts: Ghosts,
    done: bool,
}

/// A [`UnitSelection`] with its label looked up in one run.
#[derive(Clone, Copy, Default)]
struct UnitFilter {
    selected: Option<UnitNumber>,
    shows_short_lived: bool,
}

impl Timeline {
    /// Starts to record a play, or a trial's first run. Gives `None` if the file has errors, or no such play.
    pub fn new(compilation: &Compilation, play: usize) -> Option<Self> {
        Self::of_run(compilation, play, 0, 0)
    }

    /// Starts to record one run of a trial, under one of its settings. Gives `None` too if that does not compile.
    pub fn of_run(compilation: &Compilation, play: usize, setting: usize, run: u32) -> Option<Self> {
        let (catalog, script) = (compilation.catalog.clone()?, compilation.plays.as_ref()?.get(play)?.clone());
        let sources = &compilation.sources;
        let runner = match TrialPlan::new(compilation, &script) {
            Some(plan) => plan.runner(setting, run, Level::Events).ok()?,
            None => Runner::new(catalog.clone(), script.clone(), sources.clone(), Level::Events),
        };
        let (catalog, script) = (runner.world().catalog.clone(), runner.script().clone());
        let (recording, checkpoints) =
            (Recording::new(catalog.rate, runner.world().state.now), Checkpoints::new(&runner));
        Some(Self {
            catalog,
            script,
            runner,
            recording,
            checkpoints,
            filtered_log: None,
            ghosts: Ghosts::default(),
            done: false,
        })
    }

    /// Records about so much more of the run, counted as the runner counts its cost. True once there is no more.
    pub fn work(&mut self, budget: u32) -> bool {
        let goal = self.runner.cost() + u64::from(budget);
        while !self.done {
            let until = Until { work: SLICE_COST.min(budget.into()), step_end: true, tick: None };
            let stop = self.runner.run(until, &mut |entries, _, world| self.recording.observe(entries, world));
            self.recording.follow(&self.runner, stop);
            self.done = stop == Stop::Finished || self.recording.cut_short.is_some();
            if self.done {
                self.recording.finish(self.runner.report(), self.catalog.rate);
            } else {
                self.checkpoints.offer(&self.runner);
            }
            if self.runner.cost() >= goal {
                break;
            }
        }
        self.done
    }

    /// Sums up the run. Call it, and [`Timeline::answer`], only once [`Timeline::work`] is done.
    pub fn summary(&self) -> Summary {
        let Recording { steps, unit_index, cut_short, overhead_kinds, .. } = &self.recording;
        let (units, units_left_out) = self.unit_summaries();
        Summary {
            steps: steps.count(),
            failures: steps.failures().count() as u32,
            rate: self.catalog.rate,
            axis_length: steps.axis(view::Position::END),
            clock_ms: steps.clock_ms(view::Position::END),
            units,
            units_left_out,
            short_lived: unit_index.numbers().filter(|&unit| unit_index.is_short_lived(unit)).count() as u32,
            is_crowd: unit_index.is_crowd(),
            pools: self.catalog.pools.values().map(|pool| pool.name.to_string()).collect(),
            damage_pool: self.catalog.damage.map(|pool| pool.0),
            bounds: unit_index.bounds(),
            overhead_kinds: overhead_kinds.iter().copied().collect(),
            cut_short: cut_short.map(|reason| format!("Shown up to here: {reason}")),
        }
    }

    pub fn answer(&mut self, query: Query) -> Answer {
        match query {
            Query::Frame { from, seek, page, selection } => {
                Answer::Frame(Box::new(self.frame(self.seek(from, seek), page, self.unit_filter(&selection))))
            }
            Query::Lanes(window) => Answer::Lanes(self.lanes(window)),
            Query::Log { filter, at, first, count } => Answer::Log(self.log(filter, at, first, count)),
            Query::Export { filter, format, first } => {
                let (text, next) = self.export(filter, format, first);
                Answer::Export(text, next)
            }
            Query::Why { at, subject } => Answer::Why(self.why(at, &subject)),
            Query::Says { at, described } => Answer::Says(self.says(at, &described).map(|text| (described, text))),
            Query::Meters(query) => Answer::Meters(self.meters(&query)),
            Query::Write { at, steps, mode } => Answer::Write(self.write(at, &steps, mode).map_err(str::to_owned)),
            Query::Repairs { after, failed_before } => Answer::Repairs(self.repairs(after, failed_before)),
        }
    }

    /// Finds the unit that has a label.
    fn find_unit(&self, label: &str) -> Option<UnitNumber> {
        let (narrator, name) = (self.narrator(), label.split('#').next()?);
        let may_match = |unit: &UnitNumber| narrator.made_as(*unit).is_none_or(|made_as| **made_as == *name);
        self.recording.unit_index.numbers().filter(may_match).find(|&unit| narrator.label(unit) == label)
    }

    fn unit_filter(&self, selection: &UnitSelection) -> UnitFilter {
        let selected = selection.unit.as_deref().and_then(|label| self.find_unit(label));
        UnitFilter { selected, shows_short_lived: selection.shows_short_lived }
    }

    /// Says whether the cards, the lanes and the log leave a unit out.
    fn is_folded(&self, unit: UnitNumber, filter: UnitFilter) -> bool {
        !filter.shows_short_lived && filter.selected != Some(unit) && self.recording.unit_index.is_short_lived(unit)
    }

    /// Gives the narrator that has met every unit of the run, which a checkpoint's has not.
    fn narrator(&self) -> &Narrator {
        self.runner.narrator()
    }
}

/// Writes a sum of millionths, which is not negative and may be more than a number can hold.
fn wide(millionths: i128) -> String {
    let scale = i128::from(Number::SCALE);
    let fraction = Number::from_millionths((millionths % scale) as i64).to_string();
    format!("{}{}", millionths / scale, &fraction[1..])
}

/// Writes a change, with a `+` if it is above 0.
fn signed(change: Number) -> String {
    format!("{}{change}", if change > Number::ZERO { "+" } else { "" })
}

fn thousandths(number: Number) -> i32 {
    (number.millionths() / 1000).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

fn drawn(point: ledger_core::number::Point) -> view::Point {
    [point.x, point.y, point.z].map(thousandths)
}

/// Gives where a value stands between two bounds, in parts of [`view::FULL`]. The lower bound is 0 or less, and only 0
/// stands where 0 does.
fn place_between(value: i64, low: i64, high: i64) -> u16 {
    if low == 0 {
        return part_of(value, high);
    }
    let length = i128::from(high.max(0)) - i128::from(low);
    let place = |value: i64| ((i128::from(value) - i128::from(low)) * i128::from(view::FULL) / length) as i64;
    let (place, zero) = (place(value.clamp(low, high.max(0))), place(0));
    (if place == zero { zero + value.signum() } else { place }).clamp(0, view::FULL.into()) as u16
}

/// Gives a share in parts of [`view::FULL`], with at least one for anything above 0.
fn part_of(value: i64, whole: i64) -> u16 {
    let part = i128::from(value) * i128::from(view::FULL) / i128::from(whole.max(1));
    part.clamp((value > 0).into(), view::FULL.into()) as u16
}
