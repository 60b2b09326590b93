//! Answers questions about the battle log: its sentences, its filters and its accounts.

use ledger_core::catalog::{EventKind, PoolId};
use ledger_core::journal::{Record, UnitNumber};
use ledger_core::number::Number;

use super::record::{LogLine, TrackSubject};
use super::view::{Account, LogFilter, LogRow, LogSlice, Position};
use super::{Timeline, signed, wide};

const MAX_ROWS: u32 = 500;

/// The lines that pass a filter.
pub struct FilteredLog {
    filter: LogFilter,
    pub lines: Vec<u32>,
    pub account: Option<Account>,
    folded: u32,
}

impl Timeline {
    pub(super) fn log(&mut self, filter: LogFilter, at: Position, first: u32, count: u32) -> LogSlice {
        let filtered = self.take_filtered_log(filter);
        let (total, count) = (filtered.lines.len() as u32, count.min(MAX_ROWS));
        let first = first.min(total.saturating_sub(count));
        let passed = self.recording.lines_by(self.recording.steps.moment(at));
        let rows = filtered.lines.iter().skip(first as usize).take(count as usize);
        let slice = LogSlice {
            total,
            folded: filtered.folded,
            reached: filtered.lines.partition_point(|&line| (line as usize) < passed) as u32,
            first,
            rows: rows.map(|&line| self.log_row(line as usize)).collect(),
            account: filtered.account.clone(),
        };
        self.filtered_log = Some(filtered);
        slice
    }

    pub(super) fn log_row(&self, index: usize) -> LogRow {
        let line = &self.recording.lines[index];
        LogRow {
            entry: index as u32,
            position: self.recording.steps.position(line.moment()),
            tick: line.entry.tick,
            kind: line.kind(),
            text: self.sentence(line),
            movement: line.movement.map(|movement| (signed(movement.delta), movement.value.to_string())),
        }
    }

    pub(super) fn sentence(&self, line: &LogLine) -> String {
        let narrator = self.narrator();
        let mut sentence = narrator.sentence(&line.entry);
        if let Some((rule, _)) = line.stopped_by {
            sentence += &format!(" by {}", self.catalog.effects[self.catalog.rules[rule].effect].name);
        }
        let parts = || {
            line.details.iter().filter_map(|detail| match &detail.record {
                Record::Part { tags, .. } => Some(tags),
                _ => None,
            })
        };
        for (index, detail) in line.details.iter().enumerate() {
            let (opening, text) = match &detail.record {
                Record::Part { tags, amount } => {
                    // The sentence has given the tags that all the parts share.
                    let own: Vec<_> =
                        tags.iter().copied().filter(|tag| !parts().all(|other| other.contains(tag))).collect();
                    (": ", format!("{amount}{}", narrator.tag_names(&own)))
                }
                Record::Carried(name, value) => (" with ", format!("{name} = {}", narrator.datum(value))),
                _ => (", as ", narrator.sentence(detail)),
            };
            sentence += if index == 0 { opening } else { ", " };
            sentence += &text;
        }
        sentence
    }

    /// Takes the lines that pass a filter out of the cache, for the caller to put back.
    pub(super) fn take_filtered_log(&mut self, filter: LogFilter) -> FilteredLog {
        self.filtered_log.take().filter(|held| held.filter == filter).unwrap_or_else(|| self.select(filter))
    }

    fn select(&self, filter: LogFilter) -> FilteredLog {
        let text = filter.text.to_lowercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let has_words = |line: &LogLine| {
            let sentence = self.sentence(line).to_lowercase();
            words.iter().all(|word| sentence.contains(word))
        };
        let units = self.unit_filter(&filter.selection);
        let account = units.selected.zip(filter.account.as_deref().and_then(|name| self.find_pool(name)));
        let passes = |line: &LogLine| match account {
            Some((unit, pool)) => line.movement_of(unit, pool).is_some(),
            None => {
                (filter.selection.unit.is_none()
                    || units.selected.is_some_and(|unit| [line.unit, line.other].contains(&Some(unit))))
                    && filter.kind.is_none_or(|kind| line.kind() == kind)
                    && (words.is_empty() || has_words(line))
            }
        };
        // What a short-lived unit does to others stays, but for merely touching them.
        let is_folded = |line: &LogLine| {
            let toucher = line.other.filter(|_| line.event().is_some_and(|event| event.kind == EventKind::Collide));
            let is_selected = |unit| units.selected == Some(unit) && self.recording.unit_index.is_short_lived(unit);
            let mut parties = line.unit.into_iter().chain(toucher);
            account.is_none() && !parties.clone().any(is_selected) && parties.any(|unit| self.is_folded(unit, units))
        };
        let (mut lines, mut folded) = (Vec::new(), 0);
        for (index, line) in (0..).zip(&self.recording.lines).filter(|(_, line)| passes(line)) {
            if is_folded(line) { folded += 1 } else { lines.push(index) }
        }
        let account = account.map(|(unit, pool)| self.account(unit, pool, &lines));
        FilteredLog { filter, lines, account, folded }
    }

    pub(super) fn find_pool(&self, name: &str) -> Option<PoolId> {
        self.catalog.pools.ids().find(|&pool| *self.catalog.pools[pool].name.text == *name)
    }

    pub(super) fn opening(&self, unit: UnitNumber, pool: PoolId) -> Number {
        self.recording.tracks.get((unit, TrackSubject::Pool(pool))).map_or(Number::ZERO, |track| track.opening)
    }

    fn account(&self, unit: UnitNumber, pool: PoolId, lines: &[u32]) -> Account {
        let movements = || lines.iter().filter_map(|&line| self.recording.lines[line as usize].movement);
        let total = |sign: i128| movements().map(|movement| (movement.delta.wide() * sign).max(0)).sum();
        let (opening, end) =
            (self.opening(unit, pool), self.checkpoints.replay(self.recording.steps.moment(Position::END)));
        let closing = match end.world().state.find(unit) {
            Some(unit) => end.world().state.pools.get(unit, pool).value,
            None => movements().next_back().map_or(opening, |last| last.value),
        };
        Account {
            opening: opening.to_string(),
            gained: wide(total(1)),
            lost: wide(total(-1)),
            closing: closing.to_string(),
        }
    }
}
