//! The world at one position.

use ledger_core::journal::Outcome;
use ledger_core::number::Number;
use rustc_hash::FxHashMap;

use super::Timeline;
use super::readouts::ReadoutBuilder;
use super::steps::Moment;
use super::view::{Frame, PAGE_UNITS, Position, StepKind, StepView, UnitSummary};

/// How many units a frame carries, besides the page that it gives in detail.
const MAX_DRAWN_UNITS: usize = 200;
const MAX_LISTED_UNITS: usize = 200;

impl Timeline {
    pub(super) fn frame(&self, position: Position, page: u32) -> Frame {
        let recording = &self.recording;
        let (steps, now) = (&recording.steps, recording.steps.moment(position));
        let runner = self.checkpoints.replay(now);
        let before = self.checkpoints.replay(steps.moment(Position::after(position.step.saturating_sub(1))));

        let mut changes = FxHashMap::default();
        for line in &recording.lines[recording.lines_before(now.step)..recording.lines_by(now)] {
            if let Some((unit, movement)) = line.unit.zip(line.movement) {
                let change: &mut Number = changes.entry((unit, movement.pool)).or_default();
                *change = change.saturating_add(movement.delta);
            }
        }
        let names = runner.named_units().into_iter().rev().map(|(name, unit)| (unit.number, name)).collect();
        let reader =
            ReadoutBuilder { timeline: self, world: runner.world(), before: before.world(), now, changes, names };

        let units = runner.world().state.units_oldest_first();
        let unit_count = units.len() as u32;
        let page = page.min(unit_count.saturating_sub(1) / PAGE_UNITS);
        let carried = units.into_iter().enumerate().filter_map(|(index, unit)| {
            let detailed = index as u32 / PAGE_UNITS == page;
            (detailed || index < MAX_DRAWN_UNITS).then(|| reader.unit(unit, detailed))
        });
        let firings = &recording.firings[..recording.firings.partition_point(|firing| firing.0 <= now)];
        Frame {
            position,
            anchor: self.anchor(position),
            axis: steps.axis(position),
            clock_ms: steps.clock_ms(position),
            tick: now.tick,
            step: self.step_view(now),
            fired: firings.iter().rev().take_while(|firing| firing.0.step == now.step).map(|firing| firing.1).collect(),
            units: carried.collect(),
            unit_count,
            page,
            overheads: self.overheads(position),
        }
    }

    pub(super) fn step_view(&self, now: Moment) -> Option<StepView> {
        let step = Some(self.recording.steps.get(now.step)).filter(|_| now.step > 0)?;
        let remark = match (step.kind, step.outcome) {
            (StepKind::Failed, _) => self.failure(now.step).map(|failure| failure.message.clone()),
            (_, Some(Outcome::Done) | None) => None,
            (_, Some(outcome)) => Some(outcome.to_string()),
        };
        let text = self.narrator().sources().text(step.span).to_owned();
        Some(StepView { span: step.span, text, kind: step.kind, remark })
    }

    /// The report explains only its first failures.
    pub(super) fn failure(&self, step: u32) -> Option<&crate::play::Failure> {
        self.runner.report().failures.iter().find(|failure| failure.step == u64::from(step))
    }

    pub(super) fn unit_summaries(&self) -> Vec<UnitSummary> {
        let (unit_index, tracks) = (&self.recording.unit_index, &self.recording.tracks);
        let summary = |unit| UnitSummary {
            pools: tracks.pools_of(unit).map(|pool| pool.0).collect(),
            label: self.narrator().label(unit),
            unit: unit.0.get(),
        };
        unit_index.numbers().filter(|&unit| !unit_index.is_token(unit)).take(MAX_LISTED_UNITS).map(summary).collect()
    }
}
