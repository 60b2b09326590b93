//! Builds the view of the world at one position.

use ledger_core::journal::{Outcome, Record};
use ledger_core::number::Number;
use ledger_core::world::UnitRef;
use rustc_hash::FxHashMap;

use super::readouts::ReadoutBuilder;
use super::source::one_line;
use super::steps::Moment;
use super::view::{Frame, PAGE_UNITS, Position, StepKind, StepView, UnitSummary};
use super::{Timeline, UnitFilter};

/// A frame carries this many units, besides those that have a card, are selected or are named by the play.
const MAX_DRAWN_UNITS: usize = 400;
const MAX_LISTED_UNITS: usize = 500;

impl Timeline {
    /// Builds a frame with one page of cards. With no page given, it is the one that holds the selected unit.
    pub(super) fn frame(&self, position: Position, page: Option<u32>, filter: UnitFilter) -> Frame {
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
        let builder =
            ReadoutBuilder { timeline: self, world: runner.world(), before: before.world(), now, changes, names };

        let units = runner.world().state.units_oldest_first();
        let is_selected = |unit: &UnitRef| Some(unit.number) == filter.selected;
        let mut cards: Vec<_> = units.iter().copied().filter(|unit| !self.is_folded(unit.number, filter)).collect();
        cards.sort_by_key(|unit| recording.unit_index.is_token(unit.number));
        let card_count = cards.len() as u32;
        let page = page.unwrap_or_else(|| cards.iter().position(is_selected).unwrap_or(0) as u32 / PAGE_UNITS);
        let page = page.min(card_count.saturating_sub(1) / PAGE_UNITS);
        let on_page = cards.chunks(PAGE_UNITS as usize).nth(page as usize).unwrap_or_default();
        let carried = units.iter().enumerate().filter_map(|(index, unit)| {
            let (has_card, is_named) = (on_page.contains(unit), builder.names.contains_key(&unit.number));
            let detailed = has_card || is_selected(unit);
            (detailed || is_named || index < MAX_DRAWN_UNITS).then(|| builder.unit(*unit, detailed, has_card))
        });
        let firings = &recording.firings[..recording.firings.partition_point(|firing| firing.0 <= now)];
        let (overheads, overheads_left_out) = self.overheads(position, filter.selected);
        Frame {
            position,
            anchor: self.anchor(position),
            axis: steps.axis(position),
            clock_ms: steps.clock_ms(position),
            tick: now.tick,
            step: self.step_view(now),
            fired: firings.iter().rev().take_while(|firing| firing.0.step == now.step).map(|firing| firing.1).collect(),
            units: carried.collect(),
            unit_count: units.len() as u32,
            card_count,
            page,
            selected: filter.selected.map(|unit| self.fate(unit, now)),
            overheads,
            overheads_left_out,
        }
    }

    pub(super) fn step_view(&self, now: Moment) -> Option<StepView> {
        let step = Some(self.recording.steps.get(now.step)).filter(|_| now.step > 0)?;
        let remark = match (step.kind, step.outcome) {
            (StepKind::Failed, _) => self.failure(now.step).map(|failure| failure.message.clone()),
            (_, Some(Outcome::Done) | None) => None,
            (_, Some(outcome)) => {
                let lines = &self.recording.lines[self.recording.lines_before(now.step)..self.recording.lines_by(now)];
                let refused = lines.iter().rfind(|line| line.outcome() == Some(outcome));
                let mut details = refused.into_iter().flat_map(|line| &line.details);
                let flaw = details.find(|detail| matches!(detail.record, Record::BadTarget(_)));
                Some(flaw.map_or_else(
                    || outcome.to_string(),
                    |flaw| format!("{outcome}, as {}", self.narrator().sentence(flaw)),
                ))
            }
        };
        let text = one_line(self.narrator().sources().text(step.span));
        Some(StepView { span: step.span, text, kind: step.kind, remark })
    }

    /// Finds a step's failure, if it is among the first few, which the report explains.
    pub(super) fn failure(&self, step: u32) -> Option<&crate::play::Failure> {
        self.runner.report().failures.iter().find(|failure| failure.step == u64::from(step))
    }

    /// Lists the first units that are neither tokens nor short-lived, and counts the rest of them.
    pub(super) fn unit_summaries(&self) -> (Vec<UnitSummary>, u32) {
        let (index, tracks) = (&self.recording.unit_index, &self.recording.tracks);
        let summary = |unit| UnitSummary {
            label: self.narrator().label(unit),
            pools: tracks.pools_of(unit).map(|pool| pool.0).collect(),
        };
        let mut units = index.numbers().filter(|&unit| !index.is_token(unit) && !index.is_short_lived(unit));
        (units.by_ref().take(MAX_LISTED_UNITS).map(summary).collect(), units.count() as u32)
    }
}
