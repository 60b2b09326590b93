//! Keeps what the views need of a run as it goes by.

mod attribution;
mod lines;
mod tracks;
mod units;

use std::collections::BTreeSet;

use ledger_core::catalog::{EventKind, EventName, FieldId};
use ledger_core::journal::{Cause, Entry, Outcome, Record, UnitNumber, Verdict};
use ledger_core::syntax::Span;
use ledger_core::world::World;
use rustc_hash::FxHashSet;

use self::attribution::Attribution;
pub use self::attribution::Means;
pub use self::lines::{LogLine, Topic};
pub use self::tracks::{Track, TrackKey, TrackSubject, Tracks};
pub use self::units::UnitIndex;
use super::overheads;
use super::steps::{Moment, Step, Steps};
use super::view::{OverheadKind, StepKind};
use crate::play::{self, Report, Runner, StepInfo, Stop};

/// These limit what is kept. With them, a timeline stays under about 300 MB. The log's height must also stay within what browsers can scroll.
pub const MAX_STEPS: u32 = 500_000;
pub const MAX_LINES: usize = 500_000;
pub const MAX_MARKS: usize = 2_000_000;
pub const MAX_UNITS: usize = 20_000;
pub const MAX_INSTANCES: usize = 100_000;

/// The steps, log and tracks of a run.
pub struct Recording {
    pub steps: Steps,
    pub lines: Vec<LogLine>,
    /// The first time in each step that a rule, a beat or an ability ran.
    pub firings: Vec<(Moment, Span)>,
    /// The indexes of the lines that are deaths.
    pub deaths: Vec<usize>,
    pub tracks: Tracks,
    pub unit_index: UnitIndex,
    pub overhead_kinds: BTreeSet<OverheadKind>,
    /// The fields that a line ever writes.
    pub written_fields: FxHashSet<(UnitNumber, FieldId)>,
    pub cut_short: Option<&'static str>,
    attribution: Attribution,
    fired_in_step: FxHashSet<Span>,
    /// What the lines hold besides themselves, in marks.
    detail_size: usize,
    /// The last tick that was recorded whole.
    last_tick: u64,
}

impl Recording {
    pub fn new(rate: u32, start_tick: u64) -> Self {
        Self {
            steps: Steps::new(rate, start_tick),
            lines: Vec::new(),
            firings: Vec::new(),
            deaths: Vec::new(),
            attribution: Attribution::default(),
            tracks: Tracks::default(),
            unit_index: UnitIndex::default(),
            overhead_kinds: BTreeSet::new(),
            written_fields: FxHashSet::default(),
            cut_short: None,
            detail_size: 0,
            fired_in_step: FxHashSet::default(),
            last_tick: start_tick,
        }
    }

    /// Takes all of one line's or tick's journal, or none of it, so that the books balance wherever the timeline ends.
    pub fn observe(&mut self, entries: &[Entry], world: &World) {
        self.detail_size += entries.iter().map(lines::detail_size).sum::<usize>();
        self.cut_short = self.cut_short.or_else(|| self.limit_passed(entries, world));
        if self.cut_short.is_some() {
            return;
        }
        let now = Moment { step: self.steps.count() + 1, tick: world.state.now };
        self.last_tick = now.tick;
        for (index, entry) in entries.iter().enumerate() {
            self.tracks.observe(entry, now, world);
            self.note_firing(entry, now, world);
            if let Some(mut line) = LogLine::of(entries, index, now.step) {
                self.unit_index.observe(&mut line, self.lines.len() as u32, world);
                let source = LogLine::source_index(entries, index);
                line.means = self.attribution.observe(entries, source, &world.catalog);
                line.details = lines::details(entries, source);
                if let Record::FieldSet { unit, field, .. } = entry.record {
                    self.written_fields.insert((unit, field));
                }
                self.overhead_kinds.extend(overheads::kind_of(&line, &world.catalog));
                self.lines.push(line);
            }
        }
        self.tracks.settle(now, world);
        self.unit_index.sample_positions(world);
    }

    /// Closes the step that the runner has ended, or was in when the recording had to end.
    pub fn follow(&mut self, runner: &Runner, stop: Stop) {
        let Some(info) = runner.step().filter(|info| info.number > self.steps.count().into()) else { return };
        let is_whole = self.cut_short.is_none() && matches!(stop, Stop::StepEnded | Stop::Finished);
        if is_whole || (self.cut_short.is_some() && self.last_tick > info.start_tick) {
            self.close_step(info, runner.narrator().sources().text(info.span));
        }
    }

    pub fn finish(&mut self, report: &Report, rate: u32) {
        for failure in &report.failures {
            self.steps.mark_failed(failure.step);
        }
        // The head of a block can fault after the last step.
        self.lines.truncate(self.lines.partition_point(|line| line.step <= self.steps.count()));
        self.deaths = (0..self.lines.len()).filter(|&index| self.lines[index].is_death()).collect();
        self.tracks.finish();
        self.unit_index.finish(self.last_tick, rate);
    }

    /// Counts the lines that there are once a moment has passed.
    pub fn lines_by(&self, moment: Moment) -> usize {
        self.lines.partition_point(|line| line.moment() <= moment)
    }

    /// Gives the index of a step's first line, if it has any.
    pub fn lines_before(&self, step: u32) -> usize {
        self.lines.partition_point(|line| line.step < step)
    }

    fn close_step(&mut self, info: StepInfo, text: &str) {
        let kind = match (info.kind, info.outcome) {
            _ if !info.passed => StepKind::Failed,
            (_, Some(Outcome::Refused(_))) => StepKind::Refused,
            (play::StepKind::Advance, _) => StepKind::Advance,
            (play::StepKind::Expect, _) => StepKind::Passed,
            (play::StepKind::Save, _) => StepKind::Save,
            (play::StepKind::Action | play::StepKind::Other, _) => StepKind::Action,
        };
        let last_line = self.lines.last().filter(|line| u64::from(line.step) == info.number);
        self.steps.push(Step {
            span: info.span,
            outer_start: info.outer.start,
            text_hash: xxhash_rust::xxh64::xxh64(text.as_bytes(), 0) as u32,
            kind,
            is_expect: info.kind == play::StepKind::Expect,
            is_eventful: info.kind == play::StepKind::Action
                && last_line.is_some_and(|line| !matches!(line.entry.record, Record::Made { .. })),
            outcome: info.outcome,
            start_tick: info.start_tick,
            ticks: self.last_tick - info.start_tick,
        });
        self.fired_in_step.clear();
    }

    fn note_firing(&mut self, entry: &Entry, now: Moment, world: &World) {
        let span = match &entry.record {
            Record::Rule { verdict: Verdict::Ran | Verdict::Prevented | Verdict::Blocked, .. }
            | Record::Cause(Cause::Beat(..))
            | Record::Unmet(_) => entry.span,
            Record::Event(event)
                if let (EventKind::Activate, Outcome::Done, Some(EventName::Ability(ability))) =
                    (event.kind, event.outcome, event.name) =>
            {
                Some(world.catalog.abilities[ability].name.span)
            }
            &Record::Triggered { ability, outcome: Outcome::Done, .. } => {
                Some(world.catalog.abilities[ability].name.span)
            }
            Record::Cause(_)
            | Record::Event(_)
            | Record::Rule { .. }
            | Record::Moved { .. }
            | Record::Opened { .. }
            | Record::Made { .. }
            | Record::Despawned(_)
            | Record::Died(_)
            | Record::Revived(_)
            | Record::Interrupted { .. }
            | Record::Recharged { .. }
            | Record::StacksRemoved { .. }
            | Record::BaseSet { .. }
            | Record::LinkSet { .. }
            | Record::Placed { .. }
            | Record::MotionStarted { .. }
            | Record::Halted(_)
            | Record::Cue { .. }
            | Record::Fault(_)
            | Record::Increased { .. }
            | Record::Part { .. }
            | Record::Carried(..)
            | Record::Did(_)
            | Record::Triggered { .. }
            | Record::Extended { .. }
            | Record::FieldSet { .. }
            | Record::Turned { .. }
            | Record::BadTarget(_)
            | Record::Cell { .. }
            | Record::Call(..)
            | Record::Binding(..)
            | Record::Field(..)
            | Record::Operand(..) => None,
        };
        self.firings.extend(span.filter(|&span| self.fired_in_step.insert(span)).map(|span| (now, span)));
    }

    fn limit_passed(&self, entries: &[Entry], world: &World) -> Option<&'static str> {
        let marks = self.firings.len() + self.tracks.size() + self.detail_size + entries.len();
        let may_overflow = self.lines.len() + entries.len() > MAX_LINES;
        let lines = || (0..entries.len()).filter_map(|index| LogLine::of(entries, index, 0)).count();
        if self.steps.count() >= MAX_STEPS {
            Some("the timeline keeps 500,000 steps")
        } else if world.journal.has_gaps || marks > MAX_MARKS {
            Some("more happens than the timeline can keep")
        } else if may_overflow && self.lines.len() + lines() > MAX_LINES {
            Some("the log keeps 500,000 lines")
        } else if world.state.units.len() > MAX_UNITS {
            Some("the timeline keeps 20,000 units at once")
        } else if world.state.instances.len() > MAX_INSTANCES {
            Some("the timeline keeps 100,000 effects at once")
        } else {
            None
        }
    }
}
