//! Sums up the steps and tracks of a stretch of the axis, column by column.

use ledger_core::number::Number;

use super::record::{Track, TrackKey, TrackSubject};
use super::steps::{Moment, Steps, scale};
use super::view::{Lane, LaneKind, Lanes, LanesWindow, Level, Position, StepMark};
use super::{Timeline, place_between};

const MAX_LANES: u32 = 100;
/// Marks closer than this many columns are drawn as one.
const MARK_COLUMNS: u16 = 4;

impl Timeline {
    pub(super) fn lanes(&self, window: LanesWindow) -> Lanes {
        let (columns, units) =
            (Columns { steps: &self.recording.steps, window: &window }, self.unit_filter(&window.selection));
        let mut keys = self.recording.tracks.lanes.clone();
        if !self.ghosts.levels.is_empty() {
            keys.extend(self.ghosts.levels.keys());
            keys.sort();
            keys.dedup();
        }
        keys.retain(|key| !self.is_folded(key.0, units));
        let selected = units.selected.map(|unit| {
            (keys.partition_point(|key| key.0 < unit) as u32, keys.partition_point(|key| key.0 <= unit) as u32)
        });
        let has_ghosts = keys.iter().any(|key| self.ghosts.levels.contains_key(key));
        let ghosts_end = self.ghosts.end.map_or(window.columns, |end| columns.of_axis(columns.axis(end)));
        let in_view = keys.iter().skip(window.first_lane as usize).take(window.lane_count.min(MAX_LANES) as usize);
        Lanes {
            steps: columns.step_marks(),
            total: keys.len() as u32,
            lanes: in_view.map(|&key| self.lane(key, &columns)).collect(),
            selected: selected.filter(|(first, end)| first < end),
            ghosts_end: has_ghosts.then_some(ghosts_end),
            window,
        }
    }

    fn lane(&self, key @ (unit, subject): TrackKey, columns: &Columns) -> Lane {
        let kind = match subject {
            TrackSubject::Pool(pool) => LaneKind::Pool(pool.0),
            TrackSubject::Effect(_) => LaneKind::Effect,
            TrackSubject::Cooldown(_) => LaneKind::Cooldown,
        };
        let (empty, ghost) = (Track::default(), self.ghosts.levels.get(&key));
        let track = self.recording.tracks.get(key).unwrap_or(&empty);
        // A pool and its ghost share a scale, so that they can be compared.
        let earlier = ghost.into_iter().flatten().map(|level| level.1);
        let (trough, peak) = (earlier.clone().fold(track.trough, i64::min), earlier.fold(track.peak, i64::max));
        let opens_empty = track.opening == Number::ZERO;
        Lane {
            unit_label: self.narrator().label(unit),
            name: subject.name(&self.catalog).to_owned(),
            kind,
            zero: place_between(0, trough, peak),
            levels: columns.levels(&track.levels, kind, (trough, peak), opens_empty),
            ghost: ghost.map(|levels| columns.levels(levels, kind, (trough, peak), false)),
            beats: columns.marks(&track.beats),
            refusals: columns.marks(&track.refusals),
        }
    }
}

/// The map from a run's moments to the columns of one window.
struct Columns<'a> {
    steps: &'a Steps,
    window: &'a LanesWindow,
}

impl Columns<'_> {
    fn of_axis(&self, axis: u64) -> u16 {
        let LanesWindow { from, to, columns, .. } = *self.window;
        scale(axis.saturating_sub(from), columns.into(), to.saturating_sub(from)).min(columns.into()) as u16
    }

    fn axis(&self, moment: Moment) -> u64 {
        self.steps.axis(self.steps.position(moment))
    }

    /// Gives what came before the window, and then what is in it by groups of columns. Its cost follows the columns.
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

    fn levels(
        &self,
        levels: &[(Moment, i64)],
        kind: LaneKind,
        (trough, peak): (i64, i64),
        opens_empty: bool,
    ) -> Vec<Level> {
        let (earlier, groups) = self.group(levels, 1, |level| level.0);
        let carried = (0, &earlier[earlier.len().saturating_sub(1)..]);
        let drawn = |value: i64| match kind {
            LaneKind::Pool(_) => place_between(value, trough, peak),
            LaneKind::Effect | LaneKind::Cooldown => value.clamp(0, u16::MAX.into()) as u16,
        };
        let level = |(column, group): (u16, &[(Moment, i64)])| {
            let values = group.iter().map(|level| level.1);
            let (low, high) = (drawn(values.clone().min()?), drawn(values.max()?));
            Some(Level { column, low, high, last: drawn(group.last()?.1) })
        };
        let mut levels: Vec<_> = [carried].into_iter().chain(groups).filter_map(level).collect();
        levels.dedup_by(|next, held| next.low == held.last && next.high == held.last);
        // A pool that opened empty has no level until it first moves.
        if matches!(kind, LaneKind::Pool(_)) && opens_empty && earlier.is_empty() {
            levels
                .iter_mut()
                .take(1)
                .for_each(|first| (first.low, first.high) = (first.low.min(drawn(0)), first.high.max(drawn(0))));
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
