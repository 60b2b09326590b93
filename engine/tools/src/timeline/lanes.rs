//! The steps and tracks of a stretch of the axis, summed up column by column.

use super::record::{Track, TrackSubject};
use super::steps::{Moment, Steps, scale};
use super::view::{Lane, LaneKind, Lanes, LanesWindow, Level, Position, StepMark};
use super::{Timeline, part_of};

const MAX_LANES: u32 = 100;
/// Marks closer than this many columns are drawn as one.
const MARK_COLUMNS: u16 = 4;

impl Timeline {
    pub(super) fn lanes(&self, window: LanesWindow) -> Lanes {
        let (tracks, columns) = (&self.recording.tracks, Columns { steps: &self.recording.steps, window });
        let in_view =
            tracks.lanes.iter().skip(window.first_lane as usize).take(window.lane_count.min(MAX_LANES) as usize);
        let lanes = in_view.filter_map(|&(unit, followed)| {
            let track = tracks.get((unit, followed))?;
            let (name, kind) = match followed {
                TrackSubject::Pool(pool) => (&self.catalog.pools[pool].name, LaneKind::Pool(pool.0)),
                TrackSubject::Effect(effect) => (&self.catalog.effects[effect].name, LaneKind::Effect),
                TrackSubject::Cooldown(ability) => (&self.catalog.abilities[ability].name, LaneKind::Cooldown),
            };
            Some(Lane {
                unit: unit.0.get(),
                unit_label: self.narrator().label(unit),
                name: name.to_string(),
                kind,
                levels: columns.levels(track, kind),
                beats: columns.marks(&track.beats),
                refusals: columns.marks(&track.refusals),
            })
        });
        Lanes { window, steps: columns.step_marks(), total: tracks.lanes.len() as u32, lanes: lanes.collect() }
    }
}

struct Columns<'a> {
    steps: &'a Steps,
    window: LanesWindow,
}

impl Columns<'_> {
    fn of_axis(&self, axis: u64) -> u16 {
        let LanesWindow { from, to, columns, .. } = self.window;
        scale(axis.saturating_sub(from), columns.into(), to.saturating_sub(from)).min(columns.into()) as u16
    }

    fn axis(&self, moment: Moment) -> u64 {
        self.steps.axis(self.steps.position(moment))
    }

    /// What came before the window, and then what is in it by groups of columns. Its cost follows the columns.
    fn group<'t, T>(&self, items: &'t [T], width: u16, when: fn(&T) -> Moment) -> (&'t [T], Vec<(u16, &'t [T])>) {
        let (earlier, rest) = items.split_at(items.partition_point(|item| self.axis(when(item)) < self.window.from));
        let mut rest = &rest[..rest.partition_point(|item| self.axis(when(item)) <= self.window.to)];
        let column = |item: &T| self.of_axis(self.axis(when(item)));
        let mut groups = Vec::new();
        while let Some(first) = rest.first().map(column) {
            let (group, later) = rest.split_at(rest.partition_point(|item| column(item) - first < width));
            groups.push((first, group));
            rest = later;
        }
        (earlier, groups)
    }

    fn marks(&self, moments: &[Moment]) -> Vec<u16> {
        self.group(moments, MARK_COLUMNS, |moment| *moment).1.into_iter().map(|(column, _)| column).collect()
    }

    fn levels(&self, track: &Track, kind: LaneKind) -> Vec<Level> {
        let (earlier, groups) = self.group(&track.levels, 1, |level| level.0);
        let carried = (0, &earlier[earlier.len().saturating_sub(1)..]);
        let drawn = |value: i64| match kind {
            LaneKind::Pool(_) => part_of(value, track.peak),
            _ => value.clamp(0, u16::MAX.into()) as u16,
        };
        let level = |(column, group): (u16, &[(Moment, i64)])| {
            let values = group.iter().map(|level| level.1);
            let (low, high) = (drawn(values.clone().min()?), drawn(values.max()?));
            Some(Level { column, low, high, last: drawn(group.last()?.1) })
        };
        let mut levels: Vec<_> = [carried].into_iter().chain(groups).filter_map(level).collect();
        levels.dedup_by(|next, held| next.low == held.last && next.high == held.last);
        // A pool that opened empty has no level until it first moves.
        if matches!(kind, LaneKind::Pool(_)) && track.opening == ledger_core::number::Number::ZERO && earlier.is_empty()
        {
            levels.iter_mut().take(1).for_each(|first| first.low = 0);
        }
        levels
    }

    fn step_marks(&self) -> Vec<StepMark> {
        let (first, last) = (self.steps.step_at_axis(self.window.from), self.steps.step_at_axis(self.window.to));
        let mut marks: Vec<StepMark> = Vec::new();
        let mut group_start = 0;
        for number in first.max(1)..=last {
            let (step, end) = (self.steps.get(number), self.steps.axis(Position::after(number)));
            if step.ticks == 0 && end > self.window.to {
                continue;
            }
            let (from, to) = (self.of_axis(self.steps.axis(Position::after(number - 1))), self.of_axis(end));
            let mark = StepMark { kind: step.kind, from, to, ticks: step.ticks };
            match marks.last_mut() {
                Some(held) if to - group_start < MARK_COLUMNS => held.kind = held.kind.max(mark.kind),
                _ => {
                    group_start = to;
                    marks.push(mark);
                }
            }
        }
        marks
    }
}
